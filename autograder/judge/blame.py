"""The verdict of `check`, which says whose fault it is when a function calls earlier functions."""

from collections.abc import Callable

from autograder.judge.bank import Bank
from autograder.judge.explaining.formatting import quoted
from autograder.judge.reading.program import Program, import_of
from autograder.judge.reading.statements import StatementKind, statements
from autograder.judge.reading.student_code import Code
from autograder.judge.verdict import Judge, Verdict, as_written, not_started, on_reference
from autograder.syllabus import before, exercises, functions
from cartlib.i18n import _

Banks = Callable[[str], Bank | None]
"""From an exercise to its bank, if it can be checked here."""


def blaming_verdict(program: Program, judge: Judge, banks: Banks) -> Verdict:
    """A function must work in its own notebook, unless an earlier function is to blame."""
    name = judge.public.name
    if not program.is_started(name):
        return not_started(program, name)
    own = judge.best(program.readings(as_written(judge.public)))
    if own.status == "passed":
        return own.adding(stand_ins(program, own.code, name))
    called = [other for other in earlier_exercises(name) if other in own.code.own_functions]
    if not called or judge.broken(own.code):
        return own
    readings = list(program.readings(on_reference(judge.public)))
    passing = [reading for reading in readings if judge.passes(reading.code)]
    if not passing:
        called = [other for other in called if not may_be_namesake(other, own)]
    culprit = next((other for other in called if fails_as_called(own.code, banks(other))), None)
    if culprit and passing:
        text = _(
            "Your function is right when it calls cartlib's `{culprit}`. But here it calls your "
            'own `{culprit}`, which fails: run `check("{culprit}")`, and mend that function '
            "before you go on."
        )
        return judge.best(passing).adding(text.format(culprit=culprit))
    if culprit:
        return blamed(own, culprit)
    return own.adding(only_on_reference(own.code, called)) if passing else own


def earlier_exercises(name: str) -> list[str]:
    return [other for other in before(name) if functions()[other].is_exercise]


def may_be_namesake(other: str, caller: Verdict) -> bool:
    """Does this notebook define a function under another lesson's name? It may have another job."""
    binding = caller.code.binding(other)
    is_written_here = binding is not None and binding.kind != StatementKind.IMPORT
    return is_written_here and functions()[other].lesson != functions()[caller.name].lesson


def fails_as_called(code: Code, bank: Bank | None) -> bool:
    """Does this code's version of an earlier function fail?"""
    if bank is None:
        return False
    if bank.name not in code.uses:  # Only another function of my_cartlib calls this function.
        code = Code(statements(import_of(bank.name)), code.package)
    return not Judge(bank).passes(code)


def blamed(verdict: Verdict, culprit: str) -> Verdict:
    text = _(
        "`{name}` cannot be checked yet, because it calls your `{culprit}`, which does not pass. "
        'Run `check("{culprit}")`, and mend that first.'
    )
    text = text.format(name=verdict.name, culprit=culprit)
    return Verdict(verdict.name, "failed", text, code=verdict.code)


def only_on_reference(code: Code, called: list[str]) -> str:
    text = _(
        "Your function is right when it calls cartlib's {names}, but not when it calls your own, "
        "although yours passes too. So it counts on something that the earlier exercise did not "
        "ask for, such as the type of the answer, or that a list or an empty array is accepted."
    )
    direct = [name for name in called if name in code.uses] or called
    return text.format(names=quoted(direct))


def stand_ins(program: Program, code: Code, name: str) -> str:
    """A note, if the function passed on the reference's answer to an exercise of its lesson."""
    lesson = [other for other in exercises(functions()[name].lesson) if other in before(name)]
    blank = [other for other in program.defined(lesson) if other not in code.own_functions]
    used = [other for other in blank if other in code.uses and not program.is_started(other)]
    text = _("You have not started {names}, so your function ran on cartlib's.")
    return text.format(names=quoted(used)) if used else ""
