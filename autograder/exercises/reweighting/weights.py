"""The rows' weights for the next round."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.exercises.kit import Exercise, either
from autograder.exercises.reweighting.weighted_rows import predictions, shares, signs
from cartlib import reweight
from cartlib.i18n import _
from cartlib.text import number


def weight_cases(rng: np.random.Generator) -> Iterator[tuple[Any, ...]]:
    for alpha in (0, 0.001, 9):
        yield signs("+--"), signs("++-"), shares(1, 1, 2), alpha
    for k, rows in enumerate(predictions(rng)):
        yield *rows, (1, 0.5)[k % 2] if k < 10 else round(rng.uniform(0.1, 1.5), 2)


def weight_working(y: np.ndarray, predicted: np.ndarray, w: np.ndarray, alpha: float) -> str:
    if len(y) > 6:
        return ""
    scaled = w * np.exp(-alpha * y * predicted)
    text = _("The multiplied weights are [{scaled}], and their sum Z is {total}.")
    return text.format(scaled=", ".join(map(number, scaled)), total=number(scaled.sum()))


REWEIGHT = Exercise(
    reweight,
    cases=weight_cases,
    working=weight_working,
    points=2,
    hints=(
        "There are two steps: multiply each weight by its row's factor, and then make the weights "
        "add up to 1 again.",
        "`y * predicted` is +1 for a right row and −1 for a wrong one, and `np.exp` works on a "
        "whole array.",
        "Make a new array: `w` times the exponential of −α times `y` times `predicted`. Return "
        "that array divided by its own sum.",
    ),
)


def normalised(weights: np.ndarray) -> np.ndarray:
    return weights / np.sum(weights)


@REWEIGHT.mistake
def not_normalised(y: np.ndarray, predicted: np.ndarray, w: np.ndarray, alpha: float) -> Any:
    """Your factors are right, but the new weights do not add up to 1. Divide them by Z, the sum of
    the new weights. The old weights' sum is just 1."""
    return w * np.exp(-alpha * y * predicted)


@REWEIGHT.mistake
def right_rows_grow(y: np.ndarray, predicted: np.ndarray, w: np.ndarray, alpha: float) -> Any:
    """Your right rows grow, and your wrong rows shrink. `y * predicted` is +1 for a right row, so
    the exponent needs its minus sign."""
    return normalised(w * np.exp(alpha * y * predicted))


@REWEIGHT.mistake
def one_side_only(y: np.ndarray, predicted: np.ndarray, w: np.ndarray, alpha: float) -> Any:
    """You change only the wrong rows, or only the right ones. With our α, both must change: the
    wrong rows by exp(α), and the right rows by exp(−α)."""
    return normalised(w * np.exp(alpha * (y != predicted)))


@REWEIGHT.mistake
def forgets_old_weights(y: np.ndarray, predicted: np.ndarray, w: np.ndarray, alpha: float) -> Any:
    """Your new weights do not depend on `w`, so the earlier rounds are forgotten. Multiply each old
    weight by its factor."""
    return normalised(np.exp(-alpha * y * predicted))


@REWEIGHT.mistake
def by_class(y: np.ndarray, predicted: np.ndarray, w: np.ndarray, alpha: float) -> Any:
    """Your factor depends on only one of `y` and `predicted`. It takes their product to tell a
    right row from a wrong one."""
    return normalised(w * np.exp(-alpha * either(y, predicted)))


@REWEIGHT.mistake
def assumes_the_best_alpha(
    y: np.ndarray, predicted: np.ndarray, w: np.ndarray, alpha: float
) -> Any:
    """You use a short cut that holds only for the best α, such as Z = 2√(e(1 − e)). This function
    takes any α: multiply by the factors, and divide by the sum of the products."""
    error = np.sum(w[y != predicted])
    return either(
        w * np.exp(-alpha * y * predicted) / (2 * np.sqrt(error * (1 - error))),
        w / (2 * np.where(y != predicted, error, 1 - error)),
    )
