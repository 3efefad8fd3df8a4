"""One grown tree as arrays."""

from __future__ import annotations

from collections.abc import Iterator
from heapq import heappop, heappush

import numpy as np

from cartlib.engine.batch import TreeBatch


class ArrayTree(TreeBatch):
    """A batch of one tree, so its kth inner node has the children 2k + 1 and 2k + 2."""

    def levels(self) -> Iterator[slice]:
        """The nodes at each depth."""
        level = slice(0, 1)
        while level.start < level.stop:
            yield level
            level = slice(level.stop, level.stop + 2 * int(self.is_inner[level].sum()))

    def importances(self, n_features: int) -> np.ndarray:
        """(features,) The impurity that each feature's splits remove."""
        features = self.forks.splits.feature[self.is_inner]
        return np.bincount(features, self.drops(self.impurity), n_features).astype(float)

    def pruned(self, asked: np.ndarray) -> ArrayTree:
        """The subtree whose inner nodes are `asked`, which must hold each such node's ancestors."""
        kept = asked[self.parents()]
        kept[0] = True
        facts = self.n[kept], self.weight[kept], self.value[kept], self.impurity[kept]
        return ArrayTree(*facts, self.cost[kept], self.forks.pruned(kept, asked))

    def best_first(self, max_leaves: int) -> ArrayTree:
        """The subtree from always splitting the leaf that gains most. Ties go level by level."""
        gains, asked = np.zeros(len(self.n)), np.zeros(len(self.n), dtype=bool)
        gains[self.is_inner] = self.drops(self.impurity) / (self.impurity[0] or 1)
        gains = gains.round(13)  # So gains that differ only by rounding tie.
        leaves = [(0.0, 0)]  # A heap of the leaves that could be split, each as (−gain, node).
        for _split in range(min(max_leaves - 1, len(self.n) // 2)):
            t = heappop(leaves)[1]
            asked[t] = True
            for child in (self.left[t], self.left[t] + 1):
                if self.is_inner[child]:
                    heappush(leaves, (-gains[child], child))
        return self.pruned(asked)


def trees_in(batch: TreeBatch) -> list[ArrayTree]:
    """The trees of a batch, one by one. They share the batch's arrays."""
    trees, first_inner = [], 0
    for root, size in zip(batch.roots.tolist(), batch.sizes.tolist(), strict=True):
        nodes, inner = slice(root, root + size), slice(first_inner, first_inner + size // 2)
        facts = batch.n[nodes], batch.weight[nodes], batch.value[nodes], batch.impurity[nodes]
        cost = facts[-1] if batch.cost is batch.impurity else batch.cost[nodes]
        trees.append(ArrayTree(*facts, cost, batch.forks.between(nodes, inner)))
        first_inner = inner.stop
    return trees
