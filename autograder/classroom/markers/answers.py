"""Each student's answer to each question that a person marks, as written.csv knows it."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from autograder import storage
from autograder.classroom.assignment import Assignment, Part, Role
from autograder.classroom.marks.mark import Mark
from autograder.classroom.records import Entry, Ledger


@dataclass(frozen=True)
class WrittenAnswer:
    assignment: str
    part: Part
    mark: Mark

    @property
    def student(self) -> str:
        return self.mark.student

    @property
    def entry(self) -> Entry:
        return self.mark.entry(self.part)

    @cached_property
    def id(self) -> str:
        """The answer's id. It starts with a letter, so that a spreadsheet leaves it alone."""
        return "w" + storage.digest(self.assignment, self.student, self.part.key)[:10]

    @property
    def text(self) -> str:
        return self.part.work_in(self.mark.result)

    @cached_property
    def version(self) -> str:
        """A digest that changes with the answer and with its points."""
        return storage.digest(self.text, float(self.part.points or 0))[:6]

    @property
    def is_pending(self) -> bool:
        return self.mark.counted(self.part) is None

    @property
    def is_outdated(self) -> bool:
        """Does the answer have a manual mark that no longer counts?"""
        return self.is_pending and self.entry.manual_score is not None


def answers_in(assignment: Assignment, marks: list[Mark]) -> list[WrittenAnswer]:
    """The answers, question by question, which is the fair order to mark them in."""
    parts = [part for part in assignment.parts if part.is_manual or part.role == Role.PROBLEM]
    return [
        WrittenAnswer(assignment.name, part, mark)
        for part in parts
        for mark in marks
        if mark.student
    ]


def is_edited(path: Path, ledger: Ledger) -> bool:
    return path.is_file() and storage.digest(path.read_bytes()) not in ledger.files


def kept_name(path: Path) -> Path:
    """The name under which written.csv is kept if a marker has filled it in without copying it."""
    return path.with_name(f"written-filled-{storage.digest(path.read_bytes())[:8]}.csv")
