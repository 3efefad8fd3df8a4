"""Why a function fails: a known mistake, or a slip that any exercise allows. Never a guess."""

import ast
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from autograder.judge.bank import Bank, Known
from autograder.judge.calls import Outcome
from autograder.judge.extract import Code
from autograder.judge.matching import matches, settled
from autograder.judge.statements import Kind, Statement
from autograder.judge.values import CRASH, FORBIDDEN, REREADS, TIMEOUT, WITHHELD, Opaque, Raised
from cartlib.i18n import _

AGREEMENT = 0.9
"""A mistake must give the student's answer in this share of the cases that either gets wrong.
The rest is room for ties among wrong answers."""


@dataclass(frozen=True)
class Diagnosis:
    name: str
    explanation: str
    case: int | None = None
    """The smallest case that shows it, where a smaller one may fail for another reason."""


@dataclass(frozen=True)
class Trial:
    """A student's code, and how it fared on the cases of a bank that it got to."""

    code: Code
    bank: Bank
    outcomes: list[Outcome]

    @cached_property
    def answers(self) -> list[Any]:
        pairs = zip(self.bank.cases, self.outcomes, strict=False)
        return [self.bank.judged(case, outcome.answer) for case, outcome in pairs]

    @cached_property
    def wrong(self) -> list[int]:
        """The cases with a wrong answer."""
        pairs = enumerate(zip(self.bank.cases, self.answers, strict=False))
        return [k for k, (case, answer) in pairs if not self.agrees(k, case.right, answer)]

    @cached_property
    def failed(self) -> list[int]:
        """The cases with a wrong answer or, if there are none, those whose input was changed."""
        return self.wrong or [k for k, o in enumerate(self.outcomes) if o.changed is not None]

    def agrees(self, k: int, expected: Any, answer: Any) -> bool:
        return matches(expected, answer, self.bank.cases[k].tolerance)


def diagnose(trial: Trial) -> Diagnosis | None:
    """The first explanation that fits, trying the surest first."""
    finders = (
        off_limits,
        notebook_variable,
        no_return,
        known_mistake,
        changed_input,
        stopped,
        misspelt,
        rounding,
    )
    return next(filter(None, (finder(trial) for finder in finders)), None)


def known_mistake(trial: Trial) -> Diagnosis | None:
    if all(isinstance(answer, Raised) for answer in trial.answers):
        return None  # Any typo does that, so it tells nothing of what the student meant.
    scores = [(agreement(trial, known), known) for known in trial.bank.mistakes if trial.wrong]
    score, known = max(scores, key=lambda pair: pair[0], default=(0, None))
    if known is None or score < AGREEMENT:
        return None
    case = next(k for k in trial.wrong if trial.agrees(k, known.answers[k], trial.answers[k]))
    return Diagnosis(known.name, known.explanation, case)


def agreement(trial: Trial, known: Known) -> float:
    """The share of the cases that the student or the mistake gets wrong on which the two agree."""
    spare = (1 - AGREEMENT) * len(trial.answers)
    alike = unlike = 0
    for k in sorted(range(len(trial.answers)), key=lambda k: k not in trial.wrong):
        case, theirs = trial.bank.cases[k], known.answers[k]
        if k in trial.wrong and trial.agrees(k, theirs, trial.answers[k]):
            alike += 1
        elif k in trial.wrong or not trial.agrees(k, case.right, settled(theirs, None, 0)):
            unlike += 1
        if unlike > spare:  # It can no longer fit, so its other answers need not be computed.
            return 0
    return alike / (alike + unlike) if alike > 1 else 0


def first_error(trial: Trial) -> Raised:
    answer = trial.answers[trial.failed[0]]
    return answer if isinstance(answer, Raised) else Raised("")


def off_limits(trial: Trial) -> Diagnosis | None:
    error = first_error(trial)
    if error.kind == WITHHELD:
        text = _(
            "This calls cartlib's own `{name}`, which is left blank while this exercise is "
            "checked. Work the answer out in your own code; the functions of earlier exercises "
            "are yours to use."
        )
        return Diagnosis("calls_reference", text.format(name=error.name))
    if error.kind == FORBIDDEN:
        text = _(
            "`{name}` cannot be used in an exercise. You may import the standard library, NumPy, "
            "pandas and the functions of earlier exercises."
        )
        return Diagnosis("forbidden_import", text.format(name=error.name))
    return None


def notebook_variable(trial: Trial) -> Diagnosis | None:
    variables = trial.code.named(Kind.VARIABLE, Kind.ALIAS)
    error = first_error(trial)
    names = [error.name] if error.kind == "NameError" else read_instead(trial.code.statements[-1])
    names = [name for name in names if name in variables]
    if not names:
        return None
    text = _(
        "Your function reads `{name}`, a variable of the notebook. It must work from its "
        "parameters alone, because it will be called with other data."
    )
    return Diagnosis("notebook_variable", text.format(name=names[0]))


def read_instead(statement: Statement) -> list[str]:
    """If a function ignores a parameter, the globals that it reads instead, constants aside."""
    function = ast.parse(statement.text).body[0]
    if not isinstance(function, ast.FunctionDef):
        return []
    read = {n.id for part in function.body for n in ast.walk(part) if isinstance(n, ast.Name)}
    required = function.args.args[: len(function.args.args) - len(function.args.defaults)]
    if all(parameter.arg in read for parameter in required):
        return []
    return [name for name in sorted(read & statement.uses) if len(name) == 1 or not name.isupper()]


def no_return(trial: Trial) -> Diagnosis | None:
    if not trial.wrong or any(answer is not None for answer in trial.answers):
        return None
    if trial.outcomes[trial.wrong[0]].printed:
        text = _(
            "Your function prints something but returns nothing. `print` only shows a value to "
            "you; `return` hands it to the caller."
        )
        return Diagnosis("prints_answer", text)
    body = ast.walk(ast.parse(trial.code.statements[-1].text))
    if any(isinstance(node, ast.Return) and node.value for node in body):
        return None  # It does return something, which happens to be None.
    text = _("Your function gives None every time. That happens when it ends without a `return`.")
    return Diagnosis("no_return", text)


def changed_input(trial: Trial) -> Diagnosis | None:
    position = trial.outcomes[trial.failed[0]].changed
    if position is None:
        return None
    text = _(
        "Your function changes `{name}`, which belongs to the caller, who will go on using it. "
        "Work on a copy."
    )
    return Diagnosis("changes_input", text.format(name=trial.bank.parameters[position]))


def stopped(trial: Trial) -> Diagnosis | None:
    error = first_error(trial)
    is_last = trial.failed[0] == len(trial.bank.cases) - 1
    if error.kind in (TIMEOUT, REREADS) and trial.bank.too_slow and is_last:
        return Diagnosis("too_slow", trial.bank.too_slow)
    return {
        TIMEOUT: Diagnosis(
            "endless_loop", _("Look for an endless loop: one whose condition never changes.")
        ),
        CRASH: Diagnosis(
            "ends_python",
            _("A function must return its answer. It may not end Python or fill the disk."),
        ),
        "RecursionError": Diagnosis(
            "endless_recursion",
            _(
                "The function calls itself without end. Each call must get a smaller problem, and "
                "the smallest must be answered without another call."
            ),
        ),
        "MemoryError": Diagnosis(
            "too_much_memory", _("Look for a list or an array that grows without end.")
        ),
        "NotImplementedError": Diagnosis(
            "unfinished",
            _(
                "A `raise NotImplementedError()` from a blank is still there. Put your own code "
                "in its place."
            ),
        ),
    }.get(error.kind)


def misspelt(trial: Trial) -> Diagnosis | None:
    """Slips of Python's notation, of which its own message says little."""
    error, answer = first_error(trial), trial.answers[trial.failed[0]]
    if re.search(r"bitwise_xor|for \^", error.message):
        return Diagnosis("caret_for_power", _("In Python a power is written `x**2`, not `x^2`."))
    if "not callable" in error.message and re.search(r"\.is_leaf\(", error.line):
        return Diagnosis("calls_is_leaf", _("`is_leaf` is a value. Write it without brackets."))
    if re.match(r"'tuple' object has no attribute '(is_leaf|split|left|value)'", error.message):
        text = _("That is a pair, not a tree. Unpack it first, as in `alpha, tree = pair`.")
        return Diagnosis("pair_for_tree", text)
    if isinstance(answer, Opaque) and re.search("function|method", answer.kind):
        text = _("You returned a function, not its result. Call it, as in `y.mean()`.")
        return Diagnosis("returns_function", text)
    return None


def rounding(trial: Trial) -> Diagnosis | None:
    def is_rounded(k: int, digits: int) -> bool:
        right = np.asarray(settled(trial.bank.cases[k].right, trial.answers[k], 0))
        is_float = right.dtype.kind == "f"
        return is_float and matches(right.round(digits).tolist(), trial.answers[k], 1e-12)

    if len(trial.wrong) < 2:
        return None
    try:
        fits = any(all(is_rounded(k, digits) for k in trial.wrong) for digits in range(10))
    except ValueError:  # The answer is not a number or an array of numbers.
        return None
    text = _(
        "Your numbers are the right ones, rounded. Return them in full: later code compares "
        "values that differ only slightly. Round only when you print."
    )
    return Diagnosis("rounding", text) if fits else None
