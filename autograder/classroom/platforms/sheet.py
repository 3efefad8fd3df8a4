"""Any grade sheet: who is on it, which column takes the marks, and what they are out of."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile
from pathlib import Path

from autograder import storage
from autograder.classroom.records import PLAIN, KeptSheet
from autograder.classroom.text import as_csv, points
from autograder.errors import UserError
from cartlib.delimited import Delimited, read_delimited
from cartlib.i18n import _
from cartlib.numerals import float_in

IDS = ("id", "identifier", "标识符")
LIKE_AN_ID = re.compile(r"id\b|student|user|login|mail|学号|账号|用户名")
NAMES = ("student", "fullname", "name", "姓名", "全名", "学生")
GRADES = ("grade", "score", "mark", "marks", "points", "成绩", "分数", "得分", "评分")
MAXIMUM_COLUMNS = ("maximumgrade", "最高分", "最高成绩", "满分")
MAXIMUM_ROWS = ("pointspossible", "满分")
STATED_MAXIMUM = re.compile(r"(?i)/\s*\d|out of|\bpts\b|\d\s*(points|分)|满分|%")
"""A heading such as `03_gini /20`, which may not mean the assignment's own points."""
NUMBER_IN_BRACKETS = re.compile(r"\s*\(\d+\)$")


def read_sheet(path: Path) -> KeptSheet:
    try:
        table = read_delimited(path)
    except ValueError as error:
        raise UserError(str(error)) from error
    source = storage.from_disk(str(path.resolve()))
    return KeptSheet(source, table.text, table.separator, table.encoding)


class SheetColumns:
    """A sheet's table, and ways to find a column in it."""

    def __init__(self, kept: KeptSheet) -> None:
        path = Path(storage.on_disk(kept.source))
        self.kept = kept
        self.table = Delimited(path, kept.text, kept.separator, [kept.encoding])
        self.headings = [simplified(name) for name in self.table.names]
        self.rows = {k: row for k, row in self.table.records.items() if not is_maxima(row)}
        """The rows by position, without a row of the points possible."""

    def cells(self, column: int) -> list[str]:
        return [row[column] for row in self.rows.values()]

    def shared(self, column: int) -> str:
        """The value that every row has in a column, if all rows have the same."""
        cells = set(self.cells(column)) if column < len(self.headings) else set()
        return cells.pop() if len(cells) == 1 else ""

    def headed(self, headings: Collection[str]) -> list[int]:
        return [j for j, heading in enumerate(self.headings) if heading in headings]

    def named(self, name: str) -> list[int]:
        """The columns of this name, with or without a number after it, as in `Quiz (12)`."""
        bare = [simplified(NUMBER_IN_BRACKETS.sub("", heading)) for heading in self.table.names]
        return self.headed([simplified(name)]) or [
            j for j, heading in enumerate(bare) if heading == simplified(name)
        ]

    def mentioning(self, name: str) -> list[int]:
        """The columns with this name in their heading. `hw10` does not mention `hw1`."""
        words = r"[\W_]*".join(map(re.escape, re.findall(r"[^\W_]+", name)))
        pattern = re.compile(rf"(?<![0-9a-z]){words}(?![0-9a-z])", re.IGNORECASE)
        return [j for j, heading in enumerate(self.table.names) if pattern.search(heading)]


class Ids:
    """One column's cells as ids. Letter case and leading zeros count only where they must."""

    def __init__(self, cells: dict[int, str]) -> None:
        self.cells = {k: cell for k, cell in cells.items() if cell}
        self.alike: dict[str, list[int]] = defaultdict(list)
        for k, cell in self.cells.items():
            self.alike[loose(cell)].append(k)

    def rows(self, id: str) -> list[int]:
        alike = self.alike.get(loose(id), [])
        return [k for k in alike if self.cells[k] == id] or alike


class Sheet:
    """An instructor's own sheet. A platform's sheet is a subclass."""

    has_own_scale = False
    """Are marks on the sheet's scale even where the file does not state a maximum?"""

    def __init__(self, columns: SheetColumns, lesson: str, ids: Collection[str]) -> None:
        """Raises UserError unless the columns for the marks and for these ids are certain."""
        self.columns, kept = columns, columns.kept
        self.path, self.names, self.rows = columns.table.path, columns.table.names, columns.rows
        self.column = self.find_column(lesson)
        self.ids = {j: self.ids_in(j, ids) for j in range(len(self.names)) if j != self.column}
        if kept.id_column is not None:
            self.id_column = kept.id_column
        elif kept.told_ids is not None:
            self.id_column = self.id_column_named(kept.told_ids)
        else:
            self.id_column = self.find_id_column(ids)
        self.students = self.ids[self.id_column].cells
        """Each student's id, by the row's position."""
        self.maxima = self.find_maxima()
        """Each row's maximum mark. Empty if marks are out of the assignment's own points."""
        self.name_column = self.find_name_column()
        self.aliases = [self.ids[j] for j in self.ids if self.holds_ids(j) or j == self.name_column]
        self.kept = replace(kept, column=self.names[self.column], id_column=self.id_column)
        """The record from which a later run opens this sheet with the same columns."""

    @staticmethod
    def fits(columns: SheetColumns) -> bool:
        """Is this a sheet of the subclass's platform?"""
        return False

    @property
    def upload_steps(self) -> str:
        """How to give the filled sheet and feedback.zip to the platform."""
        return ""

    def find_column(self, lesson: str) -> int:
        """The marks' column. A lone empty column is no sign: it may be another assignment's."""
        asked = self.columns.kept.column
        found = self.likely_columns(lesson) if asked is None else self.columns.named(asked)
        if len(found) != 1:
            text = _(
                "It is not clear which column of {path} is for {lesson}. "
                "Name the column with --column, or add one. The columns are: {names}"
            )
            raise UserError(text.format(path=self.path, lesson=lesson, names=", ".join(self.names)))
        return found[0]

    def likely_columns(self, lesson: str) -> list[int]:
        columns = self.columns
        return columns.named(lesson) or columns.mentioning(lesson) or columns.headed(GRADES)

    def ids_in(self, column: int, ids: Collection[str]) -> Ids:
        return Ids({k: row[column] for k, row in self.rows.items()})

    def holds_ids(self, column: int) -> bool:
        """Does the column's heading, or its place, say that it holds ids?"""
        is_headed_so = bool(LIKE_AN_ID.search(self.names[column].lower()))
        return is_headed_so or self.holds_platform_ids(column)

    def holds_platform_ids(self, column: int) -> bool:
        """Does the column hold the ids that a platform puts in its files' names?"""
        return self.columns.headings[column] in IDS

    def id_column_named(self, name: str) -> int:
        found = [j for j in self.columns.named(name) if j in self.ids]
        if len(found) != 1:
            raise self.unclear_ids()
        return found[0]

    def find_id_column(self, ids: Collection[str]) -> int:
        """The column with the most of these ids. A column that is headed as ids comes first."""
        hits = {j: {(id, k) for id in ids for k in self.ids[j].rows(id)[:1]} for j in self.ids}
        ranks = {j: (self.holds_ids(j), len(hits[j])) for j in self.ids if hits[j]}
        if not (best := [j for j in ranks if ranks[j] == max(ranks.values())]):
            raise self.lacks_ids(next(iter(ids), ""))
        own = list(filter(self.holds_platform_ids, best))
        if own and self.columns.kept.platform != PLAIN:
            return own[0]
        if len({frozenset(k for _id, k in hits[j]) for j in best}) > 1 or any(
            dict(hits[j]).get(id, k) != k for j in best for id, k in hits[best[0]]
        ):
            raise self.unclear_ids()
        return (own or best)[0]

    def lacks_ids(self, example: str) -> UserError:
        text = _(
            "No column of {path} holds the submissions' ids, such as {id}. "
            "Is it the sheet of this class?"
        )
        return UserError(text.format(path=self.path, id=example))

    def unclear_ids(self) -> UserError:
        text = _(
            "It is not clear which column of {path} holds the students' ids. "
            "Name the column with --id-column. The columns are: {names}"
        )
        return UserError(text.format(path=self.path, names=", ".join(self.names)))

    def find_maxima(self) -> dict[int, float]:
        told, heading = self.columns.kept.out_of, self.names[self.column]
        if found := self.columns.headed(MAXIMUM_COLUMNS):
            stated = {k: self.maximum_in(k, found[0]) for k in self.students}
        else:
            stated = dict.fromkeys(self.rows, most) if (most := self.common_maximum()) else {}
        if told and (others := set(stated.values()) - {told}):
            text = _(
                "In {path}, {column} is out of {stated:g}, not {told:g}. "
                "Leave out --out-of, or change the maximum and download the sheet again."
            )
            raise UserError(
                text.format(path=self.path, column=heading, stated=min(others), told=told)
            )
        if not (told or stated) and (self.has_own_scale or STATED_MAXIMUM.search(heading)):
            text = _("It is not clear what {column} is out of in {path}. Say so with --out-of.")
            raise UserError(text.format(path=self.path, column=heading))
        return dict.fromkeys(self.rows, told) if told else stated

    def maximum_in(self, k: int, column: int) -> float:
        if (found := float_in(cell := self.rows[k][column]) or 0) <= 0:
            text = _("In row {row} of {path}, the maximum grade is {value!r}. Put a number there.")
            raise UserError(text.format(row=k + 1, path=self.path, value=cell))
        return found

    def common_maximum(self) -> float | None:
        """The number above the students in the marks' column, or in a row of points possible."""
        records = self.columns.table.records.values()
        above = takewhile(lambda row: is_maxima(row) or not row[self.id_column], records)
        stated = [row[self.column] for row in [*above, *filter(is_maxima, records)]]
        return next(filter(None, map(float_in, stated)), None)

    def find_name_column(self) -> int | None:
        return next(iter(self.columns.headed(NAMES)), None)

    def rows_of(self, id: str) -> list[int]:
        return self.ids[self.id_column].rows(id)

    def rows_called(self, name: str) -> list[int]:
        """The rows with this id or, failing that, with this login, address or name."""
        return self.rows_of(name) or sorted({k for ids in self.aliases for k in ids.rows(name)})

    def is_one_student(self, rows: Collection[int]) -> bool:
        """A sheet may repeat a row word for word."""
        return len({tuple(self.rows[k]) for k in rows}) == 1

    def name_in(self, k: int) -> str:
        return "" if self.name_column is None else self.rows[k][self.name_column]

    def has_student(self, id: str, name: str) -> bool:
        return any(self.may_be_called(k, name) for k in self.rows_of(id)[:1])

    def may_be_called(self, k: int, name: str) -> bool:
        """May a name from a file's name be the row's student's? Words may be in any order."""
        ours, theirs = simplified(self.name_in(k)), simplified(name)
        return ours in theirs or sorted(ours) == sorted(theirs)

    def is_late(self, k: int) -> bool:
        return False

    def concerns(self, k: int, mark: float | None) -> list[str]:
        """The warnings for the instructor about a row that is to get this mark, or no mark yet."""
        return []

    def accepted(self, k: int, mark: float) -> float:
        """The nearest mark that the row can take."""
        return mark

    def filled(self, marks: Mapping[int, float | None]) -> bytes:
        """The whole file with these marks, by row. None clears a cell."""
        sign, changes = self.decimal_sign(), {}
        for k, mark in marks.items():
            if float_in(self.rows[k][self.column]) != mark:
                changes[k, self.column] = points(mark).replace(".", sign)
        return self.columns.table.to_bytes(changes)

    def decimal_sign(self) -> str:
        table = self.columns.table
        cells = [cell for row in table.records.values() for cell in row]
        signs = {found[1] for cell in cells if (found := re.fullmatch(r"\d+([.,])\d\d?", cell))}
        return "," if signs == {","} or (not signs and table.separator == ";") else "."

    def excerpt(self, others: Collection[int], marks: Mapping[int, str]) -> bytes:
        """A file of only the marked rows, with their ids, their marks and the `others` columns."""
        columns, j = sorted({*others, self.id_column, self.column}), self.column
        rows = [self.names, *filter(is_maxima, self.columns.table.records.values())]
        rows += [[*self.rows[k][:j], marks[k], *self.rows[k][j + 1 :]] for k in sorted(marks)]
        return as_csv([row[j] for j in columns] for row in rows)


def simplified(name: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name)).casefold()


def is_maxima(row: list[str]) -> bool:
    return any(simplified(cell) in MAXIMUM_ROWS for cell in row)


@lru_cache(maxsize=2**16)  # Each id is looked up in every column.
def loose(id: str) -> str:
    """An id without a spreadsheet's changes: 007, '007, ="007" and 7.0 are all 7."""
    id = unicodedata.normalize("NFKC", id).casefold()
    found = re.fullmatch(r"""['="]*0*(\d+)(?:[.,]0+)?"?""", id)
    return found[1] if found else id
