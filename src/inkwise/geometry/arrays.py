"""Arrays with a row for each stroke, indexed by the stroke's key."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Keys: TypeAlias = NDArray[np.int64]
Narrow: TypeAlias = NDArray[np.int32]  # keys or places in a list, where there is one for every edge
Floats: TypeAlias = NDArray[np.float32]
Flags: TypeAlias = NDArray[np.bool_]
Rows = TypeVar("Rows", bound=Keys | Sequence[Any])

CHUNK = 256  # strokes at a time, which keeps the work inside the processor's cache


def as_keys(keys: Collection[int]) -> Keys:
    """The keys as a sorted array."""
    array = np.fromiter(keys, np.int64, len(keys))
    array.sort()
    return array


def chunks(rows: Rows, size: int = CHUNK) -> Iterator[Rows]:
    return (cast(Rows, rows[start : start + size]) for start in range(0, len(rows), size))


def make_room(owner: object, names: Collection[str], rows: int) -> None:
    """Pads those arrays of the owner with zeros, so that each has at least that many rows."""
    for name in names:
        array: NDArray[Any] = getattr(owner, name)
        if rows > len(array):
            larger = np.zeros((max(rows + CHUNK, len(array) * 2), *array.shape[1:]), array.dtype)
            larger[: len(array)] = array
            setattr(owner, name, larger)
