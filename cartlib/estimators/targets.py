"""The target as users have it, turned into numbers or classes."""

from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype
from sklearn.utils import column_or_1d

from cartlib.estimators.columns import NUMBERS
from cartlib.estimators.frames import as_vector

MAX_TARGET = 1e100
"""Costs are sums of squares. A float cannot hold them if a target is larger than this limit, or if
the targets span less than 1 / MAX_TARGET."""
MAX_CLASSES = 1000


def as_targets(y: Any, n_rows: int) -> np.ndarray:
    """One target for each row, all of one kind."""
    if y is None:
        raise ValueError("A tree requires y to be passed, but the target y is None.")
    if isinstance(y, list | tuple):
        y = np.array(y, dtype=object)  # NumPy would make 1 and "1" the same text.
    y = as_vector(y)
    if y.ndim != 1 or y.dtype.kind == "c":
        y = column_or_1d(y, warn=True)
    if len(y) != n_rows:
        raise ValueError(f"X has {n_rows} rows, but y has {len(y)}. The lengths must be equal.")
    if infer_dtype(y, skipna=False) == "string":
        return y
    if len(gaps := pd.isna(y).nonzero()[0]):
        raise ValueError(
            f"The target y is missing (NaN) in {len(gaps)} of {len(y)} rows, "
            f"first at position {gaps[0]}. Leave those rows out."
        )
    if y.dtype == object and infer_dtype(y) in ("mixed", "mixed-integer"):
        types = ", ".join(sorted({type(value).__name__ for value in y}))
        raise ValueError(f"The target y mixes types ({types}). Convert it to one of them.")
    return np.array(y.tolist()) if y.dtype == object else y


def regression_targets(y: np.ndarray) -> np.ndarray:
    """Regression targets, as floats whose squares can be added up."""
    if infer_dtype(y) not in (*NUMBERS, "boolean"):
        raise ValueError(
            f"The target y must be numbers, but it starts with {str(y[0])!r}. "
            "Convert it, or use a classifier."
        )
    y = y.astype(float)
    if (largest := np.abs(y).max()) > MAX_TARGET:
        raise ValueError(f"The target y reaches {largest:g}, beyond {MAX_TARGET:g}. Rescale it.")
    if 0 < (spread := np.ptp(y)) < 1 / MAX_TARGET:
        raise ValueError(
            f"The target y spans only {spread:g}, under {1 / MAX_TARGET:g}. Rescale it."
        )
    return y


def class_targets(y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sorted classes, and each row's place among them."""
    codes, distinct = pd.factorize(y)  # Hashing every row is quicker than sorting them.
    distinct = np.array(distinct.tolist()) if y.dtype == object else distinct.astype(y.dtype)
    classes, places = np.unique(distinct, return_inverse=True)
    if y.dtype.kind == "f" and not (np.isfinite(classes) & (classes == classes.round())).all():
        raise ValueError("Unknown label type: the target y is continuous. Use a regressor.")
    if len(classes) > MAX_CLASSES:
        raise ValueError(
            f"The target y has {len(classes):,} classes, and the limit is {MAX_CLASSES:,}. "
            "If it is a quantity, use a regressor."
        )
    return classes, places[codes]
