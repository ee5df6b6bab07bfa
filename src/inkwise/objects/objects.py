"""The page's objects: a segmenter's groups with the user's corrections, each one described."""

from collections.abc import Collection, Mapping
from itertools import repeat

from inkwise.analysis import Group
from inkwise.corrections import Corrections
from inkwise.geometry.clustering import Part, distinct
from inkwise.ink import Stroke
from inkwise.layers import Found, Layer
from inkwise.objects.describer import Describer
from inkwise.protocols import KnowledgeBase, Segment, Segmenter
from inkwise.regions import thinned
from inkwise.separation.kinds import Kinds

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
        self._segment_of: dict[int, Segment] = {}

    def update(
        self, strokes: Mapping[int, Stroke], removed: Collection[int], flipped: set[int], touched: set[int]
    ) -> None:
        layer, segment_of = self._layer, self._segment_of
        left = {key for key in flipped.union(removed) if key in segment_of}
        joined = {key: strokes[key] for key in sorted(flipped) if self._kinds.of[key] == "drawing"}
        for group in layer.holding(left):
            self._describer.forget(group.strokes)  # a replaced stroke keeps its key
        for key in left:
            del segment_of[key]
        turned = self._kinds.network.turned
        region = left | (segment_of.keys() & (touched | turned("mark")))
        for segment in self._segmenter.update(joined, left) if joined or left else ():
            if not left.isdisjoint(segment.strokes) or _is_news(segment, segment_of.get(segment.strokes[0])):
                segment_of.update(zip(segment.strokes, repeat(segment)))
                region.update(segment.strokes)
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
            groups += [
                group for group in beside if group.category == "thing" and group.strokes[0] not in region
            ]
        layer.revise([self._described(group) for group in groups])

    def _corrected(self, region: set[int]) -> tuple[set[int], list[Part]]:
        """The region, widened to what corrections tie to it, and the objects in it."""
        while True:
            parts = distinct(self._segment_of[key].strokes for key in region if key in self._segment_of)
            wider = self._layer.widen(self._corrections.tied_to("object", region.union(*parts)))
            if wider == region:
                return region, self._corrections.apply("object", sorted(parts))
            region = wider

    def _described(self, group: Found) -> Found:
        beside = self._layer.holding(dict.fromkeys(self._graph.around(thinned(group.strokes))))
        ends = [other.strokes[end] for other in beside for end in (0, -1)]
        nearby = self._layer.holding(dict.fromkeys(ends + self._graph.around(ends)))
        company = [other for other in nearby if other is not group][:MAX_COMPANY]
        segment = self._segment_of[group.strokes[0]]
        return self._describer.describe(group, segment, company, self._corrections.name_of(group.strokes))
