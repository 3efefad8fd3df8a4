"""The different cells of a column, and every way to read the cells as numbers or dates.

A cell's *word* is its text with plain spaces and half-width signs. Its *shape* is its word with
1 for each digit, but for a leading zero. A column of 100,000 prices has a dozen shapes, so the
rules are applied to the shapes, and the words of one shape are converted together.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable
from functools import cached_property, partial
from typing import TypeVar
from unicodedata import normalize

import numpy as np
import pandas as pd

from cartlib import numerals
from cartlib.spreadsheet import dates
from cartlib.workbook import StoredNumber

Key = TypeVar("Key", bound=Hashable)

NARROW = {0xFF01 + k: 0x21 + k for k in range(94)} | str.maketrans("−–￥", "--¥")
"""Full-width letters and digits. NFKC would do this too, but it makes 10² into 102."""
DIGITS = bytes.maketrans(b"0123456789\xff", b"1" * 10 + b"0")
MAX_SHAPES = 5000
"""Only a column of text has more. The rarer shapes are not looked at."""
GAP = re.compile(r"(n\.?/?a\.?|<na>|nan|null|missing|缺失|[-—?.]+|#(n/a|[a-z/1]+[!?]))", re.I)
CODE = re.compile(r"[-+]?(0[\d ]|0[.,]\d+[.,]|\d{16,}$)")
"""A leading zero, or more digits than a float keeps, makes digits a code and not a number."""
AMOUNT = re.compile(
    r"(?P<sign>[-+(]?)(?P<currency>[$€£¥]?) ?(?P<inner_sign>-?)"
    r"(?P<numeral>[.,]?\d(?:[\d., '’]*\d)?\.?(?:[eE][-+]?\d+)?)"
    r" ?(?P<unit>[^-+\d\s.,()][^-+\d\s,()]{0,7})?(?P<end>[-)]?)"
)


def tidy(text: str) -> str:
    return " ".join((text if text.isascii() else normalize("NFC", text).translate(NARROW)).split())


class Cells:
    """A column's different cells, numbered from 0. Each array and Series goes by the numbers."""

    def __init__(self, column: pd.Series) -> None:
        self.name, self.rows = column.name, column.index
        self.codes, self.written = pd.factorize(column.to_numpy())
        """For each row, the number of its cell; and each cell's text."""
        # For speed, all cells are joined by NUL into one text, and are tidied together.
        whole = "\0" + "\0".join(self.written)
        text = tidy(whole).replace(" \0", "\0").replace("\0 ", "\0")
        self.words = self.written if text == whole else np.array(text.split("\0")[1:], dtype=object)
        # A leading zero becomes the byte FF, which DIGITS turns back into 0.
        marked = text.encode().replace(b"\x000", b"\0\xff").replace(b"-0", b"-\xff")
        shapes = marked.translate(DIGITS).decode().split("\0")[1:]
        self.shape_codes, self.shapes = pd.factorize(np.array(shapes, dtype=object))

    def having(self, test: Callable[[str], object]) -> np.ndarray:
        """For each cell, whether its shape passes a test."""
        return np.array([bool(test(shape)) for shape in self.shapes])[self.shape_codes]

    def by_shape(self, key: Callable[[str], Key | None]) -> dict[Key, np.ndarray]:
        """The cells' numbers, grouped by key(shape). Cells whose key is None are left out."""
        sizes = np.bincount(self.shape_codes)
        order, ends = np.argsort(self.shape_codes, kind="stable"), np.cumsum(sizes)
        groups = defaultdict(list)
        for k in np.argsort(-sizes, kind="stable")[:MAX_SHAPES]:
            if found := key(self.shapes[k]):
                groups[found].append(order[ends[k] - sizes[k] : ends[k]])
        return {found: np.concatenate(parts) for found, parts in groups.items()}

    @cached_property
    def is_gap(self) -> np.ndarray:
        """NA and - are gaps, but not beside other codes of their kind, such as US or +."""
        is_gap = self.having(lambda shape: len(shape) < 9 and GAP.fullmatch(shape))
        for kind in ("[A-Z]{2}", "[-+±?.]+") if is_gap.any() else ():
            is_code = self.having(re.compile(kind).fullmatch)
            is_gap &= ~(is_code & (is_code & ~is_gap).any())
        return is_gap | (self.words == "")

    def is_among(self, marks: Collection[object]) -> np.ndarray:
        """For each cell, whether it is one of the marks. A number matches in any spelling."""
        words = [tidy(str(mark)) for mark in marks]
        is_among = np.isin(self.words, words)
        for value in {numerals.float_in(word) for word in words} - {None}:
            for found in self.numbers.values():
                if len(found) == max(map(len, self.numbers.values())):
                    is_among[found.index[found == value]] = True
        return is_among

    @cached_property
    def amounts(self) -> list[tuple[re.Match[str], np.ndarray]]:
        """The cells that look like numbers with the commonest currency and unit, by shape."""
        found = [(m, ks) for m, ks in self.by_shape(AMOUNT.fullmatch).items() if is_amount(m)]
        currencies, units = Counter[str](), Counter[str]()
        for amount, ks in found:
            if currency_of(amount):
                currencies[currency_of(amount)] += len(ks)
            units[unit_of(amount)] += len(ks)
        currency, unit = (max(c, key=c.__getitem__, default="") for c in (currencies, units))
        return [
            (m, ks) for m, ks in found if currency_of(m) in ("", currency) and unit_of(m) == unit
        ]

    @cached_property
    def numbers(self) -> dict[str, pd.Series]:
        """For each decimal mark, the values of the cells that are numbers with that mark."""
        values = {mark: np.full(len(self.words), np.nan) for mark in ".,"}
        for amount, ks in self.amounts:
            marks = [m for m in ".," if numerals.numeral_value(amount["numeral"], m) is not None]
            span, words = slice(*amount.span("numeral")), self.words[ks].tolist()
            text = "\0".join(words if amount[0] == amount["numeral"] else [w[span] for w in words])
            sign = -1 if amount["inner_sign"] or amount["end"] or amount["sign"] == "-" else 1
            for mark in marks:
                found = (
                    np.array(numerals.python_numerals(text, mark).split("\0"), dtype=float) * sign
                )
                values[mark][ks] = (found / 100).round(14) if amount["unit"] == "%" else found
        if StoredNumber in set(map(type, self.written)):
            is_stored = [isinstance(cell, StoredNumber) for cell in self.written]
            values[","][is_stored] = values["."][is_stored]
        return {mark: pd.Series(found)[np.isfinite(found)] for mark, found in values.items()}

    def dates(self) -> dict[bool, pd.Series]:
        """With the day first and with the month first, the values of the cells that are dates."""
        parsed: dict[str, pd.Series] = {}
        readings = {}
        for day_first in (True, False):
            forms = self.by_shape(partial(dates.format_of, day_first=day_first))
            kinds = defaultdict(list)
            for form, ks in forms.items():
                if form not in parsed:
                    parsed[form] = dates.parse_dates(pd.Series(self.words[ks], ks, object), form)
                kinds[dates.has_day_and_zone(form)].append(parsed[form])
            if kinds:
                readings[day_first] = max(map(pd.concat, kinds.values()), key=len).sort_index()
        return readings


def is_amount(found: re.Match[str]) -> bool:
    signs = found["sign"] + found["inner_sign"] + found["end"]
    return signs in ("", "+", "-", "()") and not CODE.match(found["numeral"])


def currency_of(amount: re.Match[str]) -> str:
    """A currency may be left off some numbers of a column. A unit such as 万 may not."""
    return amount["currency"] or ("" if unit_of(amount) else amount["unit"] or "")


def unit_of(amount: re.Match[str]) -> str:
    return "" if amount["unit"] in (None, *"$€£¥元") else amount["unit"]
