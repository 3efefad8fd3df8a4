"""The code and the exercises of the notebook or .py file that `cartlib check` is given."""

import tokenize
from dataclasses import dataclass
from pathlib import Path

from autograder.errors import UserError
from autograder.judge.reading.cells import CodeCell
from autograder.judge.reading.program import Program
from autograder.notebooks.saved import MAX_FILE_BYTES, SavedNotebook
from autograder.syllabus import exercises
from cartlib.i18n import _


@dataclass(frozen=True)
class AnswerFile:
    cells: list[CodeCell]
    exercises: list[str]
    """Every exercise of a notebook's lesson, or the exercises that a .py file defines."""
    language: str | None = None


def read_answers(path: Path) -> AnswerFile:
    if path.stat().st_size > MAX_FILE_BYTES:
        text = _("{path} is larger than {size} MB. Clear its outputs and save it again.")
        raise UserError(text.format(path=path, size=MAX_FILE_BYTES >> 20))
    answers = read_module(path) if path.suffix.lower() == ".py" else read_notebook(path)
    if not answers.exercises:
        text = _(
            "{path} defines no exercise. Give each function the name that it has in the lesson."
        )
        raise UserError(text.format(path=path))
    return answers


def read_module(path: Path) -> AnswerFile:
    try:
        with tokenize.open(path) as file:
            cells = [CodeCell(file.read())]
    except (ValueError, SyntaxError, LookupError) as error:
        text = _("{path} cannot be read as a .py file ({error}). Save it again, as UTF-8.")
        raise UserError(text.format(path=path, error=error)) from error
    return AnswerFile(cells, Program(cells).defined(exercises()))


def read_notebook(path: Path) -> AnswerFile:
    notebook = SavedNotebook.read(path)
    if notebook.damage:
        text = _(
            "{path} cannot be read. {damage} `cartlib check` takes a saved notebook or a .py file."
        )
        raise UserError(text.format(path=path, damage=notebook.damage))
    labels = {cell.label for cell in notebook.cells}
    names = [name for name in exercises() if f"check_{name}" in labels]  # A homework's.
    if notebook.lesson and (notebook.claimed or not names):
        names = exercises(notebook.lesson)
    return AnswerFile(notebook.code, names, notebook.language)
