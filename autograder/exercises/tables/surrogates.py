"""Finding the cut that best stands in for a split."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from autograder.exercises.kit import Exercise, all_best, either
from autograder.judge.worker.values import OneOf
from cartlib import Split, best_surrogate, surrogate_cuts
from cartlib.i18n import _

GAP = np.nan
TINY_TABLES = (  # The columns, and a threshold in the first.
    ([[1, 2], [5, 6]], 1),
    ([[1, 2, 3], [5, 6, 7]], 2),
    ([[1, 2, 3, 4]], 2),
    ([[1, 2, 3, 4], [5, 6, 7, 8]], 2),
    ([[1, 2, 3, 4], [8, 7, 6, 5]], 2),
    ([[1, 2, 3, 4], [5, 7, 6, 8]], 2),
    ([[1, 2, 3, 4], [5, 5, 5, 5]], 2),
    ([[1, 2, 3, 4], [5, 6, 7, 8]], 1),
    ([[1, 2, 3, 4], [GAP, GAP, GAP, GAP]], 2),
    ([[1, 2, 3, 4, 5], [9, 5, 6, 7, 8]], 1),
    ([[1, 2, 3, 4, 5], [5, 7, 9, 6, 8]], 3),
    ([[1, 2, 3, 4, GAP], [6, 7, 8, 9, 5]], 1),
    ([[1, 2, 3, 4, GAP], [6, 7, 8, 9, 10]], 3),
    ([[1, 2, 3, 4, GAP, GAP], [5, 7, 8, 9, 6, 6]], 2),
    ([[1, 2, 3, 4, 5, 6], [5, 6, 7, 8, GAP, GAP]], 2),
    ([[1, 2, 3, 4, 5, 6], [GAP, GAP, 8, 7, 6, 5]], 4),
    ([[1, 2, 3, 4, 5, 6], [1, 2, GAP, GAP, 5, 6], [1, 1, 2, 2, 2, 2]], 3),
)


def surrogate_cases(rng: np.random.Generator) -> Iterator[tuple[np.ndarray, Split]]:
    for columns, s in TINY_TABLES:
        yield np.array(columns, dtype=float).T, Split(0, threshold=s)
    for k in range(22):
        n, d = 8 + k, 2 + k % 3
        X = rng.normal(size=(n, 1)) * rng.choice([-1, 1], d) + rng.normal(0, 0.6, size=(n, d))
        X = (10 * X).round() * [1, 0.25, 1024][k // 3 % 3]
        j = int(rng.integers(d))
        values = np.unique(X[:, j])
        s = values[rng.integers(len(values) // 3, 2 * len(values) // 3)].item()
        gaps = rng.random((n, d)) < rng.choice([0, 0.15, 0.3], d)
        gaps[np.isin(X[:, j], [s, values[-1]]), j] = False  # Each side keeps a row.
        yield np.where(gaps, GAP, X), Split(j, threshold=s)
    yield from large_tables(rng)


def large_tables(rng: np.random.Generator) -> Iterator[tuple[np.ndarray, Split]]:
    """A wide table whose last column is the best, and a tall one whose best cut comes late."""
    x = rng.permutation(12)
    yield np.c_[x, rng.integers(3, size=(12, 12)), -x / 7e9], Split(0, threshold=5)
    x = np.sort(rng.integers(40, size=300))
    X = np.c_[x, rng.integers(5, size=300), x + rng.integers(3, size=300)].astype(float)
    X[rng.random(X.shape) < 0.05] = GAP
    yield X, Split(0, threshold=x[220].item())


def answered(X: np.ndarray, split: Split) -> np.ndarray:
    """The rows that the split can place."""
    return X[~np.isnan(X[:, split.feature])]


def majority(X: np.ndarray, split: Split) -> int:
    left = split.left_rows(X)
    return max(left.sum(), (~left).sum())


def agreeing(x: np.ndarray, s: float, low: np.ndarray) -> int:
    """How many rows are on their proper side of s. `low` marks the rows that belong at x ≤ s."""
    return int(np.count_nonzero(np.where(low, x <= s, x > s)))


def scores(
    X: np.ndarray, split: Split, score: Callable = agreeing, cuts: Callable = surrogate_cuts
) -> dict[tuple[int, float, bool], float]:
    """The score of every cut in every other column, both ways round."""
    left = split.left_rows(X)
    return {
        (j, s, flipped): score(x, s, left != flipped)
        for j, x in enumerate(X.T)
        if j != split.feature
        for s in cuts(x)
        for flipped in (False, True)
    }


def all_best_surrogates(X: np.ndarray, split: Split) -> OneOf | None:
    X = answered(X, split)
    bar = majority(X, split)
    return all_best({cut: -count for cut, count in scores(X, split).items() if count > bar})


def surrogate_working(X: np.ndarray, split: Split) -> str:
    if len(X) > 8:
        return ""
    X = answered(X, split)
    text = _("The split places {n} rows, and following the majority agrees on {majority}.")
    best = _("The best allowed cut agrees on {count}.")
    counts = scores(X, split).values()
    ending = best.format(count=max(counts)) if counts else _("No cut is allowed.")
    return f"{text.format(n=len(X), majority=majority(X, split))} {ending}"


BEST_SURROGATE = Exercise(
    best_surrogate,
    cases=surrogate_cases,
    accepted=all_best_surrogates,
    working=surrogate_working,
    points=3,
    hints=(
        "There is no y here. The thing to predict is the side to which the split sends each row.",
        "`~np.isnan(X[:, split.feature])` marks the rows to keep, and `split.left_rows` gives "
        "their sides. A row agrees if both questions send it left or both send it right. `x <= s` "
        "and `x > s` are both False at a gap, which is just what you want here.",
        "Keep the rows that the split can place. Start with no answer, and with the size of the "
        "larger side as the count to beat. For every other column, each of its `surrogate_cuts` "
        "and both directions, count the rows that agree. Remember the cut whenever its count is "
        "higher than the one to beat.",
    ),
)


def highest(found: Mapping[Any, float], bar: float) -> Any:
    return max((cut for cut in found if found[cut] > bar), key=found.__getitem__, default=None)


@BEST_SURROGATE.mistake
def never_flipped(X: np.ndarray, split: Split) -> Any:
    """You try only the direction in which low values go left. A column that falls as the split's
    column rises is just as good a stand-in, once its sides are swapped."""
    X = answered(X, split)
    found = {cut: count for cut, count in scores(X, split).items() if not cut[2]}
    return highest(found, majority(X, split))


@BEST_SURROGATE.mistake
def flag_reversed(X: np.ndarray, split: Split) -> Any:
    """You find the right cut, but `flipped` is the wrong way round. It is False when the rows with
    x ≤ s go left, as they do in an ordinary split."""
    X = answered(X, split)
    best = highest(scores(X, split), majority(X, split))
    return best and (best[0], best[1], not best[2])


@BEST_SURROGATE.mistake
def own_column(X: np.ndarray, split: Split) -> Any:
    """Your search includes the split's own column. It agrees perfectly, but it is missing in
    exactly the rows that need a surrogate."""
    X = answered(X, split)
    left = split.left_rows(X)
    found = {
        (j, s, flipped): agreeing(x, s, left != flipped)
        for j, x in enumerate(X.T)
        for s in surrogate_cuts(x)
        for flipped in (False, True)
    }
    return highest(found, majority(X, split))


@BEST_SURROGATE.mistake
def no_baseline(X: np.ndarray, split: Split) -> Any:
    """You keep the best cut even when it is no better than sending every row to the larger side.
    Such a cut tells us nothing about the split, and then there is no surrogate."""
    return highest(scores(answered(X, split), split), 0)


@BEST_SURROGATE.mistake
def equals_baseline(X: np.ndarray, split: Split) -> Any:
    """You accept a cut that only equals following the majority. To be of any use, it must agree
    on more rows than that."""
    X = answered(X, split)
    found = scores(X, split)
    return highest(either(found, dict(reversed(found.items()))), majority(X, split) - 1)


@BEST_SURROGATE.mistake
def one_side_agrees(X: np.ndarray, split: Split) -> Any:
    """You never find a surrogate. That happens when only the rows that both questions send left
    are counted, which can never beat the majority. Rows that both send right agree too."""
    X = answered(X, split)
    left = split.left_rows(X)
    found = {
        (j, s, flipped): np.sum(left & (X[:, j] > s if flipped else X[:, j] <= s))
        for j, s, flipped in scores(X, split)
    }
    return highest(found, majority(X, split))


@BEST_SURROGATE.mistake
def complete_rows_only(X: np.ndarray, split: Split) -> Any:
    """Your results match setting aside every row that has a gap anywhere. Only a gap in the split's
    own column does that. The other rows still count for the majority, and for the other columns."""
    X = X[~np.isnan(X).any(axis=1)]
    return highest(scores(X, split), majority(X, split)) if len(X) else None


@BEST_SURROGATE.mistake
def gaps_agree(X: np.ndarray, split: Split) -> Any:
    """Rows with a gap in the candidate's column are being counted. `NaN <= s` is False, which looks
    like the answer "no", but such a row gives no answer and agrees in neither direction."""
    X = answered(X, split)
    found = scores(X, split, lambda x, s, low: np.sum((x <= s) == low))
    return highest(found, majority(X, split))


@BEST_SURROGATE.variant(gaps_agree)
def gaps_agree_when_flipped(X: np.ndarray, split: Split) -> Any:
    X = answered(X, split)
    found = scores(X, split)
    found |= {(j, s, True): len(X) - found[j, s, False] for j, s, _flipped in found}
    return highest(found, majority(X, split))


@BEST_SURROGATE.mistake
def keeps_unplaced_rows(X: np.ndarray, split: Split) -> Any:
    """Rows with a gap in the split's own column are being counted as going right. The split sends
    them nowhere, so there is nothing to agree with. Set them aside first."""
    return highest(scores(X, split), majority(X, split))


@BEST_SURROGATE.mistake
def cuts_from_all_rows(X: np.ndarray, split: Split) -> Any:
    """You take the cuts from the whole column, including the rows that the split cannot place. A
    side's two rows may then be rows that show nothing. Set those rows aside before you list
    cuts."""
    placed = ~np.isnan(X[:, split.feature])
    found = scores(X, split, lambda x, s, low: agreeing(x[placed], s, low[placed]))
    return highest(found, majority(X[placed], split))


@BEST_SURROGATE.mistake
def lone_row(X: np.ndarray, split: Split) -> Any:
    """You allow a cut with a single row on one side. One row at the end of a column beats the
    majority too easily by luck, so use the thresholds that `surrogate_cuts` gives."""
    X = answered(X, split)
    found = scores(X, split, cuts=lambda x: np.unique(x[~np.isnan(x)])[:-1])
    return highest(found, majority(X, split))


@BEST_SURROGATE.mistake
def share_of_known_rows(X: np.ndarray, split: Split) -> Any:
    """You rank cuts by their share of agreement among the rows that have a value. rpart offers that
    as an option, but it favours columns full of gaps. Here we count rows, as its default does."""
    X = answered(X, split)
    found = scores(X, split, lambda x, s, low: agreeing(x, s, low) / np.sum(~np.isnan(x)))
    return highest(found, majority(X, split) / len(X))
