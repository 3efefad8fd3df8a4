"""One column of a table as the engine's numbers. In training, the column's kind is learnt too.

Plain numbers go through as they are. Any other column is first reduced to its distinct values, so
that its kind, from columns.py, encodes each value only once.
"""

import re
from datetime import date
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype, is_scalar

from cartlib.estimators.columns import (
    DATES,
    DURATIONS,
    EMPTY,
    MICROSECOND,
    NUMBERS,
    PLAIN,
    Categories,
    Column,
    Empty,
    Numbers,
    Periods,
    Times,
    Values,
)

MAX_EXACT = 2**53
"""Floats hold every integer up to here."""
MANY_ROWS = 2000
"""From this many rows, `factorize_objects` is quicker than pandas."""
ISO_DAY = r"\d{4}-\d\d-\d\d"
ISO_TIME = re.compile(rf"{ISO_DAY}([ T]\d\d:\d\d(:\d\d(\.\d+)?)?)?")
ISO_ZONED = re.compile(rf"{ISO_DAY}[ T]\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)")


def learn_column(series: pd.Series) -> tuple[Column, np.ndarray]:
    """The kind of a training column, and the column as numbers."""
    values = unwrapped(series.array)
    if is_empty(values):
        return EMPTY, np.full(len(values), np.nan)
    if values.dtype.kind in "iuf":
        numbers = as_numpy_numbers(values)
        if values.dtype.kind == "f" or are_exact(numbers):
            return PLAIN, numbers
    column: Column
    if isinstance(values, pd.Categorical):  # Its unused categories are kept.
        codes, distinct = values.codes, unwrapped(values.categories.array)
        categories, ordered = distinct.tolist(), bool(values.ordered)
        column = (None if ordered else iso_times(categories)) or Categories(categories, ordered)
    else:
        codes, distinct = factorize(values)
        column = column_for(distinct)
    return column, numbers_by_code(column, codes, distinct)


def encode_column(series: pd.Series, column: Column) -> np.ndarray:
    """A later table's column as numbers, by the kind that the column had in training."""
    values = unwrapped(series.array)
    if isinstance(column, Empty):
        return np.full(len(values), np.nan)
    if column == PLAIN and values.dtype.kind in "iuf":
        return as_numpy_numbers(values)
    codes, distinct = factorize(values)
    if isinstance(distinct, pd.Categorical):
        distinct = unwrapped(distinct.categories.array).take(distinct.codes)
    return numbers_by_code(column, codes, distinct)


def numbers_by_code(column: Column, codes: np.ndarray, distinct: Values) -> np.ndarray:
    assert not isinstance(column, Empty)
    numbers = np.full(len(distinct) + 1, np.nan)  # A gap's code is −1, which is the last place.
    if len(distinct):
        numbers[:-1] = column.encode(distinct)
    return numbers.take(codes)


def as_numpy_numbers(values: Values) -> np.ndarray:
    return values if isinstance(values, np.ndarray) else values.to_numpy(float, na_value=np.nan)


def unwrapped(values: Values) -> Values:
    """The NumPy array inside a pandas array, if there is any. NumPy's is quicker to work on."""
    return np.asarray(values) if type(values) is pd.arrays.NumpyExtensionArray else values


def is_empty(values: Values) -> bool:
    """Is every value a gap? The first value nearly always tells."""
    return is_scalar(first := values[0]) and pd.isna(first) and pd.isna(values).all()


def are_exact(numbers: np.ndarray) -> bool:
    """Are the floats small enough that no two integers can have been rounded to the same float?"""
    return np.fmin.reduce(numbers, None) > -MAX_EXACT and np.fmax.reduce(numbers, None) < MAX_EXACT


def factorize(values: Values) -> tuple[np.ndarray, Values]:
    """Each row's place among the distinct values, and the distinct values."""
    try:
        holds_objects = values.dtype == object or isinstance(values, pd.arrays.StringArray)
        if len(values) >= MANY_ROWS and holds_objects:
            return factorize_objects(np.asarray(values))
        return pd.factorize(values)
    except (TypeError, NotImplementedError):  # Lists and dicts cannot be hashed.
        raise mixed_types(values) from None


def factorize_objects(values: np.ndarray) -> tuple[np.ndarray, Values]:
    """Like `factorize`, but quick: equal texts are mostly one object, whose address is hashed."""
    addresses = np.frombuffer(values.tobytes(), dtype=np.intp)
    if len(set(sample := addresses[:100].tolist())) == len(sample):  # No object is shared.
        return pd.factorize(values)
    objects, distinct_addresses = pd.factorize(addresses, size_hint=len(sample))
    examples = np.empty(len(distinct_addresses), dtype=np.intp)
    examples[objects] = np.arange(len(values))
    codes, distinct = pd.factorize(values[examples])
    return codes.take(objects), distinct


def column_for(distinct: Values) -> Column:
    """The kind of column that these training values make."""
    kind = infer_dtype(distinct)
    if kind in NUMBERS:
        large = kind == "integer" and max(-int(distinct.min()), int(distinct.max())) > MAX_EXACT
        return Numbers(int(distinct.min()) if large else 0)
    if kind in DATES:
        first = distinct.min()
        return Times(first if type(first) is date else whole_microseconds(pd.Timestamp(first)))
    if kind in DURATIONS:
        return Times(0 * MICROSECOND)
    if kind == "period":
        return Periods(distinct[0].freqstr)
    if kind == "boolean":
        return Categories([False, True], ordered=True)
    if kind in ("string", "bytes", "interval"):
        categories = sorted(distinct.tolist())
        return iso_times(categories) or Categories(categories)
    raise mixed_types(distinct)


def iso_times(values: list[Any]) -> Times | None:
    """A kind of column for the values, if all are dates or times in ISO text."""
    for pattern in (ISO_TIME, ISO_ZONED):
        if all(isinstance(value, str) and pattern.fullmatch(value) for value in values):
            times = pd.to_datetime(
                values, format="ISO8601", utc=pattern is ISO_ZONED, errors="coerce"
            )
            if not times.hasnans:
                return Times(whole_microseconds(times.min()), was_text=True)
    return None


def whole_microseconds(time: pd.Timestamp) -> pd.Timestamp:
    """The time without its nanoseconds, which a database would drop from an origin."""
    return time - pd.Timedelta(time.nanosecond, "ns") if time.nanosecond else time


def mixed_types(values: Values) -> TypeError:
    types = ", ".join(sorted({type(value).__name__ for value in values}))
    return TypeError(
        f"it holds {types}, but each column of the argument must be all strings, all numbers or "
        "all dates. Convert it with pd.to_numeric or astype(str), and write a gap as None"
    )
