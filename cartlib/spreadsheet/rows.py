"""Which rows are data. A row is data unless it is proven to be empty, a total or a note."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from cartlib.i18n import _
from cartlib.spreadsheet.cells import Cells
from cartlib.spreadsheet.messages import say, say_left_out

SUM = re.compile(r"(?i)(((grand|sub) ?)?(totals?|sum)|[合总小共] ?计|汇总|总和):?")
MEAN = re.compile(r"(?i)(average|mean|平?均.?):?")
SUSPICION, PROOF = 3, 10
"""How many numbers a row must add up to raise a question, and to be a total whatever its label."""


class DataRows:
    """The rows under a header. A row leaves `is_data` once the row is proven not to be data."""

    def __init__(self, columns: Sequence[Cells], keep: list[int], skip: list[int]) -> None:
        self.columns, self.keep, self.skip = columns, keep, skip
        self.numbers = columns[0].rows.to_numpy()
        self.is_kept = np.isin(self.numbers, keep)
        self.is_filled = np.column_stack([(cells.words != "")[cells.codes] for cells in columns])
        self.is_data = self.is_filled.any(axis=1) | self.is_kept
        self.says_sum, self.says_mean = (
            np.any([c.having(label.fullmatch)[c.codes] for c in columns[:2]], 0) & ~self.is_kept
            for label in (SUM, MEAN)
        )
        readings = [(cells, max(cells.numbers.values(), key=len)) for cells in columns]
        numeric = [
            found.reindex(c.codes) for c, found in readings if 2 * len(found) >= len(c.words)
        ]
        self.values = np.array(numeric, dtype=float).reshape(-1, len(self.numbers)).T
        """By row and column, the numbers of the columns that hold mostly numbers."""

    def sift(self) -> np.ndarray:
        """Which rows are data. Prints the rows that are left out, and asks about doubtful rows."""
        if not self.is_data.any():
            raise ValueError(_("The table has a header, but no rows below it."))
        is_inner = self.numbers < self.numbers[self.is_data][-1]
        say_left_out(self.numbers[~self.is_data & is_inner], _("empty"))
        totals = dict(self.totals())
        has_label = self.says_sum | self.says_mean
        is_a_value = (self.is_data & has_label).any()  # "Average" may be a rating.
        if doubtful := [k for k in totals if not totals[k] or (is_a_value and has_label[k])]:
            reason = _("Its numbers are the sums or the means of the numbers above.")
            raise self.row_question(doubtful, reason)
        say_left_out(self.numbers[sorted(totals)], _("a total or an average"))
        self.leave_out_notes(max(totals, default=None))
        text = _(
            "Kept row {rows}, though it is labelled like a total. If it is one, it will mislead "
            "a tree: give read_table skip=[{rows}]."
        )
        say(text, self.numbers[self.is_data & has_label])
        return self.is_data

    def totals(self) -> Iterator[tuple[int, bool]]:
        """The position of each subtotal and total, and whether it is proven or only suspected."""
        start, size = 0, 64  # The search widens, so that many subtotals take no quadratic time.
        while start < len(self.values):
            window = slice(start, start + size)
            is_likely = are_sums(self.values[window], self.says_sum[window])
            if len(found := start + np.flatnonzero(is_likely & ~self.is_kept[window])):
                yield from self.as_total(found[0], start, 1)
                start, size = found[0] + 1, 64
            elif window.stop >= len(self.values):
                break
            else:
                size *= 16
        with_numbers = np.flatnonzero(self.is_data & ~np.isnan(self.values).all(axis=1))
        for k in with_numbers[1:][-3:]:  # A grand total, a mean, or both.
            yield from self.as_total(k, 0, 1 if k == with_numbers[-1] else 2)

    def as_total(self, k: int, start: int, columns: int) -> Iterator[tuple[int, bool]]:
        """Leave out row k and yield it as `totals` does, if it may sum up the rows from `start` on.

        The row must fit its label, or else be a telling sum in at least `columns` columns.
        """
        row, above = self.values[k], self.values[start:k][self.is_data[start:k]]
        shown = ~np.isnan(row) & ~np.isnan(above).all(axis=0)
        row, above = row[shown], above[:, shown]
        digit = np.array([0.1 ** len(f"{value:.12g}".partition(".")[2]) for value in row])
        rounding = 1e-3 * abs(row) if self.says_sum[k] else np.where(digit < 1, 2 * digit, 1e-6)
        terms = np.count_nonzero(np.nan_to_num(above), axis=0)
        is_sum = (abs(np.nansum(above, axis=0) - row) <= rounding) & (terms > 0)
        is_mean = abs(np.nanmean(above, axis=0) - row) < 0.51 * digit
        # A sum of one sign exceeds its terms, and a mean of many digits is seldom met by chance.
        is_telling = is_sum & (terms >= SUSPICION) & ~(abs(above) >= abs(row)).any(axis=0)
        is_precise = is_mean & (abs(above - row) > 20 * digit).any(axis=0)
        fits_label = (self.says_sum[k] & is_sum) | (self.says_mean[k] & is_mean)
        share = (is_sum | is_mean).sum() / max(len(row), 1)
        is_suspect = share >= 0.5 and (is_telling.sum() >= columns or is_precise.sum() > 1)
        if (fits_label.any() or is_suspect) and not self.is_kept[k]:
            self.is_data[k] = False
            is_borne_out = (fits_label & (terms > 1)).any() or terms[is_telling].sum() >= PROOF
            yield k, share == 1 and is_borne_out

    def leave_out_notes(self, last_total: int | None) -> None:
        """A last line of text is a note if it is under a total, or prose under an empty row."""
        first = self.columns[0]
        is_lone = ~self.is_filled[:, 1:].any(axis=1) & ~self.is_kept
        is_lone &= first.having(re.compile(r"[^\W\d]").search)[first.codes]
        table = np.flatnonzero(self.is_data & ~is_lone)
        if len(self.columns) == 1 or not len(table):
            return
        for k in np.flatnonzero(self.is_data & (np.arange(len(is_lone)) > table[-1])):
            note, above = first.words[first.codes[k]], first.words[first.codes[table]]
            is_prose = (":" in note and ":" not in "".join(above)) or (
                " " in note and len(note) > 2 * max(map(len, above))
            )
            is_apart = not self.is_filled[table[-1] : k].any(axis=1).all()
            if (is_prose and is_apart) or (last_total and table[-1] < last_total < k):
                self.is_data[k] = False
                say_left_out([self.numbers[k]], repr(note))
            elif is_prose or is_apart:
                raise self.row_question([int(k)], _("It holds only {cell!r}.").format(cell=note))

    def row_question(self, positions: list[int], reason: str) -> ValueError:
        rows = self.numbers[positions].tolist()
        text = _(
            "Row {row} may be a total or a note. {reason} Give read_table skip={skip} to leave "
            "it out, or keep={keep} if it is data."
        )
        answers = {"skip": self.skip + rows, "keep": self.keep + rows}
        return ValueError(text.format(row=rows[0], reason=reason, **answers))


def are_sums(values: np.ndarray, has_label: np.ndarray) -> np.ndarray:
    """For each row, whether it sums all the rows before it: in two columns, or beside a label."""
    terms = np.nan_to_num(values)
    sums, counts = (np.cumsum(a, axis=0) - a for a in (terms, np.sign(abs(terms))))
    is_sum = (abs(values - sums) <= 1e-9 * abs(values)) & (values != 0)
    return (has_label & is_sum.any(axis=1)) | ((is_sum & (counts >= SUSPICION)).sum(axis=1) > 1)
