"""Tables and targets as users have them, turned into the engine's arrays."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype
from sklearn.utils import check_array, column_or_1d

from cartlib.engine.table import Table
from cartlib.estimators.columns import NUMBERS, Categories, Column, Numbers, column_for

LARGEST_TARGET = 1e100
"""Costs are sums of squares, so targets beyond this, or all within 1 / this, have none."""
MOST_CLASSES = 1000


def as_frame(X: Any) -> pd.DataFrame:
    """X as a table that has rows and columns."""
    if not isinstance(X, pd.DataFrame):
        if isinstance(X, list | tuple) and np.asarray(X).dtype.kind in "US":
            X = np.array(X, dtype=object)  # Numbers beside text stay numbers.
        return pd.DataFrame(check_array(X, dtype=None, ensure_all_finite=False), copy=False)
    if X.empty:
        raise ValueError(f"X is empty: it has {X.shape[0]} rows and {X.shape[1]} columns.")
    return X


class Schema:
    """The columns of a training table, by which any later table is read."""

    def __init__(self, frame: pd.DataFrame, named: bool) -> None:
        self.labels, self.named = frame.columns, named
        if self.labels.has_duplicates:
            twice = self.labels[self.labels.duplicated()].unique().tolist()
            raise ValueError(f"X has more than one column named {twice}. Rename or drop them.")
        self.columns: list[Column] = []
        for j, dtype in enumerate(frame.dtypes):
            with naming(self.labels[j]):
                self.columns.append(
                    Numbers() if dtype.kind == "f" else column_for(frame.iloc[:, j])
                )

    @property
    def names(self) -> list[str]:
        """What to call each column in text."""
        return [str(label) if self.named else f"x{label}" for label in self.labels]

    def table(self, frame: pd.DataFrame) -> Table:
        """The training table, ready for the engine."""
        unordered = [isinstance(kind, Categories) and not kind.ordered for kind in self.columns]
        return Table(self.encode(frame), np.array(unordered))

    def select(self, X: Any, user: str) -> pd.DataFrame:
        """The training columns of X: by name if both tables have names, or else by position."""
        frame = as_frame(X)
        if self.named and isinstance(X, pd.DataFrame):
            if absent := [label for label in self.labels if label not in frame.columns]:
                raise ValueError(f"X lacks the columns {absent}, on which {user} was fitted.")
            frame = frame[self.labels]
        if frame.shape[1] != len(self.columns):
            raise ValueError(
                f"X has {frame.shape[1]} features, "
                f"but {user} is expecting {len(self.columns)} features as input."
            )
        return frame

    def encode(self, frame: pd.DataFrame) -> np.ndarray:
        """(rows, columns) The frame as floats. An array of floats is not copied."""
        numeric = all(isinstance(kind, np.dtype) and kind.kind in "iuf" for kind in frame.dtypes)
        if numeric and all(kind == Numbers() for kind in self.columns):
            return np.ascontiguousarray(frame.to_numpy(), dtype=float)
        X = np.full(frame.shape, np.nan)
        for j, (_label, values) in enumerate(frame.items()):
            if (present := values.notna().to_numpy()).any():
                with naming(self.labels[j]):
                    X[present, j] = self.columns[j].encode(values[present])
        return X


@contextmanager
def naming(label: Hashable) -> Iterator[None]:
    """Say which column an error is about."""
    try:
        yield
    except (TypeError, ValueError, KeyError) as error:
        kind = TypeError if isinstance(error, TypeError) else ValueError
        raise kind(f"Column {label!r} of X cannot be read: {error}.") from None


def as_targets(y: Any, n_rows: int) -> np.ndarray:
    """One target for each row, all of one kind."""
    if y is None:
        raise ValueError("A tree requires y to be passed, but the target y is None.")
    if isinstance(y, list | tuple):
        y = np.array(y, dtype=object)  # NumPy would make 1 and "1" the same text.
    y = column_or_1d(np.asarray(y), warn=True)
    if len(y) != n_rows:
        raise ValueError(f"X has {n_rows} rows, but y has {len(y)}. The lengths must be equal.")
    if len(gaps := pd.isna(y).nonzero()[0]):
        raise ValueError(
            f"The target y is missing (NaN) in {len(gaps)} of {len(y)} rows, "
            f"first at position {gaps[0]}. Leave those rows out."
        )
    if y.dtype == object and infer_dtype(y) in ("mixed", "mixed-integer"):
        types = ", ".join(sorted({type(value).__name__ for value in y}))
        raise ValueError(f"The target y mixes types ({types}). Convert it to one of them.")
    return np.array(y.tolist()) if y.dtype == object else y


def as_numbers(y: np.ndarray) -> np.ndarray:
    """Regression targets, as floats whose squares can be added up."""
    if infer_dtype(y) not in (*NUMBERS, "boolean"):
        raise ValueError(
            f"The target y must be numbers, but it starts with {str(y[0])!r}. "
            "Convert it, or use a classifier."
        )
    y = y.astype(float)
    if (largest := np.abs(y).max()) > LARGEST_TARGET:
        raise ValueError(
            f"The target y reaches {largest:g}, beyond {LARGEST_TARGET:g}. Rescale it."
        )
    if 0 < (spread := np.ptp(y)) < 1 / LARGEST_TARGET:
        raise ValueError(
            f"The target y spans only {spread:g}, under {1 / LARGEST_TARGET:g}. Rescale it."
        )
    return y


def as_classes(y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sorted classes, and each row's place among them."""
    classes, labels = np.unique(y, return_inverse=True)
    if y.dtype.kind == "f" and not (np.isfinite(y) & (y == y.round())).all():
        raise ValueError("Unknown label type: the target y is continuous. Use a regressor.")
    if len(classes) > MOST_CLASSES:
        raise ValueError(
            f"The target y has {len(classes):,} classes, and the limit is {MOST_CLASSES:,}. "
            "If it is a quantity, use a regressor."
        )
    return classes, labels
