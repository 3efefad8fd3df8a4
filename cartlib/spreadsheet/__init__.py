"""Your own table: from a CSV file or a workbook, as people save it, to numbers, dates and text.

The steps, in order: `files` reads a grid of text. `header` finds the columns' names. `cells` finds
each way to read a cell. `rows` leaves out totals and notes. `columns` chooses each column's values.
"""

from collections.abc import Collection, Mapping
from pathlib import Path

import pandas as pd

from cartlib.i18n import _
from cartlib.spreadsheet import files
from cartlib.spreadsheet.cells import Cells, tidy
from cartlib.spreadsheet.columns import CellColumn, Settled
from cartlib.spreadsheet.describing import looks_like_id, overview
from cartlib.spreadsheet.header import below_header, header_row
from cartlib.spreadsheet.rows import DataRows

__all__ = ["looks_like_id", "overview", "read_table"]


def read_table(
    path: str | Path,
    target: str | None = None,
    *,
    text: Collection[str] = (),
    merge: Collection[str] = (),
    missing: Collection[str] | Mapping[str, Collection[str]] = (),
    decimal: str | None = None,
    day_first: bool | None = None,
    short_dates: tuple[str, int] | None = None,
    header: int | Collection[int] | None = None,
    skip: Collection[int] = (),
    keep: Collection[int] = (),
    sheet: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
) -> pd.DataFrame:
    """The table in a CSV file or a workbook, indexed by the row numbers that a spreadsheet shows.

    It prints a line for whatever it leaves out or rewrites. Where a file can be read in two ways,
    it raises a ValueError that names the argument to add. docs/tables.md explains each argument.
    """
    if decimal not in (None, ".", ","):
        raise ValueError(_('decimal must be "." or ",".'))
    grid = files.read_grid(Path(path).expanduser(), sheet, encoding, separator)
    header = header_row(grid.top, target) if header is None else header
    table = below_header(grid, as_list(header), as_list(skip))
    table = table.rename(columns={column_called(table, target): target} if target else {})
    all_cells = [Cells(column) for _name, column in table.items()]
    is_data = DataRows(all_cells, as_list(keep), as_list(skip)).sift()

    gaps = missing if isinstance(missing, Mapping) else dict.fromkeys(table, missing)
    gaps = {column_called(table, name): as_list(marks) for name, marks in gaps.items()}
    settled = Settled(
        text=[column_called(table, name) for name in as_list(text)],
        merge=[column_called(table, name) for name in as_list(merge)],
        missing={c.name: gaps[c.name] for c in all_cells if c.is_among(gaps.get(c.name, [])).any()},
        short_dates=short_dates,
    )
    columns = [CellColumn(cells, is_data, settled) for cells in all_cells]
    given = [f"decimal={decimal!r}", f"day_first={day_first}"]
    proven = [argument for column in columns for argument in column.proven_argument()]
    values = {c.name: c.values([given, proven], grid.separator == ",") for c in columns}
    frame = pd.DataFrame(values, table.index[is_data], copy=False)
    if target and (frame[target].dtype.kind in "Mm" or frame[target].nunique() < 2):
        advice = _("The target {name!r} must hold at least two different numbers or classes.")
        raise ValueError(advice.format(name=target))
    return frame


def as_list(items: Collection | int) -> list:
    return [items] if isinstance(items, str | int | float) else list(items)


def column_called(table: pd.DataFrame, name: str) -> str:
    """The heading of the column with this name, whatever its letter case and spacing."""
    if name in table:
        return name
    alike = [other for other in table if tidy(other).casefold() == tidy(name).casefold()]
    if len(alike) == 1:
        return alike[0]
    text = _("No single column is called {name!r}. The columns are: {names}.")
    raise ValueError(text.format(name=name, names=", ".join(table)))
