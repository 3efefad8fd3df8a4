"""Your own table: from a CSV file, as people save or type it, to numbers, dates and text."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from pathlib import Path

import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype

from cartlib import delimited
from cartlib.i18n import _
from cartlib.spellings import Ambiguous, Habits, habits_of, read_cells

LARGEST_TABLE = 50 * 2**20
"""In bytes. Reading takes about twenty times as much memory as the file has bytes."""
GAP = re.compile(r"|n\.?/?a\.?|<na>|nan|null|missing|缺失|[-–—?.]+|#(n/a|[a-z/0]+[!?])", re.I)
TOTAL = re.compile(r"((grand )?totals?|sum|合计|总计):?", re.I)
ID_NAME = re.compile(r"(?:\b|_)(?i:id)$|[a-z]I[dD]$|[编序学工]号$")


def read_table(
    path: str | Path,
    target: str | None = None,
    *,
    text: Collection[str] = (),
    missing: Collection[str] = (),
    decimal: str | None = None,
    day_first: bool | None = None,
) -> pd.DataFrame:
    """The table in a CSV file of up to 50 MB, indexed by the row numbers that a spreadsheet shows.

    The column `target` must be there, in any letter case, and gets the name as it is given.
    Columns named in `text` stay as written, and cells listed in `missing` are gaps. `decimal`
    ("." or ",") and `day_first` are needed only where the file leaves 1,234 or 01/02/2024 open.
    """
    if decimal not in (None, ".", ","):
        raise ValueError(_('decimal must be "." or ",".'))
    if Path(path).expanduser().stat().st_size > LARGEST_TABLE:
        refusal = _("{path} is larger than {size} MB. Use a part of its rows, or pd.read_csv.")
        raise ValueError(refusal.format(path=path, size=LARGEST_TABLE >> 20))
    file = delimited.read(Path(path).expanduser())
    cells = cells_of(file, {tidy(str(word)) for word in listed(missing)})
    if target is not None:
        cells = cells.rename(columns={find_column(cells, target): target})
    kept = {find_column(cells, name) for name in listed(text)}
    columns = {name: column.dropna() for name, column in cells.items() if name not in kept}
    found = habits_of(columns.values(), file.separator)
    habits = Habits(decimal or found.decimal, found.day_first if day_first is None else day_first)
    for name, column in columns.items():
        cells[name] = typed(column, habits)
    if target is not None:
        check_target(cells[target])
    return cells


def listed(words: Collection[str]) -> Collection[str]:
    return [words] if isinstance(words, str | int | float) else words


def tidy(cell: str) -> str:
    """A cell with plain letters and digits, and single spaces."""
    return " ".join(unicodedata.normalize("NFKC", cell).split())


def cells_of(file: delimited.Delimited, missing: Collection[str]) -> pd.DataFrame:
    """The records as text and gaps, without empty rows, totals, or nameless empty columns."""
    names, records = [" ".join(name.split()) for name in file.names], file.records
    for k, row in records.items():
        if any(row[len(names) :]):
            text = _(
                "Row {row} has more cells than the header has names. "
                "Put quotes around any value that holds {separator!r}."
            )
            raise ValueError(text.format(row=k + 1, separator=file.separator))
    if len(records) > 1 and is_total(list(records.values())):
        records.popitem()
    columns = {}
    transposed = zip(*records.values(), strict=False)
    for j, (name, cells) in enumerate(zip(names, transposed, strict=False)):
        if name in columns:
            raise ValueError(_("Two columns are called {name!r}. Rename one.").format(name=name))
        tidied = {cell: tidy(cell) for cell in set(cells)}
        known = {k: v for k, v in tidied.items() if v not in missing and not GAP.fullmatch(v)}
        if name or known:
            columns[name or f"column {j + 1}"] = [known.get(cell) for cell in cells]
    frame = pd.DataFrame(columns, index=[k + 1 for k in records], dtype=object).dropna(how="all")
    if frame.empty:
        raise ValueError(_("The table has a header, but no rows below it."))
    return frame


def is_total(rows: list[list[str]]) -> bool:
    """Does the last row start with a word such as "Total", which no row above it has there?"""
    j, word = next((j, cell) for j, cell in enumerate(rows[-1]) if cell)
    return bool(TOTAL.fullmatch(word)) and all(row[j] != word for row in rows[:-1])


def find_column(cells: pd.DataFrame, name: str) -> str:
    """The column with this name, whatever its letter case and spacing."""
    alike = [other for other in cells if tidy(other).casefold() == tidy(name).casefold()]
    if name in alike or len(alike) == 1:
        return name if name in alike else alike[0]
    text = _("No single column is called {name!r}. The columns are: {names}.")
    raise ValueError(text.format(name=name, names=", ".join(cells)))


def typed(cells: pd.Series, habits: Habits) -> pd.Series:
    """A column as numbers or dates, if its cells are that, or else as text."""
    if cells.empty:
        return cells.astype(float)
    distinct = cells.unique().tolist()
    try:
        values = read_cells(distinct, habits)
    except Ambiguous as doubt:
        raise complaint(cells, *doubt.args) from None
    if len(values) == len(distinct):
        return pd.Series([values[cell] for cell in cells.tolist()], cells.index)
    if len(values) >= 0.8 * len(distinct):
        text = _(
            "The other cells are numbers or dates. Correct this one, or give read_table "
            "missing=[{cell!r}] to make it a gap, or text=[{name!r}] to keep the column as text."
        )
        stray = next(cell for cell in distinct if cell not in values)
        raise complaint(cells, stray, text.format(cell=stray, name=cells.name))
    return in_one_case(cells)


def complaint(cells: pd.Series, cell: str, advice: str) -> ValueError:
    where = _("Row {row} of column {name!r} holds {cell!r}.")
    row = cells.index[cells == cell][0]
    return ValueError(f"{where.format(row=row, name=cells.name, cell=cell)} {advice}")


def in_one_case(cells: pd.Series) -> pd.Series:
    """Yes, yes and yes. take the commonest of their spellings. Codes such as Aa and AA stay."""
    words = [word for word, _count in Counter(cells).most_common()]
    if all(len(word) <= 2 for word in words):
        return cells.infer_objects()
    keys = {word: word.casefold().rstrip(".") for word in words}
    commonest = {keys[word]: word for word in reversed(words)}
    return cells.map({word: commonest[key] for word, key in keys.items()})


def check_target(column: pd.Series) -> None:
    if is_datetime64_any_dtype(column) or column.nunique() < 2:
        text = _("The target {name!r} must hold at least two different numbers or classes.")
        raise ValueError(text.format(name=column.name))


def overview(frame: pd.DataFrame) -> pd.DataFrame:
    """What each column holds, how many gaps it has, and how many different values."""

    def kind(column: pd.Series) -> str:
        if is_datetime64_any_dtype(column):
            return _("dates")
        return _("numbers") if is_numeric_dtype(column) else _("text")

    facts = {name: (kind(c), c.isna().sum(), c.nunique()) for name, c in frame.items()}
    headings = [_("kind of column"), _("gaps"), _("different values")]
    return pd.DataFrame.from_dict(facts, orient="index", columns=headings)


def looks_like_id(column: pd.Series) -> bool:
    """Is it named like an ID, or text that seldom repeats, or a count of the rows from 0 or 1?"""
    values = column.dropna()
    if ID_NAME.search(str(column.name)):
        return True
    if is_numeric_dtype(values):
        return values.tolist() in (list(range(start, start + len(column))) for start in (0, 1))
    return not is_datetime64_any_dtype(values) and values.nunique() > max(10, len(values) / 2)
