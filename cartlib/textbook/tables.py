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


@checked(numbers=["X"], gaps=True)
def best_surrogate(X: np.ndarray, split: Split) -> tuple[int, float, bool] | None:
    """(j, s, flipped): the cut in another column that most often agrees with the split."""
    ### BEGIN SOLUTION
    X = X[~np.isnan(X[:, split.feature])]
    left = split.left_rows(X)
    best, most = None, max(left.sum(), (~left).sum())  # It must beat "follow the majority".
    for j, x in enumerate(X.T):
        known = ~np.isnan(x)
        for s in np.unique(x[known])[:-1].tolist() if j != split.feature else []:
            same = np.sum((x[known] <= s) == left[known])
            for flipped, agreement in ((False, same), (True, known.sum() - same)):
                if agreement > most:
                    best, most = (j, s, flipped), agreement
    return best
    ### END SOLUTION
