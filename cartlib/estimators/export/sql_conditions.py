"""Questions as SQL conditions. A row that cannot answer meets the condition of neither side."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import cache
from math import floor, inf, isfinite, nextafter
from typing import Any

import numpy as np
import pandas as pd

from cartlib.engine.questions import LEFT
from cartlib.estimators.columns import PLAIN, Categories, Numbers, Times
from cartlib.estimators.export.dialects import Dialect, Inexpressible
from cartlib.estimators.export.questions import NodeQuestion
from cartlib.estimators.inputs import Schema
from cartlib.i18n import _

OPPOSITE = {"<=": ">", "<": ">="}
MAX_EXACT_FLOAT32 = 2**24


class Conditions:
    """Writes conditions on the columns of one table, in one dialect."""

    def __init__(self, schema: Schema, dialect: Dialect) -> None:
        self.columns, self.names, self.dialect = schema.columns, schema.names, dialect
        self.namesakes = Counter(name.lower() for name in self.names)
        # A large tree asks the same things again and again.
        self.cell, self.bound = cache(self._cell), cache(self._bound)
        self.category = cache(self._category)

    def sends(self, questions: list[NodeQuestion], side: int, by_default: bool) -> str:
        """Does the first question that a row can answer send it to this side?"""
        first = questions[0]
        if first.missing:
            gap = self.gap(first.column)
            return gap if side == LEFT else f"NOT ({gap})"
        if len(questions) == 1:
            sides, is_null = self.sides(first), f"{self.cell(first.column)} IS NULL"
            if not by_default:
                return sides[side]
            # A new category may have no side.
            if isinstance(self.columns[first.column], Categories):
                return f"NOT ({sides[1 - side]}) OR {is_null}"
            return f"{sides[side]} OR {is_null}"
        branches = " ".join(
            f"WHEN {condition} THEN {int(to == side)}"
            for question in questions
            for to, condition in enumerate(self.sides(question))
        )
        return f"CASE {branches} ELSE {int(by_default)} END = 1"

    def gap(self, j: int) -> str:
        """Is the value missing? An unknown category of an ordered column counts as missing."""
        column, is_null = self.columns[j], f"{self.cell(j)} IS NULL"
        if isinstance(column, Categories) and column.ordered:
            known = self.value_list(j, range(len(column.values)))
            return f"{is_null} OR {self.cell(j)} NOT IN {known}"
        return is_null

    def sides(self, question: NodeQuestion) -> tuple[str, str]:
        """The condition for going left, and the condition for going right."""
        j, threshold = question.column, question.threshold
        column, cell = self.columns[j], self.cell(j)
        if threshold is None:
            left = self.value_list(j, question.left)
            low, high = f"{cell} IN {left}", f"{cell} IN {self.value_list(j, question.right)}"
            if question.rest:
                high = f"{cell} IS NOT NULL AND {cell} NOT IN {left}"
        elif isinstance(column, Categories):
            codes, cut = range(len(column.values)), floor(threshold) + 1
            low, high = (
                f"{cell} IN {self.value_list(j, part)}" for part in (codes[:cut], codes[cut:])
            )
        else:
            sign, bound = self.bound(j, threshold)
            low, high = f"{cell} {sign} {bound}", f"{cell} {OPPOSITE[sign]} {bound}"
        return (high, low) if question.flipped else (low, high)

    def value_list(self, j: int, codes: Sequence[int]) -> str:
        """Some of a column's categories, in brackets."""
        if len(codes) > self.dialect.max_list:
            raise cannot_express(self.names[j], _("{count} categories").format(count=len(codes)))
        return f"({', '.join([self.category(j, code) for code in codes]) or 'NULL'})"

    def _category(self, j: int, code: int) -> str:
        column = self.columns[j]
        assert isinstance(column, Categories)
        value = column.values[code]
        with naming_column(self.names[j]):
            ended = value + self.dialect.text_end if isinstance(value, str) else value
            return sql_constant(ended, self.dialect)

    def _bound(self, j: int, threshold: float) -> tuple[str, str]:
        """The comparison and the constant that say, in the column's own terms, x ≤ threshold."""
        column, dialect = self.columns[j], self.dialect
        with naming_column(self.names[j]):
            if isinstance(column, Numbers):
                if column.origin:
                    return "<=", str(column.origin + last_integer(threshold))
                if threshold == -inf:  # Few databases can write infinity.
                    return "<", dialect.double(-sys.float_info.max)
                return "<=", sql_constant(threshold, dialect)
            if not isinstance(column, Times):
                raise Inexpressible(_("periods"))
            # Times are cut down to the microsecond, so all before the next microsecond go left.
            elapsed = last_integer(threshold) + 1
            if not isinstance(column.origin, pd.Timedelta):
                time = pd.Timestamp(column.origin) + np.timedelta64(elapsed, "us")
                return "<", dialect.time_constant(time)
            if dialect.duration is None:
                raise Inexpressible(_("durations"))
            return "<", dialect.duration.format(elapsed)

    def _cell(self, j: int) -> str:
        """A column's value as it is compared, which is NULL for a gap."""
        name, column, dialect = self.names[j], self.columns[j], self.dialect
        if self.namesakes[name.lower()] > 1:
            text = _(
                "SQL cannot tell {name!r} from a column that differs only in case. Rename one."
            )
            raise ValueError(text.format(name=name))
        cell = dialect.name(name)
        if isinstance(column, Categories):
            are_text = [isinstance(value, str) for value in column.values]
            if any(are_text) and not all(are_text):  # A column in a database has one type.
                raise cannot_express(name, _("text mixed with other values"))
            return dialect.text.format(cell) if all(are_text) else cell
        if isinstance(column, Times):
            with naming_column(name):
                zoned = getattr(column.origin, "tz", None) is not None
                return dialect.time_cell(cell, zoned, column.was_text)
        return dialect.number.format(cell) if column == PLAIN else cell


def sql_constant(value: Any, dialect: Dialect) -> str:
    """A threshold, a category or a class as an SQL constant."""
    if isinstance(value, np.generic) and value.dtype.kind in "biufU":
        value = value.item()
    if isinstance(value, bool):
        return dialect.booleans[value]
    if isinstance(value, int):
        return str(value)
    if isinstance(value, float) and isfinite(value):
        is_small = value.is_integer() and abs(value) <= MAX_EXACT_FLOAT32
        return str(int(value)) if is_small else dialect.double(value)
    if isinstance(value, str) and "\0" not in value:
        return dialect.string(value)
    raise Inexpressible(repr(value))


def last_integer(threshold: float) -> int:
    """The largest integer that, once it is rounded to a float, is at most the threshold."""
    halfway = floor((Fraction(threshold) + Fraction(nextafter(threshold, inf))) / 2)
    return halfway if float(halfway) <= threshold else halfway - 1


@contextmanager
def naming_column(name: str) -> Iterator[None]:
    """Name the column, if the dialect cannot write one of its values."""
    try:
        yield
    except Inexpressible as error:
        raise cannot_express(name, str(error)) from None


def cannot_express(name: str, what: str) -> ValueError:
    text = _(
        "{name!r} holds {what}, which this SQL cannot express. "
        "Convert it to text or to numbers, and fit again."
    )
    return ValueError(text.format(name=name, what=what))
