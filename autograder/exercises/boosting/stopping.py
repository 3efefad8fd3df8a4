"""Choosing the number of rounds."""

from collections.abc import Callable, Iterator
from operator import le, lt
from typing import Any

import numpy as np

from autograder.exercises.kit import Exercise, either
from cartlib import early_stop
from cartlib.i18n import _


def stop_cases(rng: np.random.Generator) -> Iterator[tuple[Any, ...]]:
    for curve, patience in (
        ([5], 1),
        ([5, 4], 1),
        ([4, 5], 1),
        ([4, 4], 1),
        ([5, 4, 6], 3),
        ([5, 4, 4], 2),
        ([5, 6, 4], 1),
        ([5, 6, 4], 2),
        ([5, 5, 4], 1),
        ([5, 0, 0, 0], 5),
        ([5, 7, 6, 4], 2),
        ([5, 6, 4, 7, 3], 2),
        ([9, 5, 6, 4, 7, 8, 3], 2),
        ([3e-12, 2e-12, 1e-12, 2e-12], 1),
        ([3e12, 2e12, 1e12, 2e12], 1),
        ([2, 1, 1 - 1e-12, 3], 1),  # Any fall counts, however small.
    ):
        yield np.array(curve), patience
    for k in range(24):
        falling = np.linspace(16, 10, 7 + k // 2)
        yield (falling + rng.normal(0, 2, len(falling))).round(k % 2), 1 + k % 4
    for patience in (10, 25):
        m = np.arange(400)
        yield 5 + 4 * 0.97**m + m / 300 + rng.normal(0, 0.01, len(m)), patience


def stop_working(curve: np.ndarray, patience: int) -> str:
    best = early_stop(curve, patience)
    if best + patience >= len(curve):
        return _("The curve ends before the patience does, and round {m} is its best.").format(
            m=best
        )
    text = _("Nothing up to round {last} beats round {m}, so the search ends there.")
    return text.format(m=best, last=best + patience)


EARLY_STOP = Exercise(
    early_stop,
    cases=stop_cases,
    working=stop_working,
    points=2,
    hints=(
        "Walk along the curve as if you could not see ahead. What must you remember?",
        "Remember the number of the best round so far. At round m, `m - best` rounds in a row have "
        "failed to beat it.",
        "Start with round 0 as the best. For each later round, if its error is lower than the "
        "best's, it becomes the best. If not, and it is `patience` rounds past the best, leave the "
        "loop. Return the best round, however the loop ends.",
    ),
)


def search(curve: np.ndarray, patience: int, beats: Callable = lt) -> tuple[int, int]:
    """The best round and the last that is looked at, if `beats` compares two errors."""
    best = 0
    for m in range(1, len(curve)):
        if beats(curve[m], curve[best]):
            best = m
        elif m - best >= patience:
            return best, m
    return best, len(curve) - 1


@EARLY_STOP.mistake
def looks_ahead(curve: np.ndarray, patience: int) -> Any:
    """You return the lowest point of the whole curve. Once the patience has run out, no more trees
    are grown, so a later dip is never seen."""
    return np.argmin(curve)


@EARLY_STOP.mistake
def last_round_seen(curve: np.ndarray, patience: int) -> Any:
    """You return the round at which the search ends. The last trees did not help, so they are
    thrown away: return the best round."""
    return search(curve, patience)[1]


@EARLY_STOP.mistake
def no_patience(curve: np.ndarray, patience: int) -> Any:
    """You stop at the first round that does not help. A validation curve wobbles, so wait until
    `patience` rounds in a row have failed."""
    return search(curve, 1)[0]


@EARLY_STOP.mistake
def patience_off_by_one(curve: np.ndarray, patience: int) -> Any:
    """You wait one round too many or too few. With a patience of 2, the search ends at the second
    round in a row that fails to beat the best."""
    return search(curve, patience + either(1, -1))[0]


@EARLY_STOP.mistake
def a_tie_wins(curve: np.ndarray, patience: int) -> Any:
    """You let an equal error beat the best. More trees for the same error are no gain: only a lower
    error counts."""
    return search(curve, patience, le)[0]


@EARLY_STOP.mistake
def count_not_reset(curve: np.ndarray, patience: int) -> Any:
    """You count all the rounds that have failed, and not those in a row. A new best round starts
    the count again."""
    best = failed = 0
    for m in range(1, len(curve)):
        if curve[m] < curve[best]:
            best = m
        elif (failed := failed + 1) >= patience:
            break
    return best


@EARLY_STOP.mistake
def compares_with_the_last(curve: np.ndarray, patience: int) -> Any:
    """You compare each round with the one before it. A round can be lower than that and still be
    worse than an earlier one. Compare it with the best so far."""
    best = 0
    for m in range(1, len(curve)):
        if curve[m] < curve[m - 1]:
            best = m
        elif m - best >= patience:
            break
    return best


@EARLY_STOP.mistake
def returns_the_error(curve: np.ndarray, patience: int) -> Any:
    """You return the best error. We want the number of its round, which is how many trees to
    keep."""
    return curve[search(curve, patience)[0]]
