"""`my_cartlib`: the learner's own package, in which passing functions collect."""

import __future__

import hashlib
import itertools
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import cartlib
from autograder.judge.reading.program import Program, Request
from autograder.syllabus import exercises, functions
from cartlib.i18n import _

NAME = "my_cartlib"
INIT = '''"""Your own cartlib. `check` saves each function that passes here, as my_NAME.py."""

from autograder.own_package import loader

__getattr__ = loader(__file__)
'''
LOADED: list[tuple[str, Any]] = []
"""Each function imported from my_cartlib, with its name, so that `check` can recognise it."""
ANNOUNCED: set[str] = set()
"""The exercises whose stand-in has been announced while the current notebook cell runs."""


def find(start: Path) -> Path | None:
    """The package of the workspace that holds this folder, if any workspace does."""
    packages = [folder / NAME for folder in (start.resolve(), *start.resolve().parents)]
    return next((package for package in packages if (package / "__init__.py").exists()), None)


def file_of(package: Path, name: str) -> Path:
    return package / f"my_{name}.py"


def sources(package: Path | None) -> dict[str, str]:
    """The source of each function that the learner has saved, or that a lesson gives ready-made."""
    if package is None:
        return {}
    paths = {name: file_of(package, name) for name in exercises()}
    saved = {name: read_source(path) for name, path in paths.items() if path.exists()}
    return {name: ready_made_source(name) for name in functions() if name not in paths} | saved


@cache
def ready_made_source(name: str) -> str:
    """A ready-made function's source, with imports of the learner's functions that it calls."""
    return Program([functions()[name].source]).code(Request(name)).source


def read_source(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace")


def save(package: Path, name: str, source: str) -> None:
    """Keep a passing function. A file that the learner has edited is set aside, never lost."""
    path = file_of(package, name)
    if path.exists() and is_edited(path):
        spares = (path.with_suffix(f".edited{k}.py") for k in itertools.count(1))
        path.rename(next(spare for spare in spares if not spare.exists()))
    path.write_text(stamped(source), encoding="utf-8")


def is_edited(path: Path) -> bool:
    text = path.read_text(encoding="utf-8", errors="replace")
    return text != stamped(text.partition("\n")[2])


def stamped(source: str) -> str:
    """The source under a first line with its hash, by which a later edit is noticed."""
    return f"# Saved by check ({hashlib.sha256(source.encode()).hexdigest()[:8]})\n{source}"


def loader(init_file: str) -> Callable[[str], Any]:
    """The `__getattr__` of my_cartlib."""
    return lambda name: load_function(Path(init_file).parent, name)


def load_function(package: Path, name: str) -> Any:
    """A function of my_cartlib. cartlib's stands in for an exercise that has not passed yet."""
    if name not in functions():
        raise AttributeError(f"module {NAME!r} has no attribute {name!r}")
    path = file_of(package, name)
    if path.exists():
        try:
            return function_from(read_source(path), str(path), name)
        except Exception as error:
            text = _(
                "`{name}` cannot be loaded from {path} ({error}). Mend that file, or delete it "
                "and check the exercise again."
            )
            raise ImportError(text.format(path=path, name=name, error=error)) from None
    if not functions()[name].is_exercise:
        return function_from(ready_made_source(name), f"<{name}>", name)
    if name not in ANNOUNCED:
        ANNOUNCED.add(name)
        text = _(
            "Your `{name}` (lesson {lesson}) has not passed yet, so cartlib's stands in for it."
        )
        print(text.format(name=name, lesson=functions()[name].lesson))
    return getattr(cartlib, name)


def function_from(source: str, filename: str, name: str) -> Any:
    """The function that the source defines. Nothing is cached, so a new pass counts at once."""
    module = sys.modules[f"{NAME}.my_{name}"] = ModuleType(f"{NAME}.my_{name}")
    exec(compile(source, filename, "exec", __future__.annotations.compiler_flag), vars(module))
    LOADED.append((name, getattr(module, name)))
    return getattr(module, name)
