"""Numbers, lists, code and tables as text, for messages and for spreadsheets."""

import csv
import io
import re
from collections.abc import Iterable
from typing import Any

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
MAX_NAMED = 5


def points(score: float | None) -> str:
    return "" if score is None else f"{round(score, 2):g}"


def first_few(names: Iterable[object]) -> str:
    unique = list(dict.fromkeys(map(str, names)))
    return ", ".join(unique if len(unique) <= MAX_NAMED else [*unique[:MAX_NAMED], "…"])


def squeezed(text: str) -> str:
    """The text with one space for each run of white space."""
    return " ".join(text.split())


def fenced(code: str, language: str) -> str:
    """The code as a block of Markdown."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}{language}\n{code}\n{fence}"


def as_csv(rows: Iterable[Iterable[Any]]) -> bytes:
    """A table that a spreadsheet opens as it is meant: in any script, and with no formulas."""
    text = io.StringIO()
    csv.writer(text).writerows(map(inert, row) for row in rows)
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")


def inert(value: Any) -> Any:
    is_formula = isinstance(value, str) and value.lstrip(" ").startswith(FORMULA_STARTS)
    return f"'{value}" if is_formula and value != "-" else value
