"""Reading a copy of written.csv, as a spreadsheet has left it."""

import re
import unicodedata
from dataclasses import dataclass, fields
from decimal import Decimal
from pathlib import Path

from autograder import storage
from autograder.errors import UserError
from cartlib import delimited, workbook
from cartlib.i18n import _
from cartlib.numerals import decimal_in

ID_SIGN = "§"
"""The sign between the answer's id and its version in a row's id. Every usual encoding has it."""
ID_BYTES = re.compile(rb"\bw[0-9a-f]{10}([\x80-\xff]{1,2})[0-9a-f]{6}")
ENCODINGS = "utf-8 gb18030 cp950 cp932 cp949 cp1252 cp1250 cp1251 cp1253 cp1254 mac-roman"
MAX_MEGABYTES = 200

Rows = list[list[str]]


@dataclass(frozen=True)
class FilledRow:
    """A row that a marker has filled in. A column that was deleted reads as empty."""

    place: str
    id: str
    student: str
    part: str
    answer: str
    points: str
    mark: str
    comment: str
    replaces: str


@dataclass(frozen=True)
class MarksFile:
    digest: str
    filled_rows: list[FilledRow]


def read_marks_file(path: Path) -> MarksFile:
    """Raises UserError for a file that is not a copy of written.csv."""
    tables = [filled_rows_in(name, rows) for name, rows in tables_in(path).items()]
    if all(table is None for table in tables):
        text = _(
            "{path} is not a copy of written.csv: it needs one column `mark`, "
            "and one `id` or `student`. Put those headings back."
        )
        raise UserError(text.format(path=path))
    filled_rows = [filled for table in tables for filled in table or []]
    return MarksFile(storage.digest(path.read_bytes()), filled_rows)


def tables_in(path: Path) -> dict[str, Rows]:
    """The rows of a CSV file, or of each sheet of a workbook."""
    if path.stat().st_size > MAX_MEGABYTES * 2**20:
        text = _("{path} is larger than {size} MB. Delete its column `guide`, or split it.")
        raise UserError(text.format(path=path, size=MAX_MEGABYTES))
    try:
        if path.suffix.lower() not in workbook.SUFFIXES:
            return {str(path): delimited.read_delimited(path, encodings_of(path.read_bytes())).rows}
        return {
            f"{path} ({name})": [[cell.strip() for cell in row] for row in sheet.rows]
            for name, sheet in workbook.read_workbook(path).items()
        }
    except (OSError, ValueError) as error:
        raise UserError(str(error)) from error


def encodings_of(data: bytes) -> list[str]:
    """The file's possible encodings.

    A few short comments are too little to tell by, so the bytes of `ID_SIGN` narrow the choice.
    """
    sign = found[1] if (found := ID_BYTES.search(data)) else b""
    return [name for name in ENCODINGS.split() if ID_SIGN.encode(name) == sign]


def filled_rows_in(name: str, rows: Rows) -> list[FilledRow] | None:
    """The rows that a marker has filled in, or None for a table without our headings."""
    header = next((k for k, row in enumerate(rows) if is_header(row)), None)
    if header is None:
        return None
    headings, filled_rows = list(map(folded, rows[header])), []
    for k, row in enumerate(rows[header + 1 :], start=header + 2):
        cells = dict(zip(headings, row, strict=False))
        if (cells.get("mark") or cells.get("comment")) and not is_header(row):
            place = _("{path}, row {row}").format(path=name, row=k)
            known = {field.name: cells.get(field.name, "") for field in fields(FilledRow)}
            filled_rows.append(FilledRow(**known | {"place": place}))
    return filled_rows


def is_header(row: list[str]) -> bool:
    headings = [folded(cell) for cell in row]
    has_one = headings.count("mark") == 1 >= headings.count("comment")
    return has_one and ("id" in headings or "student" in headings)


def folded(text: str) -> str:
    """The text without its letter case, full-width forms and outer spaces."""
    return unicodedata.normalize("NFKC", text).strip().casefold()


def could_be(cell: str, student: str) -> bool:
    """Could a spreadsheet have turned the id into this cell? It drops zeros and rounds numbers."""
    shown, meant = decimal_in(cell), decimal_in(student)
    if shown is None or meant is None:
        return folded(cell).lstrip("'") == folded(student).lstrip("'")
    last_digit = max(int(shown.as_tuple().exponent), shown.adjusted() - 14)
    return abs(shown - meant) < Decimal(10) ** last_digit
