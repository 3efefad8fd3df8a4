"""Answers written apart from the reference and the catalogued mistakes, a module to a lesson.

A function's name says what the judge must make of it:

    gini__right_with_fractions    passes
    gini__wrong_two_class_form    fails, and is diagnosed as `two_class_form`
    gini__unlisted_cubes          fails, and is not diagnosed
"""

import importlib
import re

from autograder.exercises.mistakes import as_answer
from autograder.judge.reading.program import Program
from autograder.syllabus import LESSONS, functions


def answers(exercise, kind):
    """The source of each answer of a kind, by the rest of its name."""
    module = importlib.import_module(f"{__name__}.{LESSONS[functions()[exercise].lesson]}")
    prefix = f"{exercise}__{kind}_"
    return {
        name.removeprefix(prefix): as_answer(function, exercise)
        for name, function in vars(module).items()
        if name.startswith(prefix)
    }


def type_in(notebook, sources):
    """Fill the blanks of a notebook with these sources, given by the names of their exercises."""
    for cell in notebook.cells:
        name = re.match(r"def (\w+)", cell.source) if cell.cell_type == "code" else None
        if name and name[1] in sources and not Program([cell.source]).is_started(name[1]):
            cell.source = sources[name[1]]
    return notebook
