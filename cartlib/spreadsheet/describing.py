"""A first look at the columns of a table."""

import re

import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype, is_timedelta64_dtype

from cartlib.i18n import _

ID_NAME = re.compile(r"(?<![A-Za-z])(?i:id)$|[a-z]I[dD]$|([编序学工单账卡证]|流水|手机)号$")


def overview(frame: pd.DataFrame) -> pd.DataFrame:
    """Each column's kind, its number of gaps, and its number of different values."""

    def kind(column: pd.Series) -> str:
        if is_datetime64_any_dtype(column):
            return _("dates")
        if is_timedelta64_dtype(column):
            return _("times of day")
        return _("numbers") if is_numeric_dtype(column) else _("text")

    facts = {name: (kind(c), c.isna().sum(), c.nunique()) for name, c in frame.items()}
    headings = [_("kind of column"), _("gaps"), _("different values")]
    return pd.DataFrame.from_dict(facts, orient="index", columns=headings)


def looks_like_id(column: pd.Series) -> bool:
    """Is the column named like an ID, or text that seldom repeats, or a count of the rows?"""
    values = column.dropna()
    if ID_NAME.search(str(column.name)):
        return True
    if is_numeric_dtype(values):
        return values.tolist() in (list(range(start, start + len(column))) for start in (0, 1))
    return values.dtype.kind not in "Mm" and values.nunique() > max(10, len(values) / 2)
