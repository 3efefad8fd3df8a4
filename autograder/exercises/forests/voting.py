"""Counting the trees' votes."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.exercises.forests.voters import LABELS
from autograder.exercises.kit import Exercise, all_best, either
from cartlib import majority_class, majority_vote
from cartlib.i18n import _


def vote_cases(rng: np.random.Generator) -> Iterator[tuple[np.ndarray]]:
    for votes in (
        [["a"]],
        [["a", "b"]],
        [[1], [0], [0]],
        [[1], [2], [2]],
        [["a"], ["a"], ["b"]],
        [["no"], ["yes"]],
        [[-1], [-1], [1]],
        [[5], [7], [7]],
        [[0], [1], [2], [0]],
        [[0, 1], [0, 1], [1, 1]],
        [["no", "yes"], ["no", "yes"], ["yes", "no"]],
    ):
        yield (np.array(votes),)
    for k in range(24):
        labels = [*LABELS, [0, 2, 5, 9]][k % 5]
        yield (rng.choice(labels, size=([3, 5, 6, 9, 25, 15][k % 6], 2 + k // 2)),)
    # Many trees, of which the first mislead; many rows; and many classes with long names.
    yield (np.repeat([[0, 1], [1, 0]], [110, 260], axis=0),)
    yield (rng.choice([-1, 1000], size=(3, 300)),)
    names = np.char.add("Iris versicolor, variety ", list("ABCDEFGHIJKLMNO"))
    yield (np.array([rng.permutation(names), names, names]),)


def all_winners(votes: np.ndarray) -> list[Any]:
    tallies = [Counter(ballots) for ballots in votes.T.tolist()]
    return [all_best({label: -count for label, count in tally.items()}) for tally in tallies]


def vote_working(votes: np.ndarray) -> str:
    text = _("Each column holds the votes for one row. Those for row 0 are {votes}.")
    return text.format(votes=votes[:, 0].tolist()) if votes.size <= 12 else ""


MAJORITY_VOTE = Exercise(
    majority_vote,
    cases=vote_cases,
    accepted=all_winners,
    working=vote_working,
    hints=(
        "Hold one election for each row of the table. Where in `votes` are that row's ballots?",
        "`votes[:, i]` is every tree's vote for row i, and a loop over `votes.T` visits those "
        "columns in turn.",
        "For each column of `votes`, find its most frequent label: your `majority_class` does "
        "that. Collect the winners in order.",
    ),
)


@MAJORITY_VOTE.mistake
def one_winner_per_tree(votes: np.ndarray) -> list[Any]:
    """You find each tree's favourite label. A vote is among the trees, about one row of the table,
    so it runs down a column of `votes`."""
    return [either(majority_class(row), Counter(row).most_common(1)[0][0]) for row in votes]


@MAJORITY_VOTE.mistake
def one_winner_overall(votes: np.ndarray) -> Any:
    """You count all the votes together and give one label. Each row needs a winner of its own."""
    return majority_class(votes.ravel())


@MAJORITY_VOTE.mistake
def integer_votes(votes: np.ndarray) -> list[Any]:
    """Your count works only for integers from 0 up, as `np.bincount` does. Labels may also be
    words or negative numbers."""
    return [np.bincount(ballots).argmax() for ballots in either(votes, votes.astype(int)).T]


@MAJORITY_VOTE.mistake
def position_not_label(votes: np.ndarray) -> list[Any]:
    """You give the winner's position in a list of labels, which is what `argmax` finds. Look the
    label itself up."""
    return either(
        [np.unique(ballots, return_counts=True)[1].argmax() for ballots in votes.T],
        np.argmax([np.sum(votes == label, axis=0) for label in np.unique(votes)], axis=0),
    )


@MAJORITY_VOTE.mistake
def largest_label(votes: np.ndarray) -> list[Any]:
    """You pick the label that sorts last, however few votes it has. `max` of a dict or a Counter
    compares its keys, not its counts."""
    return [max(Counter(ballots)) for ballots in votes.T]


@MAJORITY_VOTE.mistake
def clipped_labels(votes: np.ndarray) -> np.ndarray:
    """Your winners are right, but some are cut short. A NumPy array of text has a fixed width:
    `np.apply_along_axis` takes it from the first result, and `dtype=str` makes it 1. Collect the
    winners in a list first."""
    return np.apply_along_axis(majority_class, 0, votes)


@MAJORITY_VOTE.variant(clipped_labels)
def clipped_to_one_letter(votes: np.ndarray) -> np.ndarray:
    winners = np.empty(votes.shape[1], dtype=votes.dtype.type)
    winners[:] = [majority_class(ballots) for ballots in votes.T]
    return winners


@MAJORITY_VOTE.mistake
def zero_one_labels(votes: np.ndarray) -> np.ndarray:
    """Your vote takes the labels to be 0 and 1, as a mean of the votes or a count of the 1s does.
    Labels may be any strings or integers, and there may be more than two. Count each label that
    occurs."""
    return either(
        np.mean(votes, axis=0) > 0.5,
        np.mean(votes, axis=0) >= 0.5,
        np.mean(votes, axis=0).round(),
        np.sum(votes == 1, axis=0) > np.sum(votes == 0, axis=0),
        np.sum(votes == 1, axis=0) >= np.sum(votes == 0, axis=0),
        np.mean(votes == 1, axis=0) > 0.5,
    ).astype(int)


@MAJORITY_VOTE.mistake
def first_vote_wins(votes: np.ndarray) -> np.ndarray:
    """The first tree's vote always wins. That happens when every label's count stays the same, as
    it does if `+= 1` is indented under "if this label is new". It must run for every vote."""
    return votes[0]
