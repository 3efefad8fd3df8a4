"""Every picture that a notebook or a problem asks for, as `draw.NAME`.

Each module's `__all__` names its figures. A figure shows the values that it is given, and computes
no exercise's answer. The figures need matplotlib, so they load only when one is asked for.
"""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from cartlib.graphics.picture import Picture, side_by_side
from cartlib.graphics.trees import tree

__all__ = ["Picture", "side_by_side", "tree"]


@cache
def lesson_figures() -> dict[str, Callable[..., Any]]:
    """Load every module of this package, and give their figures by name."""
    modules = [import_module(f".{module.name}", __name__) for module in iter_modules(__path__)]
    return {name: getattr(m, name) for m in modules for name in getattr(m, "__all__", ())}


def __getattr__(name: str) -> Any:
    if name.startswith("_") or name not in lesson_figures():  # Tools ask for __wrapped__.
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return lesson_figures()[name]


def __dir__() -> list[str]:
    return sorted({*lesson_figures(), *globals()})
