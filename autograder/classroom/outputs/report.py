"""The class report: who needs attention, what has changed, and how each question went."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import product

from markupsafe import Markup

from autograder.classroom.assignment import Assignment, Part
from autograder.classroom.marks.mark import Mark
from autograder.classroom.outline import OutlineQuestion
from autograder.classroom.outputs import TEMPLATES
from autograder.classroom.outputs.changes import Change
from autograder.classroom.records import Result
from cartlib.i18n import _

MAX_MISTAKES = 3
BARS = 12


@dataclass
class PartTally:
    """How a class did on one part, by the marks in the gradebook."""

    part: Part
    heading: Markup
    label: str
    """The words that tell the part from its question's other parts, if there are any."""
    statuses: Counter[str] = field(default_factory=Counter)
    scores: list[float] = field(default_factory=list)
    failures: list[list[str]] = field(default_factory=list)
    """For each student who lost marks, the known mistakes that they made."""
    explanations: dict[str, str] = field(default_factory=dict)

    def add(self, mark: Mark) -> None:
        result = mark.result
        score, ruling = mark.parts.get(self.part.key), result.rulings.get(self.part.title)
        status = status_of(self.part, score, result)
        self.statuses[status] += 1
        if score is not None:
            self.scores.append(score)
        if status in ("failed", "partial"):
            made = {reply: reply for reply in ruling.replies} if ruling else {}
            made |= {ruling.mistake: ruling.explanation} if ruling and ruling.mistake else {}
            self.failures.append(list(made))
            self.explanations = made | self.explanations

    def commonest(self) -> list[tuple[int, str]]:
        """The commonest mistakes with their explanations, and then all other failures together."""
        mistakes = Counter(name for made in self.failures for name in made)
        named = dict(mistakes.most_common(MAX_MISTAKES))
        top = [(count, self.explanations[name]) for name, count in named.items()]
        others = sum(named.keys().isdisjoint(made) for made in self.failures)
        return [*top, (others, _("Other wrong answers."))] if top and others else top

    def mean(self) -> float:
        return sum(self.scores) / len(self.scores)


def tallies_for(questions: list[OutlineQuestion], marks: list[Mark]) -> list[PartTally]:
    tallies = [
        PartTally(part, question.heading, f"({number})" if len(question.graded) > 1 else "")
        for question in questions
        for number, part in enumerate(question.graded, start=1)
    ]
    for tally, mark in product(tallies, marks):
        if mark.score is not None:
            tally.add(mark)
    return tallies


def status_of(part: Part, score: float | None, result: Result) -> str:
    ruling = result.rulings.get(part.title)
    if score is None:
        return "pending"
    if ruling and not part.points:  # The mark of a part with no points says nothing.
        return ruling.status
    if score >= (part.points or 0):
        return "passed"
    if score > 0:
        return "partial"
    is_blank = ruling.status == "not_started" if ruling else result.answers.get(part.title) == ""
    return "not_started" if is_blank else "failed"


def report(
    assignment: Assignment,
    marks: list[Mark],
    tallies: list[PartTally],
    changes: list[Change],
    copies: Markup,
) -> str:
    scores = [mark.score for mark in marks if mark.score is not None]
    return TEMPLATES.get_template("report.html").render(
        assignment=assignment,
        counts=state_counts(marks),
        concerns=by_concern(marks),
        late=[mark for mark in marks if mark.is_late],
        changes=changes,
        copies=copies,
        bars=histogram(scores, assignment.max_score),
        tallies=tallies,
    )


def state_counts(marks: list[Mark]) -> list[tuple[int, str]]:
    """How many marks are in each state, with the state's words."""
    return [
        (sum(mark.is_final for mark in marks), _("final")),
        (sum(mark.is_pending for mark in marks), _("with an answer still to mark")),
        (sum(mark.score is None for mark in marks), _("to review")),
        (sum(mark.is_late for mark in marks), _("late")),
    ]


def by_concern(marks: list[Mark]) -> list[tuple[str, list[Mark]]]:
    """Each concern once, with its students. Students with no mark come first."""
    groups = defaultdict(list)
    for mark in sorted(marks, key=lambda mark: mark.score is not None):
        if mark.concerns:
            groups[" ".join(mark.concerns)].append(mark)
    return list(groups.items())


def histogram(scores: list[float], max_score: float) -> dict[str, int]:
    """A bar for each whole score or, if there would be too many, for each range of them."""
    top = int(max([max_score, *scores]))
    width = top // (BARS + 1) + 1
    found = Counter(int(score) // width * width for score in scores)
    ranges = [(low, min(low + width - 1, top)) for low in range(0, top + 1, width)]
    return {str(low) if low == high else f"{low}–{high}": found[low] for low, high in ranges}
