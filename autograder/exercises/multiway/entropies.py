"""The exercises entropy and tsallis."""

from collections.abc import Iterator

import numpy as np

from autograder.exercises.classification.impurity import random_labels
from autograder.exercises.kit import Exercise
from cartlib import entropy, tsallis
from cartlib.i18n import _


def shares(y: np.ndarray) -> np.ndarray:
    return np.unique(y, return_counts=True)[1] / len(y)


def fractions(y: np.ndarray) -> list[str]:
    """The share of each class, written out."""
    return [f"{count}/{len(y)}" for count in np.unique(y, return_counts=True)[1]]


def entropy_cases(rng: np.random.Generator) -> Iterator[tuple[np.ndarray]]:
    for word in ("ab", "aa", "abc", "bbb", "aab", "abcd", "abac"):
        yield (np.array(list(word)),)
    for labels in ([1, 1], [-1, 1], [0, 2, 2], [0, 1, 1, 1], [1] * 999 + [0]):
        yield (np.array(labels),)
    for n in (4, 5, 6, 7, 8, 9, 10, 12, 15, 20, 25, 30, 50, 80, 120, 300):
        yield (random_labels(rng, n),)


def entropy_working(y: np.ndarray) -> str:
    terms = " ".join(f"− {p} · log₂({p})" for p in fractions(y))
    return _("That is {sum}.").format(sum=terms)


ENTROPY = Exercise(
    entropy,
    cases=entropy_cases,
    working=entropy_working,
    hints=(
        "Start as you did in `gini`, from the share of each class. Only the last step differs.",
        "`np.log2` works on a whole array. The counts from `np.unique` are never 0, so you will "
        "not meet log₂ 0.",
        "Count the classes and divide by `len(y)`. Multiply each share by its logarithm to base 2, "
        "add the products, and change the sign.",
    ),
)


@ENTROPY.mistake
def other_base(y: np.ndarray) -> float:
    """Your logarithm has another base. Many books use the natural one, and it ranks features in the
    same order. This course measures in bits, which needs base 2."""
    return -np.sum(shares(y) * np.log(shares(y)))


@ENTROPY.variant(other_base)
def base_ten(y: np.ndarray) -> float:
    return -np.sum(shares(y) * np.log10(shares(y)))


@ENTROPY.mistake
def no_minus_sign(y: np.ndarray) -> float:
    """Your results have the right size and the wrong sign. The logarithm of a share is never
    positive, and entropy is never negative."""
    return np.sum(shares(y) * np.log2(shares(y)))


@ENTROPY.mistake
def unweighted_surprise(y: np.ndarray) -> float:
    """Your results give every class the same weight. Entropy is the mean surprise of a row, so a
    class counts as much as its share of the rows."""
    return -np.sum(np.log2(shares(y)))


@ENTROPY.variant(unweighted_surprise)
def mean_over_classes(y: np.ndarray) -> float:
    return -np.mean(np.log2(shares(y)))


@ENTROPY.mistake
def counts_for_shares(y: np.ndarray) -> float:
    """Your results match the formula with counts in place of shares. Shares add up to 1, so twice
    as many rows in the same mix have the same entropy."""
    counts = np.unique(y, return_counts=True)[1]
    return -float(np.sum(counts * np.log2(counts)))


@ENTROPY.mistake
def two_classes_only(y: np.ndarray) -> float:
    """Your results match −p log₂ p − (1 − p) log₂(1 − p), which holds only for two classes. Each
    class needs a term of its own."""
    p = shares(y)[0]
    return -sum(share * np.log2(share) for share in (p, 1 - p) if share)


@ENTROPY.variant(two_classes_only)
def first_label_and_the_rest(y: np.ndarray) -> float:
    p = np.mean(y == y[0])
    return -sum(share * np.log2(share) for share in (p, 1 - p) if share)


@ENTROPY.mistake
def log_of_zero(y: np.ndarray) -> float:
    """Your function takes the logarithm of a share of 0, which gives NaN. A class that is absent
    adds nothing, so count only the labels that occur, whatever they are."""
    p = np.bincount(np.unique(y, return_inverse=True)[1], minlength=2) / len(y)
    return -np.sum(p * np.log2(p))


@ENTROPY.mistake
def labels_as_positions(y: np.ndarray) -> float:
    """Your function works only for labels 0, 1, 2 and so on, as `np.bincount` does. Labels may be
    words or negative numbers too."""
    p = np.bincount(y) / len(y)
    return -np.sum(p * np.log2(p))


@ENTROPY.variant(labels_as_positions)
def positions_without_zeros(y: np.ndarray) -> float:
    return -sum(p * np.log2(p) for p in np.bincount(y) / len(y) if p)


def tsallis_cases(rng: np.random.Generator) -> Iterator[tuple[np.ndarray, float]]:
    for word in ("ab", "aab", "abac"):
        for q in (2, 3, 1, 0.5):
            yield np.array(list(word)), q
    yield np.array([7, 7]), 2
    yield np.array([7, 7]), 1
    yield np.array([-1, 0, 4]), 0
    for k, q in enumerate([0, 0.25, 0.5, 0.999, 1, 1.0, 1.001, 1.5, 2, 2.5, 3, 4, 6, 1, 0.8, 5]):
        yield random_labels(rng, 5 + k * k), q


def tsallis_working(y: np.ndarray, q: float) -> str:
    if q == 1:
        terms = " ".join(f"− {p} · ln({p})" for p in fractions(y))
    else:
        terms = f"(1 {' '.join(f'− ({p})^{q}' for p in fractions(y))}) / ({q} − 1)"
    return _("That is {sum}.").format(sum=terms)


TSALLIS = Exercise(
    tsallis,
    cases=tsallis_cases,
    working=tsallis_working,
    hints=(
        "There are two cases: q = 1, where the formula would divide by zero, and every other q.",
        "A value in bits becomes one in nats when it is multiplied by ln 2, which is `np.log(2)`.",
        "If q is 1, return your `entropy` converted to nats. Otherwise raise each class's share to "
        "the power q, take their sum from 1, and divide by q − 1.",
    ),
)


def nats(y: np.ndarray) -> float:
    return entropy(y) * np.log(2)


@TSALLIS.mistake
def no_limit_at_one(y: np.ndarray, q: float) -> float:
    """At q = 1 the formula is 0 / 0, which a computer cannot work out. That value needs a case of
    its own, which returns the limit."""
    return (1 - np.sum(shares(y) ** q)) / (q - 1)


@TSALLIS.variant(no_limit_at_one)
def divides_by_zero(y: np.ndarray, q: float) -> float:
    return (1 - float(np.sum(shares(y) ** q))) / (q - 1)


@TSALLIS.mistake
def limit_in_bits(y: np.ndarray, q: float) -> float:
    """At q = 1 your result is in bits. The formula's limit is in nats, since the derivative of a
    power brings in the natural logarithm. In bits, the curve would jump at q = 1."""
    return entropy(y) if q == 1 else (1 - np.sum(shares(y) ** q)) / (q - 1)


@TSALLIS.mistake
def converts_backwards(y: np.ndarray, q: float) -> float:
    """At q = 1 you convert in the wrong direction. One bit is 0.693 nats, so the number should get
    smaller."""
    return entropy(y) / np.log(2) if q == 1 else (1 - np.sum(shares(y) ** q)) / (q - 1)


@TSALLIS.mistake
def rounded_constant(y: np.ndarray, q: float) -> float:
    """At q = 1 you multiply by 0.693, which is ln 2 to three decimals only. The idea is right: let
    NumPy work out the constant in full."""
    return entropy(y) * 0.693 if q == 1 else (1 - np.sum(shares(y) ** q)) / (q - 1)


@TSALLIS.mistake
def no_divisor(y: np.ndarray, q: float) -> float:
    """Your results match 1 − Σp^q without the divisor. It goes unnoticed at q = 2, where the
    divisor is 1."""
    return nats(y) if q == 1 else 1 - np.sum(shares(y) ** q)


@TSALLIS.mistake
def divisor_reversed(y: np.ndarray, q: float) -> float:
    """Your results have the wrong sign, so one of the two subtractions is the wrong way round. An
    impurity is never negative."""
    return nats(y) if q == 1 else (1 - np.sum(shares(y) ** q)) / (1 - q)


@TSALLIS.mistake
def power_of_the_sum(y: np.ndarray, q: float) -> float:
    """Your results match raising the sum of the shares to the power q. That sum is always 1. Each
    share is raised to the power before they are added."""
    return nats(y) if q == 1 else (1 - np.sum(shares(y)) ** q) / (q - 1)
