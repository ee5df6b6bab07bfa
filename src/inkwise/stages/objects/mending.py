"""Mends a segmenter's shapes and arrows by their geometry, which its network does not see.

It parts a shape from a connector that was taken with it, joins sides that close into a shape, gives a shape
the strokes that patch its outline, gives a line the head or the arrow at its end, and sweeps up crumbs.
Drawings of things are left as they are.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import product

import numpy as np

from inkwise.geometry.polylines import as_path
from inkwise.graph.clustering import Part
from inkwise.graph.neighbours import NeighbourGraph
from inkwise.graph.network import GraphNetwork
from inkwise.ink import Box, Stroke
from inkwise.stages.objects.drawings import Drawing, Drawings
from inkwise.stages.objects.fitting.outlines import QUADRILATERALS, RARE_NAMES
from inkwise.stages.objects.fitting.plane import even, gaps_to, length, turn
from inkwise.stages.objects.shapes import is_plain_connector
from inkwise.stages.objects.wiring import Wire, nearest_in
from inkwise.stages.protocols import Segment, Segmenter
from inkwise.store.roster import Roster

MAX_STROKES = 10  # of a piece
MAX_SIDES = 5  # pieces of one outline
GOOD_FIT = 0.095  # the error of an outline that is surely one
ROUGH_FIT = 0.124  # and of one that likely is
MOST_THING = 0.6  # a piece that is likelier than this to be a thing is left alone
ONE_GO = 3  # strokes, from a shaft to its head
OFFSIDE = 0.25  # of its width: a head lies no farther to one side of its shaft
SHAPE, CONNECTOR = (0.0, 1.0, 0.0, 0.0), (0.0, 0.0, 1.0, 0.0)  # roles


class Mender:
    """A segmenter round another, whose segments have roles."""

    def __init__(self, segmenter: Segmenter, network: GraphNetwork, drawings: Drawings) -> None:
        self._segmenter, self._network, self._drawings = segmenter, network, drawings
        self._given: Roster[Segment] = Roster()  # the segments that are pieces, before and after mending
        self._mended: Roster[Segment] = Roster()

    def update(self, added: Mapping[int, Stroke], removed: Collection[int]) -> Sequence[Segment]:
        given, mended, graph = self._given, self._mended, self._network.graph
        pieces: list[Segment] = []
        others: list[Segment] = []
        for segment in self._segmenter.update(added, removed):
            (pieces if self._is_piece(segment) else others).append(segment)
        keys = [key for piece in pieces for key in piece.strokes]
        region = set(removed).union(keys, *(given.first_of.keys() & other.strokes for other in others))
        given.exchange(given.holding(region), pieces)
        region.update(given.first_of.keys() & graph.around(keys))
        while (wider := given.widen(mended.widen(region))) != region:
            region = wider
        pieces = _Pieces(given.holding(sorted(region)), graph, self._drawings).mended()
        mended.exchange(mended.holding(region), pieces)
        return sorted([*others, *pieces], key=lambda segment: segment.strokes[0])

    def _is_piece(self, segment: Segment) -> bool:
        """Whether it may be part of a diagram, by the segmenter or by the writing round it."""
        if (
            len(segment.strokes) > MAX_STROKES
            or not segment.roles
            or segment.alternatives
            or segment.is_symbol
        ):
            return False
        logits = self._network.node("thing").take(segment.strokes)
        return segment.roles[0] < MOST_THING or bool(logits.mean() < 0 and segment.roles[0] < 0.97)


class _Pieces:
    def __init__(self, segments: Iterable[Segment], graph: NeighbourGraph, drawings: Drawings) -> None:
        self._graph, self._drawings = graph, drawings
        self._of = {key: segment for segment in segments for key in segment.strokes}

    def mended(self) -> list[Segment]:
        for mend in (self._part_from_shape, self._close, self._patch, self._extend, self._sweep):
            for key in sorted(self._of):
                while self._of[key].strokes[0] == key and mend(self._of[key]):
                    pass
        return [segment for key, segment in self._of.items() if segment.strokes[0] == key]

    def _part_from_shape(self, piece: Segment) -> bool:
        """Parts a shape from what was drawn just before or after it."""
        keys, drawing = piece.strokes, self._drawings[piece.strokes]
        if len(keys) == 1 or piece.roles[3] > 0.5 or drawing.winding < 1.8:
            return False
        if (drawing.winding < 2.3 and self._is_arrow(piece)) or self._is_shape(keys):
            return False
        runs = [run for cut in range(1, len(keys)) for run in (keys[:cut], keys[cut:])]
        shapes = [
            run
            for run in runs
            if self._drawings[run].size > 0.35 * drawing.size and self._stands_out(run, piece)
        ]
        if not shapes:
            return False
        shape = min(shapes, key=lambda run: self._drawings[run].outline_error)
        rest = tuple(key for key in keys if key not in shape)
        if _holds(self._drawings[shape].box, self._drawings[rest].box, 0.1):
            return False  # a box with a rule in it, say
        self._put(shape, SHAPE)
        self._put(rest, SHAPE if self._is_shape(rest) else CONNECTOR)
        return True

    def _stands_out(self, run: Part, piece: Segment) -> bool:
        """Whether some of a piece's strokes are a shape of their own."""
        error, whole = (self._drawings[keys].outline_error for keys in (run, piece.strokes))
        if piece.roles[1] > 0.8 and whole < 1.5 * GOOD_FIT:
            return False  # most of a rough shape is a shape too
        if self._name(run) in QUADRILATERALS:
            return error < max(GOOD_FIT, min(ROUGH_FIT, 0.7 * whole))
        may_be_head = self._is_arrow(piece) or (piece.roles[2] > 0.8 and self._name(run) == "triangle")
        return self._is_shape(run) and not may_be_head

    def _close(self, piece: Segment) -> bool:
        """Joins pieces that meet end to end all round a shape."""
        if not self._is_side(piece):
            return False
        rings = [_keys_of(ring) for ring in self._rings([piece])]
        if not (shapes := [keys for keys in dict.fromkeys(rings) if self._is_shape(keys)]):
            return False
        self._put(min(shapes, key=lambda keys: self._drawings[keys].outline_error), SHAPE)
        return True

    def _rings(self, chain: list[Segment]) -> Iterator[list[Segment]]:
        if len(chain) > 1 and self._meet(chain[-1], chain[0]):
            yield chain
        if len(chain) < MAX_SIDES:
            sides = [
                other
                for other in self._beside(chain[-1])
                if other not in chain and self._meet(chain[-1], other)
            ]
            for other in [side for side in sides if self._is_side(side)][:3]:
                yield from self._rings([*chain, other])

    def _patch(self, piece: Segment) -> bool:
        """Gives a shape the strokes that fill a gap in its outline, or go over it again."""
        drawing = self._drawings[piece.strokes]
        if piece.roles[2] > 0.8 or (outline := drawing.outline) is None or outline.error > 2 * GOOD_FIT:
            return False
        ring = as_path(np.array(outline.geometry["points"]))
        x0, y0, x1, y1 = drawing.box
        for other in self._beside(piece):
            for key in other.strokes:
                stroke, rest = self._drawings[key,], tuple(each for each in other.strokes if each != key)
                if (
                    not _holds(drawing.box, stroke.box, 0.2)
                    or stroke.is_tool_made
                    or self._is_shape(other.strokes)
                ):
                    continue
                gap = gaps_to(even(stroke.paths[0], 8), ring).max() / min(x1 - x0, y1 - y0)
                if gap > 0.2:
                    continue
                # Another piece's stroke must make the shape better, or lie right along it.
                is_along = (
                    gap * min(x1 - x0, y1 - y0) < 0.25 * stroke.size and stroke.size > 0.1 * drawing.size
                )
                if not (is_along or self._are_in_one_go(piece, Segment((key,)))):
                    continue  # such as the head of an arrow that points at it
                limit = (
                    (1.1 if is_along else 0.8) * outline.error if rest else max(1.4 * outline.error, GOOD_FIT)
                )
                keys = tuple(sorted((*piece.strokes, key)))
                if self._drawings[keys].outline_error < min(limit, ROUGH_FIT):
                    self._put(rest, other.roles)
                    self._put(keys, SHAPE)
                    return True
        return False

    def _extend(self, piece: Segment) -> bool:
        """Gives a line or an arrow the head, or the further line, at one of its ends."""
        drawing = self._drawings[piece.strokes]
        others = [other for other in self._beside(piece) if self._are_in_one_go(piece, other)]
        if not others or piece.roles[2] < 0.3 or drawing.is_tool_made or (fit := drawing.connector) is None:
            return False
        wire = Wire(None, fit.geometry)
        for end, other in product((1, 0), others):
            addition, tip = self._drawings[other.strokes], wire.tips[end]
            if addition.is_tool_made or abs(nearest_in(addition.box, tip) - tip) > 0.4 * min(
                addition.size, drawing.size
            ):
                continue
            if self._is_head(other, piece, wire, end) or self._carries_on(other, piece, wire, end):
                keys = _keys_of([piece, other])
                whole = self._drawings[keys].connector
                limit = 0.028 if addition.size > 0.6 * drawing.size else 0.05  # any wire may cross another
                if (
                    whole
                    and whole.name == "arrow"
                    and "branches" not in whole.geometry
                    and whole.error < limit
                ):
                    self._put(keys, CONNECTOR)
                    return True
        return False

    def _sweep(self, piece: Segment) -> bool:
        """Gives a shape or an arrow the crumbs that lie on it and were drawn in one go with it."""
        drawing = self._drawings[piece.strokes]
        others = [
            other
            for other in self._beside(piece)
            if _holds(drawing.box, self._drawings[other.strokes].box, 0.3)
            and self._are_in_one_go(piece, other)
        ]
        if not others or drawing.is_tool_made:
            return False
        x0, y0, x1, y1 = drawing.box
        if piece.roles[2] < 0.8 and (fit := drawing.outline) and fit.error < ROUGH_FIT:
            roles, reach = SHAPE, 0.13 * min(x1 - x0, y1 - y0)
        elif (fit := drawing.connector) and "head" in fit.geometry and self._is_arrow(piece):
            roles, reach = CONNECTOR, 0.17 * length(as_path(np.array(fit.geometry["head"])))
        else:
            return False
        lines = [*drawing.paths, as_path(np.array(fit.geometry["points"]))]
        for other in others:
            crumbs = self._drawings[other.strokes]
            is_whole = crumbs.size > reach and not self._is_side(other)
            if is_whole or crumbs.is_tool_made or crumbs.size > 0.8 * drawing.size:
                continue
            ink = np.concatenate([even(path, 8) for path in crumbs.paths])
            if np.min([gaps_to(ink, line) for line in lines], axis=0).max() < reach:
                self._put(_keys_of([piece, other]), roles)
                return True
        return False

    def _is_head(self, other: Segment, piece: Segment, wire: Wire, end: int) -> bool:
        """Whether it may be the head at that end, or more of it, and is no shape that the wire leads to."""
        drawing = self._drawings[other.strokes]
        if wire.has_head(end):
            size = length(as_path(np.array(wire.geometry[("tail", "head")[end]]))) / 2
            ink = (
                (np.concatenate(drawing.paths) - wire.tips[end]) / wire.heading(end) * abs(wire.heading(end))
            )
            is_within = np.abs(ink).max() < 1.3 * size and ink.real.mean() < -0.2 * size
            return bool(is_within) and not self._is_arrow(other)
        if (
            wire.has_head(1 - end)
            or drawing.size > 1.2 * wire.length
            or _offside(drawing, wire, end) > OFFSIDE
        ):
            return False
        if other.roles[3] > 0.5 and (other.strokes < piece.strokes or self._is_wired(other, piece)):
            return False
        if drawing.outline_error < ROUGH_FIT and self._name(other.strokes) not in ("triangle", "star"):
            x0, y0, x1, y1 = drawing.box
            return (
                abs(wire.tips[end] - complex(x0 + x1, y0 + y1) / 2) < 0.22 * drawing.size < 0.1 * wire.length
            )
        return drawing.size < 0.5 * wire.length or not self._is_arrow(other)

    def _is_wired(self, other: Segment, piece: Segment) -> bool:
        """Whether a third piece is a plain wire that ends on it too, as one does on a gate or a junction."""
        drawing = self._drawings[other.strokes]
        return any(
            abs(nearest_in(drawing.box, end) - end) < 0.25 * drawing.size
            for third in self._beside(other)
            if third is not piece and third.roles[2] > 0.5 and not self._is_arrow(third)
            for end in self._drawings[third.strokes].ends
        )

    def _carries_on(self, other: Segment, piece: Segment, wire: Wire, end: int) -> bool:
        """Whether it is a connector that starts where the wire ends, with nothing else there."""
        if (
            wire.has_head(end)
            or other.roles[2] < 0.3
            or (fit := self._drawings[other.strokes].connector) is None
        ):
            return False
        onward, tip = Wire(None, fit.geometry), wire.tips[end]
        start = int(abs(onward.tips[1] - tip) < abs(onward.tips[0] - tip))
        shorter, gap = min(wire.length, onward.length), abs(onward.tips[start] - tip)
        if (
            onward.has_head(start)
            or gap > 0.3 * shorter
            or turn(wire.heading(end), -onward.heading(start)) > 2
        ):
            return False
        if wire.has_head(1 - end) == onward.has_head(1 - start):
            return False  # two arrows from one place, or two wires
        thirds = [self._drawings[third.strokes] for third in self._beside(piece) if third is not other]
        return not any(_gap(third, tip) < max(1.5 * gap, 0.1 * shorter) for third in thirds)

    def _is_shape(self, keys: Part) -> bool:
        fit = self._drawings[keys].outline
        return fit is not None and fit.error < GOOD_FIT * (0.8 if fit.name in RARE_NAMES else 1)

    def _name(self, keys: Part) -> str | None:
        fit = self._drawings[keys].outline
        return fit and fit.name

    def _is_arrow(self, piece: Segment) -> bool:
        fit = self._drawings[piece.strokes].connector if piece.roles[2] > 0.3 else None
        return fit is not None and fit.name == "arrow" and is_plain_connector(fit)

    def _is_side(self, piece: Segment) -> bool:
        return not (
            self._drawings[piece.strokes].is_tool_made
            or self._is_arrow(piece)
            or self._is_shape(piece.strokes)
        )

    def _are_in_one_go(self, a: Segment, b: Segment) -> bool:
        ranks = self._graph.ranks
        return min(abs(ranks[one] - ranks[other]) for one in a.strokes for other in b.strokes) <= ONE_GO

    def _meet(self, a: Segment, b: Segment) -> bool:
        first, second = self._drawings[a.strokes], self._drawings[b.strokes]
        gap = min(abs(one - other) for one in first.ends for other in second.ends)
        return gap < 0.2 * min(first.size, second.size) + 0.06 * max(first.size, second.size)

    def _beside(self, piece: Segment) -> list[Segment]:
        firsts = {self._of[key].strokes[0] for key in self._graph.around(piece.strokes) if key in self._of}
        return [self._of[key] for key in sorted(firsts - {piece.strokes[0]})]

    def _put(self, keys: Part, roles: tuple[float, ...]) -> None:
        self._of.update(dict.fromkeys(keys, Segment(keys, roles=roles)))


def _keys_of(pieces: Iterable[Segment]) -> Part:
    return tuple(sorted(key for piece in pieces for key in piece.strokes))


def _holds(outer: Box, inner: Box, slack: float) -> bool:
    """Whether one box lies in another that is widened by `slack` of its shorter side."""
    margin = slack * min(outer[2] - outer[0], outer[3] - outer[1])
    return max(outer[0] - inner[0], outer[1] - inner[1], inner[2] - outer[2], inner[3] - outer[3]) < margin


def _offside(drawing: Drawing, wire: Wire, end: int) -> float:
    across = ((np.concatenate(drawing.paths) - wire.tips[end]) * wire.heading(end).conjugate()).imag
    return float(abs(across.min() + across.max()) / (2 * np.ptp(across) + 1e-100))


def _gap(drawing: Drawing, point: complex) -> float:
    return min(float(gaps_to(np.array([point]), path)[0]) for path in drawing.paths)
