"""Says what a group of drawing strokes is: its category, its name and its geometry.

There are three sources: what the networks make of its place on the page, how well a shape or a connector
fits it, and what the knowledge base recognises. It is a shape or a connector if the first two say so, in
that order. Otherwise it is a thing, and the third names it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import median

import numpy as np

from inkwise.analysis import Alternatives, Category
from inkwise.geometry.arrays import chunks
from inkwise.graph.clustering import Part
from inkwise.graph.network import probability
from inkwise.graph.regions import thinned
from inkwise.knowledge.aliases import canonical
from inkwise.stages.objects.drawings import Drawing, Drawings
from inkwise.stages.objects.fitting.outlines import RARE_NAMES
from inkwise.stages.objects.fitting.plane import Fit, Geometry
from inkwise.stages.objects.mending.pieces import holds
from inkwise.stages.objects.naming import SURE, Namer, namer_of
from inkwise.stages.objects.shapes import (
    CLOSED_LIMIT,
    CLOSED_NAMES,
    OPEN_NAMES,
    fit_named,
    is_plain_connector,
)
from inkwise.stages.protocols import KnowledgeBase, Segment
from inkwise.store.layers import Found
from inkwise.store.page import PageState

# The errors up to which an outline makes a shape.
TOOL_FIT = 0.045  # of a shape tool's stroke, which is exact: a cloud is no rough ellipse
CLEAN_FIT = 0.06  # anywhere
LOOSE_FIT = 0.18  # in a diagram
AMONG_NAMELESS = 0.3  # of the way from clean to loose, in a plot or a circuit: a wheel, but no gate
ALONE = 0.2  # and on an empty page
ROUGH_NODE = 0.135  # the error of a circle in one stroke, in a plot or a circuit
NEAT_TRAPEZOID = 0.1  # a rougher one round writing is a hasty box
LOOSE_CONNECTOR = 0.12  # the error at which ink in a connector's place is as likely something else
UNRECOGNISED = 0.2  # no name is likelier than this
SPECK = 1.0  # letters; drawing that is smaller, among writing, is more likely a slip than what it resembles


@dataclass(frozen=True, slots=True)
class _Recognised:
    """What comes from an object's strokes alone, and is kept while they stay."""

    drawing: Drawing
    chances: np.ndarray  # of each name


@dataclass(frozen=True, slots=True)
class _Setting:
    """What an object's place on the page makes likely, each from 0 to 1."""

    thing: float
    shape: float
    connector: float
    nameless: float  # part of a plot, a circuit or the like
    notes: float  # that it belongs with writing, and not in a scene
    is_speck: bool
    holds_writing: bool
    is_alone: bool


@dataclass(frozen=True, slots=True)
class _Form:
    """A name that does not come from the knowledge base."""

    category: Category
    name: str
    confidence: float
    geometry: Geometry | None = None


class Describer:
    def __init__(self, page: PageState, knowledge: KnowledgeBase, drawings: Drawings) -> None:
        self._page, self._knowledge, self._drawings = page, knowledge, drawings
        self._recognised: dict[Part, _Recognised] = page.objects.new_cache()

    @cached_property
    def _namer(self) -> Namer:
        return namer_of(tuple(self._knowledge.words))

    def recognise(self, parts: Iterable[Part]) -> None:
        """Asks the knowledge base about the parts that are new, many at a time."""
        for batch in chunks([part for part in parts if part not in self._recognised]):
            drawings = [self._drawings[part] for part in batch]
            ink = [[stroke.points for stroke in drawing.strokes] for drawing in drawings]
            for part, drawing, words in zip(batch, drawings, self._knowledge.distributions(ink), strict=True):
                self._recognised[part] = _Recognised(drawing, self._namer.merged(words))

    def describe(
        self, group: Found, segment: Segment, neighbours: Sequence[Found], given: str | None
    ) -> Found:
        """The group, described. It and its neighbours must be recognised. `given` is the user's name."""
        own, setting = self._recognised[group.strokes], self._setting(group, segment)
        others = [(self._recognised[other.strokes].chances, other.box) for other in neighbours]
        chances = self._namer.in_context(own.chances, group.box, others)
        looks_like = self._namer.names[int(chances.argmax())] if chances.max() >= UNRECOGNISED else None
        form = (
            _as_named(own.drawing, given)
            or _as_shape(own.drawing, setting, looks_like)
            or _as_connector(own.drawing, setting, looks_like)
        )
        alternatives = self._namer.best(
            chances * setting.thing, (form.name, form.confidence) if form else None
        )
        is_sure = bool(alternatives) and alternatives[0][1] >= SURE
        if given:
            alternatives, is_sure = _led_by(given, alternatives), True
        elif segment.alternatives and segment.strokes == group.strokes and not form:  # a method's own names
            alternatives = tuple((canonical(word), chance) for word, chance in segment.alternatives)
            is_sure = True
        name, confidence = alternatives[0] if alternatives else (None, 0.0)
        category = form.category if form else "thing"
        if group.category == "connector" != category:
            group = replace(group, from_=None, to=None, targets=())
        return replace(
            group,
            category=category,
            name=name if is_sure else None,
            confidence=confidence,
            alternatives=alternatives,
            geometry=form.geometry if form else None,
        )

    def _setting(self, group: Found, segment: Segment) -> _Setting:
        page, keys, drawing = self._page, thinned(group.strokes), self._recognised[group.strokes].drawing
        # The segmenter sees only the drawing. The stroke network sees the writing round it too.
        thing, shape, connector, nameless = segment.roles or (1.0, 0.0, 0.0, 0.0)
        among_text = float(probability(page.network.node("thing").take(keys)).mean())
        if drawing.is_tool_line:
            thing, shape, connector, nameless = 0.0, 0.0, 1.0, 0.0
        around = page.graph.around(keys)
        letters = [key for key in around if page.kinds.get(key) == "text"]
        is_among_writing = 2 * len(letters) > len(around)
        is_speck = is_among_writing and drawing.size < SPECK * median(
            page.outlines.sizes.take(letters).tolist()
        )
        inside = [key for key in letters if holds(drawing.box, page.strokes[key].box, 0)]
        # Either may doubt that it is a thing. Where there is writing, the one that sees it has a veto.
        thing = min((thing + among_text) / 1.6, 2 * among_text if letters else 1, 1)
        thing = 1.0 if drawing.is_tool_made and not drawing.is_tool_line else thing
        return _Setting(
            thing,
            shape,
            connector,
            nameless,
            1 - among_text,
            is_speck,
            len(inside) > 2,
            len(page.strokes) == len(group.strokes),
        )


def _as_named(drawing: Drawing, given: str | None) -> _Form | None:
    """The shape or the connector that the user has called it."""
    name = canonical(given or "").casefold()
    if name not in (*CLOSED_NAMES, *OPEN_NAMES):
        return None
    # To call a connector a line takes its head away, and leaves its bends.
    fit = fit_named(drawing.paths, "polyline" if name == "line" and drawing.winding > 1.25 else name)
    return _Form("shape" if name in CLOSED_NAMES else "connector", name, 1.0, fit.geometry) if fit else None


def _as_shape(drawing: Drawing, setting: _Setting, looks_like: str | None) -> _Form | None:
    """The more its setting is like a diagram, the rougher a shape may be."""
    looks_plain = looks_like is None or looks_like in CLOSED_NAMES
    diagram = min(max(2 * setting.shape, setting.notes, 0.6 * looks_plain), 1) * (1 - setting.nameless)
    diagram = max(
        diagram,
        AMONG_NAMELESS * setting.nameless,
        setting.holds_writing * setting.notes,
        ALONE * setting.is_alone,
    )
    if (diagram <= 0.1 and not drawing.is_tool_made) or setting.is_speck or (fit := drawing.outline) is None:
        return None
    limit = CLEAN_FIT + (LOOSE_FIT - CLEAN_FIT) * diagram * (1 if setting.connector < 0.5 else 0.3)
    if looks_like in RARE_NAMES and fit.name == "ellipse" and fit.error > CLEAN_FIT and setting.notes < 0.5:
        fit = fit_named(drawing.paths, looks_like) or fit  # a rough hexagon is a rough ellipse too
    if fit.name == "ellipse" and len(drawing.strokes) == 1:
        limit = max(limit, ROUGH_NODE * setting.nameless)
    if fit.name == "trapezoid" and fit.error > NEAT_TRAPEZOID and setting.holds_writing:
        boxes = (fit_named(drawing.paths, name) or fit for name in ("rectangle", "rounded rectangle"))
        fit = replace(min(boxes, key=lambda box: box.error), error=fit.error)
    if fit.name in RARE_NAMES:
        limit = CLEAN_FIT if setting.connector > 0.5 else min(limit, CLOSED_LIMIT)
        limit = LOOSE_FIT if fit.name == looks_like and setting.thing > 0.5 else limit
    if fit.error >= (TOOL_FIT if drawing.is_tool_made else limit):
        return None
    return _Form("shape", fit.name, max(setting.shape, 1 - (fit.error / LOOSE_FIT) ** 2, SURE), fit.geometry)


def _as_connector(drawing: Drawing, setting: _Setting, looks_like: str | None) -> _Form | None:
    """Whatever stands in a connector's place and is not too tangled, and a neat line or arrow anywhere."""
    is_in_place = setting.connector > 0.5
    may_be_neat = len(drawing.strokes) <= 4 and drawing.winding < 3
    may_be_neat &= len(drawing.strokes) == 1 or _may_be_bent(setting, looks_like)
    if setting.is_speck or not (is_in_place or may_be_neat) or (fit := drawing.connector) is None:
        return None
    confidence = setting.connector / (1 + (fit.error / LOOSE_CONNECTOR) ** 3)
    if _is_neat(fit, drawing, setting, looks_like):
        confidence = max(confidence, 0.9 - 8 * fit.error)
    elif not is_in_place:
        return None
    return _Form("connector", fit.name if fit.name in ("arrow", "arc") else "line", confidence, fit.geometry)


def _is_neat(fit: Fit, drawing: Drawing, setting: _Setting, looks_like: str | None) -> bool:
    if not is_plain_connector(fit):
        return False
    if fit.name in ("line", "arc") and len(drawing.strokes) == 1:
        return True
    return _may_be_bent(setting, looks_like)


def _may_be_bent(setting: _Setting, looks_like: str | None) -> bool:
    return looks_like in (None, "line") or setting.thing < 0.5  # a mountain is a polyline too


def _led_by(name: str, alternatives: Alternatives) -> Alternatives:
    rest = [(other, 0.0) for other, _ in alternatives if other != name]
    return ((name, 1.0), *rest[: len(alternatives) - 1])
