"""The figures of software people: trees, state machines, arrays, tables, mock-ups and architectures."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from inkwise.geometry.pen import Pen, fit, heading
from inkwise.ink import Points
from inkwise.training.generators import graphics
from inkwise.training.generators.diagrams import (
    Node,
    actor,
    annotated,
    connected,
    node_of,
    node_round,
    on_grid,
    outline,
)
from inkwise.training.generators.writing import Hand, Maker
from inkwise.training.sketch import Column, Role, Sketch


def _drawn(lines: list[Points], role: Role = Role.OTHER) -> Sketch:
    return Sketch.drawing(lines, role)


def _small_nodes(hand: Hand, count: int) -> list[Node]:
    pen = hand.pen
    form, room = pen.pick(("circle", "circle", "circle", "bare", "bare", "rectangle")), pen.spread(0.2, 0.7)
    label: Maker = pen.pick((hand.number, hand.tag, lambda: hand.spell(pen.pick("ABCDEFSabcq"))))
    if form == "circle" and pen.chance(0.25):
        return [Node(form, None, np.full(2, pen.spread(0.15, 0.9)), np.zeros(2)) for _ in range(count)]
    return [node_round(pen, form, label(), room) for _ in range(count)]


def tree(hand: Hand) -> Sketch:
    pen = hand.pen
    nodes, depths, links = _small_nodes(hand, pen.count(3, 10)), [0], []
    if pen.chance(0.3):
        nodes = [node_of(hand, "bare") for _ in nodes[:5]]
    step = max(node.half.max() for node in nodes) * pen.between(1.3, 2) + 0.8
    drop, parent = max(node.half[1] for node in nodes) * 2 + pen.spread(1.2, 5), 0
    while len(depths) < len(nodes):
        for side in pen.pick(((-1, 1), (-1, 1), (-1, 1), (-1.6, 0, 1.6), (pen.sign(),)))[
            : len(nodes) - len(depths)
        ]:
            spread = step * max(2 - depths[parent], 0.8)
            nodes[len(depths)].centre = pen.near(nodes[parent].centre + np.array([side * spread, drop]), 0.3)
            links.append((parent, len(depths), "straight"))
            depths.append(depths[parent] + 1)
        parent += 1
    figure = connected(hand, nodes, links, heads=pen.pick((0, 0, 1)), tags=pen.pick((0, 0, 0.6)))
    return annotated(hand, figure, pen.count(3, 8) if nodes[0].label is None else pen.pick((0, 0, 2)))


def fan(hand: Hand) -> Sketch:
    """A term, with arrows to its kinds on the right."""
    pen = hand.pen
    nodes = [node_round(pen, "bare", hand.line(pen.count(1, 2)), 0.4) for _ in range(pen.count(3, 5))]
    x, step = nodes[0].half[0] + pen.spread(2.5, 7), pen.between(2.5, 4.5)
    for number, node in enumerate(nodes[1:]):
        node.centre = np.array([x + node.half[0], (number - len(nodes) / 2 + 1) * step])
    start, parts = (
        np.array([nodes[0].half[0] + 0.3, 0]),
        [nodes[0].label.placed((0, 0))] if nodes[0].label else [],
    )
    for node in nodes[1:]:
        shaft = pen.line(pen.near(start, 0.2), (x - 0.4, node.centre[1]))
        parts.append(_drawn(pen.arrow(shaft, 0.6), Role.CONNECTOR))
        parts += [node.label.placed(node.centre)] if node.label else []
    return Sketch.join(parts).as_figure("diagram")


def state_machine(hand: Hand) -> Sketch:
    pen = hand.pen
    nodes = _small_nodes(hand, pen.count(2, 6))
    radius = (max(node.half.max() for node in nodes) + pen.spread(1.2, 4)) * (0.9 + len(nodes) / 5)
    for number, node in enumerate(nodes):
        node.centre = pen.near(heading(3.14 + 6.28 * number / len(nodes)) * radius * (1.3, 1), 0.6)
    pairs = [
        *pairwise(range(len(nodes))),
        *((len(nodes) - 1, n) for n in range(len(nodes) - 1) if pen.chance(0.4)),
    ]
    links = [(a, b, pen.pick(("straight", "straight", "curve"))) for a, b in pairs]
    parts = [connected(hand, nodes, links, heads=pen.pick((0, 1, 1)), tags=pen.pick((0, 0.9, 0.9)))]
    for node in nodes:
        way = node.centre / np.hypot(*node.centre)
        across, rim, size = way[::-1] * (1, -1), node.centre + way * node.half.max(), pen.between(1.2, 2.5)
        if pen.chance(0.2):
            loop = [rim - across / 2, rim + (way - across * 0.6) * size, rim + (way + across * 0.6) * size]
            parts.append(_drawn(pen.arrow(pen.curve([*loop, rim + across / 2]), 0.5), Role.CONNECTOR))
            parts.append(hand.tag().placed(rim + way * (size + 0.2), 0.5 - way / 2))
        elif node.form == "circle" and pen.chance(0.2):
            parts.append(_drawn([pen.ellipse(node.centre, *(node.half + 0.35))], Role.SHAPE))
    return Sketch.join(parts).as_figure("diagram")


def _grid(
    hand: Hand, shape: tuple[int, int], fill: Callable[[int, int], Sketch | None], rules: str
) -> tuple[Sketch, Points, Points]:
    """Cells with `all`, `inner`, `across` or only the `heading`'s rules. Also the edges between them."""
    pen, (rows, columns) = hand.pen, shape
    cells = {(r, c): cell for r in range(rows) for c in range(columns) if (cell := fill(r, c))}
    sizes = np.full((rows, columns, 2), 1.2)
    for spot, cell in cells.items():
        sizes[spot] = np.ptp(cell.bounds(), axis=0)
    xs = np.cumsum([0, *sizes[..., 0].max(axis=0) + pen.spread(0.7, 3.5)])
    ys = np.cumsum([0, *[sizes[..., 1].max() + pen.spread(0.4, 2)] * rows])
    spots = sorted(cells, key=lambda spot: spot[1]) if pen.chance(0.3) else list(cells)
    text = [
        cells[r, c].placed(pen.near(((xs[c] + xs[c + 1]) / 2, (ys[r] + ys[r + 1]) / 2), 0.15))
        for r, c in spots
    ]
    across = ys[1:2] if rules == "heading" else ys[1:-1]
    down = (
        []
        if rules == "across"
        else [pen.pick(list(xs[1:-1]))]
        if rules == "heading" and pen.chance(0.6)
        else xs[1:-1]
    )
    lines = [pen.line((0, y), (xs[-1], y)) for y in across] + [pen.line((x, 0), (x, ys[-1])) for x in down]
    if rules == "all":
        lines = pen.rectangle((0, 0), (xs[-1], ys[-1])) + lines
    at = pen.pick((0, 0, columns, len(text)))
    return Sketch.join([*text[:at], _drawn(lines).unsure(Column.OBJECT), *text[at:]]), xs, ys


def table(hand: Hand) -> Sketch:
    pen = hand.pen
    shape = pen.count(2, 7), pen.pick((2, 2, 3, 3, 4, 5, 6))
    fills: tuple[Maker, ...] = (
        hand.number,
        hand.number,
        hand.tag,
        lambda: hand.spell(pen.pick("01")),
        lambda: hand.word(6),
    )
    body: Maker = pen.pick(
        fills if shape[0] * shape[1] > 12 else (*fills, lambda: hand.line(pen.count(1, 2), 8))
    )
    full = pen.pick((1, 1, 0.9, 0.5))

    def fill(row: int, _column: int) -> Sketch | None:
        return hand.tag() if row == 0 else body() if pen.chance(full) else None

    rules = pen.pick(("all", "all", "inner", "inner", "heading", "heading", "heading", "across"))
    grid, xs, _ = _grid(hand, shape, fill, rules)
    title = [hand.line(pen.count(1, 2), 8).placed((xs[-1] / 2, -0.4), (0.5, 1))] if pen.chance(0.12) else []
    return Sketch.join([*title, grid]).unsure(Column.BLOCK).as_figure("table")


def array(hand: Hand) -> Sketch:
    """A row or a stack of cells, or an empty grid, with indices and pointers."""
    pen = hand.pen
    shape = pen.pick(
        ((1, pen.count(3, 8)), (1, pen.count(3, 8)), (pen.count(3, 6), 1), (pen.count(3, 6),) * 2)
    )
    full, entry = 0.1 if min(shape) > 1 else pen.pick((1, 1, 0.6, 0)), pen.pick((hand.number, hand.tag))
    grid, xs, ys = _grid(hand, shape, lambda *_: entry() if pen.chance(full) else None, "all")
    parts, middles = [grid], (xs[1:] + xs[:-1]) / 2
    if pen.chance(0.4):
        parts += [hand.spell(str(n)).placed((x, -0.4), (0.5, 1)) for n, x in enumerate(middles)]
    for x in pen.rng.permutation(middles)[: pen.count(0, 2)]:
        tail = (x, ys[-1] + pen.between(1.5, 3.5))
        parts.append(_drawn(pen.arrow(pen.line(tail, (x, ys[-1] + 0.3)), 0.5), Role.CONNECTOR))
        parts.append(hand.tag().placed((x, tail[1] + 0.3), (0.5, 0)))
    return annotated(hand, Sketch.join(parts), pen.count(0, 2))


def _icon(pen: Pen, centre: Points, size: float) -> list[Points]:
    play = [(-1, -1), (-1, 1), (1, 0)]
    icons: tuple[Callable[[], list[Points]], ...] = (
        lambda: [pen.ellipse((0, 0), 1, 1)],
        lambda: pen.rectangle((0, 0), (1, 1)),
        lambda: pen.polygon(play),
        lambda: [pen.line((0, y), (1, y)) for y in (0, 0.4, 0.8)],
        lambda: [pen.ellipse((0, 0), 1, 1), pen.line((0.7, 0.7), (1.6, 1.6))],
        lambda: graphics.solid(pen),
        lambda: actor(pen),
    )
    return fit(pen.pick(icons)(), centre, size)


def _widget(hand: Hand) -> Sketch:
    pen, luck = hand.pen, hand.pen.rng.random()
    if luck < 0.15:  # lines that stand for text
        width = pen.between(3, 9)
        rows = [pen.line((0, y), (width * pen.between(0.6, 1), y)) for y in np.arange(pen.count(2, 5)) * 1.1]
        return _drawn([pen.wobble(row, pen.pick((0, 0.1))) for row in rows])
    if luck < 0.3:  # a picture's place
        low, high = np.zeros(2), pen.rng.uniform(2, 7, 2)
        cross = [pen.line(low, high), pen.line((high[0], 0), (0, high[1]))] * pen.chance(0.5)
        return _drawn([*pen.rectangle(low, high), *cross])
    label = hand.line(pen.count(1, 2), 7).placed((0, 0))
    half = np.ptp(label.bounds(), axis=0) / 2
    if luck < 0.65:
        frame = outline(
            pen, pen.pick(("rectangle", "rectangle", "rounded")), np.zeros(2), half + pen.spread(0.3, 1.2)
        )
        return Sketch.join([_drawn(frame, Role.SHAPE), label][:: pen.sign()])
    icon = _drawn(_icon(pen, np.array([-half[0] - 1.4, 0]), pen.between(1, 1.8)))
    return Sketch.join([icon, label]) if luck < 0.85 else label


def _panel(hand: Hand, rows: int, columns: int) -> Sketch:
    """Widgets in a frame."""
    pen, parts, y = hand.pen, [], 0.0
    for _ in range(rows):
        x, row = 0.0, [_widget(hand) for _ in range(pen.count(1, columns))]
        for widget in row:
            parts.append(widget.placed((x, y), (0, 0)))
            x = parts[-1].bounds()[1][0] + pen.spread(0.8, 3)
        y = max(part.bounds()[1][1] for part in parts) + pen.spread(0.4, 2.5)
    inside = Sketch.join(parts)
    low, high = inside.bounds()
    low, high = low - pen.spread(0.5, 2.5), high + pen.rng.uniform(0.5, pen.pick((2, 2, 14)), 2)
    frame = [_drawn(pen.rectangle(low, high), Role.SHAPE)]
    if pen.chance(0.5):
        frame = [_drawn([*pen.rectangle(low - (0, 2), high), pen.line(low, (high[0], low[1]))])]
        frame += [
            _drawn(_icon(pen, np.array([high[0] - 1 - 1.5 * n, low[1] - 1]), 0.9))
            for n in range(pen.count(0, 3))
        ]
    return Sketch.join([*frame, inside] if pen.chance(0.8) else [inside, *frame])


def mock_up(hand: Hand) -> Sketch:
    return annotated(hand, _panel(hand, hand.pen.count(1, 4), 3), hand.pen.pick((0, 0, 1)))


def _class_box(hand: Hand) -> Sketch:
    pen = hand.pen
    name = hand.line(1).placed((0, -0.6), (0, 1))
    members = hand.stack([hand.line(pen.count(1, 2), 8) for _ in range(pen.count(1, 4))]).placed(
        (0, 0.5), (0, 0)
    )
    low, high = Sketch.join([name, members]).bounds()
    low, high = low - pen.spread(0.3, 1.2), high + pen.spread(0.3, 1.5)
    lines = [*pen.rectangle(low, high), pen.line((low[0], 0), (high[0], 0))]
    return Sketch.join([_drawn(lines), name, members] if pen.chance(0.5) else [name, members, _drawn(lines)])


def _captioned_icon(hand: Hand) -> Sketch:
    size = hand.pen.spread(2.5, 6)
    caption = hand.line(1, 8).placed((0, size / 2 + hand.pen.between(0.3, 1.2)), (0.5, 0))
    return Sketch.join([_drawn(_icon(hand.pen, np.zeros(2), size)), caption])


def architecture(hand: Hand) -> Sketch:
    """Containers, class boxes, icons and plain boxes, joined by arrows."""
    pen = hand.pen
    makers: tuple[Callable[[], Node], ...] = (
        lambda: node_round(pen, "bare", _panel(hand, pen.count(1, 2), 1), 0.7),
        lambda: node_round(pen, "bare", _class_box(hand), 0.7),
        lambda: node_round(pen, "bare", _captioned_icon(hand), 0.7),
        lambda: node_of(hand, "rectangle", room=0.6),
        lambda: node_of(hand, "bare"),
    )
    usual = pen.pick(makers)
    cells = [(0, 0), (1, 0), pen.pick(((2, 0), (1, 1))), (0, 1)][: pen.count(2, 4)]
    nodes = [(usual if pen.chance(0.5) else pen.pick(makers))() for _ in cells]
    on_grid(pen, nodes, [cell[::-1] for cell in cells] if pen.chance(0.3) else cells, pen.spread(2.5, 9))
    links = [
        (a, b, pen.pick(("straight", "straight", "curve")))
        for a, b in ((0, 1), (1, 2), (0, 3))[: len(cells) - 1]
    ]
    return connected(hand, nodes, links, heads=0.9, tags=0.4)


def sequence(hand: Hand) -> Sketch:
    """Lifelines with messages between them, or one time line with its events."""
    pen, parts = hand.pen, []
    width, step, count = pen.spread(8, 18), pen.between(3, 5), pen.count(2, 5)
    if pen.chance(0.4):
        parts.append(_drawn(pen.arrow(pen.line((0, 0), (step * 1.5 * (count + 1), 0)), 0.7), Role.CONNECTOR))
        for x in np.arange(1, count + 1) * step * 1.5:
            side = pen.pick((1, 1, -1))
            parts += [_drawn([pen.line((x, -0.5), (x, 0.5))]), hand.tag().placed((x, side), (0.5, side < 0))]
        return Sketch.join(parts).as_figure("diagram")
    lanes = pen.count(2, 3)
    for x in np.arange(lanes) * width:
        parts.append(hand.word(7).placed((x, -0.6), (0.5, 1)))
        parts.append(_drawn([pen.line((x, 0), (x, step * (count + 0.6)))], Role.CONNECTOR))
    for y in np.arange(1, count + 1) * step:
        x = pen.count(0, lanes - 2) * width
        shaft = pen.line((x + 0.2, y), (x + width - 0.2, y + pen.between(0, 1)))[:: pen.sign()]
        parts += [
            _drawn(pen.arrow(shaft, 0.7), Role.CONNECTOR),
            hand.word(8).placed((x + width / 2, y - 0.2), (0.5, 1)),
        ]
    return Sketch.join(parts).as_figure("diagram")
