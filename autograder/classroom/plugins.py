"""The classes that a course's nbgrader_config.py names, so that nbgrader's commands act as ours.

nbgrader still finds the files and writes the outputs. An exporter turns each file into its output.
"""

from functools import cached_property
from pathlib import Path
from typing import Any

import nbformat
from nbconvert.exporters import Exporter, HTMLExporter, NotebookExporter
from nbgrader.plugins import ExportPlugin
from rich.progress import Progress

from autograder import storage
from autograder.classroom.assignment import Assignment, read_assignment
from autograder.classroom.blanking import student_version
from autograder.classroom.course import Course
from autograder.classroom.gradebook.entries import Book
from autograder.classroom.marking.changed import mark_changed
from autograder.classroom.marking.marker import AutoMarker
from autograder.classroom.marking.own_tests import rehearsal
from autograder.classroom.marks.mark import Mark
from autograder.classroom.marks.whole_class import marks_of
from autograder.classroom.outline import OutlineQuestion, outline_of
from autograder.classroom.outputs.feedback import feedback
from autograder.classroom.outputs.formgrader import write_marked_notebooks
from autograder.classroom.reckoning import facts_of, show_in_gradebook
from autograder.classroom.release import handout
from autograder.classroom.text import as_csv
from autograder.classroom.withdrawals import opened
from cartlib.i18n import _

EXPORTED = (
    "assignment duedate timestamp student_id last_name first_name email "
    "raw_score late_submission_penalty score max_score note"
)

Converted = tuple[Any, Any]


def course_of(plugin: Any) -> Course:
    return Course(Path(plugin.parent.coursedir.root), plugin.parent.config)


def subject(exporter: Exporter, resources: Any) -> tuple[Course, str, str]:
    """The course, assignment and student of a notebook."""
    about = resources["nbgrader"]
    return course_of(exporter), about["assignment"], storage.from_disk(about["student"])


def is_first(exporter: Any, filename: str) -> bool:
    """nbgrader goes through a folder's notebooks in turn, and our work is for the whole folder."""
    return filename == exporter.parent.notebooks[0]


class Handout(NotebookExporter):
    """`nbgrader generate_assignment` also writes the packages that are needed, and the zip."""

    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> Converted:
        course, name, _student = subject(self, resources)
        with course.locked():
            notebook = student_version(course, name, Path(filename).stem)
            if is_first(self, filename):
                assignment, folder = read_assignment(course, name), course.folder("release", name)
                with handout.drafted(course, assignment) as draft:
                    rehearsal.require_gradable(course, assignment)
                    handout.write_needs(course, assignment, folder)
                    handout.write_zip(draft, folder)
        return f"{nbformat.writes(notebook)}\n", resources | {"output_extension": ".ipynb"}


class Grader(NotebookExporter):
    """`nbgrader autograde` asks the judge, and starts no kernel."""

    marker: AutoMarker | None = None

    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> Converted:
        course, name, student = subject(self, resources)
        shown = course.notebook("autograded", name, student, Path(filename).stem)
        # nbgrader makes a second pass, over the files that we have written.
        if is_first(self, filename):
            mark = self.mark(course, name, student)
            for text in filter(None, [*mark.concerns, mark.result.traceback]):
                self.log.warning("%s: %s", student, text)
        return shown.read_text(encoding="utf-8"), resources | {"output_extension": ".ipynb"}

    def mark(self, course: Course, name: str, student: str) -> Mark:
        """Classmates' marks may change too, if this student has typed the same id."""
        with opened(course, name) as book:
            if self.marker is None or self.marker.assignment.name != name:
                self.marker = AutoMarker(course, read_assignment(course, name))
            assignment = self.marker.assignment
            mark_changed(course, book, self.marker, [student], Progress(disable=True))
            facts = facts_of(course, assignment, book)
            with book.editing() as entries:
                marks = marks_of(facts, entries)
                changed = [m for m in marks if m.student == student or is_behind(assignment, m)]
                show_in_gradebook(assignment, changed)
            for mark in changed:
                write_marked_notebooks(course, assignment, mark)
        return next(mark for mark in marks if mark.student == student)


def is_behind(assignment: Assignment, mark: Mark) -> bool:
    """Does the gradebook have other scores for work that cartlib has marked?"""
    parts = assignment.graded if mark.result.rulings else []
    return any(mark.entry(part).auto_score != mark.automatic(part) for part in parts)


def marks_in(course: Course, assignment: Assignment) -> dict[str, Mark]:
    """The mark of each student who has handed in."""
    with course.gradebook() as gradebook:
        book = Book(gradebook, assignment.name)
        marks = marks_of(facts_of(course, assignment, book), book.read())
    return {mark.student: mark for mark in marks if mark.student}


class Feedback(HTMLExporter):
    """`nbgrader generate_feedback` writes cartlib's page."""

    @cached_property
    def known(self) -> dict[str, tuple[Assignment, list[OutlineQuestion], dict[str, Mark]]]:
        """The assignments that have been read so far, by name."""
        return {}

    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> Converted:
        course, name, student = subject(self, resources)
        if name not in self.known:
            found = read_assignment(course, course.assignment(name))
            self.known[name] = found, outline_of(course, found), marks_in(course, found)
        assignment, questions, marks = self.known[name]
        page = feedback(assignment, questions, marks[student])
        return page, resources | {"output_extension": self.file_extension}


class Export(ExportPlugin):
    """`nbgrader export`, with a blank score and a note where nbgrader would put a silent 0."""

    def export(self, gradebook: Any) -> None:
        course, rows = course_of(self), [EXPORTED.split()]
        names, ids = set(map(str, self.assignment)), set(map(str, self.student))
        students = [student for student in gradebook.students if not ids or student.id in ids]
        for assignment in gradebook.assignments:
            if names and assignment.name not in names:
                continue
            found = outcomes(course, assignment)
            gradebook.db.expire(assignment)  # Reading the source may have changed the points.
            missing = [None, None, None, None, _("No submission.")]
            for student in students:
                time, *scores, note = found.get(student.id, missing)
                who = [student.id, student.last_name, student.first_name, student.email]
                what = [assignment.name, assignment.duedate, time]
                rows.append([*what, *who, *scores, assignment.max_score, note])
        storage.write(Path(self.to or "grades.csv"), as_csv(rows))


def outcomes(course: Course, assignment: Any) -> dict[str, list[Any]]:
    """Each student's time, raw score, penalty, score and note. With no source, as last entered."""
    if assignment.submissions and course.notebook_names(assignment.name):
        marks = marks_in(course, read_assignment(course, assignment.name))
        return {student: outcome(mark) for student, mark in marks.items()}
    found = {}
    for work in assignment.submissions:
        raw, penalty = work.score, work.late_submission_penalty
        found[work.student_id] = [work.timestamp, raw, penalty, max(0.0, raw - penalty), ""]
    return found


def outcome(mark: Mark) -> list[Any]:
    if mark.score is None:
        return [mark.receipt.time, None, float(mark.penalty), None, mark.note]
    scores = sum(filter(None, mark.parts.values())), mark.penalty, mark.score
    return [mark.receipt.time, *map(float, scores), mark.note]
