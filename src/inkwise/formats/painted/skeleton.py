"""Recovers pen strokes from a contour in which they have merged: thins it, then follows the lines."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from inkwise.formats.painted.lines import Indices
from inkwise.geometry.compiled import compiled
from inkwise.geometry.polylines import arc_lengths, as_path, offsets
from inkwise.ink import Points

_PEN = 5  # pixels
_MOST_PIXELS = 16e6
_MARGIN = 2
_RETRACE = 8  # pens; a shorter branch is taken for part of the stroke that it leaves
_SHARPEST_TURN = 1.2  # radians; a line goes on through a junction if it turns less

Branch = list[complex]  # pixels, from a junction or an end to the next


def strokes(rings: Sequence[Points], width: float, is_one_stroke: bool) -> list[Points]:
    """The lines through a contour and its holes. Their order and direction are those usual in writing."""
    points = np.concatenate(rings)
    corner, size = points.min(axis=0), np.ptp(points, axis=0)
    scale = min(_PEN / width, _MOST_PIXELS**0.5 / max(size.max(), width))
    columns, rows = (size * scale).astype(int) + 2 * _MARGIN + 2
    picture = np.zeros((rows, columns), np.int8)
    outline = as_path((points - corner) * scale + _MARGIN)
    _fill(outline, offsets([len(ring) for ring in rings]), picture)
    pixels = np.flatnonzero(picture)
    thickness = 2 * len(pixels) / max(sum(arc_lengths(ring)[-1] for ring in rings) * scale, 1)
    if thickness > 3 * _PEN:  # a twisted contour's area cancels out, and gives too small a width
        return strokes(rings, thickness / scale, is_one_stroke)
    ring = np.array([-columns, 1 - columns, 1, columns + 1, columns, columns - 1, -1, -columns - 1])
    pixels = pixels[: _thin(picture.ravel(), pixels, ring, _REMOVABLE)]
    walked = np.empty(10 * len(pixels) + 1, np.int64)
    walked = walked[: _walk(picture.ravel(), pixels, ring, walked)]
    places = (walked % columns + 1j * (walked // columns)).tolist()
    stops = np.flatnonzero(walked < 0).tolist()
    branches = [places[start + 1 : stop] for start, stop in zip([-1, *stops], stops, strict=False)]
    pen = width * scale
    followed = _through_junctions(_without_spurs(branches, pen), pen)
    lines = list(map(_smooth, _retraced(followed, np.inf if is_one_stroke else _RETRACE * pen)))
    lines.sort(key=lambda line: line[:, 0].min())
    return [(line - _MARGIN) / scale + corner for line in lines]


def _removable() -> NDArray[np.bool_]:
    """For each of the two passes of Guo and Hall's thinning, by a pixel's neighbours clockwise from north."""
    n, ne, e, se, s, sw, w, nw = ((np.arange(256) >> bit & 1).astype(bool) for bit in range(8))
    pieces = np.sum([~n & (ne | e), ~e & (se | s), ~s & (sw | w), ~w & (nw | n)], axis=0)
    one = np.sum([nw | n, ne | e, se | s, sw | w], axis=0)
    other = np.sum([n | ne, e | se, s | sw, w | nw], axis=0)
    is_edge = (pieces == 1) & np.isin(np.minimum(one, other), (2, 3))
    return np.array([is_edge & ~((s | sw | ~nw) & w), is_edge & ~((n | ne | ~se) & e)])


_REMOVABLE = _removable()


@compiled
def _fill(points: NDArray[np.complex128], starts: Indices, picture: NDArray[np.int8]) -> None:
    """Marks the pixels that the first ring winds round, less those in the others."""
    for ring in range(len(starts) - 1):
        line = points[starts[ring] : starts[ring + 1]]
        area = 0.0
        for index in range(len(line)):
            area += (line[index].real - line[index - 1].real) * (line[index].imag + line[index - 1].imag)
        sign = 1 if (area > 0) == (ring == 0) else -1
        for index in range(len(line)):
            a, b = line[index - 1], line[index]
            for row in range(int(min(a.imag, b.imag)) + 1, int(max(a.imag, b.imag)) + 1):
                column = int(a.real + (row - a.imag) * (b.real - a.real) / (b.imag - a.imag)) + 1
                picture[row, column] += sign if b.imag > a.imag else -sign
    for row in range(picture.shape[0]):
        winding = 0
        for column in range(picture.shape[1]):
            winding += picture[row, column]
            picture[row, column] = winding != 0


@compiled
def _thin(picture: NDArray[np.int8], pixels: Indices, ring: Indices, removable: NDArray[np.bool_]) -> int:
    """Peels the picture down to lines. The pixels that are left come first in `pixels`."""
    count, turn, idle = len(pixels), 0, 0
    while idle < 2:
        kept = 0
        for index in range(count):
            pixel, neighbours = pixels[index], 0
            for bit in range(8):
                neighbours |= picture[pixel + ring[bit]] << bit
            if not removable[turn, neighbours]:
                pixels[index], pixels[kept] = pixels[kept], pixel
                kept += 1
        for index in range(kept, count):
            picture[pixels[index]] = 0
        count, turn, idle = kept, 1 - turn, idle + 1 if kept == count else 0
    return count


@compiled
def _is_linked(picture: NDArray[np.int8], pixel: int, ring: Indices, way: int) -> bool:
    """Pixels that touch at a corner are linked only if no third one links them."""
    is_short_cut = way % 2 == 1 and picture[pixel + ring[way - 1]] + picture[pixel + ring[(way + 1) % 8]] > 0
    return picture[pixel + ring[way]] != 0 and not is_short_cut


@compiled
def _walk(picture: NDArray[np.int8], pixels: Indices, ring: Indices, out: Indices) -> int:
    """Lists the pixels of each branch, and then -1. Closed loops come last."""
    plain, node, seen = 1, 2, 3
    for pixel in pixels:
        links = 0
        for way in range(8):
            links += _is_linked(picture, pixel, ring, way)
        picture[pixel] = plain if links == 2 else node
    count = 0
    for wanted in (node, plain):
        for start in pixels:
            if picture[start] != wanted:
                continue
            picture[start] = node
            for way in range(8):
                behind, here = start, start + ring[way]
                is_new = picture[here] == plain or (picture[here] == node and here > start)
                if not is_new or not _is_linked(picture, start, ring, way):
                    continue
                out[count] = start
                count += 1
                while picture[here] == plain:
                    picture[here], out[count] = seen, here
                    count += 1
                    for onward in range(8):
                        if here + ring[onward] != behind and _is_linked(picture, here, ring, onward):
                            behind, here = here, here + ring[onward]
                            break
                out[count], out[count + 1] = here, -1
                count += 2
    return count


def _ends_at(branches: Sequence[Branch]) -> dict[complex, list[tuple[int, int]]]:
    """The branches that meet at each place, each with its end there: 0 or -1."""
    meeting = defaultdict(list)
    for index, branch in enumerate(branches):
        for end in (0, -1):
            meeting[branch[end]].append((index, end))
    return meeting


def _without_spurs(branches: list[Branch], pen: float) -> list[Branch]:
    """Thinning leaves a spur at each corner, and draws a crossing as two junctions with a bridge."""
    meeting = _ends_at(branches)
    kept: list[Branch] = []
    moved: dict[complex, complex] = {}

    def place(pixel: complex) -> complex:
        while pixel in moved:
            pixel = moved[pixel]
        return pixel

    for branch in branches:
        fewest, most = sorted(len(meeting[branch[end]]) for end in (0, -1))
        if fewest > 2 and len(branch) <= 1.3 * pen:
            if place(branch[0]) != place(branch[-1]):
                moved[place(branch[0])] = place(branch[-1])
        elif most == 1 or len(branch) > pen:
            kept.append(branch)
    kept = [[place(branch[0]), *branch[1:-1], place(branch[-1])] for branch in kept]
    return kept or sorted(branches, key=len)[-1:]


def _through_junctions(branches: list[Branch], pen: float) -> list[Branch]:
    """Joins the branches that continue each other best, and goes out and back along a short cusp."""
    onward: dict[tuple[int, int], tuple[int, int]] = {}
    meeting = _ends_at(branches)
    cusps: dict[tuple[int, int], Branch] = {}
    taken: set[int] = set()
    for ends in meeting.values():
        arms = {(index, end): branches[index][:: -1 if end else 1] for index, end in ends}
        headings = {end: arm[min(len(arm) - 1, int(2.5 * pen))] - arm[0] or 1 for end, arm in arms.items()}
        turns = sorted((abs(np.angle(-headings[a] / headings[b])), a, b) for a, b in combinations(ends, 2))
        if (
            len(ends) == 3
        ):  # the pen came down one arm of a Y, went to the end of its foot, and left by the other
            turn, a, b = turns[-1]
            (foot,) = set(ends) - {a, b}
            if turn > 1.9 and len(meeting[arms[foot][-1]]) == 1 and len(arms[foot]) < 5 * pen:
                onward[a], onward[b] = b, a
                cusps[a] = cusps[b] = arms[foot] + arms[foot][::-1]
                taken.add(foot[0])
                continue
        for turn, a, b in turns:
            if a not in onward and b not in onward and (turn < _SHARPEST_TURN or len(ends) <= 3):
                onward[a], onward[b] = b, a
    all_ends = [(index, end) for index in range(len(branches)) for end in (0, -1)]
    all_ends.sort(key=lambda at: (at in onward, _lateness(branches[at[0]][at[1]])))
    lines = []
    for index, end in all_ends:
        line: Branch = []
        while index not in taken:
            taken.add(index)
            line += branches[index][:: -1 if end else 1] + cusps.get((index, -1 - end), [])
            index, end = onward.get((index, -1 - end), (index, end))
        if line:
            lines.append(line)
    return lines


def _retraced(lines: list[Branch], reach: float) -> list[Branch]:
    """Puts each line of up to `reach` pixels into a longer one that it ends on, as a way out and back."""
    main: list[Branch] = []
    detours: dict[complex, Branch] = defaultdict(list)
    passed: set[complex] = set()
    for line in sorted(lines, key=len, reverse=True):
        joint = next((at for at in (0, len(line) - 1, *range(len(line))) if line[at] in passed), None)
        if joint is None or len(line) > reach:
            main.append(line)
        elif line[0] == line[-1]:
            detours[line[joint]] += line[joint + 1 :] + line[1 : joint + 1]
        else:
            detours[line[joint]] += line[:joint][::-1] + line[1:] + line[joint:-1][::-1]
        passed.update(line)
    for line in main:
        ahead, line[:] = line[::-1], []
        while ahead:
            line.append(ahead.pop())
            ahead += detours.pop(line[-1], [])[::-1]
    return main


def _lateness(place: complex) -> float:
    """A stroke mostly starts at its upper left."""
    return place.real + place.imag


def _smooth(pixels: Branch) -> Points:
    line = np.array(pixels)
    for _ in range(3):
        line[1:-1] = (line[:-2] + line[1:-1] + line[2:]) / 3
    line = np.append(line[:-1:3], line[-1])
    return np.column_stack((line.real, line.imag))
