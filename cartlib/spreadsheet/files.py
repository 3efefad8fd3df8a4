"""A CSV file or a worksheet, as a grid of text."""

import io
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from cartlib import delimited, workbook
from cartlib.i18n import _
from cartlib.spreadsheet.messages import say

MAX_MEGABYTES, MAX_WORKBOOK_MEGABYTES = 50, 10


@dataclass(frozen=True)
class Grid:
    cells: pd.DataFrame
    """Every cell as written, by the number that a spreadsheet gives its row."""
    top: list[list[str]]
    """The first rows, each with as many cells as it has in the file."""
    separator: str | None


def read_grid(path: Path, sheet: str | None, encoding: str | None, separator: str | None) -> Grid:
    require_file(path)
    if path.suffix.lower() in workbook.SUFFIXES:
        rows = worksheet_rows(path, sheet)
        return Grid(numbered_from_1(pd.DataFrame(rows, dtype=object)), rows, None)
    file = csv_file(path, encoding, separator)
    if has_row_names_of_r(file):
        say(_("Read the row names that R wrote as {cells}."), ["'column 1'"])
        file = replace(file, text=f'""{file.separator}{file.text}')
    top = [row for row, _line in delimited.first_rows(file.text, file.separator)]
    if not any(map(any, top)) and not any(map(any, top := file.rows)):
        raise ValueError(_("{path} is empty.").format(path=path))
    if file.separator == " " and not separator:
        refuse_doubtful_spaces([row for row in top[delimited.find_header(top) :] if row][:100])
    return Grid(numbered_from_1(cells_in(file, max(map(len, top)))), top, file.separator)


def numbered_from_1(cells: pd.DataFrame) -> pd.DataFrame:
    return cells.set_axis(cells.index + 1)


def require_file(path: Path) -> None:
    if not path.is_file():
        folder = next(folder for folder in path.resolve().parents if folder.is_dir())
        suffixes = (".csv", ".tsv", ".txt", *workbook.SUFFIXES)
        names = sorted(file.name for file in folder.iterdir() if file.suffix.lower() in suffixes)
        text = _("There is no file {path}. The tables in {folder} are: {names}.")
        found = ", ".join(names[:20]) or "—"
        raise FileNotFoundError(text.format(path=path.resolve(), folder=folder, names=found))


def has_row_names_of_r(file: delimited.Delimited) -> bool:
    """R's `write.table` starts each row with a quoted name of its own, and gives it no heading.

    A file whose last heading is missing has no such quotes, and a title has one cell.
    """
    sample = delimited.first_rows(file.text.rstrip("\r\n"), file.separator)
    if len(sample) < 2 or not all(line.startswith('"') for _row, line in sample):
        return False
    names, *rows = (row for row, _line in sample)
    is_one_short = {len(row) for row in rows} == {len(names) + 1} and any(row[-1] for row in rows)
    return is_one_short and len(names) > 1 and len({row[0] for row in rows}) == len(rows)


def worksheet_rows(path: Path, name: str | None) -> list[list[str]]:
    sheets = workbook.read_workbook(path, MAX_WORKBOOK_MEGABYTES)
    if name not in sheets and (name or len(sheets) > 1):
        raise ValueError(_("Give read_table sheet= one of {names}.").format(names=list(sheets)))
    sheet = sheets[name or min(sheets)]
    if sheet.has_merged_cells and path.suffix.lower() == ".ods":
        say(_("{cells} has merged cells. Each gives one value, and the rest gaps."), [path.name])
    elif sheet.has_merged_cells:
        say(_("{cells} has merged cells. Each gives its value to all its rows."), [path.name])
    return sheet.rows


def csv_file(path: Path, encoding: str | None, separator: str | None) -> delimited.Delimited:
    if separator is not None and len(separator) != 1:
        raise ValueError(_('separator must be one character, such as ";", "\\t" or " ".'))
    encodings, separators = [encoding] if encoding else [], separator or delimited.SEPARATORS
    file = delimited.open_delimited(path, encodings, separators, MAX_MEGABYTES)
    if len(file.encodings) > 1:
        word = next(cell for row in file.rows for cell in row if not cell.isascii())
        readings = [word.encode(file.encoding).decode(e, "replace") for e in file.encodings]
        ways = [f"encoding={e!r} ({r:.20})" for e, r in zip(file.encodings, readings, strict=True)]
        text = _("The file's encoding is not certain. Give read_table {ways}.")
        raise ValueError(text.format(ways=_(" or ").join(ways)))
    if not (encoding or file.encoding.lower().startswith(("utf", "ascii"))):
        say(_("Read the file as {cells}. If it looks garbled, give encoding=."), [file.encoding])
    return file


def refuse_doubtful_spaces(rows: list[list[str]]) -> None:
    """Spaces part the columns if the rows are equally long and one column holds numbers."""
    columns = zip(*rows[1:], strict=False)
    has_numbers = any(all(c[-1:].isdigit() or c == "NA" for c in column) for column in columns)
    if len(set(map(len, rows[1:]))) > 1 or not has_numbers:
        text = _(
            'If spaces part the columns, give read_table separator=" ". If the file has one '
            'column, give separator=",".'
        )
        raise ValueError(text)


def cells_in(file: delimited.Delimited, width: int) -> pd.DataFrame:
    """The file's cells. pandas is fastest, but is trusted only if it gives a row for each line.

    It would let a stray quote swallow lines without a word.
    """
    with suppress(ValueError):
        cells = pd.read_csv(
            io.BytesIO(file.text.encode()),
            sep=r"\s+" if file.separator == " " else file.separator,
            names=range(width),
            dtype=object,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
        if len(cells) == file.text.count("\n") + (not file.text.endswith("\n")):
            return cells
    rows = file.rows_as_written()
    width = max(map(len, rows), default=0)
    return pd.DataFrame([row + [""] * (width - len(row)) for row in rows], dtype=object)
