"""The prediction of a regression leaf, and its cost."""

from collections.abc import Iterator

import numpy as np

from autograder.exercises.kit import Exercise, Within, either
from cartlib import leaf_value, squared_error
from cartlib.i18n import _
from cartlib.text import number


def target_cases(rng: np.random.Generator) -> Iterator[tuple[np.ndarray] | Within]:
    for y in ([3], [1, 2], [0, 2], [0, 0, 3], [4, 4, 4], [-3, 0, 1, 1], [5, 5, 5, 5, 5, 6]):
        yield (np.array(y),)
    for n in (4, 5, 7, 10, 30, 200):
        yield (rng.integers(-5, 10, n),)
        yield (rng.integers(3000, 6000, n),)
        yield (rng.normal(2, 5, n).round(2),)
    yield (np.array([0.1, 0.1, 0.1]),)
    yield (rng.integers(50_000, 900_000, 400),)
    yield (rng.exponential(20, 1100).round(1),)
    yield (np.array([rng.integers(1, 9) / 2]),)
    yield Within(1e-24, (rng.random(6) * 1e-7,))
    for small in ([0, 1, 1, 0], [3, 0, 1, 4], [0, 0, 2, 6, 1, 1, 5, 1]):
        yield (1e9 + np.array(small),)


def leaf_value_working(y: np.ndarray) -> str:
    terms = " + ".join(map(number, y))
    return _("That is {sum}.").format(sum=f"({terms}) / {len(y)}") if 1 < len(y) < 7 else ""


LEAF_VALUE = Exercise(
    leaf_value,
    cases=target_cases,
    working=leaf_value_working,
    hints=(
        "No search is needed: a short formula gives the best constant.",
        "Set the derivative of the squared error to 0 and solve for c. Say the result in words.",
        "Add up the targets and divide by how many there are. NumPy has a function for just that.",
    ),
)


@LEAF_VALUE.mistake
def middle_target(y: np.ndarray) -> float:
    """You return the median. That is the best constant when misses count by their size. Here they
    count by their square, and another constant is best."""
    return float(np.median(y))


@LEAF_VALUE.mistake
def whole_number(y: np.ndarray) -> float:
    """The part after the decimal point is lost. Look for `//`, `int` or an array of integers: the
    best constant need not be whole, even when every target is."""
    return either(sum(y) // len(y), int(np.mean(y)), np.full_like(y, np.mean(y))[0])


@LEAF_VALUE.mistake
def total(y: np.ndarray) -> float:
    """You return the sum of the targets. That equals n·c, so one step is left to get c."""
    return sum(y)


@LEAF_VALUE.mistake
def distinct_targets(y: np.ndarray) -> float:
    """Repeated targets count only once in your answer, as in a set or the keys of a dict. Every
    row counts, even when it equals another."""
    return float(np.mean(np.unique(y)))


def squared_error_working(y: np.ndarray) -> str:
    if len(y) > 4:
        return ""
    c = leaf_value(y)
    squares = " + ".join(f"({number(target - c)})²" for target in y)
    return _("The mean is {c}, which leaves {sum}.").format(c=round(c, 4), sum=squares)


SQUARED_ERROR = Exercise(
    squared_error,
    cases=target_cases,
    working=squared_error_working,
    hints=(
        "Find the best constant first. How far is each target from it?",
        "Taking a number from an array takes it from every element, and `** 2` squares each one.",
        "Get c from `leaf_value`. Take it from the targets to get the residuals, square those, and "
        "return their sum.",
    ),
)


@SQUARED_ERROR.mistake
def mean_of_squares(y: np.ndarray) -> float:
    """You return the mean of the squares, the variance. Many libraries report that, but this
    course keeps the sum, so that the errors of two groups can simply be added."""
    return float(np.var(y))


@SQUARED_ERROR.mistake
def sample_variance(y: np.ndarray) -> float:
    """Your results match n times the sample variance, which divides by n − 1, as pandas does by
    default. Add up the squared residuals themselves."""
    return len(y) * float(np.var(y, ddof=1))


@SQUARED_ERROR.mistake
def uncentred(y: np.ndarray) -> float:
    """Your results match Σy² − (Σy)²/n. That is right on paper, but for large targets it subtracts
    two huge, nearly equal numbers, and rounding swallows the difference. Subtract the mean before
    you square."""
    return np.sum(y**2) - np.sum(y) ** 2 / len(y)


@SQUARED_ERROR.mistake
def not_squared(y: np.ndarray) -> float:
    """You add the sizes of the residuals. Each should be squared."""
    return np.sum(np.abs(y - leaf_value(y)))


@SQUARED_ERROR.mistake
def residuals_cancel(y: np.ndarray) -> float:
    """Your function gives 0 for every input. The residuals around the mean always add up to 0, so
    each must be squared before they are added."""
    return np.sum(y - leaf_value(y)) ** 2


@SQUARED_ERROR.mistake
def around_zero(y: np.ndarray) -> float:
    """You square the targets themselves, which is the error of predicting 0. Square their
    distances from the best constant."""
    return np.sum(y**2)


@SQUARED_ERROR.mistake
def not_summed(y: np.ndarray) -> np.ndarray:
    """You return each row's squared residual. The answer is one number, their sum."""
    return (y - leaf_value(y)) ** 2


@SQUARED_ERROR.mistake
def integer_residuals(y: np.ndarray) -> float:
    """Your function is right for targets that are floats, but loses the fractions when they are
    integers. An array made like `y`, or copied from it, then holds only whole numbers, and cuts
    off whatever you store in it. `y - c` makes a new array of floats."""
    c = leaf_value(y)
    squares = either(
        (y - c).astype(y.dtype) ** 2, ((y - c) ** 2).astype(y.dtype), (y - np.full_like(y, c)) ** 2
    )
    return np.sum(squares)
