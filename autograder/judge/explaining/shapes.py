"""Answers of the wrong kind, such as a `Split` for a pair. Their content is not looked at."""

import re
from collections.abc import Mapping, Set
from typing import Any

from autograder.judge.attempt import Attempt, Diagnosis
from autograder.judge.explaining.formatting import MAX_QUOTED, show
from autograder.judge.matching import settled
from autograder.judge.worker.values import Between, FromTuple, Opaque, Raised
from cartlib.i18n import _
from cartlib.tree import Split, Tree


def returned_function(attempt: Attempt) -> Diagnosis | None:
    answer = attempt.answers[attempt.failed[0]]
    is_function = isinstance(answer, Opaque) and re.search("function|method", answer.kind)
    text = _("You returned a function, not its result. Call it, as in `y.mean()`.")
    return Diagnosis("returns_function", text) if is_function else None


def wrong_shape(attempt: Attempt) -> Diagnosis | None:
    """The smallest case whose answer is of a kind that no case of the bank asks for."""
    if attempt.bank.summary:
        return not_a_list(attempt)
    rights = [settled(case.right, None, 0) for case in attempt.bank.cases]
    answered = [k for k in attempt.wrong if not isinstance(attempt.answers[k], Raised)]
    typical = [right for right in rights if right != []] or rights
    misfits = [k for k in answered if not any(is_same_kind(r, attempt.answers[k]) for r in typical)]
    if not misfits:
        return None
    k = next((k for k in misfits if rights[k] not in (None, [])), misfits[0])
    yours = attempt.answers[k]
    if yours is None:
        text = _(
            "Your function gives None here, and None is never the answer. See that every way "
            "through the function ends in a `return` with a value."
        )
        return Diagnosis("no_return", text, k)
    right = next(right for right in [rights[k], *rights] if right not in (None, []))
    text = _("Your function returns {yours}, but it must return {right}.")
    if len(show(right)) <= MAX_QUOTED and not isinstance(right, Tree):
        text = _("Your function returns {yours}, but it must return {right}, such as `{example}`.")
    wanted = kind_in_words(right)
    if attempt.bank.split and isinstance(right, tuple) and len(right) == 2:
        wanted = _("a pair of the column's number and the value to split at")
    text = text.format(yours=kind_in_words(yours), right=wanted, example=show(right))
    return Diagnosis("wrong_shape", text, k)


def not_a_list(attempt: Attempt) -> Diagnosis | None:
    """A random function's answers are known only by their summary, but each must be a list."""
    yours = attempt.answers[attempt.failed[0]]
    if isinstance(yours, Mapping | list | Raised):
        return None
    text = _("Your function returns {yours}, but it must return {right}.")
    return Diagnosis(
        "wrong_shape", text.format(yours=kind_in_words(yours), right=_("a list or an array"))
    )


def is_same_kind(right: Any, yours: Any) -> bool:
    """Are the two values of one kind?

    A list is known by its first item, and a tuple by its length.
    """
    match right:
        case tuple():
            return isinstance(yours, list) and len(yours) == len(right)
        case list():
            return isinstance(yours, list) and all(map(is_same_kind, right[:1], yours[:1]))
        case Set():
            return isinstance(yours, Set | list)
        case int() | float() | Between():
            return isinstance(yours, int | float)
    return isinstance(yours, type(right))


def kind_in_words(value: Any) -> str:
    match value:
        case None:
            return "`None`"
        case bool():
            return _("`True` or `False`")
        case int() | float() | Between():
            return _("a single number")
        case str():
            return _("a string")
        case Split() | Tree():
            return _("a `{name}`").format(name=type(value).__name__)
        case Opaque():
            return _("a `{name}`").format(name=value.kind)
        case Set():
            return _("a set")
        case Mapping():
            return _("a dict")
        case tuple() | FromTuple():
            return _("a tuple of length {count}").format(count=len(value))
        case [list() as row, *_rest] if not isinstance(row, FromTuple):
            return _("a table of rows and columns")
        case [first, *_rest]:
            return _("a list or an array that starts with {item}").format(item=kind_in_words(first))
    return _("an empty list")
