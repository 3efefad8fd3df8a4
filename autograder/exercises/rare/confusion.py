"""Counting the two ways to be right and the two ways to be wrong."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from autograder.exercises.kit import Exercise, either
from autograder.exercises.rare.labels import digits, rare_labels
from cartlib import confusion_matrix
from cartlib.i18n import _


def cases(rng: np.random.Generator) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    for pair in ("0 0", "1 1", "1 0", "0 1", "01 00", "01 11", "001 011", "0011 0001", "000 000"):
        truth, verdicts = pair.split()
        yield digits(truth), digits(verdicts)
    for n in (*range(5, 30, 2), 60, 200):
        yield rare_labels(rng, n, 0.35), rare_labels(rng, n, 0.5)
    y = rare_labels(rng, 2000, 0.05)
    yield y, np.zeros_like(y)
    yield y, np.where(rng.random(len(y)) < 0.2, 1 - y, y)


def working(y: np.ndarray, predicted: np.ndarray) -> str:
    pairs = list(zip(y.tolist(), predicted.tolist(), strict=True))
    text = _("As (true class, predicted class), the rows are {pairs}.")
    return text.format(pairs=pairs) if len(y) <= 6 else ""


CONFUSION_MATRIX = Exercise(
    confusion_matrix,
    cases=cases,
    working=working,
    hints=(
        "Each row of the data belongs in exactly one of the four cells.",
        "`(y == 1) & (predicted == 0)` is the mask of the misses, and `np.sum` counts a mask. The "
        "brackets are needed.",
        "Start from a 2 × 2 table of zeros. For each pair in `zip(y, predicted)`, add 1 to the "
        "cell whose row is the true class and whose column is the predicted class.",
    ),
)


def tally(down: np.ndarray, across: np.ndarray, classes: Sequence[int] = (0, 1)) -> np.ndarray:
    return np.array([[np.sum((down == a) & (across == b)) for b in classes] for a in classes])


@CONFUSION_MATRIX.mistake
def transposed(y: np.ndarray, predicted: np.ndarray) -> Any:
    """Your rows are the predicted classes and your columns the true ones, as in some books. That
    swaps misses with false alarms. Here, as in scikit-learn, the true class picks the row."""
    return tally(predicted, y)


@CONFUSION_MATRIX.mistake
def hits_first(y: np.ndarray, predicted: np.ndarray) -> Any:
    """Your table starts with the hits, as many books print it. Here class 0 comes first, so that
    entry [a, b] is about the classes a and b, and the hits are at [1, 1]."""
    return either(tally(y, predicted, (1, 0)), tally(predicted, y, (1, 0)))


@CONFUSION_MATRIX.mistake
def only_classes_seen(y: np.ndarray, predicted: np.ndarray) -> Any:
    """Your table has room only for the classes that occur, as with `np.unique` or `pd.crosstab`. A
    tree may never predict the rare class, and the table must still be 2 × 2."""
    seen = np.union1d(y, predicted)
    down, across = either((np.unique(y), np.unique(predicted)), (seen, seen))
    return tally(y, predicted)[np.ix_(down, across)]


@CONFUSION_MATRIX.mistake
def shares(y: np.ndarray, predicted: np.ndarray) -> Any:
    """Your cells hold shares of all the rows. We want the counts."""
    return tally(y, predicted) / len(y)


@CONFUSION_MATRIX.mistake
def counted_once(y: np.ndarray, predicted: np.ndarray) -> Any:
    """No cell of yours gets past 1. `matrix[y, predicted] += 1` adds to a cell once, however often
    the arrays name it. Go through the rows in a loop, or count each cell with a mask."""
    return np.minimum(tally(y, predicted), 1)


@CONFUSION_MATRIX.mistake
def one_row_twice(y: np.ndarray, predicted: np.ndarray) -> Any:
    """Your two rows are always equal. `[[0, 0]] * 2` holds the same list twice, so adding to one
    row adds to both. Write `[[0, 0], [0, 0]]`."""
    return [tally(y, predicted).sum(axis=0)] * 2
