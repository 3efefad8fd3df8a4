"""The loss of one split."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.exercises.kit import Exercise, Within, either
from cartlib import leaf_value, split_loss, squared_error
from cartlib.i18n import _
from cartlib.text import number


def cases(rng: np.random.Generator) -> Iterator[tuple[Any, ...] | Within]:
    for x, y, s in (
        ([1], [4], 1),
        ([1, 2], [0, 3], 1),
        ([1, 2, 3], [0, 2, 9], 2),
        ([1, 2, 3], [9, 0, 4], 1),
        ([3, 1, 2], [9, 0, 2], 2),
        ([1, 1, 2, 3], [10, 0, 0, 3], 1),
        ([1, 2, 3, 4], [0, 2, 5, 9], 2.5),
        ([0, 1, 1.0000001, 2], [0, 2, 5, 9], 1),
        ([1, 2, 3, 3, 2], [0, 1, 2, 3, 4], 3),
        ([1, 2, 3, 3, 2], [0, 1, 2, 3, 4], 0),
    ):
        yield np.array(x), np.array(y), s
    for n in (6, 7, 8, 9, 10, 12, 15, 30, 60, 200):
        column = rng.permutation([-3, 0, 4, *rng.integers(-3, 5, n - 3)])
        yield column, rng.integers(20, size=n), 0
        yield column / 4, rng.normal(50, 20, n).round(1), rng.integers(-2, 4) / 4
        column = rng.permutation(n) * 10
        yield column, rng.normal(size=n).round(2), 10 * rng.integers(1, n - 1)
    yield rng.integers(20, 200, 1100), rng.integers(50, 900, 1100), rng.integers(80, 140)
    yield Within(1e-24, (rng.permutation(8) / 2**30, rng.random(8) * 1e-7, 3 / 2**30))


def sides(left: np.ndarray, y: np.ndarray) -> list[np.ndarray]:
    """The targets that a mask picks and the others, if there are any."""
    return [side for side in (y[left], y[~left]) if len(side)]


def working(x: np.ndarray, y: np.ndarray, s: float) -> str:
    if len(y) > 6:
        return ""
    groups = sides(x <= s, y)
    return _("The targets fall into {groups}, which gives {sum}.").format(
        groups=" | ".join(f"`{group.tolist()}`" for group in groups),
        sum=" + ".join(number(squared_error(group)) for group in groups),
    )


SPLIT_LOSS = Exercise(
    split_loss,
    cases=cases,
    working=working,
    hints=(
        "`x` decides which rows go left. The errors are measured on their targets in `y`.",
        "Comparing `x` with `s` gives a mask. It picks the left side out of `y`, and its opposite, "
        "made with `~`, picks the right side.",
        "Make the mask and take the two sides of `y`. Start a total at 0, and for each side whose "
        "`len` is not 0, add its `squared_error`. Return the total.",
    ),
)


@SPLIT_LOSS.mistake
def strictly_less(x: np.ndarray, y: np.ndarray, s: float) -> float:
    """You send the rows with x equal to s to the right. Some libraries do, but in this course the
    question is x ≤ s, and they go left."""
    return sum(map(squared_error, either(sides(x < s, y), [y[x < s], y[x >= s]])))


@SPLIT_LOSS.mistake
def loses_the_border(x: np.ndarray, y: np.ndarray, s: float) -> float:
    """The rows with x equal to s end up on neither side, or on both. Each row belongs to exactly
    one side, and these go left."""
    groups = either([y[x < s], y[x > s]], [y[x <= s], y[x >= s]])
    return sum(squared_error(side) for side in groups if len(side))


@SPLIT_LOSS.mistake
def adds_variances(x: np.ndarray, y: np.ndarray, s: float) -> float:
    """You add the two sides' mean squared errors, so a side of one row counts as much as a side
    of a hundred. Add their sums, in which every row counts once."""
    return sum(squared_error(side) / len(side) for side in sides(x <= s, y))


@SPLIT_LOSS.mistake
def divided_by_rows(x: np.ndarray, y: np.ndarray, s: float) -> float:
    """Your results are the loss divided by the number of rows. That picks the same split, and
    scikit-learn reports it so, but this course keeps the sum."""
    return sum(squared_error(side) for side in sides(x <= s, y)) / len(y)


@SPLIT_LOSS.mistake
def weighted_twice(x: np.ndarray, y: np.ndarray, s: float) -> float:
    """You weight each side's error by its size. A sum of squares already has a term for every row,
    so it needs no weight."""
    return sum(len(side) / len(y) * squared_error(side) for side in sides(x <= s, y))


@SPLIT_LOSS.mistake
def around_the_parent(x: np.ndarray, y: np.ndarray, s: float) -> float:
    """You measure both sides from the mean of all the rows. The point of a split is that each side
    gets a mean of its own."""
    c, groups = leaf_value(y), sides(x <= s, y)
    return sum(either(1, len(side) / len(y)) * np.sum((side - c) ** 2) for side in groups)


@SPLIT_LOSS.mistake
def error_of_x(x: np.ndarray, y: np.ndarray, s: float) -> float:
    """You measure the spread of the feature `x` on each side. The tree predicts the targets, so
    the errors are those of `y`."""
    return sum(squared_error(side) for side in sides(x <= s, x))


@SPLIT_LOSS.mistake
def dict_by_row(x: np.ndarray, y: np.ndarray, s: float) -> float:
    """Of the rows that share a value of x, only the last reaches your answer. That happens in a
    dict keyed by x, where each overwrites the one before. Every row must count."""
    targets = dict(zip(x, y, strict=True))
    x, y = np.array(list(targets)), np.array(list(targets.values()))
    return sum(squared_error(side) for side in sides(x <= s, y))


@SPLIT_LOSS.mistake
def sorts_x_alone(x: np.ndarray, y: np.ndarray, s: float) -> float:
    """Your left side is the first few targets, whichever rows they belong to. The rows come in any
    order, and each target must stay with its own x."""
    return sum(squared_error(side) for side in sides(np.sort(x) <= s, y))


@SPLIT_LOSS.mistake
def empty_side(x: np.ndarray, y: np.ndarray, s: float) -> float:
    """Your function is right until a side has no rows. An empty side has no mean, and it makes no
    errors, so leave it out."""
    return squared_error(y[x <= s]) + squared_error(y[x > s])


@SPLIT_LOSS.mistake
def empty_side_is_free(x: np.ndarray, y: np.ndarray, s: float) -> float:
    """You return 0 when a side has no rows. That side adds nothing, but the other one then holds
    every row, and its error still counts."""
    groups = sides(x <= s, y)
    return sum(map(squared_error, groups)) if len(groups) == 2 else 0


@SPLIT_LOSS.mistake
def integer_residuals(x: np.ndarray, y: np.ndarray, s: float) -> float:
    """Your function is right for targets that are floats, but loses the fractions when they are
    integers. An array made like `y`, or copied from it, then holds only whole numbers, and cuts
    off whatever you store in it. `y - c` makes a new array of floats."""
    total = 0
    for side in sides(x <= s, y):
        c = leaf_value(side)
        total += np.sum(either((side - c).astype(y.dtype), side - np.full_like(side, c)) ** 2)
    return total
