"""What each connector joins, and which shape or connector a block of text labels."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

import numpy as np
import shapely

from inkwise.geometry.arrays import as_keys
from inkwise.geometry.polylines import as_path
from inkwise.graph.regions import thinned
from inkwise.ink import diagonal
from inkwise.stages.objects.wiring import (
    Landings,
    Route,
    Stop,
    Terminal,
    Wire,
    is_inside,
    land,
    net_of,
    routes_in,
    wires_of,
)
from inkwise.store.layers import Found, Link, link_to
from inkwise.store.page import Edit, PageState

MAX_LABEL_STROKES = 400
MAX_TAG_STROKES = 40  # beside a connector
SNUG = 6  # a shape that is more times larger than a block may be round it by chance


def update_links(page: PageState, edit: Edit) -> None:
    """Redoes the links of whatever stands beside an object or a block that changed."""
    objects, blocks, graph = page.objects, page.blocks, page.graph
    if not objects.first_of and not objects.lost:
        return
    near = set(blocks.found)
    if changed := objects.changed() | blocks.changed():
        near.update(g.strokes[0] for layer in (objects, blocks) for g in layer.linking_to(changed))
        near.update(graph.readers(as_keys(changed)).tolist(), graph.beside(changed))
    surroundings = _Surroundings(page, near)
    before = [group for group in objects.holding(near) if group.category == "connector"]
    after = surroundings.joined(before)
    # Words that a connector has come to end on, or ceased to, may be its label no longer, or again.
    ends = [link for group in (*before, *after) for link in _ends_of(group) if link.type == "block"]
    objects.revise(after)
    labels = blocks.holding(near.union(link.stroke for link in ends))
    labelled = [
        (block, surroundings.labelled_by(block))
        for block in labels
        if len(block.strokes) <= MAX_LABEL_STROKES
    ]
    blocks.revise([replace(block, label_of=target) for block, target in labelled if target != block.label_of])


def _ends_of(connector: Found) -> list[Link]:
    return [link for link in (connector.from_, connector.to, *connector.targets) if link]


class _Surroundings:
    """What stands beside what, worked out as far as one edit needs."""

    def __init__(self, page: PageState, near: set[int]) -> None:
        self._page = page
        self._seen_by: dict[int, list[int]] = defaultdict(list)
        self._surveyed: set[int] = set()
        self._stops: dict[Link, Stop] = {}
        self._wires: dict[Link, list[Wire]] = {}
        self._beside: dict[Link, set[int]] = {}
        self._landings: dict[Wire, Landings] = {}
        self._survey([*page.objects.holding(near), *page.blocks.holding(near)])

    def joined(self, connectors: Sequence[Found]) -> list[Found]:
        """The connectors, and all others in their nets, with what they lead from and to."""
        routes: dict[Wire, list[Route]] = {}
        owners = list(dict.fromkeys(map(link_to, connectors)))
        for owner in owners:
            for wire in self._wires_of(self._group(owner)):
                if wire not in routes:
                    net = net_of(wire, self._joined_to)
                    found = routes_in(net, self._land)
                    routes |= {member: [route for route in found if member in route.wires] for member in net}
                    if found:
                        owners += {member.owner for member in net}.difference(owners) if len(net) > 1 else ()
        return [self._linked(self._group(owner), routes) for owner in owners]

    def labelled_by(self, block: Found) -> Link | None:
        """The shape that fits round the block, or else a connector close by, or else any shape round it."""
        if not (others := self._objects_beside(block)):
            return None
        shape = self._shape_round(block)
        if shape and diagonal(shape.box) < SNUG * diagonal(block.box):
            return link_to(shape)
        connectors = [other for other in others if other.category == "connector"]
        if any(link_to(block) in _ends_of(connector) for connector in connectors):
            return None
        if connectors and len(block.strokes) <= MAX_TAG_STROKES:
            gap, nearest = min((self._gap(block, connector), link_to(connector)) for connector in connectors)
            if gap < 2 * self._stop(block).letter:
                return nearest
        return link_to(shape) if shape else None

    def _linked(self, connector: Found, routes: dict[Wire, list[Route]]) -> Found:
        wires = self._wires_of(connector)
        passing = [route for wire in wires for route in routes[wire]]
        passing.sort(key=lambda route: not (route.source.stop and route.target.stop))
        if len(wires) > 1 and passing:
            start, end = passing[0].source.stop, passing[0].target.stop
        else:
            start, end = (self._leads_to(wires[0], end, passing) for end in (0, 1))
        reached = (
            [each.stop.key for route in passing for each in route[:2] if each.stop] if len(wires) > 1 else []
        )
        from_, to = (stop.key if stop else None for stop in (start, end))
        others = tuple(link for link in dict.fromkeys(reached) if link not in (from_, to))
        return replace(connector, from_=from_, to=to, targets=others)

    def _leads_to(self, wire: Wire, end: int, routes: Sequence[Route]) -> Stop | None:
        """The stop at that end, or the first that it leads to by a junction."""
        if not isinstance(landing := self._land(wire)[end], Wire):
            return landing
        for route in routes:
            place = route.wires.index(wire)
            beyond: Terminal = route.source if landing in route.wires[:place] else route.target
            if landing in route.wires:
                return beyond.stop
        return None

    def _joined_to(self, wire: Wire) -> list[Wire]:
        own = [landing for landing in self._land(wire) if isinstance(landing, Wire)]
        return own + [
            other
            for other in self._wires_beside(wire)
            if other.may_land_on(wire) and wire in self._land(other)
        ]

    def _land(self, wire: Wire) -> Landings:
        if wire not in self._landings:
            connector = self._group(wire.owner)
            stops = [other for other in self._objects_beside(connector) if _is_stop(other)]
            blocks = self._page.blocks.holding(sorted(self._strokes_beside(connector)))
            stops += [block for block in blocks if self._is_bare(block, wire)]
            self._landings[wire] = land(wire, list(map(self._stop, stops)), self._wires_beside(wire))
        return self._landings[wire]

    def _is_bare(self, block: Found, wire: Wire) -> bool:
        """Whether no shape stands for the block, as the wire sees it."""
        shape = self._shape_round(block)
        return shape is None or all(is_inside(shape.box, tip) for tip in wire.tips)

    def _shape_round(self, block: Found) -> Found | None:
        centre = self._stop(block).centre
        shapes = [
            other
            for other in self._objects_beside(block)
            if other.category == "shape"
            and other.geometry
            and is_inside(other.box, centre)
            and diagonal(other.box) > 0.8 * diagonal(block.box)
            and shapely.contains_xy(shapely.polygons(other.geometry["points"]), centre.real, centre.imag)
        ]
        return min(shapes, key=lambda shape: diagonal(shape.box), default=None)

    def _gap(self, block: Found, connector: Found) -> float:
        low, high = np.array(block.box[:2]), np.array(block.box[2:])
        ink = self._page.outlines.samples.take(connector.strokes, axis=0)
        return float(np.hypot(*np.maximum(low - ink, ink - high).clip(0).T).min())

    def _stop(self, group: Found) -> Stop:
        if (link := link_to(group)) not in self._stops:
            stop = self._stops[link] = Stop(link, group.box)
            outlines, keys = self._page.outlines, thinned(group.strokes)
            if group.type == "block":
                stop.letter = median(outlines.sizes.take(keys).tolist())
            elif group.category == "shape" and group.geometry:
                stop.outline = as_path(np.array(group.geometry["points"]))
            else:
                stop.ink = as_path(outlines.samples.take(keys, axis=0)).ravel()
        return self._stops[link]

    def _wires_of(self, connector: Found) -> list[Wire]:
        if (link := link_to(connector)) not in self._wires:
            assert connector.geometry is not None
            self._wires[link] = wires_of(link, connector.geometry)
        return self._wires[link]

    def _wires_beside(self, wire: Wire) -> list[Wire]:
        own = self._group(wire.owner)
        connectors = [own, *(other for other in self._objects_beside(own) if other.category == "connector")]
        return [other for connector in connectors for other in self._wires_of(connector) if other is not wire]

    def _group(self, link: Link) -> Found:
        return self._page.layers[link.type][link.stroke]

    def _objects_beside(self, group: Found) -> list[Found]:
        objects = self._page.objects
        keys = sorted(objects.first_of.keys() & self._strokes_beside(group))
        return [other for other in objects.holding(keys) if other.strokes[0] != group.strokes[0]]

    def _strokes_beside(self, group: Found) -> set[int]:
        """A large shape is seldom among a letter's nearest strokes, but the letter is among the shape's."""
        if (link := link_to(group)) not in self._beside:
            self._survey([group])
            seeing = (self._seen_by[key] for key in self._seen_by.keys() & group.strokes)
            self._beside[link] = set(self._page.graph.around(group.strokes)).union(*seeing)
        return self._beside[link]

    def _survey(self, groups: Sequence[Found]) -> None:
        """Notes the strokes of drawing that have one of the groups' strokes as a neighbour."""
        graph, keys = self._page.graph, {key for group in groups for key in group.strokes} - self._surveyed
        if not keys:
            return
        self._surveyed |= keys
        for reader in self._page.objects.first_of.keys() & graph.readers(as_keys(keys)).tolist():
            for key in keys.intersection(graph.neighbours[reader].tolist()):
                self._seen_by[key].append(reader)


def _is_stop(group: Found) -> bool:
    return group.category in ("shape", "thing") or group.name == "ring"
