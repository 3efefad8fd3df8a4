"""The marks that have changed since the last run, each with its reason.

A run is compared with the last one that finished, so it makes no difference who changed the
gradebook in between, or how many runs were killed.
"""

from collections.abc import Iterator
from dataclasses import asdict, astuple, dataclass, field
from datetime import datetime
from typing import Any

from autograder import storage
from autograder.classroom.assignment import Assignment
from autograder.classroom.course import Course
from autograder.classroom.intake.folder import StudentFolder
from autograder.classroom.marks.mark import Mark
from autograder.classroom.records import Standings
from autograder.classroom.text import points
from autograder.classroom.version import code_digest
from cartlib.i18n import _

HEADER = ["time", "student", "old", "new", "reason"]


@dataclass(frozen=True)
class Change:
    student: str
    """The id and the name."""
    old: str
    new: str
    reason: str

    def __str__(self) -> str:
        return f"  {self.student}: {self.old} → {self.new}. {self.reason}"


@dataclass
class Standing:
    """A student's mark, and everything that the mark comes from."""

    student: str
    score: str
    state: str
    """One of "final", "pending", "review" and "withdrawn"."""
    work: str = ""
    """A digest of the notebooks and the files beside them."""
    latest: str = ""
    """The fingerprint of the latest arrival, which may have been a broken one."""
    penalty: float = 0
    maxima: dict[str, float | None] = field(default_factory=dict)
    """Each part's points, by its title. The next two fields go by title too."""
    automatic: dict[str, float | None] = field(default_factory=dict)
    by_hand: dict[str, list[Any]] = field(default_factory=dict)
    id_doubt: str = ""
    code: str = ""
    """A fingerprint of the cartlib that gave the mark."""

    def __str__(self) -> str:
        words = {
            "pending": _("{score} so far").format(score=self.score),
            "review": _("needs review"),
            "withdrawn": _("no mark"),
        }
        return words.get(self.state, self.score)


def compare(
    course: Course, assignment: Assignment, marks: list[Mark]
) -> tuple[list[Change], Standings]:
    """The changes, and the record to store for the next run. A first mark is no change."""
    last, by_student = course.store.load(assignment.name, Standings), {m.student: m for m in marks}
    before = {id: Standing(**fields) for id, fields in last.students.items()}
    now = {id: Standing(old.student, "", "withdrawn", old.work) for id, old in before.items()}
    now |= {mark.student: standing(course, assignment, mark) for mark in marks}
    found = (change(before[id], now[id], by_student.get(id)) for id in sorted(before))
    changes, time = list(filter(None, found)), datetime.now().astimezone().isoformat(" ", "seconds")
    log = last.log + [[time, *astuple(change)] for change in changes]
    return changes, Standings({id: asdict(standing) for id, standing in now.items()}, log)


def standing(course: Course, assignment: Assignment, mark: Mark) -> Standing:
    folder = StudentFolder(course, assignment.name, mark.student)
    others = folder.other_digests(mark.receipt).items()
    entries = {part.title: mark.entry(part) for part in assignment.graded}
    return Standing(
        student=mark.who,
        score=points(mark.score),
        state="review" if mark.score is None else "final" if mark.is_final else "pending",
        work=storage.digest(*(path.read_bytes() for path in folder.notebooks), *others),
        latest=mark.receipt.history[-1].fingerprint if mark.receipt.history else "",
        penalty=mark.penalty,
        maxima={part.title: part.points for part in assignment.graded},
        automatic={title: entry.auto_score for title, entry in entries.items()},
        by_hand={
            title: [entry.manual_score, entry.extra_credit, entry.needs_manual_grade]
            for title, entry in entries.items()
            if entry.manual_score is not None or entry.extra_credit
        },
        id_doubt="" if mark.score is None else mark.identity.doubt,
        code=code_digest(),
    )


def change(old: Standing, new: Standing, mark: Mark | None) -> Change | None:
    """A doubt about which work counts is worth telling even if the mark is the same."""
    doubt = mark.receipt.doubt if mark and new.work != old.work else ""
    old_total, new_total = (points(sum(filter(None, s.maxima.values()))) for s in (old, new))
    is_rescaled = bool(old.maxima and new.score) and old_total != new_total
    if (old.score, old.state) == (new.score, new.state) and not (is_rescaled or doubt):
        return None
    why = list(reasons(old, new, mark)) or [_("Graded again.")]
    before, after = str(old), str(new)
    if is_rescaled and old.score:
        before, after = f"{before} / {old_total}", f"{after} / {new_total}"
    return Change(new.student, before, after, " ".join([*why, doubt]).strip())


def reasons(old: Standing, new: Standing, mark: Mark | None) -> Iterator[str]:
    if mark is None:
        yield _("Withdrawn.")
    elif old.state == "withdrawn":
        yield _("Restored.") if old.work == new.work else _("Resubmitted.")
    else:
        is_review = "review" in (old.state, new.state)
        is_resubmitted = old.work != new.work or (old.latest != new.latest and is_review)
        if is_resubmitted:
            is_restored = any(last.clock == "restored" for last in mark.receipt.history[-1:])
            yield _("Restored.") if is_restored else _("Resubmitted.")
        yield from reasons_by_part(old, new, is_resubmitted)
        if old.penalty != new.penalty:
            text = _("The late penalty went from {old} to {new}.")
            yield text.format(old=points(old.penalty), new=points(new.penalty))


def reasons_by_part(old: Standing, new: Standing, is_resubmitted: bool) -> Iterator[str]:
    repointed = differing(old.maxima, new.maxima)
    rejudged = [] if is_resubmitted else differing(old.automatic, new.automatic)
    if old.id_doubt != new.id_doubt:
        rejudged = [p for p in rejudged if None not in (old.automatic.get(p), new.automatic.get(p))]
        yield new.id_doubt or _("The id is no longer in doubt.")
    cause = _("Cases or tests changed: {parts}.")
    if old.code != new.code:
        cause = _("Marked again by another version of cartlib: {parts}.")
    by_hand = [p for p in differing(old.by_hand, new.by_hand) if is_by_hand(old, new, p)]
    for parts, text in [
        (repointed, _("Points changed: {parts}.")),
        ([p for p in rejudged if p not in repointed], cause),
        (by_hand, _("Marked by hand: {parts}.")),
    ]:
        if parts:
            yield text.format(parts=", ".join(parts))


def is_by_hand(old: Standing, new: Standing, part: str) -> bool:
    """Grading itself may flag a manual mark for a second look. A person makes any other change."""
    if part not in old.by_hand or part not in new.by_hand:
        return True
    (*old_marks, was_open), (*marks, is_open) = old.by_hand[part], new.by_hand[part]
    return marks != old_marks or (was_open and not is_open)


def differing(old: dict[str, Any], new: dict[str, Any]) -> list[str]:
    return [part for part in old | new if old.get(part) != new.get(part)]
