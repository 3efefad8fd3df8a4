"""The ways in which people write numbers and dates, and which of them a file uses."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Any, NamedTuple

import pandas as pd

from cartlib.i18n import _

SAMPLE = 2000
"""A file's habits are told from this many different cells of each column."""
NUMBER = {
    mark: re.compile(
        rf"[-+]?(?=[{mark}]?\d)(0|[1-9]\d{{0,14}}|[1-9]\d{{0,2}}([{group} '’]\d{{3}})+)?"
        rf"([{mark}]\d*)?([eE][-+]?\d\d?\d?)?"
    )
    for mark, group in (".,", ",.")
}
"""By decimal mark. With a leading zero, or more digits than a float keeps, it is a code instead."""
PLAIN = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d+)?")
UNIT = re.compile(r" ?[$€£¥%] ?")
NEGATIVE = re.compile(r"\((.+)\)|(.+)-|[−–](.+)")
DAY_AND_MONTH = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)\b(.*)")
CLEAR_DATE = re.compile(
    r"\d{4}([-/.])\d\d?\1\d\d?(\b|T)"
    r"|(\d\d?\w*[-. ]+[a-z]{3,9}|[a-z]{3,9}\.? \d\d?\w*)[-., ]+(\d{4}|\d\d)\b",
    re.I,
)


class Ambiguous(ValueError):
    """A cell that can be read in two ways, and advice on how to choose."""


class Habits(NamedTuple):
    """How a file writes its numbers and dates. None where it does not show."""

    decimal: str | None
    day_first: bool | None


def habits_of(columns: Iterable[pd.Series], separator: str) -> Habits:
    """What the columns that can be read in only one way say of the others."""
    marks, orders, points_only = set(), set(), separator == ","
    for cells in (column.unique()[:SAMPLE].tolist() for column in columns):
        fitting = [mark for mark in NUMBER if all(is_number(cell, mark) for cell in cells)]
        marks |= set(fitting if len(fitting) == 1 else ())
        points_only &= not (fitting and any("," in cell for cell in cells))
        orders |= orders_shown(cells)
    marks = marks or set("." if points_only else "")  # Between commas, 1.234 is a plain number.
    decimal = marks.pop() if len(marks) == 1 else None
    return Habits(decimal, orders.pop() if len(orders) == 1 else None)


def read_cells(cells: list[str], habits: Habits) -> dict[str, Any]:
    """The value of each cell that is a number or, if more of them are dates, a date."""
    if habits.decimal == "." and all(map(PLAIN.fullmatch, cells)):  # Most columns, and quick.
        return {cell: float(cell) if "." in cell else int(cell) for cell in cells}
    numbers = read_numbers(cells, habits.decimal)
    units = {found[0].strip(): cell for cell in numbers if (found := UNIT.search(cell))}
    if len(units) > 1 and 2 * len(numbers) > len(cells):
        raise Ambiguous(
            max(units.values()), _("Other cells use another unit. Convert them to one.")
        )
    if len(numbers) == len(cells):
        return numbers
    return max(numbers, read_dates(cells, habits.day_first), key=len)


def bare(cell: str) -> str:
    """A number without its currency or per cent sign, and with a plain minus in front."""
    cell = UNIT.sub("", cell)
    return f"-{found[found.lastindex or 0]}" if (found := NEGATIVE.fullmatch(cell)) else cell


def is_number(cell: str, mark: str) -> bool:
    return bool(NUMBER[mark].fullmatch(cell) or NUMBER[mark].fullmatch(bare(cell)))


def as_number(cell: str, mark: str) -> float:
    digits = re.sub(rf"[^-+\deE{mark}]", "", bare(cell)).replace(mark, ".")
    if "%" in cell:
        return float(Decimal(digits) / 100)
    return int(digits) if digits.lstrip("+-").isdigit() else float(digits)


def read_numbers(cells: list[str], decimal: str | None) -> dict[str, float]:
    """The cells that are numbers, under the decimal mark that fits more of them."""
    fitting = {mark: [cell for cell in cells if is_number(cell, mark)] for mark in NUMBER}
    mark = max(NUMBER, key=lambda mark: (len(fitting[mark]), mark == decimal))
    if decimal is None and fitting["."] == fitting[","] and 2 * len(fitting[mark]) > len(cells):
        advice = _('Is that a decimal mark? Give read_table decimal="." or decimal=",".')
        for cell in fitting[mark]:
            if "." in cell or "," in cell:
                raise Ambiguous(cell, advice)
    return {cell: as_number(cell, mark) for cell in fitting[mark]}


def orders_shown(cells: list[str]) -> set[bool]:
    """True if a date shows that the day comes first, as 31/1/24 and 1.2.2024 do; False if not."""
    dates = [found for found in map(DAY_AND_MONTH.fullmatch, cells) if found]
    shown = {int(date[1]) > 12 for date in dates if (int(date[1]) > 12) != (int(date[3]) > 12)}
    return shown or {True for date in dates if date[2] == "."}


def read_dates(cells: list[str], day_first: bool | None) -> dict[str, pd.Timestamp]:
    """The cells that are dates. Those with a time zone are given in UTC."""
    shown, clear = orders_shown(cells), {}
    day_first = min(shown) if shown else day_first
    for cell in cells:
        spelt = re.sub(r"^(\d{4})年(\d+)月(\d+)日", r"\1-\2-\3 ", cell)
        if found := DAY_AND_MONTH.fullmatch(cell):
            first, _mark, second, year, time = found.groups()
            if len(shown) > 1:
                raise Ambiguous(cell, _("Some dates put the day first, and others the month."))
            if day_first is None and int(first) != int(second) and int(first) <= 12:
                advice = _("Which is the day? Give read_table day_first=True or day_first=False.")
                raise Ambiguous(cell, advice)
            day, month = (first, second) if day_first else (second, first)
            clear[cell] = f"{month}/{day}/{year}{time}"
        elif CLEAR_DATE.match(spelt):
            clear[cell] = spelt
    dates = pd.to_datetime(
        pd.Series(clear, dtype=object), format="mixed", errors="coerce", utc=True
    )
    return dates.dropna().dt.tz_localize(None).to_dict()
