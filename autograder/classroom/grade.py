"""`cartlib grade`, `withdraw` and `restore`: each changes the store, and then derives the rest."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from rich.progress import Progress

from autograder.classroom import unchanged, withdrawals
from autograder.classroom.assignment import Assignment, read_assignment
from autograder.classroom.course import Course
from autograder.classroom.gradebook.entries import Book
from autograder.classroom.intake import filing
from autograder.classroom.intake.plan import GradeRequest, Plan, make_plan
from autograder.classroom.marking.changed import mark_changed
from autograder.classroom.marking.marker import AutoMarker
from autograder.classroom.marks.mark import Mark
from autograder.classroom.marks.whole_class import marks_of
from autograder.classroom.outputs.outputs import Outputs, write_outputs
from autograder.classroom.outputs.summary import summary
from autograder.classroom.reckoning import facts_of, show_in_gradebook
from autograder.classroom.records import KeptSheet, Ledger, Lines
from autograder.classroom.written_csv.reading import MarksFile, read_marks_file
from autograder.classroom.written_csv.taking import reminders, take_files
from autograder.classroom.written_csv.writing import written_answers
from cartlib.i18n import _


def grade(
    course: Course,
    name: str,
    request: GradeRequest,
    marks_files: list[Path],
    arguments: Sequence[object],
    progress: Progress,
) -> Lines:
    """Take in a download, mark it and write the outputs. Returns the summary.

    The download, the sheet and the sandbox are all checked before any submission is filed.
    """
    with withdrawals.opened(course, name) as book, scratch_folder(course) as scratch:
        remember = unchanged.start_watching(course, name, arguments)
        plan = make_plan(course, name, request, scratch)
        assignment = read_assignment(course, name)
        arriving = progress.track(plan.deliveries, description=_("Reading submissions"))
        filings = filing.read_work(course, assignment, arriving, scratch)
        files = [read_marks_file(path) for path in dict.fromkeys(marks_files)]
        marker = AutoMarker(course, assignment)
        course.store.save(name, plan.sheet.kept if plan.sheet else KeptSheet())
        plan.notes.extend(filter(None, [work.take_in() for work in filings]))
        marked = mark_changed(course, book, marker, withdrawals.students_of(course, book), progress)
        outputs = publish(course, assignment, book, files, progress)
        if not files and is_finished(outputs.marks, book):
            same = replace(outputs, changes=[])
            remember(summary(plan, 0, same), summary(Plan([], plan.sheet), 0, same))
    return summary(plan, marked, outputs)


def amend(
    course: Course, name: str, change: Callable[[Book, Assignment], None], progress: Progress
) -> Outputs:
    """Withdraw or restore some work, and bring the marks and the outputs up to date."""
    with withdrawals.opened(course, name) as book:
        assignment = read_assignment(course, name)
        change(book, assignment)
        withdrawals.catch_up(course, book)
        if students := withdrawals.students_of(course, book):
            mark_changed(course, book, AutoMarker(course, assignment), students, progress)
        return publish(course, assignment, book, [], progress)


def publish(
    course: Course,
    assignment: Assignment,
    book: Book,
    files: Sequence[MarksFile],
    progress: Progress,
) -> Outputs:
    """Enter the markers' files, and show the marks in the gradebook and in every output."""
    facts, ledger = facts_of(course, assignment, book), course.store.load(assignment.name, Ledger)
    with book.editing() as entries:
        marks, notes = marks_of(facts, entries), []
        if files:
            notes = take_files(files, written_answers(assignment, marks), ledger)
            marks = marks_of(facts, entries)
        show_in_gradebook(assignment, marks)
    course.store.save(assignment.name, ledger)
    notes += reminders(course.grades(assignment.name), ledger)
    outputs = write_outputs(course, facts, marks, progress)
    return replace(outputs, notes=[*outputs.notes, *notes])


def is_finished(marks: list[Mark], book: Book) -> bool:
    """Is there no result to try again, and has no marker changed the gradebook meanwhile?"""
    marks, now = [mark for mark in marks if mark.student], book.read()
    is_same = all(replace(now[m.student], name=m.entries.name) == m.entries for m in marks)
    return is_same and all(mark.result.digest for mark in marks)


@contextmanager
def scratch_folder(course: Course) -> Iterator[Path]:
    """A folder with a fixed name, so that the next run clears the files that a killed run left."""
    folder = course.root / ".unpacked"
    folder.mkdir(exist_ok=True)
    try:
        yield folder
    finally:
        shutil.rmtree(folder)
