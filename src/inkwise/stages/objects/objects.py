"""The page's objects: a segmenter's groups with the user's corrections, each one described."""

from collections.abc import Collection, Mapping

from inkwise.analysis import Group
from inkwise.engine.corrections import Corrections
from inkwise.engine.layers import Found, Layer
from inkwise.engine.roster import Roster
from inkwise.graph.clustering import Part
from inkwise.graph.regions import thinned
from inkwise.ink import Stroke
from inkwise.stages.kinds import Kinds
from inkwise.stages.objects.describer import Describer
from inkwise.stages.protocols import KnowledgeBase, Segment, Segmenter

MAX_COMPANY = 10
ROLE_DRIFT = 0.1  # an object whose roles moved less keeps its description


def _is_news(segment: Segment, old: Segment | None) -> bool:
    if old is None or (old.strokes, old.alternatives) != (segment.strokes, segment.alternatives):
        return True
    return any(abs(now - before) > ROLE_DRIFT for now, before in zip(segment.roles, old.roles, strict=True))


class Objects:
    def __init__(
        self,
        layer: Layer,
        kinds: Kinds,
        corrections: Corrections,
        segmenter: Segmenter,
        knowledge: KnowledgeBase,
    ) -> None:
        self._layer, self._kinds, self._corrections, self._segmenter = layer, kinds, corrections, segmenter
        self._graph = kinds.network.graph
        self._describer = Describer(kinds.network, knowledge)
        self._segments: Roster[Segment] = Roster()

    def update(
        self, strokes: Mapping[int, Stroke], removed: Collection[int], flipped: set[int], touched: set[int]
    ) -> None:
        layer, segments = self._layer, self._segments
        left = segments.first_of.keys() & flipped.union(removed)
        joined = {key: strokes[key] for key in sorted(flipped) if self._kinds.of[key] == "drawing"}
        for group in layer.holding(left):
            self._describer.forget(group.strokes)  # a replaced stroke keeps its key
        news = [
            segment
            for segment in (self._segmenter.update(joined, left) if joined or left else ())
            if _is_news(segment, segments.get(segment.strokes[0])) or not left.isdisjoint(segment.strokes)
        ]
        region = left.union(*(segments.covering(segment.strokes) for segment in news))
        segments.exchange(segments.holding(region), news)
        region |= segments.first_of.keys() & (touched | self._kinds.network.turned("mark"))
        if not region:
            return
        region, parts = self._corrected(region)
        before = layer.holding(region)
        for part in {group.strokes for group in before}.difference(parts):
            self._describer.forget(part)
        self._describer.see(parts, strokes)
        kept = [layer.same(part) if left.isdisjoint(part) else None for part in parts]
        groups = [
            same or Group("object", part, self._graph.outlines.box(part))
            for same, part in zip(kept, parts, strict=True)
        ]
        layer.replace(region, groups)
        if len(groups) != len(before):  # an object came or went, which tells on its neighbours' names
            beside = layer.holding(self._graph.around([key for part in parts for key in thinned(part)]))
            firsts = {part[0] for part in parts}
            groups += [
                group for group in beside if group.category == "thing" and group.strokes[0] not in firsts
            ]
        layer.revise([self._described(group) for group in groups])

    def _corrected(self, region: set[int]) -> tuple[set[int], list[Part]]:
        """The region, widened to reach all that segments and corrections tie to it, and the objects in it."""
        layer, segments, tied = self._layer, self._segments, self._corrections.tied("object")
        while True:
            parts = segments.parts_holding(region)
            wider = region.union(
                *map(layer.covering, parts), *map(segments.covering, layer.parts_holding(region))
            )
            wider.update([key for key in tied if segments.first_of.get(key) in wider])
            wider = self._corrections.tied_to("object", wider)
            if wider == region:
                return region, self._corrections.apply("object", sorted(parts))
            region = wider

    def _described(self, group: Found) -> Found:
        beside = self._layer.holding(dict.fromkeys(self._graph.around(thinned(group.strokes))))
        ends = [other.strokes[end] for other in beside for end in (0, -1)]
        nearby = self._layer.holding(dict.fromkeys(ends + self._graph.around(ends)))
        company = [other for other in nearby if other is not group][:MAX_COMPANY]
        segment = self._segments[group.strokes[0]]
        return self._describer.describe(group, segment, company, self._corrections.name_of(group.strokes))
