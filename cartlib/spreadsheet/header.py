"""Which rows name the columns, and the cells under those names."""

import re

import pandas as pd

from cartlib import delimited
from cartlib.i18n import _
from cartlib.spreadsheet.files import Grid
from cartlib.spreadsheet.messages import say_left_out

VALUE = re.compile(r"[-+$€£¥]*\d[-\d.,/: %€元]*")

TextRows = list[list[str]]


def header_row(rows: TextRows, target: str | None) -> int:
    """The number of the row that names the columns. Asks if that row is in doubt."""
    top = delimited.find_header(rows) + 1
    names, below = rows[top - 1], [row for row in rows[top:][: delimited.SAMPLE] if any(row)]
    like_data = [name for name in names if VALUE.fullmatch(name)]
    recurring = [name for j, name in enumerate(names) if name and [name] in cells_at(j, below)]
    if len(recurring) > len(names) / 2:
        like_data += recurring
    if like_data and target not in names:
        text = _(
            "Row {row} holds {cell!r}. Give read_table header= the number of the row that names "
            "the columns, or header=0 if none does."
        )
        raise ValueError(text.format(row=top, cell=like_data[0]))
    is_incomplete = len(set(filter(None, names[1:]))) < len(names[1:]) or not names[0]
    above = list(filter(None, rows[top - 2])) if top > 1 else []
    if len(above) > 1 and (is_incomplete or len(above) >= len(names) - 1):
        raise two_rows_question(top - 1)
    if is_incomplete and below[1:] and rows[top] == below[0] and is_heading_of_numbers(*below):
        raise two_rows_question(top)
    return top


def cells_at(column: int, rows: TextRows) -> TextRows:
    return [row[column : column + 1] for row in rows]


def is_heading_of_numbers(first: list[str], *others: list[str]) -> bool:
    """Does the first row have no number, and words above two columns of numbers?"""
    is_numeric = [any(map(VALUE.fullmatch, column)) for column in zip(*others, strict=False)]
    words = [word for word, numeric in zip(first, is_numeric, strict=False) if numeric]
    headings = [word for word in words if len(word) > 1 and word not in ("NA", "n/a")]
    return len(headings) > 1 and not any(map(VALUE.fullmatch, first))


def two_rows_question(first: int) -> ValueError:
    text = _(
        "The header seems to have two rows, {first} and {second}. Give read_table "
        "header=[{first}, {second}] to join them, or header= the one that names the columns."
    )
    return ValueError(text.format(first=first, second=first + 1))


def below_header(grid: Grid, header: list[int], skip: list[int]) -> pd.DataFrame:
    """The cells as written, under the names of their columns."""
    top, rows = max(header), grid.cells.drop(index=skip, errors="ignore") if skip else grid.cells
    above, cells = rows.loc[:top].drop(index=header, errors="ignore"), rows.loc[top + 1 :]
    if min(header) < 0 or cells.empty:
        raise ValueError(_("The table has a header, but no rows below it."))
    titles = above.index[(above != "").any(axis=1)]
    names = (
        joined_names(grid.cells.loc[header].to_numpy().tolist()) if top else [""] * cells.shape[1]
    )
    named = len(grid.top[top - 1]) if header == [top] and 0 < top <= len(grid.top) else len(names)
    is_filled = (cells.iloc[:, named:].map(str.strip) != "").any(axis=1)
    if is_filled.any():
        text = _(
            "Row {row} has more cells than the header has names. Add the missing name, put "
            "quotes around a cell that holds the separator, or give read_table skip=[{row}]."
        )
        raise ValueError(text.format(row=is_filled.idxmax()))
    cells, names = cells.iloc[:, :named], names[:named]
    cells.columns = pd.Index([name or f"column {j}" for j, name in enumerate(names, 1)])
    if twice := list(cells.columns[cells.columns.duplicated()]):
        text = _(
            "Two columns are called {name!r}. Rename one or, if the header has two rows, give "
            "read_table both their numbers, as in header=[1, 2]."
        )
        raise ValueError(text.format(name=twice[0]))
    say_left_out(titles, _("above the header"))
    return cells[[name for name in cells if name in names or "".join(cells[name]).strip()]]


def joined_names(header: TextRows) -> list[str]:
    """The columns' names. A name in an upper row holds for the empty cells to its right."""
    lines = pd.DataFrame([[" ".join(name.split()) or None for name in row] for row in header])
    lines = pd.concat([lines[:-1].ffill(axis=1), lines[-1:]])
    return [" ".join(lines[j].dropna().unique()) for j in lines]
