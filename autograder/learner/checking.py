"""The work that `check` and `cartlib check` share: judge an exercise, and keep it if it passes."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from autograder import exercise_data, own_package
from autograder.judge.bank import Bank
from autograder.judge.blame import blaming_verdict
from autograder.judge.explaining.formatting import quoted
from autograder.judge.reading.program import Program, Reading, import_of
from autograder.judge.reading.statements import statements
from autograder.judge.reading.student_code import Code, mentioned
from autograder.judge.verdict import Judge, Verdict, as_written, on_reference
from autograder.syllabus import exercises
from cartlib.i18n import _

RULES = ("notebook_variable", "forbidden_import")
"""Slips that a kernel's objects can hide, and that no saved notebook gets away with."""


def check_exercise(program: Program, name: str, package: Path | None) -> Verdict:
    """Judge an exercise, and save a pass in `package`, the learner's my_cartlib, if any."""
    judge = Judge(exercise_data.bank(name))
    verdict = blaming_verdict(program, judge, bank_of)
    if verdict.status != "passed" or not (package or verdict.code.snapshot):
        return verdict
    modules = (
        as_module(reading.code, judge) for reading in readings_of_cells(program, judge.public)
    )
    if module := next(filter(None, modules), None):
        return save_and_recheck(verdict, module, package) if package else verdict
    if program.as_saved().is_started(name):
        from_source = judge.best(readings_of_cells(program, judge.public))
        if from_source.mistake in RULES:
            return from_source
    return without_source(verdict)


def bank_of(name: str) -> Bank | None:
    return exercise_data.bank(name) if name in exercise_data.checkable() else None


def readings_of_cells(program: Program, bank: Bank) -> Iterator[Reading]:
    """The readings of the function's cells, the shortest first: on my_cartlib, with no scratch."""
    saved = program.as_saved()
    for request in (replace(on_reference(bank), use_package=True), as_written(bank)):
        for cautious in (False, True):
            yield from saved.readings(replace(request, cautious=cautious))


def as_module(code: Code, judge: Judge) -> str | None:
    """The code's source, if the code passes with only the statements that run cleanly."""
    if not judge.passes(code):
        return None
    clean = replace(code, statements=tuple(judge.sound[code]))
    return clean.source if judge.passes(clean) else None


def without_source(verdict: Verdict) -> Verdict:
    """The verdict on a function that is right, but that the notebook's cells alone do not make."""
    text = _(
        "But your function needs something that the notebook's code does not make, such as a file "
        "or an `input()`, so it cannot be saved or graded. Put all that the function needs in "
        "the function's own cell."
    )
    if exercise_data.is_handout():
        heading = _("`{name}` is right in this kernel.").format(name=verdict.name)
        verdict = replace(verdict, status="failed", message=heading)
    return verdict.adding(text)


def save_and_recheck(verdict: Verdict, source: str, package: Path) -> Verdict:
    """Save a function, and check again the saved functions that call it."""
    name, old = verdict.name, own_package.sources(package)
    own_package.save(package, name, source)
    verdict, new = replace(verdict, is_saved=True), own_package.sources(package)
    later = exercises()[exercises().index(name) + 1 :] if old != new else []
    callers = [other for other in later if import_of(name) in new.get(other, "").splitlines()]
    broken = [other for other in callers if not passes_as_saved(other, new)]
    text = _(
        "Your saved {names} no longer passes now that it calls this new version. Go back and "
        "check {names} again."
    )
    return verdict.adding(text.format(names=quoted(broken)) if broken else "")


def passes_as_saved(name: str, package: dict[str, str]) -> bool:
    code = Code(statements(import_of(name)), mentioned(package, name))
    return Judge(exercise_data.bank(name)).passes(code)
