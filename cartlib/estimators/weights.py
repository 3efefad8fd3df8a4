"""Each row's weight, from `sample_weight` and `class_weight`."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

MAX_WEIGHT = 1e50
"""Costs are weighted sums of squares, which must stay within the range of a float."""
MAX_COUNT = 2**53


def as_weights(sample_weight: Any, n_rows: int) -> np.ndarray:
    """One weight for each row."""
    if sample_weight is None:
        return np.ones(n_rows)
    try:
        weight = np.array(sample_weight, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"sample_weight must be numbers: {error}.") from None
    weight = np.full(n_rows, weight) if weight.ndim == 0 else weight
    if weight.shape != (n_rows,):
        raise ValueError(
            f"sample_weight has the shape {weight.shape}, but X has {n_rows} rows. "
            "Give one weight for each row."
        )
    if len(bad := (~((weight >= 0) & (weight <= MAX_WEIGHT))).nonzero()[0]):
        raise ValueError(
            f"sample_weight must be from 0 to {MAX_WEIGHT:g}, but it is {weight[bad[0]]:g} at "
            f"position {bad[0]}. Give 0 to a row that should not count."
        )
    return weight


def class_factors(
    class_weight: Mapping[Any, float] | str, classes: list[Any], totals: np.ndarray
) -> np.ndarray:
    """(classes,) The factor on a row's weight. `totals` has each class's sample weight."""
    if isinstance(class_weight, str):  # "balanced"
        return totals.sum() / np.count_nonzero(totals) / np.where(totals > 0, totals, np.inf)
    unknown = [label for label in class_weight if label not in classes]
    if unknown and any(label not in class_weight for label in classes):  # A fold may lack a class.
        raise ValueError(f"class_weight names {unknown}, but the classes of y are {classes}.")
    return np.array([class_weight.get(label, 1.0) for label in classes], dtype=float)


def weights_and_counts(
    sample_weight: np.ndarray, factors: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """What each row weighs each time that it is counted, and how many times it is counted.

    Whole-number sample weights mean repeated rows. The classes' `factors` never change a count.
    """
    weight = sample_weight * factors
    if not weight.max() >= 1 / MAX_WEIGHT:
        raise ValueError(f"The weights are all zero, or under {1 / MAX_WEIGHT:g}. Rescale them.")
    are_repeats = (sample_weight == sample_weight.round()).all() and sample_weight.sum() < MAX_COUNT
    is_felt = weight > weight.max() / MAX_WEIGHT**3
    count = np.where(is_felt, sample_weight if are_repeats else 1.0, 0.0)
    return sample_weight / np.maximum(count, 1) * (count > 0) * factors, count


def is_table_of_counts(X: np.ndarray, y: np.ndarray, count: np.ndarray) -> bool:
    """Does the table list most pairs of an X and a y, each once, with how often the pair arose?

    Then a count is of separate cases, which folds and samples may part. In other tables, a whole
    weight may only mark a row as important, and the row's copies would vouch for each other.
    """
    if count.max() <= 1:
        return False
    cases = pd.util.hash_pandas_object(pd.DataFrame(X), index=False)
    pairs = pd.DataFrame({"case": cases, "outcome": y})
    return not pairs.duplicated().any() and 3 * len(y) > 2 * pairs.nunique().prod()
