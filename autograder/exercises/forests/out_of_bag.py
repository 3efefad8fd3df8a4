"""Judging each row by the trees that have not seen it."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from autograder.exercises.forests.voters import LABELS
from autograder.exercises.kit import Exercise, either
from autograder.judge.worker.values import OneOf
from cartlib import (
    Node,
    Split,
    gini_cost,
    majority_class,
    majority_vote,
    oob_error,
    predict,
    predict_forest,
)
from cartlib.i18n import _


def forest_cases(rng: np.random.Generator) -> Iterator[tuple[Any, ...]]:
    for y, samples in (
        ("ab", [[0, 0]]),
        ("aa", [[0, 0]]),
        ("ab", [[0, 0], [1, 1]]),
        ("bb", [[0, 1], [1, 1]]),
        ("aab", [[0, 0, 0]]),
        ("abb", [[0, 0, 0], [1, 1, 1]]),
        ("abb", [[0, 1, 1], [0, 0, 2]]),
        ("aab", [[0, 0, 0], [0, 0, 0], [2, 2, 2]]),
        ("aab", [[2, 2, 2], [0, 0, 0], [0, 0, 0]]),
        ("aab", [[2, 2, 2]] * 21 + [[0, 0, 0]] * 22),  # The first trees mislead.
    ):
        yield forest(np.arange(len(y))[:, None], np.array(list(y)), np.array(samples))
    # Two of row 0's judges vote a, from leaves of one row. The third votes b, from a leaf of four.
    uneven = np.array([[1, 2, 3, 3], [1, 2, 2, 3], [2, 3, 2, 3]])
    yield forest(np.arange(4)[:, None], np.array(list("aabb")), uneven)
    yield forest(np.arange(4)[:, None], np.array([1, 1, 0, 0]), uneven[::-1])
    shapes = [(5 + k, 2 + k % 6) for k in range(16)] + [(12, 25), (150, 3)]
    for k, (n, size) in enumerate(shapes):
        drawn = rng.integers(n, size=(size, n))
        drawn[0, 0] = drawn[0, 1]  # With a repeat, some row is out of bag.
        yield forest(rng.integers(10, size=(n, 2)), rng.choice(LABELS[k % 4], n), drawn)


def forest(X: np.ndarray, y: np.ndarray, samples: np.ndarray) -> tuple[Any, ...]:
    return [quick_tree(X[rows], y[rows]) for rows in samples], list(samples), X, y


def quick_tree(X: np.ndarray, y: np.ndarray, j: int = 0) -> Node:
    """A tree for these rows that cuts each column in turn, from j on, at its middle value."""
    leaf = Node(len(y), majority_class(y), gini_cost(y))
    values = np.unique(X[:, j : j + 1]).tolist()
    if leaf.cost == 0 or len(values) < 2:
        return leaf
    split = Split(j, threshold=values[len(values) // 2 - 1])
    yes = split.left_rows(X)
    left, right = (quick_tree(X[side], y[side], j + 1) for side in (yes, ~yes))
    return Node(leaf.n, leaf.value, leaf.cost, split, left, right)


def ballots(trees: list[Node], samples: list, X: np.ndarray, in_bag: bool = False) -> list[Any]:
    """For each row, the votes of the trees that left the row out or, if `in_bag`, sampled it."""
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
    admits=lambda trees, samples, X, y: all(len(rows) == len(y) for rows in samples),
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
    judged = misses(ballots(trees, samples, X), y)
    return (sum(judged) + either(0, len(y) - len(judged))) / len(y)  # As right, or as wrong.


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


def error_if(
    elect: Callable, trees: list[Node], samples: list, X: np.ndarray, y: np.ndarray
) -> Any:
    """The error when `elect` turns a row's votes into its label."""
    pairs = zip(ballots(trees, samples, X), y, strict=True)
    return np.mean([elect(votes) != label for votes, label in pairs if len(votes)])


@OOB_ERROR.mistake
def zero_one_labels(trees: list[Node], samples: list, X: np.ndarray, y: np.ndarray) -> Any:
    """Your vote takes the labels to be 0 and 1, as a mean of the votes or a count of the 1s does.
    Labels may be any strings or integers, and there may be more than two. Count each label that
    occurs."""

    def elect(votes: np.ndarray) -> int:
        return int(
            either(votes.mean() > 0.5, round(votes.mean()), sum(votes == 1) > sum(votes == 0))
        )

    return error_if(elect, trees, samples, X, y)


@OOB_ERROR.mistake
def weighted_by_leaf(trees: list[Node], samples: list, X: np.ndarray, y: np.ndarray) -> Any:
    """Your results match giving each tree as many votes as its leaf has rows. Every judge has one
    vote, whatever the size of the leaf that the row reaches."""
    wrong = []
    for i, row in enumerate(X):
        votes = []
        for node in (tree for tree, rows in zip(trees, samples, strict=True) if i not in rows):
            while not node.is_leaf:
                node = node.left if node.split.goes_left(row) else node.right
            votes += [[node.value]] * node.n
        if votes:
            wrong.append(majority_vote(np.array(votes))[0] != y[i])
    return np.mean(wrong)


@OOB_ERROR.mistake
def first_vote_wins(trees: list[Node], samples: list, X: np.ndarray, y: np.ndarray) -> Any:
    """Your results match letting each row's first judge decide alone. All its judges must vote. If
    you count their votes in a dict, see that `+= 1` is not indented under "if this label is
    new"."""
    return error_if(lambda votes: votes[0], trees, samples, X, y)
