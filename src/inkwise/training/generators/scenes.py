"""Scenes of real doodles: beside, on, in and behind one another, in rows, and on the ground."""

import numpy as np

from inkwise.geometry.polylines import bounds, resample
from inkwise.ink import Points
from inkwise.knowledge.themes import THEMES
from inkwise.training.generators.pen import Pen, fit, rotation
from inkwise.training.generators.people import person
from inkwise.training.quickdraw import QuickDraw
from inkwise.training.sketch import Column, Role, Sketch

SURFACES = ("table", "table", "bed", "couch", "bench", "dresser", "chair", "basket", "mountain", "stove")
WIDE = ("ocean", "grass", "river", "mountain", "fence", "table", "bridge", "rain")
RELATIONS = ("apart",) * 6 + ("beside",) * 3 + ("on",) * 2 + ("in",) * 2 + ("over",) * 2 + ("held",) * 2


def visible(line: Points, shown: np.ndarray) -> list[Points]:
    """The runs of the line whose points are shown."""
    edges = np.flatnonzero(np.diff(shown, prepend=False, append=False))
    return [line[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True) if b - a > 1]


def doodle(pen: Pen, doodles: QuickDraw, name: str | None = None) -> Sketch:
    """One object, about 1 across. Its NAME is a Quick, Draw! class, or the number after the last for a person."""
    if name == "person" and pen.chance(0.85):
        lines, label = person(pen, doodles), len(doodles.classes)
    else:
        name = "yoga" if name == "person" else name
        label = (
            doodles.classes.index(name) if name in doodles.classes else pen.count(0, len(doodles.classes) - 1)
        )
        lines = doodles.sample(label, pen.rng)
        if len(lines) > 24 or (len(lines) > 7 and pen.chance(0.35)):  # things in scenes are simpler
            lines = min(lines, doodles.sample(label, pen.rng), key=len)[:40]
    return Sketch.drawing(fit(lines, (0, 0), 1), Role.THING, label)


def _plain(pen: Pen) -> Sketch:
    """Something with no class of its own: a stone, a plate, a window, a bowl, a sign."""
    style, half = pen.count(0, 5), np.array([0.5, pen.between(0.15, 0.6)])
    if style <= 1:
        lines = [pen.wobble(pen.ellipse((0, 0), half[0], half[1]), 0.05 * style)]
    elif style == 2:
        lines = [pen.ellipse((0, 0), *(half * share)) for share in (1, pen.between(0.5, 0.8))]
    elif style == 3:
        lines = [pen.ellipse((0, 0), 0.5, 0.1), pen.curve([(-0.5, 0), (-0.4, 0.5), (0.4, 0.5), (0.5, 0)])]
    else:
        bars = ([(0, -1), (0, 1)], [(-1, 0), (1, 0)]) if style == 4 else ([(0, 1), (0, 3)],)
        lines = pen.rectangle(-half, half) + [pen.path(bar * half) for bar in bars if pen.chance(0.6)]
    return Sketch.drawing(lines, Role.THING)


def _ground(pen: Pen, width: float) -> Sketch:
    """A ground line, a water line or a road."""
    y, style = pen.between(0.4, 0.95), pen.count(0, 3)
    x = np.linspace(0, width, 90)
    waves = np.abs(np.sin(x * pen.between(8, 30))) * pen.between(0.01, 0.05) * (style == 1)
    edge = pen.wobble(np.column_stack([x, y + waves + x * pen.between(-0.1, 0.1)]), pen.spread(0.003, 0.04))
    lines = [edge]
    if style == 2:
        across = np.array([0, pen.between(0.1, 0.3)])
        lines.append(pen.wobble(edge + across, 0.01))
        lines += pen.dashes(edge + across / 2, pen.between(0.06, 0.15)) if pen.chance(0.6) else []
    return Sketch.drawing(lines, Role.THING)


def _hidden_by(back: Sketch, front: Sketch) -> Sketch:
    low, high = front.bounds()
    dense = [resample(line, 48) for line in back.lines]
    pieces = [
        p
        for line in dense
        for p in visible(line, np.hypot(*((2 * line - low - high) / (high - low + 1e-6)).T) > 0.95)
    ]
    if sum(map(len, pieces)) < 26 * len(dense):
        return back
    return Sketch(pieces, np.repeat(back.labels[:1], len(pieces), axis=0))


def _place(pen: Pen, thing: Sketch, placed: list[Sketch], relation: str, size: float, width: float) -> Sketch:
    boxes = np.array([other.bounds() for other in placed]).reshape(-1, 2, 2)
    extents = boxes[:, 1] - boxes[:, 0]
    host = 0
    if placed:
        weights = (extents.prod(axis=1) + 1e-4) ** (2 if relation in ("on", "in") else 0.5)
        host = int(pen.rng.choice(len(placed), p=weights / weights.sum()))
    if placed and relation in ("on", "in", "held"):
        size = min(size, extents[host].max() * pen.spread(0.15, 0.5))
    thing = thing.moved((0, 0), size)
    own = np.ptp(thing.bounds(), axis=0)
    best, least = np.zeros(2), np.inf
    for _ in range(8):
        luck, side = pen.rng.random(2), pen.sign()
        if not placed or relation == "apart":
            centre = own / 2 + luck * (np.array([width, 1]) - own)
        else:
            (low, high), extent = boxes[host], extents[host]
            centre = {
                "on": low
                + np.array([extent[0] * (0.1 + 0.8 * luck[0]), extent[1] * 0.3 * luck[1] ** 2 - own[1] / 2]),
                "in": low + own / 2 + luck * (extent - own),
                "over": low + extent * (0.5 + side * np.array([0.2 + 0.5 * luck[0], luck[1] - 0.5])),
                "held": low + extent * (0.5 + side * 0.45, 0.7 * luck[1]) + (side * own[0] * 0.4, 0),
                "beside": high
                - (extent[0] / 2, own[1] / 2)
                + (side * (extent[0] + own[0]) * (0.45 + 0.25 * luck[0]), 0),
            }[relation]
        shared = (np.minimum(boxes[:, 1], centre + own / 2) - np.maximum(boxes[:, 0], centre - own / 2)).clip(
            0
        )
        overlap = shared.prod(axis=1) / (np.minimum(extents.prod(axis=1), own.prod()) + 1e-6)
        if (cost := overlap.sum() - (overlap[host] if placed and relation != "apart" else 0)) < least:
            best, least = centre, cost
        if least < 0.05:
            break
    return thing.placed(best)


def scene(pen: Pen, doodles: QuickDraw, most: int = 9) -> Sketch:
    """A scene about 1 high."""
    staples, others = pen.pick(list(THEMES.values()))
    count, width = pen.count(min(2, most), most), pen.between(1, 1.8)
    typical, exotic = pen.spread(0.5, 0.95) / count**0.4, pen.pick((0.1, 0.2, 0.8))
    placed: list[Sketch] = []
    furnished = pen.chance(0.35)
    if furnished:
        stretch = np.diag([pen.between(1, 1.5), 1]) * pen.between(0.55, 0.95)
        placed.append(doodle(pen, doodles, pen.pick(SURFACES)).moved((width / 2, 0.6), stretch))
    while len(placed) < count:
        name = None if pen.chance(exotic) else pen.pick(staples if pen.chance(0.5) else others)
        name = "person" if pen.chance(0.06) else name
        thing = _plain(pen) if pen.chance(0.1) else doodle(pen, doodles, name)
        relation = pen.pick(("on", "in")) if furnished and pen.chance(0.5) else pen.pick(RELATIONS)
        size = typical * pen.spread(0.45, 1.6)
        if name in WIDE and pen.chance(0.6):
            thing, relation = thing.moved((0, 0), np.diag([1, pen.between(0.4, 1)])), "apart"
            size = width * pen.between(0.5, 1)
        repeats = pen.count(1, 4) if pen.chance(0.22) and len(thing) < 12 and size < 0.5 else 0
        for repeat in range(repeats + 1):
            matrix = rotation(pen.rng.normal(0, 0.5 if relation == "held" else 0.05)) * np.exp(
                pen.rng.normal(0, 0.1, 2)
            )
            copy = (
                Sketch([pen.wobble(resample(line, 32), 0.012) for line in thing.lines], thing.labels)
                if repeat
                else thing
            )
            copy = copy.united(Column.OBJECT).moved((0, 0), matrix)
            if repeat and pen.chance(0.6):
                low, high = placed[-1].bounds()
                step = (high - low) * (pen.between(0.85, 1.9), pen.rng.normal(0, 0.25))
                copy = copy.moved((0, 0), (high - low).max() * pen.spread(0.8, 1.2)).placed(
                    (low + high) / 2 + step
                )
            else:
                copy = _place(pen, copy, placed, relation, size, width)
            if relation == "over" and placed and pen.chance(0.6):
                for front in placed:
                    copy = _hidden_by(copy, front) if _overlap(copy.lines, front.lines) else copy
            placed.append(copy)
    if most > 2 and pen.chance(0.3):
        ground, first = _ground(pen, width), pen.chance(0.6)
        for front in placed if not first and pen.chance(0.5) else []:
            ground = _hidden_by(ground, front)
        placed.insert(0 if first else len(placed), ground)
    if pen.chance(0.15):
        placed = [placed[i] for i in pen.rng.permutation(len(placed))]
    return Sketch.join(placed).united(Column.FIGURE)


def _overlap(some: list[Points], others: list[Points]) -> bool:
    (low, high), (other_low, other_high) = bounds(some), bounds(others)
    return bool((np.minimum(high, other_high) > np.maximum(low, other_low)).all())
