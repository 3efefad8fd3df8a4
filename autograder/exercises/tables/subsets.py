"""Splitting categories into two groups."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from autograder.exercises.kit import Exercise, all_best, either
from autograder.judge.worker.values import OneOf
from cartlib import Label, best_subset, first_best, squared_error
from cartlib.i18n import _
from cartlib.text import number

NAMES = (
    ["ash", "beech", "elm", "fir", "oak", "pine", "yew"],
    [-7, -1, 0, 2, 10, 11, 300],
    ["Paris, France", "Paris, Texas", "Paris", "Lima", "Oslo", "Rome", "Xi'an"],
)
MAX_SEARCHED = 7
"""With up to this many categories, the right answers are found by trying every subset."""


def subset_cases(rng: np.random.Generator) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    for letters, targets in (
        ("u", [5]),
        ("uuu", [1, 2, 6]),
        ("uv", [3, 1]),
        ("uvw", [0, 9, 0]),
        ("uv", [3, 3]),
        ("uvw", [4, 4, 4]),
        ("uuvv", [0, 0, 0, 0]),
        ("uuvv", [0, 2, 0, 2]),
        ("uuv", [1, 5, 3]),
        ("uvwz", [0, 0, 1, 1]),
        ("uvwz", [1, 9, 2, 8]),
        ("uvvw", [0, 1, 1, 9]),
        ("uuuvw", [0, 0, 30, 1, 9]),
        ("uvwww", [2, 8, 9, 9, -15]),
        ("uuuvw", [3, 3, 3, 4, 8]),
        ("uvvvw", [0, 3, 3, 3, 8]),
        ("ttttttuvvwz", [3, 3, 3, 3, 3, 3, 8, 0, 0, 0, 2]),
    ):
        yield np.array(list(letters)), np.array(targets)
    yield np.array(["a,b", "c"]), np.array([0, 1])
    for k in range(21):
        names = rng.permutation(NAMES[k % 3])[: 3 + k % 4]
        scale, shift = [(1, 0), (1e-6, 0), (1e4, -3e4), (1, 1e3), (1, 0)][k % 5]
        x, y = grouped_rows(names, 6 + 2 * k, rng)
        yield x, (y > np.median(y)).astype(int) if k % 7 == 6 else y * scale + shift
    # Long names that begin alike. The best cut is the last: it sets one category apart.
    x, y = grouped_rows(np.char.add("Upper Valley, district ", list("ABCDEFGHIJKL")), 30, rng)
    yield x, y + 500 * (x == x[0])
    yield grouped_rows(np.arange(40), 300, rng)


def grouped_rows(
    names: np.ndarray, n: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Rows of common and rare categories, each with a mean of its own."""
    weights = rng.dirichlet(np.ones(len(names)))
    others = rng.choice(len(names), n - len(names), p=weights)
    codes = rng.permutation([*range(len(names)), *others])
    return names[codes], (rng.uniform(0, 20, len(names))[codes] + rng.normal(size=n)).round(2)


def loss_of(subset: Iterable[Label], x: np.ndarray, y: np.ndarray) -> float:
    left = np.isin(x, list(subset))
    return sum(len(side) * np.var(side) for side in (y[left], y[~left]))


def cuts_of(order: Sequence[Label]) -> list[frozenset[Label]]:
    return [frozenset(order[:k]) for k in range(1, len(order))]


def by_mean(x: np.ndarray, y: np.ndarray) -> list[Label]:
    return sorted(np.unique(x).tolist(), key=lambda a: y[x == a].mean())


def either_side(subset: Any, x: np.ndarray, _y: np.ndarray) -> Any:
    """A subset and the other categories are the same split."""
    everything = frozenset(x.tolist())
    is_subset = isinstance(subset, frozenset) and subset <= everything
    return OneOf([subset, everything - subset]) if is_subset else subset


def all_best_subsets(x: np.ndarray, y: np.ndarray) -> OneOf | None:
    order = by_mean(x, y)
    subsets = cuts_of(order)
    if len(order) <= MAX_SEARCHED:
        rests = (rest for k in range(len(order) - 1) for rest in combinations(order[1:], k))
        subsets = [frozenset([order[0], *rest]) for rest in rests]
    best = all_best({subset: loss_of(subset, x, y) for subset in subsets}, len(y) * np.var(y))
    return best and OneOf([either_side(subset, x, y) for subset in best.options])


def subset_working(x: np.ndarray, y: np.ndarray) -> str:
    if len(y) > 6 or (best := best_subset(x, y)) is None:
        return ""
    means = ", ".join(f"{a}: {number(y[x == a].mean())}" for a in by_mean(x, y))
    text = _("In order, the means are {means}. The best cut of that order costs {loss}.")
    return text.format(means=means, loss=number(loss_of(best, x, y)))


BEST_SUBSET = Exercise(
    best_subset,
    cases=subset_cases,
    accepted=all_best_subsets,
    equivalents=either_side,
    working=subset_working,
    points=2,
    seconds=3,
    too_slow="Your answers are right until there are 40 categories, which have over 500 billion "
    "splits. Trying every subset cannot finish. Sort the categories by their means, and try only "
    "the cuts of that order.",
    hints=(
        "Once the categories are in the right order, you need only try each cut between two "
        "neighbours.",
        "`y[x == a]` holds the targets of category `a`. `sorted(categories, key=...)` puts the "
        "categories in order, and `np.isin(x, subset)` marks the rows that go left.",
        "Sort the distinct values of `x` by their mean target. For k from 1 to one less than "
        "their number, send the first k left and add the two sides' squared errors. Give back the "
        "subset with the lowest sum, or None if there was none to try.",
    ),
)


def cheapest(subsets: list[frozenset[Label]], x: np.ndarray, y: np.ndarray) -> Any:
    return min(subsets, key=lambda subset: loss_of(subset, x, y), default=None)


def best_cut_of_means(x: np.ndarray, y: np.ndarray) -> Any:
    """The right search, for mistakes that lie in the use of its result."""
    return cheapest(cuts_of(by_mean(x, y)), x, y)


@BEST_SUBSET.mistake
def one_against_the_rest(x: np.ndarray, y: np.ndarray) -> Any:
    """Your results match the best single category against the rest. The best split may have
    several categories on each side."""
    names = np.unique(x).tolist()
    return cheapest([frozenset([a]) for a in names if len(names) > 1], x, y)


@BEST_SUBSET.mistake
def ordered_by_name(x: np.ndarray, y: np.ndarray) -> Any:
    """You cut the categories in the order of their names or codes, as if they were numbers. That
    order says nothing about the target, so categories that belong together may be far apart."""
    return cheapest(cuts_of(np.unique(x).tolist()), x, y)


@BEST_SUBSET.mistake
def ordered_by_sum(x: np.ndarray, y: np.ndarray) -> Any:
    """You order the categories by the sum of their targets. A common category then looks high
    merely because it has many rows. It is the mean that says where a category belongs."""
    return cheapest(cuts_of(sorted(np.unique(x).tolist(), key=lambda a: y[x == a].sum())), x, y)


@BEST_SUBSET.mistake
def cut_at_overall_mean(x: np.ndarray, y: np.ndarray) -> Any:
    """You part the categories at the mean of all the targets. That is one cut of the right order,
    but not always the best: each cut's loss has to be worked out."""
    low = frozenset(a for a in np.unique(x).tolist() if y[x == a].mean() < y.mean())
    return low or best_cut_of_means(x, y)


@BEST_SUBSET.variant(cut_at_overall_mean)
def at_most_the_overall_mean(x: np.ndarray, y: np.ndarray) -> Any:
    low = frozenset(a for a in np.unique(x).tolist() if y[x == a].mean() <= y.mean())
    return low if len(np.unique(x)) > 1 else None


@BEST_SUBSET.mistake
def side_with_no_rows(x: np.ndarray, y: np.ndarray) -> Any:
    """One side of your split has no rows. That happens when `np.isin` is given a set, in which it
    finds nothing, and when a cut comes before the first category or after the last."""
    masks = {subset: np.isin(x, np.array(subset)) for subset in cuts_of(by_mean(x, y))}
    return first_best({s: squared_error(y[m]) + squared_error(y[~m]) for s, m in masks.items()})


@BEST_SUBSET.mistake
def no_scale(x: np.ndarray, y: np.ndarray) -> Any:
    """You go wrong only when the targets are tiny, where all the losses pass for a tie. Tell
    `first_best` how large the losses are, with `scale=squared_error(y)`."""
    return first_best({subset: loss_of(subset, x, y) for subset in cuts_of(by_mean(x, y))})


@BEST_SUBSET.mistake
def adds_variances(x: np.ndarray, y: np.ndarray) -> Any:
    """You add the two sides' variances, so a side of one row counts as much as a side of fifty.
    The loss is a sum of squared errors over rows."""

    def variances(subset: frozenset[Label]) -> float:
        left = np.isin(x, list(subset))
        return np.var(y[left]) + np.var(y[~left])

    return min(cuts_of(by_mean(x, y)), key=variances, default=None)


@BEST_SUBSET.mistake
def skips_last_cut(x: np.ndarray, y: np.ndarray) -> Any:
    """The last cut is never tried: the one that leaves only the highest category on the right.
    With m categories there are m − 1 cuts, so look at where your range ends."""
    return cheapest(cuts_of(by_mean(x, y)[:-1]), x, y)


@BEST_SUBSET.mistake
def empty_side(x: np.ndarray, y: np.ndarray) -> Any:
    """With a single category you still give a subset, but one of its sides is empty. No question
    can part those rows, and None is the way to say so."""
    return best_cut_of_means(x, y) or frozenset(x.tolist())


@BEST_SUBSET.mistake
def joined_text(x: np.ndarray, y: np.ndarray) -> Any:
    """You keep the subset as one string, joined by commas. A category may itself hold a comma or be
    a number, and then cannot be read back. Keep the categories as they are, in a set."""
    best = best_cut_of_means(x, y)
    text = best and ",".join(str(a) for a in by_mean(x, y) if a in best)
    return best and either(text, frozenset(text.split(",")))


@BEST_SUBSET.mistake
def ordered_by_first_row(x: np.ndarray, y: np.ndarray) -> Any:
    """Your results match ordering the categories by their first rows alone. That happens when the
    lines that add a row are indented under "if this category is new". They must run for every
    row."""
    return cheapest(cuts_of(sorted(dict.fromkeys(x.tolist()), key=lambda a: y[x == a][0])), x, y)


@BEST_SUBSET.mistake
def none_for_equal_targets(x: np.ndarray, y: np.ndarray) -> Any:
    """You return None when all the targets are equal. Every split then ties, and any of them will
    do. None is only for a column with a single category."""
    return best_cut_of_means(x, y) if np.ptp(y) else None


@BEST_SUBSET.mistake
def demands_a_gain(x: np.ndarray, y: np.ndarray) -> Any:
    """You return None where the best split saves nothing. It is still the best split. None is only
    for a column with a single category."""
    best = best_cut_of_means(x, y)
    return best if best and loss_of(best, x, y) < len(y) * np.var(y) else None
