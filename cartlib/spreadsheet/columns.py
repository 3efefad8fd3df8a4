"""Telling whether a column holds numbers, dates or text. A doubt is raised as a question."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import partial
from unicodedata import normalize

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from cartlib.i18n import _
from cartlib.spreadsheet import dates
from cartlib.spreadsheet.cells import CODE, Cells
from cartlib.spreadsheet.messages import say

AS_PYTHON_WRITES = re.compile(r"-?\d+(\.\d+)?([eE][-+]\d+)?|1111-\d\d-\d\d( \d\d:\d\d:\d\d)?")


@dataclass(frozen=True)
class Settled:
    """The arguments in which the caller has settled how to read columns."""

    text: Collection[str]
    merge: Collection[str]
    missing: dict[str, list[str]]
    short_dates: tuple[str, int] | None


class CellColumn:
    """The cells of a column in the rows that are data, and the readings that fit most of them."""

    def __init__(self, cells: Cells, is_data: np.ndarray, settled: Settled) -> None:
        self.cells, self.is_data, self.settled, self.name = cells, is_data, settled, cells.name
        self.counts = np.bincount(cells.codes[is_data], minlength=len(cells.words))
        self.is_text = self.name in settled.text
        is_gap = cells.words == "" if self.is_text else cells.is_gap
        is_gap = is_gap | cells.is_among(settled.missing.get(self.name, []))
        self.has_value = (self.counts > 0) & ~is_gap
        self.readings = {} if self.is_text else self.best_readings()
        """Each reading, under the argument that asks for it."""

    def best_readings(self) -> dict[str, pd.Series]:
        """The ways to read the column as numbers or as dates that fit the most cells."""
        found = {f"decimal={mark!r}": self.in_data(v) for mark, v in self.cells.numbers.items()}
        if max(map(len, found.values())) < self.has_value.sum():
            found |= {
                f"day_first={first}": self.in_data(v) for first, v in self.cells.dates().items()
            }
        most = max(map(len, found.values()))
        return {argument: values for argument, values in found.items() if len(values) == most}

    def in_data(self, values: pd.Series) -> pd.Series:
        return values[self.has_value[values.index]]

    def proven_argument(self) -> list[str]:
        """The argument of the one reading that fits every cell, which may settle other columns."""
        whole = [a for a, values in self.readings.items() if len(values) == self.has_value.sum()]
        return whole if len(whole) == 1 else []

    def values(self, preferences: list[list[str]], between_commas: bool) -> ExtensionArray:
        """Each data row's value, by the first preferred reading that fits. Changes are printed.

        A workbook's own numbers read alike by both decimal marks. Between commas, 1.234 has a
        decimal point, unless the caller or another column says otherwise.
        """
        has_commas = self.cells.having(lambda shape: "," in shape)[self.has_value].any()
        point = ["decimal='.'"] if between_commas and not has_commas else []
        for preferred in [*preferences, point]:
            if fitting := {a: v for a, v in self.readings.items() if a in preferred}:
                self.readings = fitting
        if self.is_text:
            values = self.in_data(pd.Series(self.cells.written, dtype=object))
        else:
            values = self.converted()
        is_lost = (self.counts > 0) & (self.cells.words != "")
        is_lost[values.index] = False
        lost = map(repr, self.cells.written[is_lost])
        say(_("Column {name!r}: took {cells} for a gap."), lost, name=self.name)
        positions = values.index.get_indexer(np.arange(len(self.counts)))
        of_rows = positions[self.cells.codes[self.is_data]]  # -1 for a gap.
        return values.infer_objects().array.take(of_rows, allow_fill=True)

    def converted(self) -> pd.Series:
        """The value of each different cell. Asks if two readings fit and disagree."""
        (argument, values), *others = self.readings.items()
        is_stray = self.has_value.copy()
        is_stray[values.index] = False
        if is_stray.any():
            return self.with_strays(values, np.flatnonzero(is_stray))
        if others and not values.equals(other := others[0][1]):
            advice = _("It can be read in two ways. Give read_table {ways}.")
            unclear = values.index[values != other.reindex(values.index)]
            raise self.question(unclear, advice.format(ways=_(" or ").join(self.readings)))
        if argument.startswith("decimal"):
            values = self.checked_numbers(values, argument[-2])
        is_plain = self.cells.having(AS_PYTHON_WRITES.fullmatch)
        if argument == "decimal=','":
            is_plain &= ~self.cells.having(lambda shape: "." in shape)
        self.say_changes(values[~is_plain[values.index]])
        return values

    def checked_numbers(self, values: pd.Series, mark: str) -> pd.Series:
        """The numbers, as integers if written so. Asks if 2024.1 and 2024.10 may be months."""
        twins = values[values.duplicated(keep=False) & (values % 1 != 0)]
        words = pd.Series(self.cells.words[twins.index], twins.index, object)
        words = words[words.str.fullmatch(r"\d+[.,]\d+")]
        if len(words) and not re.search(rf"\{mark}0+[1-9]", " ".join(self.cells.words)):
            self.ask_of_twins(words, twins[words.index])  # Nobody counts .1, .2 and writes .05.
        has_fraction = self.cells.having(re.compile(rf"\d[eE]|\{mark}|%").search)[values.index]
        if values.empty or has_fraction.any() or values.abs().max() >= 1e15 or (values % 1).any():
            return values
        return values.astype(np.int64)

    def with_strays(self, values: pd.Series, strays: np.ndarray) -> pd.Series:
        """The column's values, when some cells, the strays, do not fit the best reading."""
        total = len(values) + len(strays)
        if self.cells.having(dates.SHORT_DATE.fullmatch)[strays].sum() > total / 2:
            return self.with_short_dates(values, strays)
        share_of_rows = 1 - self.counts[strays].sum() / self.counts[self.has_value].sum()
        share = max(share_of_rows, len(values) / total)
        is_code = self.cells.having(lambda shape: shape.isdecimal() and CODE.match(shape))
        if share >= 0.8 and not is_code[strays].any():
            # For this column alone: in another, the word may be a value.
            named = {name: list(marks) for name, marks in self.settled.missing.items() if marks}
            named.setdefault(self.name, []).extend(self.cells.written[strays[:5]])
            advice = _(
                "The others are numbers or dates of one kind. Correct it, or give read_table "
                "missing={cells} to make gaps, or skip=[{row}] to leave out the row."
            )
            raise self.question(strays, advice.format(cells=named, row=self.first_row(strays)))
        if share >= 0.5:
            text = _("Column {name!r}: kept as text, because of {cells}.")
            say(text, map(repr, self.cells.written[strays]), name=self.name)
        return self.text_values()

    def with_short_dates(self, values: pd.Series, strays: np.ndarray) -> pd.Series:
        if not self.settled.short_dates:
            advice = _(
                "If it is a date, give read_table its form and the earliest year, such as "
                'short_dates=("%d/%m/%y", 1950) or short_dates=("%m月%d日", 2024).'
            )
            raise self.question(strays, advice)
        words = pd.Series(self.cells.words[strays], strays, object)
        days = dates.parse_short(words, *self.settled.short_dates)
        if len(days) < len(strays):
            raise self.question(words.drop(days.index).index, _("It does not fit short_dates."))
        self.say_changes(days)
        return pd.concat([days, values]) if len(values) else days

    def text_values(self) -> pd.Series:
        """The cells without their outer spaces. Asks whether Yes and yes are one value."""
        ks = np.flatnonzero(self.has_value)
        written = self.cells.written[ks]
        text = pd.Series(list(map(partial(normalize, "NFC"), map(str.strip, written))), ks, object)
        folded = "\0".join([*self.cells.words[ks], ""]).casefold().replace(".\0", "\0")
        keys = pd.Series(folded.split("\0")[:-1], ks, object)
        twins = text[keys.duplicated(keep=False)]
        if self.name in self.settled.merge:
            by_count = twins.iloc[np.argsort(-self.counts[twins.index], kind="stable")]
            text.update(by_count.groupby(keys).transform("first"))
        elif len(twins) and keys.str.len().max() > 2 and all(map(is_in_one_case, twins)):
            self.ask_of_twins(twins, keys[twins.index])
        self.say_changes(text[text.to_numpy() != written])
        return text

    def ask_of_twins(self, words: pd.Series, keys: pd.Series) -> None:
        """Ask whether different words with one key are one value, unless the caller has said so."""
        first = words.groupby(keys).transform("first")
        if len(others := words.index[words != first]) and self.name not in self.settled.merge:
            advice = _("If it means the same as {other!r}, give read_table merge={names}.")
            names = [*self.settled.merge, self.name]
            raise self.question(others[:1], advice.format(other=first[others[0]], names=names))

    def say_changes(self, values: pd.Series) -> None:
        pairs = ((self.cells.written[k], str(value)) for k, value in values.items())
        changes = (f"{old!r:.40} → {new:.40}" for old, new in pairs if old != new)
        say(_("Column {name!r}: read {cells}"), changes, name=self.name)

    def first_row(self, ks: Iterable[int]) -> int:
        return int(self.cells.rows[np.argmax(np.isin(self.cells.codes, list(ks)) & self.is_data)])

    def question(self, ks: Iterable[int], advice: str) -> ValueError:
        """The error that asks about the first row that holds one of these cells."""
        row = self.first_row(ks)
        cell = self.cells.written[self.cells.codes[self.cells.rows.get_loc(row)]]
        names = [*self.settled.text, self.name]
        text = _(
            "Row {row} of column {name!r} holds {cell!r}. {advice} To keep the column as "
            "written, give text={names}."
        )
        message = text.format(row=row, name=self.name, cell=cell, advice=advice, names=names)
        return ValueError(message)


def is_in_one_case(word: str) -> bool:
    """True of Yes, YES and yes. Codes such as AaBb differ by their case, and stay apart."""
    return word in (word.lower(), word.upper(), word.title(), word.capitalize())
