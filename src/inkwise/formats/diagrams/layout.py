"""A page's shapes, words and wires, and where each wire lands."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import pairwise
from statistics import median

import numpy as np
import shapely

from inkwise.analysis import Analysis, Group
from inkwise.geometry.polylines import as_path
from inkwise.ink import TypedText, diagonal
from inkwise.stages.objects.fitting.plane import Path, as_rows, crossing, gaps_to
from inkwise.stages.objects.wiring import (
    JUNCTION_REACH,
    Landings,
    Route,
    Stop,
    Wire,
    land,
    net_of,
    routes_in,
    wires_of,
)


class Layout:
    """A stop's key is the index of its group, or its TypedText. A wire's owner is the index of its group."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        groups = dict(enumerate(analysis.groups))
        self.wires = [
            wire
            for index, group in groups.items()
            if group.category == "connector" and group.geometry
            for wire in wires_of(index, group.geometry)
        ]
        self.shapes = [
            index for index, group in groups.items() if group.category == "shape" and group.geometry
        ]
        reached = {
            index: self._reached(group) for index, group in groups.items() if group.category == "connector"
        }
        self.stops = {index: self._stop(index) for index in sorted({*self.shapes}.union(*reached.values()))}
        self.typed_labels, self.typed = self._typed()
        near_wires = shapely.STRtree([shapely.box(*wire.box) for wire in self.wires])
        near_typed = shapely.STRtree([shapely.box(*stop.box) for stop in self.typed])
        self.landings: dict[Wire, Landings] = {}
        for wire in self.wires:
            tips = shapely.multipoints(as_rows(wire.path[[0, -1]]))
            others = sorted(near_wires.query(tips, "dwithin", JUNCTION_REACH * wire.length))
            stops = [self.stops[index] for index in reached[wire.owner]]
            stops += [self.typed[number] for number in sorted(near_typed.query(tips, "dwithin", wire.length))]
            self.landings[wire] = land(wire, stops, [self.wires[number] for number in others])

    def routes(self) -> Iterator[tuple[list[Wire], list[Route]]]:
        """Each net, with its routes."""
        joined = defaultdict(list)
        for wire, landings in self.landings.items():
            for other in landings:
                if isinstance(other, Wire):
                    joined[wire].append(other)
                    joined[other].append(wire)
        seen: set[Wire] = set()
        for wire in self.wires:
            if wire not in seen:
                net = net_of(wire, joined.__getitem__)
                yield (
                    [member for member in net if member not in seen],
                    routes_in(net, self.landings.__getitem__),
                )
                seen.update(net)

    def docked(self, wire: Wire) -> Path:
        """The wire's path, with each end that nearly touches a shape or a wire brought exactly to it."""
        path = wire.path.copy()
        for end, landing in enumerate(self.landings[wire]):
            line = landing.path if isinstance(landing, Wire) else landing.outline if landing else None
            if landing and line is not None and "centre" not in wire.geometry:
                path[-end] = _docked(wire.tips[end], wire.heading(end), line, 0.05 * diagonal(landing.box))
        return path

    def _reached(self, connector: Group[int]) -> list[int]:
        return [index for index in (connector.from_, connector.to, *connector.targets) if index is not None]

    def _stop(self, index: int) -> Stop:
        group = self.analysis.groups[index]
        strokes = [self.analysis.page.strokes[number] for number in group.strokes]
        if group.type != "object":
            return Stop(index, group.box, letter=median(diagonal(stroke.box) for stroke in strokes))
        if group.category == "shape" and group.geometry:
            return Stop(index, group.box, outline=as_path(np.array(group.geometry["points"])))
        return Stop(index, group.box, ink=as_path(np.concatenate([stroke.points for stroke in strokes])))

    def _typed(self) -> tuple[dict[Hashable, list[TypedText]], list[Stop]]:
        """Typed text by the shape or connector that it labels, and the rest as stops."""
        labels, free = defaultdict(list), []
        shapes = shapely.STRtree([shapely.box(*self.stops[index].box) for index in self.shapes])
        wires = shapely.STRtree([shapely.linestrings(as_rows(wire.path)) for wire in self.wires])
        for inset in self.analysis.page.insets:
            if not isinstance(inset, TypedText) or not inset.text.strip():
                continue
            stop = Stop(inset, inset.box, letter=inset.size)
            middle = shapely.points(stop.centre.real, stop.centre.imag)
            around = [self.stops[self.shapes[number]] for number in shapes.query(middle)]
            beside = [
                self.wires[number] for number in wires.query(shapely.box(*inset.box), "dwithin", inset.size)
            ]
            beside = [wire for wire in beside if not any(land(wire, [stop], ()))]
            if around and (
                not beside or min(diagonal(each.box) for each in around) < 6 * diagonal(inset.box)
            ):
                labels[min(around, key=lambda each: diagonal(each.box)).key].append(inset)
            elif beside:
                labels[beside[0].owner].append(inset)
            else:
                free.append(stop)
        return labels, free


def _docked(tip: complex, heading: complex, line: Path, reach: float) -> complex:
    hits = []
    for a, b in pairwise(line.tolist()):
        hit = crossing(tip, heading, a, b - a)
        if hit is not None and 0 <= ((hit - a) / (b - a)).real <= 1 and ((hit - tip) / heading).real > -0.5:
            hits.append(hit)
    reach += 2 * gaps_to(np.array([tip]), line)[0]
    near = [hit for hit in hits if abs(hit - tip) < reach]
    return min(near, key=lambda hit: abs(hit - tip), default=tip)
