"""Turns painted lines into the traces of a pen: outlines are folded, and the pieces of a stroke joined."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from inkwise.formats.painted import skeleton
from inkwise.formats.painted.folding import fold
from inkwise.formats.painted.lines import Floats, Indices, Lines, Mask, runs
from inkwise.geometry.compiled import compiled
from inkwise.geometry.polylines import as_path
from inkwise.ink import Points

_NEARBY = 300  # subpaths that may lie between a contour and its hole
_SAMPLE = 300  # outlines, which tell how an app treats all of them
_LONGEST_STEP = 30  # widths; a longer piece of even width is a ruled line of its own


@dataclass(frozen=True)
class Traces:
    """One trace for each stroke, or for each contour in which strokes have merged."""

    lines: Lines  # centre lines, with the pen's width. `is_filled` says that one came from an outline
    painted: Lines
    trace_of: Indices  # for each painted line
    is_merged: Mask  # its centre line is only a sketch until `strokes` is asked
    is_solid: Mask  # a filled shape that is no line

    def rows(self) -> list[Indices]:
        """The painted lines of each trace."""
        stops = np.bincount(self.trace_of).cumsum()
        return np.split(np.argsort(self.trace_of, kind="stable"), stops[:-1])

    def strokes(self, trace: int, rows: Indices) -> list[Points]:
        if self.is_merged[trace] or self.is_solid[trace]:
            rings = [self.painted.line(row) for row in rows[np.argsort(-np.abs(self.painted.areas[rows]))]]
            if self.is_solid[trace]:
                return [np.vstack((rings[0], rings[0][:1]))]
            if found := skeleton.strokes(rings, self.lines.width[trace], self._outlines_cross):
                return found
        return [self.lines.line(trace)]

    @cached_property
    def _outlines_cross(self) -> bool:
        """If so, the app does not merge strokes, and a contour that branches is one stroke all the same."""
        import shapely

        rows = np.flatnonzero(self.painted.is_filled & (self.painted.counts > 3))[:_SAMPLE]
        if not len(rows):
            return False
        rings, owner = self.painted.take(rows), self.trace_of[rows]
        edges = shapely.linestrings(rings.points, indices=np.arange(len(rows)).repeat(rings.counts))
        one, other = shapely.STRtree(edges).query(edges, "intersects")
        is_crossing = (owner[one] < owner[other]) & (rings.colour[one] == rings.colour[other])
        return bool(is_crossing.sum() > len(rows) / 50)


def trace(painted: Lines, page_side: float) -> Traces:
    host = _hosts(painted)
    rows = np.flatnonzero(host == np.arange(len(painted)))
    pieces, is_merged = _centre_lines(painted, rows, host)
    is_abutting = _abutting(painted)[rows]
    is_merged &= ~(is_abutting | np.roll(is_abutting, -1))
    is_linked, is_backwards = _links(pieces, is_merged, is_abutting)
    firsts = np.flatnonzero(~is_linked)
    lines = _joined(pieces, is_linked, is_backwards)
    trace_of = np.empty(len(painted), np.int64)
    trace_of[rows] = np.cumsum(~is_linked) - 1
    is_stubby = lines.is_filled & (lines.lengths < 3 * lines.width) & ~is_merged[firsts]
    is_thin = ~is_stubby & ~is_merged[firsts]
    pen = np.median(lines.width[is_thin]) if is_thin.any() else 0
    is_broad = lines.is_filled & (lines.width > max(5 * pen, page_side / 60))
    is_solid = is_broad & (is_stubby | is_merged[firsts])
    return Traces(lines, painted, trace_of[host], is_merged[firsts] & ~is_solid, is_solid)


def _hosts(lines: Lines) -> Indices:
    """For a hole, the contour that it is cut from. Any other line is its own host."""
    host = np.arange(len(lines))
    if lines.is_filled.any():
        points, is_filled = as_path(lines.points), lines.is_filled
        _find_hosts(
            points, lines.starts, lines.path, lines.boxes, lines.areas, is_filled, lines.is_even_odd, host
        )
    # Inside a hole lies a contour of its own, and so on.
    for row in sorted(np.flatnonzero(host[host] != host), key=lambda row: -abs(lines.areas[row])):
        if host[host[row]] != host[row]:
            host[row] = row
    return host


@compiled
def _find_hosts(
    points: NDArray[np.complex128],
    starts: Indices,
    path: Indices,
    boxes: Floats,
    areas: Floats,
    is_filled: Mask,
    is_even_odd: Mask,
    host: Indices,
) -> None:
    for row in range(len(path)):
        if not is_filled[row]:
            continue
        for way in (-1, 1):
            other = row + way
            while 0 <= other < len(path) and path[other] == path[row] and abs(other - row) < _NEARBY:
                is_round_it = (
                    boxes[other, 0] < boxes[row, 0]
                    and boxes[other, 1] < boxes[row, 1]
                    and boxes[other, 2] > boxes[row, 2]
                    and boxes[other, 3] > boxes[row, 3]
                    and abs(areas[other]) > abs(areas[row])
                    and (host[row] == row or abs(areas[other]) < abs(areas[host[row]]))
                )
                if is_round_it and (is_even_odd[row] or areas[other] * areas[row] < 0):
                    ring = points[starts[other] : starts[other + 1]]
                    if _encloses(ring, points[starts[row]]) and _encloses(
                        ring, points[(starts[row] + starts[row + 1]) // 2]
                    ):
                        host[row] = other
                other += way


@compiled
def _encloses(ring: NDArray[np.complex128], point: complex) -> bool:
    winding = 0
    for index in range(len(ring)):
        a, b = ring[index - 1] - point, ring[index] - point
        if (a.imag > 0) != (b.imag > 0) and (a.real * b.imag > a.imag * b.real) == (b.imag > 0):
            winding += 1 if b.imag > 0 else -1
    return winding != 0


def _centre_lines(painted: Lines, rows: Indices, host: Indices) -> tuple[Lines, Mask]:
    """These rows with each outline folded, and which of them need a skeleton instead."""
    lines = painted if len(rows) == len(painted) else painted.take(rows)
    is_merged = np.zeros(len(lines), bool)
    rings = np.flatnonzero(lines.is_filled)
    if not len(rings):
        return lines, is_merged
    outlines = lines if len(rings) == len(lines) else lines.take(rings)
    folded = fold(outlines)
    firsts, counts, width = lines.starts[:-1].copy(), lines.counts.copy(), lines.width.copy()
    firsts[rings], counts[rings] = len(lines.points) + folded.counts.cumsum() - folded.counts, folded.counts
    points = np.concatenate((lines.points, folded.points)).take(runs(firsts, counts), axis=0)
    has_holes = np.bincount(host)[rows] > 1
    area = np.bincount(host, np.abs(painted.areas) * np.where(host == np.arange(len(host)), 1, -1))[rows]
    between_rings = 2 * np.abs(area) / np.maximum(np.bincount(host, painted.lengths)[rows], 1e-12)
    width[rings] += np.where(has_holes[rings], between_rings[rings], folded.widths)
    is_merged[rings] = (folded.is_branched | has_holes[rings]) & (width[rings] > 0)
    centred = replace(lines.redrawn(np.arange(len(lines)), points, counts), width=width)
    is_stub = (centred.lengths[rings] < 2 * folded.widths) & ~is_merged[rings] & (counts[rings] > 1)
    if not is_stub.any():
        return centred, is_merged
    stubs, firsts = rings[is_stub], centred.starts[:-1].copy()
    axes = _axes(outlines.take(np.flatnonzero(is_stub)), folded.widths[is_stub])
    firsts[stubs], counts[stubs] = len(points) + 2 * np.arange(len(stubs)), 2
    points = np.concatenate((points, axes)).take(runs(firsts, counts), axis=0)
    return centred.redrawn(np.arange(len(lines)), points, counts), is_merged


def _axes(capsules: Lines, widths: Floats) -> Points:
    """Both ends of the line in each capsule, the upper left first. One this short may fold crosswise."""
    middles = as_path((capsules.boxes[:, :2] + capsules.boxes[:, 2:]) / 2)
    spokes = as_path(capsules.points) - middles.repeat(capsules.counts)
    # Squared, opposite spokes point the same way, and the longest prevail.
    heading = np.sqrt(np.add.reduceat(spokes**2 * np.abs(spokes) ** 2, capsules.starts[:-1]))
    heading = np.exp(1j * np.angle(np.where(heading.real + heading.imag < 0, -heading, heading)))
    reach = np.maximum(np.maximum.reduceat(np.abs(spokes), capsules.starts[:-1]) - widths / 2, 0)
    ends = middles[:, None] + (heading * reach)[:, None] * np.array((-1, 1))
    return np.column_stack((ends.real.ravel(), ends.imag.ravel()))


def _abutting(lines: Lines) -> Mask:
    """Which rings start at a vertex of the one before, as the pieces of a stroke of js-draw do."""
    is_next = np.append(False, (np.diff(lines.path) == 0) & lines.is_filled[1:])
    if not is_next.any():
        return is_next
    is_shared = as_path(lines.points) == np.roll(lines.ends[:, 0], -1).repeat(lines.counts)
    is_abutting: Mask = is_next & np.roll(lines.total(is_shared) > 0, 1)
    return is_abutting


def _links(pieces: Lines, is_merged: Mask, is_abutting: Mask) -> tuple[Mask, Mask]:
    """Which pieces continue the one before, and which run against their stroke."""
    before, after = slice(None, -1), slice(1, None)
    is_open = ~is_merged & ~pieces.is_shape
    is_alike = is_open[before] & is_open[after] & (pieces.colour[before] == pieces.colour[after])
    is_alike &= pieces.is_filled[before] == pieces.is_filled[after]
    gaps = np.abs(pieces.ends[before, :, None] - pieces.ends[after, None, :])
    width = np.maximum(pieces.width[before], pieces.width[after])
    # To show pressure, apps cut a stroke into short steps, or into runs that differ in width.
    is_step = (pieces.counts <= 2) | (pieces.lengths < 4 * pieces.width)
    is_step &= pieces.lengths < _LONGEST_STEP * pieces.width
    is_cut = (pieces.width[before] != pieces.width[after]) | is_step[before] | is_step[after]
    is_next_step = is_cut & (gaps[:, 1, 0] <= width / 100)
    # Or they stamp a capsule for each step, and a blob on each end of an outline.
    is_stamp = pieces.lengths <= 1.1 * np.abs(pieces.ends[:, 1] - pieces.ends[:, 0]) + pieces.width
    is_short = pieces.lengths < 4 * pieces.width
    is_chain = is_short[before] | is_short[after]
    is_chain |= is_stamp[before] & is_stamp[after] & (pieces.path[before] == pieces.path[after])
    is_next_stamp = is_abutting[after] | (is_chain & (gaps.min(axis=(1, 2)) < 0.7 * width))
    is_linked = is_alike & np.where(pieces.is_filled[after], is_next_stamp, is_next_step)
    # A piece starts at the end that is nearer to the piece before, and further from the one after.
    middles = pieces.ends.mean(axis=1, keepdims=True)
    lead = np.zeros(len(pieces))
    lead[after] += is_linked * np.diff(np.abs(pieces.ends[after] - middles[before]))[:, 0]
    lead[before] -= is_linked * np.diff(np.abs(pieces.ends[before] - middles[after]))[:, 0]
    return np.append(False, is_linked), pieces.is_filled & (lead < 0)


def _joined(pieces: Lines, is_linked: Mask, is_backwards: Mask) -> Lines:
    is_chained = pieces.is_filled & (is_linked | np.append(is_linked[1:], False))
    # A round stamp has no direction, but its middle is sure.
    is_blob = is_chained & (pieces.lengths < 0.4 * pieces.width)
    repeats_joint = is_linked & (pieces.counts > 1) & ~is_blob & ~np.append(False, is_blob[:-1])
    counts = np.where(is_blob, 1, pieces.counts - repeats_joint)
    along = runs(repeats_joint.astype(np.int64), counts)
    first = np.where(is_backwards, pieces.starts[1:] - 1, pieces.starts[:-1])
    points = pieces.points.take(
        first.repeat(counts) + np.where(is_backwards.repeat(counts), -along, along), axis=0
    )
    points[counts.cumsum()[is_blob] - 1] = (pieces.boxes[is_blob, :2] + pieces.boxes[is_blob, 2:]) / 2
    firsts = np.flatnonzero(~is_linked)
    weights = pieces.lengths + 1e-9
    width = np.add.reduceat(pieces.width * weights, firsts) / np.add.reduceat(weights, firsts)
    return replace(pieces.redrawn(firsts, points, np.add.reduceat(counts, firsts)), width=width.round(6))
