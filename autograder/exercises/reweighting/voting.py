"""The vote of the stumps, in which each has its own say."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.exercises.growing.tables import column
from autograder.exercises.kit import Exercise, either
from cartlib import predict_stump, weighted_vote
from cartlib.i18n import _
from cartlib.text import number

PLUS, MINUS = (0, 1, 1), (0, 1, -1)
"""Two stumps, named by their predictions for x = 1."""


def vote_cases(rng: np.random.Generator) -> Iterator[tuple[list[tuple], list[float], np.ndarray]]:
    one, two = column(1), column(1, 2)
    yield [PLUS], [0.5], one
    yield [PLUS], [0.25], two
    yield [PLUS, MINUS], [0.5, 0.75], one
    yield [PLUS, MINUS], [0.75, 0.5], two
    yield [PLUS, MINUS], [0.5, 0.5], one
    yield [PLUS, MINUS], [1.0, 1.0], two
    yield [PLUS, MINUS, MINUS], [1.0, 0.25, 0.5], one
    yield [PLUS, MINUS, MINUS], [0.75, 0.5, 0.5], two
    yield [PLUS, MINUS], [0.5, 0.5 + 2**-30], two
    yield [PLUS, PLUS, MINUS], [0.5, 0.5, 0.75], two  # A stump may be chosen twice.
    for k, size in enumerate((*range(2, 15), 90)):
        X = rng.integers(10, size=(3 + 2 * k, 1 + k % 3))
        js, thresholds = rng.integers(X.shape[1], size=size), rng.integers(1, 8, size)
        parts = js.tolist(), thresholds.tolist(), rng.choice([-1, 1], size).tolist()
        # Sixteenths add up exactly, so a draw is a draw in any order of adding.
        yield list(zip(*parts, strict=True)), (rng.integers(1, 24, size) / 16).tolist(), X


def by_stump(stumps: list[tuple], X: np.ndarray) -> np.ndarray:
    """A row of predictions for each stump."""
    return np.array([predict_stump(stump, X) for stump in stumps])


def vote_working(stumps: list[tuple], alphas: list[float], X: np.ndarray) -> str:
    if len(stumps) > 4:
        return ""
    terms = " + ".join(number(term, 10) for term in alphas * by_stump(stumps, X)[:, 0])
    return _("The score of row 0 is {terms}.").format(terms=terms.replace("+ -", "− "))


WEIGHTED_VOTE = Exercise(
    weighted_vote,
    cases=vote_cases,
    working=vote_working,
    hints=(
        "Keep a running score for every row. Only at the end does a score become a class.",
        "`zip(stumps, alphas)` pairs each stump with its α. `np.where(score >= 0, 1, -1)` turns "
        "scores into classes.",
        "Start with a zero for each row. For each stump, add its predictions times its α. After "
        "the loop, give +1 to the rows whose score is at least 0, and −1 to the others.",
    ),
)


def classes_of(score: np.ndarray) -> np.ndarray:
    return np.where(score >= 0, 1, -1)


@WEIGHTED_VOTE.mistake
def returns_the_score(stumps: list[tuple], alphas: list[float], X: np.ndarray) -> Any:
    """That is the score f(x). The vote is its sign: +1 or −1."""
    return alphas @ by_stump(stumps, X)


@WEIGHTED_VOTE.mistake
def equal_say(stumps: list[tuple], alphas: list[float], X: np.ndarray) -> Any:
    """Each of your stumps has one vote, as in a forest. Multiply a stump's predictions by its α."""
    return classes_of(by_stump(stumps, X).sum(axis=0))


@WEIGHTED_VOTE.mistake
def draws(stumps: list[tuple], alphas: list[float], X: np.ndarray) -> Any:
    """You are right except where the score is exactly 0. Such a draw goes to +1, so test
    `score >= 0`. `np.sign` would give 0, which is no class."""
    score = alphas @ by_stump(stumps, X)
    return either(np.sign(score), np.where(score > 0, 1, -1))


@WEIGHTED_VOTE.mistake
def zero_and_one(stumps: list[tuple], alphas: list[float], X: np.ndarray) -> Any:
    """Your classes are 1 and 0, or `True` and `False`. In this lesson they are +1 and −1."""
    return alphas @ by_stump(stumps, X) >= 0


@WEIGHTED_VOTE.mistake
def one_stump_only(stumps: list[tuple], alphas: list[float], X: np.ndarray) -> Any:
    """Only your first or your last stump counts. See that each stump adds to the score and does not
    replace it, and that `return` comes after the loop."""
    return predict_stump(stumps[either(-1, 0)], X)


@WEIGHTED_VOTE.mistake
def loser_wins(stumps: list[tuple], alphas: list[float], X: np.ndarray) -> Any:
    """You return the class that loses the vote. Add each stump's α times its predictions, and give
    +1 to a score that is at least 0."""
    score = alphas @ by_stump(stumps, X)
    return either(classes_of(-score), -classes_of(score))
