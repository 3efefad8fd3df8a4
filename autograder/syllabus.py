"""The lessons in order, and the functions of each, read from cartlib's textbook."""

import ast
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cartlib

LESSONS = {
    "01_reading_a_tree": "reading",
    "02_regression_split": "regression",
    "03_gini": "classification",
    "04_growing": "growing",
    "05_id3_c45": "multiway",
    "06_pruning": "pruning",
    "07_choosing_a_subtree": "choosing",
    "08_real_tables": "tables",
    "09_forests": "forests",
    "10_speed": "speed",
    "11_rare_classes": "rare",
    "12_boosting": "boosting",
    "13_adaboost": "reweighting",
    "14_xgboost": "newton",
}
"""Each lesson's module name, which is the same in cartlib.textbook, cartlib.draw and
autograder.exercises."""

AUTOGRADER = Path(__file__).parent
LIBRARY = Path(cartlib.__file__).parent
SOLUTION = re.compile(r"### BEGIN \w+\n(.*?) *### END \w+", re.DOTALL)
WITHHELD = 'raise NotImplementedError("This function is left blank here.")'


@dataclass(frozen=True)
class Function:
    """A textbook function as students see it, without its `@checked` decorator."""

    name: str
    lesson: str
    source: str
    head: str
    """The signature and the docstring."""

    @property
    def is_withheld(self) -> bool:
        """Is this a generated cartlib, in which the function has no body?"""
        return WITHHELD in self.source

    @property
    def is_exercise(self) -> bool:
        return self.is_withheld or bool(SOLUTION.search(self.source))


@cache
def functions() -> dict[str, Function]:
    """Every textbook function, by name, in the order of the course."""
    found = {}
    for lesson, module in LESSONS.items():
        text = (LIBRARY / "textbook" / f"{module}.py").read_text(encoding="utf-8")
        lines = text.splitlines()
        for node in ast.parse(text).body:
            if isinstance(node, ast.FunctionDef):
                source = "\n".join(lines[node.lineno - 1 :]).partition("\n\n\n")[0]
                head = "\n".join(lines[node.lineno - 1 : node.body[0].end_lineno])
                found[node.name] = Function(node.name, lesson, source, head)
    return found


def exercises(lesson: str | None = None) -> list[str]:
    """The names of a lesson's exercises, or of all, in order."""
    return [f.name for f in functions().values() if f.is_exercise and lesson in (None, f.lesson)]


def withheld(names: Iterable[str]) -> list[str]:
    """The names of functions that are blank in this cartlib. Only a handout's has any."""
    return [name for name in names if name in functions() and functions()[name].is_withheld]


def solved(source: str) -> str:
    """A function's source without its solution markers."""
    return SOLUTION.sub(lambda found: found[1].strip(), source)


def before(name: str) -> list[str]:
    """The functions that the course has introduced before the named function."""
    names = list(functions())
    return names[: names.index(name)]
