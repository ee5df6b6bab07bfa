"""Scenes of real doodles: beside, on, in and behind one another, in rows, and on the ground."""

from collections.abc import Callable
from functools import partial

import numpy as np

from inkwise.geometry.pen import Pen, fit, heading, rotation
from inkwise.geometry.polylines import bounds, boxes_of, resample, resample_all
from inkwise.ink import Points
from inkwise.knowledge.themes import THEMES
from inkwise.training.generators.people import person
from inkwise.training.generators.variation import simplified
from inkwise.training.quickdraw import QuickDraw
from inkwise.training.sketch import Column, Role, Sketch

SURFACES = ("table", "table", "bed", "couch", "bench", "dresser", "chair", "basket", "mountain", "stove")
SCATTERED = ("rain", "grass", "ocean", "river", "smiley face", "sun", "stitches", "rainbow", "beach")
WIDE = ("ocean", "grass", "river", "mountain", "fence", "table", "bridge", "rain")
SMALL = ("on", "on", "in", "in", "in", "held", "held", "atop")  # how a small thing lies to a larger one
LARGE = ("apart",) * 7 + ("beside",) * 4 + ("over",) * 2 + ("under",)


def visible(line: Points, shown: np.ndarray) -> list[Points]:
    """The runs of the line whose points are shown."""
    edges = np.flatnonzero(np.diff(shown, prepend=False, append=False))
    return [line[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True) if b - a > 1]


def doodle(pen: Pen, doodles: QuickDraw, name: str | None = None, simple: bool = False) -> Sketch:
    """One object, about 1 across. Its NAME is a Quick, Draw! class, or the one after the last: person."""
    classes = doodles.classes
    if name == "person" and pen.chance(0.85):
        lines, label = person(pen, doodles), len(classes)
    else:
        name = "yoga" if name == "person" else name
        label = classes.index(name) if name in classes else pen.count(0, len(classes) - 1)
        samples = [doodles.sample(label, pen.rng) for _ in range(3 if simple else pen.pick((1, 1, 2)))]
        lines = (min if simple or pen.chance(0.6) else max)(samples, key=len)[:40]
        if len(lines) > 1 and classes[label] not in SCATTERED and pen.chance(0.85):
            lines = _one_of_them(lines)
    lines = fit(lines, (0, 0), 1)
    return Sketch.drawing(
        laboured(pen, lines) if not simple and pen.chance(0.12) else lines, Role.THING, label
    )


def _one_of_them(lines: list[Points]) -> list[Points]:
    """Asked for a fork, some draw two forks side by side. In a scene those would be two objects."""
    boxes = boxes_of(lines)
    for axis in (0, 1):
        order = np.argsort(boxes[:, axis])
        reach = np.maximum.accumulate(boxes[order, axis + 2])
        gaps, whole = boxes[order[1:], axis] - reach[:-1], reach[-1] - boxes[order[0], axis]
        cut = int(gaps.argmax())
        share = (reach[cut] - boxes[order[0], axis]) / max(whole - gaps[cut], 1e-9)
        if gaps[cut] > 0.05 * whole and 0.25 < share < 0.75:
            return [lines[row] for row in sorted(order[: cut + 1] if share > 0.5 else order[cut + 1 :])]
    return lines


def laboured(pen: Pen, lines: list[Points]) -> list[Points]:
    """As someone with more time draws it: in shorter strokes, going over lines, or with some shading."""
    style, drawn = pen.count(0, 2), []
    for line in lines:
        if style == 0 and len(line) > 5 and pen.chance(0.6):
            cut = pen.count(2, len(line) - 3)
            drawn += [line[: cut + 1], line[cut:][:: pen.sign()] + pen.near((0, 0), 0.008)]
        else:
            again = style == 1 and pen.chance(0.3)
            drawn += [line, pen.wobble(line, 0.012)] if again else [line]
    if style == 2:
        start, along = pen.pick(list(pen.pick(lines))) * 0.8, heading(pen.between(0, 3.14))
        for step in range(pen.count(2, 7)):
            at = start + along[::-1] * (0.035, -0.035) * step
            drawn.append(pen.line(at, at + along * pen.between(0.06, 0.2)))
    return drawn


def plain(pen: Pen) -> Sketch:
    """Something with no class of its own: a stone, a plate, a stick, a far bird, a bowl, a window, a sign."""
    style, half = pen.count(0, 9), np.array([0.5, pen.between(0.15, 0.6)])
    if style <= 2:
        lines = [pen.wobble(pen.ellipse((0, 0), half[0], half[1]), 0.04 * style)]
    elif style == 3:
        lines = [pen.ellipse((0, 0), *(half * share)) for share in (1, pen.between(0.5, 0.8))]
    elif style == 4:
        lines = [pen.ellipse((0, 0), 0.5, 0.1), pen.curve([(-0.5, 0), (-0.4, 0.5), (0.4, 0.5), (0.5, 0)])]
    elif style == 5:
        lines = [pen.curve(np.cumsum(pen.rng.normal((0.2, 0), 0.2, (pen.count(3, 7), 2)), axis=0))]
    elif style == 6:
        lines = [pen.curve(np.array([(-1, 1), (-0.8, -0.6), (0, -1), (0.8, -0.6), (1, 1)]) * half)]
    else:
        bars = ([(0, -1), (0, 1)], [(-1, 0), (1, 0)]) if style == 7 else ([(0, 1), (0, 3)],)
        lines = pen.rectangle(-half, half) + [pen.path(bar * half) for bar in bars if pen.chance(0.45)]
    return Sketch.drawing(fit(lines, (0, 0), 1), Role.THING)


def ground(pen: Pen, width: float) -> Sketch:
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


def _spot(pen: Pen, relation: str, host: Sketch, own: Points) -> Points:
    """Where the middle of a thing of that extent might be."""
    low, high = host.bounds()
    extent, (across, down), side = high - low, pen.rng.random(2), pen.sign()
    if relation == "held":
        ends = np.array([line[end] for line in host.lines for end in (0, -1)])
        hand = ends[np.argmax(side * ends[:, 0] + pen.rng.normal(0, extent[0] * 0.1 + 1e-9, len(ends)))]
        return np.asarray(hand + own * (side * 0.45 * across, 0.2 - 0.7 * down))
    if relation == "atop":
        ink = np.concatenate(host.lines)
        return np.asarray(ink[ink[:, 1].argmin()] + own * (across * 0.3 - 0.15, down * 0.35 - 0.5))
    shift = {
        "on": (extent[0] * (0.1 + 0.8 * across), extent[1] * 0.35 * down**2 - own[1] / 2),
        "in": own / 2 + (0.1 + 0.8 * np.array([across, down])) * (extent - own),
        "over": extent * (0.5 + side * (0.2 + 0.5 * across), down),
        "under": (extent[0] * (0.3 + 0.4 * across), extent[1] + own[1] * (0.5 - 0.6 * down)),
        "beside": (
            extent[0] / 2 + side * (extent[0] + own[0]) * (0.43 + 0.25 * across),
            extent[1] - own[1] / 2,
        ),
    }[relation]
    return np.asarray(low + shift)


def _place(pen: Pen, thing: Sketch, placed: list[Sketch], relation: str, host: int, width: float) -> Sketch:
    """The thing in that relation to the host, where it least covers the others."""
    boxes = np.array([other.bounds() for other in placed]).reshape(-1, 2, 2)
    areas, own = (boxes[:, 1] - boxes[:, 0]).prod(axis=1), np.ptp(thing.bounds(), axis=0)
    best, least = np.zeros(2), np.inf
    for _ in range(6):
        if relation == "apart":
            centre = own / 2 + pen.rng.random(2) * (np.array([width, 1]) - own)
        else:
            centre = _spot(pen, relation, placed[host], own)
        shared = np.minimum(boxes[:, 1], centre + own / 2) - np.maximum(boxes[:, 0], centre - own / 2)
        overlap = shared.clip(0).prod(axis=1) / (np.minimum(areas, own.prod()) + 1e-6)
        if relation in SMALL:
            overlap[areas >= areas[host]] = 0
        if (cost := overlap.sum() - (overlap[host] if relation != "apart" else 0)) < least:
            best, least = centre, cost
        if least < 0.05:
            break
    return thing.placed(best)


def _flattened(pen: Pen, make: Callable[[], Sketch]) -> Sketch:
    return make().moved((0, 0), np.diag([1, pen.between(0.4, 1)]))


def holder(pen: Pen, doodles: QuickDraw) -> Sketch:
    """What other things are drawn on or in: furniture, a table in perspective, a plate or a shelf."""
    luck, depth = pen.rng.random(), pen.between(0.25, 0.6)
    if luck < 0.45:
        return doodle(pen, doodles, pen.pick(SURFACES), simple=pen.chance(0.5))
    if luck < 0.6:
        return Sketch.drawing([pen.ellipse((0, 0), 0.5, depth)], Role.THING)
    lean = pen.pick((0, 0.12, 0.2))
    top = np.array([(lean - 0.5, -depth), (-0.5, 0), (0.5 - lean, 0), (0.5, -depth)])
    legs = [pen.line(corner, corner + np.array([0, 0.35])) for corner in top[1 : pen.pick((1, 3, 4))]]
    return Sketch.drawing(pen.polygon(top) + legs, Role.THING)


def in_one_hand(pen: Pen, sketch: Sketch) -> Sketch:
    """A hand shakes as much on a small thing as on a large one. Shrunken doodles would be too neat."""
    shake = pen.spread(0.001, 0.006)
    dense = resample_all(sketch.lines, 64)
    waves = np.sin(np.linspace(0, 1, 64)[:, None] * (2, 5, 11) + pen.rng.uniform(0, 6.3, (len(dense), 1, 3)))
    dense += waves @ (pen.rng.normal(0, shake, (len(dense), 3, 2)) * [[1], [0.6], [0.3]])
    return Sketch(simplified(dense, pen.spread(0.001, 0.005)), sketch.labels)


def _varied(pen: Pen, thing: Sketch, tilt: float) -> Sketch:
    stretch = np.exp(pen.rng.normal(0, 0.12, 2))
    return thing.united(Column.OBJECT).moved((0, 0), rotation(pen.rng.normal(0, tilt)) * stretch)


def _add(
    pen: Pen, make: Callable[[], Sketch], placed: list[Sketch], relation: str, size: float, width: float
) -> None:
    """Adds a thing, and perhaps more like it."""
    thing = make()
    extents = np.array([np.ptp(other.bounds(), axis=0).max() + 1e-3 for other in placed])
    host = len(placed) - 1
    if placed and (pen.chance(0.6) or extents[host] < 0.2):
        host = int(pen.rng.choice(len(placed), p=extents**3 / (extents**3).sum()))
    if relation in SMALL:
        size = extents[host] * pen.spread(0.14, 0.5)
    repeats = pen.count(1, 4) if size < 0.5 and pen.chance(0.35 if len(thing) < 4 else 0.15) else 0
    for repeat in range(repeats + 1):
        thing = make() if repeat and pen.chance(0.55) else thing
        copy = _varied(pen, thing.moved((0, 0), size), 0.5 if relation == "held" else 0.06)
        if repeat:
            copy = Sketch([pen.wobble(resample(line, 32), size * 0.015) for line in copy.lines], copy.labels)
        if repeat and pen.chance(0.6):
            low, high = placed[-1].bounds()
            copy = copy.placed(
                (low + high) / 2 + (high - low) * (pen.between(0.8, 1.9), pen.rng.normal(0, 0.25))
            )
        else:
            copy = _place(pen, copy, placed, relation, host, width)
        if relation in ("over", "under") and pen.chance(0.6):
            for front in placed:
                copy = _hidden_by(copy, front) if _overlap(copy.lines, front.lines) else copy
        placed.append(copy)


def scene(pen: Pen, doodles: QuickDraw, most: int = 9) -> Sketch:
    """A scene about 1 high."""
    staples, others = pen.pick(list(THEMES.values()))
    count, width = pen.count(min(2, most), most), pen.between(1, 1.8)
    typical, exotic = pen.spread(0.55, 1) / count**0.4, pen.pick((0.1, 0.2, 0.8)) if most > 1 else 1
    placed: list[Sketch] = []
    furnished = most > 1 and pen.chance(0.38)
    if furnished:
        stretch = np.diag([pen.between(1, 1.5), 1]) * pen.between(0.55, 0.95)
        placed.append(holder(pen, doodles).moved((width / 2, 0.6), stretch))
    while len(placed) < count:
        is_small = pen.chance(0.7 if furnished else 0.3)
        relation = pen.pick(SMALL if is_small else LARGE) if placed else "apart"
        relation = "in" if is_small and furnished and pen.chance(0.4) else relation
        name = (
            None
            if pen.chance(exotic)
            else pen.pick(staples if pen.chance(0.2 if is_small else 0.55) else others)
        )
        name = "person" if pen.chance(0.09) else name
        if most > 1 and pen.chance(0.22 if is_small else 0.1):
            make = partial(plain, pen)
        else:
            make = partial(doodle, pen, doodles, name, most > 1 and pen.chance(0.75 if is_small else 0.25))
        size = typical * pen.spread(0.45, 1.6)
        if name in WIDE and pen.chance(0.6):
            make, relation = partial(_flattened, pen, make), "apart"
            size = width * pen.between(0.5, 1)
        _add(pen, make, placed, relation, size, width)
    if most == 1:
        return placed[0].united(Column.FIGURE)
    if most > 2 and pen.chance(0.3):
        floor, first = ground(pen, width), pen.chance(0.6)
        for front in placed if not first and pen.chance(0.5) else []:
            floor = _hidden_by(floor, front)
        placed.insert(0 if first else len(placed), floor)
    if pen.chance(0.15):
        placed = [placed[i] for i in pen.rng.permutation(len(placed))]
    return in_one_hand(pen, Sketch.join(placed)).united(Column.FIGURE)


def side_by_side(pen: Pen, doodles: QuickDraw) -> Sketch:
    """A few unrelated doodles of like size, close together or overlapping, as on a page of scribbles."""
    placed = [doodle(pen, doodles)]
    for _ in range(pen.pick((1, 1, 1, 2, 3))):
        thing, way = doodle(pen, doodles).moved((0, 0), pen.spread(0.65, 1.5)), heading(pen.between(0, 6.3))
        low, high = placed[-1].bounds()
        touching = ((high - low + np.ptp(thing.bounds(), axis=0)) / 2 / (np.abs(way) + 1e-6)).min()
        placed.append(thing.placed((low + high) / 2 + way * touching * pen.between(0.6, 1.9)))
    return Sketch.join(placed)


def _overlap(some: list[Points], others: list[Points]) -> bool:
    (low, high), (other_low, other_high) = bounds(some), bounds(others)
    return bool((np.minimum(high, other_high) > np.maximum(low, other_low)).all())
