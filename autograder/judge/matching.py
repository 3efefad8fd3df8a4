"""Comparing an answer with the right answer, which may leave ties and rounding open."""

from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, fields, is_dataclass
from itertools import chain
from math import isclose, isnan
from typing import Any

from autograder.judge.worker.values import Between, OneOf, Opaque, Raised
from cartlib.tree import Split, Tree

RELATIVE = 1e-9


@dataclass(frozen=True)
class Difference:
    """The first place at which two values part, as a Python expression such as "[1].left.n"."""

    path: str
    right: Any
    yours: Any
    nodes: tuple[tuple[Tree, Tree], ...] = ()
    """The right node and the student's, at each step from the root down to the place."""


def matches(right: Any, yours: Any, tolerance: float) -> bool:
    """Is the student's answer the right answer, or one of several that tie?"""
    return next(differences(right, yours, tolerance), None) is None


def differences(right: Any, yours: Any, tolerance: float) -> Iterator[Difference]:
    """The places where the student's answer departs from the right answer, from the top down."""
    if type(right) is type(yours) is list and right == yours:  # Much quicker, for a long list.
        return
    if isinstance(right, OneOf):
        yield from nearest_option(right, yours, tolerance)[1]
        return
    steps = paired_parts(right, yours)
    if steps is None and not same(right, yours, tolerance):
        yield Difference("", right, yours)
    here = ((right, yours),) if isinstance(right, Tree) else ()
    for step, right_part, your_part in steps or []:
        for found in differences(right_part, your_part, tolerance):
            yield Difference(step + found.path, found.right, found.yours, here + found.nodes)


def nearest_option(right: OneOf, yours: Any, tolerance: float) -> tuple[Any, Iterable[Difference]]:
    """The tied answer that the student's equals or follows longest, and where the two differ."""
    tried = []
    for option in right.options:
        found = differences(option, yours, tolerance)
        if (first := next(found, None)) is None:
            return option, []
        tried.append((len(first.nodes), option, chain([first], found)))
    return max(tried, key=lambda entry: entry[0])[1:]


def paired_parts(right: Any, yours: Any) -> list[tuple[str, Any, Any]] | None:
    """The parts of two values of one shape, side by side; None if they must be compared whole."""
    if isinstance(right, list | tuple) and isinstance(yours, list) and len(right) == len(yours):
        return [(f"[{k}]", *pair) for k, pair in enumerate(zip(right, yours, strict=True))]
    if isinstance(right, Mapping) and isinstance(yours, Mapping) and right.keys() == yours.keys():
        return [(f"[{key!r}]", right[key], yours[key]) for key in right]
    if isinstance(right, Tree) and type(right) is type(yours):
        names = [field.name for field in fields(right)]
        return [(f".{name}", getattr(right, name), getattr(yours, name)) for name in names]
    return None


def same(right: Any, yours: Any, tolerance: float) -> bool:
    """Do two values agree, given that they have no parts to compare one by one?"""
    match right, yours:
        case Raised(), Raised():
            return bool(right.kind == yours.kind)
        case Between(), int() | float():
            return bool(right.low <= yours <= right.high)
        case int() | float(), int() | float():
            both_nan = isnan(right) and isnan(yours)
            return both_nan or isclose(right, yours, rel_tol=RELATIVE, abs_tol=tolerance)
        case Set(), list() | Set():
            return len(right) == len(yours) and all(member in yours for member in right)
        case None | str() | Split() | Opaque(), _:
            return bool(right == yours)
    return False


def tied(right: Any) -> list[Any]:
    """All the answers that a right answer stands for."""
    if isinstance(right, OneOf):
        return [answer for option in right.options for answer in tied(option)]
    return [right]


def settled(right: Any, yours: Any, tolerance: float) -> Any:
    """One right answer to show. Ties go the student's way for as long as their answer allows."""
    while isinstance(right, OneOf):
        right, _differences = nearest_option(right, yours, tolerance)
    if isinstance(right, list | tuple):
        theirs = yours if isinstance(yours, list) else []
        theirs = theirs + [None] * (len(right) - len(theirs))
        return type(right)(settled(*pair, tolerance) for pair in zip(right, theirs, strict=False))
    if isinstance(right, Mapping):
        others = yours if isinstance(yours, Mapping) else {}
        return {key: settled(part, others.get(key), tolerance) for key, part in right.items()}
    if isinstance(right, Tree) and is_dataclass(right):
        parts = [(getattr(right, f.name), getattr(yours, f.name, None)) for f in fields(right)]
        return type(right)(*(settled(*pair, tolerance) for pair in parts))
    return right
