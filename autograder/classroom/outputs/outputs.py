"""All of grades/ASSIGNMENT/, and each student's folders under autograded/ and feedback/."""

import zipfile
from dataclasses import dataclass
from pathlib import Path

from rich.progress import Progress

from autograder import storage
from autograder.classroom.assignment import Assignment
from autograder.classroom.course import Course
from autograder.classroom.marks.mark import Mark
from autograder.classroom.marks.whole_class import Facts
from autograder.classroom.outline import outline_of
from autograder.classroom.outputs import changes, similar
from autograder.classroom.outputs.feedback import feedback, write_feedback
from autograder.classroom.outputs.filled_sheet import write_sheet
from autograder.classroom.outputs.formgrader import write_marked_notebooks
from autograder.classroom.outputs.report import report, tallies_for
from autograder.classroom.platforms import PLATFORMS
from autograder.classroom.records import PLAIN
from autograder.classroom.similarity.blanks import blanks_of
from autograder.classroom.similarity.matches import find_matches
from autograder.classroom.text import as_csv, points
from autograder.classroom.written_csv.writing import write_written_csv
from cartlib.i18n import _


@dataclass(frozen=True)
class Outputs:
    """The results of a run, for its summary."""

    assignment: Assignment
    marks: list[Mark]
    changes: list[changes.Change]
    files: list[Path]
    unreached: list[str]
    """The ids of the students whose feedback the platform's bulk upload would not deliver."""
    notes: list[str]


def write_outputs(course: Course, facts: Facts, marks: list[Mark], progress: Progress) -> Outputs:
    assignment, handed_in = facts.assignment, [mark for mark in marks if mark.student]
    folder, questions = course.grades(assignment.name), outline_of(course, assignment)
    for mark in progress.track(handed_in, description=_("Writing feedback")):
        write_marked_notebooks(course, assignment, mark)
        write_feedback(course, assignment, mark, feedback(assignment, questions, mark))
    sheet, notes = write_sheet(course, facts, marks)
    unreached = write_feedback_zip(course, assignment, handed_in)
    files = [folder / "report.html", folder / "marks.csv", *sheet, folder / "feedback.zip"]
    files += write_written_csv(course, assignment, marks)
    write_errors(folder / "errors.log", handed_in)
    matches = find_matches(blanks_of(assignment), list(map(similar.work_of, handed_in)))
    storage.write(files[1], marks_csv(assignment, marks, similar.similar_column(matches)))
    changed, standings = changes.compare(course, assignment, handed_in)
    tallies, copies = tallies_for(questions, marks), similar.similar_section(matches, marks)
    storage.write(files[0], report(assignment, marks, tallies, changed, copies))
    storage.write(folder / "changes.csv", as_csv([changes.HEADER, *standings.log]))
    course.store.save(assignment.name, standings)
    return Outputs(assignment, marks, changed, files, unreached, notes)


def marks_csv(assignment: Assignment, marks: list[Mark], similar: dict[str, str]) -> bytes:
    """The text of marks.csv. `similar` says, by student, whose work theirs closely matches."""
    parts = assignment.graded

    def row(mark: Mark) -> list[str]:
        scores = [points(mark.parts.get(part.key)) or "pending" for part in parts]
        totals = [points(mark.score), points(mark.max_score)]
        shown = [""] * len(parts) if mark.score is None else scores
        last = [mark.receipt.name, similar.get(mark.receipt.id, "")]
        return [mark.receipt.id, mark.status, *totals, mark.note, *shown, *last]

    header = ["student", "status", "score", "max_score", "note", *(p.title for p in parts), "name"]
    return as_csv([[*header, "similar"], *map(row, marks)])


def write_feedback_zip(course: Course, assignment: Assignment, marks: list[Mark]) -> list[str]:
    """Pack the pages for the platform's bulk upload. Returns the ids that it does not reach."""
    uses_platform = any(mark.receipt.platform != PLAIN for mark in marks)
    private, unreached = groups_with_unequal_marks(assignment, marks), []
    with (
        storage.replacing(course.grades(assignment.name) / "feedback.zip") as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as packed,
    ):
        for mark in marks:
            receipt, file = mark.receipt, None
            page = course.feedback(assignment.name, mark.student).read_text(encoding="utf-8")
            if receipt.group not in private:
                file = PLATFORMS[receipt.platform].feedback_file(receipt, page)
            if file:
                packed.writestr(*file)
            if not file or (uses_platform and receipt.platform == PLAIN):
                unreached.append(receipt.id)
    return unreached


def groups_with_unequal_marks(assignment: Assignment, marks: list[Mark]) -> set[str]:
    """A platform gives a group's files to all of its members, so these groups get none."""
    first: dict[str, object] = {}
    unequal = set()
    for mark in marks:
        comments = [mark.entry(part).manual_comment or "" for part in assignment.parts]
        shown, group = (mark.score, mark.parts, comments), mark.receipt.group
        if group and first.setdefault(group, shown) != shown:
            unequal.add(group)
    return unequal


def write_errors(path: Path, marks: list[Mark]) -> None:
    errors = [f"{mark.who}\n{mark.result.traceback}" for mark in marks if mark.result.traceback]
    if errors:
        storage.write(path, "\n".join(errors).encode(errors="replace"))
    else:
        path.unlink(missing_ok=True)
