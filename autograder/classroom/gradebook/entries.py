"""Opening the gradebook, and reading and changing an assignment's marks as plain records."""

import os
import sysconfig
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from nbgrader.api import (
    Assignment,
    BaseCell,
    Comment,
    Grade,
    Gradebook,
    InvalidEntry,
    Notebook,
    Student,
    SubmittedAssignment,
    SubmittedNotebook,
)
from nbgrader.coursedir import CourseDirectory
from sqlalchemy.exc import DatabaseError, OperationalError
from sqlalchemy.orm import load_only

from autograder import storage
from autograder.classroom.records import Entries, Entry
from autograder.errors import UserError
from cartlib.i18n import _

COLUMNS = {
    Grade: ("auto_score", "manual_score", "extra_credit", "needs_manual_grade"),
    Comment: ("manual_comment",),
}
"""Where each field of an `Entry` is kept."""


@contextmanager
def open_gradebook(directory: CourseDirectory) -> Iterator[Gradebook]:
    """Open the gradebook. If it cannot be written, now or later, raise UserError."""
    scripts, path = sysconfig.get_path("scripts"), os.environ.get("PATH", "")
    if scripts not in path.split(os.pathsep):  # A new gradebook runs the `alembic` command.
        os.environ["PATH"] = os.pathsep.join([scripts, path])
    try:
        with Gradebook(directory.db_url, directory.course_id) as gradebook:
            yield gradebook
    except (DatabaseError, InvalidEntry) as error:
        cause = error if isinstance(error, DatabaseError) else error.__context__
        if type(cause) not in (DatabaseError, OperationalError):
            raise
        text = _(
            "The gradebook cannot be written to ({error}). See that the disk has room, and that "
            "gradebook.db is whole, not read-only and not open elsewhere. Then run this again."
        )
        raise UserError(text.format(error=getattr(cause, "orig", cause))) from error


def check_writable(gradebook: Gradebook) -> None:
    gradebook.db.connection().exec_driver_sql("UPDATE course SET id = id")
    gradebook.db.commit()


@dataclass(frozen=True)
class Book:
    """One assignment's part of an open gradebook."""

    gradebook: Gradebook
    assignment: str

    @property
    def due(self) -> datetime | None:
        return self.gradebook.db.query(Assignment.duedate).filter_by(name=self.assignment).scalar()

    def students(self) -> set[str]:
        return {student for (student,) in self.query(None, SubmittedAssignment.student_id)}

    def add_students(self, students: Collection[str]) -> None:
        """Give each student a submission, with no rows yet. Nothing is committed."""
        db, assignment = self.gradebook.db, self.gradebook.find_assignment(self.assignment)
        known = {id for (id,) in db.query(Student.id)}
        for id in sorted(set(students) - self.students()):
            if id not in known:
                db.add(Student(id=id))
            db.add(SubmittedAssignment(assignment_id=assignment.id, student_id=id))
        db.flush()

    def remove(self, student: str) -> None:
        if student in self.students():
            self.gradebook.remove_submission(self.assignment, student)

    def read(self, student: str | None = None) -> dict[str, Entries]:
        with self.editing(student) as entries:
            return entries

    @contextmanager
    def editing(self, student: str | None = None) -> Iterator[dict[str, Entries]]:
        """Everyone's entries, or one student's. The block's changes are saved in one commit."""
        works, notebooks, parts = self.works(student), self.notebooks(student), self.parts(student)
        found = {person.id: entries_of(work, person) for work, person in works}
        for id, name, row in notebooks:
            if row.flagged:
                found[id].flagged.append(name)
            if row.late_submission_penalty:
                found[id].penalties[name] = row.late_submission_penalty
        for id, name, cell, row in parts:
            entry = found[id].parts.setdefault(f"{name}/{cell}", Entry())
            copy_columns(COLUMNS[type(row)], row, entry)
        yield found
        for work, person in works:
            enter(found[person.id], work, person)
        for id, name, row in notebooks:
            row.flagged = name in found[id].flagged
            row.late_submission_penalty = found[id].penalties.get(name)
        for id, name, cell, row in parts:
            copy_columns(COLUMNS[type(row)], found[id].parts[f"{name}/{cell}"], row)
        self.gradebook.db.commit()

    # nbgrader sums a row's scores whenever the row is loaded, unless `load_only` stops it.

    def works(self, student: str | None) -> list[Any]:
        query = self.query(student, SubmittedAssignment, Student).join(SubmittedAssignment.student)
        times = load_only(SubmittedAssignment.timestamp, SubmittedAssignment.extension)
        return query.options(times, load_only(Student.first_name, Student.last_name)).all()

    def notebooks(self, student: str | None) -> list[Any]:
        wanted = SubmittedNotebook.flagged, SubmittedNotebook.late_submission_penalty
        return self.by_notebook(student, SubmittedNotebook).options(load_only(*wanted)).all()

    def parts(self, student: str | None) -> list[Any]:
        rows = []
        for table, columns in COLUMNS.items():
            query = self.by_notebook(student, BaseCell.name, table)
            query = query.join(table, table.notebook_id == SubmittedNotebook.id)
            query = query.join(BaseCell, BaseCell.id == table.cell_id)
            rows += query.options(load_only(*(getattr(table, name) for name in columns))).all()
        return rows

    def by_notebook(self, student: str | None, *wanted: Any) -> Any:
        query = self.query(student, SubmittedAssignment.student_id, Notebook.name, *wanted)
        return query.join(SubmittedAssignment.notebooks).join(SubmittedNotebook.notebook)

    def query(self, student: str | None, *wanted: Any) -> Any:
        query = self.gradebook.db.query(*wanted).select_from(SubmittedAssignment)
        query = query.join(SubmittedAssignment.assignment)
        query = query.filter(Assignment.name == self.assignment)
        return query if student is None else query.filter(SubmittedAssignment.student_id == student)


def copy_columns(columns: tuple[str, ...], source: Any, target: Any) -> None:
    for name in columns:
        setattr(target, name, getattr(source, name))


def entries_of(work: SubmittedAssignment, person: Student) -> Entries:
    return Entries(
        extension=work.extension.total_seconds() if work.extension else 0,
        time=work.timestamp.isoformat(" ") if work.timestamp else "",
        name=", ".join(filter(None, [person.last_name, person.first_name])),
    )


def enter(entries: Entries, work: SubmittedAssignment, person: Student) -> None:
    work.extension = timedelta(seconds=entries.extension) or None
    work.timestamp = datetime.fromisoformat(entries.time) if entries.time else None
    if entries.name and not (person.last_name or person.first_name):
        last, _comma, first = storage.harmless(entries.name).partition(",")
        person.last_name, person.first_name = last.strip(), first.strip()
