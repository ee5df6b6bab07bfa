"""Which of the strokes in an app's file show as ink: not the invisible, highlighter, or white-out."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any

import numpy as np

from inkwise.formats.erasing import Eraser, erase
from inkwise.ink import Box, Picture, Stroke, TypedText

SEE_THROUGH = 0.55  # highlighters have an opacity of a half or less


@dataclass(frozen=True, slots=True)
class Paint:
    """A stroke, and how it is painted."""

    stroke: Stroke
    opacity: float = 1
    fill: str | None = None  # the colour inside it
    fill_opacity: float = 1  # under 1 for hatching too
    is_highlighter: bool = False  # made with that tool
    is_white_out: bool = False


@dataclass(frozen=True, slots=True)
class Shown:
    ink: list[Stroke]
    unseen: list[Stroke]  # invisible, or painted over
    not_pen: set[Any]  # the elements of highlighter and white-out


def shown(paints: Sequence[Paint], paper: str | None, insets: Sequence[TypedText | Picture] = ()) -> Shown:
    """Sorts out a page's strokes, given bottom first."""
    solid = [p for p in paints if p.opacity > SEE_THROUGH and not (p.is_highlighter or p.is_white_out)]
    pen = median([paint.stroke.width or 0 for paint in solid] or [np.inf])
    backdrops = _backdrops(paints, paper, insets, pen)
    strokes: list[Stroke] = []
    erasers, unseen, not_pen = [], [], set()
    for paint in paints:
        stroke, is_filled = paint.stroke, paint.fill is not None and paint.fill_opacity > 0
        is_marker = 0 < paint.opacity <= SEE_THROUGH and (stroke.width or 0) > 3 * pen and not stroke.is_shape
        if paint.is_highlighter or is_marker:
            not_pen.add(stroke.element)
            continue
        if is_filled and paint.fill_opacity >= 1:
            erasers.append(Eraser(len(strokes), stroke.points, None))
        colours = [stroke.colour] * (paint.opacity > 0) + [paint.fill] * is_filled
        if not colours:
            unseen.append(stroke)
        elif paint.is_white_out or (paper and set(colours) == {paper} and not _meets(stroke.box, backdrops)):
            erasers += [Eraser(len(strokes), stroke.points, stroke.width or 0)] * (paint.opacity >= 1)
            not_pen.add(stroke.element)
        else:
            strokes.append(stroke)
    ink = list(erase(strokes, erasers, cut=False))
    left = set(ink)
    return Shown(ink, unseen + [stroke for stroke in strokes if stroke not in left], not_pen)


def _backdrops(
    paints: Sequence[Paint], paper: str | None, insets: Sequence[TypedText | Picture], pen: float
) -> np.ndarray:
    """The boxes of the pictures, fills and broad strokes, on which the paper's own colour shows."""
    boxes = [np.array(inset.box) for inset in insets if isinstance(inset, Picture)]
    for paint in paints if any(paint.stroke.colour == paper for paint in paints) else ():
        stroke, width = paint.stroke, paint.stroke.width or 0
        is_broad = width > 3 * pen and stroke.colour != paper and paint.opacity > SEE_THROUGH
        if (is_broad or paint.fill not in (None, paper)) and not (paint.is_white_out or paint.is_highlighter):
            boxes.append(np.array(stroke.box) + width / 2 * np.array([-1, -1, 1, 1]))
    return np.reshape(boxes, (-1, 4))


def _meets(box: Box, boxes: np.ndarray) -> bool:
    return bool(((boxes[:, :2] <= box[2:]) & (boxes[:, 2:] >= box[:2])).all(axis=1).any())
