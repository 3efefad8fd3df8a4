"""The impurity of a group."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from autograder.exercises.classification.labels import (
    CLASSES,
    many_classes,
    many_rows,
)
from autograder.exercises.kit import Exercise, any_guard, either
from cartlib import Label, gini
from cartlib.i18n import _


def gini_cases(rng: np.random.Generator) -> Iterator[tuple[np.ndarray]]:
    for letters in ("a", "ab", "aa", "abc", "aab", "baaa", "abcc"):
        yield (np.array(list(letters)),)
    for labels in (["yes", "no"], ["no", "yes", "no"], [-1, 1], [0, 1, 1], [0, 1, 2], [7, 7, 7]):
        yield (np.array(labels),)
    for numbers in ([0], [0, 1], [1, 1], [2, 1, 2]):
        yield (np.array(numbers),)
    for n in (5, 7, 10, 30, 200):
        for classes in CLASSES:
            yield (rng.choice(classes, n),)
    for y in (*many_classes(rng), many_rows(rng)):
        yield (y,)


def gini_working(y: np.ndarray) -> str:
    squares = [f"({count}/{len(y)})²" for count in Counter(y.tolist()).values()]
    return _("That is {sum}.").format(sum=" − ".join(["1", *squares])) if len(squares) < 6 else ""


GINI = Exercise(
    gini,
    cases=gini_cases,
    working=gini_working,
    hints=(
        "The formula needs only one thing from the labels: the share of each class.",
        "`np.unique(y, return_counts=True)` gives the classes and how often each occurs.",
        "Count each class, and divide the counts by `len(y)` to get the shares. Square the shares, "
        "add the squares, and take the sum from 1.",
    ),
)


@GINI.mistake
def two_class_form(y: np.ndarray) -> float:
    """Your results match 2p(1 − p), which holds only for two classes. With more, every class's
    share has to enter the sum."""
    return two_classes(y, either(min(y), y[0], max(y), Counter(y).most_common()[0][0]))


def two_classes(y: np.ndarray, positive: Label) -> float:
    p = y.tolist().count(positive) / len(y)
    return 2 * p * (1 - p)


@GINI.mistake
def purity(y: np.ndarray) -> float:
    """Your results match Σp², the chance that two draws agree. Impurity is the opposite chance."""
    return sum((count / len(y)) ** 2 for count in Counter(y).values())


@GINI.mistake
def wired_label(y: np.ndarray) -> float:
    """Your function looks for one particular label, and lumps all others together. Labels can be
    any strings or integers, so find out from `y` which classes there are."""
    return two_classes(y, either("yes", 1, 0))


@GINI.variant(wired_label)
def wired_to_yes_and_no(y: np.ndarray) -> float:
    return 1 - sum((y.tolist().count(label) / len(y)) ** 2 for label in ("yes", "no"))


@GINI.mistake
def zero_one_labels(y: np.ndarray) -> float:
    """Your function takes the labels to be 0 and 1, and it is right when they are. Labels can be
    any strings or integers, so find out from `y` which classes there are."""
    return either(
        gini_of_zeros_and_ones(y),
        2 * np.mean(y == 0) * np.mean(y == 1),
        mean_as_share(y),
        2 * (sum(y) / len(y)) * (1 - sum(y) / len(y)),
    )


def gini_of_zeros_and_ones(y: np.ndarray) -> float:
    return 1 - np.mean(y == 0) ** 2 - np.mean(y == 1) ** 2


def mean_as_share(y: np.ndarray) -> float:
    return 2 * np.mean(y) * (1 - np.mean(y))


@GINI.mistake
def counted_once(y: np.ndarray) -> float:
    """Your results match counting every class once, however often it occurs. If you count in a
    dict, see whether `+= 1` is indented under the `if` that meets a new label. It must run for
    every row."""
    return 1 - len(set(y)) / len(y) ** 2


@GINI.mistake
def guarded_divisor(y: np.ndarray, guard: float = 1e-6) -> float:
    """Your results match adding a small number to the divisor, which shifts every answer a little.
    `y` is never empty, so `len(y)` needs no such guard."""
    return 1 - sum((count / (len(y) + guard)) ** 2 for count in Counter(y).values())


GINI.equivalents = any_guard(guarded_divisor)


@GINI.mistake
def labels_as_positions(y: np.ndarray) -> float:
    """Your counting works only for the labels 0, 1, 2, …, as `np.bincount` does. Labels may also
    be strings or negative numbers."""
    return float(1 - np.sum((np.bincount(y) / len(y)) ** 2))


@GINI.mistake
def counts_for_shares(y: np.ndarray) -> float:
    """You square how often each class occurs. The formula squares its share of the rows, a number
    between 0 and 1."""
    return 1 - sum(count**2 for count in Counter(y).values())


@GINI.mistake
def term_per_row(y: np.ndarray) -> float:
    """Your sum has a term for every row, so a class with three rows enters it three times. It
    should have one term for each class."""
    counts = Counter(y)
    return 1 - sum((counts[label] / len(y)) ** 2 for label in y)


@GINI.mistake
def always_zero(y: np.ndarray) -> float:
    """Your function gives 0 for every input. The shares always add up to 1, so see that each one
    is squared before they are added."""
    return 1 - sum(count / len(y) for count in Counter(y).values()) ** 2


@GINI.mistake
def not_summed(y: np.ndarray) -> np.ndarray:
    """You return a number for each class. The answer is one number: add the squared shares before
    you take them from 1."""
    return 1 - (np.unique(y, return_counts=True)[1] / len(y)) ** 2


@GINI.mistake
def error_rate(y: np.ndarray) -> float:
    """Your results match 1 minus the largest share. That is the error rate, another measure of
    impurity. Gini uses the share of every class."""
    return 1 - max(Counter(y).values()) / len(y)
