"""A homework's source notebook: exercises and problems from any lessons, each standing alone."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from autograder.exercise_data import bank
from autograder.exercises import exercise, kinds
from autograder.notebooks import editions, problem_cells
from autograder.portable.first_cell import first_cell
from autograder.syllabus import before, exercises, functions, solved
from autograder.translated_code import translated_code
from cartlib.i18n import _

SOURCE = "homework"
"""The file beside the lessons' sources that holds the exercises' statements."""
PROBLEM_POINTS, PROBLEM_MINUTES = 1, 10
IMPORTS = """\
from collections.abc import Callable, Collection

import numpy as np

from autograder import check, hint
from cartlib import {names}"""
CORE = ("TOLERANCE", "Cost", "Label", "Limits", "MultiNode", "Node", "Split", "first_best")
"""The names in cartlib that the textbook's functions use, besides each other."""


@dataclass(frozen=True)
class Passage:
    """A homework's text about an exercise, a name that several exercises use, or how to work."""

    text: str
    minutes: int


def passages() -> dict[str, Passage]:
    """Each passage by the name of its exercise or class, in the current language."""
    cells = [cell for cell in editions.translated_cells(SOURCE) if "about" in cell.metadata]
    return {c.metadata.about: Passage(c.source, c.metadata.get("minutes", 0)) for c in cells}


def homework_notebook(name: str, chosen: Sequence[str], problems: Sequence[str]) -> NotebookNode:
    """A homework as nbgrader's source version, with the exercises in the course's order."""
    chosen = [other for other in exercises() if other in chosen]
    body, setup = list(sections(chosen)), editions.language_setup()
    code = "\n".join(cell.source for cell in body if cell.cell_type == "code")
    used = [word for word in passages() if word in CORE and re.search(rf"\b{word}\b", code)]
    cells = [new_markdown_cell(f"# {name}"), first_cell(name, True)]
    if chosen:
        cells += [new_markdown_cell(passages()[topic].text) for topic in ("exercises", "running")]
        cells += [new_code_cell(setup + IMPORTS.format(names=", ".join(CORE)))]
        cells += [new_markdown_cell(passages()[word].text) for word in used]
    cells += body
    if problems:
        cells += problem_cells.for_credit([kinds()[k] for k in problems], PROBLEM_POINTS, setup)
    editions.give_ids(cells)
    return new_notebook(cells=cells, metadata=editions.notebook_metadata(homework=name))


def sections(chosen: Sequence[str]) -> Iterator[NotebookNode]:
    """Each exercise, after any functions that it builds on and that the notebook still lacks."""
    defined = set(chosen)
    for name in chosen:
        yield new_markdown_cell(f"## `{name}`\n\n{passages()[name].text}")
        if given := [other for other in supplied_for(name, chosen) if other not in defined]:
            text = _("The next cell gives you {names} to build on. In a notebook, run it first.")
            yield new_markdown_cell(text.format(names=_(", ").join(f"`{n}`" for n in given)))
            sources = [solved(translated_code(functions()[other].source)) for other in given]
            yield new_code_cell("\n\n\n".join(sources))
            defined.update(given)
        yield from editions.exercise_cells(functions()[name], "graded")


def supplied_for(exercise_name: str, chosen: Sequence[str]) -> list[str]:
    """The textbook functions that an exercise builds on, other than the chosen exercises."""
    found: set[str] = set()
    waiting = [*called_by(exercise_name), *offered_for(exercise_name)]
    while waiting:
        if (name := waiting.pop()) not in found and name not in chosen:
            found.add(name)
            waiting += called_by(name)
    return [name for name in functions() if name in found]


def called_by(name: str) -> list[str]:
    """The earlier functions that a textbook function's code names."""
    nodes = ast.walk(ast.parse(functions()[name].source))
    return [node.id for node in nodes if isinstance(node, ast.Name) and node.id in before(name)]


def offered_for(name: str) -> list[str]:
    """The earlier functions that are arguments in an exercise's cases, or named in its texts."""
    words = re.findall(r"`(\w+)", f"{passages()[name].text} {exercise(name).hints[-1]}")
    allowed = set(before(name)) - set(exercise(name).answered_by)
    return [other for other in [*bank(name).passes, *words] if other in allowed]
