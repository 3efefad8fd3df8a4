"""The program of the zip's two scripts: `python -m autograder.classroom.gradescope.run STEP
ROOT`."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from autograder import exercise_data, storage
from autograder.classroom.assignment import Assignment, Notebook, Part
from autograder.classroom.course import Course
from autograder.classroom.gradescope.bundle import bundled_assignment
from autograder.classroom.intake.choosing import Choice, choose
from autograder.classroom.intake.download import files_in_folder, with_zips_opened
from autograder.classroom.intake.student_notebook import StudentNotebook
from autograder.classroom.marking.marker import Marker
from autograder.classroom.marking.problems import typed_ids
from autograder.classroom.marks.mark import Mark
from autograder.classroom.marks.student_ids import Identity
from autograder.classroom.platforms.gradescope import (
    Test,
    entry,
    not_graded,
    notice,
    results,
    submitter_ids,
)
from autograder.classroom.records import Receipt
from autograder.errors import Undecided, UserError
from autograder.judge.report import Report
from autograder.judge.running import budget
from autograder.judge.running.sandboxes import Sandbox
from autograder.judge.verdict import judge
from autograder.judge.wasm import runtime
from autograder.problems.variants import plain_id
from cartlib.i18n import _

SECONDS = 8 * 60
"""The time for running one upload's code. By default Gradescope gives up after 10 minutes."""


def prepare(root: Path) -> None:
    """Fail the image's build, and not each upload, if the image can mark nothing."""
    runtime.fetch()  # Uploads may be marked on another machine, which may lack Landlock.
    course = Course(root / "source" / "course")
    Marker.of(course, bundled_assignment(course))


def mark(root: Path) -> None:
    course = Course(root / "source" / "course")
    ids = submitter_ids(json.loads((root / "submission_metadata.json").read_bytes()))
    with TemporaryDirectory(dir=course.root) as scratch, budget.within(SECONDS):
        found = mark_upload(course, root / "submission", ids, Path(scratch))
    storage.write(root / "results" / "results.json", json.dumps(found))
    for reason in found["extra_data"]["needs_review"]:
        print(json.dumps(reason, ensure_ascii=False))  # Gradescope would obey a colour code.


def mark_upload(course: Course, upload: Path, ids: list[str], scratch: Path) -> dict[str, Any]:
    assignment = bundled_assignment(course)
    choice = choose(with_zips_opened(files_in_folder(upload), scratch), assignment)
    if choice.fault:
        return not_graded(choice.fault)
    # The marker takes the folder's name for the id of a student who has typed none.
    student = storage.harmless([*ids, "unknown"][0])
    folder = scratch / "submitted" / storage.on_disk(student) / assignment.name
    for chosen in choice.chosen:
        storage.write(folder / f"{chosen.notebook}.ipynb", chosen.file.path.read_bytes())
    try:
        marker = Marker.of(course, assignment)
    except Undecided as error:
        return not_graded(str(error))
    notices = [receipt(assignment, choice)]
    found = {chosen.notebook: StudentNotebook.read(chosen.file.path) for chosen in choice.chosen}
    for notebook in (notebook for notebook in assignment.notebooks if notebook.name in found):
        notices += id_notices(notebook, found[notebook.name], ids)
        notices += public_checks(notebook, found[notebook.name], marker.sandbox)
    result = marker.mark(folder)  # The budget remembers the runs on the public cases.
    result.concerns += choice.concerns
    doubt = _("The id `{id}` is not this student's on Gradescope.").format(id=result.typed_id)
    is_own = not result.typed_id or is_among(result.typed_id, ids)
    identity = Identity(set(map(plain_id, ids)), "" if is_own else doubt)
    marked = Mark(Receipt(student), assignment.max_score, result=result, identity=identity)
    return results_for(assignment, marked, notices)


def results_for(assignment: Assignment, mark: Mark, notices: list[Test]) -> dict[str, Any]:
    parts = [part for part in assignment.parts if part.points]
    held = [p for p in parts if not p.is_manual and mark.automatic(p) is None]
    review = [f"{part.title}: {why_held(part, mark)}" for part in held]
    entries = [part_entry(part, mark) for part in parts]
    return results([*notices, *entries], [*review, *mark.result.concerns])


def part_entry(part: Part, mark: Mark) -> Test:
    """A part that waits for a person has no score, so that it cannot be read as 0 out of some."""
    if part.is_manual:
        name = _("{part}: marked by hand").format(part=part.title)
        return entry(
            name, mark.result.answers.get(part.key) or mark.result.doubts.get(part.key, "")
        )
    score = mark.automatic(part)
    if score is None:
        name = _("{part}: NOT GRADED, needs review").format(part=part.title)
        return entry(name, why_held(part, mark), tags=["needs review"])
    ruling = mark.result.rulings[part.title]
    html = ruling.html if mark.may_see(part, ruling) else ""
    return entry(part.title, html, output_format="html", score=score, max_score=part.points)


def why_held(part: Part, mark: Mark) -> str:
    if doubt := mark.doubt(part):
        return f"{doubt} {mark.worth(part)}"
    reason = mark.result.fault or mark.result.waiting.get(part.key)
    return reason or _("It could not be marked automatically.")


def is_among(id: str, ids: list[str]) -> bool:
    return plain_id(id) in map(plain_id, ids)


def receipt(assignment: Assignment, choice: Choice) -> Test:
    names = {chosen.notebook: chosen.file.name for chosen in choice.chosen}
    missing = [notebook.name for notebook in assignment.notebooks if notebook.name not in names]
    lines = [_("{name} was read.").format(name=name) for name in names.values()]
    lines += [_("{name}.ipynb is missing.").format(name=name) for name in missing]
    lines += [*choice.notes, _("Your marks show here once they are published.")]
    return notice(_("Your upload"), "\n".join(lines), not missing)


def id_notices(notebook: Notebook, found: StudentNotebook, ids: list[str]) -> Iterator[Test]:
    """Notices about the student id in a notebook, while there is still time to correct it."""
    typed, has_problems = typed_ids(found.cells), any(part.kind for part in notebook.parts)
    if has_problems and not (len(typed) == 1 and is_among(typed[0], ids)):
        text = _(
            "Your problems are marked only if `my_id` has one of these: {ids}. "
            "Another id gets other numbers, so work them again after you change it."
        )
        yield notice(_("Your id"), text.format(ids=", ".join(ids)), False)


def public_checks(notebook: Notebook, found: StudentNotebook, sandbox: Sandbox) -> Iterator[Test]:
    """The verdicts of `check`. They come before the marks, so no secret case can affect them."""
    for name in notebook.exercises:
        try:
            report = Report.of(judge(found.program, exercise_data.bank(name), None, sandbox))
        except Undecided as error:
            report = Report(str(error), "failed")
        is_good, html = report.look == "passed", report._repr_html_()
        yield notice(f'check("{name}")', html, is_good, output_format="html")


if __name__ == "__main__":
    try:
        {"prepare": prepare, "mark": mark}[sys.argv[1]](Path(sys.argv[2]))
    except UserError as error:
        sys.exit(str(error))
