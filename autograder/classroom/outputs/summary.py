"""The closing summary of `cartlib grade`: the work taken in, the changes, and the next step."""

import os
from collections.abc import Iterable, Iterator

from autograder.classroom.intake.plan import Plan
from autograder.classroom.marks.mark import Mark
from autograder.classroom.outputs.outputs import Outputs
from autograder.classroom.outputs.report import state_counts
from autograder.classroom.records import Lines
from autograder.classroom.text import first_few, points
from cartlib.i18n import _

MAX_CONCERNS = 10


def summary(plan: Plan, marked: int, outputs: Outputs) -> Lines:
    """The summary of a run. `marked` is how many submissions were new or had changed."""
    marks = outputs.marks
    totals = _(", ").join(f"{count} {what}" for count, what in state_counts(marks) if count)
    text = _("New or changed submissions graded: {marked}. The class: {totals}.")
    changes = [_("Marks that have changed since the last run:"), *outputs.changes]
    styled: list[tuple[Iterable[object], str]] = [
        (taken_in(plan, outputs), ""),
        ([text.format(marked=marked, totals=totals or 0)], "bold"),
        ([*plan.notes, *outputs.notes], ""),
        (changes if outputs.changes else [], ""),
        (concerns(marks), "yellow"),
        (map(os.path.relpath, outputs.files), ""),
        (next_steps(plan, outputs), "bold"),
    ]
    return [(str(line), style) for lines, style in styled for line in lines]


def taken_in(plan: Plan, outputs: Outputs) -> Iterator[str]:
    """How the download and the sheet were understood."""
    if deliveries := plan.deliveries:
        text = _("The download: {platform}. Students in it: {count} ({ids}).")
        ids = first_few(delivery.id for delivery in deliveries)
        yield text.format(platform=plan.platform.title, count=len(deliveries), ids=ids)
    if sheet := plan.sheet:
        handed_in = [mark for mark in outputs.marks if mark.student]
        text = _(
            "The sheet: {name}. Marks go in “{column}”, out of {maximum}. "
            "Matched by “{ids}”: {matched} of the {count} who handed in; it lists {rows}."
        )
        maxima = sorted(set(sheet.maxima.values())) or [outputs.assignment.max_score]
        yield text.format(
            name=sheet.path.name,
            column=sheet.names[sheet.column],
            maximum=first_few(map(points, maxima)),
            ids=sheet.names[sheet.id_column],
            matched=sum(bool(sheet.rows_of(mark.receipt.id)) for mark in handed_in),
            count=len(handed_in),
            rows=len(sheet.students),
        )


def next_steps(plan: Plan, outputs: Outputs) -> Iterator[str]:
    if any(mark.is_pending for mark in outputs.marks):
        yield _(
            "Next: mark the written answers, in a copy of written.csv or in the formgrader "
            "(`jupyter lab`, then Nbgrader > Formgrader). Then run `cartlib grade {lesson}`, "
            "with `--marks FILE` for each copy. Pending marks stay off the sheet."
        ).format(lesson=outputs.assignment.name)
    if not any(mark.is_final for mark in outputs.marks):
        return
    if plan.sheet and plan.sheet.upload_steps:
        yield plan.sheet.upload_steps
    if outputs.unreached:
        text = _(
            "feedback.zip cannot reach these students, so send each their page from "
            "feedback/ by hand: {ids}."
        )
        yield text.format(ids=", ".join(outputs.unreached))


def concerns(marks: list[Mark]) -> Iterator[str]:
    found = [mark for mark in marks if mark.concerns]
    if found:
        yield _("These need your attention:")
    for mark in found[:MAX_CONCERNS]:
        yield f"  {mark.who}: " + " ".join(mark.concerns)
    if len(found) > MAX_CONCERNS:
        yield "  " + _("The report has {count} more.").format(count=len(found) - MAX_CONCERNS)
