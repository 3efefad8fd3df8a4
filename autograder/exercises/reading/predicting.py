"""The exercise predict_one."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.exercises.kit import Exercise
from autograder.exercises.reading.trees import (
    HIGH,
    LOW,
    VALUES,
    chain,
    fork,
    leaf,
    random_rows,
    random_tree,
)
from cartlib import Label, Node, Split, predict_one
from cartlib.i18n import _


def predict_one_cases(rng: np.random.Generator) -> Iterator[tuple[Node, np.ndarray]]:
    yield Node(3, 7, 0), np.array([1])
    yield leaf(np.array([1, 2])), np.array([0])
    for near in (0.9999999, 1.0000001):
        yield fork(LOW, -9, 9), np.array([near])
    for age in ("old", "older", "ol"):
        yield fork(Split(0, categories={"older"}), "approved", "refused"), np.array([age])
    for code in (1, 2, 3):
        yield fork(Split(0, categories={2}), 0, 9), np.array([code])
    for x in (0, 1, 2):
        yield fork(LOW, 0, 9), np.array([x])
    for colour in ("red", "blue", "pink"):
        yield fork(Split(0, categories={"red"}), 0, 9), np.array([colour])
    for row in ([0, 4], [1, 3], [0, 2], [4, 0]):
        yield fork(LOW, fork(HIGH, 0, 2), 9), np.array(row)
    for row in ([3, 1], [2, 4]):
        yield fork(HIGH, fork(LOW, 1, 2), fork(LOW, 8, 9)), np.array(row)
    for n in (6, 8, 10, 14, 18, 24, 32, 60):
        for values in VALUES:
            X = random_rows(rng, n + 1)
            yield random_tree(rng, X[1:], rng.choice(values, n)), X[0]
    for targets in (rng.normal(50, 20, 17).round(6).tolist(), [f"district {k}" for k in range(17)]):
        turns = rng.random(16) < 0.5
        yield chain(targets, turns.tolist()), np.where(turns, 1, 2)  # To the deepest leaf.


def path(node: Node, row: np.ndarray) -> list[Node]:
    """The nodes that a row visits."""
    if node.is_leaf:
        return [node]
    return [node, *path(node.left if node.split.goes_left(row) else node.right, row)]


def predict_one_working(node: Node, row: np.ndarray) -> str:
    steps = [
        f"`{t.question()}?` {_('yes') if t.split.goes_left(row) else _('no')}"
        for t in path(node, row)[:-1]
    ]
    return _("The row's path: {steps}.").format(steps=" → ".join(steps)) if steps else ""


PREDICT_ONE = Exercise(
    predict_one,
    cases=predict_one_cases,
    working=predict_one_working,
    points=2,
    hints=(
        "Follow one path down: answer a question, step to one child, and go on until a leaf.",
        "`node.split.goes_left(row)` answers a node's question, of either kind. The child that it "
        "picks is a tree too, so the same job starts again there.",
        "If the node is a leaf, return its value. Otherwise pick the left child if the row goes "
        "left, and the right child if not. Return what `predict_one` gives for that child.",
    ),
)


def walk_by(goes_left: Any, node: Node, row: np.ndarray) -> Label:
    """The value reached when goes_left(split, x) answers each question, x being its feature."""
    while not node.is_leaf:
        node = node.left if goes_left(node.split, row[node.split.feature]) else node.right
    return node.value


@PREDICT_ONE.mistake
def strictly_less(node: Node, row: np.ndarray) -> Label:
    """You send a row that is exactly at a threshold to the right. The question is ≤, so equality
    is a yes, and goes left."""
    return walk_by(lambda s, x: x in s.categories if s.categories else x < s.threshold, node, row)


@PREDICT_ONE.mistake
def yes_goes_right(node: Node, row: np.ndarray) -> Label:
    """Your two branches are swapped. A yes always goes to the left child."""
    return walk_by(lambda split, x: not split.goes_left(row), node, row)


@PREDICT_ONE.mistake
def always_left(node: Node, row: np.ndarray) -> Label:
    """Every row goes left, whatever it holds. `goes_left` is a method: without `(row)` after it,
    it is never asked, and Python takes it for a yes."""
    return walk_by(lambda split, x: split.goes_left, node, row)


@PREDICT_ONE.mistake
def thresholds_only(node: Node, row: np.ndarray) -> Label:
    """Your function handles thresholds but not questions about a category, whose `threshold` is
    None. The split's `goes_left` answers both kinds."""
    return walk_by(lambda split, x: x <= split.threshold, node, row)


@PREDICT_ONE.mistake
def equals_the_set(node: Node, row: np.ndarray) -> Label:
    """At a question about a category, your rows always go right. `categories` is a set, and a
    value is never equal to a set: ask whether it is in the set, or use `goes_left`."""
    return walk_by(lambda s, x: x == s.categories if s.categories else x <= s.threshold, node, row)


@PREDICT_ONE.mistake
def returns_the_node(node: Node, row: np.ndarray) -> Label:
    """You reach the right leaf, but return the whole node. The prediction is its `value`."""
    return path(node, row)[-1]


@PREDICT_ONE.mistake
def one_step_only(node: Node, row: np.ndarray) -> Label:
    """You stop after the first question. The child may ask a question of its own, so keep going
    until you are at a leaf."""
    return path(node, row)[:2][-1].value


@PREDICT_ONE.mistake
def stops_at_the_root(node: Node, row: np.ndarray) -> Label:
    """You return the value of a node that is not a leaf. Every node has a value, and a leaf's may
    be 0, so only `node.is_leaf` tells you when to stop."""
    return node.value


@PREDICT_ONE.variant(stops_at_the_root)
def stops_at_a_true_value(node: Node, row: np.ndarray) -> Label:
    while not node.value:
        node = node.left if node.split.goes_left(row) else node.right
    return node.value


@PREDICT_ONE.mistake
def drops_the_result(node: Node, row: np.ndarray) -> Label:
    """You get None unless the tree is a single leaf. When the function calls itself on a child, it
    must also `return` what that call gives, or the answer is lost on the way back up."""
    return node.value if node.is_leaf else None
