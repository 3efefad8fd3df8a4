"""Lesson 08: subsets of categories, and surrogates for missing values."""

import numpy as np

from cartlib.checks import checked
from cartlib.textbook.regression import squared_error
from cartlib.ties import first_best
from cartlib.tree import Label, Split


@checked(numbers=["y"])
def best_subset(x: np.ndarray, y: np.ndarray) -> frozenset[Label] | None:
    """The categories to send left for the least squared error; None if x has only one."""
    ### BEGIN SOLUTION
    ordered = sorted(np.unique(x).tolist(), key=lambda a: np.mean(y[x == a]))
    losses = {}
    for k in range(1, len(ordered)):
        left = np.isin(x, ordered[:k])
        losses[frozenset(ordered[:k])] = squared_error(y[left]) + squared_error(y[~left])
    return first_best(losses, scale=squared_error(y))
    ### END SOLUTION


def surrogate_cuts(x: np.ndarray) -> list[float]:
    """The values s of x that leave at least two known values on each side of x ≤ s."""
    known = x[~np.isnan(x)]
    return [s for s in np.unique(known).tolist() if 2 <= np.sum(known <= s) <= len(known) - 2]


@checked(numbers=["X"], gaps=True)
def best_surrogate(X: np.ndarray, split: Split) -> tuple[int, float, bool] | None:
    """(j, s, flipped): the cut in another column that most often agrees with the split."""
    ### BEGIN SOLUTION
    X = X[~np.isnan(X[:, split.feature])]
    left = split.left_rows(X)
    best, most = None, max(left.sum(), (~left).sum())  # It must beat following the majority.
    for j, x in enumerate(X.T):
        for s in surrogate_cuts(x) if j != split.feature else []:
            low, high = x <= s, x > s  # A row with a gap is in neither.
            for flipped, sent_left, sent_right in ((False, low, high), (True, high, low)):
                agreement = np.sum(sent_left & left) + np.sum(sent_right & ~left)
                if agreement > most:
                    best, most = (j, s, flipped), agreement
    return best
    ### END SOLUTION


def route_left(row: np.ndarray, split: Split, surrogate: tuple | None, majority_left: bool) -> bool:
    """Does the row go left? Ask the split, or else its surrogate, or else follow the majority."""
    ### BEGIN SOLUTION
    if not np.isnan(row[split.feature]):
        return split.goes_left(row)
    if surrogate is not None:
        j, s, flipped = surrogate
        if not np.isnan(row[j]):
            return bool(row[j] > s if flipped else row[j] <= s)
    return majority_left
    ### END SOLUTION
