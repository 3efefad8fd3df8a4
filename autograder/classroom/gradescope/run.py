"""Marking one upload on Gradescope, and the results.json that Gradescope takes back.

Students see a result at once and may upload again, so even a bare score would tell them whether a
guess is right. Every score therefore waits until marks are published, and so does the total.
"""

import json
import pickle
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from autograder import exercise_data, storage
from autograder.classroom.assignment import Assignment, Notebook, Part
from autograder.classroom.course import Course
from autograder.classroom.intake.choosing import Choice, choose_notebooks
from autograder.classroom.intake.download import files_in_folder, with_zips_opened
from autograder.classroom.intake.other_files import OtherFiles
from autograder.classroom.intake.student_notebook import StudentNotebook
from autograder.classroom.marking.marker import AutoMarker
from autograder.classroom.marking.problems import typed_ids
from autograder.classroom.marks.mark import Mark
from autograder.classroom.marks.student_ids import Identity
from autograder.classroom.platforms.platform import NO_PLATFORM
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
COURSE = "source/course"
ASSIGNMENT = "assignment.pickle"
"""The assignment as nbgrader blanked it in the instructor's course, with its config and headers.
Only the cartlib in the same zip reads this file."""

ResultItem = dict[str, Any]
"""One item of the results, which Gradescope calls a test."""


def bundled_course(root: Path) -> tuple[Course, Assignment]:
    course = Course(root / COURSE)
    return course, pickle.loads((course.root / ASSIGNMENT).read_bytes())


def prepare_image(root: Path) -> None:
    """Fail the image's build, and not each upload, if the image can mark nothing."""
    runtime.fetch()  # Uploads may be marked on another machine, which may lack Landlock.
    AutoMarker(*bundled_course(root))


def write_results(root: Path) -> None:
    with TemporaryDirectory(dir=root / COURSE) as scratch, budget.within(SECONDS):
        results = mark_upload(root, Path(scratch))
    storage.write(root / "results" / "results.json", json.dumps(results))
    for reason in results["extra_data"]["needs_review"]:
        print(json.dumps(reason, ensure_ascii=False))  # Gradescope would obey a colour code.


def submitter_ids(root: Path) -> list[str]:
    """The student id, the address and its login, of each member of the group."""
    ids = []
    for user in json.loads((root / "submission_metadata.json").read_bytes()).get("users") or []:
        email = user.get("email") or ""
        ids += [str(user.get("sid") or ""), email, email.partition("@")[0]]
    return list(filter(None, ids))


def mark_upload(root: Path, scratch: Path) -> dict[str, Any]:
    (course, assignment), ids = bundled_course(root), submitter_ids(root)
    uploaded = files_in_folder(root / "submission")
    files = with_zips_opened(uploaded, scratch)
    choice = choose_notebooks(files, assignment)
    if choice.fault:
        return not_graded(choice.fault)
    # The folder's name stands for the id of a student who has typed none.
    student = storage.harmless([*ids, "unknown"][0])
    folder = scratch / "submitted" / storage.on_disk(student) / assignment.name
    for chosen in choice.chosen:
        storage.write(folder / f"{chosen.notebook}.ipynb", chosen.file.path.read_bytes())
        others = OtherFiles.of(course, assignment).beside(
            chosen.file, uploaded + files, NO_PLATFORM
        )
        for name, data in others.items():
            storage.write(folder / name, data)
    try:
        marker = AutoMarker(course, assignment)
    except Undecided as error:
        return not_graded(str(error))
    notices = [upload_notice(assignment, choice)]
    found = {chosen.notebook: StudentNotebook.read(chosen.file.path) for chosen in choice.chosen}
    for notebook in (notebook for notebook in assignment.notebooks if notebook.name in found):
        notices += id_notices(notebook, found[notebook.name], ids)
        notices += public_checks(notebook, found[notebook.name], marker.sandbox)
    result = marker.mark(folder)  # The budget remembers the runs on the public cases.
    identity = Identity(set(map(plain_id, ids)))
    if result.typed_id and not identity.owns(result.typed_id):
        doubt = _("The id `{id}` is not this student's on Gradescope.")
        identity = Identity(identity.ids, doubt.format(id=result.typed_id))
    mark = Mark(Receipt(student), assignment.max_score, result=result, identity=identity)
    parts = [part for part in assignment.parts if part.points]
    held = [part for part in parts if not part.is_manual and mark.automatic(part) is None]
    review = [f"{part.title}: {why_held(part, mark)}" for part in held]
    items = [*notices, *(part_item(part, mark) for part in parts)]
    return results_json(items, [*review, *result.concerns, *choice.concerns])


def results_json(items: list[ResultItem], review: list[str]) -> dict[str, Any]:
    """`review` is for the staff alone."""
    return {
        "score": round(sum(item.get("score", 0) for item in items), 4),
        "visibility": "after_published",
        "stdout_visibility": "hidden",
        "tests": items,
        "extra_data": {"needs_review": review},
    }


def shown_later(name: str, output: str, **more: Any) -> ResultItem:
    """An item that waits for the marks to be published. It is plain text unless `more` says not."""
    usual = {"name_format": "text", "output_format": "text", "visibility": "after_published"}
    return {"name": name, "output": output} | usual | more


def shown_at_once(name: str, output: str, is_good: bool, **more: Any) -> ResultItem:
    """An item that must not depend on a secret case, a hidden test or a right answer."""
    status = "passed" if is_good else "failed"
    return shown_later(name, output, visibility="visible", status=status, **more)


def not_graded(cause: str) -> dict[str, Any]:
    """Gradescope must be given a number, so the words say what its 0 means."""
    advice = _(
        "Nothing has been marked, and a 0 here is not your mark. "
        "Upload your notebook again, or ask your instructor."
    )
    told = shown_at_once(_("NOT GRADED"), f"{cause}\n\n{advice}", False, tags=["needs review"])
    name = _("{part}: NOT GRADED, needs review").format(part=_("Your upload"))
    return results_json([told, shown_later(name, cause)], [cause])


def part_item(part: Part, mark: Mark) -> ResultItem:
    """A part that waits for a person has no score, so that it cannot be read as 0 out of some."""
    if part.is_manual:
        answer = mark.result.answers.get(part.key) or mark.result.doubts.get(part.key, "")
        return shown_later(_("{part}: marked by hand").format(part=part.title), answer)
    if (score := mark.automatic(part)) is None:
        name = _("{part}: NOT GRADED, needs review").format(part=part.title)
        return shown_later(name, why_held(part, mark), tags=["needs review"])
    ruling, scores = mark.result.rulings[part.title], {"score": score, "max_score": part.points}
    if mark.may_see(part, ruling):
        return shown_later(part.title, ruling.html, output_format="html", **scores)
    text = _("The working is not shown, because it is not certain that `{id}` is your id.")
    return shown_later(part.title, text.format(id=ruling.id), **scores)


def why_held(part: Part, mark: Mark) -> str:
    if doubt := mark.doubt(part):
        return f"{doubt} {mark.worth(part)}"
    reason = mark.result.fault or mark.result.waiting.get(part.key)
    return reason or _("This part could not be marked automatically.")


def upload_notice(assignment: Assignment, choice: Choice) -> ResultItem:
    names = {chosen.notebook: chosen.file.name for chosen in choice.chosen}
    missing = [notebook.name for notebook in assignment.notebooks if notebook.name not in names]
    lines = [_("{name} was read.").format(name=name) for name in names.values()]
    lines += [_("{name}.ipynb is missing.").format(name=name) for name in missing]
    lines += [*choice.notes, _("Your marks show here once they are published.")]
    return shown_at_once(_("Your upload"), "\n".join(lines), not missing)


def id_notices(notebook: Notebook, found: StudentNotebook, ids: list[str]) -> Iterator[ResultItem]:
    """Notices about the student id in a notebook, while there is still time to correct it."""
    typed, has_problems = typed_ids(found.cells), any(part.kind for part in notebook.parts)
    if has_problems and not (len(typed) == 1 and plain_id(typed[0]) in map(plain_id, ids)):
        text = _(
            "Your problems are marked only if `my_id` has one of these: {ids}. "
            "Another id gets other numbers, so work them again after you change it."
        )
        yield shown_at_once(_("Your id"), text.format(ids=", ".join(ids)), False)


def public_checks(
    notebook: Notebook, found: StudentNotebook, sandbox: Sandbox
) -> Iterator[ResultItem]:
    """The verdicts of `check`. They come before the marks, so no secret case can affect them."""
    for name in notebook.exercises:
        try:
            report = Report.of(judge(found.program, exercise_data.bank(name), None, sandbox))
        except Undecided as error:
            report = Report(str(error), "failed")
        is_good, html = report.look == "passed", report._repr_html_()
        yield shown_at_once(f'check("{name}")', html, is_good, output_format="html")


if __name__ == "__main__":  # As the zip's two scripts run it.
    try:
        {"prepare": prepare_image, "mark": write_results}[sys.argv[1]](Path(sys.argv[2]))
    except UserError as error:
        sys.exit(str(error))
