"""The page's objects: a segmenter's groups with the user's corrections, each one described."""

from dataclasses import replace

from inkwise.analysis import MARK_NAMES, Alternatives
from inkwise.graph.regions import thinned
from inkwise.stages.marks.finding import MarksAndObjects
from inkwise.stages.objects.describer import Describer
from inkwise.stages.objects.drawings import Drawings
from inkwise.stages.objects.mending import Mender
from inkwise.stages.protocols import KnowledgeBase, Segment, Segmenter
from inkwise.stages.structure.review import Structure
from inkwise.store.layers import Found, Layer
from inkwise.store.page import Edit, PageState
from inkwise.store.roster import Roster

MAX_NEIGHBOURS = 10
ROLE_DRIFT = 0.1  # an object whose roles moved less keeps its description


class Objects:
    def __init__(
        self, page: PageState, structure: Structure, segmenter: Segmenter, knowledge: KnowledgeBase
    ) -> None:
        drawings = Drawings(page.strokes)
        self._segmenter = MarksAndObjects(structure, Mender(segmenter, page.network, drawings))
        self._describer = Describer(page, knowledge, drawings)
        self._segments: Roster[Segment] = Roster()  # as they were when last described

    def __call__(self, page: PageState, edit: Edit) -> None:
        objects = page.objects
        region = self._segment(page, edit)
        region |= self._segments.first_of.keys() & edit.corrected
        if not region:
            return
        region = self._widened(region, objects)
        count = len(objects.holding(region))
        groups = objects.regroup(region, sorted(self._segments.parts_holding(region)))
        if len(groups) != count:  # an object came or went, which tells on its neighbours' names
            firsts = {group.strokes[0] for group in groups}
            beside = objects.holding(
                page.graph.around([k for group in groups for k in thinned(group.strokes)])
            )
            groups += [
                other for other in beside if other.category == "thing" and other.strokes[0] not in firsts
            ]
        marks = {group.strokes[0]: mark for group in groups if (mark := self._as_mark(page, group))}
        objects.revise(marks.values())
        groups = [group for group in groups if group.strokes[0] not in marks]
        neighbours = [_neighbours(page, group) for group in groups]
        wanted = dict.fromkeys(group.strokes for some in (groups, *neighbours) for group in some)
        self._describer.recognise(wanted)
        objects.revise([self._described(page, *pair) for pair in zip(groups, neighbours, strict=True)])

    def _segment(self, page: PageState, edit: Edit) -> set[int]:
        """Passes the edit to the segmenter. Returns enough strokes to reach each segment that changed."""
        segments = self._segments
        left, proposed = self._segmenter.update(page, edit)
        news = [
            segment
            for segment in proposed
            if _is_news(segment, segments.get(segment.strokes[0])) or not left.isdisjoint(segment.strokes)
        ]
        region = left.union(*(segments.covering(segment.strokes) for segment in news))
        segments.exchange(segments.holding(region), news)
        return region

    def _widened(self, region: set[int], objects: Layer) -> set[int]:
        """Corrections make objects differ from segments, so the region grows until both cover it alike."""
        segments = self._segments
        while True:
            wider = region.union(
                *map(objects.covering, segments.parts_holding(region)),
                *map(segments.covering, objects.parts_holding(region)),
            )
            if wider == region:
                return region
            region = wider

    def _as_mark(self, page: PageState, group: Found) -> Found | None:
        given, segment = _given_name(page, group), self._segments[group.strokes[0]]
        if given in MARK_NAMES:
            names: Alternatives = ((given, 1.0),)
        elif not given and segment.is_mark and all(self._segments[key].is_mark for key in group.strokes):
            names = segment.alternatives
        else:
            return None
        name, confidence = names[0]
        bare = replace(group, geometry=None, from_=None, to=None)
        return replace(bare, category="mark", name=name, confidence=confidence, alternatives=names)

    def _described(self, page: PageState, group: Found, neighbours: list[Found]) -> Found:
        segment = self._segments[group.strokes[0]]
        if segment.is_mark:
            segment = Segment(segment.strokes)
        if group.category == "mark":
            group = replace(group, targets=())
        return self._describer.describe(group, segment, neighbours, _given_name(page, group))


def _given_name(page: PageState, group: Found) -> str | None:
    name: str | None = page.corrections.given("object", group.strokes).get("name")
    return name


def _is_news(segment: Segment, old: Segment | None) -> bool:
    if old is None or (old.strokes, old.alternatives) != (segment.strokes, segment.alternatives):
        return True
    return any(abs(now - before) > ROLE_DRIFT for now, before in zip(segment.roles, old.roles, strict=True))


def _neighbours(page: PageState, group: Found) -> list[Found]:
    """The objects beside this one, and those beside them."""
    beside = page.objects.holding(dict.fromkeys(page.graph.around(thinned(group.strokes))))
    ends = [other.strokes[end] for other in beside for end in (0, -1)]
    nearby = page.objects.holding(dict.fromkeys(ends + page.graph.around(ends)))
    others = [other for other in nearby if other.strokes[0] != group.strokes[0] and other.category != "mark"]
    return others[:MAX_NEIGHBOURS]
