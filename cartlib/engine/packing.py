"""A batch of trees in fewer bytes, and back again exactly. Its arrays repeat a few values often."""

import zlib
from collections.abc import Callable
from dataclasses import fields
from typing import Any

import numpy as np
import pandas as pd

from cartlib.engine.batch import TreeBatch


def pack_batch(batch: TreeBatch) -> TreeBatch:
    """A copy of the batch, of use only to `unpack_batch`, in which each array is packed."""
    return converted(batch, pack_array, {})


def unpack_batch(packed: TreeBatch) -> TreeBatch:
    return converted(packed, unpack_array, {})


def converted(part: Any, convert: Callable[[Any], Any], done: dict[int, Any]) -> Any:
    """Nested dataclasses with each array converted. An array that stands twice stays one array."""
    if part is None:
        return None
    if not isinstance(part, np.ndarray | tuple):
        return type(part)(*(converted(getattr(part, f.name), convert, done) for f in fields(part)))
    if id(part) not in done:
        done[id(part)] = convert(part)
    return done[id(part)]


def pack_array(array: np.ndarray) -> tuple[Any, ...]:
    """The distinct items and each item's place among them. Integers become steps, which repeat."""
    items = np.ascontiguousarray(array).ravel()
    if items.dtype.kind == "i":
        items = np.diff(items, prepend=items.dtype.type(0))
    places, distinct = pd.factorize(items.view(f"u{items.itemsize}"))
    places = places.astype(np.min_scalar_type(len(distinct)))
    return array.shape, array.dtype.str, squeeze(distinct), squeeze(places)


def unpack_array(packed: tuple[Any, ...]) -> np.ndarray:
    shape, dtype, distinct, places = packed
    items = unsqueeze(*distinct)[unsqueeze(*places)].view(np.dtype(dtype).newbyteorder("="))
    return (items.cumsum(dtype=items.dtype) if items.dtype.kind == "i" else items).reshape(shape)


def squeeze(numbers: np.ndarray) -> tuple[int, bytes]:
    """All the first bytes, then all the second, and so on: like bytes compress better together."""
    size = numbers.itemsize
    planes = numbers.astype(f"<u{size}").view(np.uint8).reshape(-1, size).T
    return size, zlib.compress(planes.tobytes(), level=1)


def unsqueeze(size: int, compressed: bytes) -> np.ndarray:
    planes = np.frombuffer(zlib.decompress(compressed), np.uint8).reshape(size, -1)
    return np.frombuffer(planes.T.tobytes(), f"<u{size}").astype(f"u{size}")
