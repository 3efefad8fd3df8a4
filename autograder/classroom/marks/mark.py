"""One student's mark: its parts, its penalty, its status, and its notes for the instructor."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime

from autograder.classroom.assignment import Assignment, Part, Role
from autograder.classroom.marks.student_ids import Identity
from autograder.classroom.records import Entries, Entry, Receipt, Result, Ruling, Submission
from autograder.classroom.text import points
from cartlib.i18n import _


@dataclass(frozen=True)
class Deadline:
    due: datetime | None = None
    penalty: Callable[[str, float, float], float | None] = lambda *_late_work: None
    """nbgrader's penalty, from a student, a notebook's score and the seconds that it is late."""

    def seconds_late(self, time: str, extension: float) -> float:
        if not (self.due and time):
            return 0
        return max(0, (datetime.fromisoformat(time) - self.due).total_seconds() - extension)


@dataclass
class Mark:
    """A row of marks.csv."""

    receipt: Receipt
    max_score: float
    score: float | None = None
    """The score so far, after any penalty. None if the submission needs review."""
    student: str = ""
    """The id in the gradebook. Empty for a student on the sheet who has handed in nothing."""
    result: Result = field(default_factory=lambda: Result(""))
    entries: Entries = field(default_factory=Entries)
    identity: Identity = field(default_factory=Identity)
    parts: dict[str, float | None] = field(default_factory=dict)
    """Each part's points, by its key. None if the mark is missing, out of range or outdated."""
    penalties: dict[str, float] = field(default_factory=dict)
    """The penalty for lateness, by notebook."""
    is_late: bool = False
    concerns: list[str] = field(default_factory=list)
    """The matters that the instructor should see to."""
    cells: dict[int, float | None] = field(default_factory=dict)
    """By row of the sheet: the final mark on the row's scale, or None to clear an earlier mark."""

    @property
    def status(self) -> str:
        return "needs_review" if self.score is None else "graded"

    @property
    def is_pending(self) -> bool:
        """Is there something left for a person to mark?"""
        return self.score is not None and None in self.parts.values()

    @property
    def is_final(self) -> bool:
        return self.score is not None and not self.is_pending

    @property
    def penalty(self) -> float:
        return sum(self.penalties.values())

    @property
    def who(self) -> str:
        return f"{self.receipt.id} {self.receipt.name}".strip()

    @property
    def note(self) -> str:
        notes = list(self.concerns)
        if self.is_pending:
            notes.append(_("Pending: part of it is still to be marked in the formgrader."))
        if self.is_late:
            notes.append(_("Late."))
        return " ".join([*notes, *self.receipt.notes])

    def entry(self, part: Part) -> Entry:
        return self.entries.parts.get(part.row, Entry())

    def automatic(self, part: Part) -> float | None:
        """The points that a part gets without a person. None if a person must mark it."""
        result = self.result
        if part.points and self.doubt(part):
            return None
        if ruling := result.rulings.get(part.title):
            if ruling.points is not None:
                return ruling.points
            return part.points if ruling.status == "passed" else 0
        is_blank = part.is_manual and result.answers.get(part.key) == ""
        is_sure = part.key not in result.doubts and (result.rulings or not result.fault)
        return 0 if (is_blank and is_sure) or not part.points else None

    def given(self, part: Part) -> float | None:
        """A part's manual mark or else its automatic one, without any extra credit."""
        manual = self.entry(part).manual_score
        return self.automatic(part) if manual is None else manual

    def is_by_hand(self, part: Part) -> bool:
        return self.entry(part).manual_score is not None and not self.is_outdated(part)

    def is_outdated(self, part: Part) -> bool:
        """Was the part marked by hand before its answer or its points changed?"""
        entry = self.entry(part)
        is_flagged = entry.needs_manual_grade and part.key in self.result.changed
        return is_flagged and entry.manual_score is not None

    def is_in_range(self, part: Part) -> bool:
        return 0 <= (self.given(part) or 0) <= (part.points or 0)

    def counted(self, part: Part) -> float | None:
        score = self.given(part)
        if score is None or self.is_outdated(part) or not self.is_in_range(part):
            return None
        return score + (self.entry(part).extra_credit or 0)

    def doubt(self, part: Part) -> str:
        """For a problem: why its points do not count until a person has looked."""
        if part.role != Role.PROBLEM:
            return ""
        ruling, doubts = self.result.rulings.get(part.key), [self.result.doubts.get(part.key, "")]
        if ruling and ruling.status != "not_started":
            doubts.insert(0, self.identity.doubt)
        return " ".join(doubts).strip()

    def worth(self, part: Part) -> str:
        """The points that a problem would earn if it were not held back."""
        if not (ruling := self.result.rulings.get(part.key)):
            return ""
        text = _("`{part}` would earn {points:g} of {most:g}.")
        return text.format(part=part.title, points=ruling.points, most=part.points)

    def may_see(self, part: Part, ruling: Ruling) -> bool:
        """A problem's ruling has the working for an id's numbers, which may be a classmate's."""
        if part.role != Role.PROBLEM or not ruling.id:
            return True
        is_settled = not self.identity.doubt or self.is_by_hand(part)
        return self.identity.owns(ruling.id) and is_settled


def mark_of(
    assignment: Assignment,
    submission: Submission,
    entries: Entries,
    identity: Identity,
    deadline: Deadline,
) -> Mark:
    receipt, student, parts = submission.receipt, submission.student, assignment.graded
    ungraded = _("It has not been graded. Run `cartlib grade` on it.")
    result = submission.result or Result("", ungraded)
    mark = Mark(receipt, assignment.max_score, None, student, result, entries, identity)
    mark.parts = {part.key: mark.counted(part) for part in parts}
    seconds = deadline.seconds_late(receipt.time, entries.extension)
    mark.is_late = receipt.is_late or seconds > 0
    for notebook in assignment.notebooks if seconds else ():
        score = sum(mark.parts.get(part.key) or 0 for part in notebook.parts)
        if penalty := min(max(0, deadline.penalty(student, score, seconds) or 0), score):
            mark.penalties[notebook.name] = penalty
    total = max(0, sum(filter(None, mark.parts.values())) - mark.penalty)
    mark.concerns = [*receipt.concerns, *result.concerns, *out_of_range(mark, parts)]
    fault = receipt.fault or result.fault
    if fault and any(mark.entry(part).manual_score is None for part in parts if part.points):
        mark.concerns += why_no_score(fault, result, total)
    else:
        mark.score = total
        mark.concerns += why_pending(mark, parts)
    return mark


def out_of_range(mark: Mark, parts: list[Part]) -> Iterator[str]:
    text = _(
        "`{part}` has a mark of {mark}, but is out of {points}. Correct it in the formgrader, "
        "where a bonus goes under extra credit."
    )
    for part in parts:
        if not mark.is_in_range(part):
            given, most = points(mark.given(part)), points(part.points)
            yield text.format(part=part.title, mark=given, points=most)


def why_no_score(fault: str, result: Result, total: float) -> Iterator[str]:
    yield fault
    if result.traceback:
        yield _("The details are in errors.log, beside the report.")
    if result.rulings:
        yield _("The earlier notebook and its {score} points are kept.").format(score=points(total))


def why_pending(mark: Mark, parts: list[Part]) -> Iterator[str]:
    """The reasons why parts still have no mark, each given once."""
    unmarked = [part for part in parts if mark.given(part) is None]
    yield from filter(None, dict.fromkeys(mark.result.waiting.get(part.key) for part in unmarked))
    held = defaultdict(list)
    for part in filter(mark.doubt, unmarked):
        held[mark.doubt(part)].append(mark.worth(part))
    yield from (" ".join([doubt, *worths]) for doubt, worths in held.items())
    text = _(
        "The answer has changed since `{part}` was marked by hand, or its points have. "
        "Resolve it in the formgrader."
    )
    yield from (text.format(part=part.title) for part in filter(mark.is_outdated, parts))
