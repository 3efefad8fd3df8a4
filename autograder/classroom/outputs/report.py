"""The class report: who needs attention, what has changed, and how each question went."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import product

from markupsafe import Markup

from autograder.classroom.assignment import Assignment, Part
from autograder.classroom.marks.mark import Mark
from autograder.classroom.outputs.changes import Change
from autograder.classroom.outputs.outline import OutlineQuestion
from autograder.classroom.outputs.pages import counts, render
from autograder.classroom.records import Result
from autograder.classroom.text import points
from cartlib.i18n import _

MAX_MISTAKES = 3
BARS = 12


@dataclass
class Tally:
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

    def mean(self) -> str:
        if not self.scores:
            return ""
        mean = sum(self.scores) / len(self.scores)
        return _("mean {mean} of {points}").format(
            mean=points(mean), points=points(self.part.points)
        )


def tallies_for(questions: list[OutlineQuestion], marks: list[Mark]) -> list[Tally]:
    tallies = [
        Tally(part, question.heading, f"({number})" if len(question.graded) > 1 else "")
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
    tallies: list[Tally],
    changes: list[Change],
    copies: Markup,
) -> str:
    scores = [mark.score for mark in marks if mark.score is not None]
    words = {
        "title": _("Class report on {lesson}").format(lesson=assignment.name),
        "attention": _("Who needs your attention"),
        "nobody": _("Nobody."),
        "late": _("Late."),
        "more": _("{count} more"),
        "changes": _("Marks that have changed since the last run"),
        "spread": _("The spread of marks"),
        "axis": _(
            "Students by score, out of {points}. Answers that are still to be marked count as 0."
        ).format(points=points(assignment.max_score)),
        "mistakes": _("What to teach again"),
    }
    statuses = {
        "passed": _("with full marks"),
        "partial": _("with some marks"),
        "failed": _("with no marks"),
        "not_started": _("not started"),
        "pending": _("not marked yet"),
    }
    return render(
        "report.html",
        words=words,
        statuses=statuses,
        counts=counts(marks),
        concerns=by_concern(marks),
        late=[mark for mark in marks if mark.is_late],
        changes=changes,
        copies=copies,
        bars=histogram(scores, assignment.max_score),
        tallies=tallies,
        has_several_notebooks=len(assignment.notebooks) > 1,
    )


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
