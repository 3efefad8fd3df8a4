"""Running statements one by one in a namespace, as a notebook's kernel would."""

import __future__

import ast
import builtins
import io
import linecache
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

from autograder.judge.worker.calls import describe
from autograder.judge.worker.equality import GUARD, guard, guarded
from autograder.judge.worker.values import FORBIDDEN, SKIPPED, STDERR, Raised

STUDENT = "<your code"
"""How the file names of the student's statements start."""
ANNOTATIONS = __future__.annotations.compiler_flag
MAX_MESSAGE = 1000


class IdleShell:
    """Takes IPython's place, so that a magic or a shell command does nothing."""

    def __getattr__(self, _name: str) -> Callable[..., None]:
        return lambda *_arguments: None


class Stream(io.TextIOBase):
    """Takes any amount of output, and remembers only whether the instructor's code wrote some."""

    encoding = "utf-8"
    is_used = False

    def write(self, text: str) -> int:
        if text and not self.is_used:
            caller = sys._getframe(1)
            files = (frame.f_code.co_filename for frame, _line in traceback.walk_stack(caller))
            callers = takewhile(
                lambda file: file != ImitationNotebook.run.__code__.co_filename, files
            )
            self.is_used = not any(f.startswith(STUDENT) or "-packages" in f for f in callers)
        return len(text)


@dataclass
class ImitationNotebook:
    namespace: dict[str, Any]
    flags: int = 0
    """The compiler's flags. A `from __future__` import holds for every later statement."""
    surround: Callable[[], AbstractContextManager] = nullcontext
    """Makes the context in which each statement runs."""
    stderr: Stream = field(default_factory=Stream)
    files: dict[str, str] = field(default_factory=dict)
    """The student's source, by the file names that tracebacks use."""
    failures: dict[str, Raised] = field(default_factory=dict)
    """For each name that should have been bound and is not: the reason."""
    count: int = 0
    has_failed: bool = False
    """Did the last statement fail?"""

    def __post_init__(self) -> None:
        vars(builtins).update({"display": print, "get_ipython": IdleShell, GUARD: guard})

    def run(self, step: dict[str, Any]) -> dict[str, Any]:
        """Run a `Step` of `running/jobs.py`, and return its `Outcome`, both as JSON data."""
        if step["follows"] and self.has_failed:
            return {"error": [SKIPPED]}
        self.stderr.is_used = False
        cpu, clock = time.process_time(), time.monotonic()
        try:
            with self.surround():
                outcome = self.execute(step)
            if step["is_test"] and self.stderr.is_used:  # A student's own output costs nothing.
                outcome = {"error": [STDERR]}
            self.has_failed = False
        except BaseException as error:
            cause = self.cause_of(describe(error, self.files, MAX_MESSAGE))
            # A variable that holds a data set is at fault itself, and not the import behind it.
            if step["replaces"] or cause.kind != FORBIDDEN:
                self.failures |= dict.fromkeys(step["binds"], cause)
            outcome, self.has_failed = {"error": list(vars(cause).values())}, True
        if step["ends_cell"]:
            close_figures()
        return outcome | {"seconds": max(time.process_time() - cpu, (time.monotonic() - clock) / 5)}

    def execute(self, step: dict[str, Any]) -> dict[str, Any]:
        self.count += 1
        text, file = step["text"], f"{STUDENT if step['is_students'] else '<given'} {self.count}>"
        linecache.cache[file] = (0, None, f"{text}\n".splitlines(keepends=True), file)
        if step["is_students"]:
            self.files[file] = text
        tree = guarded(ast.parse(text, file)) if step["is_test"] else ast.parse(text, file)
        for node in tree.body:
            if step["shows_value"] and node is tree.body[-1] and isinstance(node, ast.Expr):
                value = eval(compile(ast.Expression(node.value), file, "eval"), self.namespace)
                if value is not None:
                    vars(builtins)["_"] = value
                return {"shown": short_repr(value)} if step["is_test"] else {}
            code = compile(ast.Module([node], []), file, "exec", self.flags, dont_inherit=True)
            self.flags |= code.co_flags & ANNOTATIONS
            exec(code, self.namespace)
        return {}

    def cause_of(self, raised: Raised) -> Raised:
        """For a name that is missing because its statement failed, the error of that statement."""
        return self.failures.get(raised.name, raised) if raised.kind == "NameError" else raised


def short_repr(value: Any) -> str:
    """How a cell shows its last value, if the text is short enough to be a number."""
    with suppress(Exception):
        if len(text := repr(value)) < MAX_MESSAGE:
            return text
    return ""


def close_figures(*_arguments: Any, **_options: Any) -> None:
    """A kernel closes its figures once it has shown them, and after each cell."""
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        with suppress(Exception):
            pyplot.close("all")
