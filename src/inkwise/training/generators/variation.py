"""How the same page differs between devices, apps and habits. Every stroke gets the same treatment."""

import numpy as np
import shapely

from inkwise.geometry.pen import Pen, rotation
from inkwise.geometry.polylines import boxes_of, resample_all
from inkwise.ink import Points
from inkwise.training.sketch import Column, Sketch

TILTS = (0.02,) * 7 + (0.08, 0.14, 0.35)  # how far a page is turned, as a deviation in radians


def simplified(dense: Points, tolerance: float) -> list[Points]:
    simple = shapely.simplify(shapely.linestrings(dense), tolerance, preserve_topology=False)
    corners, owners = shapely.get_coordinates(simple, return_index=True)
    return np.split(corners, np.searchsorted(owners, np.arange(1, len(dense))))


def recaptured(pen: Pen, sketch: Sketch) -> Sketch:
    """Tilted and stretched, then smoothed, shaken, simplified or snapped to pixels."""
    skew = np.array([[pen.spread(0.82, 1.22), 0], [pen.rng.normal(0, 0.07), 1]])
    sketch = sketch.moved((0, 0), skew @ rotation(pen.rng.normal(0, pen.pick(TILTS))))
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
    if pen.chance(0.12):  # the tremor of a mouse
        waves = pen.rng.normal(0, 5 / typical, (2, 3)), pen.rng.normal(0, typical * 0.025, (3, 2))
        dense += np.sin((dense @ waves[0]).astype(np.float32)) @ waves[1]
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


def revised(pen: Pen, sketch: Sketch) -> Sketch:
    """With a few runs of strokes written later, as when a word is erased and written again."""
    when = np.arange(len(sketch), dtype=np.float64)
    for _ in range(pen.pick((0, 0, 1, 2, 5))):
        start = pen.count(0, len(sketch) - 1)
        run = slice(start, start + pen.pick((1, 1, 2, 4, 8, 15)))
        when[run] = pen.between(start, len(sketch) * 1.3) + when[run] * 1e-6
    return sketch.take(np.argsort(when, kind="stable"))


def painted(pen: Pen, sketch: Sketch) -> Sketch:
    """In the colours and widths of someone who changes pens between lines, objects and sometimes words."""
    labels = sketch.labels.copy()
    often, in_hand = pen.pick((0, 0, 0.08, 0.2, 0.5)), 0
    pens: dict[object, int] = {}  # by line or object, and by word
    widths = [0, *(pen.pick((0, 0, 0, -25, 25, 50)) for _ in range(3))]
    columns = [Column.WORD, Column.LINE, Column.OBJECT, Column.MARK]
    for row, (word, line, thing, mark) in enumerate(labels[:, columns].tolist()):
        whole = max(line, thing)
        if whole < 0:
            in_hand = pen.count(0, 3) if pen.chance(often / 8) else in_hand
        elif whole not in pens:
            in_hand = pen.count(0, 3) if pen.chance(often * (2 if mark >= 0 else 1)) else in_hand
            pens[whole] = in_hand
        if word >= 0 and (word, 0) not in pens:
            pens[word, 0] = pen.count(0, 3) if pen.chance(often / 6) else pens.get(whole, in_hand)
        colour = pens.get((word, 0), pens.get(whole, in_hand))
        labels[row, Column.COLOUR], labels[row, Column.WIDTH] = colour, widths[colour]
    labels[:, Column.WIDTH] += pen.rng.normal(0, pen.pick((0, 0, 4, 10)), len(labels)).astype(np.int64)
    return Sketch(sketch.lines, labels)


def excerpt(pen: Pen, sketch: Sketch, most: int) -> Sketch:
    """A run of at most that many strokes."""
    start = min(max(pen.count(-most // 2, len(sketch) - most // 2), 0), max(len(sketch) - most, 0))
    return sketch.take(range(start, min(start + most, len(sketch))))
