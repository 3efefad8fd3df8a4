"""The search for the best question about a category."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from autograder.exercises.classification.labels import CATEGORIES, LONG_NAMES, random_labels
from autograder.exercises.kit import Exercise, all_best, either
from autograder.judge.worker.values import OneOf
from cartlib import TOLERANCE, Label, find_category_split, first_best, gini, gini_index
from cartlib.i18n import _

Pair = tuple[int, Label]

ROUNDED_UP = (("aab", 1, 4), ("abc", 1, 5), ("aaab", 1, 4))
"""Labels, and how often each side repeats them, for which a question that gains nothing has an
index that rounds to just above the node's own Gini."""


def cases(rng: np.random.Generator) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    for rows, y in (
        ("u", "a"),
        ("u v", "ab"),
        ("up uq", "ba"),
        ("u u", "ab"),
        ("u v", "aa"),
        ("up uq uq", "bbb"),
        ("u v w", "aba"),
        ("u v w", "aab"),
        ("up uq vq", "abb"),
        ("up uq vq", "aab"),
        ("up up up", "abb"),
        ("uq uq uq uq", "abab"),
        ("up uq vp vq", "abba"),
        ("up uq vp vq", "aaaa"),
        ("upk uqk upk uqk", "aabb"),  # The only question gains nothing.
    ):
        yield np.array([list(row) for row in rows.split()]), np.array(list(y))
    for k, n in enumerate([6, 8, 10, 15, 20, 30, 60] * 4):
        kinds = [CATEGORIES[c] for c in rng.integers(len(CATEGORIES), size=2 + k % 3)]
        X = np.array([rng.choice(categories, n).tolist() for categories in kinds], dtype=object).T
        yield X if k % 2 else X.astype(str), random_labels(rng, n, k)
    for n in (7, 12):
        yield rng.integers(10, 14, size=(n, 3)), random_labels(rng, n, kind=1)
    for repeated, left, right in ROUNDED_UP:
        x = np.repeat(["u", "v"], [left * len(repeated), right * len(repeated)])
        yield x[:, None], np.array(list(repeated * (left + right)))
    yield from large_cases(rng)


def large_cases(rng: np.random.Generator) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Many categories, columns or rows, with the best question where a short cut would miss it."""
    x = rng.permutation(LONG_NAMES * 3)
    yield x[:, None], np.where(x == rng.choice(LONG_NAMES[6:]), 20, rng.integers(12, size=36))
    x = np.repeat(["u", "v", "w"], [10, 8, 5])  # Only the last classes tell v from w.
    yield x[:, None], np.array([*range(18), *[18] * 5])
    x = np.repeat(np.arange(70), 3)
    yield x[:, None], (x == rng.integers(65, 69)).astype(int)
    X = rng.integers(2, size=(24, 36))
    yield X, X[:, rng.integers(33, 36)]
    X = rng.integers(3, size=(600, 2))
    early = np.arange(600) < 210  # These rows alone would choose the other column.
    yield X, np.where(early, X[:, 0] == 0, X[:, 1] == 2) + 1


@lru_cache(maxsize=512)  # Most of the mistakes below start from the same indexes.
def column_indexes(x: tuple[Label, ...], y: tuple[Label, ...]) -> dict[Label, float]:
    column, labels = np.array(x), np.array(y)
    return {a: gini_index(column, labels, a) for a in sorted(set(x))}


def all_indexes(X: np.ndarray, y: np.ndarray) -> dict[Pair, float]:
    """The Gini index of every (j, a), even one that sends all rows the same way."""
    columns = [column_indexes(tuple(x), tuple(y.tolist())) for x in X.T.tolist()]
    return {(j, a): index for j, column in enumerate(columns) for a, index in column.items()}


def indexes(X: np.ndarray, y: np.ndarray) -> dict[Pair, float]:
    """The Gini index of every question that parts the rows."""
    varies = [len(set(x)) > 1 for x in X.T.tolist()]
    return {(j, a): index for (j, a), index in all_indexes(X, y).items() if varies[j]}


def equivalents(answer: Any, X: np.ndarray, y: np.ndarray) -> Any:
    """The answers of the same form whose questions tie with this answer's."""
    table = all_indexes(X, y)
    values = [sorted(set(x.tolist())) for x in X.T]
    for form in (
        lambda j, a: [j, a],
        lambda j, a: [a, j],
        lambda j, a: [j, values[j].index(a)],
        lambda j, a: [j, a, table[j, a]],
    ):
        for pair, index in table.items():
            if form(*pair) == answer:
                tied = [other for other in table if abs(table[other] - index) <= TOLERANCE]
                return OneOf([answer, *(form(*other) for other in tied)])
    return answer


def working(X: np.ndarray, y: np.ndarray) -> str:
    if len(y) > 4:
        return ""
    listed = ", ".join(f"`{pair}` → {index:.3g}" for pair, index in indexes(X, y).items())
    if not listed:
        return _("All the rows are alike, so no question can part them.")
    return _("The questions and their Gini indexes: {listed}.").format(listed=listed)


FIND_CATEGORY_SPLIT = Exercise(
    find_category_split,
    cases=cases,
    points=2,
    accepted=lambda X, y: all_best(indexes(X, y)),
    equivalents=equivalents,
    working=working,
    split="category",
    hints=(
        "Try every question that the table offers, score each one, and keep the best.",
        "The candidates of column j are its distinct values, `np.unique(X[:, j])`. If there is "
        "only one, the column has no question to offer.",
        "Loop over the columns, skipping any with a single value. For each value a of a column, "
        "store its `gini_index` in a dict under the key `(j, a)`. After both loops, `first_best` "
        "picks the key with the lowest value, or None from an empty dict.",
    ),
)


@FIND_CATEGORY_SPLIT.mistake
def highest_index(X: np.ndarray, y: np.ndarray) -> Pair | None:
    """You choose the question with the highest Gini index. The index is the impurity that is left,
    so lower is better."""
    return first_best({pair: -index for pair, index in indexes(X, y).items()})


@FIND_CATEGORY_SPLIT.mistake
def one_column_only(X: np.ndarray, y: np.ndarray) -> Pair | None:
    """Your answer is the best of one column, not of all. Look for a `return` inside the loop over
    the columns, or a best-so-far that starts afresh for each column."""
    only = either(0, X.shape[1] - 1)
    return first_best({(j, a): g for (j, a), g in indexes(X, y).items() if j == only})


@FIND_CATEGORY_SPLIT.mistake
def skips_last_category(X: np.ndarray, y: np.ndarray) -> Pair | None:
    """You never try the last category of a column. That was right for thresholds, where the
    largest sends every row left. But x = a parts the rows for the last category too."""
    return first_best({(j, a): g for (j, a), g in indexes(X, y).items() if a != max(X[:, j])})


@FIND_CATEGORY_SPLIT.mistake
def constant_column(X: np.ndarray, y: np.ndarray) -> Pair | None:
    """You offer a question about a column that has only one value. Every row answers yes, so it
    parts nothing. If no other question is left, the answer is None."""
    table = all_indexes(X, y)
    return first_best(either(table, dict(reversed(table.items()))))  # The first tie, or the last.


@FIND_CATEGORY_SPLIT.mistake
def best_of_nothing(X: np.ndarray, y: np.ndarray) -> Pair | None:
    """When all rows are alike there are no questions, and your code takes the best of nothing.
    The answer is then None."""
    table = indexes(X, y)
    return min(table, key=lambda pair: table[pair])


@FIND_CATEGORY_SPLIT.mistake
def demands_gain(X: np.ndarray, y: np.ndarray) -> Pair | None:
    """You return None when no question lowers the impurity. Some libraries do stop there, but a
    question that gains nothing can open the way for one that does. Keep None for when no question
    parts the rows."""
    limit = gini(y) - TOLERANCE
    return first_best({pair: g for pair, g in indexes(X, y).items() if g < limit})


@FIND_CATEGORY_SPLIT.mistake
def gain_rounds_below_zero(X: np.ndarray, y: np.ndarray) -> Pair | None:
    """You return None for some splits that gain nothing, because rounding makes their gain a
    little less than 0. Do not measure them against the node itself: start the best gain at
    `-np.inf`, or the lowest loss at `np.inf`."""
    limit = gini(y)
    return first_best({pair: g for pair, g in indexes(X, y).items() if g <= limit})


@FIND_CATEGORY_SPLIT.mistake
def none_when_pure(X: np.ndarray, y: np.ndarray) -> Pair | None:
    """You return None when all the targets are equal. A tree does stop there, but that is decided
    elsewhere, in lesson 4. Here None means only that no question parts the rows of `X`."""
    return None if len(set(y)) == 1 else first_best(indexes(X, y))


@FIND_CATEGORY_SPLIT.mistake
def zero_one_labels(X: np.ndarray, y: np.ndarray) -> Pair | None:
    """Your function takes the labels to be 0 and 1, and it is right when they are. Labels can be
    any strings or integers, so find out from `y` which classes there are."""

    def cost(side: np.ndarray) -> float:
        return len(side) - (np.sum(side == 0) ** 2 + np.sum(side == 1) ** 2) / len(side)

    masks = {(j, a): X[:, j] == a for j, a in indexes(X, y)}
    return first_best({pair: cost(y[yes]) + cost(y[~yes]) for pair, yes in masks.items()})


@FIND_CATEGORY_SPLIT.variant(zero_one_labels)
def ones_against_the_rest(X: np.ndarray, y: np.ndarray) -> Pair | None:
    return first_best(indexes(X, y == 1))


@FIND_CATEGORY_SPLIT.mistake
def not_the_pair(X: np.ndarray, y: np.ndarray) -> Any:
    """You find the best question, but return something other than the pair `(j, a)`: first the
    number of the column, then the category itself, and nothing more."""
    table = indexes(X, y)
    if (best := first_best(table)) is None:
        return None
    j, a = best
    position = sorted(set(X[:, j])).index(a)
    return either(min(table.values()), (a, j), (j, position), (j, a, table[best]))


@FIND_CATEGORY_SPLIT.mistake
def pair_of_nones(X: np.ndarray, y: np.ndarray) -> Any:
    """When there is no question you return a pair of Nones. Return None itself, so that the
    caller can test for it with `is None`."""
    return first_best(indexes(X, y)) or (None, None)
