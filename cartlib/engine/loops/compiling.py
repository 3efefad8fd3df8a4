"""Compiling each loop once, for one set of argument types, and keeping the result."""

import hashlib
import sys
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, TypeVar, get_type_hints

import numba
from filelock import FileLock
from numba.core import event
from platformdirs import user_cache_path

from cartlib.i18n import _

Function = TypeVar("Function", bound=Callable[..., Any])

# Without its runtime (_nrt), numba does not count references to arrays. Counting them would take
# longer than the scan of a small node.
OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False}
INNER = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
SCALARS = {int: numba.int64, float: numba.float64, bool: numba.boolean}
ENTRIES: list[Any] = []


def loop(function: Function) -> Function:
    """A function that only other loops call."""
    return numba.njit(**OPTIONS, **INNER)(function)


def inlined(function: Function) -> Function:
    """A loop that is too short, or is called too often, to be worth a call."""
    return numba.njit(**OPTIONS, **INNER, forceinline=True)(function)


def spliced(function: Function) -> Function:
    """A long step with one caller, into which numba pastes it before compiling.

    So the step is optimised only once, and can take a whole `Growth` at no cost.
    """
    return numba.njit(**OPTIONS, inline="always")(function)


def entry(function: Function) -> Function:
    """A loop that Python calls. It is compiled for the types in its annotations, and no others."""
    ENTRIES.append(numba.njit(**OPTIONS, no_cfunc_wrapper=True)(function))
    return ENTRIES[-1]


def argument_types(function: Callable[..., Any]) -> tuple[Any, ...]:
    hints = get_type_hints(function, include_extras=True)
    return tuple(numba_type(hint) for name, hint in hints.items() if name != "return")


def numba_type(hint: Any) -> Any:
    """The type for an annotation: a scalar, a NamedTuple, or an `Annotated` of arrays.py."""
    if hint in SCALARS:
        return SCALARS[hint]
    if hasattr(hint, "_fields"):
        fields = get_type_hints(hint, include_extras=True).values()
        return numba.types.BaseTuple.from_types(list(map(numba_type, fields)), hint)
    return hint.__metadata__[0]


def cache_folder() -> Path | None:
    """A folder for this version of the loops, if one can be written.

    numba alone would miss a change to a loop that an entry calls from another file.
    """
    here = Path(__file__).parent
    constants = (
        here.parent / "questions.py",
        here.parent / "settings.py",
        here.parents[1] / "ties.py",
    )
    sources = [*sorted(here.glob("*.py")), *constants]
    version = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:16]
    for place in filter(None, [numba.config.CACHE_DIR, user_cache_path(), here / "__pycache__"]):
        folder = Path(place, "cartlib", version)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            TemporaryFile(dir=folder).close()
        except OSError:
            continue
        return folder
    return None


class Announcer(event.Listener):
    """Says why the user must wait, as soon as anything is compiled rather than loaded."""

    has_spoken = False

    def on_start(self, _event: event.Event) -> None:
        if not self.has_spoken:
            self.has_spoken = True
            text = _("cartlib is compiling its tree engine. That takes about half a minute, once.")
            print(text, file=sys.stderr, flush=True)

    def on_end(self, _event: event.Event) -> None:
        pass


def compile_entries() -> None:
    """Compile or load every entry. While one process compiles, the others wait for its cache."""
    if numba.config.DISABLE_JIT:
        return
    folder, usual = cache_folder(), numba.config.CACHE_DIR
    if folder:
        numba.config.CACHE_DIR = str(folder)
        for function in ENTRIES:
            function.enable_caching()
        numba.config.CACHE_DIR = usual
    lock = FileLock(folder / "lock") if folder else nullcontext()
    with lock, event.install_listener("numba:compile", Announcer()):
        for function in ENTRIES:
            function.compile(argument_types(function.py_func))
            function.disable_compile()
