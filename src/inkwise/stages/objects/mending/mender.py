"""Keeps the mended segments up to date with the given ones."""

from collections.abc import Collection, Mapping, Sequence

from inkwise.graph.network import GraphNetwork
from inkwise.ink import Stroke
from inkwise.stages.objects.drawings import Drawings
from inkwise.stages.objects.mending import arrows, shapes
from inkwise.stages.objects.mending.pieces import Pieces
from inkwise.stages.protocols import Segment, Segmenter
from inkwise.store.roster import Roster

MAX_STROKES = 10  # of a piece
MOST_THING = 0.6  # a piece that is likelier than this to be a thing is left alone
MENDS = (shapes.part_from_shape, shapes.close, shapes.patch, arrows.extend, shapes.sweep)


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
        pieces = Pieces(given.holding(sorted(region)), graph, self._drawings).mended(MENDS)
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
