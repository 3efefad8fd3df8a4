"""A counter-example in words. Paragraphs are text with `code`; indented blocks are verbatim."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, fields
from functools import cached_property
from textwrap import indent
from typing import Any

import numpy as np

from autograder.judge.bank import Bank, Case
from autograder.judge.matching import Difference, differences, matches, settled
from autograder.judge.values import (
    CRASH,
    FORBIDDEN,
    TIMEOUT,
    WITHHELD,
    Between,
    Opaque,
    Raised,
    decode,
)
from cartlib.i18n import _
from cartlib.text import as_text, number
from cartlib.tree import Limits, Tree

MOST_ITEMS, MOST_LINES, WIDTH = 24, 32, 400


@dataclass(frozen=True)
class Example:
    """A case, and what the student's function gave for it."""

    bank: Bank
    case: Case
    yours: Any

    @cached_property
    def arguments(self) -> dict[str, Any]:
        return dict(zip(self.bank.parameters, decode(self.case.inputs), strict=False))

    @cached_property
    def right(self) -> Any:
        return settled(self.case.right, self.yours, self.case.tolerance)

    @cached_property
    def difference(self) -> Difference | None:
        return next(differences(self.right, self.yours, self.case.tolerance), None)


def describe(example: Example) -> str:
    """What went in, what came out, and what should have."""
    inputs = "\n".join(
        labelled(f"{name} =", show(value, 12)) for name, value in example.arguments.items()
    )
    working = (
        example.case.working if example.difference and not isinstance(example.yours, Raised) else ""
    )
    return "\n\n".join(
        filter(None, [_("For this input:"), block(inputs), *result(example), working])
    )


def result(example: Example) -> list[str]:
    yours, difference = example.yours, example.difference
    if isinstance(yours, Raised):
        return error(yours, example.bank.seconds)
    if difference is None:
        return [_("the answer is right, but the input is no longer what it was.")]
    digits = next(
        (d for d in range(4, 17) if show(difference.yours, d) != show(difference.right, d)), 4
    )
    if example.bank.summary and isinstance(yours, Mapping):
        fact = next(
            key for key in example.right if not matches(example.right[key], yours.get(key), 0)
        )
        text = _("over {calls} calls, {fact}: yours gives {yours}, but it should be {right}.")
        return [
            text.format(
                calls=example.bank.calls,
                fact=_(fact),
                yours=show(yours.get(fact)),
                right=show(example.right[fact]),
            )
        ]
    if example.bank.summary:
        return [
            _("you returned `{yours}`, but the answer is an array of numbers.").format(
                yours=show(yours)
            )
        ]
    got, right = show(bracketed_like(example.right, yours), digits), show(example.right, digits)
    if "\n" not in got + right and len(got + right) < 70:
        return [
            _("you returned `{yours}`, but the answer is `{right}`.").format(yours=got, right=right)
        ]
    parts = [_("you returned"), block(got), _("but the answer is"), block(right)]
    got, right = show(difference.yours, digits), show(difference.right, digits)
    if difference.path and "\n" not in got + right:
        text = _(
            "The first difference is in `answer{path}`: yours is `{yours}`, and the right one is "
            "`{right}`."
        )
        parts.append(text.format(path=difference.path, yours=got, right=right))
    return parts


def bracketed_like(right: Any, yours: Any) -> Any:
    """Your answer with tuples where the right one has them, as the brackets do not matter."""
    if not (isinstance(yours, list) and isinstance(right, list | tuple) and right):
        return yours
    parts = (bracketed_like(right[min(k, len(right) - 1)], part) for k, part in enumerate(yours))
    return type(right)(parts)


def error(raised: Raised, seconds: float) -> list[str]:
    if raised.kind == TIMEOUT:
        return [
            _(
                "your function was still running after {seconds:g} seconds, so it was stopped."
            ).format(seconds=seconds)
        ]
    if raised.kind == CRASH:
        return [_("your function stopped the process that was running it.")]
    complaint = (
        ""
        if raised.kind in (WITHHELD, FORBIDDEN)
        else f"{raised.kind}: {raised.message}".rstrip(": ")
    )
    return [_("your code stopped:"), block(f"{raised.line}\n{complaint}".strip())]


def block(text: str) -> str:
    lines = [
        line if len(line) <= WIDTH else f"{line[:WIDTH]}…"
        for line in text.splitlines()
        if line.strip()
    ]
    return indent(
        "\n".join(lines[: 2 * MOST_LINES] + ["…"] * (len(lines) > 2 * MOST_LINES)), "    "
    )


def labelled(label: str, text: str) -> str:
    """The text after a label, with any further lines starting under its first."""
    return f"{label} " + text.replace("\n", "\n" + " " * (len(label) + 1))


def show(value: Any, digits: int = 4) -> str:
    """A value much as a student would type it, cut short where it is long."""
    match value:
        case np.ndarray() | np.generic():
            return show(value.tolist(), digits)
        case float():
            return number(value, digits)
        case Tree():
            lines = as_text(value).splitlines()
            return "\n".join(lines[:MOST_LINES] + ["…"] * (len(lines) > MOST_LINES))
        case Mapping():
            return listed(
                [labelled(f"{show(key)}:", show(part, digits)) for key, part in value.items()], "{}"
            )
        case Set():
            return listed(sorted(show(part, digits) for part in value), "{}")
        case list() | tuple():
            parts = [show(part, digits) for part in value[: MOST_ITEMS + 1]]
            return listed(parts, "()" if isinstance(value, tuple) else "[]")
        case Limits():
            changed = [f.name for f in fields(value) if getattr(value, f.name) != f.default]
            return (
                f"Limits({', '.join(f'{name}={show(getattr(value, name))}' for name in changed)})"
            )
        case Between():
            return _("between {low} and {high}").format(low=show(value.low), high=show(value.high))
        case Opaque():
            return _("<a {kind} that cannot be read as an answer>").format(kind=value.kind)
        case np.random.Generator():
            return "np.random.default_rng(…)"
    return str(value.__name__) if callable(value) else repr(value)


def listed(parts: list[str], brackets: str) -> str:
    parts = parts[:MOST_ITEMS] + ["…"] * (len(parts) > MOST_ITEMS)
    is_tall = any("\n" in part for part in parts) or (
        len(", ".join(parts)) > 70 and parts[0].startswith(("[", "("))
    )
    return brackets[0] + (",\n" if is_tall else ", ").join(parts).replace("\n", "\n ") + brackets[1]
