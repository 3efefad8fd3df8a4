"""The marks of a whole class, and their places on its sheet."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from autograder.classroom.assignment import Assignment
from autograder.classroom.marks.mark import Deadline, Mark, mark_of
from autograder.classroom.marks.student_ids import identities
from autograder.classroom.platforms.sheet import Sheet
from autograder.classroom.records import Entries, Receipt, Sent, Submission
from autograder.classroom.text import points
from cartlib.i18n import _
from cartlib.numerals import float_in


@dataclass(frozen=True)
class Facts:
    """Everything that marks depend on, except the gradebook's entries."""

    assignment: Assignment
    submissions: list[Submission]
    """The submissions that count."""
    deadline: Deadline
    sheet: Sheet | None
    sent: Sent


def marks_of(facts: Facts, entries: Mapping[str, Entries]) -> list[Mark]:
    """A mark for each submission, and then one for each other student on the sheet."""
    assignment, ids = facts.assignment, identities(facts.submissions, facts.sheet)
    marks = [
        mark_of(assignment, s, entries.get(s.student, Entries()), ids[s.student], facts.deadline)
        for s in facts.submissions
    ]
    if facts.sheet:
        marks += place_on_sheet(marks, facts.sheet, facts.sent, assignment.max_score)
    return marks


def place_on_sheet(marks: list[Mark], sheet: Sheet, sent: Sent, max_score: float) -> list[Mark]:
    """Give each mark its rows. Returns a mark for each student who has handed in nothing."""
    by_row, absent = rows_of(sheet, marks), dict[str, Mark]()
    for k, id in sheet.students.items():
        nothing = Mark(Receipt(id), max_score, concerns=[_("No submission.")])
        mark = by_row.get(k) or absent.setdefault(id, nothing)
        mark.receipt = replace(mark.receipt, name=sheet.name_in(k) or mark.receipt.name)
        mark.is_late |= sheet.is_late(k)
        scale = sheet.maxima.get(k, max_score) / (max_score or 1)
        new = round((mark.score or 0) * scale, 2) if mark.is_final else None
        mark.concerns += sheet.concerns(k, new) if k in by_row else []
        new = None if new is None else sheet.accepted(k, new)
        fill(mark, k, new, sheet.rows[k][sheet.column], sent.values.get(mark.receipt.id, []))
        mark.concerns = list(dict.fromkeys(mark.concerns))
    handed_in = {mark.receipt.id for mark in marks}
    return [mark for id, mark in absent.items() if id not in handed_in]


def rows_of(sheet: Sheet, marks: list[Mark]) -> dict[int, Mark]:
    """Each row's mark. Of two ids that are spelt alike, the exact match gets the row."""
    by_row: dict[int, Mark] = {}
    exact = set(sheet.students.values())
    for mark in sorted(marks, key=lambda mark: mark.receipt.id not in exact):
        rows = [k for k in sheet.rows_of(mark.receipt.id) if k not in by_row]
        if sheet.is_one_student(rows):
            by_row |= dict.fromkeys(rows, mark)
        elif rows:
            mark.concerns.append(_("Several rows of the sheet have this id, so none was filled."))
        else:
            mark.concerns.append(_("Nobody on the sheet has this id."))
    return by_row


def fill(mark: Mark, k: int, new: float | None, old: str, ours: list[float]) -> None:
    """A cell is ours to change only if it is empty, or holds a mark that we once put there."""
    if new is None:
        if float_in(old) in ours:
            text = _(
                "The earlier mark, {old}, is off the sheet. If you uploaded it, remove it there."
            )
            mark.concerns.append(text.format(old=old))
            mark.cells[k] = None
    elif old in ("", "-") or float_in(old) in [*ours, new]:
        mark.cells[k] = new
    else:
        text = _("The sheet already says {old}, which was left. Clear that cell to get {new}.")
        mark.concerns.append(text.format(old=old, new=points(new)))
