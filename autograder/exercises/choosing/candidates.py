"""One α to stand for each tree of a sequence."""

from collections.abc import Iterator

import numpy as np

from autograder.exercises.kit import Exercise, Within, either
from cartlib import candidate_alphas


def alpha_cases(rng: np.random.Generator) -> Iterator[Within | tuple[np.ndarray]]:
    for alphas in ([0], [0, 3], [0, 0.5], [0, 1, 4], [0, 2, 8], [0, 1, 2], [0, 1, 2, 3, 30]):
        yield (np.array(alphas),)
    for n in (2, 3, 4, 6, 10, 40):
        yield (np.append(0, np.cumsum(rng.integers(1, 20, n))),)
        for scale in (1e-12, 1e9):
            yield Within(1e-9 * scale, (np.append(0, np.cumsum(rng.exponential(scale, n))),))
    yield (np.append(0, np.cumsum(rng.integers(1, 99, 130)) / 8),)


CANDIDATE_ALPHAS = Exercise(
    candidate_alphas,
    cases=alpha_cases,
    hints=(
        "Each tree's range runs from its own α to the next tree's. Only the last has no end.",
        "`alphas[:-1]` holds the starts of the ranges that end, and `alphas[1:]` their ends.",
        "Take the square root of each start times its end. Then put one more value after these, "
        "ten times the last α. `np.append` does that for an array.",
    ),
)


def between(alphas: np.ndarray) -> list[float]:
    return list(np.sqrt(alphas[:-1] * alphas[1:]))


@CANDIDATE_ALPHAS.mistake
def at_the_corners(alphas: np.ndarray) -> list[float]:
    """You return the values at which the trees change, as many scikit-learn examples do. There
    two trees tie, and the least change in the data tips the choice. Take a value from inside
    each range."""
    return [*alphas[:-1], either(1, 10) * alphas[-1]]


@CANDIDATE_ALPHAS.mistake
def arithmetic_mean(alphas: np.ndarray) -> list[float]:
    """Your results match (a + b)/2. That is inside the range too, but values of α grow by
    factors, so the course follows rpart and takes the geometric mean."""
    return [*(alphas[:-1] + alphas[1:]) / 2, 10 * alphas[-1]]


@CANDIDATE_ALPHAS.mistake
def no_square_root(alphas: np.ndarray) -> list[float]:
    """Your results match the product of two neighbours, or half of it. Their geometric mean is
    the number whose square is that product."""
    products = alphas[:-1] * alphas[1:]
    return [*either(products, products / 2), 10 * alphas[-1]]


@CANDIDATE_ALPHAS.mistake
def nothing_for_the_root(alphas: np.ndarray) -> list[float]:
    """The last value, for the root alone, is missing or lies at the very start of its range.
    That range has no end, so it needs the rule of its own that the task gives."""
    return between(alphas) + either([], [alphas[-1]])


@CANDIDATE_ALPHAS.mistake
def ten_times_the_last_mean(alphas: np.ndarray) -> list[float]:
    """Your last value is ten times the candidate before it. It should come from the last of the
    given values, where the root's own range starts."""
    means = between(alphas)
    return [*means, 10 * means[-1]]


@CANDIDATE_ALPHAS.mistake
def whole_numbers(alphas: np.ndarray) -> np.ndarray:
    """Your results lose their decimals when `alphas` holds integers. A copy of an integer array
    can hold only integers, so make an array of floats, or a list."""
    found = np.zeros_like(alphas)
    found[:] = [*between(alphas), 10 * alphas[-1]]
    return found


@CANDIDATE_ALPHAS.mistake
def adds_to_an_array(alphas: np.ndarray) -> np.ndarray:
    """Your results match adding the last value to each of the others. `+` joins two lists, but
    with an array it does arithmetic. `np.append` puts a value at the end of an array."""
    return np.array(between(alphas)) + 10 * alphas[-1]
