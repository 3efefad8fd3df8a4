"""cartlib.db, which has a row for each submission and for each other record of an assignment."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, TypeVar

from autograder.classroom.records import Entries, LastRun, Receipt, Result, Submission
from autograder.errors import UserError
from cartlib.i18n import _

STORE = "cartlib.db"
SCHEMA = """
CREATE TABLE IF NOT EXISTS submissions (
    assignment TEXT, student TEXT, number INTEGER, state TEXT, is_moved INTEGER,
    receipt TEXT, set_aside TEXT, result TEXT,
    PRIMARY KEY (assignment, student, number)
);
CREATE UNIQUE INDEX IF NOT EXISTS one_counts ON submissions (assignment, student)
    WHERE state IN ('current', 'restored');
CREATE TABLE IF NOT EXISTS records (
    assignment TEXT, kind TEXT, record TEXT,
    PRIMARY KEY (assignment, kind)
);
"""

Record = TypeVar("Record")


@dataclass(frozen=True)
class Store:
    path: Path

    def submissions(self, assignment: str, student: str | None = None) -> list[Submission]:
        """An assignment's rows, or one student's, in order of student and then of age."""
        if student is None:
            return self.select("assignment = ?", assignment)
        return self.select("assignment = ? AND student = ?", assignment, student)

    def counting(self, assignment: str) -> dict[str, Submission]:
        """By student: the submission that counts."""
        return {row.student: row for row in self.submissions(assignment) if row.counts}

    def current(self, assignment: str, student: str) -> Submission:
        """The row that a student's files and gradebook entries belong to. It may be a new one."""
        rows = self.submissions(assignment, student)
        found = (row for row in rows if row.counts or not row.is_moved)
        number = max((row.number for row in rows), default=0) + 1
        return next(found, Submission(assignment, student, number, Receipt(student)))

    def unmoved(self, assignment: str) -> list[Submission]:
        return self.select("assignment = ? AND NOT is_moved", assignment)

    def with_set_aside(self, assignment: str) -> list[Submission]:
        return self.select("assignment = ? AND set_aside != ?", assignment, as_json(Entries()))

    def select(self, condition: str, *values: str) -> list[Submission]:
        query = f"SELECT * FROM submissions WHERE {condition} ORDER BY student, number"
        with self.transaction() as db:
            return [submission_from(*row) for row in db.execute(query, values)]

    def load(self, assignment: str, kind: type[Record]) -> Record:
        """An assignment's record of this kind, which is empty until one has been saved."""
        query = "SELECT record FROM records WHERE assignment = ? AND kind = ?"
        with self.transaction() as db:
            found = db.execute(query, (assignment, kind.__name__)).fetchone()
        return kind(**json.loads(found[0])) if found else kind()

    def save(self, assignment: str, *records: Any) -> None:
        """Store submissions and other records: all of them, or none."""
        with self.transaction() as db:
            erase = "DELETE FROM records WHERE assignment = ? AND kind = ?"
            db.execute(erase, (assignment, LastRun.__name__))
            for record in records:
                if isinstance(record, Submission):
                    db.execute("REPLACE INTO submissions VALUES (?,?,?,?,?,?,?,?)", row_of(record))
                else:
                    row = assignment, type(record).__name__, as_json(record)
                    db.execute("REPLACE INTO records VALUES (?,?,?)", row)

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path)) as db, db:
                db.executescript(SCHEMA)
                yield db
        except sqlite3.DatabaseError as error:
            text = _(
                "{path} cannot be used ({error}). See that the disk has room, and that the file "
                "is whole, not read-only and not open elsewhere. Then run this again."
            )
            raise UserError(text.format(path=self.path, error=error)) from error


def as_json(record: Any) -> str:
    return json.dumps(record and asdict(record))


def row_of(found: Submission) -> list[Any]:
    records = map(as_json, (found.receipt, found.set_aside, found.result))
    return [found.assignment, found.student, found.number, found.state, found.is_moved, *records]


def submission_from(
    assignment: str, student: str, number: int, state: Any, is_moved: int, *records: str
) -> Submission:
    receipt, set_aside, result = map(json.loads, records)
    row = Submission(assignment, student, number, Receipt(**receipt), result and Result(**result))
    row.state, row.is_moved, row.set_aside = state, bool(is_moved), Entries(**set_aside)
    return row
