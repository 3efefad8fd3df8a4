"""The exercise grow_multiway."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from autograder.exercises.classification.labels import CATEGORIES, LONG_NAMES, random_labels
from autograder.exercises.kit import Exercise, all_best, either
from autograder.judge.worker.values import OneOf
from cartlib import (
    TOLERANCE,
    MultiNode,
    entropy,
    first_best,
    gain_ratio,
    grow_multiway,
    information_gain,
    majority_class,
)

TABLES = (
    "u:a",
    "u:a v:a",
    "u:a u:b u:b",
    "u:a v:b",
    "u:a v:b w:a",
    "u:a u:a u:b v:b",
    "u:a v:b v:c v:c",
    "u:a u:b v:a v:b",
    "up:a uq:b vp:b vq:a",
    "up:a uq:b vp:c vq:c",
    "pu:a qu:b pv:c qv:c",
    "up:a uq:b vp:c vq:d up:a",
    "up:a vp:a wq:b zq:b zq:a",
    "sup:a suq:b svp:c svq:c tvp:d tup:d tvq:e tuq:e",
    "swp:b szq:b szq:b tvq:c twp:a tzq:c",
    "swq:c tup:b tup:c tvq:a tvq:b tzq:a",
    "sup:c swp:b swp:c swq:b tvp:c tzp:c",
)
"""Rows are parted by spaces. Each has a letter for each feature, and its label after the colon."""


def random_table(rng: np.random.Generator, n: int, width: int) -> np.ndarray:
    """n rows of categories. Columns of words and of integers may stand side by side."""
    columns = [rng.choice(CATEGORIES[k], n).tolist() for k in rng.choice(len(CATEGORIES), width)]
    return np.array(columns, dtype=object).T


def cases(rng: np.random.Generator) -> Iterator[tuple[np.ndarray, np.ndarray, Callable]]:
    for table in TABLES:
        rows, labels = zip(*(row.split(":") for row in table.split()), strict=True)
        X, y = np.array([list(row) for row in rows]), np.array(labels)
        yield X, y, information_gain
        if len(y) > 4:
            yield X, y, gain_ratio
    for k, n in enumerate((5, 6, 6, 7, 8, 8, 9, 10, 11, 12, 14, 24)):
        score = gain_ratio if k % 2 else information_gain
        yield random_table(rng, n, 2 + k % 3 // 2), random_labels(rng, n, k), score
    for numbers in ([0, 1, 1], [1, 1, 0], [0, 0, 0]):
        yield np.array([["u"], ["v"], ["v"]]), np.array(numbers), information_gain
    # Each column picks out one class, and the largest is asked about first: a tree 11 deep.
    y = rng.permutation(np.repeat(np.arange(12), np.arange(1, 13)))
    yield (y[:, None] == np.arange(1, 12)).astype(int), y, information_gain
    X = np.column_stack([rng.integers(14, size=400), rng.integers(2, size=400)])
    yield X, np.where(X[:, 0] < 3, rng.integers(2, size=400), X[:, 0] % 2), gain_ratio
    yield np.array([LONG_NAMES]).T, rng.choice(LONG_NAMES[-3:], 12), information_gain


def all_trees(X: np.ndarray, y: np.ndarray, score: Callable) -> Any:
    """Every tree that some choice among tied features and tied majorities gives.

    Where the best score is above 0 only by rounding, both the leaf and the split are right.
    """
    value = all_best({label: -np.sum(y == label) for label in np.unique(y).tolist()})
    leaf = MultiNode(len(y), value, len(y) * entropy(y))
    scores = {j: score(x, y) for j, x in enumerate(X.T) if len(set(x)) > 1 and leaf.cost}
    options = [] if max(scores.values(), default=0) > TOLERANCE else [leaf]
    best = all_best({j: -gain for j, gain in scores.items() if gain > 0})
    for j in best.options if best else []:
        masks = {a: X[:, j] == a for a in np.unique(X[:, j]).tolist()}
        children: Any = {a: all_trees(X[rows], y[rows], score) for a, rows in masks.items()}
        options.append(replace(leaf, feature=j, children=children))
    # Each OneOf on a path doubles the time that a comparison takes, so only a tie gets one.
    return OneOf(options) if len(options) > 1 else options[0]


GROW_MULTIWAY = Exercise(
    grow_multiway,
    cases=cases,
    accepted=all_trees,
    points=3,
    hints=(
        "Describe this node, decide whether it is a leaf, and if not, let recursion build the "
        "children.",
        "Keep all the columns of `X` in every call, so that their numbers stay the same, and "
        "select only rows. The mask `X[:, j] == a` picks one child's rows out of `X` and `y`.",
        "Work out the node's rows, majority and cost. Score each column that is not in `used`. If "
        "none scores above `TOLERANCE`, return a leaf. Otherwise take the highest, and build a "
        "dict from each of its values to the tree of the rows that have that value.",
    ),
)


def scores_of(X: np.ndarray, y: np.ndarray, score: Callable, used: list[int]) -> dict[int, float]:
    return {j: score(x, y) for j, x in enumerate(X.T) if j not in used}


def choose(X: np.ndarray, y: np.ndarray, score: Callable, used: list[int]) -> int | None:
    """The right feature to branch on; None for a leaf."""
    scores = scores_of(X, y, score, used)
    return first_best({j: -gain for j, gain in scores.items() if gain > TOLERANCE})


def grown(X: np.ndarray, y: np.ndarray, pick: Callable, used: tuple[int, ...] = ()) -> MultiNode:
    """The tree in which pick(X, y, used) names the feature at each node."""
    facts = len(y), majority_class(y), len(y) * entropy(y)
    if (j := pick(X, y, list(used))) is None:
        return MultiNode(*facts)
    x = X[:, j]
    children = {a: grown(X[x == a], y[x == a], pick, (*used, j)) for a in np.unique(x)}
    return MultiNode(*facts, j, children)


def right_tree(X: np.ndarray, y: np.ndarray, score: Callable) -> MultiNode:
    return grown(X, y, lambda X, y, used: choose(X, y, score, used))


@GROW_MULTIWAY.mistake
def ignores_score(X: np.ndarray, y: np.ndarray, score: Callable) -> MultiNode:
    """Your tree is ID3's even when `score` is the gain ratio. Every node must rank the features by
    the `score` that was given, so the recursive calls need it too."""
    at_root = either(information_gain, score)
    return grown(X, y, lambda X, y, used: choose(X, y, information_gain if used else at_root, used))


@GROW_MULTIWAY.mistake
def lowest_score(X: np.ndarray, y: np.ndarray, score: Callable) -> MultiNode:
    """Your tree branches on the feature that scores lowest. A cost was better when small, and
    `first_best` looks for the smallest. A gain is better when large."""

    def pick(X: np.ndarray, y: np.ndarray, used: list[int]) -> int | None:
        scores = scores_of(X, y, score, used)
        useful = {j: gain for j, gain in scores.items() if gain > TOLERANCE}
        j = first_best(scores)
        return either(first_best(useful), j if j in useful else None, j if useful else None)

    return grown(X, y, pick)


@GROW_MULTIWAY.mistake
def no_feature_left(X: np.ndarray, y: np.ndarray, score: Callable) -> MultiNode:
    """Your function takes the best of an empty collection. Deep in the tree every feature may have
    been used, and such a node is a leaf even if its labels are mixed."""

    def pick(X: np.ndarray, y: np.ndarray, used: list[int]) -> int | None:
        if either(False, len(set(y)) == 1):  # A test of purity may come first.
            return None
        highest = max(scores_of(X, y, score, used).values())
        return choose(X, y, score, used) if highest > TOLERANCE else None

    return grown(X, y, pick)


@GROW_MULTIWAY.mistake
def branches_without_gain(X: np.ndarray, y: np.ndarray, score: Callable) -> MultiNode:
    """Your tree branches on a feature that scores 0. Our CART does go on at such a node, and so do
    some versions of ID3. The one asked for here follows Li Hang, and makes it a leaf."""

    def pick(X: np.ndarray, y: np.ndarray, used: list[int]) -> int | None:
        scores = {j: -score(x, y) for j, x in enumerate(X.T) if j not in used}
        return first_best(scores) if len(set(y)) > 1 else None

    return grown(X, y, pick)


@GROW_MULTIWAY.mistake
def minus_one_as_a_column(X: np.ndarray, y: np.ndarray, score: Callable) -> MultiNode:
    """Your function marks "no useful feature" with −1, and then branches on it. To NumPy, −1 is
    the last column. Such a node should be a leaf."""

    def pick(X: np.ndarray, y: np.ndarray, used: list[int]) -> int | None:
        if len(set(y)) == 1 or len(used) == X.shape[1]:
            return None
        j = choose(X, y, score, used)
        return -1 if j is None else j

    return grown(X, y, pick)


@GROW_MULTIWAY.mistake
def siblings_share_used(X: np.ndarray, y: np.ndarray, score: Callable) -> MultiNode:
    """In your tree, a feature that one branch has used is lost to the other branches. That happens
    when all calls add to one list. A feature is used up only on the path below its node."""
    spent: list[Any] = []

    def pick(X: np.ndarray, y: np.ndarray, used: list[int]) -> int | None:
        spent.append(choose(X, y, score, spent))
        return spent[-1]

    return grown(X, y, pick)


def changed(node: MultiNode, change: Callable, above: tuple[int, ...] = ()) -> MultiNode:
    """The tree in which change(node, features above it) has replaced each node."""
    children = {a: changed(t, change, (*above, node.feature)) for a, t in node.children.items()}
    return change(node.with_children(children), above)


@GROW_MULTIWAY.mistake
def renumbered_columns(X: np.ndarray, y: np.ndarray, score: Callable) -> MultiNode:
    """Your tree has the right shape, but its feature numbers count only the columns that were left.
    A new row arrives with all its columns, so the numbers must be those of the whole table."""

    def renumber(node: MultiNode, above: tuple[int, ...]) -> MultiNode:
        if node.is_leaf:
            return node
        return replace(node, feature=node.feature - sum(j < node.feature for j in above))

    return changed(right_tree(X, y, score), renumber)


@GROW_MULTIWAY.mistake
def cost_without_rows(X: np.ndarray, y: np.ndarray, score: Callable) -> MultiNode:
    """Your nodes record their entropy as their cost. The cost is the number of rows times the
    entropy; without that, a node of 2 rows would weigh as much as one of 200."""
    return changed(right_tree(X, y, score), lambda t, above: replace(t, cost=t.cost / t.n))


@GROW_MULTIWAY.mistake
def zero_one_labels(X: np.ndarray, y: np.ndarray, score: Callable) -> MultiNode:
    """Your function takes the labels to be 0 and 1, and it is right when they are. Labels can be
    any strings or integers, so find out from `y` which classes there are."""

    def relabel(node: MultiNode, X: np.ndarray, y: np.ndarray) -> MultiNode:
        masks = {a: X[:, node.feature] == a for a in node.children}
        children = {a: relabel(node.children[a], X[rows], y[rows]) for a, rows in masks.items()}
        return replace(node, value=int(np.sum(y == 1) > np.sum(y == 0)), children=children)

    return relabel(right_tree(X, y, score), X, y)
