"""Running a notebook when the site is built, on cartlib's own functions.

Each statement is watched as it runs. If it uses nothing that the browser lacks, the page can run
it again on the reader's functions. Otherwise the page gets its outputs and its variables from here.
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
from types import FunctionType, ModuleType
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
SHELL = ("display", "get_ipython")
TRAVELLING = ("builtins", "collections", "copyreg", "fractions", "numpy")
"""The packages whose objects a stored variable may hold, besides trees and tables."""


@dataclass
class StepOutputs:
    """The outputs of a step."""

    step: int
    outputs: list[Output]
    lack: str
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


@dataclass(frozen=True)
class Slider:
    label: str
    start: int
    stops: list[tuple[str, Picture]]


def run_ahead(slots: list[Slot], files: dict[str, bytes]) -> NotebookRun:
    """`files` are the data and the modules beside the notebook."""
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        chdir(folder),
        patch.object(sys, "path", [folder, *sys.path]),
        as_on_site(),
    ):
        for name, content in files.items():
            storage.write(Path(name), content)
        runner = Runner({Path(name).parts[0].removesuffix(".py") for name in files})
        for position, slot in enumerate(slots):
            runner.run_cell(position, slot)
    for name in runner.local_modules:  # Another assignment may have a module of the same name.
        if folder in (getattr(sys.modules.get(name), "__file__", None) or ""):
            del sys.modules[name]
    return runner.run


class Runner:
    def __init__(self, local_modules: set[str]) -> None:
        self.local_modules, self.run = local_modules, NotebookRun()
        self.namespace: dict[str, Any] = {"__name__": "__main__"}
        self.states: dict[str, tuple[Any, bytes | None]] = {}
        """Each variable's object and its pickle, by which a change to it is seen."""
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
            sources = statements_of(slot.cell["source"])
            for count, source in enumerate(sources, 1):
                step = PageStep(position, "live", source)
                step.shows_value = count == len(sources) and not slot.cell["source"].endswith(";")
                self.run.steps.append(step)
                try:
                    self.run_step(step)
                except Exception as error:
                    self.postpone(step, error)

    def run_step(self, step: PageStep) -> None:
        screen, imported = Screen(describe), dict(imports_in(step.source))
        if step.is_import:
            screen.run(step.source, self.namespace)
            lacks = {name: reach.lack_of(m, self.local_modules) for name, m in imported.items()}
            self.run.absent |= {name: lack for name, lack in lacks.items() if lack}
            if "numba" in lacks.values():  # Or a page would say that the engine is compiling.
                import_module("cartlib.engine.loops")
            step.writes = sorted({*self.changes(), *imported})
            return
        with reach.traced() as trace:
            screen.run(step.source, self.namespace, step.shows_value)
        absent = sorted(trace.names & self.run.absent.keys() - self.rebound(step))
        lack = trace.lack or next(map(self.run.absent.get, absent), "") or ""
        if any("slider" in output or "html" in output for output in screen.outputs):
            lack = lack or "ipywidgets"
        step.writes = sorted({*self.changes(), *self.rebound(step)})
        uses = trace.exercises.union(
            *(self.uses.get(name, ()) for name in trace.names - self.rebound(step))
        )
        for name in step.writes:
            self.run.absent.pop(name, None)
            self.uses[name] = set() if lack else uses
        if lack:
            self.store(step, lack)
        else:  # A function's body counts too, since the reader's own lines may call it.
            step.reads = sorted((trace.names | words_in(step.source)) & self.states.keys())
        if screen.outputs:
            self.run.shown.append(StepOutputs(len(self.run.steps) - 1, screen.outputs, lack, uses))

    def rebound(self, step: PageStep) -> set[str]:
        """The names that a statement gives new values without reading their old values."""
        match ast.parse(step.source).body[0]:
            case ast.Assign(targets, value):
                names = [n for t in targets for n in ast.walk(t) if isinstance(n, ast.Name)]
                stored = {name.id for name in names if isinstance(name.ctx, ast.Store)}
                return stored - words_in(ast.unparse(value))
        return set()

    def store(self, step: PageStep, lack: str) -> None:
        step.kind, step.source = "stored", ""
        for name in step.writes:
            if (state := self.states[name][1]) and len(state) <= MAX_VALUE_BYTES:
                step.values[name] = b64encode(state).decode()
            else:
                self.run.absent[name] = lack

    def postpone(self, step: PageStep, error: Exception) -> None:
        if not any(earlier.kind == "answer" for earlier in self.run.steps):
            text = _("The site cannot be built, because `{line}` fails: {error!r}")
            raise UserError(
                text.format(line=step.source.partition("\n")[0], error=error)
            ) from error
        step.reads = step.writes = sorted(words_in(step.source))
        self.run.waiting.add(step.cell)

    def changes(self) -> list[str]:
        """The variables that were bound or changed since the last call."""
        names = [name for name in self.namespace if not name.startswith("__") and name not in SHELL]
        old, self.states = self.states, {}
        for name in names:
            value = self.namespace[name]
            is_as_it_was = name in old and old[name][0] is value and isinstance(value, Table)
            self.states[name] = old[name] if is_as_it_was else (value, pickled(value))
        return [
            name
            for name, (value, state) in self.states.items()
            if name not in old or old[name][0] is not value or old[name][1] != state
        ]


def statements_of(cell: str) -> list[str]:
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
            or module.split(".")[0] in TRAVELLING
        ):
            return NotImplemented
        raise pickle.PicklingError(module)


def pickled(value: Any) -> bytes | None:
    """The value as the browser can load it, if it can."""
    with suppress(pickle.PicklingError, TypeError, AttributeError, RecursionError):
        VariablePickler(file := io.BytesIO(), 4).dump(value)
        return file.getvalue()
    return None


def describe(value: Any) -> Output:
    if isinstance(value, Slider):
        stops = [as_output(picture) | {"stop": stop} for stop, picture in value.stops]
        return {"slider": value.label, "start": value.start, "stops": stops}
    if not isinstance(value, type) and hasattr(value, "_repr_html_") and value._repr_html_():
        return {"html": nh3.clean(value._repr_html_())}
    return as_output(value)


def slider(
    draw: Callable[[Any], Picture],
    values: Iterable[Any],
    label: str,
    start: int = 0,
    describe: Callable[[Any], str] = number,
) -> Slider:
    """In place of `draw.slider`: every picture, drawn now."""
    stops = [(describe(value), draw(value)) for value in values]
    return Slider(label, start % len(stops), stops)


@contextmanager
def as_on_site() -> Iterator[None]:
    """Sharp figures, sliders of finished frames, and tables whose arrays cost no pandas."""
    in_pixels = vars(Picture)["size"].fget

    def size(picture: Picture) -> tuple[float, ...]:
        scale = SHARPNESS if picture.mime == "image/png" else 1
        return tuple(length / scale for length in in_pixels(picture))

    package = ModuleType("my_cartlib")
    vars(package).update({name: getattr(cartlib, name) for name in dir(cartlib) if name[0] != "_"})
    replacements = [
        (cartlib.draw, "slider", slider),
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
        sys.modules["my_cartlib"] = package
        yield
