"""Reading order."""

from itertools import pairwise

import numpy as np

from inkwise.store.layers import Found


def order_blocks(blocks: list[Found]) -> list[Found]:
    """Top to bottom, and column by column wherever a gutter runs through neighbouring rows."""
    ordered: list[Found] = []
    pending = [blocks] if blocks else []
    while pending:
        part = pending.pop()
        pieces = _cut(part, 0)
        if len(pieces) == 1:
            pieces = _join_columns(_cut(part, 1))
        if len(pieces) == 1:
            ordered += sorted(part, key=lambda block: (block.box[1], block.box[0]))
        else:
            pending += pieces[::-1]
    return ordered


def order_lines(lines: list[Found]) -> list[Found]:
    """By the height of their baselines at the same x, since slanted lines overlap in y."""
    middle = float(np.mean([line.box[0] + line.box[2] for line in lines])) / 2 if len(lines) > 1 else 0

    def height(line: Found) -> float:
        x0, y0, x1, y1 = line.baseline or line.box
        return y0 + (y1 - y0) * min(max((middle - x0) / (x1 - x0), 0), 1) if x1 > x0 else y0

    return sorted(lines, key=height)


def order_words(words: list[Found]) -> list[Found]:
    """From the left, unless they were plainly written from the right."""
    ordered = sorted(words, key=lambda word: word.box[0] + word.box[2])
    backwards = sum(left.strokes[0] > right.strokes[-1] for left, right in pairwise(ordered))
    return ordered[::-1] if len(words) > 2 and backwards >= 0.8 * (len(words) - 1) else ordered


def _cut(blocks: list[Found], axis: int) -> list[list[Found]]:
    pieces: list[list[Found]] = []
    reach = -np.inf
    for block in sorted(blocks, key=lambda block: block.box[axis]):
        if block.box[axis] > reach:
            pieces.append([])
        pieces[-1].append(block)
        reach = max(reach, block.box[axis + 2])
    return pieces


def _join_columns(rows: list[list[Found]]) -> list[list[Found]]:
    joined = rows[:1]
    for row in rows[1:]:
        recent = joined[-1][-50:]  # enough to show a gutter, and keeps the time linear
        if len(_cut(recent, 0)) > 1 and len(_cut(recent + row, 0)) > 1:
            joined[-1] += row
        else:
            joined.append(row)
    return joined
