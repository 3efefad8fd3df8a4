"""Judging each row by the trees that have not seen it."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.exercises.forests.common import LABELS, leaf, random_voter, stump
from autograder.exercises.kit import Exercise
from autograder.judge.values import OneOf
from cartlib import Node, majority_vote, oob_error, predict, predict_forest
from cartlib.i18n import _


def forest_cases(rng: np.random.Generator) -> Iterator[tuple[Any, ...]]:
    a, b, cut = leaf("a"), leaf("b"), stump(0, 0, "a", "b")
    for trees, samples, y in (
        ([a], [[0, 0]], "ab"),
        ([a], [[0, 0]], "aa"),
        ([a, b], [[0, 0], [1, 1]], "ab"),
        ([a, b], [[0, 1], [1, 1]], "bb"),
        ([a, b], [[0, 0], [0, 0]], "ab"),
        ([a], [[0, 0, 0]], "aab"),
        ([a, a, b], [[0, 0], [0, 0], [0, 0]], "aa"),
        ([b, a, a], [[0, 0], [0, 0], [0, 0]], "aa"),
        ([cut, a], [[0, 1, 1], [0, 0, 2]], "abb"),
    ):
        yield trees, list(np.array(samples)), np.arange(len(y))[:, None], np.array(list(y))
    for k in range(20):
        n, labels = 5 + k, LABELS[k % 4]
        trees = [random_voter([0, 1], labels, rng) for _tree in range(2 + k % 6)]
        drawn = rng.integers(n, size=(len(trees), n))
        drawn[0, 0] = drawn[0, 1]  # With a repeat, some row is out of bag.
        yield trees, list(drawn), rng.integers(10, size=(n, 2)), rng.choice(labels, n)


def ballots(trees: list[Node], samples: list, X: np.ndarray, in_bag: bool = False) -> list[Any]:
    """For each row, the votes of the trees whose sample left it out or, if `in_bag`, holds it."""
    votes = np.array([predict(tree, X) for tree in trees])
    holds = np.array([np.bincount(rows, minlength=len(X)) > 0 for rows in samples])
    return [votes[holds[:, i] == in_bag, i] for i in range(len(X))]


def all_errors(trees: list[Node], samples: list, X: np.ndarray, y: np.ndarray) -> OneOf:
    """A row whose label ties for the most votes may count as right or as wrong."""
    judged = lost = tied = 0
    for votes, label in zip(ballots(trees, samples, X), y, strict=True):
        if tally := Counter(votes):
            winners = [a for a, count in tally.items() if count == max(tally.values())]
            judged += 1
            lost += label not in winners
            tied += label in winners and len(winners) > 1
    return OneOf([wrong / judged for wrong in range(lost, lost + tied + 1)])


def oob_working(trees: list[Node], samples: list, X: np.ndarray, y: np.ndarray) -> str:
    if len(y) > 6:
        return ""
    votes = {i: row.tolist() for i, row in enumerate(ballots(trees, samples, X))}
    return _("Row by row, the out-of-bag votes are {votes}.").format(votes=votes)


OOB_ERROR = Exercise(
    oob_error,
    cases=forest_cases,
    accepted=all_errors,
    working=oob_working,
    points=2,
    hints=(
        "Go row by row. Each row has a small forest of its own: the trees that have not seen it.",
        "`zip(trees, samples)` pairs each tree with its sample, and `i not in sample` says that "
        "row i is out of its bag. `X[[i]]` is a table of that one row.",
        "For each row, list the trees whose sample lacks it, and skip the row if there are none. "
        "Otherwise take their vote, and note whether it differs from the label. Divide the number "
        "of wrong rows by the number of rows that you judged.",
    ),
)


def misses(votes_by_row: list[np.ndarray], y: np.ndarray) -> list[bool]:
    """For each row that has any votes, whether they elect a wrong label."""
    pairs = zip(votes_by_row, y, strict=True)
    return [majority_vote(votes[:, None])[0] != label for votes, label in pairs if len(votes)]


@OOB_ERROR.mistake
def every_tree_votes(trees: list[Node], samples: list, X: np.ndarray, y: np.ndarray) -> Any:
    """All the trees vote on every row, so this is the training error. Most of them were grown on
    that row and merely remember it."""
    return np.mean(predict_forest(trees, X) != y)


@OOB_ERROR.mistake
def in_bag_judges(trees: list[Node], samples: list, X: np.ndarray, y: np.ndarray) -> Any:
    """Each row is judged by the trees that were grown on it. A sample lists the rows that are in
    the bag, and the fair judges are the other trees."""
    return np.mean(misses(ballots(trees, samples, X, in_bag=True), y))


@OOB_ERROR.mistake
def counts_unjudged_rows(trees: list[Node], samples: list, X: np.ndarray, y: np.ndarray) -> Any:
    """Rows that are in every sample are part of your count. No tree can judge them, so they are
    neither right nor wrong. Divide by the number of rows that had a judge."""
    return sum(misses(ballots(trees, samples, X), y)) / len(y)


@OOB_ERROR.variant(counts_unjudged_rows)
def unjudged_rows_wrong(trees: list[Node], samples: list, X: np.ndarray, y: np.ndarray) -> Any:
    judged = misses(ballots(trees, samples, X), y)
    return (sum(judged) + len(y) - len(judged)) / len(y)


@OOB_ERROR.mistake
def empty_vote(trees: list[Node], samples: list, X: np.ndarray, y: np.ndarray) -> Any:
    """You hold a vote even for a row that is in every sample. It has no judges, so there are no
    votes to count. Skip such a row."""
    return np.mean([majority_vote(v[:, None])[0] for v in ballots(trees, samples, X)] != y)


@OOB_ERROR.mistake
def error_of_single_trees(trees: list[Node], samples: list, X: np.ndarray, y: np.ndarray) -> Any:
    """You average the errors of single trees on the rows that they left out. That measures a
    typical tree, not the forest: a row's judges must vote before it is marked right or wrong."""
    outs = [np.setdiff1d(np.arange(len(y)), rows) for rows in samples]
    pairs = zip(trees, outs, strict=True)
    return np.mean([np.mean(predict(tree, X[out]) != y[out]) for tree, out in pairs if len(out)])


@OOB_ERROR.variant(error_of_single_trees)
def error_of_single_votes(trees: list[Node], samples: list, X: np.ndarray, y: np.ndarray) -> Any:
    pairs = zip(ballots(trees, samples, X), y, strict=True)
    return np.mean([vote != label for votes, label in pairs for vote in votes])


@OOB_ERROR.mistake
def oob_accuracy(trees: list[Node], samples: list, X: np.ndarray, y: np.ndarray) -> Any:
    """You give the share of rows that are judged rightly, as scikit-learn's `oob_score_` does. The
    error is the share that is judged wrongly."""
    return 1 - np.mean(misses(ballots(trees, samples, X), y))
