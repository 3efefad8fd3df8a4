"""The exercise prune_multiway."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from autograder.exercises.classification.labels import CLASSES
from autograder.exercises.kit import Exercise, either
from cartlib import MultiNode, entropy, majority_class, multiway_cost, prune_multiway
from cartlib.i18n import _
from cartlib.text import number


def labels_of(shape: Any) -> list[Any]:
    """All the labels in a shape, which is a tuple of shapes or else the labels of one leaf."""
    if not isinstance(shape, tuple):
        return list(shape)
    return [label for part in shape for label in labels_of(part)]


def tree(shape: Any, feature: int = 0) -> MultiNode:
    """The tree of this shape, as its rows would give it. A pure node does not branch."""
    y = np.array(labels_of(shape))
    facts = len(y), majority_class(y), len(y) * entropy(y)
    if not isinstance(shape, tuple) or len(set(y)) == 1:
        return MultiNode(*facts)
    values = "uvwz" if len(shape) <= 4 else range(len(shape))
    children = {a: tree(part, feature + 1) for a, part in zip(values, shape, strict=False)}
    return MultiNode(*facts, feature, children)


def random_shape(rng: np.random.Generator, depth: int, classes: Any, rows: int = 6) -> Any:
    """A shape of this depth, with up to so many rows in a leaf."""
    if depth == 0:
        shares = rng.dirichlet(np.full(len(classes), 0.4))
        return rng.choice(classes, rng.integers(1, rows + 1), p=shares)
    depths = rng.permutation([depth - 1, *rng.integers(depth, size=rng.integers(1, 4))])
    return tuple(random_shape(rng, below, classes, rows) for below in depths)


def random_tree(rng: np.random.Generator, depth: int, classes: Any = ("a", "b", "c")) -> MultiNode:
    return tree(random_shape(rng, depth, classes))


def cases(rng: np.random.Generator) -> Iterator[tuple[MultiNode, float]]:
    # Where α makes a tie, the shares are powers of ½, so that the costs are exact in any order.
    pair, triple = ("aa", "bb"), ("cc", "d", "e")
    alphas: list[tuple[Any, list[float]]] = [
        ("a", [0]),
        ("ab", [1]),
        (("a", "b"), [2]),
        (("ab", "ab"), [0]),
        (pair, [0, 3, 3.9999999, 4, 5]),
        (triple, [2, 3, 3.5]),
        (("ab", "cc"), [3, 4]),
        ((pair, "a"), [2, 3, 3.5]),
        ((pair, triple), [3, 5, 7, 8, 12]),
        (((pair, "cccc"), "aaaa"), [4.5, 6]),
    ]
    yield from ((tree(shape), alpha) for shape, listed in alphas for alpha in listed)
    # What a branch saves is a whole number or irrational, so these α leave no tie to rounding.
    for k in range(16):
        alpha = round(int(rng.integers(8, 40)) / 10 + 0.03, 2)
        yield random_tree(rng, 2 + k // 6, CLASSES[k % len(CLASSES)]), alpha
    wide = tuple(random_shape(rng, 1, range(12), rows=60) for _branch in range(14))
    yield tree(wide), 30.03
    deep: Any = ([0] * 7 + [1], [0] * 8)  # Only this last split is weak.
    for label in range(2, 11):
        deep = ([label] * 8, deep) if rng.random() < 0.5 else (deep, [label] * 8)
    yield tree(deep), 2.03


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
def comparison_reversed(node: MultiNode, alpha: float) -> MultiNode:
    """Of the branch and the leaf, your function takes the one that costs more. Turn the comparison
    round: the branch stays only if it costs less than the leaf."""
    return from_below(node, lambda t: either(saving(t, alpha) >= 0, saving(t, alpha) > 0))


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
    best = from_below(node, lambda t: saving(t, alpha) <= 0)
    return node.as_leaf() if either(saving(node, alpha) <= 0, best.is_leaf) else node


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
