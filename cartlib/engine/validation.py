"""Each subtree's loss on held-out rows, from one tree per fold."""

from collections.abc import Iterable

import numpy as np

from cartlib.engine.growing import Grower
from cartlib.engine.pruning import weakest_links
from cartlib.engine.tree import ArrayTree
from cartlib.ties import TOLERANCE


def cross_validate(
    grower: Grower, alphas: np.ndarray, folds: Iterable[tuple[np.ndarray, np.ndarray]]
) -> tuple[np.ndarray, np.ndarray]:
    """The mean loss of the subtree that starts at each α, and its standard error, as in rpart."""
    y = grower.y
    candidates = np.append(np.sqrt(alphas[:-1]) * np.sqrt(alphas[1:]), 10 * alphas[-1])
    # Losses are squared again for the standard error, so they are kept near 1.
    unit = 1.0 if grower.criterion.n_classes else 4.0 ** np.frexp(np.ptp(y))[1]
    sums, times_held = np.zeros((2, len(alphas))), np.zeros(len(y), dtype=int)
    for train, held in folds:
        tree = grower.grow(train)
        losses = node_losses(tree, grower.table.X, y, held, unit)
        sums += subtree_sums(tree, losses, candidates * len(train) / len(y))
        np.add.at(times_held, held, 1)
    mean, mean_square = np.maximum(sums, 0) / times_held.sum()
    variance = np.maximum(mean_square - mean**2, 0)
    return unit * mean, unit * np.sqrt(variance / np.count_nonzero(times_held))


def node_losses(
    tree: ArrayTree, X: np.ndarray, y: np.ndarray, held: np.ndarray, unit: float
) -> np.ndarray:
    """(2, nodes) Σ loss and Σ loss² over the held-out rows that reach each node, were it a leaf."""
    sums = np.zeros((2, len(tree.n)))
    for rows, nodes in tree.descend(X, held):
        errors = y[rows] - tree.prediction[nodes]
        losses = errors**2 / unit if tree.value.ndim == 1 else (errors != 0).astype(float)
        np.add.at(sums[0], nodes, losses)
        np.add.at(sums[1], nodes, losses**2)
    return sums


def subtree_sums(tree: ArrayTree, values: np.ndarray, alphas: np.ndarray) -> np.ndarray:
    """Add up values over the leaves of the best subtree at each α: (k, nodes) → (k, alphas)."""
    path, steps = weakest_links(tree)
    # A node is a leaf from the first α at which it asks nothing until its parent asks nothing.
    start = path.step_at(alphas).searchsorted(steps)
    stop = np.append(len(alphas), start[tree.parents()[1:]])
    ever, size = start < stop, len(alphas) + 1
    changes = [
        np.bincount(start[ever], row, size) - np.bincount(stop[ever], row, size)
        for row in values[:, ever]
    ]
    return np.cumsum(changes, axis=1)[:, :-1]


def choose(losses: np.ndarray, ses: np.ndarray, one_se: bool) -> int:
    """The smallest subtree with the lowest loss, or within one standard error of that."""

    def last_under(limit: float) -> int:
        return int((losses <= limit * (1 + TOLERANCE)).nonzero()[0][-1])

    best = last_under(losses.min())
    return last_under(losses[best] + ses[best]) if one_se else best
