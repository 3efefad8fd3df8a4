"""Writing values and columns as strict JSON, and reading them back."""

from datetime import date, datetime
from math import isfinite
from typing import Any

import numpy as np
import pandas as pd

from cartlib.estimators.columns import (
    EMPTY,
    MICROSECOND,
    Categories,
    Column,
    Empty,
    Numbers,
    Periods,
    Times,
)
from cartlib.i18n import _


def write_float(x: float) -> float | str:
    """JSON has no infinity. Most languages can read these words as numbers, as `float` does."""
    return x if isfinite(x) else "Infinity" if x > 0 else "-Infinity" if x < 0 else "NaN"


def write_value(value: Any) -> Any:
    """A name, a category, a class or a parameter."""
    if isinstance(value, np.generic) and value.dtype.kind in "biufU":
        value = value.item()
    match value:
        case float() if not isfinite(value):
            return {"number": write_float(value)}
        case None | str() | int() | float():
            return value
        case tuple():
            return [write_value(part) for part in value]
        case datetime() | np.datetime64():
            time = pd.Timestamp(value)
            zone = getattr(time.tz, "key", None) or getattr(time.tz, "zone", None)
            return {"time": (time.tz_convert("UTC") if zone else time).isoformat(), "zone": zone}
        case date():
            return {"date": value.isoformat()}
        case pd.Interval():
            return {"interval": write_value((value.left, value.right, value.closed))}
    text = _("JSON cannot hold {value!r}. Convert it to text or to a number, and fit again.")
    raise ValueError(text.format(value=value))


def read_value(value: Any) -> Any:
    match value:
        case {"number": word}:
            return float(word)
        case list():
            return tuple(map(read_value, value))
        case {"time": str(time), "zone": zone}:
            return pd.Timestamp(time).tz_convert(zone) if zone else pd.Timestamp(time)
        case {"date": day}:
            return date.fromisoformat(day)
        case {"interval": parts}:
            return pd.Interval(*read_value(parts))
    return value


def write_column(column: Column) -> dict[str, Any]:
    match column:
        case Numbers(origin):  # As text, because many readers would round so large an integer.
            return {"kind": "integer", "origin": str(origin)} if origin else {"kind": "number"}
        case Times(pd.Timedelta()):
            return {"kind": "duration"}
        case Times(origin, was_text):
            text = {"text": True} if was_text else {}
            return {"kind": "time", "origin": write_value(origin)} | text
        case Empty():
            return {"kind": "number", "empty": True}
        case Periods(frequency):
            return {"kind": "period", "frequency": frequency}
    kind = "ordered" if column.ordered else "category"
    return {"kind": kind, "values": [write_value(value) for value in column.values]}


def read_column(record: dict[str, Any]) -> Column:
    match record:
        case {"kind": "number"}:
            return EMPTY if record.get("empty") else Numbers()
        case {"kind": "integer", "origin": origin}:
            return Numbers(int(origin))
        case {"kind": "duration"}:
            return Times(0 * MICROSECOND)
        case {"kind": "time", "origin": {"time": _} | {"date": _} as origin}:
            return Times(read_value(origin), bool(record.get("text")))
        case {"kind": "period", "frequency": frequency}:
            return Periods(pd.Period(ordinal=0, freq=frequency).freqstr)
        case {"kind": "ordered" | "category" as kind, "values": [_, *_] as values}:
            return Categories(list(dict.fromkeys(read_value(values))), ordered=kind == "ordered")
    raise ValueError(f"columns: {record}")
