"""The kinds of column: how each becomes the engine's numbers, and how its numbers read back.

`encode` is given each distinct value once, and no gaps. Values of another type than in training
either mean exactly the same, or are refused.
"""

import re
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from math import floor
from numbers import Number
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray
from pandas.api.types import infer_dtype

NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal", "empty")
DATES = ("datetime64", "datetime", "date")
DURATIONS = ("timedelta64", "timedelta")
MICROSECOND = pd.Timedelta(np.timedelta64(1, "us"))
ENDS_IN_ZONE = re.compile(r"[ T]\d.*(Z|[+-]\d\d(:?\d\d)?)\s*$")

Values: TypeAlias = np.ndarray | ExtensionArray


@dataclass(frozen=True)
class Numbers:
    """Numbers stay as they are, except that integers too large for a float count from an origin."""

    origin: int = 0

    def encode(self, values: Values) -> np.ndarray:
        kind = infer_dtype(values)
        if self.origin:
            if kind != "integer":
                raise changed_type("integers too long for a float", values[0])
            values = values.astype(object) - self.origin
        elif kind in (*DATES, *DURATIONS, "period", "interval", "complex"):
            raise changed_type("numbers", values[0])
        return np.asarray(values, dtype=float)

    def decode(self, x: float) -> Any:
        return self.origin + floor(x) if self.origin else x


@dataclass(frozen=True)
class Times:
    """Dates and durations become microseconds from an origin, which has the column's own type."""

    origin: Any
    was_text: bool = False
    """Was the training column ISO text? Then a database may hold the column as text too."""

    def encode(self, values: Values) -> np.ndarray:
        if not isinstance(self.origin, pd.Timedelta):
            origin = pd.Timestamp(self.origin)
            elapsed = as_times(values, zoned=origin.tz is not None) - origin
        elif infer_dtype(values) in DURATIONS:
            elapsed = pd.to_timedelta(values)
        else:
            raise changed_type("durations", values[0])
        return np.asarray(elapsed // MICROSECOND, dtype=float)

    def decode(self, x: float) -> Any:
        return self.origin + (floor(x) * MICROSECOND).to_pytimedelta()


@dataclass(frozen=True)
class Periods:
    """Months, quarters and the like become their serial numbers."""

    frequency: str

    def encode(self, values: Values) -> np.ndarray:
        if infer_dtype(values) in DATES:  # A date lies in one period.
            return pd.PeriodIndex(values, freq=self.frequency).asi8.astype(float)
        return np.array([self._period(value).ordinal for value in values], dtype=float)

    def _period(self, value: Any) -> pd.Period:
        """A period of this frequency, from a period or from its text."""
        if isinstance(value, pd.Period):
            if value.freqstr == self.frequency:
                return value
        elif str(period := pd.Period(str(value), self.frequency)) == str(value):
            return period
        raise changed_type(f"periods of frequency {self.frequency!r}", value)

    def decode(self, x: float) -> Any:
        return pd.Period(ordinal=floor(x), freq=self.frequency)


class Categories:
    """A category becomes its place in a list.

    Ordered categories, like booleans, are cut like numbers.
    """

    def __init__(self, values: list[Any], ordered: bool = False) -> None:
        self.values, self.ordered = values, ordered
        self.places = {value: place for place, value in enumerate(values)}

    def encode(self, values: Values) -> np.ndarray:
        places = self.places
        if values.dtype in (np.float32, pd.Float32Dtype()):
            places = {as_single(value): place for value, place in places.items()}
        return np.array([places[v] if v in places else self._unseen(v) for v in values.tolist()])

    def _unseen(self, value: Any) -> float:
        """The code of a new category, which must be of a family that training had."""
        is_other_bin = isinstance(value, pd.Interval) and any(
            isinstance(known, pd.Interval) and known.overlaps(value) for known in self.values
        )
        if is_other_bin or family_of(value) not in self._families:
            raise changed_type(f"categories like {self.values[0]!r}", value)
        return np.nan if self.ordered else len(self.values)

    @cached_property
    def _families(self) -> set[object]:
        return set(map(family_of, self.values))


@dataclass(frozen=True)
class Empty:
    """A column that had no value in training. No question asks about it, so it is never read."""


Column: TypeAlias = Numbers | Times | Periods | Categories | Empty
PLAIN, EMPTY = Numbers(), Empty()


def as_times(values: Values, zoned: bool) -> pd.DatetimeIndex:
    """Dates, times or ISO text as times, which must have a time zone if training's had."""
    kind = infer_dtype(values)
    if kind not in (*DATES, "string"):
        raise changed_type("dates", values[0])
    for value in values if values.dtype.kind != "M" else values[:1]:
        has_zone = (
            ENDS_IN_ZONE.search(value) if kind == "string" else getattr(value, "tzinfo", None)
        )
        if bool(has_zone) != zoned:
            raise changed_type(
                "times with a time zone" if zoned else "times with no time zone", value
            )
    if kind == "string":
        times = pd.to_datetime(values, format="ISO8601", utc=zoned, errors="coerce")
        if times.hasnans:
            raise ValueError(
                f"it held dates in training, and {values[times.isna().argmax()]!r} is not one "
                "in the form 2024-02-28. Convert it with pd.to_datetime, and give the format"
            )
        return times
    if values.dtype == object and not zoned:  # In pandas 2, or the years would end in 2262.
        return pd.DatetimeIndex(pd.Series(values, dtype=object).astype("datetime64[us]"))
    return pd.DatetimeIndex(pd.to_datetime(values, utc=True) if values.dtype == object else values)


def family_of(value: Any) -> object:
    """A mark that a category shares with every value that could be equal to it."""
    if isinstance(value, bool | np.bool_):
        return bool
    if isinstance(value, datetime):
        return datetime, value.tzinfo is None
    if isinstance(value, pd.Period):
        return value.freqstr
    return next((kind for kind in (str, Number) if isinstance(value, kind)), type(value))


def as_single(value: Any) -> Any:
    return float(np.float32(value)) if isinstance(value, float) else value


def changed_type(before: str, now: Any) -> TypeError:
    now = now.item() if isinstance(now, np.number | np.bool_ | np.str_) else now
    return TypeError(f"it held {before} in training, and now holds {now!r}. Convert it to match")
