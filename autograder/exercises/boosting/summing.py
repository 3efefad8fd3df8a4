"""The prediction of a sum of trees."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.exercises.boosting.summands import leaf, random_sums, stump
from autograder.exercises.kit import Exercise, Within, either
from cartlib import Node, predict, predict_boosted
from cartlib.i18n import _
from cartlib.text import number


def sum_cases(rng: np.random.Generator) -> Iterator[tuple[Any, ...] | Within]:
    one, two = np.array([[1]]), np.array([[1], [2]])
    yield [], 0.5, one
    yield [], 1, two
    yield [leaf(3)], 1, one
    yield [leaf(3)], 0.5, one
    yield [leaf(4), leaf(-1)], 1, one
    yield [leaf(4), leaf(2)], 0.5, one
    yield [leaf(2), leaf(2), leaf(2)], 0.5, two
    yield [stump(1, 2, 6), stump(1, -1, 1)], 0.5, two
    yield [stump(1, 2, 6), stump(1, -0.5, 0.25)], 1, two
    yield [stump(1, 2, 6), leaf(0), stump(1, -1, 1)], 1.5, two
    yield Within(1e-20, ([stump(1, 1e-12, 3e-12), leaf(2e-12)], 0.1, two))
    yield [leaf(1e9), stump(1, -1e9, 3 - 1e9)], 0.5, two
    yield from random_sums(rng)


def sum_working(trees: list[Node], rate: float, X: np.ndarray) -> str:
    if not 0 < len(trees) <= 4:
        return ""
    terms = " + ".join(number(predict(tree, X)[0]) for tree in trees).replace("+ -", "− ")
    return _("For row 0, that is {rate} · ({terms}).").format(rate=number(rate), terms=terms)


PREDICT_BOOSTED = Exercise(
    predict_boosted,
    cases=sum_cases,
    admits=lambda trees, rate, X: all(abs(tree.value) < 1e6 for tree in trees),
    working=sum_working,
    hints=(
        "Keep a running total for every row, and let each tree add its part.",
        "`predict(tree, X)` gives one tree's prediction for every row. `np.zeros(len(X))` is a "
        "total of floats to start from.",
        "Start with a zero for each row. For each tree, add its predictions times the rate to the "
        "total. Return the total after the loop.",
    ),
)


def by_tree(trees: list[Node], X: np.ndarray) -> np.ndarray:
    """A row of predictions for each tree."""
    return np.array([predict(tree, X) for tree in trees], dtype=float).reshape(len(trees), len(X))


@PREDICT_BOOSTED.mistake
def no_rate(trees: list[Node], rate: float, X: np.ndarray) -> Any:
    """You add the trees in full. A tree's leaves hold whole mean residuals, and boosting took only
    a share of each step: multiply by `rate`."""
    return by_tree(trees, X).sum(axis=0)


@PREDICT_BOOSTED.mistake
def averages_the_trees(trees: list[Node], rate: float, X: np.ndarray) -> Any:
    """You take the mean of the trees, as a forest does. There each tree predicts the whole target.
    Here each predicts a correction to those before it, and corrections add up."""
    return either(rate, 1) * by_tree(trees, X).mean(axis=0)


@PREDICT_BOOSTED.mistake
def last_tree_only(trees: list[Node], rate: float, X: np.ndarray) -> Any:
    """Only your last tree counts, and it is just the last small correction. See that each tree adds
    to the total and does not replace it."""
    return rate * by_tree(trees[-1:], X).sum(axis=0)


@PREDICT_BOOSTED.mistake
def first_tree_only(trees: list[Node], rate: float, X: np.ndarray) -> Any:
    """Only your first tree counts. See that `return` comes after the loop, and is not in it."""
    return rate * by_tree(trees[:1], X).sum(axis=0)


@PREDICT_BOOSTED.mistake
def first_tree_in_full(trees: list[Node], rate: float, X: np.ndarray) -> Any:
    """Your first tree is not multiplied by the rate. Some code starts from a first guess that is
    taken in full. Our sum starts from 0, and treats every tree alike."""
    return by_tree(trees[:1], X).sum(axis=0) + rate * by_tree(trees[1:], X).sum(axis=0)


@PREDICT_BOOSTED.mistake
def shrinks_the_total(trees: list[Node], rate: float, X: np.ndarray) -> Any:
    """You multiply the whole total by the rate in every round, so early trees shrink again and
    again. Multiply only the tree that is being added."""
    total = np.zeros(len(X))
    for part in by_tree(trees, X):
        total = rate * (total + part)
    return total


@PREDICT_BOOSTED.mistake
def integer_total(trees: list[Node], rate: float, X: np.ndarray) -> Any:
    """Your total is an array of integers, which cannot hold the fractions that are added to it.
    Start from floats, as `np.zeros(len(X))` gives."""
    total = np.full(len(X), 0)
    for part in by_tree(trees, X):
        total[:] = total + rate * part
    return total


@PREDICT_BOOSTED.variant(integer_total)
def integer_total_in_place(trees: list[Node], rate: float, X: np.ndarray) -> Any:
    total = np.full(len(X), 0)
    for tree in trees:
        total += rate * predict(tree, X)
    return total


@PREDICT_BOOSTED.mistake
def one_zero_for_no_trees(trees: list[Node], rate: float, X: np.ndarray) -> Any:
    """With no trees, you return a single 0. Before the first round, the model predicts 0 for every
    row: start from an array of zeros."""
    return rate * sum(predict(tree, X) for tree in trees)
