"""Which code the browser's Python can run, and which package any other code would need."""

import gc
import sys
import sysconfig
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, wraps
from pathlib import Path
from traceback import walk_stack
from types import FrameType
from typing import Any

from autograder.judge.shipping import CORE
from autograder.site.browser.outputs import CELL_FILE
from autograder.syllabus import AUTOGRADER, LIBRARY, exercises

IN_BROWSER = f"{CORE} textbook draw graphics datasets.py"
"""The parts of cartlib that a site carries. The other parts need numba or pandas."""
AT_HAND = ("numpy", "autograder", "my_cartlib", "__future__")
NAMES = {"sklearn": "scikit-learn", "PIL": "pillow"}


def lack_of(module: str, local: Collection[str] = ()) -> str:
    """The package that the browser would need to import a module, or a name from one, if any."""
    top, _dot, rest = module.partition(".")
    if top == "cartlib":
        part = rest.partition(".")[0]
        is_module = bool(part) and ((LIBRARY / part).is_dir() or (LIBRARY / f"{part}.py").exists())
        return lack_in_library(part) if is_module else ""
    is_at_hand = top in sys.stdlib_module_names or top in AT_HAND or top in local
    return "" if is_at_hand else NAMES.get(top, top)


def lack_in_library(part: str) -> str:
    if {part, f"{part}.py"} & set(IN_BROWSER.split()):
        return ""
    return "numba" if part in ("estimators", "engine") else "pandas"


@cache
def lack_in_file(file: str) -> str:
    """The package that a file of code belongs to, unless the browser has that code."""
    path = Path(file)
    if path.is_relative_to(LIBRARY):
        return lack_in_library(path.relative_to(LIBRARY).parts[0])
    for folder in ("site-packages", "dist-packages", Path(sysconfig.get_path("purelib")).name):
        if folder in path.parts and not path.is_relative_to(AUTOGRADER):
            return lack_of(path.parts[path.parts.index(folder) + 1].removesuffix(".py"))
    return ""


@dataclass
class Trace:
    """A record of some code's run, up to its first use of a package that the browser lacks."""

    lack: str = ""
    names: set[str] = field(default_factory=set)
    """The names in the cells' code that ran."""
    calls: set[str] = field(default_factory=set)
    """The textbook's functions that ran."""

    @property
    def exercises(self) -> set[str]:
        return self.calls.intersection(exercises())


@contextmanager
def traced() -> Iterator[Trace]:
    trace, seen, earlier = Trace(), set(), sys.gettrace()

    def watch(frame: FrameType, _event: str, _argument: Any) -> None:
        if id(code := frame.f_code) in seen:
            return
        seen.add(id(code))
        kept.append(code)  # Or another code object might get the same id.
        if code.co_filename == CELL_FILE:
            trace.names.update(code.co_names)
        elif (lack := lack_in_file(code.co_filename)) and not is_import_hook(frame):
            trace.lack = trace.lack or lack
            sys.settrace(None)
        elif Path(code.co_filename).parent == LIBRARY / "textbook":
            trace.calls.add(code.co_name)

    kept: list[Any] = []
    gc.disable()  # The collector would run other packages' finalisers at any moment.
    sys.settrace(watch)
    try:
        yield trace
    finally:
        sys.settrace(earlier)
        gc.enable()


def is_import_hook(frame: FrameType) -> bool:
    """Some installed packages are asked about every import."""
    return any(caller.f_code.co_name == "_find_spec" for caller, _line in walk_stack(frame))


def untraced(function: Callable[..., Any]) -> Callable[..., Any]:
    """Decorates a function that the browser has a substitute for, so that it is not traced."""

    @wraps(function)
    def call(*arguments: Any, **options: Any) -> Any:
        watch = sys.gettrace()
        sys.settrace(None)
        try:
            return function(*arguments, **options)
        finally:
            sys.settrace(watch)

    return call
