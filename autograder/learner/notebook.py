"""The functions that a lesson calls: `check`, `hint`, `solution`, `work_out` and `practice`."""

import os
import sys
from collections import Counter
from collections.abc import Callable
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from autograder import exercise_data, own_package
from autograder.errors import Undecided
from autograder.judge.explaining.formatting import block
from autograder.judge.reading.kernel import Kernel
from autograder.judge.report import Report
from autograder.judge.verdict import Verdict
from autograder.judge.worker.values import decode
from autograder.learner.checking import check_exercise
from autograder.problems.marking import reply
from autograder.syllabus import functions, solved, withheld
from cartlib.i18n import _

SHELL = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
CELLS: list[str] = list(SHELL.history_manager.input_hist_raw) if SHELL else []
"""Every cell that this kernel has run. Tools such as nbval switch IPython's own history off."""
if SHELL:
    SHELL.events.register("pre_run_cell", lambda info: CELLS.append(info.raw_cell))
    SHELL.events.register("pre_run_cell", lambda _info: own_package.ANNOUNCED.clear())

PACKAGE = None if exercise_data.is_handout() else own_package.find(Path.cwd())
_hints_given: Counter[str] = Counter()
_stand_ins: dict[str, Any] = {}
"""The functions that `check` has put in the place of blanks, so that later cells run."""


class OneLine(BaseException):
    """IPython shows such an error's message, and no traceback."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


class NotPassed(OneLine, AssertionError):
    """Fails a graded cell. The report says why."""


class Stopped(OneLine, Exception):
    """Ends a check that has no verdict, and so stops a run of all cells."""


def check(exercise: str | Callable[..., Any], graded: bool = False) -> None:
    """Check the function that has this name now. If `graded`, anything but a pass is an error."""
    name = exercise_name(exercise)
    if SHELL is None:
        text = _("`check` works in a notebook. In a terminal, run `cartlib check FILE`.")
        raise RuntimeError(text)
    try:
        verdict = check_exercise(current_kernel(SHELL.user_ns, name), name, PACKAGE)
        show_report(report_on(verdict))
    except KeyboardInterrupt:
        raise Stopped(_("The check of `{name}` was interrupted.").format(name=name)) from None
    except Undecided as error:
        raise Stopped(str(error)) from None
    is_test = graded or "NBGRADER_VALIDATING" in os.environ  # Validate looks only for errors.
    if is_test and verdict.status != "passed":
        raise NotPassed(verdict.message.partition("\n")[0])
    if PACKAGE and verdict.status == "not_started":
        SHELL.user_ns[name] = _stand_ins[name] = own_package.load_function(PACKAGE, name)


def current_kernel(namespace: dict[str, Any], name: str) -> Kernel:
    """The kernel as it is now. A stand-in for this exercise is not the learner's answer to it."""
    if name in _stand_ins and namespace.get(name) is _stand_ins[name]:
        namespace = {other: value for other, value in namespace.items() if other != name}
    return Kernel(CELLS, namespace, own_package.sources(PACKAGE), own_package.LOADED)


def report_on(verdict: Verdict) -> Report:
    is_saved = PACKAGE and own_package.file_of(PACKAGE, verdict.name).exists()
    if verdict.status == "not_started" and is_saved:
        text = _(
            "`{name}` passed earlier, and is saved in `my_cartlib`. But this kernel does not hold "
            "your code for it. To check it again, run its cell first."
        )
        return Report(text.format(name=verdict.name))
    return Report.of(verdict, next_step(verdict).format(name=verdict.name))


def next_step(verdict: Verdict) -> str:
    if verdict.status == "not_started":
        return _("Write your code in the cell above, run that cell, and check again.")
    if verdict.is_saved:
        return _(
            'It is now part of `my_cartlib`. To compare it with ours, run `solution("{name}")`.'
        )
    if verdict.example is None:
        return ""
    text = _('For a hint, run `hint("{name}")` in a new cell.')
    if verdict.example.can_be_typed:
        return text
    call = f'{{name}}(*case_input("{{name}}", {verdict.example.number}))'
    lines = block(f"from autograder import case_input\n{call}")
    return "\n\n".join([_("To try this very input yourself, run:"), lines, text])


def case_input(exercise: str | Callable[..., Any], number: int) -> list[Any]:
    """The arguments of one of the cases that `check` tries."""
    bank = exercise_data.bank(exercise_name(exercise))
    if number not in range(len(bank.cases)):
        text = _("The cases of `{name}` are numbered from 0 to {last}.")
        raise ValueError(text.format(name=bank.name, last=len(bank.cases) - 1))
    # As in a check, the learner's own function is passed where a handout has a blank.
    held = SHELL.user_ns if SHELL else {}
    own = {name: held[name] for name in withheld(bank.passes) if name in held}
    arguments = decode(bank.cases[number].inputs)
    return [own.get(getattr(value, "__name__", ""), value) for value in arguments]


def hint(exercise: str | Callable[..., Any]) -> None:
    """Show the next of an exercise's three hints."""
    name = exercise_name(exercise)
    hints = exercise_data.bank(name).hints
    k = _hints_given[name] % len(hints)
    _hints_given[name] += 1
    text = _("Hint {k} of {count} for `{name}`. {hint}")
    more = _("Run this again for the next hint.") if k + 1 < len(hints) else ""
    if not more and not exercise_data.is_handout():
        more = _('Still stuck? `solution("{name}")` shows our answer.').format(name=name)
    text = text.format(k=k + 1, count=len(hints), name=name, hint=hints[k])
    show_report(Report(f"{text}\n\n{more}".strip()))


def solution(exercise: str | Callable[..., Any]) -> None:
    """Show the reference solution, in self-study."""
    name = exercise_name(exercise)
    if exercise_data.is_handout():
        text = _('This is a graded assignment, so it holds no solutions. Try `hint("{name}")`.')
        show_report(Report(text.format(name=name)))
        return
    from autograder.translated_code import translated_code

    code = solved(translated_code(functions()[name].source))
    text = _("Our solution. Yours may look quite different and be just as good.")
    show_report(Report(f"{text}\n\n{block(code)}"))


def work_out(name: str, answer: object = ...) -> None:
    """Check a number that you worked out by hand: 0.25, 1/4 and "1/4" are all fine."""
    question = exercise_data.question(name)
    if question is None:
        text = _("There is no question called {name!r}. Change only the answer, not the name.")
        raise ValueError(text.format(name=name))
    show_report(reply(question, answer))


def practice(topic: object = None, seed: int | None = None) -> Any:
    """Show a fresh problem: of one kind, from one lesson, or of what you most need to practise."""
    if exercise_data.is_handout():
        show_report(
            Report(_("A graded assignment holds no problems for practice. `cartlib learn` does."))
        )
        return None
    from autograder.learner.practice import start

    return start(topic, seed, PACKAGE, CELLS)


def exercise_name(exercise: str | Callable[..., Any]) -> str:
    name = exercise if isinstance(exercise, str) else getattr(exercise, "__name__", repr(exercise))
    if name not in exercise_data.checkable():
        nearest = get_close_matches(name, exercise_data.checkable(), n=1, cutoff=0)[0]
        text = _("There is no exercise called {name!r} here. Did you mean {nearest!r}?")
        raise ValueError(text.format(name=name, nearest=nearest))
    return name


def show_report(message: Report) -> None:
    from IPython.display import display

    display(message)
