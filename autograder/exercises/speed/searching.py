"""The exercise find_split_fast."""

from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import numpy as np

from autograder.exercises.kit import Exercise, all_best, either
from autograder.exercises.speed.scanning import (
    MANY_ROWS,
    far_targets,
    is_far,
    losses_as_given,
    losses_of,
)
from autograder.judge.worker.values import OneOf, plain
from cartlib import TOLERANCE, find_split_fast, squared_error

Cuts: TypeAlias = tuple[np.ndarray, np.ndarray]
"""A column's thresholds, and the loss of each."""


def table_cases(rng: np.random.Generator) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    for columns, y in (
        ([[4]], [1]),
        ([[1, 1]], [0, 2]),
        ([[10, 30]], [0, 2]),
        ([[1, 2]], [5, 5]),
        ([[3, 1, 2]], [0, 0, 0]),
        ([[4, 4, 4], [1, 2, 2]], [7, 7, 7]),
        ([[1, 1, 2]], [1, 5, 3]),
        ([[1, 1 + 1e-9, 2]], [0, 9, 9]),
        ([[3, 1, 2]], [9, 0, 0]),
        ([[1, 2, 3]], [0, 0, 9]),
        ([[1, 2, 2]], [0, 0, 9]),
        ([[1, 1, 2, 3]], [10, 0, 0, 3]),
        ([[1, 1, 2, 3]], [0, 9, 7, 1]),
        ([[7, 7, 7], [2, 6, 4]], [1, 8, 2]),
        ([[5, 6, 7], [1, 3, 2]], [0, 1, 9]),
        ([[0, 0, 1, 1], [0, 1, 0, 1]], [0, 1, 1, 0]),
        ([[2, 2, 3, 3, 5, 5], [6, 8, 3, 6, 3, 8]], [9, 4, 8, 7, 5, 2]),
    ):
        yield np.array(columns).T, np.array(y)
    for n, d in ((5, 1), (6, 2), (8, 3), (12, 2), (15, 4), (60, 3)):
        yield rng.normal(0, 5, (n, d)).round(3), rng.normal(10, 3, n).round(2)
        yield rng.integers(-2, 3, (n, d)) * 10, rng.normal(0, 3, n).round(2)
    for x_scale, y_scale in ((1, 1e-9), (1e-3, 1e-5), (1e6, 1e8)):
        yield rng.normal(size=(9, 2)) * x_scale, rng.normal(size=9) * y_scale
    for n in (7, 8, 9, 10, 11, 12):
        yield rng.permutation(2 * n).reshape(n, 2), far_targets(rng, n)
    # A wide table whose last column is the best, and a tall table whose last cut is the best.
    x = rng.permutation(12)
    yield np.c_[rng.integers(3, size=(12, 24)), x], x + 50 * (x > 5)
    x = rng.permutation(300)
    yield np.c_[x % 7, x], rng.integers(4, size=300) + 99 * (x == 299)
    x = rng.permutation(MANY_ROWS)
    yield x[:, None], rng.integers(4, size=MANY_ROWS) + 5 * (x > rng.integers(1000, 50_000))


def cuts_of(x: np.ndarray, y: np.ndarray, scan: Callable = losses_of) -> Cuts:
    order = np.argsort(x)
    allowed = np.diff(x[order]) > 0
    return x[order][:-1][allowed], scan(y[order])[allowed]


def lowest(columns: list[Cuts]) -> tuple[int, float] | None:
    """The first of the best cuts in all the columns."""
    least = min(np.min(losses, initial=np.inf) for _thresholds, losses in columns)
    for j, (thresholds, losses) in enumerate(columns):
        for s in thresholds[losses <= least + 1e-12 * abs(least)]:
            return j, s
    return None


def best_splits(X: np.ndarray, y: np.ndarray) -> OneOf | None:
    finalists: dict[tuple[int, float], float] = {}
    scale = squared_error(y)
    for j, (thresholds, losses) in enumerate(cuts_of(x, y) for x in X.T):
        near = losses <= np.min(losses, initial=np.inf) + TOLERANCE * scale
        finalists |= {(j, s): loss for s, loss in zip(thresholds[near], losses[near], strict=True)}
    return all_best(finalists, scale)


def any_split_if_far(split: Any, X: np.ndarray, y: np.ndarray) -> Any:
    """Where rounding has swallowed the losses, any split may seem the best."""
    if not is_far(y):
        return split
    splits = [[j, s] for j, x in enumerate(X.T) for s in x]
    return OneOf([plain(find_split_fast(X, y)), split, *splits])


FIND_SPLIT_FAST = Exercise(
    find_split_fast,
    cases=table_cases,
    points=3,
    accepted=best_splits,
    equivalents=any_split_if_far,
    split="threshold",
    answered_by=("find_split", "best_question"),
    one_pass=True,
    too_slow="Your splits are right, but 60,000 rows take too long. That happens when every "
    "threshold reads the rows again, as `split_loss` or a mask such as `x <= s` does. Sort each "
    "column once, and get all of its losses from one call of `scan_losses`.",
    hints=(
        "Take one column at a time. In what order must the targets be for `scan_losses`?",
        "With `order = np.argsort(x)`, loss number i of `scan_losses(y[order])` is for the cut "
        "between `x[order][i]` and the value after it. Which of the two is the threshold, and "
        "what if they are equal?",
        "For each column, put x and y in the order of x and scan once. Skip each position whose x "
        "equals the next one. Keep the lowest loss of all columns, with its column and its x. If "
        "nothing was kept, return None.",
    ),
)


def every_cut(x: np.ndarray, y: np.ndarray, order: np.ndarray) -> Cuts:
    return x[order][:-1], losses_of(y[order])


def portable_order(x: np.ndarray) -> np.ndarray:
    """The order that `np.argsort` gives in the WebAssembly sandbox.

    NumPy orders equal values by the processor's own instructions, and has none for long doubles.
    """
    return np.argsort(x.astype(np.longdouble))


@FIND_SPLIT_FAST.mistake
def cuts_between_equal_values(X: np.ndarray, y: np.ndarray) -> Any:
    """Your results match trying every position of the sorted column, even between two equal
    values. No question x ≤ s can part those two rows, so the loss there is one that no split
    achieves."""
    orders = [
        either(np.argsort(x, kind="stable"), np.argsort(x), np.lexsort((y, x)), portable_order(x))
        for x in X.T
    ]
    return lowest([every_cut(x, y, order) for x, order in zip(X.T, orders, strict=True)])


@FIND_SPLIT_FAST.variant(cuts_between_equal_values)
def skips_only_constant_columns(X: np.ndarray, y: np.ndarray) -> Any:
    order = either(np.argsort, portable_order)
    return lowest([every_cut(x, y, order(x)) if np.ptp(x) else cuts_of(x, y) for x in X.T])


@FIND_SPLIT_FAST.mistake
def sorts_x_but_not_y(X: np.ndarray, y: np.ndarray) -> Any:
    """Your results match sorting the column while the targets stay where they were, so each x
    meets another row's y. Both must be put in the same order."""
    return lowest([cuts_of(np.sort(x), y) for x in X.T])


@FIND_SPLIT_FAST.mistake
def sorts_x_and_y_apart(X: np.ndarray, y: np.ndarray) -> Any:
    """Your results match sorting the targets by their own size, which parts them from their rows.
    `sorted_y` means the targets in the order of the column."""
    return lowest([cuts_of(np.sort(x), np.sort(y)) for x in X.T])


@FIND_SPLIT_FAST.mistake
def threshold_from_the_right(X: np.ndarray, y: np.ndarray) -> Any:
    """You find the right cut, but return the first value to its right. Rows with x ≤ s go left,
    so that threshold takes this row left too. Loss number 0 is for one row on the left."""
    return lowest([(np.unique(x)[1:], cuts_of(x, y)[1]) for x in X.T])


@FIND_SPLIT_FAST.mistake
def midpoint(X: np.ndarray, y: np.ndarray) -> Any:
    """You find the right cut, and return the midpoint of its gap, as scikit-learn does. That
    parts these rows equally well, but in this course s is the observed value on the left."""
    return lowest([((np.unique(x)[:-1] + np.unique(x)[1:]) / 2, cuts_of(x, y)[1]) for x in X.T])


@FIND_SPLIT_FAST.mistake
def position_for_threshold(X: np.ndarray, y: np.ndarray) -> Any:
    """You find the right cut, but return its position in the sorted column. A question needs the
    value of x that stands there."""
    return lowest([(np.flatnonzero(np.diff(np.sort(x))), cuts_of(x, y)[1]) for x in X.T])


@FIND_SPLIT_FAST.mistake
def threshold_from_unsorted_column(X: np.ndarray, y: np.ndarray) -> Any:
    """You find the right position, but look it up in the column as it came. The position counts
    along the sorted column."""
    return lowest([(x[np.flatnonzero(np.diff(np.sort(x)))], cuts_of(x, y)[1]) for x in X.T])


@FIND_SPLIT_FAST.mistake
def largest_loss(X: np.ndarray, y: np.ndarray) -> Any:
    """Your results match the split with the largest loss. A loss is the error that remains, so
    the best split has the smallest."""
    return lowest([(s, -losses) for s, losses in (cuts_of(x, y) for x in X.T)])


@FIND_SPLIT_FAST.mistake
def constant_column(X: np.ndarray, y: np.ndarray) -> Any:
    """A column whose values are all equal has no cut, and your code asks for the best of none.
    Pass over such a column, and return None if every column is like that."""
    columns = [cuts_of(x, y) for x in X.T]
    _loss, j, s = min((min(losses), j, s[losses.argmin()]) for j, (s, losses) in enumerate(columns))
    return j, s


@FIND_SPLIT_FAST.mistake
def demands_a_gain(X: np.ndarray, y: np.ndarray) -> Any:
    """You return None where the best split saves nothing, or very little. In this course None
    means only that no split parts the rows: a split that saves nothing can open the way for the
    next, and what is little depends on the unit of y."""
    columns, bar = [cuts_of(x, y) for x in X.T], np.var(y) * len(y) - either(0, 1e-7)
    return lowest(columns) if any((losses < bar).any() for _s, losses in columns) else None


@FIND_SPLIT_FAST.mistake
def none_for_equal_targets(X: np.ndarray, y: np.ndarray) -> Any:
    """You return None when all the targets are equal. Every split then ties, and any of them will
    do. None means only that no split parts the rows: whether to stop is decided elsewhere."""
    return lowest([cuts_of(x, y) for x in X.T]) if np.ptp(y) else None


@FIND_SPLIT_FAST.mistake
def sums_not_centred(X: np.ndarray, y: np.ndarray) -> Any:
    """Your splits go wrong only when the targets are far from zero, where rounding swallows the
    differences between the losses. Centre the targets, or let `scan_losses` do it."""
    return lowest([cuts_of(x, y.astype(float), losses_as_given) for x in X.T])
