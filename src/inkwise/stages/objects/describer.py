"""Says what a group of drawing strokes is: its category, its name and its geometry."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from inkwise.analysis import Alternatives, Category
from inkwise.geometry.arrays import chunks
from inkwise.graph.clustering import Part
from inkwise.graph.network import GraphNetwork, probability
from inkwise.graph.regions import thinned
from inkwise.ink import Stroke, diagonal
from inkwise.knowledge.aliases import canonical
from inkwise.stages.objects.connectors import fit_connector
from inkwise.stages.objects.naming import SURE, Namer, namer_of
from inkwise.stages.objects.shapes import Shape, fit_shape
from inkwise.stages.protocols import KnowledgeBase, Segment
from inkwise.store.layers import Found

MAX_SHAPE_STROKES = 10
MAX_CONNECTOR_STROKES = 40
CLEAN_FIT = 0.035  # ink this near to a shape is one anywhere
LOOSE_FIT = 0.16  # and this near, where the surroundings say diagram
AMONG_NAMELESS = 0.3  # of the way from one to the other, in a plot or a circuit: a wheel, but no gate
SHAPE_NAMES = ("rectangle", "ellipse", "triangle")  # those that the recogniser knows too
POLYGONS = ("hexagon", "octagon")  # an ellipse fits them too
TOOL_GAP = 0.02  # of its size, between the ends of a closed shape
UNKNOWN_ROLES = (1.0, 0.0, 0.0, 0.0)
CONNECTOR_ROLES = (0.0, 0.0, 1.0, 0.0)


@dataclass(slots=True)
class _Sight:
    """What is worked out from an object's strokes alone, when first needed, and kept while they stay."""

    chances: np.ndarray
    lines: list[np.ndarray]
    is_tool_line: bool
    fits: dict[str, Any]


def _is_tool_line(part: Part, strokes: Mapping[int, Stroke]) -> bool:
    """Whether it is one open stroke of a shape tool, which is a connector whatever stands round it."""
    stroke = strokes[part[0]]
    if len(part) > 1 or not stroke.is_shape:
        return False
    return math.dist(stroke.points[0], stroke.points[-1]) > TOOL_GAP * diagonal(stroke.box)


class Describer:
    def __init__(self, network: GraphNetwork, knowledge: KnowledgeBase, cache: dict[Part, _Sight]) -> None:
        self._network, self._knowledge = network, knowledge
        self._sights = cache  # the store drops an entry when its object goes or moves

    @cached_property
    def _namer(self) -> Namer:
        return namer_of(tuple(self._knowledge.words))

    def see(self, parts: Iterable[Part], strokes: Mapping[int, Stroke]) -> None:
        """Asks the knowledge base about the parts that are new, many at a time."""
        for unseen in chunks([part for part in parts if part not in self._sights]):
            drawings = [[strokes[key].points for key in thinned(part)] for part in unseen]
            for part, lines, words in zip(
                unseen, drawings, self._knowledge.distributions(drawings), strict=True
            ):
                self._sights[part] = _Sight(
                    self._namer.merged(words), lines, _is_tool_line(part, strokes), {}
                )

    def describe(self, group: Found, segment: Segment, company: Sequence[Found], given: str | None) -> Found:
        """The group, which must have been seen, described in its `company`. `given` is the user's name."""
        part, namer = group.strokes, self._namer
        sight = self._sights[part]
        roles = CONNECTOR_ROLES if sight.is_tool_line else segment.roles or UNKNOWN_ROLES
        _, shape, connector, nameless = roles
        heads = probability(self._network.nodes.take(thinned(part), axis=0))
        among_text = dict(
            zip(self._network.facts["nodes"], (heads.sum(axis=0) / len(heads)).tolist(), strict=True)
        )
        others = [(self._sights[other.strokes].chances, other.box) for other in company]
        chances = namer.in_context(sight.chances, group.box, others)
        # Either network may doubt that this is a thing at all; only one sees the handwriting round it.
        thing = max(1 - nameless - shape - connector + among_text["thing"], 0) / 2
        looks_plain = namer.names[int(chances.argmax())] in SHAPE_NAMES or chances.max() < 0.2
        diagram = min(2 * max(shape, (1 - among_text["thing"]) / 2, 0.3 * looks_plain), 1) * (1 - nameless)
        diagram = max(diagram, AMONG_NAMELESS * nameless)
        is_polygon = sight.chances.max() > SURE and namer.names[int(sight.chances.argmax())] in POLYGONS
        fitted = self._shape(part) if diagram > 0.1 and not is_polygon else None
        fitted = fitted if fitted and fitted.error < LOOSE_FIT else None
        category: Category = "thing"
        first, geometry = None, None
        if among_text["mark"] > 0.5:
            category, first = "mark", ("ring" if fitted else "underline", among_text["mark"])
        elif fitted and fitted.error < CLEAN_FIT + (LOOSE_FIT - CLEAN_FIT) * diagram * (connector < 0.5):
            category, geometry = "shape", fitted.geometry
            first = fitted.name, max(shape, 1 - (fitted.error / LOOSE_FIT) ** 2, SURE)
        elif connector > 0.5 and len(part) <= MAX_CONNECTOR_STROKES:
            if "connector" not in sight.fits:
                sight.fits["connector"] = fit_connector(sight.lines)
            category, (name, geometry) = "connector", sight.fits["connector"]
            first = name, connector
        alternatives: Alternatives = namer.best(chances * min(thing / 0.8, 1), first)
        is_sure = bool(alternatives) and alternatives[0][1] >= SURE
        if segment.alternatives and segment.strokes == part and not first:
            alternatives = tuple((canonical(word), chance) for word, chance in segment.alternatives)
            is_sure = True
        if given:
            rest = [(other, 0.0) for other, _ in alternatives if other != given]
            alternatives, is_sure = ((given, 1.0), *rest[: len(alternatives) - 1]), True
        best, confidence = alternatives[0] if alternatives else (None, 0.0)
        if category != "connector" and group.category == "connector":
            group = replace(group, from_=None, to=None)
        return replace(
            group,
            category=category,
            name=best if is_sure else None,
            confidence=confidence,
            alternatives=alternatives,
            geometry=geometry,
        )

    def _shape(self, part: Part) -> Shape | None:
        fits = self._sights[part].fits
        if "shape" not in fits and len(part) <= MAX_SHAPE_STROKES:
            fits["shape"] = fit_shape(self._network.graph.outlines.samples.take(part, axis=0))
        return fits.get("shape")
