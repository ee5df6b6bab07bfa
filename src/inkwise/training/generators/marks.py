"""What people add to their text: underlines, rings, braces, and arrows from remarks."""

import numpy as np

from inkwise.geometry.pen import Pen, heading
from inkwise.geometry.polylines import resample
from inkwise.training.generators.diagrams import outline
from inkwise.training.generators.writing import Hand
from inkwise.training.sketch import Column, Role, Sketch


def underlined(pen: Pen, text: Sketch) -> Sketch:
    (x0, _), (x1, y1) = text.bounds()
    y = float(np.percentile([line[:, 1].max() for line in text.lines], 70)) if pen.chance(0.6) else y1
    start, end = pen.near((x0, y + pen.between(0.25, 0.7)), 0.15), pen.near((x1 + 0.3, y + 0.45), 0.2)
    line = resample(pen.line(start, end), 50)
    line[:, 1] = (line[:, 1] + np.linspace(start[1], end[1], 50)) / 2
    if pen.chance(0.1):
        line[:, 1] += np.sin(line[:, 0] * pen.between(3, 7)) * 0.2
    lines = (
        [line, pen.line(start + np.array([0.2, 0.35]), end + np.array([0, 0.35]))]
        if pen.chance(0.15)
        else [line]
    )
    return Sketch.drawing(lines, Role.MARK)


def ringed(pen: Pen, text: Sketch) -> Sketch:
    low, high = text.bounds()
    form = pen.pick(("rectangle", "rectangle", "ellipse", "rounded"))
    half = ((high - low) / 2 + pen.between(0.3, 0.9)) * (1.15 if form == "ellipse" else 1)
    lines = outline(pen, form, (low + high) / 2, half)
    if pen.chance(0.07):
        lines = [dash for line in lines for dash in pen.dashes(line, 0.6)]
    return Sketch.drawing(lines, Role.MARK)


def _braced(hand: Hand, text: Sketch) -> Sketch:
    pen = hand.pen
    (x0, _), (x1, y) = text.bounds()
    middle, y = (x0 + x1) / 2, y + 0.3
    bracket = [(x0, y), (x0, y + 0.6), (x1, y + 0.6), (x1, y)]
    point = [(middle - 0.3, y + 0.5), (middle, y + 1.4), (middle + 0.3, y + 0.5)]
    line = pen.path(bracket) if pen.chance(0.4) else pen.curve([*bracket[:2], *point, *bracket[2:]])
    remark = hand.tag().placed((middle, y + 1.5), (0.5, 0))
    return Sketch.join([Sketch.drawing([line], Role.MARK), remark][: pen.pick((1, 2, 2))])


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
        centre = (
            tail + way * (min((half / reach).min(), 2) + 0.5) + (np.sign(way[0]) * max(half[0] - 1.5, 0), 0)
        )
        if (np.abs(points - centre) > half + 0.4).any(axis=1).all():
            shaft = pen.curve([tail, pen.near((tip + tail) / 2, length * pen.pick((0.02, 0.2))), tip])
            shaft = shaft if pen.chance(0.7) or way[0] > 0.97 else shaft[::-1]
            lines = pen.arrow(shaft, min(pen.between(0.45, 1), length / 2)) if pen.chance(0.85) else [shaft]
            return Sketch.join(
                [Sketch.drawing(lines, Role.CONNECTOR), remark.placed(centre)][:: pen.pick((1, 1, -1))]
            )
        length *= 1.15
    return Sketch.join([])


def marked(hand: Hand, text: Sketch, often: float) -> Sketch:
    """The text, with some of it underlined, ringed, braced or pointed at from a remark."""
    pen, lines = hand.pen, [text.take(rows) for rows in text.groups(Column.LINE)]
    while lines and pen.chance(often):
        often = 0.4
        chosen = line = pen.pick(lines)
        if pen.chance(0.7):
            words = line.groups(Column.WORD)
            chosen = line.take(
                pen.pick(words)
                if words
                else range(len(line))[pen.count(0, len(line) - 1) :][: pen.count(2, 9)]
            )
        luck = pen.rng.random()
        if luck < 0.48:
            mark = (underlined if luck < 0.28 else ringed)(pen, chosen)
        elif luck < 0.56 and line is lines[-1]:
            mark = _braced(hand, chosen)
        else:
            mark = remarked(hand, chosen, text)
        after_line = max(row for row, drawn in enumerate(text.lines) if drawn is line.lines[-1]) + 1
        at = after_line if pen.chance(0.6) else len(text)
        text = Sketch.join([text.take(range(at)), mark, text.take(range(at, len(text)))])
    return text
