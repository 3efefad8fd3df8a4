"""A workbook, read into rows of text."""

import io
import zipfile
from dataclasses import dataclass
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from cartlib.delimited import MAX_MEGABYTES, bytes_up_to
from cartlib.i18n import _

SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")


class StoredNumber(str):
    """A cell that the workbook holds as a number. Its point is a decimal mark in any country."""


@dataclass(frozen=True)
class Worksheet:
    rows: list[list[str]]
    """A value that is merged over several rows stands in each of the rows."""
    has_merged_cells: bool


def read_workbook(path: Path, megabytes: int = MAX_MEGABYTES) -> dict[str, Worksheet]:
    """Each sheet that is not empty, by name. A file that cannot be read raises ValueError."""
    data, is_ods = bytes_up_to(path, megabytes), path.suffix.lower() == ".ods"
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [book.get_sheet_by_name(n, load_merged_cells=not is_ods) for n in book.sheet_names]
    except CalamineError as error:
        text = _("{path} cannot be read ({error}). Save it again, as CSV or .xlsx.")
        raise ValueError(text.format(path=path, error=error)) from error
    if not any(sheet.height for sheet in sheets):
        raise ValueError(_("{path} is empty.").format(path=path))
    if is_ods:  # Calamine does not tell which of its cells are merged.
        is_merged = b"covered-table-cell" in zipfile.ZipFile(io.BytesIO(data)).read("content.xml")
        return {s.name: Worksheet(sheet_text(s, []), is_merged) for s in sheets if s.height}
    merged = {s: s.merged_cell_ranges or [] for s in sheets if s.height}
    return {s.name: Worksheet(sheet_text(s, ranges), bool(ranges)) for s, ranges in merged.items()}


def sheet_text(sheet: CalamineSheet, merged: list) -> list[list[str]]:
    rows = [list(map(cell_text, row)) for row in sheet.to_python(skip_empty_area=False)]
    for (top, left), (bottom, _right) in merged:
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    return rows


def cell_text(value: object) -> str:
    if isinstance(value, float):
        return StoredNumber(f"{value:.0f}" if value.is_integer() else f"{value:.15g}")
    return value if isinstance(value, str) else str(value).removesuffix(" 00:00:00")
