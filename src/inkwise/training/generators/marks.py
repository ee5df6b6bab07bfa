"""What people add to their text: underlines, rings, braces, ticks, crossings-out, and arrows from remarks."""

import numpy as np

from inkwise.geometry.pen import Pen, heading
from inkwise.geometry.polylines import resample
from inkwise.ink import Points
from inkwise.stages.labels import MARKS
from inkwise.training.generators.diagrams import outline
from inkwise.training.generators.formulas import brace
from inkwise.training.generators.writing import Hand
from inkwise.training.sketch import Column, Role, Sketch


def underlined(hand: Hand, text: Sketch) -> Sketch:
    pen, ((x0, _), (x1, y1)) = hand.pen, text.bounds()
    y = float(np.percentile([line[:, 1].max() for line in text.lines], 70)) if pen.chance(0.6) else y1
    start, end = pen.near((x0, y + pen.between(0.15, 0.7)), 0.15), pen.near((x1 + 0.3, y + 0.4), 0.2)
    if pen.chance(0.15) and (real := _real(hand, "underline", start, (end[0], start[1] + 0.5))):
        return real
    line = resample(pen.line(start, end), 50)
    line[:, 1] = (line[:, 1] + np.linspace(start[1], end[1], 50)) / 2
    if pen.chance(0.12):
        line[:, 1] += np.sin(line[:, 0] * pen.between(3, 7)) * 0.2
    again = pen.line(start + np.array([0.2, 0.35]), end + np.array([0, 0.35]))
    luck = pen.rng.random()
    if luck < 0.05:
        return Sketch.mark([np.vstack([line, again[::-1]])], "underline")
    return Sketch.mark([line, again] if luck < 0.18 else [line], "underline")


def ringed(hand: Hand, text: Sketch) -> Sketch:
    pen, (low, high) = hand.pen, text.bounds()
    form = pen.pick(("rectangle", "rectangle", "ellipse", "ellipse", "rounded"))
    half = ((high - low) / 2 + pen.between(0.2, 0.9)) * (1.15 if form == "ellipse" else 1)
    middle = (low + high) / 2
    if pen.chance(0.25) and (real := _real(hand, "ring", middle - half * 1.1, middle + half * 1.1)):
        return real
    lines = outline(pen, form, middle, half)
    if pen.chance(0.05):
        lines = [dash for line in lines for dash in pen.dashes(line, 0.6)]
    return Sketch.mark(lines, "ring")


def struck(hand: Hand, text: Sketch) -> Sketch:
    """A line through the text, or two, or a slash or a cross over a short one."""
    pen, ((x0, y0), (x1, y1)) = hand.pen, text.bounds()
    if x1 - x0 < 3 * (y1 - y0) and pen.chance(0.4):
        rising = pen.line(pen.near((x0 - 0.3, y1 + 0.3), 0.2), pen.near((x1 + 0.3, y0 - 0.3), 0.2))
        falling = pen.line(pen.near((x0 - 0.3, y0 - 0.3), 0.2), pen.near((x1 + 0.3, y1 + 0.3), 0.2))
        return Sketch.mark([rising[:: pen.sign()], falling][: pen.count(1, 2)], "strike")
    y = float(np.median(np.concatenate([resample(line, 8) for line in text.lines])[:, 1]))
    levels = pen.pick(((0,), (0,), (0,), (-0.2, 0.2)))
    ends = [[pen.near((x, y + level), 0.13) for x in (x0 - 0.4, x1 + 0.4)] for level in levels]
    return Sketch.mark([pen.line(*pair) * (1, 0.5) + (0, y / 2) for pair in ends], "strike")


def scratched(hand: Hand, text: Sketch) -> Sketch:
    """A zigzag or loops over the text."""
    pen, (low, high) = hand.pen, text.bounds()
    low, high = pen.near(low - (0.2, 0), 0.12), pen.near(high + np.array([0.2, 0]), 0.12)
    if pen.chance(0.2):
        turns = np.linspace(0, 1, 200)
        angles = turns * 6.3 * max((high - low)[0] * pen.between(0.8, 2), 4)
        loops = np.column_stack([turns * (high - low)[0] + np.cos(angles) * 0.5, np.sin(angles)])
        return Sketch.mark([loops * (1, (high - low)[1] / 2) + (low[0], (low + high)[1] / 2)], "strike")
    return Sketch.mark([pen.scribble(low, high) for _ in range(pen.pick((1, 1, 1, 2)))], "strike")


def ticked(hand: Hand, text: Sketch) -> Sketch:
    pen, (low, high) = hand.pen, text.bounds()
    size = pen.spread(1, 2.8)
    at = np.array([high[0] + pen.spread(0.3, 2.5) if pen.chance(0.85) else low[0] - size - 1, high[1]])
    at += (0, pen.between(-0.8, 0.3) - size)
    if pen.chance(0.4) and (real := _real(hand, "tick", at, at + size)):
        return real
    corners = np.array([(0, pen.between(0.4, 0.7)), (pen.between(0.15, 0.35), 1), (pen.between(0.8, 1.4), 0)])
    return Sketch.mark([pen.curve(pen.path(corners * size + at)[:: pen.pick((1, 2))], 1)], "tick")


def _real(hand: Hand, name: str, low: Points, high: Points | tuple[float, float]) -> Sketch | None:
    """A real mark of that name, stretched into the box."""
    marks = [m for m in hand.corpus.specimens.marks if m.labels[0, Column.MARK] == MARKS.index(name)]
    if not marks:
        return None
    mark = hand.pen.pick(marks).renumbered()
    scale = (high - low) / (np.ptp(mark.bounds(), axis=0) + 1e-6)
    return mark.moved(
        (0, 0), np.diag(np.minimum(scale, (np.inf, 1 if name == "underline" else np.inf)))
    ).placed(low, (0, 0))


def _bracket(pen: Pen, length: float) -> list[Points]:
    """A brace, or a square or round bracket, laid as `brace` lays it."""
    depth, luck = pen.spread(0.5, 1.4), pen.rng.random()
    corners = [(0, 0), (depth * 0.6, 0), (depth * 0.6, length), (0, length)]
    if luck < 0.3:
        return [pen.path(corners) if luck < 0.2 else pen.curve(corners)]
    line = brace(pen, length, depth)
    return [line] if luck < 0.85 else np.array_split(line, 2)


def _braced_below(hand: Hand, text: Sketch, side: int) -> Sketch:
    """`side` is 1 for below the text and -1 for above it."""
    pen, ((x0, y0), (x1, y1)) = hand.pen, text.bounds()
    y = y1 + 0.2 if side > 0 else y0 - 0.2
    mark = Sketch.mark([line[:, ::-1] * (1, side) + (x0, y) for line in _bracket(pen, x1 - x0)], "brace")
    edge = mark.bounds()[side > 0][1] + side * pen.between(0.1, 0.7)
    remark = hand.label().moved((0, 0), pen.between(0.65, 1)).placed(((x0 + x1) / 2, edge), (0.5, side < 0))
    return Sketch.join([mark, remark][: pen.pick((1, 2, 2, 2))])


def _braced_beside(hand: Hand, text: Sketch) -> Sketch:
    pen, ((x0, y0), (x1, y1)) = hand.pen, text.bounds()
    side = pen.pick((1, 1, -1))
    x = x1 + pen.spread(0.3, 2) if side > 0 else x0 - pen.spread(0.3, 1.2)
    mark = Sketch.mark([line * (side, 1) + (x, y0) for line in _bracket(pen, y1 - y0)], "brace")
    edge = mark.bounds()[side > 0][0] + side * pen.spread(0.3, 1.5)
    remark = hand.label().placed((edge, (y0 + y1) / 2), (side < 0, 0.5))
    return Sketch.join([mark, remark][: pen.pick((1, 2, 2))])


def _squeezed_in(hand: Hand, target: Sketch, side: int) -> Sketch:
    """A small remark just above or below the target."""
    pen, (low, high) = hand.pen, target.bounds()
    remark = (hand.line(pen.count(1, 2), 8) if pen.chance(0.7) else hand.tag()).moved(
        (0, 0), pen.between(0.55, 0.9)
    )
    y = (high if side > 0 else low)[1] + side * pen.between(0.1, 0.7)
    return remark.placed((pen.between(low[0], high[0]), y), (0.4, side < 0))


def _pointer(hand: Hand, start: Points, end: Points) -> Sketch:
    pen, length = hand.pen, float(np.hypot(*(end - start)))
    bend = pen.pick(
        (pen.near((start + end) / 2, length * pen.pick((0.02, 0.3))), np.array([start[0], end[1]]))
    )
    shaft = pen.curve([start, bend, bend, end] if pen.chance(0.2) else [start, bend, end])
    lines = pen.arrow(shaft, min(pen.between(0.4, 1), length / 2)) if pen.chance(0.85) else [shaft]
    return Sketch.drawing(lines, Role.CONNECTOR)


def remarked(hand: Hand, target: Sketch, ink: Sketch) -> Sketch:
    """A remark in free space near the target, with an arrow between them. Empty if there is no room."""
    pen = hand.pen
    low, high = target.bounds()
    points = np.concatenate(ink.lines)
    remark = hand.label().moved((0, 0), pen.between(0.6, 1))
    half, length = np.ptp(remark.bounds(), axis=0) / 2, pen.spread(1.2, 6)
    for _ in range(8):
        way = heading(pen.between(-0.2, 0.2) if pen.chance(0.2) else pen.between(0, 6.3))
        reach = np.abs(way) + 1e-6
        tip = (low + high) / 2 + way * (((high - low) / 2 / reach).min() + pen.between(0.2, 1))
        tail = tip + way * length
        aside = (np.sign(way[0]) * max(half[0] - 1.5, 0), 0)
        centre = tail + way * (min((half / reach).min(), 2) + 0.5) + aside
        if (np.abs(points - centre) > half + 0.3).any(axis=1).all():
            if abs(way[1]) < 0.25 and length < 4:
                tip, tail = (
                    tip + np.array([0, 0.8]),
                    tail - (0, 0.3),
                )  # or it would be read as part of the line
            arrow = _pointer(hand, *((tail, tip) if pen.chance(0.55) else (tip, tail)))
            return Sketch.join([arrow, remark.placed(centre)][:: pen.pick((1, 1, -1))])
        length *= 1.15
    return Sketch.join([])


def _linked(hand: Hand, one: Sketch, other: Sketch) -> Sketch:
    """An arrow in the margin, from one line to another."""
    pen, side = hand.pen, hand.pen.sign()
    ends = [
        np.array([line.bounds()[side > 0][0] + side * 0.6, np.mean(line.bounds(), axis=0)[1]])
        for line in (one, other)
    ]
    x = side * (max(side * end[0] for end in ends) + pen.spread(1, 5))
    corners = np.array([ends[0], (x, ends[0][1]), (x, ends[1][1]), ends[1]])
    shaft = pen.curve(corners) if pen.pick((True, True, False)) else pen.path(corners)
    return Sketch.drawing(pen.arrow(shaft, pen.between(0.5, 1)), Role.CONNECTOR)


def _some_of(pen: Pen, line: Sketch) -> Sketch:
    words = line.groups(Column.WORD)
    if not words:
        return line.take(range(len(line))[pen.count(0, len(line) - 1) :][: pen.count(2, 9)])
    return line.take(np.concatenate(words[pen.count(0, len(words) - 1) :][: pen.pick((1, 1, 2))]))


def marked(hand: Hand, text: Sketch, often: float) -> Sketch:
    """The text, with some of it marked or pointed at from a remark."""
    pen, lines, block = hand.pen, [text.take(rows) for rows in text.groups(Column.LINE)], text
    while lines and pen.chance(often):
        often = 0.45
        line = pen.pick(lines)
        chosen = _some_of(pen, line) if pen.chance(0.7) else line
        side = 1 if line is lines[-1] else -1 if line is lines[0] else 0  # where there is room
        luck = pen.rng.random()
        if luck < 0.54:
            mark = pen.pick((underlined,) * 5 + (ringed, ringed, ringed, struck, scratched))(hand, chosen)
        elif luck < 0.59:
            mark = ticked(hand, line)
        elif luck < 0.63:
            mark, line, often = ringed(hand, block), lines[-1], 0.1
        elif luck < 0.67 and len(lines) > 1:
            mark, line, often = _braced_beside(hand, block), lines[-1], 0.1
        elif luck < 0.70 and line is not lines[0]:
            mark = _linked(hand, lines[0], line)
        elif luck < 0.82 and side:
            mark = pen.pick((_braced_below, _squeezed_in))(hand, chosen, side)
        else:
            mark = remarked(hand, chosen, text)
        after_line = max(row for row, drawn in enumerate(text.lines) if drawn is line.lines[-1]) + 1
        at = after_line if pen.chance(0.6) else len(text)
        text = Sketch.join([text.take(range(at)), mark, text.take(range(at, len(text)))])
    return text
