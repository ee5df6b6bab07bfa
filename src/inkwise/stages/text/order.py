"""Reading order: from the top and from the left, and where that leaves a choice, as it was written."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from inkwise.store.layers import Found

MOST_AT_ONCE = 250  # each is compared with every other
SAME_ROW = 0.2  # of the lower one's height, shared
JUST_BELOW = 1.5  # heights
# What it costs to read something next, where 1 is for passing over what was written before it.
DESCENT = 0.6
CONTINUING = -0.5
TRUSTED = 0.7  # the order of writing is a hint if this share of lines came after the one above


def in_reading_order(groups: Sequence[Found]) -> list[Found]:
    """For lines, blocks and figures alike. Columns are read one by one, unless written row by row."""
    if len(groups) < 2:
        return list(groups)
    boxes = np.array([group.box for group in groups])
    if len(groups) > MOST_AT_ONCE:
        return [group for half in _halves(boxes) for group in in_reading_order([groups[n] for n in half])]
    written = np.array([group.strokes[len(group.strokes) // 2] for group in groups])
    return [groups[place] for place in _sequence(boxes, written)]


def order_words(words: list[Found], line: Found) -> list[Found]:
    """Along the baseline, unless they were plainly written the other way."""
    x0, y0, x1, y1 = line.baseline or (0, 0, 1, 0)
    dx, dy = (x1 - x0, y1 - y0) if abs(y1 - y0) > abs(x1 - x0) else (1, 0)
    ordered = sorted(words, key=lambda w: (w.box[0] + w.box[2]) * dx + (w.box[1] + w.box[3]) * dy)
    backwards = sum(left.strokes[0] > right.strokes[-1] for left, right in pairwise(ordered))
    return ordered[::-1] if len(words) > 2 and backwards >= 0.8 * (len(words) - 1) else ordered


def _sequence(boxes: NDArray[np.float64], written: NDArray[np.int64]) -> list[int]:
    """Nothing comes before what stands above it or to its left. Of the rest, the cheapest comes next."""
    x0, y0, x1, y1 = boxes.T
    heights, across, down = y1 - y0, (x0 + x1) / 2, (y0 + y1) / 2
    height = float(np.median(heights)) or 1.0
    is_stacked = np.minimum(x1[:, None], x1) > np.maximum(x0[:, None], x0)
    shared = np.minimum(y1[:, None], y1) - np.maximum(y0[:, None], y0)
    is_above = is_stacked & (down[:, None] < down)
    is_left = (
        ~is_stacked & (shared > SAME_ROW * np.minimum(heights[:, None], heights)) & (across[:, None] < across)
    )
    is_just_above = is_above & (shared > -JUST_BELOW * height)
    is_trusted = (is_just_above & (written[:, None] < written)).sum() >= TRUSTED * is_just_above.sum()
    hint = written if is_trusted else x0
    precedes = is_above | is_left
    waiting, sequence = precedes.sum(axis=0), list[int]()
    for _ in boxes:
        free = np.flatnonzero(waiting == waiting.min())  # none is quite free where boxes interlock
        costs = (hint[free] > hint[free].min()) + DESCENT * np.arcsinh(
            (down[free] - down[free].min()) / height
        )
        if sequence:
            costs += CONTINUING * is_just_above[sequence[-1], free]
        sequence.append(chosen := int(free[costs.argmin()]))
        waiting -= precedes[chosen]
        waiting[chosen] = 2 * len(boxes)
    return sequence


def _halves(boxes: NDArray[np.float64]) -> list[NDArray[np.intp]]:
    """Parted at the widest gap near the middle, across or down."""
    cuts = []
    for axis in (1, 0):
        order = np.argsort(boxes[:, axis], kind="stable")
        gaps = boxes[order[1:], axis] - np.maximum.accumulate(boxes[order[:-1], axis + 2])
        margin = len(boxes) // 8
        at = margin + int(gaps[margin:-margin].argmax())
        cuts.append((max(gaps[at], 0), np.split(order, [at + 1])))
    return max(cuts, key=lambda cut: cut[0])[1]
