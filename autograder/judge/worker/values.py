"""Values as plain data: a worker's inputs and answers, and the contents of a bank."""

import importlib
from collections.abc import Callable, Iterable, Iterator, Mapping, MappingView, Set
from dataclasses import dataclass, fields
from decimal import Decimal
from functools import cache
from numbers import Integral, Real
from operator import attrgetter, is_
from typing import Any

import numpy as np

from cartlib.tree import Limits, MultiNode, Node, Split

MAX_PARTS = 500_000
"""An answer with more numbers, labels and nodes than this is not read."""
MAX_CHARACTERS = 300


@dataclass(frozen=True)
class OneOf:
    """In a right answer: any of these options, because they tie. The first option is shown."""

    options: list[Any]


@dataclass(frozen=True)
class Between:
    """In a right answer: any number in this range."""

    low: float
    high: float


@dataclass(frozen=True)
class Opaque:
    """An answer of a kind that no exercise asks for. It equals no right answer."""

    kind: str

    def __str__(self) -> str:
        return f"<{self.kind}>"


@dataclass(frozen=True)
class Raised:
    """In place of an answer: an exception, or one of the ways in which a call is stopped."""

    kind: str
    message: str = ""
    line: str = ""
    """The student's own line that was running."""
    name: str = ""
    """The variable, module or function that was not there."""


# Each class below acts as the plain value, and remembers a form that return_types.py may refuse.
class FromTuple(list[Any]):
    """The items of a tuple."""


class FromIterator(list[Any]):
    """The items of a generator, a zip or a map."""


class FromView(list[Any]):
    """The items of a collection that cannot be indexed, such as a dictionary's values."""


class FromLabelledSeries(list[Any]):
    """The values of a Series whose index is not 0, 1, 2, …"""


class FromDataFrame(list[Any]):
    """The rows of a DataFrame."""


class FromDecimal(float):
    """The value of a Decimal."""


class FromArrayOfText(str):
    """The text in an array of no dimensions."""


LIST_FORMS = (FromTuple, FromIterator, FromView, FromLabelledSeries, FromDataFrame)
FORMS = {form.__name__: form for form in (*LIST_FORMS, FromDecimal, FromArrayOfText)}

TIMEOUT, TOO_MANY_SUMS, CRASH = "timeout", "too_many_sums", "crash"
FORBIDDEN, WITHHELD = "forbidden", "withheld"
SKIPPED, STDERR = "skipped", "stderr"
READY = "The worker is ready."
"""A worker's first line. Anything before it is an error of Python's, and not of the student's."""
TREE_PARTS = (Node, Split, MultiNode)
SCALARS = frozenset([type(None), bool, int, float, str])
NUMBER = int | float
RECORDS: dict[str, Any] = {
    cls.__name__: cls for cls in (Node, MultiNode, Split, Limits, OneOf, Between, Opaque, Raised)
}


def plain(answer: Any) -> Any:
    """An answer in standard form, whatever its style: lists, sets, Python scalars and trees."""
    try:
        return _plain(answer, iter(range(MAX_PARTS)))
    except (ArithmeticError, RecursionError, StopIteration, TypeError, ValueError):
        return Opaque(type(answer).__name__)


def _plain(value: Any, budget: Iterator[int]) -> Any:
    next(budget)
    exact = type(value)  # The commonest parts do not wait for the slow tests of abstract classes.
    if exact is float or exact is bool or value is None or (exact is int and abs(value) < 2**63):
        return value
    if exact in TREE_PARTS:
        return plain_record(value, exact, budget)
    if isinstance(value, np.generic | np.ndarray) and value.size <= MAX_PARTS:
        is_array, value = isinstance(value, np.ndarray), value.tolist()
        if is_array and isinstance(value, str):
            value = FromArrayOfText(value)
    match value:
        case None | bool() | FromDecimal():
            return value
        case float():
            return float(value)
        case str():
            text = str(value)[:MAX_CHARACTERS].encode(errors="replace").decode()
            return FromArrayOfText(text) if isinstance(value, FromArrayOfText) else text
        case list() | tuple():
            return list_form(value)([_plain(part, budget) for part in value])
        case Integral() if abs(int(value)) < 2**63:
            return int(value)
        case Real():
            return float(value)
        case Decimal():
            return FromDecimal(value)
        case Opaque() | Raised():
            return type(value)(*(_plain(str(part), budget) for part in vars(value).values()))
        case Split() | Node() | MultiNode():
            return plain_record(value, next(c for c in TREE_PARTS if isinstance(value, c)), budget)
        case Mapping():
            return {_plain(key, budget): _plain(part, budget) for key, part in value.items()}
        case Set() if not isinstance(value, MappingView):
            return frozenset([_plain(part, budget) for part in value])
        case Iterable():
            table = value.to_numpy() if hasattr(value, "to_numpy") else value  # pandas
            return list_form(value)([_plain(part, budget) for part in table])
    return Opaque(type(value).__name__)


def plain_record(value: Any, kind: type, budget: Iterator[int]) -> Any:
    held = fields_of(kind)(value)
    parts = [_plain(part, budget) for part in held]
    record: Any = value if type(value) is kind and all(map(is_, parts, held)) else kind(*parts)
    return record if is_sound(record) else Opaque(type(value).__name__)


field_names: Callable[[type], list[str]] = cache(lambda kind: [f.name for f in fields(kind)])
fields_of: Callable[[type], Callable[[Any], Any]] = cache(
    lambda kind: attrgetter(*field_names(kind))
)
"""For a class of tree part: the function that gives a part's fields, as a tuple."""


def list_form(items: Any) -> type[list[Any]]:
    """The kind of list that remembers which container these items came in."""
    if type(items) in (list, *LIST_FORMS):
        return type(items)
    if isinstance(items, tuple):
        return FromTuple
    if isinstance(items, Iterator):
        return FromIterator
    if hasattr(items, "columns"):
        return FromDataFrame
    if hasattr(items, "iloc") and list(items.index) != list(range(len(items))):
        return FromLabelledSeries
    return list if hasattr(items, "__getitem__") else FromView


def is_sound(record: Split | Node | MultiNode) -> bool:
    """Does each field hold a value of the proper kind, so that the record can be drawn?"""
    if isinstance(record, Split):
        return isinstance(record.feature, NUMBER) and isinstance(record.threshold, NUMBER | None)
    if isinstance(record, Node):
        kinds = type(record.split), type(record.left), type(record.right)
        return record.split is None or kinds == (Split, Node, Node)
    kinds_below = set(map(type, record.children.values()))
    return not kinds_below or (isinstance(record.feature, NUMBER) and kinds_below == {MultiNode})


def encode(value: Any) -> Any:
    """A value as JSON data. Arrays keep their type, and functions go by their names."""
    if type(value) in SCALARS:
        return value
    if type(value) in TREE_PARTS:
        return encoded_record(value)
    if type(value).__name__ in FORMS:
        ordinary = type(value).__bases__[0]
        return {type(value).__name__: encode(ordinary(value))}
    match value:
        case np.generic():
            return value.item()
        case None | bool() | int() | float() | str():
            return value
        case list():
            return [encode(part) for part in value]
        case tuple():
            return {"tuple": encode(list(value))}
        case Set():
            return {"set": encode(sorted(value, key=repr))}
        case Mapping():
            return {"dict": [[encode(key), encode(part)] for key, part in value.items()]}
        case np.ndarray():
            parts = encode(value.tolist()) if value.dtype == object else value.tolist()
            return {"array": [parts, value.dtype.str]}
        case np.random.Generator():
            return {"generator": value.bit_generator.state}
        case _ if callable(value):
            return {"function": [value.__module__, value.__name__]}
    return encoded_record(value)


def encoded_record(record: Any) -> dict[str, Any]:
    kind: Any = type(record)
    parts = [getattr(record, name) for name in field_names(kind)]
    return {kind.__name__: [part if type(part) in SCALARS else encode(part) for part in parts]}


def decode(data: Any, trusted: bool = True) -> Any:
    """The value that `encode` was given. Data from a worker may not name a function."""
    if isinstance(data, list):
        return [part if type(part) in SCALARS else decode(part, trusted) for part in data]
    if not isinstance(data, dict):
        return data
    ((kind, content),) = data.items()
    match kind:
        case _ if kind in RECORDS:
            return RECORDS[kind](*decode(content, trusted))
        case "tuple":
            return tuple(decode(content, trusted))
        case "set":
            return frozenset(decode(content, trusted))
        case "dict":
            return dict(decode(content, trusted))
        case "array" if trusted:
            return np.array(decode(content[0]) if content[1] == "|O" else content[0], content[1])
        case "generator" if trusted:
            generator = np.random.default_rng()
            generator.bit_generator.state = content
            return generator
        case "function" if trusted:
            return getattr(importlib.import_module(content[0]), content[1])
    return FORMS[kind](decode(content, trusted))
