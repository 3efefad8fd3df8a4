"""The weakest-link sequence, from one pass up the tree and one down."""

from bisect import bisect_left
from dataclasses import dataclass
from heapq import heappop, heappush
from typing import Any

import numpy as np

from cartlib.engine.tree import ArrayTree
from cartlib.ties import TOLERANCE


@dataclass(frozen=True, eq=False)
class PruningPath:
    """The best subtrees, from the largest to the root alone."""

    alphas: np.ndarray
    """The α from which each subtree is best. The first is 0."""
    costs: np.ndarray
    """C(T): the summed cost of each subtree's leaves."""
    leaves: np.ndarray
    """|T|: how many leaves each has."""

    def step_at(self, alpha: np.ndarray | float) -> Any:
        """Which subtree is best at this α, or at each of them."""
        return self.alphas.searchsorted(alpha * (1 + TOLERANCE), side="right") - 1


def weakest_links(tree: ArrayTree) -> tuple[PruningPath, np.ndarray]:
    """The path, and for each node the first of its steps at which that node asks nothing."""
    strengths = final_strengths(tree)
    # A link that is stronger than one above it goes when that one does, and makes no step.
    links = (tree.is_inner & (strengths == least_from_root(tree, strengths))).nonzero()[0]
    links = links[strengths[links].argsort(kind="stable")]

    alphas, link_steps = [0.0], []
    for g, cost in zip(strengths[links].tolist(), tree.cost[links].tolist(), strict=True):
        link_steps.append(bisect_left(alphas, g - TOLERANCE * cost))  # The first α that ties.
        if link_steps[-1] == len(alphas):
            alphas.append(g)
    steps = np.where(tree.is_inner, len(alphas), 0)
    steps[links] = link_steps
    # Ties may have taken a step's only link away early, with an ancestor. Such steps are dropped.
    used, steps = np.unique(least_from_root(tree, steps), return_inverse=True)

    cut_at = steps[tree.is_inner]
    rises = np.bincount(cut_at, tree.drops(tree.cost), len(used))
    costs = tree.cost[~tree.is_inner].sum() + rises.cumsum()
    leaves = 1 + len(cut_at) - np.bincount(cut_at, minlength=len(used)).cumsum()
    return PruningPath(np.array(alphas)[used], costs, leaves), steps


def final_strengths(tree: ArrayTree) -> np.ndarray:
    """(nodes,) g(t) once every weaker link below t has been cut; 0 at a leaf.

    Each branch hands its parent a heap of the cuts that are made in it, the last cut on top. The
    parent's own cut takes in those that would come after it, and what they save.
    """
    inner, strengths = tree.is_inner.nonzero()[0], np.zeros(len(tree.n))
    drops = tree.drops(tree.cost)
    heaps: dict[int, list[tuple[float, float, int]]] = {}  # Of (−g, cost saved, extra leaves).
    links = zip(inner.tolist(), tree.left[inner].tolist(), drops.tolist(), strict=True)
    for node, left, saved in reversed(list(links)):
        heap, smaller, extra = heaps.pop(left, []), heaps.pop(left + 1, []), 1
        if len(heap) < len(smaller):
            heap, smaller = smaller, heap
        for cut in smaller:
            heappush(heap, cut)
        while heap and -heap[0][0] >= saved / extra:
            _g, more_saved, more_extra = heappop(heap)
            saved, extra = saved + more_saved, extra + more_extra
        heappush(heap, (-saved / extra, saved, extra))
        heaps[node], strengths[node] = heap, saved / extra
    return strengths


def least_from_root(tree: ArrayTree, values: np.ndarray) -> np.ndarray:
    """(nodes,) The least value on the way from the root to each node."""
    least, parents = values.copy(), tree.parents()
    for level in tree.levels():
        least[level] = np.minimum(least[level], least[parents[level]])
    return least
