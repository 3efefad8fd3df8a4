"""Each lesson's exercises: their cases, hints and known mistakes. Handouts never carry this."""

import importlib
from typing import TypeVar

from autograder.exercises.kit import Exercise
from autograder.judge.bank import Question
from autograder.syllabus import LESSONS, functions

Item = TypeVar("Item", Exercise, Question)


def defined_in(lesson: str, kind: type[Item]) -> dict[str, Item]:
    """A lesson's exercises or its questions, by name."""
    module = importlib.import_module(f"{__name__}.{LESSONS[lesson]}")
    return {item.name: item for item in vars(module).values() if isinstance(item, kind)}


def exercise(name: str) -> Exercise:
    return defined_in(functions()[name].lesson, Exercise)[name]
