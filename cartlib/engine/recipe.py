"""The data and the settings that decide a tree."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cartlib.engine.settings import GrowthSettings
from cartlib.engine.table import RankedTable

MAX_TABULATED = 2**24
"""Up to this total of whole-number weights, entropy's logarithms are looked up in a table."""


@dataclass(frozen=True)
class Recipe:
    """Everything that decides a tree, except which rows it is grown on."""

    table: RankedTable
    y: np.ndarray
    """(rows,) Floats: targets, or class numbers from 0 up."""
    weight: np.ndarray
    """(rows,) A row's weight in a cost, each time that the row is counted."""
    count: np.ndarray
    """(rows,) How many times each row is counted, by the limits too. 0 where it has no weight."""
    settings: GrowthSettings
    min_share: float
    """The share of the sample's weight that each leaf must have."""
    max_leaves: int | None
    midpoint: bool
    widens: np.ndarray
    """(columns,) Do a column's thresholds allow for single precision? See loops/level_order.py."""
    shrinks: bool
    """Are columns of many categories judged by their likely gain on new rows?"""
    prune_by_errors: bool
    only_once: bool = False
    """Will only one tree be grown? The tree may then use up the table's lines, to save memory."""
    only_for_table: bool = False
    """Will the trees meet no rows but the table's? Then few questions need surrogates."""

    @cached_property
    def has_whole_weights(self) -> bool:
        is_whole = (self.weight == self.weight.round()).all()
        return bool(is_whole and self.weight @ self.count <= MAX_TABULATED)

    @cached_property
    def unit(self) -> float:
        """The loops get weights in this unit, a power of two, so that no square overflows."""
        return 1.0 if self.has_whole_weights else float(2.0 ** (np.frexp(self.weight.max())[1] - 1))

    @cached_property
    def scaled_weight(self) -> np.ndarray:
        return self.weight if self.unit == 1 else self.weight / self.unit

    @cached_property
    def has_surrogates(self) -> np.ndarray:
        """(columns,) Do the questions about each column get surrogates?"""
        table = self.table
        if self.settings.learns_side_of_gaps or not table.has_gaps.any():
            return np.zeros_like(table.has_gaps)
        if self.only_for_table:  # A node that asks about a column of two categories has seen both.
            return table.has_gaps | (table.categorical & (table.n_values > 2))
        return np.ones_like(table.has_gaps)
