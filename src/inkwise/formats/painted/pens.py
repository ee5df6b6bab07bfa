"""Tells the pen's traces from highlighter and white-out, and gives the strokes that show."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from inkwise.formats.erasing import Eraser, erase
from inkwise.formats.painted.lines import NO_COLOUR, SAME_COLOUR, WHITE, Mask, colour_name, contrast
from inkwise.formats.painted.traces import Traces
from inkwise.formats.showing import SEE_THROUGH
from inkwise.ink import Box, Stroke

_DARK = 0x202020


@dataclass(frozen=True)
class Ground:
    """What a page's ink lies on."""

    colour: int  # of the sheet
    side: float  # the page's shorter one
    patches: Sequence[Box]  # pictures and fills, on which ink of the sheet's colour shows

    @classmethod
    def under(cls, traces: Traces, sheet: int, side: float, pictures: Sequence[Box]) -> Self:
        if sheet == NO_COLOUR:  # white, unless the ink is: a dark theme may leave its sheet out
            sheet = _DARK if (contrast(traces.lines.colour, WHITE) <= SAME_COLOUR).mean() > 0.5 else WHITE
        painted, is_broad = traces.painted, traces.is_solid | (traces.lines.width > side / 80)
        is_patch = is_broad[traces.trace_of] & (painted.opacity > SEE_THROUGH)
        is_patch &= (contrast(painted.colour, sheet) > SAME_COLOUR) & (painted.sizes.max(axis=1) > side / 80)
        boxes = painted.boxes[is_patch] + painted.width[is_patch, None] / 2 * (-1, -1, 1, 1)
        return cls(sheet, side, [*pictures, *boxes.tolist()])


def highlighter(traces: Traces, ground: Ground, is_ink: Mask | bool = True) -> Mask:
    """It is much wider than the page's pens, and see-through or of a light colour on light paper."""
    lines = traces.lines
    is_clear = lines.opacity <= SEE_THROUGH
    is_pen = is_ink & ~is_clear & ~traces.is_solid & (contrast(lines.colour, ground.colour) > SAME_COLOUR)
    pen = float(np.median(lines.width[is_pen])) if is_pen.any() else 0
    is_wide = lines.width > (max(2.5 * pen, ground.side / 300) if pen else ground.side / 80)
    is_light = (
        (_lightness(lines.colour) > 170) & (lines.colour != NO_COLOUR) & (_lightness(ground.colour) > 170)
    )
    is_marker = is_light & (lines.width > max(4 * pen, ground.side / 100))
    is_highlighter: Mask = (is_clear & (is_wide | traces.is_solid)) | is_marker
    return is_highlighter


def grain(traces: Traces) -> Mask:
    """The specks that a pencil's texture leaves beside its line. A dot is round, and as wide as the pen."""
    lines = traces.lines
    is_speck = lines.is_filled & (np.bincount(traces.trace_of, traces.painted.counts) <= 10)
    is_line = ~is_speck & ~traces.is_solid
    pen = np.median(lines.width[is_line]) if is_line.any() else 0
    return is_speck & (lines.lengths < 1.5 * pen) & (lines.width < 0.6 * pen)


def _lightness(colour: Any) -> Any:
    return 0.3 * (colour >> 16 & 255) + 0.59 * (colour >> 8 & 255) + 0.11 * (colour & 255)


def white_out(traces: Traces, ground: Ground) -> Mask:
    lines = traces.lines
    is_blank = (contrast(lines.colour, ground.colour) <= SAME_COLOUR) & (lines.opacity > SEE_THROUGH)
    is_pen = ~is_blank & ~traces.is_solid
    pen = np.median(lines.width[is_pen]) if is_pen.any() else np.inf
    is_narrow = lines.width < max(2 * pen, ground.side / 200)
    if is_blank.any():
        for box in ground.patches:
            is_on_it = (lines.boxes[:, :2] >= box[:2]).all(axis=1) & (lines.boxes[:, 2:] <= box[2:]).all(
                axis=1
            )
            is_blank &= ~(is_on_it & is_narrow & ~traces.is_solid)
    return is_blank


def strokes(traces: Traces, is_pen: Mask, is_white_out: Mask) -> tuple[list[Stroke], list[Stroke]]:
    """The strokes that show, and those under white-out. An `element` lists pairs of path and subpath."""
    lines, rows = traces.lines, traces.rows()
    parts = list(zip(traces.painted.path.tolist(), traces.painted.part.tolist(), strict=True))
    is_backwards = _backwards(traces, is_pen)
    thin = lines.width[is_pen & ~traces.is_solid]
    widths = np.where(traces.is_solid, np.median(thin) if len(thin) else 1, lines.width).tolist()
    found: list[Stroke] = []
    erasers: list[Eraser] = []
    for index in np.flatnonzero(is_pen | is_white_out).tolist():
        colour, is_shape = colour_name(int(lines.colour[index])), bool(lines.is_shape[index])
        element = tuple(parts[row] for row in rows[index].tolist())
        for points in traces.strokes(index, rows[index]):
            if is_white_out[index]:
                erasers.append(Eraser(len(found), points, None if traces.is_solid[index] else widths[index]))
            else:
                points = points[::-1] if is_backwards[index] else points
                found.append(Stroke(points, None, None, widths[index], colour, is_shape, element))
    shown = list(erase(found, [eraser for eraser in erasers if eraser.after], cut=False))
    is_shown = set(map(id, shown))
    return shown, [stroke for stroke in found if id(stroke) not in is_shown]


def _backwards(traces: Traces, is_pen: Mask) -> Mask:
    """Most strokes run down and to the right. An app starts all outlines at one end, or just anywhere."""
    lines = traces.lines
    travel = lines.ends[:, 1] - lines.ends[:, 0]
    is_against = travel.real + travel.imag < 0
    is_folded = lines.is_filled & ~traces.is_merged & ~traces.is_solid
    votes = is_against[is_pen & is_folded & (np.abs(travel) > 3 * lines.width)]
    if len(votes) < 20 or votes.mean() < 0.35:
        return np.zeros(len(lines), bool)
    is_backwards: Mask = is_folded & (is_against | (votes.mean() > 0.65))
    return is_backwards
