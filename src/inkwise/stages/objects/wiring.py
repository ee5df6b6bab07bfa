"""What connectors join, from their geometry alone.

Each path of a connector is a wire. A wire's end lands on a stop, or on another wire, or nowhere. Wires that
land on each other make a net, in which a route leads from every free end without a head to every one with.
"""

import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from inkwise.geometry.polylines import as_path
from inkwise.ink import Box, diagonal
from inkwise.stages.objects.fitting.paths import LEAST_CORNER
from inkwise.stages.objects.fitting.plane import Path, gaps_to, length, turn

MAX_NET = 16  # wires; more are a circuit or a grid, where no route means anything
JUNCTION_REACH = 0.3  # of the shorter wire
WORD_REACH = 3.0  # letters
WORD_HANDICAP = 3.0  # a word must be this many times nearer than a shape, or it is the connector's label


@dataclass(eq=False)
class Stop:
    """What a connector can end on: a shape with its `outline`, a thing with its `ink`, or else words."""

    key: Any
    box: Box
    outline: Path | None = None
    ink: Path | None = None
    letter: float = 0.0  # the size of the words' letters

    def gap(self, point: complex) -> float:
        if self.outline is not None:
            return float(gaps_to(np.array([point]), self.outline)[0])
        if self.ink is not None:
            return float(np.abs(self.ink - point).min())
        return abs(nearest_in(self.box, point) - point)

    @property
    def is_words(self) -> bool:
        return self.outline is None and self.ink is None

    @property
    def centre(self) -> complex:
        x0, y0, x1, y1 = self.box
        return complex(x0 + x1, y0 + y1) / 2


@dataclass(eq=False)
class Wire:
    owner: Any  # the connector
    geometry: Mapping[str, Any]

    @cached_property
    def path(self) -> Path:
        return as_path(np.array(self.geometry["points"]))

    @cached_property
    def length(self) -> float:
        return length(self.path)

    @cached_property
    def tips(self) -> tuple[complex, complex]:
        return complex(self.path[0]), complex(self.path[-1])

    @cached_property
    def box(self) -> Box:
        x, y = zip(*self.geometry["points"], strict=True)
        return min(x), min(y), max(x), max(y)

    @property
    def is_curved(self) -> bool:
        """Whether its points trace a curve, and are no corners."""
        steps = np.diff(self.path)
        return len(steps) > 2 and bool(
            np.median(np.abs(np.angle(steps[1:] * steps[:-1].conj()))) < LEAST_CORNER
        )

    def has_head(self, end: int) -> bool:
        return ("tail", "head")[end] in self.geometry

    def may_land_on(self, other: "Wire") -> bool:
        reach = JUNCTION_REACH * min(self.length, other.length)
        return any(abs(nearest_in(other.box, tip) - tip) < reach for tip in self.tips)

    def heading(self, end: int) -> complex:
        return complex(self.path[-1] - self.path[-2] if end else self.path[0] - self.path[1])


Landing: TypeAlias = Stop | Wire | None
Landings: TypeAlias = tuple[Landing, Landing]


class Terminal(NamedTuple):
    """A wire's end that is no junction."""

    wire: Wire
    end: int
    stop: Stop | None

    @property
    def has_head(self) -> bool:
        return self.wire.has_head(self.end)


class Route(NamedTuple):
    source: Terminal
    target: Terminal
    wires: list[Wire]  # from the one to the other


def wires_of(owner: Hashable, geometry: Mapping[str, Any]) -> list[Wire]:
    return [Wire(owner, part) for part in (geometry, *geometry.get("branches", ()))]


def nearest_in(box: Box, point: complex) -> complex:
    return complex(min(max(point.real, box[0]), box[2]), min(max(point.imag, box[1]), box[3]))


def is_inside(box: Box, point: complex) -> bool:
    return nearest_in(box, point) == point


def land(wire: Wire, stops: Sequence[Stop], others: Sequence[Wire]) -> Landings:
    """What the wire's start and its end are meant to touch."""
    choices = [_within_reach(wire, end, stops) for end in (0, 1)]
    # A short, straight arrow is near the same shape at both ends: the farther end takes its second choice.
    is_straight = abs(wire.tips[1] - wire.tips[0]) > 0.7 * wire.length
    if is_straight and choices[0] and choices[1] and choices[0][0][1] is choices[1][0][1]:
        del choices[choices[1][0][0] > choices[0][0][0]][0]
    ends: list[Landing] = []
    for end, ranked in enumerate(choices):
        stop = ranked[0][1] if ranked else None
        ends.append(_junction(wire, end, stop, others) or stop)
    if ends[0] is ends[1] and isinstance(ends[0], Wire):  # it runs beside that one
        return (choices[0][0][1] if choices[0] else None), (choices[1][0][1] if choices[1] else None)
    return ends[0], ends[1]


def _within_reach(wire: Wire, end: int, stops: Sequence[Stop]) -> list[tuple[float, Stop]]:
    """The stops that an end may be meant to touch, likeliest first."""
    tip, found = wire.tips[end], []
    for stop in stops:
        size, offset = diagonal(stop.box), nearest_in(stop.box, tip) - tip
        if stop.is_words:
            heading = wire.heading(end)
            is_ahead = turn(heading, stop.centre - tip) < 1.2 or (
                bool(offset) and turn(heading, offset) < 0.7
            )
            if is_ahead and abs(offset) < min(WORD_REACH * stop.letter, 1.5 * wire.length):
                found.append((WORD_HANDICAP * abs(offset) + stop.letter, stop))
            continue
        reach = min(0.8 * wire.length, 0.5 * size) + 0.1 * min(wire.length, size)
        if abs(offset) < reach and (gap := stop.gap(tip)) < reach:
            is_round_it = all(is_inside(stop.box, point) for point in wire.tips)
            if not is_round_it or gap < 0.15 * wire.length:
                found.append((gap, stop))
    return sorted(found, key=lambda pair: pair[0])


def _junction(wire: Wire, end: int, stop: Stop | None, others: Sequence[Wire]) -> Wire | None:
    """The wire that an end lands on, if that is much nearer than its stop."""
    tip, best = wire.tips[end], None
    to_stop = stop.gap(tip) if stop else math.inf
    least = 0.5 * to_stop
    for other in others:
        reach = min(least, JUNCTION_REACH * min(wire.length, other.length))
        if other is wire or abs(nearest_in(other.box, tip) - tip) >= reach:
            continue
        # Two that end side by side, equally short of a stop, both mean the stop.
        if stop and any(abs(each - tip) < to_stop and stop.gap(each) > 0.6 * to_stop for each in other.tips):
            continue
        if (gap := float(gaps_to(np.array([tip]), other.path)[0])) < reach:
            least, best = gap, other
    return best


def net_of(wire: Wire, joined: Callable[[Wire], Iterable[Wire]]) -> list[Wire]:
    """The wire and all that junctions lead to from it. It stops soon after there are more than MAX_NET."""
    net = [wire]
    for member in net:
        net += [other for other in dict.fromkeys(joined(member)) if other not in net]
        if len(net) > MAX_NET:
            break
    return net


def routes_in(net: Sequence[Wire], landings: Callable[[Wire], Landings]) -> list[Route]:
    """None in a net that is too large."""
    if len(net) > MAX_NET:
        return []
    terminals: list[Terminal] = []
    neighbours: dict[Wire, list[Wire]] = {wire: [] for wire in net}
    for wire in net:
        for end, landing in enumerate(landings(wire)):
            if not isinstance(landing, Wire):
                terminals.append(Terminal(wire, end, landing))
            elif landing in neighbours:
                neighbours[wire].append(landing)
                neighbours[landing].append(wire)
    sources = [terminal for terminal in terminals if not terminal.has_head]
    targets = [terminal for terminal in terminals if terminal.has_head]
    if len(terminals) > 1 and not (sources and targets):
        # Nothing shows a direction, so the net is a tree that hangs from its top.
        if len(terminals) > 2:
            terminals.sort(key=lambda terminal: (not terminal.stop, terminal.wire.tips[terminal.end].imag))
        sources, targets = terminals[:1], terminals[1:]
    routes = []
    for source in sources:
        ways = {source.wire: [source.wire]}
        for wire in (reached := [source.wire]):
            for other in neighbours[wire]:
                if other not in ways:
                    ways[other] = [*ways[wire], other]
                    reached.append(other)
        routes += [Route(source, target, ways[target.wire]) for target in targets if target.wire in ways]
    return routes
