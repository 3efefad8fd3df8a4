"""The closing summary of `cartlib grade`: the work taken in, the changes, and the next step."""

import os
from collections.abc import Iterator
from dataclasses import dataclass

from autograder.classroom.assignment import Assignment
from autograder.classroom.intake.plan import Plan
from autograder.classroom.marks.mark import Mark
from autograder.classroom.outputs.outputs import Outputs
from autograder.classroom.outputs.report import counts
from autograder.classroom.text import first_few, points
from cartlib.i18n import _

MAX_CONCERNS = 10

Line = tuple[str, str]
"""Text, and its style."""


@dataclass(frozen=True)
class RunSummary:
    assignment: Assignment
    plan: Plan
    outputs: Outputs
    marked: int
    """How many submissions were new or had changed."""
    left_out: list[str]
    """A note for each student whose work in the download was withdrawn."""

    def lines(self) -> Iterator[Line]:
        marks = self.outputs.marks
        yield from ((text, "") for text in self.taken())
        totals = _(", ").join(f"{count} {what}" for count, what in counts(marks) if count)
        text = _("New or changed submissions graded: {marked}. The class: {totals}.")
        yield text.format(marked=self.marked, totals=totals or 0), "bold"
        notes = [*self.plan.notes, *self.left_out, *self.outputs.notes]
        yield from ((note, "") for note in notes)
        if self.outputs.changes:
            yield _("Marks that have changed since the last run:"), ""
        yield from ((str(change), "") for change in self.outputs.changes)
        yield from ((text, "yellow") for text in concerns(marks))
        yield from ((os.path.relpath(path), "") for path in self.outputs.files)
        yield from ((text, "bold") for text in self.next_steps())

    def taken(self) -> Iterator[str]:
        deliveries, sheet = self.plan.deliveries, self.plan.sheet
        if deliveries:
            text = _("The download: {platform}. Students in it: {count} ({ids}).")
            ids = first_few(delivery.id for delivery in deliveries)
            yield text.format(platform=self.plan.platform.title, count=len(deliveries), ids=ids)
        if sheet:
            handed_in = [mark for mark in self.outputs.marks if mark.student]
            text = _(
                "The sheet: {name}. Marks go in “{column}”, out of {maximum}. "
                "Matched by “{ids}”: {matched} of the {count} who handed in; it lists {rows}."
            )
            maxima = sorted(set(sheet.maxima.values())) or [self.assignment.max_score]
            yield text.format(
                name=sheet.path.name,
                column=sheet.names[sheet.column],
                maximum=first_few(map(points, maxima)),
                ids=sheet.names[sheet.id_column],
                matched=sum(bool(sheet.rows_of(mark.receipt.id)) for mark in handed_in),
                count=len(handed_in),
                rows=len(sheet.students),
            )

    def next_steps(self) -> Iterator[str]:
        marks, sheet = self.outputs.marks, self.plan.sheet
        if any(mark.is_pending for mark in marks):
            yield _(
                "Next: mark the written answers, in a copy of written.csv or in the formgrader "
                "(`jupyter lab`, then Nbgrader > Formgrader). Then run `cartlib grade {lesson}`, "
                "with `--marks FILE` for each copy. Pending marks stay off the sheet."
            ).format(lesson=self.assignment.name)
        if not any(mark.is_final for mark in marks):
            return
        if sheet and sheet.upload_steps:
            yield sheet.upload_steps
        if self.outputs.unreached:
            text = _(
                "feedback.zip cannot reach these students, so send each their page from "
                "feedback/ by hand: {ids}."
            )
            yield text.format(ids=", ".join(self.outputs.unreached))


def concerns(marks: list[Mark]) -> Iterator[str]:
    found = [mark for mark in marks if mark.concerns]
    if found:
        yield _("These need your attention:")
    for mark in found[:MAX_CONCERNS]:
        yield f"  {mark.who}: " + " ".join(mark.concerns)
    if len(found) > MAX_CONCERNS:
        yield "  " + _("The report has {count} more.").format(count=len(found) - MAX_CONCERNS)
