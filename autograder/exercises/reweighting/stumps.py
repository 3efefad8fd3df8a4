"""The search for the stump with the lowest weighted error."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.exercises.growing.tables import column
from autograder.exercises.kit import Exercise, all_best, either
from autograder.exercises.reweighting.weighted_rows import random_weights, shares, signs
from cartlib import best_stump, first_best
from cartlib.i18n import _
from cartlib.text import number

Errors = dict[tuple[int, float, int], float]


def stump_cases(rng: np.random.Generator) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    yield column(1, 2), signs("+-"), shares(1, 1)
    yield column(1, 2), signs("-+"), shares(1, 1)
    yield column(5, 3), signs("+-"), shares(1, 3)
    yield column(1, 2), signs("++"), shares(1, 3)  # A stump must err here.
    yield column(1, 2, 3), signs("+-+"), shares(5, 3, 2)
    yield column(1, 2, 3), signs("+-+"), shares(2, 3, 5)
    yield column(1, 2, 3), signs("-+-"), shares(5, 1, 4)
    yield column(1, 2, 3), signs("+-+"), shares(1, 2, 1)  # Two stumps tie.
    yield column(1, 1, 2), signs("+--"), shares(2, 5, 3)
    yield column(1, 2, 3, 4), signs("++-+"), shares(1, 1, 2, 6)
    yield np.array([[7, 1], [7, 2]]), signs("-+"), shares(1, 1)
    yield np.array([[1, 1], [1, 2], [2, 1], [2, 2]]), signs("+--+"), shares(1, 1, 1, 1)
    yield column(1, 2, 3), signs("+-+"), shares(1, 2, 1 + 1e-7)
    yield column(1, 2, 3), signs("+-+"), shares(1 + 1e-7, 2, 1)
    for k, n in enumerate((*range(5, 19), 40, 120)):
        X = rng.integers(-4, 5 + n // 2, size=(n, 1 + k % 3))
        X[:2, 0] = -4, 4
        y = np.where(X[:, -1] + rng.normal(0, 4, n) > n / 4, 1, -1) * (-1) ** k
        yield X / 4 if k % 4 == 0 else X, y, random_weights(rng, n)


def all_errors(X: np.ndarray, y: np.ndarray, w: np.ndarray) -> Errors:
    """The error of every stump, even of a stump that sends all the rows left."""
    return {
        (j, s, sign): float(np.sum(w[np.where(x <= s, sign, -sign) != y]))
        for j, x in enumerate(X.T)
        for s in np.unique(x).tolist()
        for sign in (1, -1)
    }


def stump_errors(X: np.ndarray, y: np.ndarray, w: np.ndarray) -> Errors:
    """The error of every stump that parts the rows."""
    largest = X.max(axis=0)
    return {(j, s, sign): e for (j, s, sign), e in all_errors(X, y, w).items() if s < largest[j]}


def stump_working(X: np.ndarray, y: np.ndarray, w: np.ndarray) -> str:
    error = min(stump_errors(X, y, w).values())
    return _("The best stump's weighted error is {error}.").format(error=number(error, 8))


BEST_STUMP = Exercise(
    best_stump,
    cases=stump_cases,
    accepted=lambda X, y, w: all_best(stump_errors(X, y, w)),
    working=stump_working,
    points=2,
    hints=(
        "Try every threshold of every column, and for each, both choices of which side says +1.",
        "`np.unique(x)[:-1]` lists a column's thresholds. `predict_stump((j, s, sign), X)` gives "
        "the predictions that `weighted_error` needs.",
        "Loop over the columns, over each column's thresholds, and over the signs +1 and −1. Work "
        "out each stump's weighted error, and remember the stump with the lowest. Return that "
        "stump after the loops.",
    ),
)


@BEST_STUMP.mistake
def one_sign(X: np.ndarray, y: np.ndarray, w: np.ndarray) -> Any:
    """You try only one of the two signs. Each question makes two stumps: one says +1 on the left,
    and the other says −1 there."""
    errors = stump_errors(X, y, w)
    return first_best({stump: e for stump, e in errors.items() if stump[2] == either(1, -1)})


@BEST_STUMP.mistake
def unweighted(X: np.ndarray, y: np.ndarray, w: np.ndarray) -> Any:
    """You pick the stump with the fewest wrong rows, so every round would pick the same one. Judge
    each stump by the weight of its wrong rows."""
    return first_best(stump_errors(X, y, np.ones(len(y))))


@BEST_STUMP.mistake
def sign_reversed(X: np.ndarray, y: np.ndarray, w: np.ndarray) -> Any:
    """Your stump is the best one turned round, and so the worst. `sign` is what the rows with
    x ≤ s get, and the lowest error wins."""
    return first_best(stump_errors(X, -y, w))


@BEST_STUMP.mistake
def empty_side(X: np.ndarray, y: np.ndarray, w: np.ndarray) -> Any:
    """You offer a column's largest value as a threshold. That sends every row left, so the stump
    asks nothing. Leave the largest value out, as in lesson 2."""
    return first_best(all_errors(X, y, w))


@BEST_STUMP.mistake
def first_column_only(X: np.ndarray, y: np.ndarray, w: np.ndarray) -> Any:
    """Your stump is the best of the first column only. Search every column, and see that `return`
    comes after all the loops."""
    return first_best(stump_errors(X[:, :1], y, w))


@BEST_STUMP.mistake
def lowest_not_updated(X: np.ndarray, y: np.ndarray, w: np.ndarray) -> Any:
    """You return the last stump that beats your starting error. When you find a better stump,
    remember its error too, so that the next one has to beat that."""
    return [stump for stump, e in stump_errors(X, y, w).items() if e < either(1, np.inf)][-1]


@BEST_STUMP.mistake
def must_beat_a_coin(X: np.ndarray, y: np.ndarray, w: np.ndarray) -> Any:
    """You find no stump when the best error is exactly 0.5. Start your search from `np.inf`, so
    that the first stump always counts."""
    return first_best({stump: e for stump, e in stump_errors(X, y, w).items() if e < 0.5})


@BEST_STUMP.mistake
def midpoints(X: np.ndarray, y: np.ndarray, w: np.ndarray) -> Any:
    """Your threshold lies halfway between two values, as in Li Hang's book. That parts the rows
    rightly, but in this course `s` is an observed value: the largest one that goes left."""
    errors = stump_errors(X, y, w)
    j, s, sign = min(errors, key=errors.__getitem__)
    return j, (s + X[X[:, j] > s, j].min()) / 2, sign


@BEST_STUMP.mistake
def returns_the_error(X: np.ndarray, y: np.ndarray, w: np.ndarray) -> Any:
    """That is the best stump's error. Return the stump itself: `(j, s, sign)`."""
    return min(stump_errors(X, y, w).values())
