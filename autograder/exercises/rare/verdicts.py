"""The verdict whose expected cost is least."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.exercises.kit import Exercise, all_best
from cartlib import should_flag
from cartlib.i18n import _
from cartlib.text import number


def cases(rng: np.random.Generator) -> Iterator[tuple[float, float, float]]:
    yield from [(0.2, 10, 1), (0.05, 10, 1), (0.4, 1, 1), (0.6, 1, 1), (0.6, 1, 4), (0.9, 1, 4)]
    yield from [(0.22, 4, 1), (0.18, 4, 1), (0.3, 6, 2), (0.2, 6, 2), (0.0, 100, 1), (1.0, 1, 100)]
    yield from [(0.5, 1, 1), (0.2, 4, 1), (0.1, 9, 1), (1 / 3, 2, 1)]  # Ties, but for rounding.
    yield from [(0.0011, 1000, 1), (0.0009, 1000, 1), (0.3, 0.003, 0.001), (0.2, 0.003, 0.001)]
    for k in range(24):
        miss_cost, alarm_cost = int(rng.integers(2, 40)), int(rng.integers(1, 6))
        if k % 5 < 2:
            miss_cost, alarm_cost = alarm_cost, miss_cost
        gap = (0.6, 0.1, 0.01)[k % 3] * (-1) ** k
        odds = (1 + gap) * alarm_cost / miss_cost
        yield round(odds / (1 + odds), 5), miss_cost, alarm_cost
    for k in range(14):  # Far from the cut-off, where the mistakes differ from one another.
        costs = (int(rng.integers(8, 40)), int(rng.integers(1, 3)))
        yield round(rng.uniform(0.15, 0.85), 2), *(costs if k % 2 else costs[::-1])
    yield from [(0.2500001, 3, 1), (0.2499999, 3, 1)]


def cheapest(p: float, miss_cost: float, alarm_cost: float) -> Any:
    costs = {False: p * miss_cost, True: (1 - p) * alarm_cost}
    return all_best(costs, scale=miss_cost + alarm_cost)


def working(p: float, miss_cost: float, alarm_cost: float) -> str:
    text = _("On average, passing such a row costs {passing}, and flagging it costs {flagging}.")
    return text.format(passing=number(p * miss_cost, 8), flagging=number((1 - p) * alarm_cost, 8))


SHOULD_FLAG = Exercise(
    should_flag,
    cases=cases,
    accepted=cheapest,
    working=working,
    hints=(
        "Each verdict can go wrong in one way. How likely is that, and what does it cost?",
        "A row that you pass is a miss with chance p. A row that you flag is a false alarm with "
        "chance 1 − p.",
        "Multiply each of those chances by the cost of its error. Return whether the expected cost "
        "of passing is greater than that of flagging.",
    ),
)


@SHOULD_FLAG.mistake
def majority_verdict(p: float, miss_cost: float, alarm_cost: float) -> bool:
    """You flag when p is over a half, whatever the costs. That is right only if a miss and a false
    alarm cost the same."""
    return p > 0.5


@SHOULD_FLAG.mistake
def costs_swapped(p: float, miss_cost: float, alarm_cost: float) -> bool:
    """The two costs have changed places, so costlier misses make you flag less. A miss can happen
    only to a row of class 1, so `miss_cost` goes with p."""
    return p * alarm_cost > (1 - p) * miss_cost


@SHOULD_FLAG.mistake
def dearer_verdict(p: float, miss_cost: float, alarm_cost: float) -> bool:
    """You choose the verdict that costs more. p × `miss_cost` is the cost of passing the row, so
    flag when that is the larger of the two."""
    return p * miss_cost < (1 - p) * alarm_cost


@SHOULD_FLAG.mistake
def every_flag_costs(p: float, miss_cost: float, alarm_cost: float) -> bool:
    """Your cut-off is `alarm_cost / miss_cost`, which charges for every flag. A flag costs
    something only if it is wrong, and that has chance 1 − p."""
    return p * miss_cost > alarm_cost


@SHOULD_FLAG.mistake
def alarm_costs_one(p: float, miss_cost: float, alarm_cost: float) -> bool:
    """Your results are right if a false alarm costs 1. Use `alarm_cost`, which may be any positive
    number."""
    return p * miss_cost > 1 - p
