"""The kinds of column: how each becomes the engine's numbers, and how its numbers read back.

`encode` is given only the values that are present.
"""

from dataclasses import dataclass
from datetime import date
from math import floor
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype, is_numeric_dtype

NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal", "empty")
DATES = ("datetime64", "datetime", "date")
DURATIONS = ("timedelta64", "timedelta")
MICROSECOND = pd.Timedelta(np.timedelta64(1, "us"))


@dataclass(frozen=True)
class Numbers:
    """Numbers stay as they are, except that integers too large for a float count from an origin."""

    origin: int = 0

    def encode(self, values: pd.Series) -> np.ndarray:
        if infer_dtype(values) in DATES + DURATIONS:
            raise TypeError("it held numbers in training, and now holds times")
        if self.origin:
            values = values.astype(object) - self.origin
        return values.to_numpy(dtype=float)

    def decode(self, x: float) -> Any:
        return self.origin + floor(x) if self.origin else x


@dataclass(frozen=True)
class Times:
    """Dates and durations become microseconds from an origin, which has the column's own type."""

    origin: Any

    def encode(self, values: pd.Series) -> np.ndarray:
        if is_numeric_dtype(values):
            raise TypeError("it held times in training, and now holds numbers")
        if isinstance(self.origin, pd.Timedelta):
            elapsed = pd.to_timedelta(values) - self.origin
        else:
            origin = pd.Timestamp(self.origin)
            if origin.tz and infer_dtype(values) == "datetime":  # They may differ in time zone.
                values = pd.to_datetime(values, utc=True)
            elapsed = pd.to_datetime(values) - origin
        return (elapsed // MICROSECOND).to_numpy(dtype=float)

    def decode(self, x: float) -> Any:
        return self.origin + (floor(x) * MICROSECOND).to_pytimedelta()


@dataclass(frozen=True)
class Periods:
    """Months, quarters and the like become their serial numbers."""

    frequency: str

    def encode(self, values: pd.Series) -> np.ndarray:
        return pd.PeriodIndex(values, freq=self.frequency).asi8.astype(float)

    def decode(self, x: float) -> Any:
        return pd.Period(ordinal=floor(x), freq=self.frequency)


class Categories:
    """A category becomes its place in a list. Ordered ones, like booleans, are cut like numbers."""

    def __init__(self, values: list[Any], ordered: bool = False) -> None:
        self.values, self.ordered = values, ordered
        self.places = {value: place for place, value in enumerate(values)}

    def encode(self, values: pd.Series) -> np.ndarray:
        codes, distinct = pd.factorize(values)
        was_text, is_text = isinstance(self.values[0], str), isinstance(distinct[0], str)
        if was_text != is_text and distinct[0] not in self.places:
            raise TypeError(f"it held values like {self.values[0]!r}, and now {distinct[0]!r}")
        unseen = np.nan if self.ordered else len(self.values)
        return np.array([self.places.get(value, unseen) for value in distinct.tolist()])[codes]


Column: TypeAlias = Numbers | Times | Periods | Categories


def column_for(values: pd.Series) -> Column:
    """The kind of column that these training values make."""
    present = values.dropna()
    kind = infer_dtype(present) if len(present) else "empty"
    if kind == "categorical":
        return Categories(values.cat.categories.tolist(), bool(values.cat.ordered))
    if kind in NUMBERS:
        large = kind == "integer" and max(-int(present.min()), int(present.max())) > 2**53
        return Numbers(int(present.min()) if large else 0)
    if kind in DATES:
        first = present.min()
        return Times(first if type(first) is date else pd.Timestamp(first))
    if kind in DURATIONS:
        return Times(0 * MICROSECOND)
    if kind == "period":
        return Periods(present.iloc[0].freqstr)
    if kind == "boolean":
        return Categories([False, True], ordered=True)
    if kind in ("string", "bytes", "interval"):
        return Categories(sorted(present.unique()))
    types = ", ".join(sorted({type(value).__name__ for value in present}))
    raise TypeError(
        f"it holds {types}, but each column of the argument must be all strings, all numbers or "
        "all dates. Convert it with pd.to_numeric or astype(str), and write a gap as None"
    )
