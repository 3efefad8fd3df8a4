"""The standard error, and the rule that is named after it."""

from collections.abc import Iterator
from math import sqrt

import numpy as np

from autograder.exercises.kit import Exercise, Within, either
from autograder.exercises.pruning.trees import HUGE, TINY
from autograder.judge.worker.values import OneOf
from cartlib import one_se_rule, standard_error
from cartlib.i18n import _
from cartlib.text import number


def loss_cases(rng: np.random.Generator) -> Iterator[Within | tuple[np.ndarray]]:
    for losses in ([1, 3], [0, 1], [2, 2], [0, 0, 3], [0, 0, 2, 2], [1, 0, 0, 0], [9, 1, 4, 0, 1]):
        yield (np.array(losses, dtype=float),)
    for n in (5, 6, 9, 20, 50):
        yield (rng.normal(0, 3, n) ** 2,)
        yield (rng.integers(0, 2, n).astype(float),)
        yield Within(1e-21, (rng.exponential(1e-12, n),))
    yield (rng.exponential(1e12, 12),)
    yield (rng.integers(0, 2, 300).astype(float),)
    yield (rng.integers(0, 30, 1100) ** 2 / 4,)


def se_working(losses: np.ndarray) -> str:
    text = _("Their standard deviation is {sd}, and there are {n} of them.")
    return text.format(sd=number(np.std(losses)), n=len(losses))


STANDARD_ERROR = Exercise(
    standard_error,
    cases=loss_cases,
    working=se_working,
    hints=(
        "Start from how much single losses scatter. A mean of many scatters less.",
        "`np.std` gives the standard deviation, and divides by n as the formula does.",
        "Divide the standard deviation of the losses by the square root of their number.",
    ),
)


@STANDARD_ERROR.mistake
def standard_deviation(losses: np.ndarray) -> float:
    """Your results match the standard deviation, which says how far a single loss lies from the
    mean. The standard error is about the mean itself, and shrinks as rows are added."""
    return float(np.std(losses, ddof=either(0, 1)))


@STANDARD_ERROR.mistake
def binomial_formula(losses: np.ndarray) -> float:
    """Your results match √(p(1 − p)/n). That holds only for losses that are all 0 or 1. Squared
    errors can have any size, so measure their scatter from the losses themselves."""
    p = np.mean(losses)
    return float(either(sqrt, np.sqrt)(p * (1 - p) / len(losses)))  # Below 0: an error, or NaN.


@STANDARD_ERROR.mistake
def n_minus_one(losses: np.ndarray) -> float:
    """Your results match a standard deviation with n − 1 in its denominator, as in pandas and
    most statistics books. That is sound, and hardly differs for many rows. This course follows
    rpart and divides by n."""
    return float(np.std(losses, ddof=1) / sqrt(len(losses)))


@STANDARD_ERROR.mistake
def misplaced_root(losses: np.ndarray) -> float:
    """A square root is missing. The formula has two: one in the standard deviation, which `np.std`
    takes for you, and one over the n that you divide by."""
    n = len(losses)
    return float(either(np.std(losses) / n, np.var(losses) / sqrt(n), np.var(losses) / n))


def rule_cases(rng: np.random.Generator) -> Iterator[tuple[np.ndarray, ...]]:
    """Errors that reach the limit exactly are sums of powers of two, so nothing is rounded."""
    for columns in (
        ([1], [2], [0.5]),
        ([2, 1], [1, 3], [0.5, 0.5]),
        ([2, 1], [1, 1.25], [0.5, 0.5]),
        ([2, 1], [1.25, 1], [0.5, 0.5]),
        ([2, 1], [1, 1.5], [0.5, 0.5]),
        ([3, 1], [2, 3], [1, 1]),
        ([3, 2, 1], [1, 1.25, 3], [0.25, 0.5, 0.5]),
        ([2, 1], [1, 2], [0.5, 1.5]),
        ([2, 1], [1, 1.501], [0.5, 0.5]),
        ([3, 2, 1], [0, 0, 1], [0, 0, 0.25]),
        ([1, 2, 5], [4, 2.5, 2], [1, 1, 1]),
        ([1, 3, 4], [2.5, 2.25, 2], [1, 1, 1]),
        ([5, 3, 1], [1, 2, 1.25], [0.5, 0.5, 0.5]),
        ([6, 4, 2, 1], [2, 3, 2.25, 5], [0.5, 0.5, 0.5, 0.5]),
        ([4, 3, 2, 1], [1, 0.9, 1.1, 1.5], [0.1, 0.25, 0.1, 0.7]),
    ):
        yield tuple(map(np.array, columns))
    for n in (4, 5, 6, 8, 12, 30):
        for scale in (1, TINY, HUGE):
            leaves = falling_sizes(rng, n)
            errors = (n + rng.permutation(2 * n)[:n]) / 4
            ses = rng.integers(1, n + 1, n) / 4
            order = rng.permutation(n) if scale == HUGE else np.arange(n)
            yield leaves[order], errors[order] * scale, ses[order] * scale
    # A long curve that falls to its lowest point late, and then rises.
    errors = 5 + np.abs(np.arange(150) - rng.integers(130, 140)) / 64
    yield falling_sizes(rng, 150), errors, rng.integers(2, 8, 150) / 64


def falling_sizes(rng: np.random.Generator, n: int) -> np.ndarray:
    """The numbers of leaves along a pruning sequence, down to the root alone."""
    return np.cumsum([1, *rng.integers(1, 4, n - 1)])[::-1]


def smallest(leaves: np.ndarray, allowed: np.ndarray) -> int:
    return int(np.argmin(np.where(allowed, leaves, np.inf)))


def limit_of(errors: np.ndarray, ses: np.ndarray) -> float:
    return errors.min() + ses[np.argmin(errors)]


def choices(leaves: np.ndarray, errors: np.ndarray, ses: np.ndarray) -> OneOf:
    """The tree chosen under the standard error of each tree that ties for the lowest error."""
    lowest = errors.min()
    return OneOf([smallest(leaves, errors <= lowest + se) for se in ses[errors == lowest]])


def is_clear(leaves: np.ndarray, errors: np.ndarray, ses: np.ndarray) -> bool:
    """Do the trees differ in size, and does rounding not decide which are within the limit?"""
    lowest = errors.min()
    either_way = [
        (errors <= lowest + se) == (errors - lowest <= se) for se in ses[errors == lowest]
    ]
    return len(set(leaves)) == len(leaves) and bool(np.all(either_way))


def rule_working(leaves: np.ndarray, errors: np.ndarray, ses: np.ndarray) -> str:
    text = _("The lowest error is {lowest}, and its standard error puts the limit at {limit}.")
    return text.format(lowest=number(errors.min()), limit=number(limit_of(errors, ses)))


ONE_SE_RULE = Exercise(
    one_se_rule,
    cases=rule_cases,
    accepted=choices,
    admits=is_clear,
    working=rule_working,
    points=2,
    hints=(
        "There are two steps. The best tree sets a limit; then size decides among the trees "
        "that keep to it.",
        "`np.argmin(errors)` is the index of the best tree. Only its standard error is used.",
        "Add the best tree's error and standard error. List the indexes of all trees whose error "
        "is at most that. Of these indexes, return the one with the fewest leaves.",
    ),
)


def smallest_or_error(leaves: np.ndarray, allowed: np.ndarray) -> int:
    """Unlike `smallest`, this raises if no tree is allowed."""
    return int(min(np.flatnonzero(allowed), key=lambda k: leaves[k]))


@ONE_SE_RULE.mistake
def lowest_error(leaves: np.ndarray, errors: np.ndarray, ses: np.ndarray) -> int:
    """You return the tree with the lowest error. That is a rule in its own right, but the 1-SE
    rule goes on from there, to the smallest tree that is about as good."""
    return int(np.argmin(errors))


@ONE_SE_RULE.mistake
def largest_in_the_band(leaves: np.ndarray, errors: np.ndarray, ses: np.ndarray) -> int:
    """You take the first or the largest tree within the limit. The point of the rule is to get
    the one with the fewest leaves."""
    allowed = errors <= limit_of(errors, ses)
    return either(smallest(-leaves, allowed), int(np.argmax(allowed)))


@ONE_SE_RULE.mistake
def last_in_the_band(leaves: np.ndarray, errors: np.ndarray, ses: np.ndarray) -> int:
    """You take the last tree within the limit. That is the smallest only if the trees are listed
    from large to small. Let `leaves` decide."""
    return int(np.flatnonzero(errors <= limit_of(errors, ses))[-1])


@ONE_SE_RULE.mistake
def own_standard_error(leaves: np.ndarray, errors: np.ndarray, ses: np.ndarray) -> int:
    """Your results match allowing each tree its own standard error. Then a poor tree gets in by
    being erratic. There is one limit for all, set by the tree with the lowest error."""
    return smallest(leaves, errors <= errors.min() + ses)


@ONE_SE_RULE.mistake
def strictly_under(leaves: np.ndarray, errors: np.ndarray, ses: np.ndarray) -> int:
    """You leave out a tree whose error is exactly at the limit. It counts as within: otherwise,
    with a standard error of 0, not even the best tree would."""
    allowed = errors < limit_of(errors, ses)
    return either(smallest(leaves, allowed), smallest_or_error(leaves, allowed))


@ONE_SE_RULE.mistake
def comparison_reversed(leaves: np.ndarray, errors: np.ndarray, ses: np.ndarray) -> int:
    """You choose among the trees whose error is above the limit, so your comparison is the wrong
    way round. A tree is good enough if its error is at most the limit."""
    limit = limit_of(errors, ses)
    return smallest_or_error(leaves, either(errors >= limit, errors > limit))


@ONE_SE_RULE.mistake
def leaves_for_index(leaves: np.ndarray, errors: np.ndarray, ses: np.ndarray) -> int:
    """You return the chosen tree's number of leaves. The task asks for its index."""
    return int(leaves[errors <= limit_of(errors, ses)].min())


@ONE_SE_RULE.mistake
def index_among_the_allowed(leaves: np.ndarray, errors: np.ndarray, ses: np.ndarray) -> int:
    """Your index counts only the trees within the limit. A mask makes a shorter array, with
    other positions. The caller needs the position in the full list."""
    return int(np.argmin(leaves[errors <= limit_of(errors, ses)]))
