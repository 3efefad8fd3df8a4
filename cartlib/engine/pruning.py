"""The weakest-link sequence, from one pass up the tree and one down."""

from dataclasses import dataclass

import numpy as np

from cartlib.engine.batch import TreeBatch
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
    """|T|: how many leaves each subtree has."""

    def step_at(self, alpha: float) -> int:
        """Which subtree is best at this α."""
        return int(self.alphas.searchsorted(alpha * (1 + TOLERANCE), side="right")) - 1


def link_strengths(trees: TreeBatch) -> np.ndarray:
    """(nodes,) g(t), once every weaker link below t has been cut. 0 in a leaf."""
    from cartlib.engine.loops import links

    size = len(trees.n)
    strengths, saved, heaps = np.zeros(size), np.zeros(size), np.empty((size, 2), dtype=np.int64)
    saved[trees.is_inner] = trees.drops(trees.cost)
    links.final_strengths(trees.left, saved, np.ones(size), heaps, strengths)
    return strengths


def pruned_at(tree: ArrayTree, alpha: float | None) -> tuple[ArrayTree, PruningPath | None]:
    """The best subtree at α, and the whole tree's path. With no α, the whole tree and no path."""
    if alpha is None:
        return tree, None
    path, steps = weakest_links(tree)
    return tree.pruned(steps > path.step_at(alpha)), path


def weakest_links(tree: ArrayTree) -> tuple[PruningPath, np.ndarray]:
    """The path, and for each node the first step of the path at which the node asks nothing."""
    from cartlib.engine.loops import links

    strengths, parents, drops = link_strengths(tree), tree.parents(), tree.drops(tree.cost)

    # A link that is stronger than an ancestor goes when the ancestor does, and makes no step.
    links.lower_to_ancestors(parents, least := strengths.copy())
    cuts = (tree.is_inner & (strengths == least)).nonzero()[0]
    cuts = cuts[strengths[cuts].argsort(kind="stable")]
    alphas, link_steps = np.zeros(len(cuts) + 1), np.empty(len(cuts))
    slack = TOLERANCE * tree.cost[cuts]
    n_alphas = links.number_steps(strengths[cuts], slack, alphas, link_steps)

    # Ties may have taken a step's only link away early, with an ancestor. Such steps are dropped.
    first_steps = np.where(tree.is_inner, n_alphas, 0.0)
    first_steps[cuts] = link_steps
    links.lower_to_ancestors(parents, first_steps)
    is_used = np.bincount(steps := first_steps.astype(np.int64)) > 0
    used, steps = is_used.nonzero()[0], (is_used.cumsum() - 1)[steps]

    cut_at = steps[tree.is_inner]
    rises = np.bincount(cut_at, drops, len(used))
    costs = tree.cost[~tree.is_inner].sum() + rises.cumsum()
    leaves = 1 + len(cut_at) - np.bincount(cut_at, minlength=len(used)).cumsum()
    return PruningPath(alphas[used], costs, leaves), steps
