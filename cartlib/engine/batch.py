"""Several trees in one set of arrays, so that Python need not visit them one by one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

import numpy as np

from cartlib.engine.questions import NO_FEATURE, Forks, Questions


@dataclass
class TreeBatch:
    """One tree's nodes follow another's. Within a tree, nodes are numbered level by level."""

    n: np.ndarray
    """(nodes,) How many training rows reach each node."""
    weight: np.ndarray
    """(nodes,) The total weight of each node's rows."""
    value: np.ndarray
    """(nodes,) Each node's mean target, or (nodes, classes) its weight in each class."""
    impurity: np.ndarray
    """(nodes,) Weight × impurity."""
    cost: np.ndarray
    """(nodes,) What pruning charges for each node as a leaf. Often the very array `impurity`."""
    forks: Forks
    roots: np.ndarray = field(default_factory=lambda: np.zeros(1, np.int64))
    """(trees,) Each tree's first node."""

    @staticmethod
    def joined(trees: Sequence[TreeBatch]) -> TreeBatch:
        """Some single trees as one batch."""
        facts = ((t.n, t.weight, t.value, t.impurity, t.cost) for t in trees)
        n, weight, value, impurity, cost = map(np.concatenate, zip(*facts, strict=True))
        cost = impurity if np.array_equal(cost, impurity) else cost
        forks = Forks.joined([tree.forks for tree in trees])
        roots = np.cumsum([0, *(len(tree.n) for tree in trees[:-1])])
        return TreeBatch(n, weight, value, impurity, cost, forks, roots)

    def __getstate__(self) -> dict[str, Any]:
        """A pickle leaves out the cached properties."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @cached_property
    def sizes(self) -> np.ndarray:
        """(trees,) How many nodes each tree has."""
        return np.append(self.roots[1:], len(self.n)) - self.roots

    @cached_property
    def is_inner(self) -> np.ndarray:
        """(nodes,) Does the node ask a question?"""
        return self.forks.splits.feature != NO_FEATURE

    @cached_property
    def left(self) -> np.ndarray:
        """(nodes,) The left child, after which comes the right child. A leaf is its own child."""
        left, inner = np.arange(len(self.n)), self.is_inner.nonzero()[0]
        trees_before = np.arange(len(self.roots)).repeat(self.sizes // 2)
        left[inner] = np.arange(1, 2 * len(inner), 2) + trees_before
        return left

    @cached_property
    def prediction(self) -> np.ndarray:
        """(nodes,) The mean, or the number of the heaviest class."""
        return self.value if self.value.ndim == 1 else self.value.argmax(axis=1)

    @cached_property
    def answers(self) -> np.ndarray:
        """(nodes, classes) Each class's share of the weight, or else (nodes, 1) the mean."""
        if self.value.ndim == 1:
            return self.value[:, None]
        return self.value / (self.value @ np.ones(self.value.shape[1]))[:, None]

    def parents(self) -> np.ndarray:
        """(nodes,) Each node's parent. A root is its own parent."""
        parents, inner = np.arange(len(self.n)), self.is_inner.nonzero()[0]
        parents[self.left[inner]] = parents[self.left[inner] + 1] = inner
        return parents

    def drops(self, costs: np.ndarray) -> np.ndarray:
        """(inner nodes,) How much less each inner node's two children cost than the node."""
        left = self.left[self.is_inner]
        return np.maximum(costs[self.is_inner] - costs[left] - costs[left + 1], 0)

    def leaves_of(self, X: np.ndarray, wanted: np.ndarray | None = None) -> np.ndarray:
        """(trees, rows) The leaf that each row of X reaches in each tree, or −1 if not `wanted`."""
        from cartlib.engine.loops import routing

        shape = len(self.roots), len(X)
        leaves = np.zeros(shape, np.int32) if wanted is None else wanted - np.int32(1)
        rows, waiting = np.empty((2, len(X)), np.uint32), np.empty(len(X) + 1, routing.STRETCH)
        going = np.empty((routing.ROWS_ABREAST + routing.MIN_PARTED, 2), np.int32)
        routing.find_leaves(np.asarray(X, float), self._route_map, rows, waiting, going, leaves)
        return leaves

    @cached_property
    def _route_map(self) -> Any:
        from cartlib.engine.loops import routing

        splits, surrogates = (
            routing.QuestionArrays(**{name: writable(a) for name, a in vars(questions).items()})
            for questions in (self.forks.splits, self.forks.surrogates or Questions.blank(0))
        )
        routes = np.empty((len(self.n) - len(self.roots)) // 2, routing.ROUTE)
        entrances, default = np.empty(len(self.roots), np.int32), writable(self.forks.majority)
        route_map = routing.RouteMap(routes, entrances, splits, surrogates, default)
        routing.make_routes(writable(self.roots), route_map)
        return route_map


def writable(array: np.ndarray) -> np.ndarray:
    """The loops take no read-only array, so the arrays of a memory-mapped model are copied."""
    return array if array.flags.writeable else np.array(array)
