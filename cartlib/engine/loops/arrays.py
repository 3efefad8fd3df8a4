"""Annotations for arrays, from which compiling.py takes the types that a loop is compiled for."""

from typing import Annotated

import numba
import numpy as np

from cartlib.engine.loops.compiling import inlined

ZERO, ONE = np.uint64(0), np.uint64(1)
"""The tightest loops count in unsigned numbers, so that numba tests no index for a minus sign."""


def record_type(**fields: object) -> np.dtype:
    return np.dtype(list(fields.items()), align=True)


def array_type(dtype: np.dtype | str, dimensions: int = 1) -> numba.types.Array:
    return numba.types.Array(numba.from_dtype(np.dtype(dtype)), dimensions, "C")


Ints = Annotated[np.ndarray, array_type("i8")]
SmallInts = Annotated[np.ndarray, array_type("i4")]
Indices = Annotated[np.ndarray, array_type("u4")]
Floats = Annotated[np.ndarray, array_type("f8")]
Flags = Annotated[np.ndarray, array_type("?")]
Sides = Annotated[np.ndarray, array_type("i1")]
IntTable = Annotated[np.ndarray, array_type("i8", 2)]
SmallIntTable = Annotated[np.ndarray, array_type("i4", 2)]
IndexTable = Annotated[np.ndarray, array_type("u4", 2)]
FloatTable = Annotated[np.ndarray, array_type("f8", 2)]

# A user's own X is not copied, so it may be read-only, and in any order in memory.
UserDoubles = Annotated[np.ndarray, array_type("f8", 2).copy(layout="A", readonly=True)]
UserSingles = Annotated[np.ndarray, array_type("f4", 2).copy(layout="A", readonly=True)]


@inlined
def index(x: int | np.integer) -> int:
    """The low 32 bits of x. numba sees that they are not negative, and drops its test for that."""
    return np.int64(x) & 0xFFFFFFFF  # type: ignore[return-value]
