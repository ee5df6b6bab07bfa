"""The mend that makes arrows whole."""

from itertools import product

import numpy as np

from inkwise.geometry.polylines import as_path
from inkwise.stages.objects.drawings import Drawing
from inkwise.stages.objects.fitting.plane import gaps_to, length, turn
from inkwise.stages.objects.mending.pieces import CONNECTOR, ROUGH_FIT, Pieces, keys_of
from inkwise.stages.objects.wiring import Wire, nearest_in
from inkwise.stages.protocols import Segment

OFFSIDE = 0.25  # of its width: a head lies no farther to one side of its shaft


def extend(pieces: Pieces, piece: Segment) -> bool:
    """Gives a line or an arrow the head, or the further line, at one of its ends."""
    drawing = pieces.drawings[piece.strokes]
    others = [other for other in pieces.beside(piece) if pieces.are_in_one_go(piece, other)]
    if not others or piece.roles[2] < 0.3 or drawing.is_tool_made or (fit := drawing.connector) is None:
        return False
    wire = Wire(None, fit.geometry)
    for end, other in product((1, 0), others):
        addition, tip = pieces.drawings[other.strokes], wire.tips[end]
        if addition.is_tool_made or abs(nearest_in(addition.box, tip) - tip) > 0.4 * min(
            addition.size, drawing.size
        ):
            continue
        if _is_head(pieces, other, piece, wire, end) or _carries_on(pieces, other, piece, wire, end):
            keys = keys_of([piece, other])
            whole = pieces.drawings[keys].connector
            limit = 0.028 if addition.size > 0.6 * drawing.size else 0.05  # any wire may cross another
            if whole and whole.name == "arrow" and "branches" not in whole.geometry and whole.error < limit:
                pieces.put(keys, CONNECTOR)
                return True
    return False


def _is_head(pieces: Pieces, other: Segment, piece: Segment, wire: Wire, end: int) -> bool:
    """Whether it may be the head at that end, or more of it, and is no shape that the wire leads to."""
    drawing = pieces.drawings[other.strokes]
    if wire.has_head(end):
        size = length(as_path(np.array(wire.geometry[("tail", "head")[end]]))) / 2
        ink = (np.concatenate(drawing.paths) - wire.tips[end]) / wire.heading(end) * abs(wire.heading(end))
        is_within = np.abs(ink).max() < 1.3 * size and ink.real.mean() < -0.2 * size
        return bool(is_within) and not pieces.is_arrow(other)
    if wire.has_head(1 - end) or drawing.size > 1.2 * wire.length:
        return False
    may_be_symbol = other.roles[3] > 0.5 or drawing.size > 0.3 * wire.length
    if may_be_symbol and _offside(drawing, wire, end) > OFFSIDE:
        return False
    if other.roles[3] > 0.5 and (other.strokes < piece.strokes or _is_wired(pieces, other, piece)):
        return False
    if drawing.outline_error < ROUGH_FIT and pieces.name(other.strokes) not in ("triangle", "star"):
        x0, y0, x1, y1 = drawing.box
        return abs(wire.tips[end] - complex(x0 + x1, y0 + y1) / 2) < 0.22 * drawing.size < 0.1 * wire.length
    return drawing.size < 0.5 * wire.length or not pieces.is_arrow(other)


def _is_wired(pieces: Pieces, other: Segment, piece: Segment) -> bool:
    """Whether a third piece is a plain wire that ends on it too, as one does on a gate or a junction."""
    drawing = pieces.drawings[other.strokes]
    return any(
        abs(nearest_in(drawing.box, end) - end) < 0.25 * drawing.size
        for third in pieces.beside(other)
        if third is not piece and third.roles[2] > 0.5 and not pieces.is_arrow(third)
        for end in pieces.drawings[third.strokes].ends
    )


def _carries_on(pieces: Pieces, other: Segment, piece: Segment, wire: Wire, end: int) -> bool:
    """Whether it is a connector that starts where the wire ends, with nothing else there."""
    if (
        wire.has_head(end)
        or other.roles[2] < 0.3
        or (fit := pieces.drawings[other.strokes].connector) is None
    ):
        return False
    onward, tip = Wire(None, fit.geometry), wire.tips[end]
    start = int(abs(onward.tips[1] - tip) < abs(onward.tips[0] - tip))
    shorter, gap = min(wire.length, onward.length), abs(onward.tips[start] - tip)
    if onward.has_head(start) or gap > 0.3 * shorter or turn(wire.heading(end), -onward.heading(start)) > 2:
        return False
    if wire.has_head(1 - end) == onward.has_head(1 - start):
        return False  # two arrows from one place, or two wires
    thirds = [pieces.drawings[third.strokes] for third in pieces.beside(piece) if third is not other]
    return not any(_gap(third, tip) < max(1.5 * gap, 0.1 * shorter) for third in thirds)


def _offside(drawing: Drawing, wire: Wire, end: int) -> float:
    across = ((np.concatenate(drawing.paths) - wire.tips[end]) * wire.heading(end).conjugate()).imag
    return float(abs(across.min() + across.max()) / (2 * np.ptp(across) + 1e-100))


def _gap(drawing: Drawing, point: complex) -> float:
    return min(float(gaps_to(np.array([point]), path)[0]) for path in drawing.paths)
