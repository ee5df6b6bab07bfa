"""Recovers the pen's path from a stroke's outline, by pairing each side with the other."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from inkwise.formats.painted.lines import Floats, Indices, Lines, Mask
from inkwise.geometry.compiled import compiled
from inkwise.geometry.polylines import as_path
from inkwise.ink import Points

_STEP = 0.6  # widths between the samples round an outline; back-tracks on its edge are shorter
_MOST_SAMPLES = 1200  # pairing takes their square
_BRANCH = 2.6  # widths; sides that part further than this belong to more than one line


class Folded(NamedTuple):
    points: Points
    counts: Indices
    widths: Floats
    is_branched: Mask  # so its line is not to be trusted


def fold(rings: Lines) -> Folded:
    """A centre line for each outline, from the end that is nearer to where the outline starts."""
    lengths = rings.lengths + np.abs(rings.ends[:, 1] - rings.ends[:, 0])
    steps = np.maximum(_STEP * 2 * np.abs(rings.areas) / np.maximum(lengths, 1e-12), lengths / _MOST_SAMPLES)
    steps = np.clip(steps, 1e-9, np.maximum(lengths / 16, 1e-9))
    room = np.append(0, (lengths / steps).astype(np.int64).cumsum() + 2 * np.arange(1, len(rings) + 1))
    samples, counts = np.empty(room[-1], np.complex128), np.empty(len(rings), np.int64)
    widths, gaps = np.empty(len(rings)), np.empty(len(rings))
    most = int(np.diff(room).max(initial=0))
    work = np.empty((4, 2 * most), np.float32)
    choices, rungs = np.empty((most, most), np.bool_), np.empty(most, np.complex128)
    total = _fold_all(
        as_path(rings.points), rings.starts, steps, samples, counts, widths, gaps, work, choices, rungs
    )
    points = samples[:total].view(np.float64).reshape(-1, 2)
    return Folded(points, counts, widths, gaps > _BRANCH * widths + steps)


@compiled
def _fold_all(
    points: NDArray[np.complex128],
    starts: Indices,
    steps: Floats,
    out: NDArray[np.complex128],
    counts: Indices,
    widths: Floats,
    gaps: Floats,
    work: NDArray[np.float32],
    choices: Mask,
    middles: NDArray[np.complex128],
) -> int:
    """Packs the lines into `out`, whose free part holds each outline's samples meanwhile."""
    total = 0
    for ring in range(len(steps)):
        outline = points[starts[ring] : starts[ring + 1]]
        samples = out[total : total + _sample(outline, steps[ring], out[total : total + len(middles)])]
        count, width = len(samples), _width(samples)
        low = _pair(samples, work, choices)
        high, kept, gap = low + count - 1, 0, 0.0
        first_tip = (samples[low] + samples[high % count]) / 2
        starts_at = min(low, count - low)
        while high > low:
            one, other = samples[low % count], samples[high % count]
            gap = max(gap, abs(one - other))
            middles[kept] = (one + other) / 2
            kept += 1
            if choices[high - low, low % count]:
                low += 1
            else:
                high -= 1
        middles[kept] = last_tip = samples[low % count]
        # A round tip reaches half a width past where the pen stopped.
        first, last = 0, kept
        while first < last - 1 and abs(middles[first + 1] - first_tip) < 0.55 * width and first < kept // 2:
            first += 1
        while first < last - 1 and abs(middles[last - 1] - last_tip) < 0.55 * width:
            last -= 1
        is_backwards = min(low % count, count - low % count) < starts_at
        counts[ring] = (last - first + 1) // 2 + 1
        for index in range(counts[ring]):
            along = min(2 * index, last - first)
            out[total + index] = middles[last - along if is_backwards else first + along]
        total += counts[ring]
        widths[ring], gaps[ring] = width, gap
    return total


@compiled
def _sample(ring: NDArray[np.complex128], step: float, out: NDArray[np.complex128]) -> int:
    """Walks round the ring with a pair of dividers, which stride over any small back-track."""
    here = behind = out[0] = ring[0]
    count = 1
    for index in range(1, len(ring) + 1):
        ahead = ring[index if index < len(ring) else 0]
        while (ahead.real - here.real) ** 2 + (ahead.imag - here.imag) ** 2 > step * step:
            edge, offset = ahead - behind, behind - here
            a = edge.real**2 + edge.imag**2
            b = edge.real * offset.real + edge.imag * offset.imag
            c = offset.real**2 + offset.imag**2 - step * step
            here = behind = behind + edge * ((math.sqrt(max(b * b - a * c, 0.0)) - b) / a)
            if count == len(out):  # steps too small for the coordinates to tell
                return count
            out[count] = here
            count += 1
        behind = ahead
    return count


@compiled
def _width(ring: NDArray[np.complex128]) -> float:
    """That of the round-tipped line which has the ring's area and perimeter."""
    area = perimeter = 0.0
    for index in range(len(ring)):
        edge, offset = ring[index] - ring[index - 1], ring[index] - ring[0]
        area += (offset.real * edge.imag - offset.imag * edge.real) / 2
        perimeter += abs(edge)
    return (perimeter - math.sqrt(max(perimeter**2 - 4 * math.pi * abs(area), 0.0))) / math.pi


@compiled
def _pair(ring: NDArray[np.complex128], work: NDArray[np.float32], choices: Mask) -> int:
    """Finds the ladder of shortest rungs from any tip of the ring to another, and gives its last rung.

    The arc of `span` steps from sample i is closed by a rung, and continues the better of the two arcs that
    are a step shorter. `choices[span, i]` says that this is the one from sample i + 1.
    """
    count = len(ring)
    x, y, cost, shorter = work[0], work[1], work[2], work[3]
    for index in range(count):
        x[index] = x[index + count] = ring[index].real - ring[0].real
        y[index] = y[index + count] = ring[index].imag - ring[0].imag
        cost[index] = 0
    for span in range(1, count):
        cost, shorter = shorter, cost
        shorter[count] = shorter[0]
        far_x, far_y, later, chosen = x[span:], y[span:], shorter[1:], choices[span]
        for index in range(count):
            dx, dy = x[index] - far_x[index], y[index] - far_y[index]
            chosen[index] = later[index] < shorter[index]
            cost[index] = min(later[index], shorter[index]) + dx * dx + dy * dy
    best = 0
    for index in range(count):
        if cost[index] < cost[best]:
            best = index
    return best
