"""The search for the best threshold."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from autograder.exercises.kit import Exercise, Within, all_best, either
from cartlib import find_split, first_best, split_loss, squared_error
from cartlib.i18n import _
from cartlib.text import number

Pair = tuple[int, float]

ROUNDED_UP = (([0, 0.3], 1, 2), ([0.2, 0.9], 1, 2), ([0.2, 0.9], 2, 2))
"""Targets, and how often each side repeats them, for which a split that gains nothing has a loss
that rounds to just above the node's own."""


def cases(rng: np.random.Generator) -> Iterator[tuple[np.ndarray, np.ndarray] | Within]:
    for columns, targets in (
        ([[4]], [7]),
        ([[2, 1]], [0, 6]),
        ([[1, 1], [3, 5]], [4, 0]),
        ([[3, 3]], [0, 6]),
        ([[1, 2]], [5, 5]),
        ([[1, 3, 5]], [0, 0, 9]),
        ([[3, 1, 2]], [9, 0, 0]),
        ([[1, 2, 3]], [0, 3, 0]),
        ([[1, 1, 1]], [0, 2, 4]),
        ([[1, 1, 2, 3]], [10, 0, 0, 3]),
        ([[1, 2, 3, 4]], [0, 0, 1, 2]),
        ([[1, 2, 2], [4, 4, 6]], [0, 0, 9]),
        ([[1, 2, 2], [4, 4, 6]], [0, 9, 9]),
        ([[7, 7, 7], [2, 2, 2]], [0, 1, 5]),
        ([[5, 5, 5, 5], [1, 2, 1, 2]], [0, 0, 2, 2]),  # The only split gains nothing.
        ([[1, 2, 1, 2]], [3, 3, 3, 3]),
        ([[4, 4, 4], [1, 2, 3]], [0, 0, 0]),
    ):
        yield np.array(columns).T, np.array(targets)
    for k, n in enumerate([8, 10, 12, 16, 24, 40] * 2):
        X, y = rng.integers(-3, 4, size=(n, 1 + k % 3)), rng.normal(0, 10, n).round(2)
        yield X, y
        yield X[::-1] * 0.25, (y + 15 * (X[::-1, -1] > 0)).round(2)
    X, y = rng.permutation(20).reshape(10, 2), rng.choice(np.arange(100.0), 10, replace=False)
    yield Within(0, (X * 1e-9, rng.permutation(y)))
    for _case in range(3):
        yield X, rng.permutation(y) * 1e-9
        yield X, rng.permutation(y) * 1e6
    yield np.array([[1], [2], [3], [4]]), np.array([0, 0, 1e-9, 1e-9])
    yield np.array([[4], [3], [2], [1]]), np.array([2e-9, 0, 0, 0])
    for repeated, left, right in ROUNDED_UP:
        x = np.repeat([1, 2], [left * len(repeated), right * len(repeated)])
        yield x[:, None], np.tile(repeated, left + right)
    yield from large_cases(rng)


def large_cases(rng: np.random.Generator) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Many values, columns or rows, with the best split where a short cut would miss it."""
    for n, step in ((40, rng.integers(12, 20)), (280, rng.integers(258, 268))):
        x = rng.permutation(n)
        yield x[:, None] / 8, (rng.normal(size=n) + 9 * (x > step)).round(1)
    X = rng.integers(3, size=(24, 36))
    yield X, (rng.normal(size=24) + 9 * X[:, rng.integers(33, 36)]).round(1)
    X = rng.integers(6, size=(600, 2))
    late = np.arange(600) >= 520  # The first rows alone would choose the other column.
    yield X, rng.integers(5, size=600) + X[:, 0] + 40 * late * X[:, 1]


@lru_cache(maxsize=512)  # Most of the mistakes below start from the same losses.
def column_losses(x: tuple[float, ...], y: tuple[float, ...]) -> dict[float, float]:
    column, targets = np.array(x), np.array(y)
    return {s: split_loss(column, targets, s) for s in sorted(set(x))}


def all_losses(X: np.ndarray, y: np.ndarray) -> dict[Pair, float]:
    """The loss of every observed value, even one that sends all rows left."""
    columns = [column_losses(tuple(x), tuple(y.tolist())) for x in X.T.tolist()]
    return {(j, s): loss for j, column in enumerate(columns) for s, loss in column.items()}


def losses(X: np.ndarray, y: np.ndarray) -> dict[Pair, float]:
    """The loss of every split that parts the rows."""
    largest = X.max(axis=0)
    return {(j, s): loss for (j, s), loss in all_losses(X, y).items() if s < largest[j]}


def lowest(table: dict[Pair, float]) -> Any:
    return first_best(table, scale=max(map(abs, table.values()), default=0))


def working(X: np.ndarray, y: np.ndarray) -> str:
    if len(y) > 4:
        return ""
    listed = ", ".join(f"`{pair}` → {number(loss)}" for pair, loss in losses(X, y).items())
    if not listed:
        return _("All the rows are alike, so no question can part them.")
    return _("The splits and their losses: {listed}.").format(listed=listed)


FIND_SPLIT = Exercise(
    find_split,
    cases=cases,
    points=3,
    accepted=lambda X, y: all_best(losses(X, y), scale=squared_error(y)),
    working=working,
    split="threshold",
    hints=(
        "You need two loops, one inside the other: over the features, and over a feature's "
        "thresholds.",
        "The thresholds of column j are `np.unique(X[:, j])` without the last, and `[:-1]` drops "
        "the last element. A column with one value then has none, as it should.",
        "Start with an empty dict. For each column j and each of its thresholds s, store the "
        "`split_loss` under the key `(j, s)`. After both loops, return what `first_best` picks, "
        "with the squared error of all of `y` as its scale.",
    ),
)


@FIND_SPLIT.mistake
def highest_loss(X: np.ndarray, y: np.ndarray) -> Pair | None:
    """You choose the split with the highest loss. The loss is the error that is left, so lower is
    better."""
    return lowest({pair: -loss for pair, loss in losses(X, y).items()})


@FIND_SPLIT.mistake
def largest_threshold(X: np.ndarray, y: np.ndarray) -> Pair | None:
    """You offer a feature's largest value as a threshold. Every row then goes left, so it is no
    split at all. If no other threshold is left, the answer is None."""
    table = all_losses(X, y)
    # Of the splits that tie, the first wins, or the last, or the one that rounding favours.
    return either(lowest(table), lowest(dict(reversed(table.items()))), first_best(table, scale=0))


@FIND_SPLIT.mistake
def best_of_nothing(X: np.ndarray, y: np.ndarray) -> Pair | None:
    """When all rows are alike there are no thresholds, and your code takes the best of nothing.
    The answer is then None."""
    table = losses(X, y)
    return min(table, key=lambda pair: table[pair])


@FIND_SPLIT.mistake
def midpoints(X: np.ndarray, y: np.ndarray) -> Pair | None:
    """Your threshold lies halfway between two values. scikit-learn does that, and it parts these
    rows in the same way. This course follows the textbook, and uses the lower, observed value."""
    best = lowest(losses(X, y))
    return best and (best[0], (best[1] + next_value(X, *best)) / 2)


@FIND_SPLIT.mistake
def strictly_less(X: np.ndarray, y: np.ndarray) -> Pair | None:
    """Your threshold is the first value of the right side, as if the question were x < s. It is
    x ≤ s, so the threshold is the last value of the left side."""
    best = lowest(losses(X, y))
    return best and (best[0], next_value(X, *best))


def next_value(X: np.ndarray, j: int, s: float) -> float:
    return min(value for value in X[:, j] if value > s)


@FIND_SPLIT.mistake
def one_column_only(X: np.ndarray, y: np.ndarray) -> Pair | None:
    """Your answer is the best of one column, not of all. Look for a `return` inside the loop over
    the columns, or a best-so-far that starts afresh for each column."""
    j = either(0, X.shape[1] - 1)
    best = lowest(losses(X[:, [j]], y))
    return best and (j, best[1])


@FIND_SPLIT.mistake
def last_candidate(X: np.ndarray, y: np.ndarray) -> Pair | None:
    """You return the last split that you try. When you find a better split, remember its loss as
    well, so that the later ones have to beat it."""
    return next(reversed(losses(X, y)), None)


@FIND_SPLIT.mistake
def starts_at_zero(X: np.ndarray, y: np.ndarray) -> Pair | None:
    """You never find a split. If your lowest-so-far starts at 0, no loss can beat it, because none
    is negative. Start it at `np.inf`."""
    return lowest({pair: loss for pair, loss in losses(X, y).items() if loss < 0})


@FIND_SPLIT.mistake
def starts_too_low(X: np.ndarray, y: np.ndarray) -> Pair | None:
    """You find no split when the targets are huge. If your lowest-so-far starts at some large
    number, a real loss can be larger still. Start it at `np.inf`."""
    return lowest({pair: loss for pair, loss in losses(X, y).items() if loss < 1e9})


@FIND_SPLIT.mistake
def sorts_x_alone(X: np.ndarray, y: np.ndarray) -> Pair | None:
    """You sort a feature but not the targets, so the targets no longer belong to their rows. Sort
    only to list the thresholds, and measure the loss on the column as it came."""
    return lowest(losses(np.sort(X, axis=0), y))


@FIND_SPLIT.mistake
def cuts_between_equals(X: np.ndarray, y: np.ndarray) -> Pair | None:
    """You try a cut after every sorted row, even between two equal values. No threshold can part
    those, so the loss that you count is not the loss of the split that you return."""
    table: dict[Pair, float] = {}
    for j, x in enumerate(X.T):
        order = np.argsort(x, kind="stable")
        for k in range(1, len(y)):
            loss = squared_error(y[order[:k]]) + squared_error(y[order[k:]])
            table[j, x[order[k - 1]]] = min(loss, table.get((j, x[order[k - 1]]), loss))
    return lowest(table)


@FIND_SPLIT.mistake
def adds_variances(X: np.ndarray, y: np.ndarray) -> Pair | None:
    """You rank the splits by the sum of the two sides' variances, which favours cutting off a
    single row. Rank them by `split_loss`, in which every row counts once."""
    return lowest(
        {(j, s): np.var(y[X[:, j] <= s]) + np.var(y[X[:, j] > s]) for j, s in losses(X, y)}
    )


@FIND_SPLIT.mistake
def demands_gain(X: np.ndarray, y: np.ndarray) -> Pair | None:
    """You return None when no split lowers the error. Some libraries do stop there, but a split
    that gains nothing can open the way for one that does. Keep None for when no split parts the
    rows."""
    limit = squared_error(y)
    return lowest({pair: loss for pair, loss in losses(X, y).items() if loss < limit})


@FIND_SPLIT.mistake
def gain_rounds_below_zero(X: np.ndarray, y: np.ndarray) -> Pair | None:
    """You return None for some splits that gain nothing, because rounding makes their gain a
    little less than 0. Do not measure them against the node itself: start the best gain at
    `-np.inf`, or the lowest loss at `np.inf`."""
    limit = squared_error(y)
    return lowest({pair: loss for pair, loss in losses(X, y).items() if loss <= limit})


@FIND_SPLIT.mistake
def none_when_pure(X: np.ndarray, y: np.ndarray) -> Pair | None:
    """You return None when all the targets are equal. A tree does stop there, but that is decided
    elsewhere, in lesson 4. Here None means only that no question parts the rows of `X`."""
    return None if len(set(y)) == 1 else lowest(losses(X, y))


@FIND_SPLIT.mistake
def fixed_tolerance(X: np.ndarray, y: np.ndarray) -> Pair | None:
    """Your function fails when the targets are tiny, because it ignores differences below some
    fixed size. What is small depends on the units. If you use `first_best`, give it its `scale`."""
    return first_best(losses(X, y))


@FIND_SPLIT.variant(fixed_tolerance)
def fixed_smallest_gain(X: np.ndarray, y: np.ndarray) -> Pair | None:
    limit = squared_error(y) - 1e-7
    return lowest({pair: loss for pair, loss in losses(X, y).items() if loss < limit})


@FIND_SPLIT.mistake
def not_the_pair(X: np.ndarray, y: np.ndarray) -> Any:
    """You find the best split, but return something other than the pair `(j, s)`: first the number
    of the column, then the threshold itself, and nothing more."""
    table = losses(X, y)
    best = lowest(table)
    return best and either(min(table.values()), best[::-1], (*best, table[best]))


@FIND_SPLIT.mistake
def pair_of_nones(X: np.ndarray, y: np.ndarray) -> Any:
    """When there is no question you return a pair of Nones. Return None itself, so that the
    caller can test for it with `is None`."""
    return lowest(losses(X, y)) or (None, None)
