"""The exercises of lesson 10."""

from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import numpy as np

from autograder.exercises.kit import Exercise, Within, all_best
from autograder.judge.bank import Question
from autograder.judge.values import Between, OneOf, plain
from cartlib import TOLERANCE, find_split_fast, scan_losses, squared_error
from cartlib.i18n import _
from cartlib.text import number

Cuts: TypeAlias = tuple[np.ndarray, np.ndarray]
"""A column's thresholds, and the loss of each."""

MANY_ROWS = 60_000
"""Enough that reading every row for every cut runs out of time, and one pass in Python does not."""
FAR = 1e9
"""Near this, a float cannot tell the squares of neighbouring whole numbers from their rounding."""

TEN_TIMES_THE_ROWS = Question(
    "ten_times_the_rows",
    right=100,
    why="There are ten times as many thresholds, and each reads ten times as many rows.",
    nudge="Count the reads for 1,000 rows and for 10,000 rows, as thresholds × rows, and divide.",
    wrong={
        10: "There are ten times as many thresholds, but each of them also has more rows to read.",
        20: "The two factors multiply: every one of the thresholds reads every one of the rows.",
    },
)

ERROR_FROM_SUMS = Question(
    "error_from_sums",
    right=8.75,
    why="219 − 29²/4 = 219 − 210.25 = 8.75, and you never saw the targets.",
    nudge="Square the sum, divide that by the number of rows, and take the result from Q.",
    wrong={
        166.4375: "You took away the square of the mean once. It goes once for each of the 4 rows.",
        2.1875: "That is the error per row. The squared error is the sum over the rows.",
        210.25: "That is S²/n, the part to take away from Q.",
        211.75: "You took away S/n. The sum has to be squared first.",
    },
)

NEXT_CUT = Question(
    "next_cut",
    right=17.2,
    why="The left sum becomes 29 + 4 = 33 and the right one 2, so 239 − 33²/5 − 2²/1 = 17.2.",
    nudge="Add the row that crosses to the left sum. The right sum is what remains of 35.",
    wrong={
        10.75: "That is the cut after four rows. Move one more row across.",
        21.2: "That leaves out the right side. Its sum is 2, over 1 row.",
        -35.25: "The sums are right, but the sides now have 5 rows and 1 row.",
        221.8: "That is what the two sides take away. The loss is what remains of 239.",
    },
)

FAR_FROM_ZERO = Question(
    "far_from_zero",
    right=0.5,
    why="Each target is 0.5 from the mean, so 0.25 + 0.25 = 0.5, just as for 0 and 1.",
    nudge="The mean lies halfway between the two targets. How far is each from it?",
    wrong={
        0: "A computer may well say so, as you are about to see. But the two targets differ.",
        0.25: "That is one row's share. Add up both rows.",
        1: "That is the distance between the targets. Square each one's distance from the mean.",
    },
)

BETWEEN_EQUALS = Question(
    "between_equals",
    right=40.5,
    why="Both rows with x = 1 go left. Their targets 0 and 9 are each 4.5 from their mean.",
    nudge="Which rows answer yes to x ≤ 1? Work out the squared error of their targets.",
    wrong={
        0: "That is what the scan promised. But x ≤ 1 sends the second row left as well.",
        20.25: "That is one row's share. There are two rows on the left.",
        54: "That is the squared error with no split. The row with x = 2 goes right.",
    },
)


def is_far(y: np.ndarray) -> bool:
    return bool(np.abs(y).min() >= FAR)


def far_targets(rng: np.random.Generator, n: int) -> np.ndarray:
    """Different whole numbers that lie close together and far from zero."""
    return rng.choice([-7, 2, 40]) * FAR + rng.permutation(n + 2)[:n]


def target_cases(rng: np.random.Generator) -> Iterator[Within]:
    tiny = ([5], [0, 2], [9, 0, 0], [0, 0, 9], [1, 2, 4], [3, 3, 3], [4, 0, 1, 1], [-2, 5, 0, 1])
    targets = [np.array(y) for y in (*tiny, [8, 5, 9, 7, 4, 2])]
    targets += [FAR + np.array(y) for y in ([0, 1, 0], [0, 1, 3, 3])]
    targets += [far_targets(rng, n) for n in (5, 8, 30)]
    for n in (5, 6, 9, 17, 40, 300):
        targets += [rng.integers(-20, 50, n), rng.normal(3, 2, n).round(2)]
    targets += [rng.normal(size=7) * scale for scale in (1e-9, 1e-4, 1e8)]
    for y in targets:
        yield Within((1e-4 if is_far(y) else 1e-9) * (squared_error(y) or 1), (y,))
    yield Within(
        1e-9, (np.full(MANY_ROWS, 7),)
    )  # Only for time, so its answers are short to store.


def scan_working(sorted_y: np.ndarray) -> str:
    if not 2 <= len(sorted_y) <= 4:
        return ""
    sides = [(sorted_y[:k], sorted_y[k:]) for k in range(1, len(sorted_y))]
    sums = ", ".join(" + ".join(number(squared_error(side)) for side in pair) for pair in sides)
    return _("Left error plus right error, cut by cut: {sums}.").format(sums=sums)


def same_but_for_rounding(losses: list[float], sorted_y: np.ndarray) -> list[Any]:
    """What cancellation leaves, and what 0/0 gives, depend on how the code is written."""
    alike: list[Any] = list(losses)
    if is_far(sorted_y):
        noise = 1e-14 * float(np.sum(sorted_y**2))
        alike = [OneOf([loss, Between(loss - noise, loss + noise)]) for loss in losses]
    if len(losses) == len(sorted_y):
        alike[-1] = OneOf([alike[-1], np.nan, np.inf, -np.inf])
    return alike


SCAN_LOSSES = Exercise(
    scan_losses,
    cases=target_cases,
    points=2,
    working=scan_working,
    equivalents=same_but_for_rounding,
    seconds=3,
    too_slow="Your losses are right, but 60,000 rows take too long. That happens when every cut "
    "reads its rows again, as `squared_error`, `sum` or `mean` of a slice does. Get each left sum "
    "from the one before it.",
    hints=(
        "Of Q, T, k and S in the formula, only k and S change from one cut to the next.",
        "`np.cumsum` gives every left sum at once. Its last entry sends all rows left, which is no "
        "cut. `np.arange(1, n)` gives the sizes that go with the others.",
        "Subtract the mean from the targets, into a new array. From that, take Q, T and the first "
        "n − 1 running sums. Put them in the formula, with k running from 1 to n − 1.",
    ),
)


def sums_of(targets: np.ndarray) -> tuple[np.ndarray, ...]:
    """For each cut, the sum and the size of its left side, and those of its right side."""
    left, k = np.cumsum(targets)[:-1], np.arange(1, len(targets))
    return left, k, np.sum(targets) - left, len(targets) - k


def losses_as_given(targets: np.ndarray) -> np.ndarray:
    left, n_left, right, n_right = sums_of(targets)
    return np.sum(targets**2) - left**2 / n_left - right**2 / n_right


def losses_of(y: np.ndarray) -> np.ndarray:
    return losses_as_given(y - np.mean(y))


def left_errors(y: np.ndarray) -> np.ndarray:
    centred = y - np.mean(y)
    return (np.cumsum(centred**2) - np.cumsum(centred) ** 2 / np.arange(1, len(y) + 1))[:-1]


@SCAN_LOSSES.mistake
def not_centred(sorted_y: np.ndarray) -> np.ndarray:
    """Your formula is right, but it fails when the targets are far from zero. Their squares are
    then so large that rounding swallows the small difference that you are after. Centre the
    targets before you square or add anything."""
    return losses_as_given(sorted_y.astype(float))


@SCAN_LOSSES.mistake
def one_cut_too_many(sorted_y: np.ndarray) -> np.ndarray:
    """You return n losses, but n rows have only n − 1 gaps to cut in. Your last one sends every
    row left, and leaves the right side empty."""
    return np.append(losses_of(sorted_y), np.var(sorted_y) * len(sorted_y))


@SCAN_LOSSES.mistake
def one_cut_too_few(sorted_y: np.ndarray) -> np.ndarray:
    """Your losses are right, but the last is missing: the cut that leaves one row on the right.
    Remember that a range stops before its end."""
    return losses_of(sorted_y)[:-1]


@SCAN_LOSSES.mistake
def sorts_the_targets(sorted_y: np.ndarray) -> np.ndarray:
    """Your results match sorting the targets by their own size. They are already in the order of
    a feature, and a question about that feature can only cut them in that order. Leave it as it
    is."""
    return losses_of(np.sort(sorted_y))


@SCAN_LOSSES.mistake
def gain_for_loss(sorted_y: np.ndarray) -> np.ndarray:
    """Your results match what each cut saves, so the best cut has your largest number. The loss
    is what remains of Q after that saving."""
    left, n_left, right, n_right = sums_of(sorted_y - np.mean(sorted_y))
    return left**2 / n_left + right**2 / n_right


@SCAN_LOSSES.mistake
def squares_the_means(sorted_y: np.ndarray) -> np.ndarray:
    """Your results match taking away (S/k)², the square of a side's mean, just once. Every row
    of the side has that mean, so it counts k times: S²/k."""
    centred = sorted_y - np.mean(sorted_y)
    left, n_left, right, n_right = sums_of(centred)
    return np.sum(centred**2) - (left / n_left) ** 2 - (right / n_right) ** 2


@SCAN_LOSSES.mistake
def left_side_only(sorted_y: np.ndarray) -> np.ndarray:
    """Your results match the squared error of the left side alone. A cut's loss counts the rows
    on both sides."""
    return left_errors(sorted_y)


@SCAN_LOSSES.mistake
def adds_variances(sorted_y: np.ndarray) -> np.ndarray:
    """Your results match adding the two sides' variances, which are errors per row. That lets a
    side of one row count as much as a side of a thousand. The loss is a sum over all rows."""
    k = np.arange(1, len(sorted_y))
    return left_errors(sorted_y) / k + (left_errors(sorted_y[::-1]) / k)[::-1]


@SCAN_LOSSES.mistake
def half_centred(sorted_y: np.ndarray) -> np.ndarray:
    """Your running sums are of the centred targets, but your Q or your T is of the original ones.
    Every part of the formula must come from the same numbers."""
    left, n_left, right, n_right = sums_of(sorted_y - np.mean(sorted_y))
    return np.sum(sorted_y**2) - left**2 / n_left - right**2 / n_right


@SCAN_LOSSES.variant(half_centred)
def total_not_centred(sorted_y: np.ndarray) -> np.ndarray:
    centred = sorted_y - np.mean(sorted_y)
    left, n_left, _right, n_right = sums_of(centred)
    return np.sum(centred**2) - left**2 / n_left - (np.sum(sorted_y) - left) ** 2 / n_right


@SCAN_LOSSES.mistake
def centres_in_place(sorted_y: np.ndarray) -> np.ndarray:
    """`-=` writes into the caller's own array, which cannot even hold the result if it is an array
    of integers. Subtract with a plain `-`, which makes a new array."""
    sorted_y -= np.mean(sorted_y)
    return losses_as_given(sorted_y)


def table_cases(rng: np.random.Generator) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    for columns, y in (
        ([[4]], [1]),
        ([[1, 1]], [0, 2]),
        ([[10, 30]], [0, 2]),
        ([[1, 2]], [5, 5]),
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


@FIND_SPLIT_FAST.mistake
def cuts_between_equal_values(X: np.ndarray, y: np.ndarray) -> Any:
    """Your results match trying every position of the sorted column, even between two equal
    values. No question x ≤ s can part those two rows, so the loss there is one that no split
    achieves."""
    return lowest([every_cut(x, y, np.argsort(x, kind="stable")) for x in X.T])


@FIND_SPLIT_FAST.variant(cuts_between_equal_values)
def cuts_between_equal_values_in_any_order(X: np.ndarray, y: np.ndarray) -> Any:
    return lowest([every_cut(x, y, np.argsort(x)) for x in X.T])


@FIND_SPLIT_FAST.variant(cuts_between_equal_values)
def cuts_between_sorted_pairs(X: np.ndarray, y: np.ndarray) -> Any:
    return lowest([every_cut(x, y, np.lexsort((y, x))) for x in X.T])


@FIND_SPLIT_FAST.variant(cuts_between_equal_values)
def skips_only_constant_columns(X: np.ndarray, y: np.ndarray) -> Any:
    return lowest([every_cut(x, y, np.argsort(x)) if np.ptp(x) else cuts_of(x, y) for x in X.T])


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
    columns, whole = [cuts_of(x, y) for x in X.T], np.var(y) * len(y)
    return lowest(columns) if any((losses < whole).any() for _s, losses in columns) else None


@FIND_SPLIT_FAST.variant(demands_a_gain)
def demands_a_fixed_gain(X: np.ndarray, y: np.ndarray) -> Any:
    columns, bar = [cuts_of(x, y) for x in X.T], np.var(y) * len(y) - 1e-7
    return lowest(columns) if any((losses < bar).any() for _s, losses in columns) else None


@FIND_SPLIT_FAST.mistake
def sums_not_centred(X: np.ndarray, y: np.ndarray) -> Any:
    """Your splits go wrong only when the targets are far from zero, where rounding swallows the
    differences between the losses. Centre the targets, or let `scan_losses` do it."""
    return lowest([cuts_of(x, y.astype(float), losses_as_given) for x in X.T])
