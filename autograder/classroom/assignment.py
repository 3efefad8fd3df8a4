"""An assignment as it was set: its notebooks, and the parts of each that carry marks."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from typing import Any

from nbformat import NotebookNode

from autograder import storage
from autograder.classroom.blanking import before_and_after_blanking
from autograder.classroom.course import Course
from autograder.classroom.gradebook.cells import remove_other_notebooks
from autograder.classroom.records import GivenTexts, Result
from autograder.notebooks.problem_cells import kind_answered_in
from autograder.syllabus import LESSONS, exercises

Cells = Sequence[Mapping[str, Any]]
Traits = frozenset[str]
"""Digests of what a notebook holds, which show from which notebook a student started."""

DEFINED = re.compile(r"^(?:def|class) +(\w+)", re.MULTILINE)
COMMONPLACE = re.compile(r"^ *(?:import |from |%|raise NotImplementedError).*", re.MULTILINE)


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
        """The work that the part is marked on: the answer or, without one, the student's notes."""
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
    whole: NotebookNode
    """The instructor's notebook, with the solutions and the hidden tests."""
    handout: NotebookNode
    """The notebook as students got it."""
    prefix: str = ""
    """The start of each part's key. Empty in the notebook that is named like the assignment."""
    rivals: dict[str, Traits] = field(default_factory=dict)
    """The course's other notebooks, which a student might hand in by mistake."""
    given_texts: Sequence[str] = ()
    """The text of every cell that the assignment's handouts have had, now or earlier."""

    @property
    def cells(self) -> Cells:
        return self.handout.cells

    @property
    def source(self) -> Cells:
        return self.whole.cells

    @property
    def lesson(self) -> str | None:
        """The lesson that the notebook holds, under any name. A homework holds none."""
        named = self.whole.metadata.get("cartlib", {}).get("lesson")
        return next((name for name in (self.name, named) if name in LESSONS), None)

    @cached_property
    def parts(self) -> list[Part]:
        return list(parts_of(self))

    @cached_property
    def traits(self) -> Traits:
        return traits_of([*self.cells, *self.source])

    @property
    def has_own_tests(self) -> bool:
        return any(p.role == Role.TEST and p.cell["cell_type"] == "code" for p in self.parts)

    @property
    def exercises(self) -> list[str]:
        """The exercises that carry marks. The instructor may have removed some of a lesson's."""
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
    stems = course.notebook_names(name)
    with course.gradebook() as gradebook:
        remove_other_notebooks(course.store, gradebook, name, stems)
    versions = {stem: before_and_after_blanking(course, name, stem) for stem in stems}
    notebooks, texts = [], course.store.load(name, GivenTexts).texts
    for stem, (whole, handout) in versions.items():
        notebook = Notebook(stem, whole, handout, "" if stem == name else f"{stem}/", {}, texts)
        notebook.rivals.update(rivals_of(course, name, notebook))
        notebooks.append(notebook)
    return Assignment(name, notebooks)


def rivals_of(course: Course, assignment: str, notebook: Notebook) -> Iterator[tuple[str, Traits]]:
    """The course's other notebooks. Lessons are no rivals: their exercises tell them apart."""
    for name in course.assignment_names():
        for stem in course.notebook_names(name):
            is_same = (name, stem) == (assignment, notebook.name)
            if not (is_same or (notebook.lesson and stem in LESSONS)):
                # A damaged notebook must not stop another assignment.
                with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
                    rival = json.loads(course.notebook("source", name, name=stem).read_bytes())
                    yield stem if name == stem else f"{name}/{stem}", traits_of(rival["cells"])


def traits_of(cells: Iterable[Mapping[str, Any]]) -> Traits:
    """The cells' texts, nbgrader's ids for the cells, and the functions that the cells define."""
    found = []
    for cell in cells:
        text = "".join(cell.get("source") or "")
        found += [("name", name) for name in DEFINED.findall(text)]
        if words := COMMONPLACE.sub("", text).split():
            found.append(("text", " ".join(words)))
        with suppress(LookupError, TypeError):
            found.append(("id", str(cell["metadata"]["nbgrader"]["grade_id"])))
    return frozenset(map(storage.digest, found))


def parts_of(notebook: Notebook) -> Iterator[Part]:
    models, question = {part_id(cell): cell["source"] for cell in notebook.source}, ""
    names = exercises_in(notebook.cells) + (exercises(notebook.lesson) if notebook.lesson else [])
    for cell in notebook.cells:
        if id := part_id(cell):
            key, role = notebook.prefix + id, role_of(cell, names)
            yield Part(notebook.name, id, key, role, dict(cell), question, models.get(id, ""))
        elif cell["cell_type"] == "markdown":
            question = cell["source"]


def exercises_in(cells: Cells) -> list[str]:
    """The exercises, of any lessons, whose `check` cells carry points among these cells."""
    code = {part_id(cell): cell["source"] for cell in cells}
    return [
        name
        for name in exercises()
        if re.search(rf"""\bcheck\(\s*["']?{name}\b""", code.get(f"check_{name}", ""))
    ]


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
