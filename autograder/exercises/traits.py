"""The traits that set one case apart from another, in which the judge looks for patterns.

A trait is a statement with whether it holds, or a quantity with its value. This file has the traits
of any exercise's answers and arguments, and lesson_traits.py has the traits of particular ones.
A bank stores the traits as data, because some take a solution to work out.
"""

import inspect
from collections.abc import Callable, Collection, Sequence
from functools import cache
from typing import Any

import numpy as np

from autograder.exercises import lesson_traits
from autograder.exercises.lesson_traits import FAR, Traits, distinct, tree_height
from autograder.judge.explaining.formatting import show
from autograder.judge.explaining.relations import split_parts
from autograder.judge.matching import settled, tied
from cartlib import Split
from cartlib.i18n import _
from cartlib.tree import Tree

WITH_CLASSES = ("classification", "multiway", "forests", "rare", "reweighting", "newton")
"""The textbook's modules in which `y` always holds labels."""

signature_of = cache(inspect.signature)


def traits_of(
    reference: Callable[..., Any], arguments: Sequence[Any], right: Any
) -> dict[str, Any]:
    """The traits of one call of a textbook function, in the current language.

    A describer's parameters name the call's arguments, or else: `arguments`, a dict of them all;
    `right`, one right answer; `options`, all the right answers that tie; and `labels` or `targets`,
    the argument `y` or `sorted_y`, whose own name is `name`.
    """
    call = signature_of(reference).bind(*arguments)
    call.apply_defaults()
    known = dict(call.arguments, right=settled(right, None, 0), options=tied(right))
    has_classes = reference.__module__.endswith(WITH_CLASSES)
    for name in known.keys() & {"y", "sorted_y"}:
        known |= {"labels" if has_classes else "targets": known[name], "name": name}
    known["arguments"] = call.arguments
    found: dict[str, Any] = {}
    for describe in DESCRIBERS:
        needed = signature_of(describe).parameters
        if needed.keys() <= known.keys():
            found |= describe(*(known[name] for name in needed))
    return {text: np.asarray(value).item() for text, value in found.items()}


def answer_traits(right: Any, options: list[Any]) -> Traits:
    is_plain = isinstance(right, bool | None) or (isinstance(right, int | float) and right == 0)
    if is_plain and len(options) == 1:
        yield _("the right answer is `{value}`").format(value=show(right)), True
    if isinstance(right, Tree):
        yield _("the right answer is a single leaf"), right.is_leaf
        yield _("the depth of the right tree"), tree_height(right)
    yield _("several answers tie"), len(options) > 1


def split_traits(X: np.ndarray, options: list[Any]) -> Traits:
    """The traits of the right split. If several splits tie, a trait must hold of them all."""
    if not all(isinstance(option, Split | tuple) for option in options):
        return
    splits = list(map(split_parts, options))
    if isinstance(splits[0][0], list):  # The answer is a pair of lists, such as stumps and αs.
        return
    columns = {parts[0] for parts in splits}
    yield _("the right answer uses the first column"), columns == {0}
    yield _("the right answer uses the last column"), columns == {X.shape[1] - 1}
    is_category = all(isinstance(parts[1], frozenset) for parts in splits)
    yield _("the right answer asks about a category"), is_category
    yield _("the right surrogate is flipped"), all(parts[-1] is True for parts in splits)


def argument_traits(arguments: dict[str, Any]) -> Traits:
    """The traits that any argument has, by its type."""
    for name, value in arguments.items():
        yield from ((text.format(name=name), trait) for text, trait in value_traits(name, value))


def value_traits(name: str, value: Any) -> Traits:
    match value:
        case bool():
            yield _("`{name}` is `True`"), value
        case int() | float():
            yield "`{name}`", value
        case np.ndarray():
            yield from array_traits(name, value)
            if name in ("x", "y"):
                yield _("the number of different values in `{name}`"), distinct(value)
        case Collection() if name != "surrogate":
            yield _("the length of `{name}`"), len(value)
        case _ if inspect.isfunction(value):
            yield _("`{name}` is `{value}`").format(name=name, value=value.__name__), True


def array_traits(name: str, array: np.ndarray) -> Traits:
    if array.ndim == 2:
        yield _("the number of rows in `{name}`"), array.shape[0]
        yield _("the number of columns in `{name}`"), array.shape[1]
    else:
        yield _("the length of `{name}`"), len(array)
        yield _("`{name}` repeats a value"), has_repeats(array)
    numbers = array
    if array.dtype.kind in "UO":
        numbers = np.array([value for value in array.flat if not isinstance(value, str)], float)
    yield _("`{name}` has a gap"), np.isnan(numbers).any()
    yield _("`{name}` is an array of integers"), array.dtype.kind in "iu"
    yield _("`{name}` holds text"), numbers.size < array.size
    yield _("`{name}` has a negative number"), (numbers < 0).any()
    yield _("`{name}` has a number further than a million from 0"), (np.abs(numbers) > FAR).any()
    if name in ("x", "errors", "leaves", "folds") and array.dtype.kind != "O":
        yield _("`{name}` is in rising order"), (array[:-1] <= array[1:]).all()


def table_traits(X: np.ndarray) -> Traits:
    counts = [distinct(x) for x in X.T]
    yield _("every column of `X` is constant"), set(counts) == {1}
    yield _("some column of `X` is constant"), 1 in counts
    yield _("some column of `X` repeats a value"), any(map(has_repeats, X.T))
    yield _("no column of `X` has more than two different values"), max(counts, default=0) <= 2


def has_repeats(values: np.ndarray) -> bool:
    return distinct(values) < np.sum(values == values)


DESCRIBERS: list[Callable[..., Traits]] = [
    *(function for name, function in vars(lesson_traits).items() if name.endswith("_traits")),
    answer_traits,
    split_traits,
    argument_traits,
    table_traits,
]
