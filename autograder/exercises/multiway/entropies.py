"""The exercises entropy and tsallis."""

from collections.abc import Iterator

import numpy as np

from autograder.exercises.classification.labels import many_classes, many_rows, random_labels
from autograder.exercises.kit import Exercise, Within, any_guard, either
from cartlib import entropy, tsallis
from cartlib.i18n import _

MAX_TERMS = 5
"""A longer sum is not written out for the student."""
MANY_TERMS = 1e-7
"""The tolerance for a sum over many classes, in which harmless errors such as 1e-10 add up."""


def shares(y: np.ndarray) -> np.ndarray:
    return np.unique(y, return_counts=True)[1] / len(y)


def fractions(y: np.ndarray) -> list[str]:
    """The share of each class, written out."""
    return [f"{count}/{len(y)}" for count in np.unique(y, return_counts=True)[1]]


def entropy_cases(rng: np.random.Generator) -> Iterator[tuple[np.ndarray] | Within]:
    for word in ("a", "ab", "aa", "abc", "bbb", "aab", "abcd", "abac"):
        yield (np.array(list(word)),)
    for labels in ([0, 1], [1, 1], [-1, 1], [0, 0, 0], [0, 2, 2], [0, 1, 1, 1]):
        yield (np.array(labels),)
    for k, n in enumerate((4, 5, 6, 7, 8, 9, 10, 12, 15, 20, 25, 30, 50, 80, 120, 300)):
        yield (random_labels(rng, n, k),)
    yield (many_rows(rng),)
    for y in many_classes(rng):
        yield Within(MANY_TERMS, (y,))


def entropy_working(y: np.ndarray) -> str:
    terms = " ".join(f"− {p} · log₂({p})" for p in fractions(y))
    return _("That is {sum}.").format(sum=terms) if len(set(y)) <= MAX_TERMS else ""


ENTROPY = Exercise(
    entropy,
    cases=entropy_cases,
    working=entropy_working,
    hints=(
        "Start from each class's share of the rows. The formula needs nothing else.",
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
    return -np.sum(shares(y) * either(np.log, np.log10)(shares(y)))


@ENTROPY.mistake
def no_minus_sign(y: np.ndarray) -> float:
    """Your results have the right size and the wrong sign. The logarithm of a share is never
    positive, and entropy is never negative."""
    return np.sum(shares(y) * np.log2(shares(y)))


@ENTROPY.mistake
def unweighted_surprise(y: np.ndarray) -> float:
    """Your results give every class the same weight. Entropy is the mean surprise of a row, so a
    class counts as much as its share of the rows."""
    return -either(np.sum, np.mean)(np.log2(shares(y)))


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
    p = either(shares(y)[0], np.mean(y == y[0]))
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
    return either(-np.sum(p * np.log2(p)), bits(*p))


@ENTROPY.mistake
def zero_one_labels(y: np.ndarray) -> float:
    """Your function takes the labels to be 0 and 1, and it is right when they are. Labels can be
    any strings or integers, so find out from `y` which classes there are."""
    return either(
        bits(np.mean(y == 0), np.mean(y == 1)),
        bits(np.mean(y == 0), np.mean(y == 1)) if 0 in y.tolist() and 1 in y.tolist() else 0,
        bits(np.mean(y == 1), np.mean(y != 1)),
        bits(np.mean(y), 1 - np.mean(y)),
    )


def bits(*parts: float) -> float:
    """The entropy of these shares. Only shares above 0 count."""
    return -sum(p * np.log2(p) for p in parts if p > 0)


@ENTROPY.variant(zero_one_labels)
def mean_as_share(y: np.ndarray) -> float:
    p = either(np.mean(y), sum(y) / len(y))
    return 0 if p in (0, 1) else -p * np.log2(p) - (1 - p) * np.log2(1 - p)


@ENTROPY.mistake
def counted_once(y: np.ndarray) -> float:
    """Your results match counting every class once, however often it occurs. If you count in a
    dict, see whether `+= 1` is indented under the `if` that meets a new label. It must run for
    every row."""
    return len(set(y)) / len(y) * np.log2(len(y))


@ENTROPY.mistake
def guarded_logarithm(y: np.ndarray, guard: float = 1e-6) -> float:
    """Your results match adding a small number inside the logarithm, to keep clear of log 0. That
    shifts every answer a little, and gives a pure node an entropy below 0. A class that occurs
    never has a share of 0, so leave the guard out."""
    return -np.sum(shares(y) * np.log2(shares(y) + guard))


ENTROPY.equivalents = any_guard(guarded_logarithm)


def tsallis_cases(rng: np.random.Generator) -> Iterator[tuple[np.ndarray, float] | Within]:
    for word in ("ab", "aab", "abac"):
        for q in (2, 3, 1, 0.5):
            yield np.array(list(word)), q
    yield np.array([7, 7]), 2
    yield np.array([7, 7]), 1
    yield np.array([-1, 0, 4]), 0
    for k, q in enumerate([0, 0.25, 0.5, 0.999, 1, 1.0, 1.001, 1.5, 2, 2.5, 3, 4, 6, 1, 0.8, 5]):
        yield random_labels(rng, 5 + k * k, k), q
    for labels, q in (([1], 2), ([0], 1), ([0, 1], 1), ([0, 1], 2), ([1, 0, 1], 3)):
        yield np.array(labels), q
    for q in (1, 0.5):
        for y in many_classes(rng):
            yield Within(MANY_TERMS, (y, q))
    yield many_rows(rng), 0.5


def tsallis_working(y: np.ndarray, q: float) -> str:
    if len(set(y)) > MAX_TERMS:
        return ""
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
    total = np.sum(shares(y) ** q)
    return (1 - either(total, float(total))) / (q - 1)  # NumPy gives NaN, and Python raises.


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


def of_shares(p: np.ndarray, q: float) -> float:
    """The right formula, for mistakes that lie in the shares."""
    return bits(*p) * np.log(2) if q == 1 else (1 - np.sum(p**q)) / (q - 1)


@TSALLIS.mistake
def zero_one_shares(y: np.ndarray, q: float) -> float:
    """Your function takes the labels to be 0 and 1, and it is right when they are. Labels can be
    any strings or integers, so find out from `y` which classes there are."""
    wrong = of_shares(np.array([np.mean(y == 0), np.mean(y == 1)]), q)
    return either(wrong, nats(y)) if q == 1 else wrong


@TSALLIS.mistake
def shares_of_one_row(y: np.ndarray, q: float) -> float:
    """Your results match counting every class once, however often it occurs. If you count in a
    dict, see whether `+= 1` is indented under the `if` that meets a new label. It must run for
    every row."""
    wrong = of_shares(np.full(len(set(y)), 1 / len(y)), q)
    return either(wrong, nats(y)) if q == 1 else wrong


@TSALLIS.mistake
def guarded_limit(y: np.ndarray, q: float, guard: float = 1e-6) -> float:
    """Your results match adding a small number inside the logarithm, to keep clear of log 0. That
    shifts every answer a little, and gives a pure node an entropy below 0. A class that occurs
    never has a share of 0, so leave the guard out."""
    return guarded_logarithm(y, guard) * np.log(2) if q == 1 else of_shares(shares(y), q)


TSALLIS.equivalents = any_guard(guarded_limit)
