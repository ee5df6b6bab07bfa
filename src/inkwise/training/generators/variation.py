"""How the same page differs between devices, apps and habits. Every stroke gets the same treatment."""

import numpy as np
import shapely

from inkwise.geometry.pen import Pen, rotation
from inkwise.geometry.polylines import boxes_of, resample_all
from inkwise.ink import Points
from inkwise.training.sketch import Column, Sketch


def simplified(dense: Points, tolerance: float) -> list[Points]:
    simple = shapely.simplify(shapely.linestrings(dense), tolerance, preserve_topology=False)
    corners, owners = shapely.get_coordinates(simple, return_index=True)
    return np.split(corners, np.searchsorted(owners, np.arange(1, len(dense))))


def recaptured(pen: Pen, sketch: Sketch) -> Sketch:
    """Tilted and stretched, then smoothed, shaken, simplified or snapped to pixels."""
    skew = np.array([[pen.spread(0.82, 1.22), 0], [pen.rng.normal(0, 0.07), 1]])
    sketch = sketch.moved((0, 0), skew @ rotation(pen.rng.normal(0, 0.14 if pen.chance(0.3) else 0.03)))
    boxes = boxes_of(sketch.lines)
    typical = float(np.median((boxes[:, 2:] - boxes[:, :2]).max(axis=1))) or 1.0
    dense = resample_all(sketch.lines, 96)
    # A slow warp of the whole page changes every letter a little, and keeps what touches touching.
    waves = (
        pen.rng.normal(0, 1.5 / typical, (2, 4)),
        pen.rng.normal(0, typical * pen.between(0, 0.035), (4, 2)),
    )
    dense += np.sin((dense @ waves[0]).astype(np.float32)) @ waves[1]
    for _ in range(pen.pick((0, 0, 1, 3))):
        dense[:, 1:-1] = (dense[:, :-2] + 2 * dense[:, 1:-1] + dense[:, 2:]) / 4
    if pen.chance(0.2):  # the hook that a pen leaves as it lands or lifts
        hooks = pen.rng.normal(0, typical * 0.04, (len(dense), 2, 2)) * (
            pen.rng.random((len(dense), 2, 1)) < 0.4
        )
        dense[:, [0, -1]] += hooks
    if pen.chance(0.25):
        pixel = typical * pen.spread(0.01, 0.07)
        dense = np.round(dense / pixel) * pixel
    lines = simplified(dense, typical * pen.spread(0.004, 0.05)) if pen.chance(0.5) else list(dense)
    backwards = pen.rng.random(len(lines)) < pen.pick((0, 0, 0.03, 0.2))
    return Sketch(
        [line[::-1] if turn else line for line, turn in zip(lines, backwards, strict=True)], sketch.labels
    )


def reordered(pen: Pen, sketch: Sketch, revisits: float = 0.15, shuffles: float = 0.1) -> Sketch:
    """In the order of someone who goes back to earlier things, or of a file whose order means nothing."""
    luck, when = pen.rng.random(), np.arange(len(sketch), dtype=np.float64)
    if luck < shuffles:
        when = pen.rng.random(len(sketch))
    elif luck < shuffles + revisits:
        often, to_the_end = pen.pick((0.2, 0.5, 1, 1)), pen.chance(0.6)
        for rows in sketch.groups(Column.OBJECT) or np.array_split(
            np.arange(len(sketch)), len(sketch) // 12 + 1
        ):
            if len(rows) > 1 and pen.chance(often):
                late = rows[-min(pen.pick((1, 1, 1, 2, 3)), len(rows) - 1) :]
                when[late] = (
                    len(sketch) + rows[0] if to_the_end else pen.between(rows[-1], len(sketch))
                ) + late * 1e-6
    return sketch.take(np.argsort(when, kind="stable"))


def excerpt(pen: Pen, sketch: Sketch, most: int) -> Sketch:
    """A run of at most that many strokes."""
    start = min(max(pen.count(-most // 2, len(sketch) - most // 2), 0), max(len(sketch) - most, 0))
    return sketch.take(range(start, min(start + most, len(sketch))))
