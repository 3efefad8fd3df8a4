"""Running a lesson's cells, and the reader's own lines, on the reader's functions.

Doing so changes cartlib for good, so the page gives each such request a Python of its own.
"""

import sys
import traceback
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from types import ModuleType
from typing import Any

import cartlib
from autograder import own_package
from autograder.site.browser.host import WORKSPACE
from autograder.site.browser.outputs import CELL_FILE, Output, Screen, as_output
from autograder.site.browser.steps import PageStep, steps_needed, words_in
from autograder.syllabus import functions
from cartlib.i18n import _

MAX_DEPTH = 400
"""Much deeper, and the browser's own stack would end before Python noticed."""


def install_own_functions() -> None:
    """Provide my_cartlib. A stand-in from cartlib calls the reader's functions too."""
    sys.setrecursionlimit(MAX_DEPTH)
    warnings.simplefilter("ignore", SyntaxWarning)
    package = sys.modules[own_package.NAME] = ModuleType(own_package.NAME)
    textbook = [module for name, module in sys.modules.items() if "cartlib.textbook." in name]
    for name in functions():
        function, path = getattr(cartlib, name), own_package.file_of(WORKSPACE / "my_cartlib", name)
        if path.exists():
            function = own_package.function_from(own_package.read_source(path), path.name, name)
        setattr(package, name, function)
        for module in textbook:
            if name in vars(module):
                setattr(module, name, function)


def run_step(step: PageStep, namespace: dict[str, Any]) -> list[Output]:
    screen = Screen(as_output)
    try:
        if step.kind == "stored":
            namespace |= step.stored_values()
        elif step.kind == "exercise":
            namespace |= {name: getattr(sys.modules["my_cartlib"], name) for name in step.writes}
        else:
            screen.run(step.source, namespace, step.shows_value)
    except BaseException as error:
        screen.outputs.append({"error": error_text(error, step.source)})
    return screen.outputs


def error_text(error: BaseException, source: str) -> str:
    """An error with the cell's line that raised it, and none of our frames."""
    text = "".join(traceback.format_exception_only(error)).strip()[:2000]
    if isinstance(error, ModuleNotFoundError):
        advice = _("A browser has NumPy and no other package. For more, download the notebook.")
        text = f"ModuleNotFoundError: No module named {error.name!r}\n{advice}"
    if isinstance(error, MemoryError):
        text = _("MemoryError: the code needs more memory than this page may use.")
    frames = traceback.extract_tb(error.__traceback__)
    with suppress(IndexError, StopIteration):
        number = next(frame.lineno or 1 for frame in frames if frame.filename == CELL_FILE)
        line = source.splitlines()[number - 1].strip()
        text = _("In line {number}: {line}").format(number=number, line=line) + f"\n{text}"
    return text


def outputs_of(steps: Sequence[PageStep], targets: list[int]) -> Iterator[tuple[int, list[Output]]]:
    """The position of each target step, with its outputs."""
    install_own_functions()
    namespace = {"__name__": "__main__"}
    spoilt: dict[str, Output] = {}  # The error that kept each of these variables from being made.
    for k in steps_needed(steps, [], targets):
        outputs = [spoilt[name] for name in steps[k].reads if name in spoilt][:1]
        outputs = outputs or run_step(steps[k], namespace)
        for name in steps[k].writes:
            spoilt.pop(name, None)
            if outputs and "error" in outputs[-1] and not steps[k].is_import:
                spoilt[name] = outputs[-1]
        if k in targets:
            yield k, outputs


def run_lines(steps: Sequence[PageStep], typed: dict[int, str], source: str) -> list[Output]:
    """The outputs of the lines in `source`, run after the steps that they need.

    `typed` has, by a cell's position, the reader's text to run in place of that cell's step.
    """
    install_own_functions()
    steps = [
        with_typed_source(step, typed[step.cell]) if step.cell in typed else step for step in steps
    ]
    namespace, outputs = {"__name__": "__main__"}, []
    for k in steps_needed(steps, words_in(source)):
        shown = run_step(steps[k], namespace)
        if steps[k].cell in typed:
            outputs += [output for output in shown if "error" in output]
    return outputs + run_step(PageStep(0, "live", source, shows_value=True), namespace)


def with_typed_source(step: PageStep, source: str) -> PageStep:
    names = sorted(words_in(source))
    return replace(step, kind="answer", source=source, reads=names, writes=names)
