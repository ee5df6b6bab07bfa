"""Mends that make shapes whole."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice

import numpy as np

from inkwise.geometry.polylines import as_path
from inkwise.graph.clustering import Part
from inkwise.ink import diagonal, union_box
from inkwise.stages.objects.fitting.outlines import QUADRILATERALS
from inkwise.stages.objects.fitting.plane import even, gaps_to, length
from inkwise.stages.objects.mending.pieces import (
    CONNECTOR,
    GOOD_FIT,
    ROUGH_FIT,
    SHAPE,
    Pieces,
    holds,
    keys_of,
)
from inkwise.stages.protocols import Segment

MAX_SIDES = 5  # pieces of one outline
LOOSE_END = 0.25  # of its size; lines that merely meet in a corner or a hub have such ends
MOST_BRANCHES, MOST_FITTED = 4, 3


def part_from_shape(pieces: Pieces, piece: Segment) -> bool:
    """Parts a shape from what was drawn just before or after it."""
    keys, drawing = piece.strokes, pieces.drawings[piece.strokes]
    if len(keys) == 1 or piece.roles[1] + piece.roles[2] < 0.5 or drawing.winding < 1.8:
        return False
    if (drawing.winding < 2.3 and pieces.is_arrow(piece)) or pieces.is_shape(keys):
        return False
    runs = [run for cut in range(1, len(keys)) for run in (keys[:cut], keys[cut:])]
    shapes = [
        run
        for run in runs
        if pieces.drawings[run].size > 0.35 * drawing.size and _stands_out(pieces, run, piece)
    ]
    if not shapes:
        return False
    shape = min(shapes, key=lambda run: pieces.drawings[run].outline_error)
    rest = tuple(key for key in keys if key not in shape)
    if holds(pieces.drawings[shape].box, pieces.drawings[rest].box, 0.1):
        return False  # a box with a rule in it, say
    pieces.put(shape, SHAPE)
    pieces.put(rest, SHAPE if pieces.is_shape(rest) else CONNECTOR)
    return True


def _stands_out(pieces: Pieces, run: Part, piece: Segment) -> bool:
    """Whether some of a piece's strokes are a shape of their own."""
    error, whole = (pieces.drawings[keys].outline_error for keys in (run, piece.strokes))
    if piece.roles[1] > 0.8 and whole < 1.5 * GOOD_FIT:
        return False  # most of a rough shape is a shape too
    if pieces.name(run) in QUADRILATERALS:
        return error < max(GOOD_FIT, min(ROUGH_FIT, 0.7 * whole))
    may_be_head = pieces.is_arrow(piece) or (piece.roles[2] > 0.8 and pieces.name(run) == "triangle")
    return pieces.is_shape(run) and not may_be_head


def close(pieces: Pieces, piece: Segment) -> bool:
    """Joins pieces that meet end to end all round a shape."""

    @cache
    def meeting(one: Segment) -> list[Segment]:
        """A ring is sought from its first piece only."""
        later = [other for other in pieces.beside(one) if other.strokes[0] > piece.strokes[0]]
        return [other for other in later if _meet(pieces, one, other)][:MOST_BRANCHES]

    rings = {keys_of(ring): ring for ring in _rings(pieces, [piece], meeting)}
    gaps = sorted((_widest_gap(pieces, keys), keys) for keys in rings)
    closed = (keys for gap, keys in gaps if gap < LOOSE_END and all(map(pieces.is_side, rings[keys])))
    if not (shapes := list(filter(pieces.is_shape, islice(closed, MOST_FITTED)))):
        return False
    pieces.put(min(shapes, key=lambda keys: pieces.drawings[keys].outline_error), SHAPE)
    return True


def _widest_gap(pieces: Pieces, keys: Part) -> float:
    """From the end of a stroke to the nearest other end, over their size. It is far quicker than a fit."""
    drawings = [pieces.drawings[key,] for key in keys]
    ends = np.array([end for drawing in drawings for end in drawing.ends])
    nearest = np.partition(np.abs(ends[:, None] - ends), 1, axis=1)[:, 1]
    return float(nearest.max()) / (diagonal(union_box(drawing.box for drawing in drawings)) or 1)


def _rings(
    pieces: Pieces, chain: list[Segment], meeting: Callable[[Segment], list[Segment]]
) -> Iterator[list[Segment]]:
    if len(chain) > 1 and _meet(pieces, chain[-1], chain[0]):
        yield chain
    for other in meeting(chain[-1]) if len(chain) < MAX_SIDES else ():
        if other not in chain:
            yield from _rings(pieces, [*chain, other], meeting)


def _meet(pieces: Pieces, a: Segment, b: Segment) -> bool:
    first, second = pieces.drawings[a.strokes], pieces.drawings[b.strokes]
    gap = min(abs(one - other) for one in first.ends for other in second.ends)
    return gap < 0.2 * min(first.size, second.size) + 0.06 * max(first.size, second.size)


def patch(pieces: Pieces, piece: Segment) -> bool:
    """Gives a shape the strokes that fill a gap in its outline, or go over it again."""
    drawing = pieces.drawings[piece.strokes]
    if piece.roles[2] > 0.8 or (outline := drawing.outline) is None or outline.error > 2 * GOOD_FIT:
        return False
    ring = as_path(np.array(outline.geometry["points"]))
    x0, y0, x1, y1 = drawing.box
    for other in pieces.beside(piece):
        for key in other.strokes:
            stroke, rest = pieces.drawings[key,], tuple(each for each in other.strokes if each != key)
            if (
                not holds(drawing.box, stroke.box, 0.2)
                or stroke.is_tool_made
                or pieces.is_shape(other.strokes)
            ):
                continue
            gap = gaps_to(even(stroke.paths[0], 8), ring).max() / min(x1 - x0, y1 - y0)
            if gap > 0.2:
                continue
            # Another piece's stroke must make the shape better, or lie right along it.
            is_along = gap * min(x1 - x0, y1 - y0) < 0.25 * stroke.size and stroke.size > 0.1 * drawing.size
            if not (is_along or pieces.are_in_one_go(piece, Segment((key,)))):
                continue  # such as the head of an arrow that points at it
            limit = (1.1 if is_along else 0.8) * outline.error if rest else max(1.4 * outline.error, GOOD_FIT)
            keys = tuple(sorted((*piece.strokes, key)))
            if pieces.drawings[keys].outline_error < min(limit, ROUGH_FIT):
                pieces.put(rest, other.roles)
                pieces.put(keys, SHAPE)
                return True
    return False


def sweep(pieces: Pieces, piece: Segment) -> bool:
    """Gives a shape or an arrow the crumbs that lie on it and were drawn in one go with it."""
    drawing = pieces.drawings[piece.strokes]
    others = [
        other
        for other in pieces.beside(piece)
        if holds(drawing.box, pieces.drawings[other.strokes].box, 0.3) and pieces.are_in_one_go(piece, other)
    ]
    if not others or drawing.is_tool_made:
        return False
    x0, y0, x1, y1 = drawing.box
    if piece.roles[2] < 0.8 and (fit := drawing.outline) and fit.error < ROUGH_FIT:
        roles, reach = SHAPE, 0.13 * min(x1 - x0, y1 - y0)
    elif (fit := drawing.connector) and "head" in fit.geometry and pieces.is_arrow(piece):
        roles, reach = CONNECTOR, 0.17 * length(as_path(np.array(fit.geometry["head"])))
    else:
        return False
    lines = [*drawing.paths, as_path(np.array(fit.geometry["points"]))]
    for other in others:
        crumbs = pieces.drawings[other.strokes]
        is_whole = crumbs.size > reach and not pieces.is_side(other)
        if is_whole or crumbs.is_tool_made or crumbs.size > 0.8 * drawing.size:
            continue
        ink = np.concatenate([even(path, 8) for path in crumbs.paths])
        if np.min([gaps_to(ink, line) for line in lines], axis=0).max() < reach:
            pieces.put(keys_of([piece, other]), roles)
            return True
    return False
