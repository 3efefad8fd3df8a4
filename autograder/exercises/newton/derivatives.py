"""The first and second derivatives of the log loss."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.exercises.kit import Exercise, either
from cartlib import log_loss_derivatives, sigmoid
from cartlib.i18n import _
from cartlib.text import number


def derivative_cases(rng: np.random.Generator) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    for y, f in (
        ([1], [0.0]),
        ([0], [0.0]),
        ([1], [1.0]),
        ([0], [2.0]),
        ([1], [-2.0]),
        ([0, 1], [0.0, 0.0]),
        ([0, 1], [-1, 3]),
        ([1, 1, 0], [0.25, -0.5, 0.75]),
        ([0, 1, 0, 1], [12.0, -12.0, -9.0, 9.0]),
    ):
        yield np.array(y), np.array(f)
    for n in (*range(2, 14), 300):
        yield rng.integers(2, size=n), rng.normal(0, 2, n).round(2)


def derivative_working(y: np.ndarray, f: np.ndarray) -> str:
    if len(y) > 6:
        return ""
    return _("The probabilities p are [{p}].").format(p=", ".join(map(number, sigmoid(f))))


LOG_LOSS_DERIVATIVES = Exercise(
    log_loss_derivatives,
    cases=derivative_cases,
    working=derivative_working,
    hints=(
        "Both formulas are in terms of the probability p, and you are given the score f.",
        "`sigmoid(f)` gives every row's p. Arithmetic on arrays works entry by entry, so you need "
        "no loop.",
        "Turn the scores into probabilities. g is p minus y, and h is p times 1 − p. Return both "
        "arrays, with a comma between them.",
    ),
)


@LOG_LOSS_DERIVATIVES.mistake
def residual_for_g(y: np.ndarray, f: np.ndarray) -> Any:
    """Your g is y − p, the residual, which is the negative derivative. Here g is the derivative
    itself, p − y. The minus sign comes later, in the leaf's value."""
    p = sigmoid(f)
    return y - p, p * (1 - p)


@LOG_LOSS_DERIVATIVES.mistake
def score_as_probability(y: np.ndarray, f: np.ndarray) -> Any:
    """You use the score where the formulas have the probability. A score can be any number: turn it
    into p with `sigmoid` first."""
    return either(f, sigmoid(f)) - y, f * (1 - f)


@LOG_LOSS_DERIVATIVES.mistake
def sums(y: np.ndarray, f: np.ndarray) -> Any:
    """Those are the sums G and H. Return each row's own g and h: the tree will decide which rows to
    add up."""
    p = sigmoid(f)
    return np.sum(p - y), np.sum(p * (1 - p))


@LOG_LOSS_DERIVATIVES.mistake
def h_first(y: np.ndarray, f: np.ndarray) -> Any:
    """Both arrays are right, but they have changed places. Return g first, and then h."""
    p = sigmoid(f)
    return p * (1 - p), p - y


@LOG_LOSS_DERIVATIVES.mistake
def class_in_h(y: np.ndarray, f: np.ndarray) -> Any:
    """Your h depends on the class. It is the derivative of p − y, in which y is a constant, so it
    has only p in it: p(1 − p)."""
    p = sigmoid(f)
    return p - y, either(p, y) * (1 - y)


@LOG_LOSS_DERIVATIVES.mistake
def sigmoid_reversed(y: np.ndarray, f: np.ndarray) -> Any:
    """Your p falls as the score rises, so its exponent lacks the minus sign. The given `sigmoid`
    has it."""
    p = sigmoid(-f)
    return p - y, p * (1 - p)
