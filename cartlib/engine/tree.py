"""A grown tree as arrays, and the way from its root to a leaf."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cartlib.engine.questions import NO_FEATURE, Forks

ROWS_AT_A_TIME = 2**13
STEPS_AT_A_TIME = 4


@dataclass
class ArrayTree:
    """Nodes are numbered level by level, so the kth inner node has children 2k + 1 and 2k + 2."""

    n: np.ndarray
    """(nodes,) How many training rows reach each node."""
    value: np.ndarray
    """(nodes,) Mean targets, or (nodes, classes) counts."""
    impurity: np.ndarray
    """(nodes,) Rows × impurity."""
    cost: np.ndarray
    """(nodes,) What pruning charges for the node as a leaf."""
    forks: Forks

    def __post_init__(self) -> None:
        self.is_inner = self.forks.splits.feature != NO_FEATURE
        # The right child is left + 1. A leaf is its own left child, so rows can wait there.
        self.left = np.where(self.is_inner, 2 * self.is_inner.cumsum() - 1, np.arange(len(self.n)))
        self.prediction = self.value if self.value.ndim == 1 else self.value.argmax(axis=1)

    def parents(self) -> np.ndarray:
        """(nodes,) Each node's parent. The root is its own."""
        return np.append(0, self.is_inner.nonzero()[0].repeat(2))

    def levels(self) -> Iterator[slice]:
        """The nodes at each depth."""
        level = slice(0, 1)
        while level.start < level.stop:
            yield level
            level = slice(level.stop, level.stop + 2 * int(self.is_inner[level].sum()))

    def drops(self, costs: np.ndarray) -> np.ndarray:
        """(inner nodes,) How much less each inner node's two children cost than it does."""
        return np.maximum(costs[self.is_inner] - costs[1::2] - costs[2::2], 0)

    def importances(self, n_features: int) -> np.ndarray:
        """(features,) The impurity that each feature's splits remove."""
        features = self.forks.splits.feature[self.is_inner]
        return np.bincount(features, self.drops(self.impurity), n_features).astype(float)

    def pruned(self, asked: np.ndarray) -> ArrayTree:
        """The subtree in which only these nodes ask. Every ancestor of one must be among them."""
        kept = asked[self.parents()]
        kept[0] = True
        facts = self.n[kept], self.value[kept], self.impurity[kept], self.cost[kept]
        return ArrayTree(*facts, self.forks.pruned(kept, asked))

    def descend(self, X: np.ndarray, rows: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """For each depth, those of these rows of X that get so deep, and the nodes they are at."""
        nodes = np.zeros(len(rows), dtype=np.intp)
        while len(rows):
            yield rows, nodes
            going = self.is_inner[nodes].nonzero()[0]
            rows, nodes = rows[going], nodes[going]
            nodes = self.left[nodes] + self.forks.sides(nodes, X, rows)

    def apply(self, X: np.ndarray) -> np.ndarray:
        """(rows,) The leaf that each row of X reaches."""
        leaves = np.empty(len(X), dtype=np.intp)
        for start in range(0, len(X), ROWS_AT_A_TIME):
            block, found = (array[start : start + ROWS_AT_A_TIME] for array in (X, leaves))
            if len(self.forks.splits.listed) or np.isnan(block).any():
                for rows, nodes in self.descend(block, np.arange(len(block))):
                    found[rows] = nodes
            else:
                self._compare_down(block, found)
        return leaves

    def _compare_down(self, X: np.ndarray, leaves: np.ndarray) -> None:
        """The short way down, for when every question is a comparison that has an answer."""
        feature, threshold = self.forks.splits.feature, self.forks.splits.threshold
        rows, nodes = np.arange(len(X)), np.zeros(len(X), dtype=np.intp)
        while len(rows):
            row_starts = rows * X.shape[1]
            for _step in range(STEPS_AT_A_TIME):  # Nothing exceeds a leaf's threshold, NaN.
                goes_right = X.take(row_starts + feature.take(nodes)) > threshold.take(nodes)
                nodes = self.left.take(nodes) + goes_right
            leaves[rows] = nodes
            going = self.is_inner.take(nodes).nonzero()[0]
            rows, nodes = rows.take(going), nodes.take(going)
