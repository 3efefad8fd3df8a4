"""The settings that the compiled loops read while they grow a tree."""

from typing import NamedTuple

CRITERIA = ("squared_error", "gini", "entropy")
SQUARED_ERROR, GINI, ENTROPY = range(len(CRITERIA))


class GrowthSettings(NamedTuple):
    """Each value must have exactly the type given here, since the loops are compiled for it."""

    criterion: int
    n_classes: int
    """0 for regression."""
    max_depth: int
    min_split: float
    min_leaf: float
    min_impurity: float
    max_features: int
    one_vs_rest: bool
    asks_about_gaps: bool
    """May a node ask whether a value is missing?"""
    counts_cases: bool
    """Is the data a table of counts? A row then stands for separate cases, and not for copies."""
    learns_side_of_gaps: bool = False
    """Do gaps go to the side on which they gain most? Then no question gets surrogates."""
    least_belief: float = 0.3
    """Categories that keep less than this share of their means stay together. See shrinking.py."""
    fits_all_rows: bool = False
    """May a node that has no other question ask about categories without shrinking their means?"""
