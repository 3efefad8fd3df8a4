"""Where banks and questions come from: the exercise definitions or, in a handout, their export."""

import gzip
import json
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from autograder.judge.bank import Bank, Case, KnownMistake, Question
from autograder.judge.worker.values import RECORDS, decode, encode
from autograder.syllabus import LESSONS, exercises
from cartlib.i18n import _, get_language

PUBLIC_SEED = 0
EXPORT = Path(__file__).with_name("exercise_data.json.gz")

RECORDS |= {cls.__name__: cls for cls in (Bank, Case, KnownMistake)}


def is_handout() -> bool:
    return EXPORT.exists()


def bank(name: str, seed: int = PUBLIC_SEED) -> Bank:
    """An exercise's bank, in the current language."""
    return exported()["banks"][name] if is_handout() else built(name, seed, get_language())


@cache
def built(name: str, seed: int, _language: str) -> Bank:
    from autograder.exercises import exercise

    return exercise(name).bank(seed)


def checkable() -> list[str]:
    """The exercises that can be checked here."""
    return list(exported()["banks"]) if is_handout() else exercises()


def question(name: str) -> Question | None:
    if is_handout():
        return exported()["questions"].get(name)
    return next(filter(None, (questions(lesson).get(name) for lesson in LESSONS)), None)


def questions(lesson: str) -> dict[str, Question]:
    """A lesson's work-it-out questions, in the current language."""
    from autograder.exercises import defined_in

    return {name: translated_question(q) for name, q in defined_in(lesson, Question).items()}


def translated_question(question: Question) -> Question:
    wrong = {value: _(reply) for value, reply in question.wrong.items()}
    return replace(question, why=_(question.why), nudge=_(question.nudge), wrong=wrong)


def export(names: Iterable[str], lesson: str | None, package: Path) -> None:
    """Write exercises' public banks and a lesson's questions, as data, into a handout's package."""
    banks = {name: bank(name).in_full() for name in names}
    data = json.dumps(encode({"banks": banks, "questions": questions(lesson) if lesson else {}}))
    (package / EXPORT.name).write_bytes(gzip.compress(data.encode(), mtime=0))


@cache
def exported() -> dict[str, Any]:
    return decode(json.loads(gzip.decompress(EXPORT.read_bytes())))
