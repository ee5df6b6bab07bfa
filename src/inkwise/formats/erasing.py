"""What is left of ink that a later stroke rubs out or paints over, in time proportional to the ink."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from inkwise.geometry.polylines import arc_lengths, resample
from inkwise.ink import Points, Stroke

Indices: TypeAlias = NDArray[np.int64]
Flags: TypeAlias = NDArray[np.bool_]

_LEAST_SHOWN = 0.05  # of a stroke's length
_SAMPLES = 40  # along a stroke, at least
_DISCS_PER_POINT = 2000  # bounds the work that a long eraser of next to no width can cause


@dataclass(frozen=True)
class Eraser:
    after: int  # how many strokes lie under it
    points: Points
    width: float | None  # None for one that encloses an area


def erase(strokes: Sequence[Stroke], erasers: Sequence[Eraser], cut: bool) -> Iterator[Stroke]:
    """The strokes that still show. A partly erased one is cut into pieces if `cut`, else left whole."""
    if not erasers or not strokes:
        yield from strokes
        return
    samples = [s.points if cut else resample(s.points, max(_SAMPLES, len(s.points))) for s in strokes]
    for stroke, is_hidden in zip(strokes, _hidden(samples, erasers), strict=True):
        if cut and is_hidden.any():
            yield from _pieces(stroke, ~is_hidden)
        elif is_hidden.mean() < 1 - _LEAST_SHOWN:
            yield stroke


def line(points: Points) -> Any:
    """The points as a Shapely geometry."""
    import shapely

    return shapely.linestrings(points) if np.ptp(points, axis=0).any() else shapely.points(points[0])


def runs(flags: Flags) -> list[tuple[int, int]]:
    """The start and stop of each run of true flags."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def cell_keys(points: Points, side: float) -> Indices:
    """A number for the square of a grid that each point is in."""
    x, y = np.floor(points / side).clip(-(2.0**62), 2.0**62).astype(np.int64).T
    keys: Indices = x * 2**32 + y
    return keys


def _hidden(samples: list[Points], erasers: Sequence[Eraser]) -> list[Flags]:
    """For each stroke, which of its points a later eraser covers."""
    sizes = list(map(len, samples))
    points, owners = np.concatenate(samples), np.repeat(np.arange(len(samples)), sizes)
    is_hidden = np.zeros(len(points), dtype=bool)
    alike: dict[int, list[Eraser]] = {}  # within a fifth of each other in width
    for eraser in erasers:
        if eraser.width and 0 < eraser.width < np.inf:
            alike.setdefault(round(4 * np.log2(eraser.width)), []).append(eraser)
    for rubbers in alike.values():
        shown = np.flatnonzero(~is_hidden)
        is_hidden[shown] = _rubbed(points[shown], owners[shown], *_discs(rubbers))
    by_stroke = np.split(is_hidden, np.cumsum(sizes)[:-1])
    if areas := [eraser for eraser in erasers if eraser.width is None and len(eraser.points) > 3]:
        _hide_enclosed(samples, areas, by_stroke)
    return by_stroke


def _discs(rubbers: list[Eraser]) -> tuple[Points, NDArray[np.float64], Indices]:
    """Erasers as rows of discs, latest first: their centres, their radii and the strokes under each."""
    rubbers = sorted(rubbers, key=lambda eraser: -eraser.after)
    radii = np.array([eraser.width for eraser in rubbers], dtype=np.float64) / 2
    counts = [
        2 + int(min(4 * arc_lengths(eraser.points)[-1] / radius, _DISCS_PER_POINT * len(eraser.points)))
        for eraser, radius in zip(rubbers, radii, strict=True)
    ]
    centres = np.concatenate([resample(e.points, count) for e, count in zip(rubbers, counts, strict=True)])
    # Only the latest disc on a spot counts, so however often a place is erased, few discs are near it.
    latest = np.sort(np.unique(cell_keys(centres, radii.min() / 8), return_index=True)[1])
    owners = np.repeat(np.arange(len(rubbers)), counts)[latest]
    return centres[latest], radii[owners], np.array([eraser.after for eraser in rubbers])[owners]


def _rubbed(points: Points, owners: Indices, centres: Points, radii: Points, after: Indices) -> Flags:
    """Each point tries the discs that reach its cell, until one covers it or the rest are older than it."""
    reach = radii.max()
    corners = centres[:, None] + reach * np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)])
    keys = cell_keys(corners.reshape(-1, 2), 2 * reach)
    order = np.argsort(keys, kind="stable")
    keys, discs, wanted = keys[order], order // 4, cell_keys(points, 2 * reach)
    position, stop = np.searchsorted(keys, wanted), np.searchsorted(keys, wanted, "right")
    is_hidden, open_ = np.zeros(len(points), dtype=bool), np.flatnonzero(position < stop)
    while len(open_):
        disc = discs[position[open_]]
        is_later = after[disc] > owners[open_]
        is_hit = is_later & (np.hypot(*(points[open_] - centres[disc]).T) <= radii[disc])
        is_hidden[open_[is_hit]] = True
        position[open_] += 1
        open_ = open_[is_later & ~is_hit & (position[open_] < stop[open_])]
    return is_hidden


def _hide_enclosed(samples: list[Points], areas: list[Eraser], is_hidden: list[Flags]) -> None:
    import shapely

    tree = shapely.STRtree(list(map(line, samples)))
    shows = np.array([not flags.all() for flags in is_hidden])
    for eraser in areas:
        area = shapely.make_valid(shapely.polygons(eraser.points), method="structure")
        shapely.prepare(area)
        near = tree.query(area)
        for index in near[(near < eraser.after) & shows[near]]:
            is_hidden[index] |= shapely.intersects_xy(area, samples[index])
            shows[index] = not is_hidden[index].all()


def _pieces(stroke: Stroke, shows: Flags) -> Iterator[Stroke]:
    for start, stop in runs(shows):
        if stop - start > 1:
            pressure = None if stroke.pressure is None else stroke.pressure[start:stop]
            yield replace(stroke, points=stroke.points[start:stop], t=None, pressure=pressure)
