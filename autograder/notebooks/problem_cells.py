"""The cells of an assignment's problems for credit: making them, and recognising them."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from autograder.exercises import exercise, kinds
from autograder.exercises.problem_kit import Kind
from autograder.problems.display import letter
from autograder.syllabus import exercises
from cartlib.i18n import _

MAX_PROBLEMS = 3
SHOWS = re.compile(r"""\bmy_problem\(\s*["'](\w+)""")
ANSWERS = re.compile(r"""\bmy_answers\(\s*["'](\w+)""")
"""SHOWS and ANSWERS find the name of a kind of problem in a cell's code."""


def with_problems(cells: list[NotebookNode], lesson: str, setup: str) -> list[NotebookNode]:
    """A lesson's cells, and then its problems."""
    chosen = list(kinds(lesson).values())[:MAX_PROBLEMS]
    if not chosen:
        return cells
    notice = _("**Problems that carry marks** come at the very end, after the recap.")
    ending = for_credit(chosen, points_each(lesson, len(chosen)), setup)
    return [cells[0], new_markdown_cell(notice), *cells[1:], *ending]


def for_credit(chosen: list[Kind], points: float, setup: str) -> Iterator[NotebookNode]:
    """The cells of some problems. A student may begin here, so the id's cell has the `setup` code.

    To nbgrader, the cell of a problem's answers is a manually graded answer with its points.
    """
    yield new_markdown_cell(introduction())
    yield new_code_cell(f'{setup}from autograder import my_id\n\nmy_id("")')
    for kind in chosen:
        marks = {"schema_version": 3, "grade_id": f"problem_{kind.name}", "locked": False}
        marks |= {"grade": True, "solution": True, "task": False, "points": points}
        yield new_markdown_cell(f"### {_(kind.title)}")
        yield new_code_cell(
            f'from autograder import my_answers, my_problem\n\nmy_problem("{kind.name}")'
        )
        yield new_code_cell(blank_answers(kind), metadata={"nbgrader": marks})


def points_each(lesson: str, count: int) -> float:
    """The points of one problem, in halves. Together they are about half the exercises' points."""
    return max(1, round(sum(exercise(name).points for name in exercises(lesson)) / count)) / 2


@cache
def blank_answers(kind: Kind) -> str:
    """The call of `my_answers` that a student fills in."""
    lines = [f"    {letter(k)}=...,\n" for k in range(len(kind.problem(0).questions))]
    return f'my_answers(\n    "{kind.name}",\n{"".join(lines)})'


def introduction() -> str:
    paragraphs = [
        "## " + _("For credit: problems with your own numbers"),
        _(
            "Work these by hand. They carry marks, and each answer earns its share. Your student "
            "id picks your numbers, so type it in the next cell before you start."
        ),
        _(
            "Put each answer in place of its three dots: a fraction such as `4/15`, a number with "
            'at least two significant digits such as `0.27`, a percentage in quotes such as `"27%"`'
            ", or arithmetic such as `1 - (2/5)**2`. Then run the cell to see how it is read. "
            "Whether it is right, you learn from your feedback."
        ),
    ]
    return "\n\n".join(paragraphs)


def kind_answered_in(cell: Mapping[str, Any]) -> str | None:
    """The kind of problem whose points this cell of a source or a handout carries, if any."""
    about, found = cell["metadata"].get("nbgrader", {}), ANSWERS.search(cell["source"])
    return found[1] if found and about.get("solution") and about.get("grade") else None
