"""Sending a row with gaps to one side of a split."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from autograder.exercises.kit import Exercise, either
from cartlib import Split, route_left
from cartlib.i18n import _


def routing_cases(rng: np.random.Generator) -> Iterator[tuple[np.ndarray, Split, Any, bool]]:
    gap, split = np.nan, Split(0, threshold=2)
    rows = np.array([[0, 9], [2, gap], [3, 1], [gap, 0], [gap, 5], [gap, 9]])
    for row, flipped in product(rows, (False, True)):
        yield row, split, (1, 5, flipped), bool(row[1] == 9)
    yield np.array([gap, 0]), split, (1, 0, True), True
    for surrogate, majority_left in product((None, (1, 5, False), (1, 5, True)), (True, False)):
        yield np.array([gap, gap]), split, surrogate, majority_left
    for k in range(24):
        row = rng.integers(-9, 10, size=3 + k % 3) / 2
        first, second = rng.permutation(len(row))[:2].tolist()
        s, t = (rng.integers(-4, 5, size=2) / 2).tolist()
        row[[[], [first], [first], [first, second], [second], [first]][k % 6]] = gap
        surrogate = (second, t, bool(rng.integers(2))) if k % 5 else None
        yield row, Split(first, threshold=s), surrogate, bool(rng.integers(2))
    # Wide rows, with a value at a threshold that is no round number, or only just above it.
    s = rng.uniform(1, 2)
    for value in (s, s + 1e-9):
        row = np.append(np.zeros(28), [value, gap])
        yield row, Split(28, threshold=s), None, value > s
        yield row, Split(29, threshold=0), (28, s, False), value > s


def routing_working(row: np.ndarray, split: Split, surrogate: Any, _majority_left: bool) -> str:
    if not np.isnan(row[split.feature]):
        return _("The row has the split's own value, so the split decides.")
    if surrogate is None or np.isnan(row[surrogate[0]]):
        return _("Neither the split nor a surrogate can answer, so the row follows the majority.")
    return _("The split's value is missing and the surrogate's is there, so the surrogate decides.")


ROUTE_LEFT = Exercise(
    route_left,
    cases=routing_cases,
    working=routing_working,
    hints=(
        "There are three ways to decide. Use the first one that has the value it needs.",
        "`np.isnan(row[j])` tells you whether a value is missing. `row[j] == np.nan` never does.",
        "If the split's value is there, give the split's answer. If not, and there is a surrogate "
        "whose value is there, compare that with its threshold, and swap the answer if it is "
        "flipped. Otherwise give `majority_left`.",
    ),
)


def can_answer(surrogate: Any, row: np.ndarray) -> bool:
    return surrogate is not None and not np.isnan(row[surrogate[0]])


def answer_of(surrogate: Any, row: np.ndarray) -> bool:
    j, s, flipped = surrogate
    return (row[j] <= s) != flipped


@ROUTE_LEFT.mistake
def gap_goes_right(row: np.ndarray, split: Split, surrogate: Any, majority_left: bool) -> bool:
    """The gap is never noticed, so the row goes right: `NaN <= s` is False. NaN is not None, and
    does not even equal itself, so neither `is` nor `==` finds it. Use `np.isnan`."""
    return split.goes_left(row)


@ROUTE_LEFT.mistake
def skips_surrogate(row: np.ndarray, split: Split, surrogate: Any, majority_left: bool) -> bool:
    """A row with a gap goes straight to the majority side. That is the last resort, for when the
    surrogate cannot answer either."""
    return majority_left if np.isnan(row[split.feature]) else split.goes_left(row)


@ROUTE_LEFT.mistake
def ignores_flip(row: np.ndarray, split: Split, surrogate: Any, majority_left: bool) -> bool:
    """You send low values left for every surrogate. A flipped one sends them right."""
    if not np.isnan(row[split.feature]):
        return split.goes_left(row)
    return row[surrogate[0]] <= surrogate[1] if can_answer(surrogate, row) else majority_left


@ROUTE_LEFT.mistake
def flips_to_at_least(row: np.ndarray, split: Split, surrogate: Any, majority_left: bool) -> bool:
    """A value that equals a flipped surrogate's threshold goes the wrong way. Flipping sends all
    the rows with x ≤ s right, and the opposite of ≤ is >, not ≥."""
    if not np.isnan(row[split.feature]):
        return split.goes_left(row)
    if not can_answer(surrogate, row):
        return majority_left
    return row[surrogate[0]] == surrogate[1] or answer_of(surrogate, row)


@ROUTE_LEFT.mistake
def second_gap(row: np.ndarray, split: Split, surrogate: Any, majority_left: bool) -> bool:
    """The surrogate is asked even when its own value is missing. A comparison with NaN is no
    answer, so that row should follow the majority."""
    if not np.isnan(row[split.feature]):
        return split.goes_left(row)
    if surrogate is None:
        return majority_left
    # With a gap, a flipped surrogate sends the row left or, if it is written with >, right.
    return either(True, can_answer(surrogate, row)) and answer_of(surrogate, row)


@ROUTE_LEFT.mistake
def surrogate_first(row: np.ndarray, split: Split, surrogate: Any, majority_left: bool) -> bool:
    """The surrogate decides even when the split's own value is there. It only imitates the split,
    so it is asked only when the split cannot answer."""
    if can_answer(surrogate, row):
        return answer_of(surrogate, row)
    return majority_left if np.isnan(row[split.feature]) else split.goes_left(row)


@ROUTE_LEFT.mistake
def assumes_a_surrogate(row: np.ndarray, split: Split, surrogate: Any, majority_left: bool) -> bool:
    """You use the surrogate without asking whether there is one. It is None when no cut beat the
    majority."""
    if not np.isnan(row[split.feature]):
        return split.goes_left(row)
    return majority_left if np.isnan(row[surrogate[0]]) else answer_of(surrogate, row)


@ROUTE_LEFT.variant(assumes_a_surrogate)
def unpacks_at_once(row: np.ndarray, split: Split, surrogate: Any, majority_left: bool) -> bool:
    j, _s, _flipped = surrogate
    if not np.isnan(row[split.feature]):
        return split.goes_left(row)
    return majority_left if np.isnan(row[j]) else answer_of(surrogate, row)
