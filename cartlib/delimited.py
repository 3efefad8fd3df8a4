"""A CSV file as people save it, read into rows of text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import filterfalse, islice
from pathlib import Path

import chardet

from cartlib.i18n import _

SEPARATORS = "\t;,| "
"""Of two separators that fit, the earlier wins: a file with semicolons may have decimal commas."""
SAMPLE = 200
"""The separator, the header and the encoding are told from this many rows."""
ENCODINGS = "utf-8 utf-8-sig utf-16 utf-16-le utf-32 gb18030 cp950 cp932 cp1252 cp1250 cp1251"
"""The encodings that spreadsheets save in. A longer list would misread more Chinese names."""
MAX_MEGABYTES = 200


@dataclass(frozen=True)
class Delimited:
    """Every row of a file, titles and empty rows too. `rows[k]` is a spreadsheet's row k + 1."""

    path: Path
    text: str
    separator: str
    encodings: list[str]
    """The encoding that was used, and then any others that are nearly as likely."""

    @cached_property
    def rows(self) -> list[list[str]]:
        return [[cell.strip() for cell in row] for row in self.rows_as_written()]

    @cached_property
    def header(self) -> int:
        """The position of the row that names the columns."""
        return find_header(self.rows)

    def rows_as_written(self) -> list[list[str]]:
        try:
            return list(csv_rows(io.StringIO(self.text, newline=""), self.separator, strict=True))
        except csv.Error as error:
            text = _("{path} cannot be read as CSV ({error}). Look for a quote that is not closed.")
            raise ValueError(text.format(path=self.path, error=error)) from error

    @property
    def encoding(self) -> str:
        return self.encodings[0]

    @property
    def names(self) -> list[str]:
        return self.rows[self.header]

    @property
    def records(self) -> dict[int, list[str]]:
        """The rows below the header that are not empty, by position, padded to its width."""
        below = islice(enumerate(self.rows), self.header + 1, None)
        return {k: row + [""] * (len(self.names) - len(row)) for k, row in below if any(row)}

    def to_bytes(self, changes: Mapping[tuple[int, int], str]) -> bytes:
        """The file with new text in some cells, by (row, column). No other byte changes."""
        lines = [line for _row, line in rows_with_text(self.text, self.separator)]
        for (row, column), text in changes.items():
            lines[row] = with_cell(lines[row], column, text, self.separator)
        return "".join(lines).encode(self.encoding)


def read_delimited(path: Path, encodings: Sequence[str] = ()) -> Delimited:
    """A CSV file with any usual separator and one of these encodings. May raise ValueError."""
    file = open_delimited(path, encodings, SEPARATORS.rstrip(" "), MAX_MEGABYTES)
    if not any(map(any, file.rows)):
        raise ValueError(_("{path} is empty.").format(path=path))
    return file


def open_delimited(
    path: Path, encodings: Sequence[str], separators: str, megabytes: int
) -> Delimited:
    """A file's text and its separator. The rows are parsed only when they are asked for."""
    data = bytes_up_to(path, megabytes)
    likely = list(encodings) if len(encodings) == 1 else likely_encodings(data, encodings)
    try:
        content = data.decode(likely[0]).removeprefix("\ufeff") if likely else "\0"
    except (UnicodeError, LookupError) as error:
        text = _("{path} cannot be read as {encoding}. Save it as CSV UTF-8.")
        raise ValueError(text.format(path=path, encoding=likely[0])) from error
    if "\0" in content or content.startswith("PK\x03\x04"):
        raise ValueError(_("{path} is not a text file. Save it as CSV.").format(path=path))
    return Delimited(path, content, max(separators, key=partial(separator_fit, content)), likely)


def bytes_up_to(path: Path, megabytes: int) -> bytes:
    if path.stat().st_size > megabytes * 2**20:
        text = _("{path} is larger than {size} MB. Save a part of its rows, and use that.")
        raise ValueError(text.format(path=path, size=megabytes))
    return path.read_bytes()


def likely_encodings(data: bytes, allowed: Sequence[str]) -> list[str]:
    """chardet's best encoding, and any others at least half as likely that give another text.

    chardet is shown only the words that are not ASCII, which numbers and English would drown.
    """
    lines = islice(filterfalse(bytes.isascii, io.BytesIO(data)), SAMPLE)
    words = (word for line in lines for word in re.split(rb'[\s,;"]', line) if not word.isascii())
    sample = data if b"\0" in data else b" ".join(dict.fromkeys(words))  # UTF-16 has no ASCII.
    guesses = chardet.detect_all(sample, True, include_encodings=allowed or ENCODINGS.split())
    by_text: dict[str, str] = {}
    for guess in guesses:
        if (name := guess["encoding"]) and 2 * guess["confidence"] >= guesses[0]["confidence"]:
            by_text.setdefault(sample.decode(name, "replace"), name)
    return list(by_text.values())


def csv_rows(source: io.StringIO, separator: str, strict: bool = False) -> Iterator[list[str]]:
    lines = (line.strip() + "\n" for line in source) if separator == " " else source
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def rows_with_text(content: str, separator: str) -> Iterator[tuple[list[str], str]]:
    """Each row's cells, with the row's text in the file."""
    source, start = io.StringIO(content, newline=""), 0
    for row in csv_rows(source, separator):
        yield row, content[start : (start := source.tell())]


def first_rows(content: str, separator: str) -> list[tuple[list[str], str]]:
    """The first rows' cells and text. The csv module takes no cell longer than this sample."""
    return list(islice(rows_with_text(content[: csv.field_size_limit()], separator), SAMPLE))


def separator_fit(content: str, separator: str) -> int:
    """How many lines this separator puts into rows of one width. A cell may hold many lines."""
    lines: Counter[int] = Counter()
    for row, text in first_rows(content, separator):
        is_parted_otherwise = separator == " " and re.search(r"[\t;|]|(?<!\d),|,(?!\d)", text)
        if len(row) > 1 and not is_parted_otherwise:
            lines[len(row)] += len(text.splitlines())
    return max(lines.values(), default=0)


def find_header(rows: list[list[str]]) -> int:
    """The position of the first row that spans the table and fills most columns, unlike a title."""
    filled = dict(islice(((k, row) for k, row in enumerate(rows) if any(row)), SAMPLE))
    widths = Counter(len(row) for row in filled.values())
    usual = max(widths, key=lambda width: (width > 1, widths[width], width))
    used = len({j for row in filled.values() for j, cell in enumerate(row[:usual]) if cell})
    spanning = (k for k, row in filled.items() if len(row) >= used)
    return next((k for k in spanning if sum(map(bool, rows[k])) > used / 2), min(filled))


def with_cell(line: str, column: int, text: str, separator: str) -> str:
    """A row's text with one cell replaced, and the other cells exactly as they were written."""
    body, mark = line.rstrip("\r\n"), re.escape(separator)
    cells = re.findall(rf'((?: *"(?:[^"]|"")*")?[^{mark}]*){mark}', body + separator)
    cells += [""] * (column + 1 - len(cells))
    needs_quotes = re.search(rf'["\r\n{mark}]', text)
    cells[column] = '"' + text.replace('"', '""') + '"' if needs_quotes else text
    return separator.join(cells) + line[len(body) :]
