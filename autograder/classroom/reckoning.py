"""Gathering the facts that marks depend on, and showing the marks in nbgrader's gradebook."""

import traceback
from functools import partial

from nbgrader.preprocessors import AssignLatePenalties

from autograder import storage
from autograder.classroom.assignment import Assignment
from autograder.classroom.course import Course
from autograder.classroom.gradebook.entries import Book
from autograder.classroom.marks.mark import Deadline, Mark
from autograder.classroom.marks.whole_class import Facts
from autograder.classroom.platforms import open_sheet
from autograder.classroom.records import KeptSheet, Receipt, Sent, Submission
from autograder.errors import UserError
from cartlib.i18n import _


def facts_of(course: Course, assignment: Assignment, book: Book) -> Facts:
    name, store = assignment.name, course.store
    unmarked = {id: Submission(name, id, 0, Receipt(id)) for id in book.students()}
    submissions = [row for _id, row in sorted((unmarked | store.counting(name)).items())]
    sheet = open_sheet(store.load(name, KeptSheet), name, [s.receipt.id for s in submissions])
    deadline = Deadline(book.due, partial(late_penalty, course, name))
    return Facts(assignment, submissions, deadline, sheet, store.load(name, Sent))


def late_penalty(
    course: Course, assignment: str, student: str, score: float, seconds: float
) -> float | None:
    """The points that the course's plugin for late work takes off a notebook's score."""
    try:
        step = AssignLatePenalties(config=course.config)
        step.init_plugin()
        penalty = step.plugin_inst.late_submission_penalty(student, score, seconds)
        return None if penalty is None else float(penalty)
    except Exception as error:
        storage.write(log := course.grades(assignment) / "errors.log", traceback.format_exc())
        text = _("The plugin for late work failed on {student}: {error!r}. See {path}.")
        raise UserError(text.format(student=student, error=error, path=log)) from error


def show_in_gradebook(assignment: Assignment, marks: list[Mark]) -> None:
    """Copy the derived scores and penalties into the entries, where the formgrader finds them."""
    for mark in marks:
        entries, receipt = mark.entries, mark.receipt
        entries.time, entries.name, entries.penalties = receipt.time, receipt.name, mark.penalties
        for part in assignment.graded:
            entry = mark.entry(part)
            entry.auto_score = mark.automatic(part)
            entry.needs_manual_grade = mark.parts.get(part.key) is None
