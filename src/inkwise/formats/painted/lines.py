"""The subpaths that a page paints, as columns: a page may have one for every step of the pen."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from inkwise.geometry.polylines import as_path, offsets
from inkwise.ink import Points

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.int64]
Mask: TypeAlias = NDArray[np.bool_]

NO_COLOUR = -1
WHITE = 0xFFFFFF
SAME_COLOUR = 0.03  # as a contrast


@dataclass(frozen=True)
class Path:
    """One painted path, on the page."""

    lines: Sequence[Points]  # its subpaths
    width: float | None  # None if it is filled
    colour: str | None
    opacity: float = 1
    is_shape: bool = False
    is_even_odd: bool = False  # its fill rule


@dataclass(frozen=True)
class Lines:
    """Polylines in paint order, none of them empty. Every field after `starts` has a value for each."""

    points: Points
    starts: Indices  # where each line starts in `points`, and where the last one stops
    path: Indices  # the painted path that it belongs to
    part: Indices  # and which of its subpaths it is
    width: Floats  # for a filled line, that of the edge round the fill
    colour: Indices  # 0xrrggbb
    opacity: Floats
    is_filled: Mask
    is_even_odd: Mask
    is_shape: Mask

    @classmethod
    def of(cls, paths: Sequence[Path]) -> Self:
        rows = [
            (index, part, line)
            for index, path in enumerate(paths)
            for part, line in enumerate(path.lines)
            if len(line) > 1 or len(line) == len(path.lines) == 1  # a stray move draws nothing
        ]
        owner = np.array([index for index, _, _ in rows], np.int64)
        return cls(
            np.concatenate([np.empty((0, 2)), *(line for _, _, line in rows)]),
            offsets([len(line) for _, _, line in rows]),
            owner,
            np.array([part for _, part, _ in rows], np.int64),
            np.array([path.width or 0 for path in paths], np.float64)[owner],
            np.array([colour_number(path.colour) for path in paths], np.int64)[owner],
            np.array([path.opacity for path in paths], np.float64)[owner],
            np.array([path.width is None for path in paths], bool)[owner],
            np.array([path.is_even_odd for path in paths], bool)[owner],
            np.array([path.is_shape for path in paths], bool)[owner],
        )

    def __len__(self) -> int:
        return len(self.path)

    def line(self, row: int) -> Points:
        return self.points[self.starts[row] : self.starts[row + 1]]

    def take(self, rows: Indices) -> Self:
        counts = self.counts[rows]
        return self.redrawn(rows, self.points.take(runs(self.starts[rows], counts), axis=0), counts)

    def redrawn(self, rows: Indices, points: Points, counts: Indices) -> Self:
        """Other lines in the paint of these rows."""
        columns: dict[str, Any] = {field.name: getattr(self, field.name)[rows] for field in fields(self)[2:]}
        return replace(self, points=points, starts=np.append(0, counts.cumsum()), **columns)

    @cached_property
    def counts(self) -> Indices:
        return np.diff(self.starts)

    @cached_property
    def boxes(self) -> Floats:
        limits = (np.minimum, np.maximum)
        return np.column_stack(
            [limit.reduceat(axis, self.starts[:-1]) for limit in limits for axis in self.points.T]
        )

    @cached_property
    def sizes(self) -> Floats:
        """The width and height of each line's box."""
        return self.boxes[:, 2:] - self.boxes[:, :2]

    @cached_property
    def steps(self) -> NDArray[np.complex128]:
        """From each point to the next of its line; 0 at a line's end."""
        steps = np.zeros(len(self.points), np.complex128)
        steps[:-1] = np.diff(as_path(self.points))
        steps[self.starts[1:] - 1] = 0
        return steps

    @cached_property
    def lengths(self) -> Floats:
        return self.total(np.abs(self.steps))

    @cached_property
    def ends(self) -> NDArray[np.complex128]:
        """The first and the last point of each line, as x + iy."""
        return as_path(self.points)[np.column_stack((self.starts[:-1], self.starts[1:] - 1))]

    @cached_property
    def areas(self) -> Floats:
        """What each line encloses, signed by the way that it runs round."""
        from_start = as_path(self.points) - self.ends[:, 0].repeat(self.counts)
        return self.total((from_start.conj() * self.steps).imag) / 2

    def total(self, values: NDArray[Any]) -> Floats:
        """The sum over each line, of values that go with the points."""
        return np.add.reduceat(values, self.starts[:-1], dtype=np.float64)


def runs(firsts: Indices, counts: Indices) -> Indices:
    """The ranges that start at `firsts`, laid end to end."""
    indices: Indices = np.arange(counts.sum()) + np.repeat(firsts - (counts.cumsum() - counts), counts)
    return indices


def colour_number(colour: str | None) -> int:
    return int(colour[1:], 16) if colour else NO_COLOUR


def colour_name(number: int) -> str | None:
    return None if number == NO_COLOUR else f"#{number:06x}"


def contrast(colours: Indices, other: int) -> Floats:
    """The greatest difference in any channel, from 0 to 1. An unknown colour differs from all."""
    channels = [np.abs((colours >> shift & 255) - (other >> shift & 255)) for shift in (0, 8, 16)]
    return np.where(colours == NO_COLOUR, 1, np.max(channels, axis=0) / 255)
