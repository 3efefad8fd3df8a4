"""An assignment as it was set: its notebooks, and the parts of each that carry marks."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from autograder.classroom.blanking import exercises_in, lesson_in, remove_old_notebooks, versions
from autograder.classroom.course import Course
from autograder.classroom.likeness import Traits, traits_in
from autograder.classroom.records import GivenTexts, Result
from autograder.notebooks.problem_cells import kind_answered_in
from autograder.syllabus import LESSONS, exercises

Cells = Sequence[Mapping[str, Any]]


class Role(Enum):
    """A cell's purpose. The last four roles are nbgrader's own kinds."""

    EXERCISE = "the answer to one of a lesson's exercises"
    CHECK = "the cell that carries an exercise's points"
    PROBLEM = "the answers to a problem with the student's own numbers"
    CODE = "Autograded answer"
    TEST = "Autograded tests"
    WRITTEN = "Manually graded answer"
    TASK = "Manually graded task"


@dataclass(frozen=True)
class Part:
    """A cell that nbgrader keeps a mark or a comment for."""

    notebook: str
    id: str
    """nbgrader's id, which is unique only within a notebook."""
    key: str
    """The part's name in our records and outputs, which is unique within the assignment."""
    role: Role
    cell: dict[str, Any]
    """The cell as students got it."""
    question: str
    """The prose above the cell."""
    model: str
    """The cell's text in the instructor's notebook."""

    @property
    def points(self) -> float | None:
        about = self.cell["metadata"]["nbgrader"]
        return about["points"] if about.get("grade") or about.get("task") else None

    @property
    def title(self) -> str:
        """The name shown in outputs: an exercise's own name, and any other part's key."""
        return self.key.replace("check_", "", 1) if self.role == Role.CHECK else self.key

    @property
    def row(self) -> str:
        """The part's name among a student's entries in the gradebook."""
        return f"{self.notebook}/{self.id}"

    @property
    def is_manual(self) -> bool:
        return self.role in (Role.WRITTEN, Role.TASK)

    def work_in(self, result: Result) -> str:
        """The work that the part is marked on: the student's answer or, without one, their
        notes."""
        notes = result.notes.get(self.notebook, "") if self.is_manual else ""
        return result.answers.get(self.title) or notes

    @property
    def kind(self) -> str:
        """The kind of problem whose answers the cell holds, if any."""
        return kind_answered_in(self.cell) or ""


@dataclass(frozen=True)
class Notebook:
    """One of an assignment's notebooks."""

    name: str
    lesson: str | None
    """None for a homework, and for a notebook of the instructor's own."""
    cells: Cells
    """The cells as students got them."""
    parts: list[Part]
    source: Cells = ()
    """The same cells, with the solutions and the hidden tests."""
    rivals: dict[str, Traits] = field(default_factory=dict)
    """The course's other notebooks, which a student might hand in by mistake."""
    given_texts: Sequence[str] = ()
    """The text of every cell that the assignment's handouts have had, now or earlier."""

    @property
    def exercises(self) -> list[str]:
        """The lesson's exercises that carry marks. The instructor may have removed some."""
        return [part.id.removeprefix("check_") for part in self.parts if part.role == Role.CHECK]


@dataclass(frozen=True)
class Assignment:
    name: str
    notebooks: list[Notebook]

    @property
    def parts(self) -> list[Part]:
        return [part for notebook in self.notebooks for part in notebook.parts]

    @property
    def graded(self) -> list[Part]:
        return [part for part in self.parts if part.points is not None]

    @property
    def max_score(self) -> float:
        return sum(part.points or 0 for part in self.parts)


def read_assignment(course: Course, name: str) -> Assignment:
    """The assignment as the course's source has it now. This also brings the gradebook in step."""
    notebooks = []
    remove_old_notebooks(course, name)
    for stem in course.notebook_names(name):
        source, handout = (version.cells for version in versions(course, name, stem))
        lesson = lesson_in(course.notebook("source", name, name=stem))
        prefix = "" if stem == name else f"{stem}/"
        parts = list(parts_of(stem, lesson, prefix, handout, source))
        others = rivals(course, name, stem, bool(lesson))
        texts = course.store.load(name, GivenTexts).texts
        notebooks.append(Notebook(stem, lesson, handout, parts, source, others, texts))
    return Assignment(name, notebooks)


def rivals(course: Course, assignment: str, stem: str, is_lesson: bool) -> dict[str, Traits]:
    """Lessons are told from each other by their exercises, in whatever edition or language."""
    return {
        other if name == other else f"{name}/{other}": traits_in(
            course.notebook("source", name, name=other)
        )
        for name in course.assignment_names()
        for other in course.notebook_names(name)
        if (name, other) != (assignment, stem) and not (is_lesson and other in LESSONS)
    }


def parts_of(
    notebook: str, lesson: str | None, prefix: str, handout: Cells, source: Cells
) -> Iterator[Part]:
    models, question = {part_id(cell): cell["source"] for cell in source}, ""
    names = [*(exercises(lesson) if lesson else []), *exercises_in(handout)]
    for cell in handout:
        if id := part_id(cell):
            role = role_of(cell, names)
            yield Part(notebook, id, prefix + id, role, dict(cell), question, models.get(id, ""))
        elif cell["cell_type"] == "markdown":
            question = cell["source"]


def part_id(cell: Mapping[str, Any]) -> str | None:
    about = cell["metadata"].get("nbgrader", {})
    return about["grade_id"] if any(map(about.get, ("grade", "solution", "task"))) else None


def role_of(cell: Mapping[str, Any], exercise_names: list[str]) -> Role:
    about = cell["metadata"]["nbgrader"]
    if about.get("task"):
        return Role.TASK
    if kind_answered_in(cell):
        return Role.PROBLEM
    if about.get("solution") and about.get("grade"):
        return Role.WRITTEN
    if about.get("solution"):
        return Role.EXERCISE if about["grade_id"] in exercise_names else Role.CODE
    checks = [f"check_{name}" for name in exercise_names]
    return Role.CHECK if about["grade_id"] in checks else Role.TEST
