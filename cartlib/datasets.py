"""The tables that the lessons use. data/CREDITS.md says what was changed in each."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from cartlib.i18n import _

DATA = Path(__file__).with_name("data")
CREDITS = {
    "loan": "Li Hang, Statistical Learning Methods, chapter 5 (textbook example)",
    "regression_split": (
        "the Chinese lecture note 第二十课.CART, which names no author (teaching example)"
    ),
    "pruning_t0": (
        "its costs and α values follow the pruning example of the note 第二十课.CART "
        "(made for this course)"
    ),
    "boosting_example": "Li Hang, Statistical Learning Methods, example 8.2 (textbook example)",
    "penguins": (
        "Gorman, Williams and Fraser (2014), Palmer Station LTER; "
        "Horst, Hill and Gorman (2020) (CC0)"
    ),
    "abalone": (
        "Nash, Sellers, Talbot, Cawthorn and Ford (1994), UCI, doi:10.24432/C55C7W (CC BY 4.0)"
    ),
    "breast_cancer": (
        "Wolberg, Mangasarian, Street and Street (1993), UCI, doi:10.24432/C5DW2B (CC BY 4.0)"
    ),
    "wine": "Aeberhard and Forina (1992), UCI, doi:10.24432/C5PC7J (CC BY 4.0)",
}


@dataclass(frozen=True, eq=False)
class Table:
    """Features and a target. `frame` is a DataFrame of both, and `X` and `y` are arrays."""

    frame: pd.DataFrame
    target: str
    credit: str = ""

    @property
    def features(self) -> list[str]:
        """The names of the columns of X."""
        return [name for name in self.frame.columns if name != self.target]

    @property
    def categorical(self) -> tuple[int, ...]:
        """The numbers of the columns of X that hold categories."""
        is_numeric = self.frame[self.features].dtypes.map(pd.api.types.is_numeric_dtype)
        return tuple(j for j, numeric in enumerate(is_numeric) if not numeric)

    @property
    def X(self) -> np.ndarray:
        """A row for each example. If any column holds categories, the dtype is object."""
        return self.frame[self.features].to_numpy(copy=True)

    @property
    def y(self) -> np.ndarray:
        """The target of each row."""
        return np.array(self.frame[self.target].tolist())

    def select(self, *features: str) -> Table:
        """The same rows with only these features."""
        return replace(self, frame=self.frame[[*features, self.target]])

    def take(self, rows: Sequence[int] | np.ndarray) -> Table:
        """Only these rows, given by their positions or by a mask."""
        return replace(self, frame=self.frame.iloc[rows])

    def divide(self, n: int, seed: int = 0) -> tuple[Table, Table]:
        """n rows drawn at random, and all the others."""
        if not 0 < n < len(self):
            message = _("n must be between 1 and {most}, so that both parts have rows.")
            raise ValueError(message.format(most=len(self) - 1))
        drawn = np.random.default_rng(seed).permutation(len(self)) < n
        return self.take(drawn), self.take(~drawn)

    def translated(self) -> Table:
        """The same rows, with the columns, classes and categories named in the current language."""
        frame = self.frame.replace({word: _(word) for word in self._words()}).rename(columns=_)
        return replace(self, frame=frame, target=_(self.target))

    def _words(self) -> list[str]:
        cells = self.frame.select_dtypes(exclude="number").to_numpy().ravel()
        return [*self.frame.columns, *sorted({cell for cell in cells if isinstance(cell, str)})]

    def __len__(self) -> int:
        return len(self.frame)

    def __repr__(self) -> str:
        return self.frame.to_string(max_rows=20, min_rows=6, show_dimensions="truncate")

    def _repr_html_(self) -> Any:
        max_rows = 6 if len(self) > 20 else None
        return self.frame.to_html(max_rows=max_rows, show_dimensions="truncate")


def _load(name: str, target: str) -> Table:
    return Table(pd.read_csv(DATA / f"{name}.csv"), target, CREDITS[name])


def vocabulary() -> list[str]:
    """The names and categories that a language's catalogue has to translate."""
    tables = [_load("loan", "approved"), penguins(), abalone(), breast_cancer(), wine()]
    return [word for table in tables for word in table._words()]


def regression_split() -> Table:
    """Six rows and two features: small enough to try every split by hand."""
    return _load("regression_split", "y")


def loan() -> Table:
    """Li Hang's 15 loan applicants, in the current language."""
    return _load("loan", "approved").translated()


def pruning_t0() -> Table:
    """Twenty rows that grow the five-leaf tree T0."""
    return _load("pruning_t0", "y")


def boosting_example() -> Table:
    """The ten rows of Li Hang's example 8.2."""
    return _load("boosting_example", "y")


def penguins(complete: bool = True, target: str = "species") -> Table:
    """The Palmer penguins: the 333 complete rows, or all 344 with their gaps."""
    table = _load("penguins", target)
    return replace(table, frame=table.frame.dropna().reset_index(drop=True)) if complete else table


def abalone() -> Table:
    """4,177 sea snails. The rings in a shell tell its age."""
    return _load("abalone", "rings")


def breast_cancer() -> Table:
    """569 tumours, benign or malignant."""
    return _load("breast_cancer", "diagnosis")


def wine() -> Table:
    """178 wines from three cultivars."""
    return _load("wine", "cultivar")
