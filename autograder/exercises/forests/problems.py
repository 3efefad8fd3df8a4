"""Problems on out-of-bag votes, with fresh numbers for each seed."""

from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Any

from autograder.exercises.problem_kit import Blank, Draft, Kind, commas, require, typeset
from autograder.exercises.stories import class_story
from autograder.problems.problem import Sketch
from cartlib.i18n import _

TREES = 5


def tree_name(k: int) -> str:
    return _("tree {k}").format(k=k)


def word(label: bool) -> str:
    return _("yes") if label else _("no")


@dataclass(frozen=True)
class Ballot:
    """The trees' votes on one row."""

    row: int
    label: bool
    votes: list[bool]
    judges: list[int]
    """The numbers of the trees whose sample lacks the row."""

    @property
    def yes(self) -> int:
        """How many of the judges vote yes."""
        return sum(self.votes[tree - 1] for tree in self.judges)

    @property
    def wrong_votes(self) -> int:
        return len(self.judges) - self.yes if self.label else self.yes

    @property
    def is_wrong(self) -> bool:
        return 2 * self.wrong_votes > len(self.judges)

    def __str__(self) -> str:
        if not self.judges:
            return _("Row {row} is in every sample, so it is skipped.").format(row=self.row)
        text = _("Row {row}, out of bag for: {trees}. The vote is “{vote}”, {verdict}.")
        verdict = _("which is wrong") if self.is_wrong else _("which is right")
        vote = word(self.label != self.is_wrong)
        return text.format(
            row=self.row, trees=commas(map(tree_name, self.judges)), vote=vote, verdict=verdict
        )


def draw_ballot(rng: Random, row: int, samples: list[list[int]]) -> Ballot:
    """A full tree is right on its own sample, so only the judges err. Their vote never ties."""
    judges = [tree for tree, sample in enumerate(samples, 1) if row not in sample]
    label, chance = rng.random() < 0.5, rng.choice([0.2, 0.6])
    while True:
        erring = [tree for tree in judges if rng.random() < chance]
        if not judges or 2 * len(erring) != len(judges):
            votes = [label != (tree in erring) for tree in range(1, len(samples) + 1)]
            return Ballot(row, label, votes, judges)


@Kind
def oob_vote(rng: Random) -> Draft:
    """An out-of-bag vote, and the out-of-bag error."""
    story, rows = class_story(rng), range(1, rng.randint(8, 10) + 1)
    samples = [sorted(rng.choices(rows, k=len(rows))) for _tree in range(TREES)]
    ballots = [draw_ballot(rng, row, samples) for row in rows]
    divided = [ballot for ballot in ballots if 0 < ballot.yes < len(ballot.judges)]
    require(divided)
    names = [tree_name(k) for k in range(1, TREES + 1)]
    table: list[list[Any]] = [
        [_("row"), story.target.name, *names],
        *([ballot.row, word(ballot.label), *map(word, ballot.votes)] for ballot in ballots),
    ]
    text = _(
        "Five trees predict “{target}”. The table gives each row's true label, and each tree's "
        "vote on it. The trees were grown on these bootstrap samples of the rows:"
    )
    bags = [f"- {name}: {commas(sample)}" for name, sample in zip(names, samples, strict=True)]
    text = "\n".join([story.followed_by(text), "", *bags])
    blanks = [
        left_out_blank(samples, rng.randint(1, TREES)),
        vote_blank(rng.choice(divided)),
        oob_error_blank(ballots),
    ]
    return Draft(text, blanks, Sketch("bags", [samples, 1]), table)


def left_out_blank(samples: list[list[int]], tree: int) -> Blank:
    sample = samples[tree - 1]
    rows = [row for row in range(1, len(sample) + 1) if row not in sample]
    require(len(rows) >= 2)
    right = Fraction(len(rows), len(sample))
    why = _("Its sample lacks rows {rows}. That is {count} of {n}, or **{share}**.")
    return Blank(
        "left_out",
        _("What share of the rows is out of bag for tree {k}?").format(k=tree),
        right,
        why.format(rows=commas(rows), count=len(rows), n=len(sample), share=typeset(right)),
        _("Count the rows that are not in this tree's sample, and divide by all the rows."),
        (1 - right, _("That is the share that is in the sample. The others are out of bag.")),
        (len(rows), _("That is a number of rows. Divide it by the number of all the rows.")),
    )


def vote_blank(ballot: Ballot) -> Blank:
    right = Fraction(ballot.yes, len(ballot.judges))
    why = _("Trees {trees} never saw row {row}, and “yes” has {yes} of their votes: **{share}**.")
    return Blank(
        "vote",
        _("What share of the out-of-bag votes on row {row} is for “yes”?").format(row=ballot.row),
        right,
        why.format(
            trees=commas(ballot.judges), row=ballot.row, yes=ballot.yes, share=typeset(right)
        ),
        _("Find the trees whose sample lacks this row, and count their votes alone."),
        (
            Fraction(sum(ballot.votes), TREES),
            _("You let all the trees vote, even those that were grown on this row."),
        ),
        (ballot.label, _("Those are the trees whose sample holds the row. Ask the others.")),
        (1 - right, _("That is the share of the votes for “no”.")),
    )


def oob_error_blank(ballots: list[Ballot]) -> Blank:
    judged = [ballot for ballot in ballots if ballot.judges]
    wrong, wrong_votes = sum(b.is_wrong for b in judged), sum(b.wrong_votes for b in judged)
    right = Fraction(wrong, len(judged))
    why = _(
        "Let each row's judges vote.\n\n{rows}\n\nThe vote is wrong on {wrong} of the {n} "
        "judged rows: **{error}**."
    )
    lines = "\n".join(f"- {ballot}" for ballot in ballots)
    return Blank(
        "error",
        _("What is the out-of-bag error of this forest?"),
        right,
        why.format(rows=lines, n=len(judged), wrong=wrong, error=typeset(right)),
        _("For each row, find the trees whose sample lacks it, and let only those vote."),
        (
            Fraction(wrong, len(ballots)),
            _("Nobody can judge a row that is in every sample. Leave it out of the count."),
        ),
        (
            Fraction(sum(2 * b.wrong_votes > TREES for b in ballots), len(ballots)),
            _("That is the error when every tree votes, even on rows that it was grown on."),
        ),
        (
            Fraction(wrong_votes, sum(len(ballot.judges) for ballot in judged)),
            _("That counts single votes. Let each row's judges vote first, then count rows."),
        ),
        (1 - right, _("That is the share that is judged rightly.")),
    )
