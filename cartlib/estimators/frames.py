"""An array, or any library's table, as a pandas DataFrame. Numbers are shared and not copied."""

from collections.abc import Hashable, Sequence
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd
from sklearn.utils import check_array

from cartlib.estimators.columns import Values


def as_frame(X: Any, wanted: Sequence[Hashable] | None = None) -> tuple[pd.DataFrame, bool]:
    """X as a table, and whether its columns have names. Unwanted columns may be left out."""
    if isinstance(X, list | tuple) and np.asarray(X).dtype.kind in "US":
        X = np.array(X, dtype=object)  # Numbers beside text stay numbers.
    if not isinstance(X, pd.DataFrame | np.ndarray):
        X = nw.from_native(X, pass_through=True)
    if isinstance(X, nw.LazyFrame):
        raise TypeError("X is a query that has not been run. Collect its rows first.")
    if not isinstance(X, pd.DataFrame | nw.DataFrame):
        return pd.DataFrame(as_rows_and_columns(X), copy=False), False
    if 0 in X.shape:
        raise ValueError(f"X is empty: it has {X.shape[0]} rows and {X.shape[1]} columns.")
    if isinstance(X, nw.DataFrame):
        names = X.columns if wanted is None else filter(set(wanted).__contains__, X.columns)
        X = pd.DataFrame({name: as_values(X.get_column(name)) for name in names}, copy=False)
    return X, True


def as_one_row(row: Any) -> Any:
    """A Series, a dict or a list as a table of one row. A table stays as it is."""
    if isinstance(row, dict):
        row = pd.Series(list(row.values()), pd.Index(row, tupleize_cols=False), dtype=object)
    if isinstance(row, pd.Series):
        return pd.DataFrame(row.to_numpy(dtype=object)[None], columns=row.index, dtype=object)
    return row if np.ndim(row) == 2 else [list(row)]


def first_row(frame: pd.DataFrame) -> list[Any]:
    return frame.to_numpy(dtype=object)[0].tolist()


def as_rows_and_columns(X: Any) -> np.ndarray:
    """X as rows and columns. check_array takes longer than a small tree does to predict."""
    if type(X) is np.ndarray and X.ndim == 2 and X.size and X.dtype.kind in "iuf":
        return X
    return check_array(X, dtype=None, ensure_all_finite=False)


def as_vector(values: Any) -> np.ndarray:
    """A column as an array. NumPy alone would fill the gaps in an Arrow dictionary with values."""
    if not isinstance(values, pd.Series | np.ndarray):
        values = nw.from_native(values, series_only=True, pass_through=True)
    return np.asarray(as_values(values) if isinstance(values, nw.Series) else values)


def as_values(series: nw.Series) -> Values | pd.Series:
    """A Polars or Arrow column as pandas would hold it. Their own converters need pyarrow."""
    dtype = series.dtype
    if dtype in (nw.String, nw.Categorical, nw.Enum):
        return as_categorical(series)
    if dtype == nw.Boolean:
        return pd.arrays.BooleanArray(series.fill_null(False).to_numpy(), gaps(series))
    if dtype.is_integer() and dtype not in (nw.Int128, nw.UInt128):
        if not series.null_count():
            return series.to_numpy()
        return pd.arrays.IntegerArray(series.fill_null(0).to_numpy(), gaps(series))
    if isinstance(dtype, nw.Datetime) and dtype.time_zone:
        in_utc = series.dt.convert_time_zone("UTC").dt.replace_time_zone(None).to_numpy()
        return pd.DatetimeIndex(in_utc, tz="UTC").tz_convert(dtype.time_zone).array
    if dtype.is_float() or dtype in (nw.Datetime, nw.Duration):
        return series.to_numpy()
    return pd.Series(series.to_list(), dtype=object)


def gaps(series: nw.Series) -> np.ndarray:
    return series.is_null().to_numpy()


def as_categorical(series: nw.Series) -> pd.Categorical:
    """Categories in the order that the column declares, or else sorted."""
    ordered = nw.is_ordered_categorical(series)
    if isinstance(series.dtype, nw.Enum):
        categories = list(series.dtype.categories)
    elif ordered:
        categories = series.cat.get_categories().drop_nulls().to_list()
    else:
        categories = sorted(series.unique().drop_nulls().to_list())
    dtype = pd.CategoricalDtype(pd.Index(categories, dtype=object), ordered)
    if not (categories and isinstance(categories[0], str)):  # Arrow's may be of any type.
        return pd.Categorical(series.to_list(), dtype=dtype)
    places = list(range(len(categories)))
    codes = series.cast(nw.String).replace_strict(categories, places, return_dtype=nw.Int32)
    return pd.Categorical.from_codes(codes.fill_null(-1).to_numpy(), dtype=dtype, validate=False)
