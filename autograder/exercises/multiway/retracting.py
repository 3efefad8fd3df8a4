"""The exercise prune_multiway."""

from collections.abc import Callable, Iterator

import numpy as np

from autograder.exercises.kit import Exercise
from cartlib import MultiNode, multiway_cost, prune_multiway
from cartlib.i18n import _
from cartlib.text import number


def tree(cost: float, *children: MultiNode) -> MultiNode:
    """A node with this cost. Its rows, label and feature follow from what lies below it."""
    if not children:
        return MultiNode(int(cost) + 2, "ab"[int(cost) % 2], cost)
    feature = 1 + max(-1 if child.is_leaf else child.feature for child in children)
    largest = max(children, key=lambda child: child.n)
    branches = dict(zip("uvwz", children, strict=False))
    return MultiNode(sum(child.n for child in children), largest.value, cost, feature, branches)


def random_tree(rng: np.random.Generator, depth: int) -> MultiNode:
    """A tree whose costs are quarters, so that sums are exact and a tie is a tie in any order."""
    if depth == 0:
        return tree(rng.integers(12) / 4)
    depths = rng.permutation([depth - 1, *rng.integers(depth, size=rng.integers(1, 4))])
    children = [random_tree(rng, below) for below in depths]
    return tree(sum(child.cost for child in children) + rng.integers(1, 28) / 4, *children)


def cases(rng: np.random.Generator) -> Iterator[tuple[MultiNode, float]]:
    pure = tree(0)
    pair, triple = tree(4, pure, pure), tree(6, pure, pure, tree(1))
    weak_on_strong, strong_on_weak = tree(5, pair, pure), tree(20, pair, triple)
    alphas: list[tuple[MultiNode, list[float]]] = [
        (tree(3), [1]),
        (tree(0, pure, pure), [0]),
        (tree(2, tree(1), tree(1)), [0]),
        (pair, [0, 3, 4, 5]),
        (triple, [2, 2.5, 3]),
        (weak_on_strong, [2, 3, 3.5]),
        (strong_on_weak, [3, 5, 7, 12]),
        (tree(13, tree(8, pair, pure), pure), [4.5, 6]),
        (tree(2**-18, tree(2**-20), tree(2**-20)), [2**-20]),
    ]
    yield from ((node, alpha) for node, listed in alphas for alpha in listed)
    for k in range(16):
        yield random_tree(rng, 2 + k // 6), rng.integers(2, 18) / 4


def working(node: MultiNode, alpha: float) -> str:
    text = _("C_α is {whole} for the whole tree, {root} for the root alone, and {best} at best.")
    trees = {"whole": node, "root": node.as_leaf(), "best": prune_multiway(node, alpha)}
    return text.format(**{name: number(multiway_cost(t, alpha)) for name, t in trees.items()})


PRUNE_MULTIWAY = Exercise(
    prune_multiway,
    cases=cases,
    working=working,
    points=2,
    hints=(
        "Suppose that every child has already been pruned as well as it can be. Only two "
        "candidates are then left for this node.",
        "`node.with_children(...)` makes one candidate and `node.as_leaf()` the other. "
        "`multiway_cost` prices both.",
        "Prune each child by recursion, and collect the results in a dict with the same keys. Make "
        "a copy of the node with these children. Return it if it costs less than the node as a "
        "leaf; otherwise return the leaf.",
    ),
)


def from_below(node: MultiNode, cuts: Callable[[MultiNode], bool]) -> MultiNode:
    """The tree in which each node, once its children are pruned, becomes a leaf if cuts(node)."""
    kept = node.with_children({a: from_below(t, cuts) for a, t in node.children.items()})
    return kept.as_leaf() if cuts(kept) else kept


def saving(node: MultiNode, alpha: float) -> float:
    """How much less the branch costs than the node would as a leaf."""
    return multiway_cost(node.as_leaf(), alpha) - multiway_cost(node, alpha)


@PRUNE_MULTIWAY.mistake
def groups_of_leaves_only(node: MultiNode, alpha: float) -> MultiNode:
    """Your function cuts a node only if all its children are leaves. That follows the wording of Li
    Hang's algorithm, and it often finds the best subtree. But one strong split then shields the
    weak ones above it. Here every inner node may be cut, whatever is left below it."""
    return from_below(
        node, lambda t: all(c.is_leaf for c in t.children.values()) and saving(t, alpha) <= 0
    )


@PRUNE_MULTIWAY.mistake
def keeps_a_tie(node: MultiNode, alpha: float) -> MultiNode:
    """Your function keeps a branch that costs exactly as much as the leaf would. Of two equally
    good trees, the smaller is asked for."""
    return from_below(node, lambda t: saving(t, alpha) < 0)


@PRUNE_MULTIWAY.mistake
def from_the_top(node: MultiNode, alpha: float) -> MultiNode:
    """Your function judges a node by its branch as it was before pruning. Useless splits further
    down then count against a good one above them. Prune the children first."""
    if saving(node, alpha) <= 0:
        return node.as_leaf()
    return node.with_children({a: from_the_top(t, alpha) for a, t in node.children.items()})


@PRUNE_MULTIWAY.mistake
def root_only(node: MultiNode, alpha: float) -> MultiNode:
    """Your function keeps the whole tree or none of it. The best subtree often lies between. Nodes
    never change, so the pruned children must be put into a new node."""
    return node.as_leaf() if saving(node, alpha) <= 0 else node


@PRUNE_MULTIWAY.variant(root_only)
def drops_the_pruned_children(node: MultiNode, alpha: float) -> MultiNode:
    return node.as_leaf() if from_below(node, lambda t: saving(t, alpha) <= 0).is_leaf else node


@PRUNE_MULTIWAY.mistake
def children_as_leaves(node: MultiNode, alpha: float) -> MultiNode:
    """Your function prices a branch by its children, as if they were all leaves. A branch costs
    what the leaves at its very ends cost, however deep they are."""
    return from_below(
        node, lambda t: t.cost + alpha <= sum(child.cost + alpha for child in t.children.values())
    )


@PRUNE_MULTIWAY.mistake
def free_leaf(node: MultiNode, alpha: float) -> MultiNode:
    """Your function cuts too readily, as if the leaf that replaces a branch paid no α. It is a leaf
    like any other."""
    return from_below(node, lambda t: t.cost <= multiway_cost(t, alpha))


@PRUNE_MULTIWAY.mistake
def one_alpha_per_branch(node: MultiNode, alpha: float) -> MultiNode:
    """Your function charges a whole branch one α more than a leaf. A branch pays α for each of its
    leaves, and it may have many."""
    return from_below(node, lambda t: saving(t, 0) <= alpha)
