"""People as they appear in scenes, which Quick, Draw! has no class for."""

import math

import numpy as np

from inkwise.geometry.pen import Pen, fit, heading, rotation
from inkwise.geometry.polylines import bounds
from inkwise.ink import Points
from inkwise.training.quickdraw import QuickDraw

DOWN = math.pi / 2


def person(pen: Pen, doodles: QuickDraw) -> list[Points]:
    """A stick figure, an outlined body or a bust, with the neck at the origin and a trunk of about 1."""
    radius = pen.spread(0.2, 0.6)
    lines = _head(pen, doodles, radius)
    build = pen.pick(("stick",) * 6 + ("dress", "box", "oval", "outline", "outline", "clothes", "bust"))
    hip = np.array([pen.between(-0.15, 0.15), pen.between(0.7, 1.4)])
    half = 0.0 if build == "stick" else pen.between(0.18, 0.45)
    if build == "bust":
        shoulders = np.array([(-0.3, 0), (-1.5, 0.4), (-1.7, pen.between(1, 3))]) * radius
        return [*lines, pen.curve(shoulders), pen.curve(shoulders * (-1, 1))]
    if build == "clothes" and {"t-shirt", "pants"} <= set(doodles.classes):
        shirt, pants = (doodles.sample(doodles.classes.index(n), pen.rng) for n in ("t-shirt", "pants"))
        return [*lines, *fit(shirt, (0, 0.5), 1.25), *fit(pants, (0, 1.55), 1.1)]
    if build == "stick":
        lines.append(pen.line((0, 0), hip))
    elif build == "dress":
        lines += pen.polygon([(0, 0), hip - (half * 1.4, 0), hip + np.array([half * 1.4, 0])])
    elif build == "oval":
        lines.append(pen.ellipse(hip / 2, half, hip[1] / 2))
    else:
        lines += pen.rectangle((-half, 0.05), (half, hip[1]))[: pen.count(2, 4)]
    thickness = pen.between(0.05, 0.13) if build == "outline" or (half and pen.chance(0.3)) else 0.0
    shoulder, reach, stride = hip * pen.between(0.05, 0.5), pen.between(0.4, 2.2), pen.between(0.25, 0.8)
    facing = pen.sign() if pen.chance(0.25) else 0
    seated = facing and pen.chance(0.5)
    arms, legs = [], []
    for side in (1, -1):
        turn = (facing or side) * (reach + pen.between(-0.4, 0.4))
        arms.append(_limb(pen, shoulder - (side * half, 0), DOWN + turn, pen.between(0.45, 0.9), thickness))
        turn = facing * pen.between(1.1, 1.6) if seated else side * stride * (0.4 if half else 1)
        bend = -turn if seated else None
        legs.append(
            _limb(pen, hip - (side * half / 2, 0), DOWN + turn, pen.between(0.6, 1.2), thickness, bend)
        )
    for pair in (arms, legs)[:: pen.sign()]:
        if not thickness and not half and pen.chance(0.25):
            lines += [np.vstack([pair[0][0][::-1], pair[1][0]]), *pair[0][1:], *pair[1][1:]]
        else:
            lines += pair[0] + pair[1]
    lean = rotation(pen.rng.normal(0, 0.5 if pen.chance(0.1) else 0.07))
    return [line @ lean for line in lines]


def _head(pen: Pen, doodles: QuickDraw, radius: float) -> list[Points]:
    centre = np.array([0, -radius])
    faces = [doodles.classes.index(name) for name in ("face", "smiley face") if name in doodles.classes]
    if faces and pen.chance(0.35):
        face = fit(doodles.sample(pen.pick(faces), pen.rng), centre, radius * 2.2)
        return [line - (0, bounds(face)[1][1]) for line in face]
    lines = [pen.ellipse(centre, radius * pen.between(0.8, 1.15), radius)]
    if pen.chance(0.35):
        lines += [pen.dot(centre + np.array([side, -0.6]) * radius * 0.35, radius * 0.08) for side in (-1, 1)]
        lines.append(
            pen.curve(centre + np.array([(-0.4, 0.3), (0, pen.between(0.3, 0.8)), (0.4, 0.3)]) * radius)
        )
    if pen.chance(0.1):
        lines.append(pen.scribble(centre - radius * 1.05, centre + np.array([radius, -radius * 0.5])))
    elif pen.chance(0.12):
        hair = np.array([(0, -1.1), (1.2, -0.9), (1.1, 0.6), (1.7, 1.2)]) * radius
        lines += [pen.curve(centre + hair * (side, 1)) for side in (-1, 1)]
    return lines


def _limb(
    pen: Pen, root: Points, angle: float, length: float, thickness: float, bend: float | None = None
) -> list[Points]:
    if bend is None:
        bend = pen.rng.normal(0, 0.8 if pen.chance(0.3) else 0.1)
    joint = root + heading(angle) * length / 2
    end = joint + heading(angle + bend) * length / 2
    spine = np.array([root, joint, end])
    if thickness:
        across = heading(angle + DOWN) * thickness
        return [pen.curve(np.vstack([spine + across, spine[::-1] - across]), pen.count(1, 2))]
    extremity = [pen.ellipse(end, 0.08, 0.07)] if pen.chance(0.08) else []
    return [pen.path(spine), *extremity]
