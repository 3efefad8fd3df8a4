"""`cartlib grade`: from a download to marks, feedback and a report."""

import shutil
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from joblib import cpu_count
from nbgrader.api import Gradebook, Student
from rich.progress import Progress

from autograder import storage
from autograder.classroom import download, intake, pages, platforms
from autograder.classroom.assignment import Assignment
from autograder.classroom.course import Course
from autograder.classroom.marks import Mark, marks_csv, read_mark
from autograder.classroom.pool import spread
from autograder.classroom.sheet import Sent, Sheet
from autograder.errors import UserError
from cartlib.i18n import _

MARKS, FEEDBACK, REPORT = "marks.csv", "feedback.zip", "report.html"


@dataclass(frozen=True)
class Summary:
    marks: list[Mark]
    marked: int
    """How many submissions were new or had changed."""
    files: list[Path]


def grade(
    course: Course,
    lesson: str,
    source: Path,
    sheet_path: Path | None,
    column: str | None,
    progress: Progress,
) -> Summary:
    """The download, the sheet and the sandbox are all checked before any submission is filed."""
    with course.locked(), scratch_folder(course) as scratch:
        submissions = read_download(source, lesson, scratch)
        known = filter(None, (storage.load(p, intake.Receipt) for p in course.receipts(lesson)))
        origins = {s.id: str(s.platform) for s in submissions} | {r.id: r.platform for r in known}
        is_moodle = "moodle" in origins.values()
        sheet = Sheet(sheet_path, lesson, column, origins.keys(), is_moodle) if sheet_path else None
        assignment = Assignment(course, lesson)
        for submission in progress.track(submissions, description=_("Reading submissions")):
            intake.receive(course, lesson, submission, scratch)
        with course.gradebook() as gradebook:
            marked = mark_changed(assignment, gradebook, progress)
            marks, files = write_results(assignment, gradebook, sheet, progress)
    return Summary(marks, marked, files)


@contextmanager
def scratch_folder(course: Course) -> Iterator[Path]:
    """It has a fixed name, so that the next run clears what a killed one left."""
    folder = course.root / ".unpacked"
    folder.mkdir(exist_ok=True)
    try:
        yield folder
    finally:
        shutil.rmtree(folder)


def read_download(source: Path, lesson: str, scratch: Path) -> list[platforms.Submission]:
    files = download.files_in(source, scratch)
    found = platforms.submissions(
        files if source.is_dir() else platforms.unwrapped(files, lesson), lesson
    )
    if not found:
        raise UserError(_("There are no submissions in {path}.").format(path=source))
    return found


def mark_changed(assignment: Assignment, gradebook: Gradebook, progress: Progress) -> int:
    """Mark whatever is new or has changed, in this download or an earlier one."""
    course, lesson = assignment.course, assignment.lesson
    entered = {submission.student_id for submission in gradebook.assignment_submissions(lesson)}
    students = entered | {storage.from_disk(path.stem) for path in course.receipts(lesson)}
    notebooks = {
        student: course.notebook("submitted", lesson, student)
        for student in sorted(students)
        if student not in entered or not assignment.is_marked(student)
    }
    results = spread(assignment.marker.mark, notebooks, cpu_count())
    for student, result in progress.track(results, len(notebooks), description=_("Grading")):
        assignment.enter(gradebook, student, result)
    for submission in gradebook.assignment_submissions(lesson):
        assignment.penalise(gradebook, submission)
    return len(notebooks)


def write_results(
    assignment: Assignment, gradebook: Gradebook, sheet: Sheet | None, progress: Progress
) -> tuple[list[Mark], list[Path]]:
    """Write all of grades/ASSIGNMENT/ from the gradebook as it now stands."""
    course, paper = assignment.course, assignment.paper
    folder = course.grades(paper.lesson)
    submissions = sorted(gradebook.assignment_submissions(paper.lesson), key=lambda s: s.student_id)
    marks, tallies = [], {name: pages.Tally() for name in paper.exercises}
    with (
        storage.replacing(folder / FEEDBACK) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        for submission in progress.track(submissions, description=_("Writing feedback")):
            mark, result = read_mark(course, submission)
            page = pages.feedback(paper, mark, result)
            storage.write(course.feedback(paper.lesson, submission.student_id), page)
            archive.writestr(mark.receipt.feedback, page)
            marks.append(mark)
            for name, ruling in result.rulings.items() if mark.score is not None else ():
                tallies[name].add(ruling)
    filled = [write_sheet(assignment, sheet, marks)] if sheet else []
    for submission, mark in zip(submissions, marks, strict=False):
        enter_name(submission.student, mark.receipt.name)
    gradebook.db.commit()
    graded = [part.id for part in paper.parts if part.points is not None]
    storage.write(folder / MARKS, marks_csv(marks, graded))
    storage.write(folder / REPORT, pages.report(paper, marks, tallies))
    return marks, [folder / REPORT, folder / MARKS, *filled, folder / FEEDBACK]


def enter_name(student: Student, name: str) -> None:
    """Give the formgrader a name to show, unless it has one."""
    if name and not (student.last_name or student.first_name):
        last, _comma, first = storage.harmless(name).partition(",")
        student.last_name, student.first_name = last.strip(), first.strip()


def write_sheet(assignment: Assignment, sheet: Sheet, marks: list[Mark]) -> Path:
    """Write a filled copy of the sheet, under its own name unless that place is taken."""
    record = assignment.course.records(assignment.lesson) / "sent.json"
    sent = storage.load(record, Sent) or Sent()
    content = sheet.fill(marks, assignment.paper.max_score, sent)
    storage.save(record, sent)
    path = assignment.course.grades(assignment.lesson) / sheet.path.name
    if path.name.lower() == MARKS or path.resolve() == sheet.path.resolve():
        path = path.with_stem(f"{path.stem}-filled")
    storage.write(path, content)
    return path
