"""Which code the browser's Python can run, and which package any other code would need."""

import gc
import sys
import sysconfig
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, wraps
from pathlib import Path
from traceback import walk_stack
from types import CodeType, FrameType
from typing import Any

from autograder.judge.shipping import CORE
from autograder.site.browser.outputs import CELL_FILE
from autograder.syllabus import AUTOGRADER, LIBRARY, exercises

IN_BROWSER = f"{CORE} textbook draw graphics datasets.py"
"""The parts of cartlib that a site carries. The other parts need numba or pandas."""
AT_HAND = ("numpy", "autograder", "my_cartlib", "__future__")
INSTALLED_AS = {"sklearn": "scikit-learn", "PIL": "pillow"}


def missing_for_import(module: str, beside: Iterable[str] = ()) -> str:
    """The package that the browser would need to import a dotted name, or "".

    `beside` has the paths of the files beside the notebook.
    """
    top, _dot, rest = module.partition(".")
    if top == "cartlib":
        part = rest.partition(".")[0]
        is_module = bool(part) and ((LIBRARY / part).is_dir() or (LIBRARY / f"{part}.py").exists())
        return missing_for_cartlib(part) if is_module else ""
    is_at_hand = top in sys.stdlib_module_names or top in AT_HAND or top in modules_among(beside)
    return "" if is_at_hand else INSTALLED_AS.get(top, top)


def modules_among(paths: Iterable[str]) -> set[str]:
    """The names by which a notebook could import the files and folders beside it."""
    return {Path(path).parts[0].removesuffix(".py") for path in paths}


def missing_for_cartlib(part: str) -> str:
    if {part, f"{part}.py"} & set(IN_BROWSER.split()):
        return ""
    return "numba" if part in ("estimators", "engine") else "pandas"


@cache
def missing_for_file(file: str) -> str:
    """The package that a file of code belongs to, unless the browser has that code."""
    path = Path(file)
    if path.is_relative_to(LIBRARY):
        return missing_for_cartlib(path.relative_to(LIBRARY).parts[0])
    for folder in ("site-packages", "dist-packages", Path(sysconfig.get_path("purelib")).name):
        if folder in path.parts and not path.is_relative_to(AUTOGRADER):
            return missing_for_import(path.parts[path.parts.index(folder) + 1].removesuffix(".py"))
    return ""


@dataclass
class Trace:
    """A record of some code's run, up to its first use of a package that the browser lacks."""

    missing: str = ""
    """The name of that package."""
    names: set[str] = field(default_factory=set)
    """The names in the cells' code that ran."""
    exercises: set[str] = field(default_factory=set)
    """The exercises whose textbook functions ran."""


@contextmanager
def traced() -> Iterator[Trace]:
    trace, earlier, names = Trace(), sys.gettrace(), set(exercises())
    seen: dict[int, CodeType] = {}  # Each object is kept, or another might get the same id.

    def watch(frame: FrameType, _event: str, _argument: Any) -> None:
        if id(code := frame.f_code) in seen:
            return
        seen[id(code)] = code
        if code.co_filename == CELL_FILE:
            trace.names.update(code.co_names)
        elif (missing := missing_for_file(code.co_filename)) and not is_import_hook(frame):
            trace.missing = trace.missing or missing
            sys.settrace(None)
        elif code.co_name in names and Path(code.co_filename).parent == LIBRARY / "textbook":
            trace.exercises.add(code.co_name)

    gc.disable()  # The collector would run other packages' finalisers at any moment.
    sys.settrace(watch)
    try:
        yield trace
    finally:
        sys.settrace(earlier)
        gc.enable()


def is_import_hook(frame: FrameType) -> bool:
    """Python asks some installed packages about every import, which is no use of them."""
    return any(caller.f_code.co_name == "_find_spec" for caller, _line in walk_stack(frame))


def untraced(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function, hidden from `traced`, because the browser has a substitute for it."""

    @wraps(function)
    def call(*arguments: Any, **options: Any) -> Any:
        watch = sys.gettrace()
        sys.settrace(None)
        try:
            return function(*arguments, **options)
        finally:
            sys.settrace(watch)

    return call
