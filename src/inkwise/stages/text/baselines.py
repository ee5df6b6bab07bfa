"""The baseline of a line of handwriting."""

import cmath

import numpy as np

from inkwise.geometry.polylines import as_path
from inkwise.graph.clustering import Part
from inkwise.graph.outlines import Outlines
from inkwise.ink import Box

SHORTEST = 4  # letters; a shorter line counts as level
STEEP = 1.0  # radians; a steeper line runs the way that it was written, and any other to the right


def baseline(part: Part, box: Box, outlines: Outlines) -> Box:
    """A line through the low points of the letters, with descenders, dots and bars left out."""
    corner = complex(*box[:2])
    ink = as_path(outlines.samples.take(part, axis=0)) - corner
    way = _direction(ink)
    ink = ink / way
    along, down = ink.real, ink.imag
    heights = down.max(axis=1) - down.min(axis=1)
    lows = down == down.max(axis=1, keepdims=True)
    lows[:, 1:-1] |= (down[:, 1:-1] > down[:, :-2]) & (down[:, 1:-1] >= down[:, 2:])
    lows[heights < 0.5 * heights.mean()] = False
    levels = np.sort(down[lows])
    start, end = (corner + way * complex(x, levels[len(levels) // 2]) for x in (along.min(), along.max()))
    return start.real, start.imag, end.real, end.imag


def _direction(ink: np.ndarray) -> complex:
    centred = ink - ink.mean()
    way = cmath.exp(0.5j * cmath.phase(np.square(centred).sum()))
    turned = centred / way
    is_long = np.ptp(turned.real) > SHORTEST * np.ptp(turned.imag, axis=1).mean() > 0
    if abs(cmath.phase(way)) < STEEP:
        # A fraction or a matrix is long whichever way it is taken, but it is thick too.
        return way if is_long and np.ptp(turned.real) > 2 * np.ptp(turned.imag) else 1
    if len(ink) < SHORTEST or not is_long or np.ptp(turned.real) < 3 * np.ptp(turned.imag):
        return 1
    return way if turned[-1].real.mean() > turned[0].real.mean() else -way
