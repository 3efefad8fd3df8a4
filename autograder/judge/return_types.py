"""Right values in a form that later code cannot build on, and what to return instead.

Every other form passes, and the lessons accept it. The purpose of a part of an answer, such as an
index or a set, is read from the right answers, so no exercise has a rule of its own.
"""

from collections.abc import Iterator, Mapping, Set
from typing import Any

from autograder.judge.bank import Bank
from autograder.judge.matching import tied
from autograder.judge.worker.values import (
    FORMS,
    SCALARS,
    FromArrayOfText,
    FromDataFrame,
    FromDecimal,
    FromIterator,
    FromLabelledSeries,
    FromView,
    field_names,
)
from cartlib.i18n import _
from cartlib.tree import Split, Tree

MAX_ITEMS = 20
"""How far into a list to look. The small cases show how its last items are made."""


def refusals(bank: Bank, answers: list[Any]) -> dict[int, str]:
    """For each case whose right answer came in an unusable form, what to return instead."""
    rights = [right for case in bank.cases for right in tied(case.right) if right is not None]
    indexes, harmless = index_paths(rights), harmless_forms(rights)
    found = {}
    for k, answer in enumerate(answers):
        of_one_call = answer[0] if bank.calls > 1 else answer
        for path, part in parts_with_paths(of_one_call):
            is_index = path in indexes or path.endswith(".feature")
            is_plain = not is_index and type(part).__name__ not in FORMS
            is_harmless = is_plain or (not path and isinstance(part, harmless))
            if not is_harmless and (text := what_to_return(part, is_index)):
                found[k] = text.format(part=f"answer{path}", value=part)
                break
    return found


def index_paths(rights: list[Any]) -> set[str]:
    """Where the answer holds an index: always an int, and unlike a count, sometimes 0."""
    if all(isinstance(right, tuple) for right in rights):
        columns = {f"[{k}]": column for k, column in enumerate(zip(*rights, strict=False))}
    else:
        columns = {"": tuple(rights)}
    return {
        path
        for path, column in columns.items()
        if all(type(value) is int for value in column) and 0 in column
    }


def harmless_forms(rights: list[Any]) -> tuple[type, ...]:
    """A set is only looped over, and a table of numbers goes through `np.array`."""
    if all(isinstance(right, Set) for right in rights):
        return (FromView, FromLabelledSeries)
    if not any(isinstance(part, Tree) for _path, part in parts_with_paths(rights[0])):
        return (FromDataFrame,)
    return ()


def parts_with_paths(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """A value and its contents, each with its path, such as "[1].left.split".

    A node's plain numbers and labels are left out: they are many, and none is an index.
    """
    waiting = [(path, value)]
    while waiting:
        path, value = waiting.pop()
        yield path, value
        if isinstance(value, Tree):
            held = [(name, getattr(value, name)) for name in field_names(type(value))]
            steps = [(f".{n}", p) for n, p in held if type(p) not in SCALARS or n == "feature"]
        elif isinstance(value, Split):
            steps = [(f".{name}", getattr(value, name)) for name in field_names(Split)]
        elif isinstance(value, list | tuple):
            steps = [(f"[{k}]", part) for k, part in enumerate(value[:MAX_ITEMS])]
        elif isinstance(value, Mapping):
            steps = [(f"[{key!r}]", part) for key, part in value.items()]
        else:
            continue
        waiting += [(path + step, part) for step, part in reversed(steps)]


def what_to_return(part: Any, is_index: bool) -> str:
    """Why this part cannot be built on, and what to return; empty if it can."""
    match part:
        case float() | bool() if is_index:
            return _(
                "`{part}` is `{value}`, but it will be used as an index, and an index must be an "
                "`int`. Convert it with `int(...)`. An array turns its integers into floats if it "
                "also holds a float, so return several values as a tuple."
            )
        case FromIterator():
            return _(
                "`{part}` is an iterator, such as a generator, a `zip` or a `map`. It is empty "
                "once it has been read, and later code reads it again. Return a list: `list(...)`."
            )
        case FromView():
            return _(
                "`{part}` has no positions, as with a dictionary's `.values()`, so later code "
                "cannot take `[0]` of it. Return a list: `list(...)`."
            )
        case FromLabelledSeries():
            return _(
                "`{part}` is a Series whose index is not 0, 1, 2, …, so `[0]` is not its first "
                "value. Return its values alone: `.to_numpy()`."
            )
        case FromDataFrame():
            return _(
                "`{part}` is a DataFrame, and a loop over it gives the names of its columns, not "
                "its rows. Return a list of the rows: `.to_numpy().tolist()`."
            )
        case FromDecimal():
            return _(
                "`{part}` is a `Decimal`, which later code cannot add to a float or multiply by "
                "one. Return a float: `float(...)`."
            )
        case FromArrayOfText():
            return _(
                "`{part}` is an array that holds one label, so later code cannot put it in a set "
                "or count it. Return the label itself: `.item()`."
            )
    return ""
