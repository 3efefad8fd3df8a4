"""The exercises of lesson 03."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from autograder.exercises.kit import Exercise
from autograder.judge.bank import Question
from cartlib import gini
from cartlib.i18n import _

THREE_SHARES = Question(
    "three_shares",
    right=0.66,
    why="1 − (0.09 + 0.16 + 0.09) = 0.66.",
    nudge="Square each share, add the squares, and take the sum from 1.",
    wrong={0.34: "That is the chance that two draws agree. Gini is the chance that they differ."},
)


def label_cases(rng: np.random.Generator) -> Iterator[tuple[np.ndarray]]:
    for labels in (
        ["a", "a"],
        ["a", "b"],
        ["a", "b", "c"],
        ["yes", "no", "no"],
        [-1, 1],
        [0, 1, 1],
    ):
        yield (np.array(labels),)
    for n in (4, 5, 7, 10, 30, 200):
        for classes in (
            ["no", "yes"],
            [0, 1],
            ["Adelie", "Chinstrap", "Gentoo"],
            [-3, 2, 7, 10, 55],
        ):
            yield (rng.choice(classes, n),)


def gini_working(y: np.ndarray) -> str:
    squares = " − ".join(f"({count}/{len(y)})²" for count in Counter(y.tolist()).values())
    return _("That is {sum}.").format(sum=f"1 − {squares}")


GINI = Exercise(
    gini,
    cases=label_cases,
    working=gini_working,
    hints=(
        "The formula needs only one thing from the labels: the share of each class.",
        "`np.unique(y, return_counts=True)` gives the classes and how often each occurs.",
        "Count each class, divide the counts by `len(y)`, square them, add them, and take that from 1.",
    ),
)


@GINI.mistake
def two_class_form(y: np.ndarray) -> float:
    """Your results match 2p(1 − p), which holds only for two classes. With more, every class's
    share has to enter the sum."""
    p = np.mean(y == min(y))
    return float(2 * p * (1 - p))


@GINI.variant(two_class_form)
def two_class_form_of_first_label(y: np.ndarray) -> float:
    p = np.mean(y == y[0])
    return float(2 * p * (1 - p))


@GINI.mistake
def purity(y: np.ndarray) -> float:
    """Your results match Σp², the chance that two draws agree. Impurity is the opposite chance."""
    return sum((count / len(y)) ** 2 for count in Counter(y).values())
