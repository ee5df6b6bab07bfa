"""Scenes with what looks most like writing: rows of grass, stones, birds, waves and other small things."""

import numpy as np

from inkwise.geometry.pen import Pen, fit
from inkwise.ink import Points
from inkwise.training.generators.scenes import doodle, in_one_hand, plain, scene
from inkwise.training.generators.tableaux import tableau
from inkwise.training.quickdraw import QuickDraw
from inkwise.training.sketch import Role, Sketch


def textured_scene(pen: Pen, doodles: QuickDraw) -> Sketch:
    parts = [pen.pick((tableau, scene))(pen, doodles)]
    low, high = parts[0].bounds()
    for _ in range(pen.pick((0, 1, 1, 2))):
        patch = _patch(pen, doodles).moved((0, 0), float((high - low).max()) * pen.spread(0.025, 0.13))
        parts.insert(
            pen.count(0, len(parts)), patch.placed(low + (high - low) * pen.rng.uniform(-0.2, 1.2, 2))
        )
    return in_one_hand(pen, Sketch.join(parts)).as_figure("picture")


def _patch(pen: Pen, doodles: QuickDraw) -> Sketch:
    """One motif, about 1 across, in loose rows."""
    style, step = pen.count(0, 6), pen.rng.uniform(1.1, 2.4, 2)
    model = doodle(pen, doodles, simple=True) if style == 6 else plain(pen)

    def motif() -> list[Points]:
        if style == 0:
            return [pen.ellipse((0, 0), pen.between(0.3, 0.5), 0.5)]
        if style in (1, 2):  # a tuft of grass, a wave or a far bird
            peaks = pen.pick((1, 2, 2, 3, 4))
            corners = [pen.near((n / peaks / 2, n % 2 * -0.7), 0.08) for n in range(2 * peaks + 1)]
            return [pen.path(corners) if style == 1 else pen.curve(corners) * (1, -1)]
        if style == 3:
            return [pen.line((x, 0), pen.near((1.5 * x, -1), 0.2)) for x in (-0.3, 0, 0.3)[: pen.count(1, 3)]]
        return [pen.wobble(line, 0.04) for line in model.lines]

    columns, untidiness = pen.count(2, 7), pen.spread(0.05, 0.6)
    spots = [np.array([column, row]) * step for row in range(pen.count(1, 3)) for column in range(columns)]
    return Sketch.join(
        Sketch.drawing(fit(motif(), pen.near(spot, untidiness), pen.spread(0.8, 1.25)), Role.THING)
        for spot in spots[: max(50 // len(model.lines), 2)]
    )
