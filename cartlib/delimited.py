"""A CSV file as people save it, read into rows of text and written back as it was."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import chardet

from cartlib.i18n import _

SEPARATORS = "\t;,|"
"""Where two fit equally well the earlier wins: a file with semicolons may have decimal commas."""
SAMPLE = 200
"""The separator and the header are told from this many rows."""
LARGEST_FILE = 200 * 2**20
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True)
class Delimited:
    """Every row of a file, titles and empty ones included. A spreadsheet calls `rows[k]` k + 1."""

    rows: list[list[str]]
    """The cells, without the spaces around them."""
    header: int
    """The position of the row that names the columns."""
    separator: str
    encoding: str
    lines: list[str]
    """Each row as it was written, with its quotes and its line ending."""

    @property
    def names(self) -> list[str]:
        return self.rows[self.header]

    @property
    def records(self) -> dict[int, list[str]]:
        """The rows below the header that are not empty, by position, padded to its width."""
        below = islice(enumerate(self.rows), self.header + 1, None)
        return {k: row + [""] * (len(self.names) - len(row)) for k, row in below if any(row)}

    def to_bytes(self, changes: Mapping[tuple[int, int], str]) -> bytes:
        """The file with new text in some cells, by (row, column), and all else as it was."""
        lines = list(self.lines)
        for (row, column), text in changes.items():
            lines[row] = with_cell(lines[row], column, text, self.separator)
        return "".join(lines).encode(self.encoding)


def read(path: str | Path) -> Delimited:
    """Read a table in any usual encoding and with any usual separator, or raise ValueError."""
    if Path(path).stat().st_size > LARGEST_FILE:
        text = _("{path} is larger than {size} MB. Save a part of its rows, and use that.")
        raise ValueError(text.format(path=path, size=LARGEST_FILE >> 20))
    data = Path(path).read_bytes()
    encoding = chardet.detect(data, max_bytes=len(data) + 1)["encoding"]
    if encoding is None or data.startswith(WORKBOOKS):
        raise ValueError(_("{path} is not a text file. Save it as CSV.").format(path=path))
    content = data.decode(encoding)
    try:
        separator = max(SEPARATORS, key=lambda separator: fit(content, separator))
        parsed = list(parse(content, separator, strict=True))
    except csv.Error as error:
        text = _("{path} cannot be read as CSV ({error}). Look for a quote that is not closed.")
        raise ValueError(text.format(path=path, error=error)) from error
    rows = [row for row, _line in parsed]
    if not any(map(any, rows)):
        raise ValueError(_("{path} is empty.").format(path=path))
    return Delimited(rows, find_header(rows), separator, encoding, [line for _row, line in parsed])


def parse(content: str, separator: str, strict: bool = False) -> Iterator[tuple[list[str], str]]:
    """Each row's cells, and the text that they came from."""
    source = io.StringIO(content, newline="")
    start = 0
    for row in csv.reader(source, delimiter=separator, skipinitialspace=True, strict=strict):
        yield [cell.strip() for cell in row], content[start : (start := source.tell())]


def fit(content: str, separator: str) -> int:
    """How many of the first rows this separator cuts into the same number of cells."""
    rows = islice(parse(content, separator), SAMPLE)
    widths = Counter(len(row) for row, _line in rows if len(row) > 1)
    return max(widths.values(), default=0)


def find_header(rows: list[list[str]]) -> int:
    """The first row that spans the table and fills most of its columns. A title does not."""
    filled = dict(islice(((k, row) for k, row in enumerate(rows) if any(row)), SAMPLE))
    widths = Counter(len(row) for row in filled.values())
    usual = max(widths, key=lambda width: (width > 1, widths[width], width))
    used = {j for row in filled.values() for j, cell in enumerate(row[:usual]) if cell}
    spanning = (k for k, row in filled.items() if len(row) >= len(used) < 2 * sum(map(bool, row)))
    return next(spanning, min(filled))


def with_cell(line: str, column: int, text: str, separator: str) -> str:
    """A row as it was written, but for one cell."""
    body, mark = line.rstrip("\r\n"), re.escape(separator)
    cells = re.findall(rf'((?: *"(?:[^"]|"")*")?[^{mark}]*){mark}', body + separator)
    cells += [""] * (column + 1 - len(cells))
    needs_quotes = re.search(rf'["\r\n{mark}]', text)
    cells[column] = '"' + text.replace('"', '""') + '"' if needs_quotes else text
    return separator.join(cells) + line[len(body) :]
