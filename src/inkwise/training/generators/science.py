"""The figures of a lecture: plots, constructions, geometry, molecules, doodles, and real ones redrawn."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from inkwise.geometry.pen import fit, heading, rotation
from inkwise.geometry.polylines import resample
from inkwise.ink import Points
from inkwise.training.generators import graphics
from inkwise.training.generators.diagrams import annotated
from inkwise.training.generators.marks import remarked
from inkwise.training.generators.scenes import scene
from inkwise.training.generators.writing import Hand
from inkwise.training.sketch import Column, Role, Sketch


def plot(hand: Hand) -> Sketch:
    pen = hand.pen
    size = np.array([pen.between(1, 1.6), 1]) * pen.spread(5, 24)
    both, origin = graphics.axes(pen)
    curves = [graphics.series(pen, origin[1]) for _ in range(pen.count(1, 2))]
    parts = [Sketch.drawing(lines, Role.CONNECTOR if len(lines) < 4 else Role.OTHER) for lines in both]
    drawing = Sketch.join(parts + [Sketch.drawing(lines, Role.OTHER) for lines in curves]).moved(
        (0, 0), np.diag(size)
    )
    origin = origin * size
    labels = [hand.tag().placed((size[0] + 0.5, origin[1]), (0, pen.between(0, 0.5)))]
    upright = hand.upright().placed((-1, size[1] / 2), (1, 0.5))
    labels.append(upright if pen.chance(0.2) else hand.tag().placed((origin[0] - 0.6, 0), (1, 0.5)))
    labels += [
        hand.number().placed((x, origin[1] + 0.8), (0.5, 0))
        for x in np.arange(2, size[0], pen.between(2.5, 6))[: pen.pick((0, 0, 6))]
    ]
    labels += [
        hand.number().placed((origin[0] - 0.5, y), (1, 0.5))
        for y in np.arange(2.5, size[1] - 1, pen.between(2.5, 5))[: pen.pick((0, 0, 0, 5))]
    ]
    return annotated(hand, Sketch.join([drawing, *labels]), pen.count(0, 2), "plot")


def construction(hand: Hand) -> Sketch:
    """A figure from a science lecture: a body, with vectors, dashes, points, angles and hatching round it."""
    pen, size = hand.pen, hand.pen.spread(4, 22)
    corners = np.array(
        [
            heading(turn + pen.between(-0.4, 0.4))
            for turn in np.linspace(0, 6.3, pen.count(3, 5), endpoint=False)
        ]
    )
    bodies: tuple[Callable[[], list[Points]], ...] = (
        lambda: pen.polygon(corners),
        lambda: pen.rectangle((0, 0), (1, pen.spread(0.12, 2))),
        lambda: [pen.wobble(pen.ellipse((0, 0), 1, pen.between(0.4, 1)), pen.pick((0, 0.15)))],
        lambda: [
            pen.wobble(resample(pen.line((0, y), (1, y)), 40), 0.06) for y in np.arange(pen.count(1, 4)) * 0.2
        ],
        *(
            lambda make=make: make(pen)
            for make in (graphics.solid, graphics.network, graphics.hatching, graphics.plot)
        ),
    )
    parts = [Sketch.drawing(fit(pen.pick(bodies)(), (0, 0), size), Role.OTHER)]
    for _ in range(pen.count(1, 6)):
        at, luck = pen.pick(list(pen.pick(pen.pick(parts).lines))), pen.rng.random()
        angle = pen.pick((0, 1.57, 3.14, -1.57, pen.between(0, 6.3)))
        ray = pen.line(at, at + heading(angle) * pen.spread(1.3, size * 0.8))
        role = Role.CONNECTOR if luck < 0.55 else Role.OTHER
        if luck < 0.25:
            lines = pen.arrow(ray, pen.between(0.4, 0.9))
        elif luck < 0.33:
            lines = pen.arrow(ray, 0.6) + pen.arrow(ray[::-1], 0.6)[1:]
        elif luck < 0.55:
            lines = pen.dashes(ray, pen.spread(0.25, 1)) if pen.chance(0.7) else [ray]
        elif luck < 0.65:
            lines = [pen.ellipse(at, 1.5, 1.5, turns=pen.between(0.15, 0.4))]
        elif luck < 0.78:
            style, radius = pen.count(0, 2), pen.spread(0.15, 0.6)
            spots = [pen.near(at, size * 0.15) for _ in range(pen.pick((1, 1, 3, 6, 12)))]
            lines = [line for spot in spots for line in graphics.point_marker(pen, spot, radius, style)]
        elif luck < 0.86:
            step, short = heading(angle + 1.57) * pen.spread(1, 2.5), heading(angle) * pen.spread(1.2, 3)
            starts = [at + step * i for i in range(pen.count(2, 5))]
            parts += [Sketch.drawing(pen.arrow(pen.line(s, s + short), 0.45), Role.CONNECTOR) for s in starts]
            continue
        else:
            lines = fit(
                pen.pick((graphics.hatching, graphics.hatching, graphics.tangle))(pen),
                at,
                pen.spread(2, size * 0.6),
            )
        parts.append(Sketch.drawing(lines, role))
    figure = annotated(hand, Sketch.join(parts).unsure(Column.OBJECT), pen.count(0, 6))
    while pen.chance(0.35):
        figure = Sketch.join([figure, remarked(hand, pen.pick(parts), figure)])
    return figure.as_figure("diagram")


def doodles(hand: Hand) -> Sketch:
    pen = hand.pen
    if hand.corpus.doodles is None:
        return construction(hand)
    drawing = scene(pen, hand.corpus.doodles, most=pen.pick((1, 1, 1, 1, 2, 3)))
    size = pen.spread(2.5, 22) / np.ptp(drawing.bounds(), axis=0).max()
    return annotated(hand, drawing.moved((0, 0), size), pen.pick((0, 0, 1, 3)), "picture")


def geometry(hand: Hand) -> Sketch:
    """A polygon, a circle or a solid, with chords, angles and lettered corners."""
    pen, size = hand.pen, hand.pen.spread(3, 10)
    turns = np.linspace(0, 6.28, pen.pick((3, 3, 3, 4, 5)), endpoint=False) + pen.between(0, 6.3)
    corners = np.array([heading(turn + pen.between(-0.35, 0.35)) * size for turn in turns])
    if pen.chance(0.25):
        corners = np.array([(-1, 0.7), (1, 0.7), (pen.sign(), -0.7)]) * size
    luck = pen.rng.random()
    lines = fit(graphics.solid(pen), (0, 0), size * 1.6) if luck < 0.15 else pen.polygon(corners)
    if luck > 0.75:
        lines.insert(0, pen.ellipse((0, 0), size, size))
    for _ in range(pen.count(0, 3)):
        start, end = (
            pen.pick(list(corners)),
            (corners[0] + pen.pick(list(corners[1:]))) / pen.pick((2, 2, 99)),
        )
        chord = pen.line(start, pen.near(end, 0.2))
        lines += pen.dashes(chord, pen.spread(0.3, 0.9)) if pen.chance(0.4) else [chord]
    for before, corner, after in zip(np.roll(corners, 1, 0), corners, np.roll(corners, -1, 0), strict=True):
        if pen.chance(0.25):
            arms = [corner + (end - corner) * 0.18 for end in (before, after)]
            lines.append(pen.curve([arms[0], arms[0] + (arms[1] - corner) * 0.7, arms[1]]))
    named = pen.chance(0.6)
    letters = [
        hand.spell(letter).placed(c * (1 + 1.3 / size)) for letter, c in zip("ABCDE", corners, strict=False)
    ]
    body = Sketch.drawing(lines, Role.OTHER).unsure(Column.OBJECT)
    return annotated(hand, Sketch.join([body, *letters * named]), pen.count(0, 3), "geometry")


def molecule(hand: Hand) -> Sketch:
    """A ring or a chain of bonds, with atoms at some of their ends."""
    pen, bond = hand.pen, hand.pen.spread(2, 3.6)
    is_ring, spelt = pen.chance(0.45), pen.chance(0.4)
    if is_ring:
        atoms = [heading(0.52 + turn * 1.047) * bond for turn in range(7)]
    else:
        rise = 0 if spelt else 0.5
        atoms = [
            np.array([n * (1.4 if spelt else 0.87), n % 2 * rise]) * bond for n in range(pen.count(3, 6))
        ]
    spelt = spelt and not is_ring
    parts = [hand.spell("C").placed(atom) for atom in atoms if spelt]
    bonds = []
    for number, (a, b) in enumerate(pairwise(atoms)):
        inset, aside = (b - a) * (0.28 if spelt else 0), (b - a)[::-1] * (-0.15, 0.15)
        bonds.append(pen.line(a + inset, b - inset))
        if number % 2 and pen.chance(0.8 if is_ring else 0.3):
            bonds.append(pen.line(a + (b - a) * 0.2 + aside, b - (b - a) * 0.2 + aside))
    for number, atom in enumerate(atoms[:6]):
        way = atom / bond if is_ring else np.array([0, number % 2 * 2 - 1.0])
        for side in (way, -way) if spelt else (way,) * pen.chance(0.4):
            bonds.append(pen.line(atom + side * spelt, atom + side * (bond * 0.6 + spelt * 0.5)))
            group = hand.spell(pen.pick(("H", "H", "H", "OH", "O", "Cl", "CH3", "NH2", "Br")))
            parts.append(group.placed(atom + side * (bond * 0.6 + spelt * 0.5 + 0.3), 0.5 - side / 2))
    drawn = Sketch.drawing(bonds, Role.OTHER).unsure(Column.OBJECT)
    return Sketch.join([drawn, *parts][:: pen.sign()]).as_figure("chemistry")


def redrawn(hand: Hand) -> Sketch:
    """A real figure, stretched and perhaps mirrored, with its labels still upright and some of them new."""
    pen, figures = hand.pen, hand.corpus.specimens.figures
    if not figures:
        return construction(hand)
    figure = pen.pick(figures).renumbered()
    flips = np.array([pen.pick((1, 1, -1)), pen.pick((1, 1, 1, 1, -1))])
    matrix = np.diag(flips * pen.rng.uniform(0.85, 1.5, 2)) @ rotation(pen.rng.normal(0, 0.05))
    if (figure.labels[figure.labels[:, Column.TEXT] == 1, Column.LINE] < 0).any():
        return figure.moved((0, 0), np.abs(np.diag(matrix)) * np.eye(2))
    steps = [(int(row), figure.take([row]).moved((0, 0), matrix)) for row in figure.where(Column.TEXT, 0)]
    for rows in figure.groups(Column.LINE):
        label = figure.take(rows)
        middle = np.mean(label.bounds(), axis=0) @ matrix
        steps.append(
            (int(rows[0]), (hand.tag() if len(rows) < 6 and pen.chance(0.4) else label).placed(middle))
        )
    kind = figure.labels[:, Column.FIGURE_KIND].max()
    whole = Sketch.join(part for _, part in sorted(steps, key=lambda step: step[0])).united(Column.FIGURE)
    whole.labels[:, Column.FIGURE_KIND] = kind
    return whole
