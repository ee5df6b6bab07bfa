"""Drawings that are not things: plots, grids, hatching and scribbles. All lie near the unit square."""

import math
from collections.abc import Callable

import numpy as np

from inkwise.geometry.pen import Pen, heading
from inkwise.ink import Points


def axes(pen: Pen) -> tuple[list[list[Points]], Points]:
    """The two axes with their ticks, and where they cross."""
    origin = np.array([pen.pick((0.0, 0.0, 0.1, 0.5)), pen.pick((1.0, 1.0, 0.9, 0.5))])
    head, ticks = pen.between(0.03, 0.07) * pen.chance(0.65), pen.pick((0, 0, 2, 4, 7))
    drawn = []
    for start, end, across in (
        ((origin[0], 1), (origin[0], 0), np.array([0.018, 0])),
        ((0, origin[1]), (1, origin[1]), np.array([0, 0.018])),
    ):
        shaft = pen.line(start, end)
        marks = [np.add(start, np.subtract(end, start) * (i + 1) / (ticks + 1)) for i in range(ticks)]
        lines = pen.arrow(shaft, head) if head else [shaft[:: pen.sign()]]
        drawn.append(lines + [pen.line(mark - across, mark + across) for mark in marks])
    return drawn, origin


def series(pen: Pen, base: float) -> list[Points]:
    """What a plot shows: a curve, bars or scattered points."""
    style = pen.rng.random()
    if style < 0.12:
        edges = np.linspace(0.1, 0.9, pen.count(4, 8))
        tops = pen.rng.uniform(0.1, base - 0.05, len(edges))
        width = (edges[1] - edges[0]) * pen.between(0.5, 1)
        return [
            pen.path([(x, base), (x, top), (x + width, top), (x + width, base)])
            for x, top in zip(edges[:-1], tops, strict=False)
        ]
    if style < 0.27:
        slope, size, marker = pen.between(-0.8, 0.8), pen.between(0.008, 0.025), pen.count(0, 2)
        spots = [
            pen.near((x, 0.5 + slope * (x - 0.5)), 0.08) for x in pen.rng.uniform(0.1, 0.9, pen.count(4, 16))
        ]
        return [line for spot in spots for line in point_marker(pen, spot, size, marker)]
    x = np.linspace(0.02, 0.98, 50)
    y = pen.pick(
        (
            np.sin(x * pen.between(3, 30) + pen.between(0, 6)) * np.exp(-x * pen.pick((0, 3))),
            np.exp(-(((x - pen.between(0.3, 0.7)) / pen.between(0.08, 0.3)) ** 2)),
            np.exp(-x * pen.between(0.1, 6)) * pen.sign(),
            np.tanh((x - 0.5) * pen.between(2, 14)) * pen.sign(),
            np.sign(np.sin(x * pen.between(8, 25))),
            np.interp(x, np.linspace(0, 1, 7), pen.rng.random(7)),
        )
    )
    height = pen.between(0.25, 0.8)
    y = (y - y.min()) / max(np.ptp(y), 1e-9) * height + pen.between(0.05, 0.95 - height)
    curve = pen.wobble(np.column_stack([x, 1 - y]), pen.shake * 0.5)
    return pen.dashes(curve, pen.between(0.02, 0.06)) if pen.chance(0.15) else [curve]


def point_marker(pen: Pen, centre: Points, size: float, style: int) -> list[Points]:
    """A dot, a ring or a cross."""
    if style == 0:
        return [pen.dot(centre, size * 0.7)]
    if style == 1:
        return [pen.ellipse(centre, size, size)]
    return [pen.line(centre - arm, centre + arm) for arm in np.array([(1, 1), (-1, 1)]) * size]


def plot(pen: Pen) -> list[Points]:
    (vertical, horizontal), origin = axes(pen)
    return [
        *vertical,
        *horizontal,
        *(line for _ in range(pen.count(0, 2)) for line in series(pen, origin[1])),
    ]


def hatching(pen: Pen) -> list[Points]:
    """Parallel strokes along a wall, or filling an outline."""
    count, slant = pen.count(4, 16), heading(pen.pick((0.8, 1.57, 2.3, 2.3)) + pen.between(-0.2, 0.2))
    length = pen.spread(0.06, 0.5)
    lines = [pen.line((0, 0), (1, 0))] if pen.chance(0.5) else pen.rectangle((0, 0), (1, length * slant[1]))
    for x in np.linspace(0.1, 0.9, count):
        start = pen.near((x - slant[0] * length / 2, 0), 0.01)
        lines.append(pen.line(start, start + slant * length * pen.between(0.75, 1.1)))
    return [line[:, ::-1] for line in lines] if pen.chance(0.3) else lines


def tangle(pen: Pen) -> list[Points]:
    if pen.chance(0.5):
        return [pen.scribble(pen.near((0, 0), 0.15), pen.near((1, 1), 0.3)) for _ in range(pen.count(1, 3))]
    return [pen.curve(pen.rng.random((pen.count(5, 25), 2))) for _ in range(pen.count(1, 4))]


def network(pen: Pen) -> list[Points]:
    """Nodes and the edges between them."""
    count, size, marker = pen.count(3, 8), pen.between(0.015, 0.06), pen.count(0, 1)
    nodes = [pen.near(0.5 + heading(2 * math.pi * i / count) * 0.45, 0.1) for i in range(count)]
    lines = [line for node in nodes for line in point_marker(pen, node, size, marker)]
    for i in range(1, count):
        for j in {pen.count(0, i - 1), i - 1}:
            step = nodes[i] - nodes[j]
            step *= size / max(float(np.hypot(*step)), 1e-9)
            lines.append(pen.line(nodes[j] + step, nodes[i] - step))
    return lines


def solid(pen: Pen) -> list[Points]:
    """A box or a cylinder in perspective."""
    if pen.chance(0.4):
        rise = pen.between(0.08, 0.2)
        rims = [pen.ellipse((0.5, y), 0.5, rise) for y in (0, 1)]
        return [rims[0], pen.line((0, 0), (0, 1)), pen.line((1, 0), (1, 1)), rims[1]]
    depth = np.array([pen.between(0.15, 0.4), -pen.between(0.15, 0.4)])
    front = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], dtype=np.float64)
    hidden = pen.dashes(pen.path(front[[0, 3, 2]] + depth), 0.08) if pen.chance(0.3) else []
    edges = [pen.line(corner, corner + depth) for corner in front[:3]]
    return [*pen.polygon(front), *edges, pen.path(front[:3] + depth), *hidden]


NAMELESS: tuple[Callable[[Pen], list[Points]], ...] = (plot, plot, plot, hatching, tangle, network)
