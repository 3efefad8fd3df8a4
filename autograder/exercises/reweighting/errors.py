"""The weighted error of a stump, and the say that the error earns."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.exercises.kit import Exercise, either
from autograder.exercises.reweighting.weighted_rows import predictions
from cartlib import stump_alpha, weighted_error
from cartlib.i18n import _
from cartlib.text import number


def error_working(y: np.ndarray, predicted: np.ndarray, w: np.ndarray) -> str:
    wrong = w[predicted != y]
    if not 0 < len(wrong) <= 6:
        return ""
    return _("The wrong rows weigh {terms}.").format(terms=" + ".join(map(number, wrong)))


WEIGHTED_ERROR = Exercise(
    weighted_error,
    cases=predictions,
    working=error_working,
    hints=(
        "The error rate gives each wrong row 1/n. Here each wrong row brings its own weight.",
        "`predicted != y` is a mask of the wrong rows, and a mask can index `w`.",
        "Pick the weights of the rows whose prediction differs from their class, and return their "
        "sum. There is nothing to divide by, because all the weights add up to 1.",
    ),
)


@WEIGHTED_ERROR.mistake
def right_rows(y: np.ndarray, predicted: np.ndarray, w: np.ndarray) -> Any:
    """That is the weight of the rows that are predicted rightly. Add up the others."""
    return np.sum(w[predicted == y])


@WEIGHTED_ERROR.mistake
def weights_ignored(y: np.ndarray, predicted: np.ndarray, w: np.ndarray) -> Any:
    """You count the wrong rows as if they were all alike. Add up their weights."""
    return either(np.mean, np.sum)(predicted != y)


@WEIGHTED_ERROR.mistake
def takes_a_mean(y: np.ndarray, predicted: np.ndarray, w: np.ndarray) -> Any:
    """You divide by a number of rows. The weights are already shares of 1, so their sum is the
    error: use `np.sum`, and not `np.mean`."""
    return np.mean(either(w * (predicted != y), w[predicted != y]))


@WEIGHTED_ERROR.mistake
def distance(y: np.ndarray, predicted: np.ndarray, w: np.ndarray) -> Any:
    """You measure how far each prediction is from its class. +1 and −1 are 2 apart, so each wrong
    row counts more than once. Only ask whether the two differ."""
    return np.sum(w * either(np.abs(y - predicted), (y - predicted) ** 2))


def alpha_cases(rng: np.random.Generator) -> Iterator[tuple[float]]:
    for error in (0.25, 0.1, 0.5, 0.2, 0.4, 0.75, 0.9, 0.499, 0.001, 1e-7, 1e-13):
        yield (error,)
    for error in rng.uniform(0.01, 0.6, 14):
        yield (round(error, 4),)


def alpha_working(error: float) -> str:
    return _("That is ½ ln({right}/{wrong}).").format(right=number(1 - error), wrong=number(error))


STUMP_ALPHA = Exercise(
    stump_alpha,
    cases=alpha_cases,
    working=alpha_working,
    hints=(
        "The stump is right on the weight 1 − e, and wrong on the weight e. α compares the two.",
        "`np.log` is the natural logarithm, ln.",
        "Divide 1 − e by e, with brackets around 1 − e. Take the natural logarithm, and halve it.",
    ),
)


@STUMP_ALPHA.mistake
def no_half(error: float) -> Any:
    """The ½ is missing. Some books leave it out, but they also change the weights by another rule.
    Our rule, which is Li Hang's, needs the ½."""
    return np.log((1 - error) / error)


@STUMP_ALPHA.mistake
def upside_down(error: float) -> Any:
    """Your fraction is upside down, so a good stump gets a negative α. The weight of the right
    rows, 1 − e, goes on top."""
    return np.log(error / (1 - error)) / 2


@STUMP_ALPHA.mistake
def other_base(error: float) -> Any:
    """Your logarithm has the base 2 or 10. α must undo `np.exp`, so use the natural logarithm,
    `np.log`."""
    return either(np.log2, np.log10)((1 - error) / error) / 2


@STUMP_ALPHA.mistake
def brackets(error: float) -> Any:
    """Look at your brackets. The logarithm is of the whole fraction, and all of 1 − e is divided
    by e."""
    return either(np.log(1 - error) / error, np.log(1 - error / error)) / 2


@STUMP_ALPHA.mistake
def padded(error: float) -> Any:
    """You add a tiny number to the error, so as not to divide by 0. That spoils α when the error is
    itself tiny. Leave it out: the error is never 0 here."""
    return np.log((1 - error) / (error + 1e-10)) / 2
