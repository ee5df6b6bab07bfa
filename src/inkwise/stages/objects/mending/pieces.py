"""Segments that are being mended, and what each looks like."""

from collections.abc import Callable, Iterable

from inkwise.graph.clustering import Part
from inkwise.graph.neighbours import NeighbourGraph
from inkwise.ink import Box
from inkwise.stages.objects.drawings import Drawings
from inkwise.stages.objects.fitting.outlines import RARE_NAMES
from inkwise.stages.objects.shapes import is_plain_connector
from inkwise.stages.protocols import Segment

GOOD_FIT = 0.095  # the error of an outline that is surely one
ROUGH_FIT = 0.124  # and of one that likely is
ONE_GO = 3  # strokes, from a shaft to its head
SHAPE, CONNECTOR = (0.0, 1.0, 0.0, 0.0), (0.0, 0.0, 1.0, 0.0)  # roles


class Pieces:
    def __init__(self, segments: Iterable[Segment], graph: NeighbourGraph, drawings: Drawings) -> None:
        self._graph, self.drawings = graph, drawings
        self._of = {key: segment for segment in segments for key in segment.strokes}

    def mended(self, mends: Iterable[Callable[["Pieces", Segment], bool]]) -> list[Segment]:
        """Each mend is tried on each piece for as long as it says that it changed something."""
        for mend in mends:
            for key in sorted(self._of):
                while self._of[key].strokes[0] == key and mend(self, self._of[key]):
                    pass
        return [segment for key, segment in self._of.items() if segment.strokes[0] == key]

    def is_shape(self, keys: Part) -> bool:
        fit = self.drawings[keys].outline
        return fit is not None and fit.error < GOOD_FIT * (0.8 if fit.name in RARE_NAMES else 1)

    def name(self, keys: Part) -> str | None:
        fit = self.drawings[keys].outline
        return fit.name if fit else None

    def is_arrow(self, piece: Segment) -> bool:
        fit = self.drawings[piece.strokes].connector if piece.roles[2] > 0.3 else None
        return fit is not None and fit.name == "arrow" and is_plain_connector(fit)

    def is_side(self, piece: Segment) -> bool:
        return not (
            self.drawings[piece.strokes].is_tool_made or self.is_arrow(piece) or self.is_shape(piece.strokes)
        )

    def are_in_one_go(self, a: Segment, b: Segment) -> bool:
        ranks = self._graph.ranks
        return any(abs(ranks[one] - ranks[other]) <= ONE_GO for one in a.strokes for other in b.strokes)

    def beside(self, piece: Segment) -> list[Segment]:
        firsts = {self._of[key].strokes[0] for key in self._graph.around(piece.strokes) if key in self._of}
        return [self._of[key] for key in sorted(firsts - {piece.strokes[0]})]

    def put(self, keys: Part, roles: tuple[float, ...]) -> None:
        self._of.update(dict.fromkeys(keys, Segment(keys, roles=roles)))


def keys_of(pieces: Iterable[Segment]) -> Part:
    return tuple(sorted(key for piece in pieces for key in piece.strokes))


def holds(outer: Box, inner: Box, slack: float) -> bool:
    """Whether one box lies in another that is widened by `slack` of its shorter side."""
    margin = slack * min(outer[2] - outer[0], outer[3] - outer[1])
    return max(outer[0] - inner[0], outer[1] - inner[1], inner[2] - outer[2], inner[3] - outer[3]) < margin
