"""Reading a name's current value in a running kernel."""

import functools
import inspect
import io
import linecache
import marshal
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from types import CodeType
from typing import Any

import cloudpickle

from autograder.errors import Undecided
from autograder.judge.reading.flow import Flow
from autograder.judge.reading.program import PlacedStatement, Program, Reading, Request, importable
from autograder.judge.reading.statements import CodeStatement, StatementKind, statements
from autograder.judge.reading.student_code import Code, Snapshot, mentioned
from autograder.syllabus import functions
from cartlib.i18n import _

MAX_SNAPSHOT = 2**26
CACHED_FUNCTION = type(functools.cache(len))


class Kernel(Program):
    """The cells that a kernel has run, and the objects that its names hold.

    The objects are judged. The cells make the source that is saved, and stand in for objects that
    cannot be carried to a worker.
    """

    def __init__(
        self,
        history: Iterable[str],
        namespace: Mapping[str, Any],
        package: Mapping[str, str] | None = None,
        loaded: Iterable[tuple[str, Any]] = (),
    ) -> None:
        """`loaded` pairs each object that came from my_cartlib with its name there."""
        self.history = list(history)
        super().__init__(self.history, package)
        self.namespace, self.loaded = namespace, list(loaded)

    def as_saved(self) -> Program:
        return History(self.history, self.package)

    def function_names(self) -> set[str]:
        return super().function_names() & self.namespace.keys()

    def is_started(self, name: str) -> bool:
        """Does the name hold anything but its blank, or is its last definition unreadable?"""
        if self.is_broken(name):
            return True
        return name in self.namespace and not is_blank_function(self.namespace[name])

    def is_broken(self, name: str) -> bool:
        kinds = [line.statement.kind for line in self.lines if name in line.statement.binds]
        return kinds[-1:] == [StatementKind.BROKEN]

    def is_stale(self, name: str) -> bool:
        """Does the name still hold an earlier try, though a cell with a later try has been run?"""
        tries = [line.statement for line in self.definitions(name)]
        if not tries or tries[-1].kind != StatementKind.DEFINITION:
            return False
        texts = [statement.text for statement in tries]
        held = statement_behind(self.namespace.get(name))
        return held is not None and held.text in texts and held.text != texts[-1]

    def readings(self, request: Request) -> Iterator[Reading]:
        if self.is_stale(request.name):
            text = _(
                "The last cell that defines `{name}` stopped before it could do so, and the kernel "
                "still holds an earlier try. Mend that cell, run it, and check again."
            )
            raise Undecided(text.format(name=request.name))
        code = self.code(request)
        if not self.is_broken(request.name):
            code = self.with_snapshot(code, request)
        yield Reading(code)

    def start(self, request: Request) -> Flow:
        """A name that the notebook never imported is missing here too."""
        return Flow(request.cautious)

    def with_snapshot(self, code: Code, request: Request) -> Code:
        earlier = importable(request.name)
        held = {name: self.namespace[name] for name in functions() if name in self.namespace}
        imported = {id(value): name for name, value in self.loaded if name in earlier}
        for name in held.keys() & earlier:
            if name in request.replaced or is_blank_function(held[name]):
                imported[id(held[name])] = name
        imported.pop(id(held.get(request.name)), None)
        pickler = KernelPickler(file := io.BytesIO(), imported)
        try:
            pickler.dump({name: held[name] for name in held.keys() & {*request.names, *code.uses}})
        except Exception:  # An object holds something like an open file.
            return code
        if file.tell() > MAX_SNAPSHOT:
            return code
        package = self.package_for(request)
        return replace(
            code,
            snapshot=Snapshot(file.getvalue(), tuple(pickler.files.items())),
            package=mentioned(package, " ".join([*pickler.names, *dict(code.package)])),
        )


class History(Program):
    """The cells that a kernel has run. Earlier tries may be gone, so they do not count."""

    def definitions(self, name: str) -> list[PlacedStatement]:
        return super().definitions(name)[-1:]


class KernelPickler(cloudpickle.Pickler):
    """Takes the notebook's functions along whole, and some others by their names in my_cartlib."""

    def __init__(self, file: io.BytesIO, imported: Mapping[int, str]) -> None:
        super().__init__(file)
        self.imported = imported
        self.names: set[str] = set()
        self.files: dict[str, str] = {}

    def persistent_id(self, value: Any) -> str | None:
        if callable(value) and id(value) in self.imported:
            self.names.add(self.imported[id(value)])
            return self.imported[id(value)]
        return None

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):  # cloudpickle would drop the file name that errors need.
            self.files[value.co_filename] = "".join(linecache.getlines(value.co_filename))
            return marshal.loads, (marshal.dumps(value),)
        # pickle would send it by a name that the worker lacks.
        if isinstance(value, CACHED_FUNCTION):
            return functools.cache, (value.__wrapped__,)
        return super().reducer_override(value)


def is_blank_function(function: Any) -> bool:
    statement = statement_behind(function)
    return statement is not None and statement.kind == StatementKind.BLANK


def statement_behind(function: Any) -> CodeStatement | None:
    """The statement that made one of the notebook's functions, if IPython has kept its text."""
    if not inspect.isfunction(function) or function.__module__ != "__main__":
        return None
    try:
        found = statements(inspect.getsource(function))
    except (OSError, SyntaxError):
        return None
    return found[0] if len(found) == 1 else None
