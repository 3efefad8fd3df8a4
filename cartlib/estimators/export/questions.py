"""A node's questions as plain records, from which both the JSON and the SQL are written."""

from dataclasses import dataclass, field
from math import isnan

from cartlib.engine.questions import LEFT, NO_FEATURE, RIGHT, SURROGATES, Forks, Questions

SIDES = {LEFT: "left", RIGHT: "right"}


@dataclass(slots=True)
class NodeQuestion:
    """Asks if a column's value is missing, or is at most a threshold, or which list has it."""

    column: int
    missing: bool = False
    threshold: float | None = None
    flipped: bool = False
    """Do values up to the threshold go right?"""
    left: list[int] = field(default_factory=list)
    right: list[int] = field(default_factory=list)
    rest: bool = False
    """Does a category that is in neither list go right? If not, the category gets no answer."""


def questions_of(forks: Forks) -> dict[int, list[NodeQuestion]]:
    """Each inner node's split, and then its surrogates."""
    found = {t: [split] for t, split in asked_questions(forks.splits).items()}
    surrogates = asked_questions(forks.surrogates) if forks.surrogates else {}
    for q, surrogate in surrogates.items():
        questions = found[q // SURROGATES]
        if not questions[0].missing:  # Every row can say whether it has a gap.
            questions.append(surrogate)
    return found


def asked_questions(questions: Questions) -> dict[int, NodeQuestion]:
    """The questions that are asked, by their numbers."""
    asked = (questions.feature != NO_FEATURE).nonzero()[0]
    q = questions
    facts = (part[asked].tolist() for part in (q.feature, q.asks_gap, q.threshold, q.flipped))
    found, rests = {}, (questions.unlisted[asked] == RIGHT).tolist()
    for number, column, missing, threshold, flipped, rest in zip(
        asked.tolist(), *facts, rests, strict=True
    ):
        if missing:
            found[number] = NodeQuestion(column, missing=True)
        elif isnan(threshold):
            found[number] = NodeQuestion(column, rest=rest)
        else:
            found[number] = NodeQuestion(column, threshold=threshold, flipped=flipped)
    for entry in questions.listed.tolist():
        question, (code, side) = found[entry >> 32], divmod(entry & 0xFFFFFFFF, 2)
        (question.left if side == LEFT else question.right).append(code)
    return found
