"""The error of the sum after each round."""

from collections.abc import Iterator
from operator import isub
from typing import Any

import numpy as np

from autograder.exercises.boosting.summands import leaf, random_sums, stump
from autograder.exercises.kit import Exercise, Within, either
from cartlib import Node, error_curve, predict
from cartlib.i18n import _
from cartlib.text import number


def curve_cases(rng: np.random.Generator) -> Iterator[tuple[Any, ...] | Within]:
    one, two = np.array([[1]]), np.array([[1], [2]])
    yield [], 1, one, np.array([3.0])
    yield [], 0.5, two, np.array([1, 2])
    yield [leaf(2)], 1, one, np.array([3.0])
    yield [leaf(3.0)], 0.5, one, np.array([3])
    yield [leaf(2), leaf(2), leaf(2)], 1, one, np.array([2.0])  # Perfect, and then worse again.
    yield [stump(1, 2, 6)], 0.5, two, np.array([2.0, 6.0])
    yield [stump(1, 2, 6), stump(1, 1, -1)], 1, two, np.array([4.0, 4.0])
    yield [stump(1, 2, 6), leaf(0)], 0.5, two, np.array([-1.0, 5.0])
    yield Within(1e-30, ([stump(1, 1e-9, 3e-9)], 0.5, two, np.array([2e-9, 4e-9])))
    yield [leaf(1e9), stump(1, 0.5, 1)], 1, two, np.array([1e9, 1e9 + 2])
    for k, (trees, rate, X) in enumerate(random_sums(rng)):
        y = rng.normal(2, 4, len(X)).round(1)
        yield trees, rate, X, y if k % 3 else y.astype(int)


def sums(trees: list[Node], rate: float, X: np.ndarray) -> np.ndarray:
    """A row of predictions for each number of rounds, from 0 up."""
    steps = [np.zeros(len(X)), *(rate * predict(tree, X) for tree in trees)]
    return np.cumsum(steps, axis=0, dtype=float)


def curve_working(trees: list[Node], rate: float, X: np.ndarray, y: np.ndarray) -> str:
    if len(trees) > 3 or len(y) > 3:
        return ""
    rows = [f"[{', '.join(map(number, row))}]" for row in y - sums(trees, rate, X)]
    return _("From round 0 on, the residuals are {rows}.").format(rows=", ".join(rows))


ERROR_CURVE = Exercise(
    error_curve,
    cases=curve_cases,
    working=curve_working,
    points=2,
    hints=(
        "Add the trees to the prediction one at a time, and note the error after each.",
        "`np.mean(residuals**2)` is one entry. The first comes before the loop, when the "
        "prediction is 0 and the residuals are `y` itself.",
        "Start with the targets as the residuals, and a list that holds their mean square. For "
        "each tree, take the rate times its predictions off the residuals, and add their new mean "
        "square to the list.",
    ),
)


def mean_squares(residuals: np.ndarray) -> np.ndarray:
    return np.mean(np.square(residuals, dtype=float), axis=1)


@ERROR_CURVE.mistake
def no_round_zero(trees: list[Node], rate: float, X: np.ndarray, y: np.ndarray) -> Any:
    """Your curve begins after the first tree, as scikit-learn's `staged_predict` does. Ours begins
    with no trees at all, so that entry m is the error of m trees."""
    return mean_squares(y - sums(trees, rate, X))[1:]


@ERROR_CURVE.mistake
def no_last_round(trees: list[Node], rate: float, X: np.ndarray, y: np.ndarray) -> Any:
    """Your curve lacks its last entry, the error of all the trees. Counting round 0, there is one
    more entry than there are trees."""
    return mean_squares(y - sums(trees, rate, X))[:-1]


@ERROR_CURVE.mistake
def sum_of_squares(trees: list[Node], rate: float, X: np.ndarray, y: np.ndarray) -> Any:
    """You add the squares up. Take their mean, so that sets of rows of different sizes can be
    compared."""
    return len(y) * mean_squares(y - sums(trees, rate, X))


@ERROR_CURVE.mistake
def spread_of_residuals(trees: list[Node], rate: float, X: np.ndarray, y: np.ndarray) -> Any:
    """You measure the residuals around their own mean, as `squared_error` and `np.var` do. A sum
    that is too low on every row would then look perfect. Square the residuals as they are."""
    return either(1, len(y)) * np.var(y - sums(trees, rate, X), axis=1)


@ERROR_CURVE.mistake
def rate_left_out(trees: list[Node], rate: float, X: np.ndarray, y: np.ndarray) -> Any:
    """You add the trees in full. A tree's leaves hold whole mean residuals, and boosting took only
    a share of each step: multiply by `rate`."""
    return mean_squares(y - sums(trees, 1, X))


@ERROR_CURVE.mistake
def each_tree_alone(trees: list[Node], rate: float, X: np.ndarray, y: np.ndarray) -> Any:
    """You judge each tree on its own. Entry m is the error of the first m trees together."""
    return mean_squares(y - np.diff(sums(trees, rate, X), axis=0, prepend=0))


@ERROR_CURVE.mistake
def integer_array(trees: list[Node], rate: float, X: np.ndarray, y: np.ndarray) -> Any:
    """When `y` holds integers, so does your array of residuals or predictions: `y.copy()` and
    `np.zeros_like(y)` keep its type. Such an array drops the fractions that are put in it, or
    refuses them. Start from floats: `y.astype(float)` or `np.zeros(len(y))`."""
    rows = [y]
    for tree in trees:
        step = rate * predict(tree, X)
        rows.append(either((rows[-1] - step).astype(y.dtype), isub(rows[-1].copy(), step)))
    return mean_squares(np.array(rows))
