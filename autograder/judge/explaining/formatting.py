"""Values much as a student would type them, cut short where they are long."""

import re
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import fields
from textwrap import indent
from typing import Any

import numpy as np

from autograder.judge.worker.values import Between, FromTuple, Opaque
from cartlib.i18n import _
from cartlib.text import as_text, number
from cartlib.tree import Limits, Split, Tree

MAX_ITEMS, MAX_LINES, WIDTH = 24, 32, 400
MAX_CODE = 350
MAX_QUOTED = 40
"""The most characters in an answer that is quoted in a sentence."""


def show(value: Any, digits: int = 4) -> str:
    """An argument or an answer, with this many significant digits to each number."""
    match value:
        case np.ndarray() | np.generic():
            return show(value.tolist(), digits)
        case float():
            return number(value, digits)
        case Tree():
            return "\n".join(at_most(MAX_LINES, as_text(value).splitlines()))
        case Mapping():
            parts = [labelled(f"{show(key)}:", show(part, digits)) for key, part in value.items()]
            return bracketed(parts, "{}")
        case Set():
            return bracketed(sorted(show(part, digits) for part in value), "{}")
        case list() | tuple():
            parts = [show(part, digits) for part in value[: MAX_ITEMS + 1]]
            return bracketed(parts, "()" if isinstance(value, tuple | FromTuple) else "[]")
        case Limits():
            changed = [f.name for f in fields(value) if getattr(value, f.name) != f.default]
            parts = [f"{name}={show(getattr(value, name), 12)}" for name in changed]
            return f"Limits({', '.join(parts)})"
        case Between():
            return _("between {low} and {high}").format(low=show(value.low), high=show(value.high))
        case Opaque():
            return _("<a {kind} that cannot be read as an answer>").format(kind=value.kind)
        case np.random.Generator():
            return "np.random.default_rng(…)"
    return str(value.__name__) if callable(value) else repr(value)


def as_code(value: Any) -> str | None:
    """Python that makes exactly this argument; None if it is long, or is better described."""
    match value:
        case np.ndarray():
            items = as_code(value.tolist())
            is_implied = np.array(value.tolist()).dtype == value.dtype or value.dtype.kind == "U"
            dtype = "" if is_implied else f", dtype={str(value.dtype)!r}"
            return items and "np.array(" + items.replace("\n", "\n" + " " * 9) + f"{dtype})"
        case float():
            return re.sub("nan|inf", r"np.\g<0>", repr(float(value)))
        case list() | tuple():
            parts = [as_code(part) or "" for part in value[: MAX_ITEMS + 1]]
            if len(parts) > MAX_ITEMS or not all(parts) or len(", ".join(parts)) > MAX_CODE:
                return None
            if isinstance(value, list):
                return bracketed(parts, "[]")
            return bracketed([f"{parts[0]},"] if len(parts) == 1 else parts, "()")
        case Split(feature, float(threshold)):
            return f"Split({feature}, threshold={as_code(threshold)})"
        case Tree() | np.random.Generator():
            return None
    return (
        None if callable(value) and not value.__module__.startswith("cartlib") else show(value, 17)
    )


def bracketed(parts: list[str], brackets: str) -> str:
    """The parts in brackets: on one line, or on a line each if they are trees or long rows."""
    parts = at_most(MAX_ITEMS, parts)
    is_table = len(", ".join(parts)) > 70 and parts[0].startswith(("[", "("))
    separator = ",\n" if is_table or any("\n" in part for part in parts) else ", "
    return brackets[0] + separator.join(parts).replace("\n", "\n ") + brackets[1]


def quoted(names: Iterable[str]) -> str:
    """Names in a sentence, each marked as code."""
    return _(", ").join(f"`{name}`" for name in names)


def labelled(label: str, text: str) -> str:
    """The text after a label, with any further lines starting under its first."""
    return f"{label} " + text.replace("\n", "\n" + " " * (len(label) + 1))


def block(text: str) -> str:
    """The text as an indented block, which a report shows verbatim."""
    lines = at_most(2 * MAX_LINES, [line for line in text.splitlines() if line.strip()])
    return indent("\n".join("".join(at_most(WIDTH, line)) for line in lines), "    ")


def at_most(count: int, items: Sequence[str]) -> list[str]:
    return [*items[:count], "…"] if len(items) > count else list(items)
