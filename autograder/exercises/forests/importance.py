"""Measuring a feature's importance by the cost of shuffling it."""

from collections.abc import Iterator
from math import sqrt
from typing import Any

import numpy as np

from autograder.exercises.forests.sampling import same_first_fault
from autograder.exercises.forests.voters import LABELS, fork, random_voter, stump
from autograder.exercises.kit import Exercise, either
from autograder.judge import summaries
from autograder.judge.worker.values import Between, OneOf
from cartlib import TOLERANCE, Node, permutation_importance, predict, predict_forest
from cartlib.i18n import _

CALLS = 16
LARGE = 80
"""With this many rows and three columns that matter, shuffles all but never give equal answers."""


def importance_cases(rng: np.random.Generator) -> Iterator[tuple[Any, ...]]:
    for trees, X, y in (*small_forests(), *drawn_forests(rng)):
        yield trees, np.array(X), np.array(list(y)), np.random.default_rng(rng.integers(2**32))


def small_forests() -> Iterator[tuple[list[Node], Any, Any]]:
    first, second, ladder = stump(0, 0, "a", "b"), stump(1, 0, "a", "b"), np.arange(20)
    yield [first], [[0, 5], [1, 6]], "ab"
    yield [first], [[0, 5], [1, 6]], "aa"
    yield [first], [[0, 5], [0, 6]], "ab"
    yield [second], [[5, 0], [6, 0], [7, 1]], "bbb"
    yield [first], [[0, 5], [0, 6], [1, 7], [1, 8]], "aaaa"
    yield [first], [[0, 5], [0, 6], [1, 7], [1, 8]], "aabb"
    yield [second, first, first], [[0, 1], [0, 1], [1, 0], [1, 0]], "aabb"
    yield [first], np.c_[ladder // 10, ladder], np.where(ladder < 10, "a", "b")
    for n in (8, 20):  # The tree is wrong on every row, so shuffling helps.
        yield [first], np.c_[ladder % 2, ladder][:n], "ba" * (n // 2)
    # Many trees, of which the first mislead, and many columns, of which only the last matters.
    yield [second] * 11 + [first] * 12, [[0, 1], [1, 0]], "ab"
    yield [stump(12, 0, "a", "b")], np.c_[np.zeros((6, 12)), ladder[:6] % 2], "ab" * 3


def drawn_forests(rng: np.random.Generator) -> Iterator[tuple[list[Node], Any, Any]]:
    """Forests whose votes cannot tie, on rows that they mostly get right."""
    for k in range(10):
        labels, d = LABELS[k % 4], 2 + k % 2
        used = rng.permutation(d)[1:].tolist()
        trees = [random_voter(used, labels, rng) for _tree in range(3 if k % 4 == 1 else 1)]
        X = rng.integers(10, size=(6 + k, d)) + (0.5 if k % 3 else 0)
        yield trees, X, [rng.choice(labels), *predict_forest(trees, X)[1:]]
    for labels, n in ((LABELS[0], LARGE), (LABELS[2], 140)):
        a, b = labels[:2]
        tree = fork(0, 4, stump(1, 4, a, b), stump(2, 4, b, a))
        X = rng.permuted(np.arange(n)[:, None].repeat(3, axis=1) % 10, axis=0)
        is_late = np.arange(n) >= 100  # The tree is wrong on these rows, so they must count.
        yield [tree], X, np.where((predict(tree, X) == a) != is_late, a, b)


def mean_rise(trees: list[Node], X: np.ndarray, y: np.ndarray, j: int) -> float | Between:
    """Where the mean of the calls' rises for column j must lie."""
    n = len(y)
    values, codes = np.unique(X[:, j], return_inverse=True)
    tables = [np.where(np.arange(X.shape[1]) == j, value, X) for value in values]
    wrong = np.array([predict_forest(trees, table) != y for table in tables], dtype=float)[codes]
    # wrong[k, i]: is row i wrong with row k's value? A shuffle picks one entry in each row and
    # column, and the mean and variance of such a sum are known exactly (Hoeffding, 1951).
    mean = float(wrong.mean() - wrong.trace() / n)
    centred = wrong - wrong.mean(axis=0) - wrong.mean(axis=1, keepdims=True) + wrong.mean()
    variance = np.sum(centred**2) / (n - 1)
    # Seven standard deviations, and a few rows more for the long tail of a rare change.
    slack = (7 * sqrt(variance * (CALLS - 1)) + 6) / (n * (CALLS - 1))
    return round(mean, 12) + 0.0 if variance < 1e-12 else Between(mean - slack, mean + slack)


def possible(rise: float | Between, before: float) -> float | Between:
    """The part of a range that can happen: an error rate falls at most to 0, and rises to 1."""
    if not isinstance(rise, Between):
        return rise
    lowest, highest = 0 - before * (1 + TOLERANCE), (1 - before) * (1 + TOLERANCE)
    return Between(max(rise.low, lowest), min(rise.high, highest))


def importance_facts(trees: list[Node], X: np.ndarray, y: np.ndarray, _rng: Any) -> dict[str, Any]:
    before = float(error(trees, X, y))
    if_large = True if len(y) >= LARGE else OneOf([True, False])
    return {
        summaries.LISTED: True,
        summaries.ANSWER_LENGTH: X.shape[1],
        summaries.REPEATABLE: if_large,
        summaries.VARIED: if_large,
        summaries.MEAN_ANSWER: [
            possible(mean_rise(trees, X, y, j), before) for j in range(X.shape[1])
        ],
    }


def importance_working(trees: list[Node], X: np.ndarray, y: np.ndarray, _rng: Any) -> str:
    text = _(
        "Before any shuffle, the forest gets {wrong} of the {n} rows wrong. A column's entry is "
        "exactly 0 if no reordering of it can change that count."
    )
    wrong = np.sum(predict_forest(trees, X) != y)
    return text.format(wrong=wrong, n=len(y)) if len(y) < LARGE else ""


PERMUTATION_IMPORTANCE = Exercise(
    permutation_importance,
    cases=importance_cases,
    accepted=importance_facts,
    equivalents=lambda facts, *arguments: same_first_fault(facts, importance_facts(*arguments)),
    working=importance_working,
    calls=CALLS,
    summary=summaries.of_importances,
    points=2,
    seconds=12,
    hints=(
        "It is an experiment with a control: the same trees and the same labels, with one column "
        "spoilt.",
        "`X.copy()` gives a table that you may change, and `rng.permutation(X[:, j])` gives "
        "column j in a random order. `predict_forest` gives the vote.",
        "Work out the error rate on X as it is. For each column, make a fresh copy of X, put the "
        "shuffled column into it, and work the error rate out again. That column's importance is "
        "the new error minus the first.",
    ),
)


def error(trees: list[Node], X: np.ndarray, y: np.ndarray) -> float:
    return np.mean(predict_forest(trees, X) != y)


def rises(trees: list[Node], X: np.ndarray, y: np.ndarray, spoil: Any) -> np.ndarray:
    """How far the error rises when each column in turn is replaced by `spoil` of it."""
    errors = []
    for j, x in enumerate(X.T):
        errors.append(error(trees, np.column_stack([X[:, :j], spoil(x), X[:, j + 1 :]]), y))
    return np.array(errors) - error(trees, X, y)


@PERMUTATION_IMPORTANCE.mistake
def no_control(trees: list[Node], X: np.ndarray, y: np.ndarray, rng: Any) -> np.ndarray:
    """You give the error after shuffling, not its rise. A column that no tree uses is then blamed
    for the errors that the forest made anyway."""
    return rises(trees, X, y, rng.permutation) + error(trees, X, y)


@PERMUTATION_IMPORTANCE.mistake
def sign_reversed(trees: list[Node], X: np.ndarray, y: np.ndarray, rng: Any) -> np.ndarray:
    """Your signs are the wrong way round. Shuffling a useful column raises the error, and that
    rise should be positive."""
    return -rises(trees, X, y, rng.permutation)


@PERMUTATION_IMPORTANCE.mistake
def shuffles_pile_up(trees: list[Node], X: np.ndarray, y: np.ndarray, rng: Any) -> list[float]:
    """A column stays shuffled while you test the next ones, which are then blamed for its damage.
    Each column needs a fresh copy of X."""
    found, shuffled = [], X.copy()
    for j in range(X.shape[1]):
        shuffled[:, j] = rng.permutation(X[:, j])
        found.append(error(trees, shuffled, y) - error(trees, X, y))
    return found


@PERMUTATION_IMPORTANCE.mistake
def nothing_shuffled(trees: list[Node], X: np.ndarray, y: np.ndarray, rng: Any) -> np.ndarray:
    """Your importances come out as 0. Perhaps the forest never sees a shuffled column:
    `rng.permutation` returns a new array, which must go into your copy of X. Or you store the
    rises in an array of integers, which cuts off their decimals."""
    return rises(trees, X, y, lambda x: x)


@PERMUTATION_IMPORTANCE.mistake
def counts_wrong_rows(trees: list[Node], X: np.ndarray, y: np.ndarray, rng: Any) -> np.ndarray:
    """You give the rise in the number of wrong rows. An error rate is their share of all the rows,
    so that tables of different sizes can be compared."""
    return rises(trees, X, y, rng.permutation) * len(y)


@PERMUTATION_IMPORTANCE.mistake
def shuffles_whole_rows(trees: list[Node], X: np.ndarray, y: np.ndarray, rng: Any) -> list[float]:
    """You shuffle whole rows against the labels, which spoils every column at once. Only the
    column under test should move."""
    return [error(trees, rng.permutation(X), y) - error(trees, X, y) for _column in X.T]


@PERMUTATION_IMPORTANCE.mistake
def constant_column(trees: list[Node], X: np.ndarray, y: np.ndarray, rng: Any) -> np.ndarray:
    """You replace the column by a constant. That sends all rows the same way, so the result
    depends on the constant. Shuffling keeps the column's values and breaks only their link to y."""
    return rises(trees, X, y, either(np.zeros_like, lambda x: np.full(len(x), x.mean())))


@PERMUTATION_IMPORTANCE.mistake
def never_negative(trees: list[Node], X: np.ndarray, y: np.ndarray, rng: Any) -> np.ndarray:
    """Your importances are never negative. A shuffle can lower the error, and hiding that makes a
    useless column look useful on average. Keep the sign."""
    found = rises(trees, X, y, rng.permutation)
    return either(np.abs(found), np.maximum(found, 0))


@PERMUTATION_IMPORTANCE.mistake
def other_generator(trees: list[Node], X: np.ndarray, y: np.ndarray, rng: Any) -> np.ndarray:
    """Your shuffles do not come from `rng`, so the same seed cannot give the same result again.
    Use the generator that is passed in, not `np.random` or `random`."""
    return rises(trees, X, y, np.random.default_rng().permutation)


@PERMUTATION_IMPORTANCE.mistake
def same_shuffle(trees: list[Node], X: np.ndarray, y: np.ndarray, rng: Any) -> np.ndarray:
    """Every call makes the same shuffles, as happens when a function seeds a generator of its own.
    Repeating the experiment would then tell you nothing new. Draw from `rng`."""
    return rises(trees, X, y, np.random.default_rng(0).permutation)


@PERMUTATION_IMPORTANCE.mistake
def whole_numbers(trees: list[Node], X: np.ndarray, y: np.ndarray, rng: Any) -> np.ndarray:
    """Your importances lose their decimals when X holds integers. An array made like a row of X
    can then hold only integers, so make an array of floats, or a list."""
    return rises(trees, X, y, rng.permutation).astype(X.dtype)
