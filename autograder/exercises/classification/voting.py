"""The class that a leaf predicts."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.exercises.classification.labels import LONG_NAMES, random_labels
from autograder.exercises.kit import Exercise, all_best, either
from cartlib import Label, majority_class


def cases(rng: np.random.Generator) -> Iterator[tuple[np.ndarray]]:
    for letters in ("a", "ab", "aab", "abb", "aba", "baa", "bbb", "abab", "cabbd", "abbcc"):
        yield (np.array(list(letters)),)
    for labels in ([0, 0, 1], [5, 7, 7], [-1, -1, 1], [9, 0, 0, 4], [1, 1, 2, 8, 9]):
        yield (np.array(labels),)
    for labels in ([1], [4], [2, 2], [0, 1, 1], [1, 0, 0]):
        yield (np.array(labels),)
    for k, n in enumerate((5, 7, 9, 15, 41) * 5):
        y = random_labels(rng, n, k)
        yield (np.append(y, majority_class(y)),)  # One more vote, so that there is no tie.
    yield (rng.permutation([*LONG_NAMES * 3, rng.choice(LONG_NAMES[6:])]),)
    yield (rng.permutation([*range(300), rng.integers(260, 299)]),)
    votes = int(rng.integers(520, 560))
    yield (np.repeat([3, 1, 2], [100, votes, votes + 1]),)  # The very last vote decides.


MAJORITY_CLASS = Exercise(
    majority_class,
    cases=cases,
    accepted=lambda y: all_best({label: -count for label, count in Counter(y.tolist()).items()}),
    hints=(
        "Count the rows of each class. You need the labels as well as their counts.",
        "`np.argmax(counts)` gives the position of the largest count, not the count or the label.",
        "Get the labels and their counts from `np.unique`. They are in the same order, so find the "
        "position of the largest count and return the label at that position.",
    ),
)


@MAJORITY_CLASS.mistake
def largest_label(y: np.ndarray) -> Label:
    """You return the label that sorts last, however rare it is. `max` of a dict or of the labels
    compares the labels themselves, not how often they occur."""
    return max(Counter(y))


@MAJORITY_CLASS.mistake
def count_for_label(y: np.ndarray) -> Any:
    """You return how often the most frequent label occurs. A leaf predicts the label itself."""
    return max(Counter(y).values())


@MAJORITY_CLASS.mistake
def position_for_label(y: np.ndarray) -> Any:
    """You return the position of the winner among the sorted classes. Look up the label that
    stands at that position."""
    return np.argmax(np.unique(y, return_counts=True)[1])


@MAJORITY_CLASS.mistake
def position_in_y(y: np.ndarray) -> Label:
    """You find the winner's position among the sorted classes, and then look it up in `y`, which
    is in another order. Look it up among the classes."""
    return y[np.argmax(np.unique(y, return_counts=True)[1])]


@MAJORITY_CLASS.mistake
def label_and_count(y: np.ndarray) -> Any:
    """You return the winning label together with its count. Return the label alone."""
    return either(Counter(y).most_common(1)[0], Counter(y).most_common(1))


@MAJORITY_CLASS.mistake
def labels_as_positions(y: np.ndarray) -> Label:
    """Your counting works only for the labels 0, 1, 2, …, as `np.bincount` does. Labels may also
    be strings or negative numbers."""
    return np.argmax(np.bincount(y))


@MAJORITY_CLASS.mistake
def zero_one_labels(y: np.ndarray) -> Label:
    """Your function takes the labels to be 0 and 1, and it is right when they are. Labels can be
    any strings or integers, so find out from `y` which classes there are."""
    return either(
        int(np.sum(y == 1) > np.sum(y == 0)),
        int(np.sum(y == 1) >= np.sum(y == 0)),
        int(np.mean(y) > 0.5),
        int(sum(y) > len(y) / 2),
        round(np.mean(y)),
    )


@MAJORITY_CLASS.mistake
def first_label(y: np.ndarray) -> Label:
    """You return the first label of `y`, however rare it is. One cause is that all the counts are
    equal: if you count in a dict, see whether `+= 1` is indented under the `if` that meets a new
    label. It must run for every row."""
    return y[0]
