"""Pages of notes: prose, lists, formulas, tables, plots, diagrams and doodles, with marks on the text."""

from collections.abc import Callable

import numpy as np

from inkwise.geometry.pen import Pen, fit, heading, rotation
from inkwise.geometry.polylines import resample
from inkwise.ink import Points
from inkwise.training.corpus import Corpus
from inkwise.training.generators import graphics
from inkwise.training.generators.diagrams import SCENARIOS, annotated, flowchart, mind_map
from inkwise.training.generators.marks import marked, remarked, ringed
from inkwise.training.generators.scenes import scene
from inkwise.training.generators.writing import Hand, in_a_row
from inkwise.training.sketch import Column, Role, Sketch


def prose(hand: Hand) -> Sketch:
    words = hand.pen.count(2, 7)
    lines = [hand.line(max(words + hand.pen.count(-2, 1), 1)) for _ in range(hand.pen.count(1, 4))]
    return marked(hand, hand.stack(lines), 0.3)


def title(hand: Hand) -> Sketch:
    return marked(hand, hand.line(hand.pen.count(1, 3)), 0.7).moved((0, 0), hand.pen.spread(1, 1.8))


def listing(hand: Hand) -> Sketch:
    pen, style = hand.pen, hand.pen.count(0, 5)
    items = []
    for number in range(pen.count(2, 5)):
        if style == 0:
            bullet = Sketch.text([pen.dot((0, -0.5), 0.15)])
        elif style == 1:
            bullet = Sketch.text([pen.line((0, -0.5), (pen.between(0.6, 1.2), -0.5))])
        elif style == 2:
            bullet = Sketch.text(pen.arrow(pen.line((0, -0.5), (1.6, -0.5)), 0.5))
        elif style == 5:
            bullet = Sketch.join([digit := hand.spell(str(number + 1)), ringed(pen, digit)])
        else:
            bullet = hand.spell(f"{number + 1}{'.)'[style - 3]}")
        item = in_a_row([bullet, hand.line(pen.count(1, 4))], lambda: hand.word_gap * 1.3)
        items.append(item.united(Column.LINE))
    return marked(hand, hand.stack(items), 0.2)


def formulas(hand: Hand) -> Sketch:
    pen = hand.pen
    lines = [hand.formula(pen.count(2, 5)) for _ in range(pen.count(1, 3))]
    if pen.chance(0.2):
        cells = [hand.number().placed((x * 3.5, y * 2.8)) for y in range(pen.count(2, 3)) for x in range(2)]
        matrix = hand.bracketed(Sketch.join(cells)).placed((0, -0.5))
        lines[-1] = in_a_row([hand.symbol(), hand.operator(), matrix], lambda: 0.7).unsure(
            Column.WORD, Column.LINE
        )
        lines.append(hand.formula(2))
    return marked(hand, hand.stack(lines), 0.5)


def table(hand: Hand) -> Sketch:
    pen = hand.pen
    columns, rows = pen.count(2, 4), pen.count(2, 5)
    fills: tuple[Callable[[], Sketch], ...] = (hand.number, hand.tag, lambda: hand.word(6))
    fill = pen.pick(fills)
    cells = [[hand.tag() if row == 0 else fill() for _ in range(columns)] for row in range(rows)]
    widths = [
        max(np.ptp(row[c].bounds(), axis=0)[0] for row in cells) + pen.between(1.2, 4) for c in range(columns)
    ]
    xs, ys = np.cumsum([0, *widths]), np.arange(rows + 1) * pen.between(2.7, 4.5)
    text = [
        cell.placed(pen.near(((xs[c] + xs[c + 1]) / 2, (ys[r] + ys[r + 1]) / 2), 0.2))
        for r, row in enumerate(cells)
        for c, cell in enumerate(row)
        if pen.chance(0.92)
    ]
    inner = slice(None) if pen.chance(0.5) else slice(1, -1)
    across = ys[inner] if pen.chance(0.6) else ys[1:2]
    rules = [pen.line((0, y), (xs[-1], y)) for y in across] + [
        pen.line((x, 0), (x, ys[-1])) for x in xs[inner]
    ]
    at = pen.pick((0, 0, columns, len(text)))
    grid = Sketch.drawing(rules, Role.OTHER)
    return Sketch.join([*text[:at], grid, *text[at:]]).united(Column.FIGURE).unsure(Column.LINE, Column.BLOCK)


def plot(hand: Hand) -> Sketch:
    pen = hand.pen
    size = np.array([pen.between(1, 1.6), 1]) * pen.spread(7, 24)
    both, origin = graphics.axes(pen)
    curves = [graphics.series(pen, origin[1]) for _ in range(pen.count(1, 2))]
    parts = [Sketch.drawing(lines, Role.CONNECTOR if len(lines) < 4 else Role.OTHER) for lines in both]
    drawing = Sketch.join(parts + [Sketch.drawing(lines, Role.OTHER) for lines in curves]).moved(
        (0, 0), np.diag(size)
    )
    origin = origin * size
    labels = [hand.tag().placed((size[0] + 0.5, origin[1]), (0, pen.between(0, 0.5)))]
    upright = hand.word().moved((0, 0), rotation(-1.57)).placed((-1, size[1] / 2), (1, 0.5))
    labels.append(upright if pen.chance(0.2) else hand.tag().placed((origin[0] - 0.6, 0), (1, 0.5)))
    labels += [
        hand.number().placed((x, origin[1] + 0.8), (0.5, 0))
        for x in np.arange(3, size[0], 5)[: pen.pick((0, 0, 4))]
    ]
    return annotated(hand, Sketch.join([drawing, *labels]), pen.count(0, 2))


def construction(hand: Hand) -> Sketch:
    """A figure from a science lecture: a body, with vectors, dashes, points, angles and hatching round it."""
    pen, size = hand.pen, hand.pen.spread(4, 22)
    corners = np.array(
        [
            heading(turn + pen.between(-0.4, 0.4))
            for turn in np.linspace(0, 6.3, pen.count(3, 5), endpoint=False)
        ]
    )
    bodies: tuple[Callable[[], list[Points]], ...] = (
        lambda: pen.polygon(corners),
        lambda: pen.rectangle((0, 0), (1, pen.spread(0.12, 2))),
        lambda: [pen.wobble(pen.ellipse((0, 0), 1, pen.between(0.4, 1)), pen.pick((0, 0.15)))],
        lambda: [
            pen.wobble(resample(pen.line((0, y), (1, y)), 40), 0.06) for y in np.arange(pen.count(1, 4)) * 0.2
        ],
        *(
            lambda make=make: make(pen)
            for make in (graphics.solid, graphics.network, graphics.hatching, graphics.plot)
        ),
    )
    parts = [Sketch.drawing(fit(pen.pick(bodies)(), (0, 0), size), Role.OTHER)]
    for _ in range(pen.count(1, 6)):
        at, luck = pen.pick(list(pen.pick(pen.pick(parts).lines))), pen.rng.random()
        angle = pen.pick((0, 1.57, 3.14, -1.57, pen.between(0, 6.3)))
        ray = pen.line(at, at + heading(angle) * pen.spread(1.3, size * 0.8))
        role = Role.CONNECTOR if luck < 0.55 else Role.OTHER
        if luck < 0.25:
            lines = pen.arrow(ray, pen.between(0.4, 0.9))
        elif luck < 0.33:
            lines = pen.arrow(ray, 0.6) + pen.arrow(ray[::-1], 0.6)[1:]
        elif luck < 0.55:
            lines = pen.dashes(ray, pen.spread(0.25, 1)) if pen.chance(0.7) else [ray]
        elif luck < 0.65:
            lines = [pen.ellipse(at, 1.5, 1.5, turns=pen.between(0.15, 0.4))]
        elif luck < 0.78:
            style, radius = pen.count(0, 2), pen.spread(0.15, 0.6)
            spots = [pen.near(at, size * 0.15) for _ in range(pen.pick((1, 1, 3, 6, 12)))]
            lines = [line for spot in spots for line in graphics.point_marker(pen, spot, radius, style)]
        elif luck < 0.86:
            step, short = heading(angle + 1.57) * pen.spread(1, 2.5), heading(angle) * pen.spread(1.2, 3)
            starts = [at + step * i for i in range(pen.count(2, 5))]
            parts += [Sketch.drawing(pen.arrow(pen.line(s, s + short), 0.45), Role.CONNECTOR) for s in starts]
            continue
        else:
            lines = fit(
                pen.pick((graphics.hatching, graphics.hatching, graphics.tangle))(pen),
                at,
                pen.spread(2, size * 0.6),
            )
        parts.append(Sketch.drawing(lines, role))
    figure = annotated(hand, Sketch.join(parts).unsure(Column.OBJECT), pen.count(0, 6))
    while pen.chance(0.35):
        figure = Sketch.join([figure, remarked(hand, pen.pick(parts), figure)])
    return figure.united(Column.FIGURE)


def doodles(hand: Hand) -> Sketch:
    pen = hand.pen
    if hand.corpus.doodles is None:
        return construction(hand)
    drawing = scene(pen, hand.corpus.doodles, most=pen.pick((1, 1, 1, 1, 2, 3)))
    size = pen.spread(2.5, 22) / np.ptp(drawing.bounds(), axis=0).max()
    return annotated(hand, drawing.moved((0, 0), size), pen.pick((0, 0, 1, 3)))


def divider(hand: Hand) -> Sketch:
    line = hand.pen.line((0, 0), (hand.pen.between(15, 50), 0))
    return Sketch.drawing([line * (1, 0.4)], Role.MARK)


WRITTEN = (prose, prose, prose, title, title, listing, formulas, formulas, formulas, divider)
DRAWN = (plot, plot, table, construction, construction, construction, doodles, doodles, flowchart, mind_map)


def notes_page(pen: Pen, corpus: Corpus) -> Sketch:
    hand = Hand(pen, corpus)
    figures, budget = pen.pick((0.15, 0.4, 0.5, 0.85)), pen.spread(30, 200)
    parts: list[Sketch] = []
    y = 0.0
    while sum(map(len, parts)) < budget:
        make = (
            pen.pick(WRITTEN)
            if not pen.chance(figures)
            else pen.pick(DRAWN if pen.chance(0.9) else list(SCENARIOS.values()))
        )
        part = make(hand)
        if pen.chance(0.04) and make in WRITTEN:
            part = part.moved((0, 0), rotation(pen.rng.normal(0, 0.35)))
        if parts and pen.chance(0.35) and parts[-1].bounds()[1][0] < 45:
            low, high = parts[-1].bounds()
            part = part.placed((high[0] + pen.spread(3, 12), low[1] + pen.between(-0.5, 3)), (0, 0))
        else:
            part = part.placed((pen.between(0, 8 if make in DRAWN else 2), y), (0, 0))
        y = max(y, part.bounds()[1][1] + hand.leading * pen.spread(0.6, 1.8))
        parts.append(part)
    return Sketch.join(parts)
