"""Warnings of training columns that probably do not hold what the user thinks."""

import re
import warnings

import numpy as np

from cartlib.estimators.columns import PLAIN, Categories
from cartlib.estimators.inputs import Schema
from cartlib.i18n import _

SAMPLE = 50
"""How many values of a column are looked at first. A shorter table has no row numbers."""
SPREAD = 4
"""Row numbers are found even in a part of their table, if the part has 1 / SPREAD of the rows."""
LIKE_A_DATE = re.compile(r"\d{4}[-/.年]\d\d?[-/.月]\d\d?|\d\d?[-/. ]\w{1,3}[-/. ](\d\d){1,2}\b")
CALLER = 4
"""How many frames up the user's call of `fit` is."""


def warn_of_suspects(schema: Schema, X: np.ndarray) -> None:
    for j in row_numbers(X):
        if schema.columns[j] == PLAIN:
            text = _(
                "Column {name!r} of X looks like row numbers. A tree that asks about them learns "
                "only the order of the table. Drop the column, unless that order means something."
            )
            warnings.warn(text.format(name=schema.labels[j]), stacklevel=CALLER)
    for label, column in zip(schema.labels, schema.columns, strict=True):
        if isinstance(column, Categories) and looks_like_dates(column):
            text = _(
                "Column {name!r} of X looks like dates, but is text, so each date is taken as a "
                "category of its own. Convert it with pd.to_datetime, and give the format."
            )
            warnings.warn(text.format(name=label), stacklevel=CALLER)


def row_numbers(X: np.ndarray) -> list[int]:
    """The columns of small whole numbers that all differ, if the table has other columns."""
    if len(X) < SAMPLE or X.shape[1] == 1:
        return []

    def could_be(part: np.ndarray) -> np.ndarray:
        are_small = (part >= 0) & (part <= SPREAD * len(X)) & (part == np.floor(part))
        in_order = np.sort(part, axis=0)
        return are_small.all(axis=0) & (in_order[1:] > in_order[:-1]).all(axis=0)

    return [j for j in could_be(X[:SAMPLE]).nonzero()[0].tolist() if could_be(X[:, j])]


def looks_like_dates(column: Categories) -> bool:
    sample = column.values[:: 1 + len(column.values) // SAMPLE]
    dates = sum(isinstance(value, str) and bool(LIKE_A_DATE.match(value)) for value in sample)
    return not column.ordered and dates > max(2, 0.75 * len(sample))
