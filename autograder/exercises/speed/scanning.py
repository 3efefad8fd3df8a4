"""The exercise scan_losses."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.exercises.kit import Exercise, Within, either
from autograder.judge.worker.values import Between, OneOf
from cartlib import scan_losses, squared_error
from cartlib.i18n import _
from cartlib.text import number

MANY_ROWS = 60_000
"""So many rows that reading every row for every cut is stopped, and one pass in Python is not."""
FAR = 1e9
"""Near this number, rounding hides the gap between the squares of neighbouring whole numbers."""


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
    for n in (5, 6, 9, 17, 40):
        targets += [rng.integers(-20, 50, n), rng.normal(3, 2, n).round(2)]
    targets += [rng.normal(3, 2, 600).round(2)]
    targets += [rng.normal(size=7) * scale for scale in (1e-9, 1e-4, 1e8)]
    for y in targets:
        yield Within((1e-4 if is_far(y) else 1e-9) * (squared_error(y) or 1), (y,))
    yield Within(1e-9, (np.full(MANY_ROWS, 7),))  # Only for time, so its answers store well.


def scan_working(sorted_y: np.ndarray) -> str:
    if not 2 <= len(sorted_y) <= 4:
        return ""
    sides = [(sorted_y[:k], sorted_y[k:]) for k in range(1, len(sorted_y))]
    sums = ", ".join(" + ".join(number(squared_error(side)) for side in pair) for pair in sides)
    return _("Left error plus right error, cut by cut: {sums}.").format(sums=sums)


def same_but_for_rounding(losses: list[float], sorted_y: np.ndarray) -> list[Any]:
    """The results of cancellation and of 0/0 depend on how the code is written."""
    alike: list[Any] = list(losses)
    if is_far(sorted_y):
        noise = 1e-14 * float(np.sum(sorted_y**2))
        alike = [OneOf([loss, Between(loss - noise, loss + noise)]) for loss in losses]
    if len(losses) == len(sorted_y) - 1 and any(type(loss) is int and loss for loss in losses):
        # A loss that is whole on paper may round to just below its value, and be cut to one less.
        exact = losses_of(sorted_y).tolist()
        alike = [
            OneOf([a, int(b - 1e-6), int(b + 1e-6)]) for a, b in zip(alike, exact, strict=True)
        ]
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
    one_pass=True,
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
    """For each cut, the sum and the size of its left side, and the same of its right side."""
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
def one_sum_too_many(sorted_y: np.ndarray) -> np.ndarray:
    """`np.cumsum` gives n running sums, but there are only n − 1 cuts, so your sums and your sizes
    do not pair up. The last sum sends every row left. Leave it out."""
    centred = sorted_y - np.mean(sorted_y)
    left, k = np.cumsum(centred), np.arange(1, len(centred))
    return np.sum(centred**2) - left**2 / k - (np.sum(centred) - left) ** 2 / (len(centred) - k)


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
    centred = sorted_y - np.mean(sorted_y)
    left, n_left, _right, n_right = sums_of(centred)
    for_Q, for_T = either((sorted_y, centred), (centred, sorted_y))
    return np.sum(for_Q**2) - left**2 / n_left - (np.sum(for_T) - left) ** 2 / n_right


@SCAN_LOSSES.mistake
def centres_in_place(sorted_y: np.ndarray) -> np.ndarray:
    """`-=` writes into the caller's own array, which cannot even hold the result if it is an array
    of integers. Subtract with a plain `-`, which makes a new array."""
    sorted_y -= np.mean(sorted_y)
    return losses_as_given(sorted_y)


@SCAN_LOSSES.mistake
def whole_residuals(sorted_y: np.ndarray) -> np.ndarray:
    """Your results match centred targets that have lost their decimals. A copy of an integer array
    can hold only integers. `sorted_y - np.mean(sorted_y)` makes a new array of floats."""
    return losses_as_given((sorted_y - np.mean(sorted_y)).astype(sorted_y.dtype))


@SCAN_LOSSES.mistake
def whole_losses(sorted_y: np.ndarray) -> np.ndarray:
    """Your losses lose their decimals when the targets are integers. An array made like `sorted_y`
    can then hold only integers, so make an array of floats, or a list."""
    return losses_of(sorted_y).astype(sorted_y.dtype)
