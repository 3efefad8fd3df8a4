"""The Gini cost of a node whose rare rows weigh more."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.exercises.kit import Exercise, either
from autograder.exercises.rare.labels import digits, rare_labels
from cartlib import weighted_gini_cost
from cartlib.i18n import _
from cartlib.text import number


def cases(rng: np.random.Generator) -> Iterator[tuple[np.ndarray, float]]:
    for labels, weight in (("0", 3), ("1", 3), ("01", 1), ("01", 3), ("001", 2), ("011", 4)):
        yield digits(labels), weight
    for labels, part in (("01", 0.5), ("0001", 2.5), ("111", 1.5), ("000", 10.0), ("001", 1e-3)):
        yield digits(labels), part
    for k, n in enumerate((*range(4, 32, 2), 200, 2000)):
        y = rare_labels(rng, n, 0.05 if n > 100 else 0.3)
        yield y, int(rng.integers(2, 30)) + (0.25 if k % 4 == 0 else 0)


def weights_of(y: np.ndarray, weight: float) -> tuple[Any, Any]:
    """The total weight of the 1s, and the total weight of the 0s."""
    return weight * np.sum(y == 1), np.sum(y == 0)


def working(y: np.ndarray, weight: float) -> str:
    ones, zeros = weights_of(y, weight)
    text = _(
        "The 1s weigh {ones} and the 0s weigh {zeros}, so that is "
        "{total} · 2 · {ones}/{total} · {zeros}/{total}."
    )
    return text.format(ones=number(ones, 8), zeros=zeros, total=number(ones + zeros, 8))


WEIGHTED_GINI_COST = Exercise(
    weighted_gini_cost,
    cases=cases,
    working=working,
    hints=(
        "This is the usual Gini cost, but wherever that counts rows, add up their weights instead.",
        "The 1s together weigh `weight * np.sum(y == 1)`, and each 0 weighs 1.",
        "Add those two to get the node's total weight W. The share q is the weight of the 1s "
        "divided by W. Return W times 2q(1 − q).",
    ),
)


def impurity(ones: Any, zeros: Any) -> Any:
    return 2 * ones * zeros / (ones + zeros) ** 2


@WEIGHTED_GINI_COST.mistake
def impurity_alone(y: np.ndarray, weight: float) -> Any:
    """That is the weighted impurity. A node's cost is its impurity times its total weight."""
    return impurity(*weights_of(y, weight))


@WEIGHTED_GINI_COST.mistake
def times_rows(y: np.ndarray, weight: float) -> Any:
    """Your impurity is right, but you multiply it by the number of rows. Multiply by their total
    weight: a node with many rare rows must count for more."""
    return len(y) * impurity(*weights_of(y, weight))


@WEIGHTED_GINI_COST.mistake
def unweighted_shares(y: np.ndarray, weight: float) -> Any:
    """You take the classes' shares of the rows. Take their shares of the weight."""
    return either(sum(weights_of(y, weight)), len(y), weight * len(y)) * impurity(*weights_of(y, 1))


@WEIGHTED_GINI_COST.mistake
def zeros_weighted(y: np.ndarray, weight: float) -> Any:
    """You give the weight to the 0s. It belongs to the 1s, the rare class."""
    ones, zeros = weights_of(1 - y, weight)
    return (ones + zeros) * impurity(ones, zeros)


@WEIGHTED_GINI_COST.mistake
def one_class_only(y: np.ndarray, weight: float) -> Any:
    """Your impurity is q(1 − q), for one class. The other class adds as much again."""
    ones, zeros = weights_of(y, weight)
    return ones * zeros / (ones + zeros)


@WEIGHTED_GINI_COST.mistake
def whole_weights(y: np.ndarray, weight: float) -> Any:
    """Your results are right for whole weights only. Repeating rows, or storing the weights in an
    array of integers such as a copy of `y`, cuts 2.5 down to 2."""
    ones, zeros = weights_of(y, int(weight))
    return (ones + zeros) * impurity(ones, zeros)
