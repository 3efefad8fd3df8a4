"""A DataFrame as the engine's array: in training, and later by the training table's columns."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from cartlib.estimators.columns import EMPTY, PLAIN, Categories, Column
from cartlib.estimators.encoding import are_exact, encode_column, learn_column
from cartlib.estimators.frames import as_frame, first_row

Result = TypeVar("Result")

MIN_READ_TOGETHER = 50
"""This many numeric columns are quicker to take from pandas at once than one by one."""


@dataclass
class Schema:
    """The columns of a training table, by which any later table is read."""

    labels: Sequence[Hashable]
    named: bool
    """Did the table have names? An array's labels are its columns' numbers."""
    columns: list[Column]

    @property
    def names(self) -> list[str]:
        """Each column's name in text."""
        return [str(label) if self.named else f"x{label}" for label in self.labels]

    @property
    def unordered(self) -> np.ndarray:
        """(columns,) Which columns are asked about by subsets, and not by thresholds."""
        return np.array([isinstance(c, Categories) and not c.ordered for c in self.columns])

    @property
    def plain(self) -> np.ndarray:
        """(columns,) Which columns are numbers that reach the engine as they are."""
        return np.array([column == PLAIN for column in self.columns])

    def select(self, X: Any, model_name: str) -> pd.DataFrame:
        """The training columns of X: by name if both tables have names, or else by position."""
        labels = list(self.labels)
        frame, named = as_frame(X, labels if self.named else None)
        if self.named and named and frame.columns.tolist() != labels:
            present = set(frame.columns.tolist())
            if absent := [label for label in labels if label not in present]:
                raise ValueError(f"X lacks the columns {absent}, on which {model_name} was fitted.")
            frame = frame[labels]
            check_distinct(frame.columns.tolist())
        if frame.shape[1] != len(self.columns):
            raise ValueError(
                f"X has {frame.shape[1]} features, "
                f"but {model_name} is expecting {len(self.columns)} features as input."
            )
        return frame

    def encode(self, frame: pd.DataFrame) -> np.ndarray:
        """(rows, columns) The selected frame as floats. An array of floats is not copied."""
        if self.columns.count(PLAIN) == len(self.columns) and is_numeric(frame):
            return frame.to_numpy(dtype=float)
        if len(frame) == 1:
            return self._encode_row(frame)
        X, others = np.empty(frame.shape, order="F"), list(range(len(self.columns)))
        dtypes = frame.dtypes.tolist()
        numeric = [j for j in others if holds_numbers(dtypes[j]) and self.columns[j] == PLAIN]
        if len(numeric) >= MIN_READ_TOGETHER:
            X[:, numeric] = frame.take(numeric, axis=1).to_numpy(dtype=float)
            others = sorted(set(others) - set(numeric))
            frame = frame.take(others, axis=1)
        for j, (_label, series) in zip(others, frame.items(), strict=True):
            X[:, j] = naming_errors(self.labels[j], encode_column, series, self.columns[j])
        return X

    def _encode_row(self, frame: pd.DataFrame) -> np.ndarray:
        """One row as floats. To take each column from pandas would be most of the work."""
        numbers = []
        for j, (value, column) in enumerate(zip(first_row(frame), self.columns, strict=True)):
            if type(value) in (float, int) and column == PLAIN:
                numbers.append(value)
            elif type(value) is str and isinstance(column, Categories) and value in column.places:
                numbers.append(column.places[value])
            else:
                cell = frame.iloc[:, j]
                numbers.append(naming_errors(self.labels[j], encode_column, cell, column)[0])
        return np.array([numbers], dtype=float)


def read_training(frame: pd.DataFrame, named: bool) -> tuple[Schema, np.ndarray]:
    """The kinds of a training table's columns, and the table as floats.

    An array of float64 or float32 is not copied, and the result may be in either order in memory.
    """
    labels = frame.columns.tolist()
    check_distinct(labels)
    columns: list[Column] = [PLAIN] * len(labels)
    if is_numeric(frame):
        X = frame.to_numpy()
        X = X if X.dtype == np.float32 else X.astype(float, copy=False)
        if all(dtype.kind == "f" for dtype in frame.dtypes.tolist()) or are_exact(X):
            for j in np.isnan(X[0]).nonzero()[0] if named else ():
                if np.isnan(X[:, j]).all():  # pandas reads an empty column of text or dates as NaN.
                    columns[j] = EMPTY
            return Schema(labels, named, columns), X
    X = np.empty(frame.shape, order="F")
    for j, (_label, series) in enumerate(frame.items()):
        columns[j], X[:, j] = naming_errors(labels[j], learn_column, series)
    return Schema(labels, named, columns), X


def naming_errors(label: Hashable, read: Callable[..., Result], *arguments: Any) -> Result:
    """`read(*arguments)`, with the column's name in any error."""
    try:
        return read(*arguments)
    except (TypeError, ValueError, KeyError, OverflowError) as error:
        kind = TypeError if isinstance(error, TypeError) else ValueError
        raise kind(f"Column {label!r} of X cannot be read: {error}.") from None


def is_numeric(frame: pd.DataFrame) -> bool:
    """Does the frame hold only NumPy's numbers? Then it can be read whole, however wide."""
    return all(map(holds_numbers, set(frame.dtypes.tolist())))


def holds_numbers(dtype: Any) -> bool:
    return isinstance(dtype, np.dtype) and dtype.kind in "iuf"


def check_distinct(labels: list[Hashable]) -> None:
    if twice := [label for label, count in Counter(labels).items() if count > 1]:
        raise ValueError(f"X has more than one column named {twice}. Rename or drop them.")
