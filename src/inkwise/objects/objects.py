"""The page's objects: a segmenter's groups with the user's corrections, each given a category and a name."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from inkwise.analysis import Alternatives, Category, Group
from inkwise.corrections import Corrections
from inkwise.geometry.clustering import Part
from inkwise.ink import Stroke
from inkwise.knowledge.aliases import canonical
from inkwise.layers import Found, Layer
from inkwise.network import probability
from inkwise.objects.connectors import fit_connector
from inkwise.objects.naming import SURE, Namer
from inkwise.objects.shapes import Shape, fit_shape
from inkwise.protocols import KnowledgeBase, Segment, Segmenter
from inkwise.separation.kinds import Kinds

MAX_DIAGRAM_STROKES = 40  # more make no single shape or connector
CLEAN_FIT = 0.05  # ink this near to a shape is one anywhere
LOOSE_FIT = 0.14  # and this near, where the surroundings say diagram
UNKNOWN_ROLES = (1.0, 0.0, 0.0, 0.0)


@dataclass(slots=True)
class _Sight:
    """What was worked out from an object's strokes alone."""

    chances: np.ndarray
    shape: Shape | None
    connector: tuple[str, dict[str, Any]] | None = None  # fitted when first needed


class Objects:
    def __init__(
        self,
        layer: Layer,
        kinds: Kinds,
        corrections: Corrections,
        segmenter: Segmenter,
        knowledge: KnowledgeBase,
    ) -> None:
        self._layer, self._kinds, self._corrections = layer, kinds, corrections
        self._segmenter, self._knowledge = segmenter, knowledge
        self._graph = kinds.network.graph
        self._segment_of: dict[int, Segment] = {}
        self._sights: dict[Part, _Sight] = {}

    @cached_property
    def _namer(self) -> Namer:
        return Namer(self._knowledge.words)

    def update(
        self,
        strokes: Mapping[int, Stroke],
        removed: Collection[int],
        flipped: set[int],
        touched: set[int],
    ) -> None:
        layer, segment_of = self._layer, self._segment_of
        left = {key for key in flipped.union(removed) if key in segment_of}
        joined = {key: strokes[key] for key in sorted(flipped) if self._kinds.of[key] == "drawing"}
        for group in layer.holding(left):
            self._sights.pop(group.strokes, None)
        for key in left:
            del segment_of[key]
        region = left | (touched & segment_of.keys()) | self._marks_in_doubt()
        for segment in self._segmenter.update(joined, left) if joined or left else ():
            segment_of |= dict.fromkeys(segment.strokes, segment)
            region.update(segment.strokes)
        parts: set[Part] = set()
        while True:  # corrections can tie segments together, and cut through them
            parts |= {segment_of[key].strokes for key in region if key in segment_of}
            wider = layer.widen(self._corrections.tied_to("object", region.union(*parts)))
            if wider == region:
                break
            region = wider
        corrected = self._corrections.apply("object", sorted(parts))
        self._see([part for part in corrected if part not in self._sights], strokes)
        kept = set(corrected)
        for group in layer.holding(region):
            if group.strokes not in kept:
                self._sights.pop(group.strokes, None)
        layer.replace(region, [layer.same(part) or Group("object", part, (0, 0, 0, 0)) for part in corrected])
        beside = layer.holding(self._graph.neighbours[list(region & strokes.keys())].ravel().tolist())
        stale = kept.union(group.strokes for group in beside if group.category == "thing")
        layer.revise([self._describe(part, strokes) for part in sorted(stale)])

    def _marks_in_doubt(self) -> set[int]:
        """Drawing that new text beside it has turned into a mark, or back."""
        network, owner = self._kinds.network, self._layer.owner
        marks = (network.node("mark")[network.redone] > 0).tolist()
        pairs = zip(network.redone.tolist(), marks, strict=True)
        return {
            key for key, mark in pairs if key in self._segment_of and mark != (owner[key].category == "mark")
        }

    def _see(self, parts: list[Part], strokes: Mapping[int, Stroke]) -> None:
        if not parts:
            return
        distributions = self._knowledge.distributions(
            [[strokes[key].points for key in part] for part in parts]
        )
        for part, distribution in zip(parts, distributions, strict=True):
            shape = fit_shape(self._graph.samples.take(part, axis=0)) if len(part) <= 8 else None
            self._sights[part] = _Sight(self._namer.merged(distribution), shape)

    def _describe(self, part: Part, strokes: Mapping[int, Stroke]) -> Found:
        sight, segment, namer = self._sights[part], self._segment_of[part[0]], self._namer
        is_own = segment.strokes == part
        roles = np.mean([self._segment_of[key].roles or UNKNOWN_ROLES for key in part], axis=0)
        _, shape, connector, nameless = roles.tolist()
        mark = float(probability(self._kinds.network.node("mark").take(part)).mean())
        category: Category = "thing"
        first, geometry = None, None
        is_shape = sight.shape is not None and sight.shape.error < CLEAN_FIT + (LOOSE_FIT - CLEAN_FIT) * min(
            2 * max(shape, mark), 1
        )
        if mark > 0.5:
            category, first = "mark", ("ring" if sight.shape else "underline", mark)
        elif sight.shape is not None and is_shape and connector < 0.5:
            category, geometry = "shape", sight.shape.geometry
            first = sight.shape.name, max(shape, 1 - sight.shape.error / LOOSE_FIT, SURE)
        elif connector > 0.5 and len(part) <= MAX_DIAGRAM_STROKES:
            sight.connector = sight.connector or fit_connector([strokes[key].points for key in part])
            category, (name, geometry) = "connector", sight.connector
            first = name, connector
        alternatives: Alternatives = tuple(
            (canonical(word), chance) for word, chance in segment.alternatives if is_own
        )
        if first or not alternatives:
            around = self._layer.holding(self._graph.neighbours.take(part, axis=0).ravel().tolist())
            company = [self._sights[other.strokes].chances for other in around if other.strokes != part]
            alternatives = namer.best(namer.in_context(sight.chances, company) * (1 - nameless), first)
        best, confidence = alternatives[0] if alternatives else (None, 0.0)
        named = best if confidence >= SURE or segment.alternatives else None
        if given := self._corrections.name_of(part):
            named, confidence = given, 1.0
            alternatives = ((given, 1.0), *((other, 0.0) for other, _ in alternatives if other != given))[
                : len(alternatives)
            ]
        found = self._layer.owner[part[0]]
        ends = {} if category == "connector" else {"from_": None, "to": None}
        described = {"category": category, "name": named, "confidence": confidence, "geometry": geometry}
        return replace(found, box=self._graph.box(part), alternatives=alternatives, **described, **ends)
