"""Scenes as a careful hand draws them: things touch, hold and hide one another, but their ink seldom crosses.

In `scenes.py` crossing ink gives most borders away. Here only what the things look like does.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import shapely

from inkwise.geometry.pen import Pen, fit, heading, rotation
from inkwise.geometry.polylines import offsets, resample_all
from inkwise.ink import Points
from inkwise.knowledge.themes import THEMES
from inkwise.training.generators.people import person
from inkwise.training.generators.scenes import doodle, ground, holder, in_one_hand, laboured, plain, visible
from inkwise.training.quickdraw import QuickDraw
from inkwise.training.sketch import Column, Role, Sketch

VESSELS = ("vase", "cup", "mug", "basket", "bucket", "bathtub", "canoe", "cake", "sink", "suitcase")
SEATS = ("chair", "chair", "bench", "couch", "bed", "table", "bicycle", "horse", "skateboard", "canoe")
WORN = ("hat", "hat", "hat", "helmet", "crown", "headphones", "umbrella")
UP, DOWN = np.array([0.0, -1.0]), np.array([0.0, 1.0])


def tableau(pen: Pen, doodles: QuickDraw) -> Sketch:
    """A scene about 1 high: a few large things, each with smaller ones on, in or by it."""
    stage = _Stage(pen, doodles)
    count = pen.pick((1, 1, 2, 2, 3, 3, 4))
    for _ in range(count):
        episode = pen.pick(
            (stage.furniture,) * 3 + (stage.somebody,) * 2 + (stage.anything,) * 4 + (stage.row,)
        )
        episode(pen.spread(0.55, 1.1) / count**0.5)
    if pen.chance(0.35):
        stage.row(pen.spread(0.18, 0.45))
    if pen.chance(0.17):
        stage.weather()
    if pen.chance(0.33):
        stage.backdrop()
    things = stage.things
    if pen.chance(0.3):  # the large things first
        things = sorted(things, key=lambda thing: _size(thing) < 0.25)
    elif pen.chance(0.15):
        things = [things[place] for place in pen.rng.permutation(len(things))]
    return in_one_hand(pen, _loosened(pen, Sketch.join(things))).united(Column.FIGURE)


class _Stage:
    """The things so far, in drawing order, and the ways to add more."""

    def __init__(self, pen: Pen, doodles: QuickDraw) -> None:
        self.things: list[Sketch] = []
        self._inks: list[Any] = []
        self._pen, self._doodles = pen, doodles
        self._staples, self._others = pen.pick(list(THEMES.values()))

    def furniture(self, size: float) -> None:
        pen, luck = self._pen, self._pen.rng.random()
        if luck < 0.2:
            host = self._stand(self._large(pen.pick(VESSELS)), size * 0.7)
            self._furnish(host, pen.count(1, 3), (self._behind, self._behind, self._on, self._in), 0.3, 0.9)
            return
        piece = _cabinet(pen) if luck < 0.55 else holder(pen, self._doodles)
        host = self._stand(piece, size * 1.3)
        ways = pen.pick(((self._on,), (self._in,), (self._in,), (self._in, self._on, self._behind)))
        self._furnish(host, pen.count(1, 5), ways, 0.14, 0.45)

    def somebody(self, size: float) -> None:
        pen = self._pen
        lines = fit(person(pen, self._doodles), (0, 0), 1)
        body = Sketch.drawing(lines, Role.THING, len(self._doodles.classes))
        if pen.chance(0.3):
            seat = self._stand(self._large(pen.pick(SEATS)), size * 0.8)
            host = self._add(pen.pick((self._on, self._behind))(body.moved((0, 0), size * 0.8), seat))
        else:
            host = self._stand(body, size)
        if pen.chance(0.3):
            low, high = self.things[host].take([0]).bounds()  # the head
            hat = self._small(pen.pick(WORN)) if pen.chance(0.7) else plain(pen)
            hat = hat.moved(
                (0, 0), np.diag([1, pen.between(0.5, 1)]) * (high - low)[0] * pen.between(0.9, 1.7)
            )
            self._add(hat.placed(((low[0] + high[0]) / 2, low[1]), (0.5, pen.between(0.5, 1))))
        self._furnish(host, pen.pick((0, 1, 1, 1, 2)), (self._held,), 0.13, 0.5)

    def anything(self, size: float) -> None:
        pen = self._pen
        host = self._stand(self._large(), size)
        ways = (self._in, self._behind, self._behind, *(self._on,) * 3, *(self._beside,) * 5)
        self._furnish(host, pen.pick((0, 0, 1, 1, 2)), ways, 0.16, 0.8)

    def row(self, size: float) -> None:
        """Several of a kind, each a thing of its own: side by side, in a heap or scattered."""
        pen, make = self._pen, self._maker()
        size *= pen.between(0.25, 0.7)
        first = last = self._stand(make(), size)
        way, gap = pen.pick((0, 0, 0, 1.57, None, None)), pen.pick((0.0, 0.1, 0.4, 1.2))
        for _ in range(pen.count(1, 3 if len(self.things[first]) > 3 else 6)):
            thing = make().moved((0, 0), size * pen.spread(0.7, 1.3))
            angle = pen.between(0, 6.3) if way is None else way + pen.rng.normal(0, 0.2)
            at = np.mean(self.things[last].bounds(), axis=0)
            last = self._add(self._slid(thing.placed(at), -heading(angle), size * gap * pen.between(0.2, 1)))

    def weather(self) -> None:
        """Many loose marks that are one thing: rain, snow, sand, wind, grass."""
        pen, (low, high) = self._pen, Sketch.join(self.things).bounds()
        size, style, slant = pen.spread(0.03, 0.14), pen.count(0, 4), heading(pen.between(1.2, 1.9))
        patch = (high - low + 0.3) * (pen.between(0.3, 1), pen.spread(0.05, 0.8))
        corner = low - 0.15 + (high - low + 0.3 - patch) * (pen.rng.random(), pen.pick((0, 1, 1.2)))
        spots = corner + patch * pen.rng.random((pen.count(4, 18), 2))
        along = np.linspace(0, 1, 16)
        marks = (
            lambda: pen.line((0, 0), slant * size),
            lambda: pen.dot((0, 0), size * 0.08),
            lambda: np.column_stack([along * 2, np.sin(along * pen.between(4, 12)) * 0.15]) * size,
            lambda: pen.scribble((0, 0), (size, size * 0.6)),
            lambda: pen.line((0, 0), pen.near(UP * size * 0.6, size * 0.15)),
        )
        order = np.lexsort((spots[:, 0], spots[:, 1] // pen.between(0.1, 0.5)))
        lines = [marks[style]() * pen.spread(0.7, 1.3) + spot for spot in spots[order]]
        self._add(Sketch.drawing(lines, Role.THING))

    def backdrop(self) -> None:
        """Ground, water, hills or walls, which pass behind what is there."""
        pen, (low, high) = self._pen, Sketch.join(self.things).bounds()
        width, style = (high - low)[0] * pen.between(1, 1.4), pen.count(0, 4)
        if style == 0:
            walls = pen.rectangle(low - pen.spread(0.02, 0.2), high + pen.spread(0.02, 0.2))
            back = Sketch.drawing(walls, Role.THING)
        elif style == 1:
            edge, step = ground(pen, width).lines[0], pen.between(0.04, 0.12)
            ripples = [
                edge[pen.count(0, 25) : pen.count(60, 90)] + DOWN * step * n for n in range(pen.count(2, 5))
            ]
            back = Sketch.drawing([pen.wobble(line, 0.008) for line in ripples], Role.THING)
        else:
            back = ground(pen, width)
        if style:
            back = back.placed(
                ((low[0] + high[0]) / 2, high[1] - pen.pick((0, 0, 0.2, 0.7)) * pen.rng.random()), (0.5, 0)
            )
        if pen.chance(0.6):
            self.things.insert(0, back)
        else:
            self.things.append(_hidden(back, shapely.union_all(shapely.convex_hull(self._inks))))

    def _large(self, name: str | None = None) -> Sketch:
        pen = self._pen
        name = name or (None if pen.chance(0.3) else pen.pick(pen.pick((self._staples, self._others))))
        thing = max((doodle(pen, self._doodles, name) for _ in range(pen.pick((1, 2, 3)))), key=len)
        lines = laboured(pen, thing.lines) if pen.chance(0.25) else thing.lines
        return Sketch.drawing(
            _detailed(pen, lines) if pen.chance(0.3) else lines, Role.THING, thing.labels[0, Column.NAME]
        )

    def _small(self, name: str | None) -> Sketch:
        """Small things get little detail."""
        pen = self._pen
        thing = doodle(pen, self._doodles, name, simple=pen.chance(0.3))
        if pen.chance(0.2):
            sizes = np.array([np.ptp(line, axis=0).max() for line in thing.lines])
            thing = thing.take(np.flatnonzero(sizes >= min(pen.between(0.15, 0.4), sizes.max())))
        return thing

    def _maker(self) -> Callable[[], Sketch]:
        """Makes small things of one kind: other drawings of it, or the same drawing done again."""
        pen = self._pen
        name = None if pen.chance(0.4) else pen.pick(pen.pick((self._staples, self._others, self._others)))
        make = partial(pen.pick((plain, _trinket)), pen) if pen.chance(0.25) else partial(self._small, name)
        if make.func == self._small and name and pen.chance(0.5):
            return make
        model = make()
        lines = resample_all(model.lines, 32)

        def again() -> Sketch:
            matrix = rotation(pen.rng.normal(0, 0.12)) * np.exp(pen.rng.normal(0, 0.15, 2))
            return Sketch([pen.wobble(line, 0.03) @ matrix for line in lines], model.labels).united(
                Column.OBJECT
            )

        return again

    def _furnish(
        self,
        host: int,
        count: int,
        ways: tuple[Callable[[Sketch, int], Sketch], ...],
        least: float,
        most: float,
    ) -> None:
        pen = self._pen
        for number in range(count):
            if not number or pen.chance(0.6):
                make, way, size = (
                    self._maker(),
                    pen.pick(ways),
                    _size(self.things[host]) * pen.spread(least, most),
                )
            added = self._add(way(make().moved((0, 0), size), host))
            if pen.chance(0.15) and size > 0.12:  # a plate on a table, and food on the plate
                inner = pen.pick((self._in, self._on, self._behind))
                self._add(inner(self._maker()().moved((0, 0), size * pen.between(0.35, 0.8)), added))
        if count and pen.chance(0.15):  # the host is drawn last, round what it holds
            fronts = shapely.union_all(shapely.convex_hull(self._inks[host + 1 :]))
            self.things.append(_hidden(self.things.pop(host), fronts))
            self._inks.append(self._inks.pop(host))

    def _add(self, thing: Sketch) -> int:
        self.things.append(thing)
        self._inks.append(_ink(thing))
        return len(self.things) - 1

    def _stand(self, thing: Sketch, size: float) -> int:
        """Adds a thing beside all that is there."""
        pen = self._pen
        thing = thing.moved((0, 0), size * np.diag(np.exp(pen.rng.normal(0, 0.15, 2))))
        if self.things:
            low, high = Sketch.join(self.things).bounds()
            angle = pen.between(0, 6.3) if pen.chance(0.4) else pen.pick((0, np.pi, np.pi))
            thing = thing.placed(
                (pen.between(low[0], high[0]), high[1] - abs(pen.rng.normal(0, 0.15))), (0.5, 1)
            )
            thing = self._slid(thing, heading(angle), pen.pick((0, 0.03, 0.1, 0.3)) * pen.rng.random())
        return self._add(thing)

    def _slid(self, thing: Sketch, way: Points, gap: float, towards: int | None = None) -> Sketch:
        """Brought along `way` from afar until it is `gap` from other ink, but no further than where it is."""
        others = self._inks if towards is None else [self._inks[towards]]
        ink, away = _ink(thing), 2.0
        for _ in range(7):
            spare = shapely.distance(shapely.transform(ink, (-way * away).__add__), others).min() - gap
            away = max(away - spare, 0)
            if spare < 0.002 or not away:
                break
        return thing.moved(-way * away)

    def _clear(self, tries: Callable[[int], Sketch], host: int | None, count: int) -> Sketch:
        """The first try that crosses no ink but the host's, or else the last."""
        others = [ink for place, ink in enumerate(self._inks) if place != host]
        for number in range(count):
            thing = tries(number)
            if not shapely.intersects(_ink(thing), others).any():
                break
        return thing

    def _on(self, thing: Sketch, host: int) -> Sketch:
        pen, (low, high) = self._pen, self.things[host].bounds()
        sunk = DOWN * np.ptp(thing.bounds(), axis=0)[1] * pen.pick((0, 0, 0.1, 0.5)) * pen.rng.random()

        def dropped(_: int) -> Sketch:
            at = low + (high - low) * (pen.between(0.1, 0.9), 0.7)
            return self._slid(thing.placed(at, (0.5, 1)), DOWN, 0, host).moved(sunk)

        return self._clear(dropped, host, 3)

    def _in(self, thing: Sketch, host: int) -> Sketch:
        pen, (low, high) = self._pen, self.things[host].bounds()

        def tried(number: int) -> Sketch:
            smaller, share = thing.moved((0, 0), 0.95**number), pen.rng.uniform(0.08, (0.92, 0.7))
            return smaller.placed(low + (high - low) * share, share)

        return self._clear(tried, None, 8)

    def _behind(self, thing: Sketch, host: int) -> Sketch:
        """Sticking out of the host, or standing behind it."""
        pen, (low, high) = self._pen, self.things[host].bounds()

        def tried(_: int) -> Sketch:
            at = low + (high - low) * (pen.between(0.15, 0.85), pen.between(0, 0.2))
            return thing.moved((0, 0), rotation(pen.rng.normal(0, 0.2))).placed(
                at, (0.5, pen.between(0.55, 0.9))
            )

        return _hidden(self._clear(tried, host, 3), shapely.convex_hull(self._inks[host]))

    def _beside(self, thing: Sketch, host: int) -> Sketch:
        pen, (low, high) = self._pen, self.things[host].bounds()
        at = (low[0] + high[0]) / 2, high[1] - pen.pick((0, 0, 1)) * pen.rng.random() * (high - low)[1]
        gap = pen.pick((0, 0.02, 0.08)) * pen.rng.random()
        return self._slid(thing.placed(at, (0.5, 1)), np.array([pen.sign(), 0]), gap)

    def _held(self, thing: Sketch, host: int) -> Sketch:
        pen, side, body = self._pen, self._pen.sign(), self.things[host]
        low, high = body.bounds()
        points = np.concatenate(body.lines)
        at_arms = np.abs((points[:, 1] - low[1]) / (high - low + 1e-9)[1] - 0.45) < 0.25
        hand = points[np.argmax(side * points[:, 0] + 9 * at_arms)]
        thing = thing.moved((0, 0), rotation(pen.rng.normal(0, 0.4)))
        return thing.placed(hand, (0.5 - side * pen.between(0, 0.55), pen.between(0.1, 1)))


def _size(thing: Sketch) -> float:
    return float(np.ptp(thing.bounds(), axis=0).max())


def _ink(thing: Sketch) -> Any:
    lines = [
        line[:: len(line) // 24 + 1] if len(line) > 1 else line.repeat(2, axis=0) for line in thing.lines
    ]
    starts = offsets([len(line) for line in lines])
    parts = shapely.linestrings(np.concatenate(lines), indices=np.arange(len(lines)).repeat(np.diff(starts)))
    return shapely.multilinestrings(parts)


def _hidden(thing: Sketch, front: Any) -> Sketch:
    """What shows of the thing round that region, or all of it if little would."""
    dense = resample_all(thing.lines, 48)
    shown = ~shapely.contains_xy(front, dense[..., 0], dense[..., 1])
    pieces = [piece for line, flags in zip(dense, shown, strict=True) for piece in visible(line, flags)]
    if shown.mean() < 0.4 or not pieces:
        return thing
    return Sketch(pieces, np.repeat(thing.labels[:1], len(pieces), axis=0))


def _cabinet(pen: Pen) -> Sketch:
    """A table, counter, shelf, tray or screen, of straight lines."""
    depth, height, lean = pen.between(0.12, 0.7), pen.between(0.15, 0.5), pen.pick((0, 0, 0.1, 0.2))
    top = np.array([(lean - 0.5, -depth), (-0.5, 0), (0.5, 0), (0.5 + lean * pen.sign(), -depth)])
    lines, drop, style = pen.polygon(top), DOWN * height, pen.count(0, 5)
    if style == 0:
        lines += [pen.path([top[1], top[1] + drop, top[2] + drop, top[2]])]
        lines += [pen.line((x, 0), (x, height)) for x in np.linspace(-0.5, 0.5, pen.count(2, 5))[1:-1]]
    elif style == 1:
        shares = np.linspace(0, 1, pen.count(2, 5))[1:-1]
        lines += [pen.line(top[0] + (top[1] - top[0]) * s, top[3] + (top[2] - top[3]) * s) for s in shares]
    elif style <= 4:
        thick = np.array([pen.between(0.03, 0.07), 0])
        for corner in top[1 : pen.pick((3, 3, 4))]:
            leg = np.array([corner, corner + drop, corner + drop + thick, corner + thick])
            sides = [leg[:2], leg[:1:-1]] if style == 2 else [leg] if style == 3 else [leg[:2]]
            lines += map(pen.path, sides)
    return Sketch.drawing(fit(lines, (0, 0), 1), Role.THING)


def _trinket(pen: Pen) -> Sketch:
    """An outline with a few marks in or on it: a book, a phone, a fruit, a bush, a parcel."""
    half = np.array([0.5, pen.spread(0.1, 0.5)])[:: pen.sign()]
    if pen.chance(0.45):
        lines = pen.rectangle(-half, half)
    else:
        ring = resample_all([pen.ellipse((0, 0), half[0], half[1])], 64)[0]
        bumps = np.abs(np.sin(np.linspace(0, np.pi * pen.count(4, 10), 64)))[:, None]
        lines = [pen.wobble(ring * (1 + bumps * pen.pick((0, 0, 0.3))), 0.03)]
    style = pen.count(0, 5)
    if style == 0:
        rows = np.linspace(-0.7, 0.7, pen.count(3, 6))[1:-1]
        lines += [pen.line(half * (-0.6, y), half * (0.6, y)) for y in rows]
    elif style == 1:
        lines += [pen.dot(half * pen.rng.uniform(-0.6, 0.6, 2), 0.05) for _ in range(pen.count(1, 5))]
    elif style == 2:
        lines += [pen.line(half * UP, half * UP + pen.near(UP * pen.sign() * 0.4, 0.15))]
    return Sketch.drawing(fit(lines, (0, 0), 1), Role.THING)


def _detailed(pen: Pen, lines: list[Points]) -> list[Points]:
    """With what a doodler in a hurry leaves out: windows, spots, shading, a second outline."""
    largest = max(lines, key=lambda line: np.ptp(line, axis=0).prod())
    low, extent, style = largest.min(axis=0), np.ptp(largest, axis=0), pen.count(0, 3)
    if style == 0:
        columns, rows = pen.count(1, 3), pen.count(1, 3)
        half, has_bars = extent / (columns + 1, rows + 1) * pen.between(0.2, 0.35), pen.chance(0.4)
        added = []
        for cell in np.ndindex(rows, columns):
            at = low + extent * np.add(cell[::-1], 1) / (columns + 1, rows + 1)
            added += pen.rectangle(at - half, at + half)
            added += [pen.line(at - half * way, at + half * way) for way in np.eye(2) if has_bars]
    elif style == 1:
        spots, radius = low + extent * pen.rng.uniform(0.2, 0.8, (pen.count(2, 8), 2)), pen.spread(0.01, 0.04)
        added = [pen.dot(spot, radius) for spot in spots]
    elif style == 2:
        corners = low + extent * pen.rng.uniform(0.05, 0.6, (pen.count(1, 3), 2))
        added = [pen.scribble(corner, corner + extent * pen.rng.uniform(0.15, 0.4, 2)) for corner in corners]
    else:
        middle = low + extent / 2
        added = [pen.wobble((largest - middle) * pen.between(0.75, 0.93) + middle, 0.01)]
    return lines + added


def _loosened(pen: Pen, sketch: Sketch) -> Sketch:
    """Each stroke a little off and more or less rounded, so that style does not give its doodle away."""
    dense = resample_all(sketch.lines, 64)
    for _ in range(2):
        rounded = pen.rng.random((len(dense), 1, 1)) < 0.4
        dense[:, 2:-2] += rounded * (dense[:, :-4] + dense[:, 4:] - 2 * dense[:, 2:-2]) / 4
    middles = dense.mean(axis=1, keepdims=True)
    warps = np.eye(2) + pen.rng.normal(0, 0.025, (len(dense), 2, 2))
    dense = (dense - middles) @ warps + middles + pen.rng.normal(0, pen.between(0, 0.004), middles.shape)
    return Sketch(list(dense), sketch.labels)
