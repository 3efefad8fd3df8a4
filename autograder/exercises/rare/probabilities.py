"""A tree whose nodes give the share of the rare class."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from autograder.exercises.kit import Exercise
from autograder.exercises.rare.labels import digits, rare_labels
from autograder.exercises.reading.trees import random_rows, random_tree
from cartlib import Node, Split, gini_cost, majority_class, probability_tree


def fitted(shape: Node, X: np.ndarray, y: np.ndarray, depth: int) -> Node:
    """The class tree that asks these questions of these rows, down to this depth."""
    leaf = Node(len(y), majority_class(y), gini_cost(y))
    if shape.is_leaf or depth == 0:
        return leaf
    yes = shape.split.left_rows(X)
    left = fitted(shape.left, X[yes], y[yes], depth - 1)
    right = fitted(shape.right, X[~yes], y[~yes], depth - 1)
    return replace(leaf, split=shape.split, left=left, right=right)


def cases(rng: np.random.Generator) -> Iterator[tuple[Node, np.ndarray, np.ndarray]]:
    shape = blank = Node(0, 0, 0)
    for s in (2, 4):
        shape = Node(0, 0, 0, Split(0, threshold=s), shape, blank)
    for depth, texts in enumerate(
        [("0", "1", "01", "001", "011"), ("00101", "011001"), ("011001",)]
    ):
        for y in map(digits, texts):
            X: np.ndarray = np.arange(1, len(y) + 1)[:, None]
            yield fitted(shape, X, y, depth), X, y
    for k, n in enumerate([*range(6, 34, 2), 80, 700]):
        X = random_rows(rng, n) if k % 3 == 0 else rng.integers(-9, 30, size=(n, 2)) / 2
        y = rare_labels(rng, n, 0.05 if n > 100 else 0.35)
        yield fitted(random_tree(rng, X, np.arange(n)), X, y, 5 if n > 50 else 1 + k % 4), X, y


PROBABILITY_TREE = Exercise(
    probability_tree,
    cases=cases,
    admits=lambda node, X, y: (
        [t.n for t in node.walk()] == [t.n for t in fitted(node, X, y, -1).walk()]
    ),
    answered_by=["grow_tree"],
    points=2,
    hints=(
        "Build the new tree by recursion. Nothing has to be searched: each node already knows its "
        "question.",
        "The mean of 0s and 1s is the share of 1s. `node.split.left_rows(X)` is the mask of the "
        "rows that go left.",
        "Take the mean of `y`. For a leaf, return a new leaf with that value. Otherwise part `X` "
        "and `y` by the node's split, call your function on each child with its own rows, and "
        "return a new `Node` with the two results. Keep the old `n`, `cost` and `split`.",
    ),
)


def revalued(node: Node, X: np.ndarray, y: np.ndarray, value: Callable[..., Any]) -> Node:
    """The tree in which each node has the value `value(node, labels of its rows)`."""
    new = replace(node, value=value(node, y))
    if node.is_leaf:
        return new
    yes = node.split.left_rows(X)
    left = revalued(node.left, X[yes], y[yes], value)
    return new.with_children(left, revalued(node.right, X[~yes], y[~yes], value))


@PROBABILITY_TREE.mistake
def share_of_majority(node: Node, X: np.ndarray, y: np.ndarray) -> Node:
    """Your values are the share of each node's majority, whichever class that is. We want the
    share of class 1, even where it is the minority."""
    return revalued(node, X, y, lambda t, labels: np.mean(labels == t.value))


@PROBABILITY_TREE.mistake
def share_of_zeros(node: Node, X: np.ndarray, y: np.ndarray) -> Node:
    """Your values are the share of class 0. We want that of class 1, the rare one."""
    return revalued(node, X, y, lambda _t, labels: np.mean(labels == 0))


@PROBABILITY_TREE.mistake
def count_of_ones(node: Node, X: np.ndarray, y: np.ndarray) -> Node:
    """Your values count the 1s. Divide each count by the number of rows in its node."""
    return revalued(node, X, y, lambda _t, labels: np.sum(labels))


@PROBABILITY_TREE.mistake
def all_rows_everywhere(node: Node, X: np.ndarray, y: np.ndarray) -> Node:
    """Every node gets the share of the whole table. Hand each child only the rows that its
    parent's question sends to it."""
    return revalued(node, X, y, lambda _t, _labels: np.mean(y))


@PROBABILITY_TREE.mistake
def leaves_only(node: Node, X: np.ndarray, y: np.ndarray) -> Node:
    """Your leaves are right, but the inner nodes still hold their majority class. They need their
    shares too, because pruning may turn them into leaves. If you use `with_children`, note that
    it keeps the old value."""
    return revalued(node, X, y, lambda t, labels: np.mean(labels) if t.is_leaf else t.value)


@PROBABILITY_TREE.mistake
def old_children(node: Node, X: np.ndarray, y: np.ndarray) -> Node:
    """Only the root has its share. A `Node` never changes, so a call on a child returns a new
    child. Put those results into the node that you return."""
    return replace(node, value=np.mean(y))


@PROBABILITY_TREE.mistake
def mean_of_children(node: Node, X: np.ndarray, y: np.ndarray) -> Node:
    """An inner node of yours has the plain mean of its children's shares. The larger child must
    count for more. It is simpler to take the share of the node's own rows."""
    if node.is_leaf:
        return replace(node, value=np.mean(y))
    yes = node.split.left_rows(X)
    left = mean_of_children(node.left, X[yes], y[yes])
    right = mean_of_children(node.right, X[~yes], y[~yes])
    return replace(node, value=(left.value + right.value) / 2, left=left, right=right)
