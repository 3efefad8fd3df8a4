"""Running a notebook when the site is built, on cartlib's own functions.

Each statement is watched as it runs. A *live* statement uses nothing that the browser lacks, so the
page can run it again on the reader's functions. For a *stored* statement, the page gets the outputs
and the variables that were made here.
"""

import ast
import io
import pickle
import sys
import warnings
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, chdir, contextmanager, suppress
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from types import FunctionType
from typing import Any
from unittest.mock import patch

import matplotlib
import nh3
import numpy as np

import cartlib
from autograder import storage
from autograder.errors import UserError
from autograder.judge.reading.cells import as_python, imports_in, is_python, parse
from autograder.judge.worker.values import decode, encode
from autograder.site import reach
from autograder.site.browser.notebooks import Slot
from autograder.site.browser.outputs import Output, Screen, as_output
from autograder.site.browser.steps import PageStep, PlainTable, words_in
from cartlib.datasets import Table
from cartlib.draw import Picture
from cartlib.graphics import svg
from cartlib.i18n import _
from cartlib.text import number

SHARPNESS = 2
"""A figure has this many pixels for each of the page's, as most screens do."""
MAX_VALUE_BYTES = 2**20
SHELL_NAMES = ("display", "get_ipython")
PORTABLE_PACKAGES = ("builtins", "collections", "copyreg", "fractions", "numpy")
"""The packages whose objects a stored variable may hold, besides trees and tables."""


@dataclass
class StepOutputs:
    step: int
    """The step's position among the notebook's steps."""
    outputs: list[Output]
    missing: str
    """The package for which the browser cannot run the step, if any."""
    uses: set[str]
    """The exercises that a live step rests on."""


@dataclass
class NotebookRun:
    steps: list[PageStep] = field(default_factory=list)
    shown: list[StepOutputs] = field(default_factory=list)
    waiting: set[int] = field(default_factory=set)
    """The cells that cannot run until a student has answered an instructor's question."""
    absent: dict[str, str] = field(default_factory=dict)
    """The variables that the browser cannot have, each with the package that it needs."""

    def is_live(self, cell: int) -> bool:
        return all(step.kind == "live" for step in self.steps if step.cell == cell)


@dataclass(frozen=True)
class SliderFrames:
    label: str
    start: int
    stops: list[tuple[str, Picture]]


def run_ahead(slots: list[Slot], beside: dict[str, bytes]) -> NotebookRun:
    """Run a notebook's cells in a folder that holds the files `beside` the notebook."""
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        chdir(folder),
        patch.object(sys, "path", [folder, *sys.path]),
        as_on_site(),
    ):
        for name, content in beside.items():
            storage.write(Path(name), content)
        kernel = WatchedKernel(list(beside))
        for position, slot in enumerate(slots):
            kernel.run_cell(position, slot)
    for name in reach.modules_among(beside):  # Another assignment may use the same names.
        if folder in (getattr(sys.modules.get(name), "__file__", None) or ""):
            del sys.modules[name]
    return kernel.run


class WatchedKernel:
    """Runs cells, and records what each statement reads, writes, shows and needs."""

    def __init__(self, beside: list[str]) -> None:
        self.beside, self.run = beside, NotebookRun()
        self.namespace: dict[str, Any] = {"__name__": "__main__"}
        self.states: dict[str, tuple[Any, bytes | None]] = {}
        """Each variable's object and its pickle, which show whether the variable has changed."""
        self.uses: dict[str, set[str]] = {}
        """The exercises that each variable rests on."""

    def run_cell(self, position: int, slot: Slot) -> None:
        if slot.role == "exercise":
            self.namespace[slot.name] = getattr(cartlib, slot.name)
            self.changes()
            self.run.steps.append(PageStep(position, "exercise", writes=[slot.name]))
        elif slot.role == "answer":
            self.run.steps.append(PageStep(position, "answer"))
        elif slot.role == "code":
            sources = split_statements(slot.blank)
            for count, source in enumerate(sources, 1):
                step = PageStep(position, "live", source)
                step.shows_value = count == len(sources) and not slot.blank.endswith(";")
                self.run.steps.append(step)
                run = self.run_import if step.is_import else self.run_statement
                try:
                    run(step)
                except Exception as error:
                    self.postpone(step, error)

    def run_import(self, step: PageStep) -> None:
        Screen(as_output).run(step.source, self.namespace)
        imported = dict(imports_in(step.source))
        for name, module in imported.items():
            if missing := reach.missing_for_import(module, self.beside):
                self.run.absent[name] = missing
            if missing == "numba":  # Or a page would say that the engine is compiling.
                import_module("cartlib.engine.loops")
        step.writes = sorted({*self.changes(), *imported})

    def run_statement(self, step: PageStep) -> None:
        screen, rebound = Screen(as_built_output), rebound_by(step.source)
        with reach.traced() as trace:
            screen.run(step.source, self.namespace, step.shows_value)
        read = sorted(trace.names - rebound)
        missing = trace.missing or next(filter(None, map(self.run.absent.get, read)), "")
        if any("slider" in output or "html" in output for output in screen.outputs):
            missing = missing or "ipywidgets"
        step.writes = sorted({*self.changes(), *rebound})
        uses = trace.exercises.union(*(self.uses.get(name, ()) for name in read))
        for name in step.writes:
            self.run.absent.pop(name, None)
            self.uses[name] = set() if missing else uses
        if missing:
            self.store(step, missing)
        else:  # A function's body counts too, since the reader's own lines may call the function.
            step.reads = sorted((trace.names | words_in(step.source)) & self.states.keys())
        if screen.outputs:
            position = len(self.run.steps) - 1
            self.run.shown.append(StepOutputs(position, screen.outputs, missing, uses))

    def store(self, step: PageStep, missing: str) -> None:
        step.kind, step.source = "stored", ""
        for name in step.writes:
            if (state := self.states[name][1]) and len(state) <= MAX_VALUE_BYTES:
                step.values[name] = b64encode(state).decode()
            else:
                self.run.absent[name] = missing

    def postpone(self, step: PageStep, error: Exception) -> None:
        """A statement may fail only for want of the answer to an instructor's question above it."""
        if not any(earlier.kind == "answer" for earlier in self.run.steps):
            text = _("The site cannot be built, because `{line}` fails: {error!r}")
            raise UserError(
                text.format(line=step.source.partition("\n")[0], error=error)
            ) from error
        step.reads = step.writes = sorted(words_in(step.source))
        self.run.waiting.add(step.cell)

    def changes(self) -> list[str]:
        """The variables that were bound or changed since the last call."""
        names = [
            name for name in self.namespace if not name.startswith("__") and name not in SHELL_NAMES
        ]
        old, self.states = self.states, {}
        for name in names:
            value = self.namespace[name]
            is_unchanged = name in old and old[name][0] is value and isinstance(value, Table)
            self.states[name] = old[name] if is_unchanged else (value, pickled_for_browser(value))
        return [
            name
            for name, (value, state) in self.states.items()
            if name not in old or old[name][0] is not value or old[name][1] != state
        ]


def rebound_by(statement: str) -> set[str]:
    """The names that a statement gives new values without reading their old values."""
    match ast.parse(statement).body[0]:
        case ast.Assign(targets, value):
            names = [n for t in targets for n in ast.walk(t) if isinstance(n, ast.Name)]
            stored = {name.id for name in names if isinstance(name.ctx, ast.Store)}
            return stored - words_in(ast.unparse(value))
    return set()


def split_statements(cell: str) -> list[str]:
    """A cell that is not Python stays whole, and fails when it is run."""
    code = as_python(cell)
    return list(map(ast.unparse, parse(code).body)) if is_python(code) else [code]


class VariablePickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, Table):
            return PlainTable, (value.X, value.y, value.features, value.target, value.categorical)
        # A generator's own pickle depends on NumPy's version.
        if isinstance(value, np.random.Generator):
            return decode, (encode(value),)
        kind = value if isinstance(value, type | FunctionType) else type(value)
        module = kind.__module__
        if (
            kind in (PlainTable, decode)
            or module == "cartlib.tree"
            or module.split(".")[0] in PORTABLE_PACKAGES
        ):
            return NotImplemented
        raise pickle.PicklingError(module)


def pickled_for_browser(value: Any) -> bytes | None:
    """A pickle of the value, or None if the browser could not load one."""
    with suppress(pickle.PicklingError, TypeError, AttributeError, RecursionError):
        VariablePickler(file := io.BytesIO(), 4).dump(value)
        return file.getvalue()
    return None


def as_built_output(value: Any) -> Output:
    if isinstance(value, SliderFrames):
        stops = [as_output(picture) | {"stop": stop} for stop, picture in value.stops]
        return {"slider": value.label, "start": value.start, "stops": stops}
    if not isinstance(value, type) and hasattr(value, "_repr_html_") and value._repr_html_():
        return {"html": nh3.clean(value._repr_html_())}
    return as_output(value)


def draw_every_frame(
    draw: Callable[[Any], Picture],
    values: Iterable[Any],
    label: str,
    start: int = 0,
    describe: Callable[[Any], str] = number,
) -> SliderFrames:
    """Takes the place of `draw.slider`."""
    stops = [(describe(value), draw(value)) for value in values]
    return SliderFrames(label, start % len(stops), stops)


@contextmanager
def as_on_site() -> Iterator[None]:
    """Sharp figures, sliders of finished frames, and tables whose arrays cost no pandas."""
    in_pixels = vars(Picture)["size"].fget

    def size(picture: Picture) -> tuple[float, ...]:
        scale = SHARPNESS if picture.mime == "image/png" else 1
        return tuple(length / scale for length in in_pixels(picture))

    replacements = [
        (cartlib.draw, "slider", draw_every_frame),
        (Picture, "size", property(size)),
        (svg, "with_font", lambda markup: markup),
        (Table, "__len__", reach.untraced(Table.__len__)),
        *(
            (Table, name, property(reach.untraced(vars(Table)[name].fget)))
            for name in ("X", "y", "features", "categorical")
        ),
    ]
    with ExitStack() as stack:
        for owner, name, replacement in replacements:
            stack.enter_context(patch.object(owner, name, replacement))
        stack.enter_context(matplotlib.rc_context({"savefig.dpi": 100 * SHARPNESS}))
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        stack.enter_context(np.printoptions())
        stack.callback(sys.modules.pop, "my_cartlib", None)
        sys.modules["my_cartlib"] = cartlib
        yield
