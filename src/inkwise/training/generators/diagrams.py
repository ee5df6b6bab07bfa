"""Diagrams of shapes, connectors and labels: the six scenarios of Avola et al."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from inkwise.analysis import FIGURE_NAMES
from inkwise.geometry.pen import Pen, fit, heading, rotation
from inkwise.geometry.polylines import resample
from inkwise.ink import Points
from inkwise.training.generators.graphics import hatching
from inkwise.training.generators.writing import Hand
from inkwise.training.sketch import Column, Role, Sketch

ROOM = {"diamond": 1.6, "ellipse": 1.3, "circle": 1.2, "triangle": 2.0, "parallelogram": 1.15, "bare": 0.9}


@dataclass
class Node:
    form: str
    label: Sketch | None
    half: Points
    centre: Points

    def covers(self, points: Points) -> int:
        return int((np.abs(points - self.centre) < self.half).all(axis=1).sum())

    def port(self, toward: Points) -> Points:
        """Where a ray from the centre leaves the outline."""
        ray = toward - self.centre
        norm = {"diamond": 1, "ellipse": 2, "circle": 2}.get(self.form, np.inf)
        reached: Points = self.centre + ray / max(float(np.linalg.norm(ray / self.half, norm)), 1e-6)
        return reached


def outline(pen: Pen, form: str, centre: Points, half: Points) -> list[Points]:
    if form in ("ellipse", "circle"):
        if pen.chance(0.88):
            return [pen.ellipse(centre, *half)]
        ring = pen.ellipse(centre, half[0], half[1], turns=1.03)
        return [ring[:17], ring[15:][:: pen.sign()]]
    if form == "rounded":
        inset = min(half[1] / half[0], 0.9)
        left = np.array([(inset - 1, -1), (-1, -1), (-1, 1), (inset - 1, 1)])
        ring = pen.wobble(
            resample(pen.curve(np.vstack([left, -left, left[:1]])), 48) * half, pen.shake * half[1] * 2
        )
        cuts = pen.pick(((0, 48), (0, 48), (0, 24, 48), (0, 10, 24, 34, 48)))
        return [ring[max(a - 1, 0) : b][:: pen.sign()] + centre for a, b in pairwise(cuts)]
    lean = min(pen.between(0.5, 1.3) * half[1] / half[0], 0.6)
    corners = {
        "rectangle": [(-1, -1), (-1, 1), (1, 1), (1, -1)],
        "diamond": [(0, -1), (-1, 0), (0, 1), (1, 0)],
        "triangle": [(0, -1.2), (-1, 0.7), (1, 0.7)],
        "parallelogram": [(lean - 1.1, -1), (-1.1 - lean / 2, 1), (1.1 - lean, 1), (1.1 + lean / 2, -1)],
    }[form]
    lines = pen.polygon(np.array(corners) * half + centre)
    return (
        [*lines, resample(pen.pick(lines), 24)[: pen.count(4, 12)] + pen.near((0, 0), 0.1)]
        if pen.chance(0.04)
        else lines
    )


def node_of(hand: Hand, form: str, labelled: bool = True, room: float = 1.0) -> Node:
    label = (hand.tag() if form == "circle" else hand.label()) if labelled or form == "bare" else None
    return node_round(hand.pen, form, label, room)


def node_round(pen: Pen, form: str, label: Sketch | None, room: float) -> Node:
    extent = np.ptp(label.bounds(), axis=0) if label else np.array([pen.between(5, 11), pen.between(1.5, 3)])
    half = (extent / 2 + pen.rng.uniform(0.3, (2, 1.2)) * room) * ROOM.get(form, 1)
    if form == "circle":
        half[:] = half.max() if label else pen.between(1, 2.5)
    half[1] = max(half[1], half[0] * (0.4 if form == "diamond" else 0.15))
    return Node(form, label, half, np.zeros(2))


def _route(pen: Pen, start: Node, end: Node, style: str) -> Points:
    a, b = start.centre, end.centre
    if style == "elbow":
        corner = np.array(pen.pick(((a[0], b[1]), (b[0], a[1]))))
        via = [corner]
        if (np.abs(a - b) < np.maximum(start.half, end.half) + 1).any():
            axis = int(np.argmin(np.abs(a - b)))
            aside = (
                np.eye(2)[axis] * pen.sign() * (max(start.half[axis], end.half[axis]) + pen.between(2.5, 7))
            )
            via = [a + aside, b + aside]
    else:
        bow = pen.between(0.15, 0.5) * pen.sign() * (style == "curve")
        via = [(a + b) / 2 + (b - a)[::-1] * (bow, -bow)]
    ends = [node.port(toward) for node, toward in ((start, via[0]), (end, via[-1]))]
    ends = [
        pen.near(e + (v - e) / (np.hypot(*(v - e)) + 1e-6) * pen.between(-0.1, 0.5), 0.2)
        for e, v in zip(ends, (via[0], via[-1]), strict=True)
    ]
    if style == "straight":
        return pen.line(*ends)
    return (pen.path if style == "elbow" else pen.curve)(np.array([ends[0], *via, ends[1]]))


def connected(
    hand: Hand, nodes: list[Node], links: list[tuple[int, int, str]], heads: float, tags: float
) -> Sketch:
    """The nodes and links in an order that a person might use."""
    pen = hand.pen
    head, habit = pen.spread(0.55, 1.7), pen.pick(("along", "along", "along", "text last", "links last"))
    text_first, dashed = pen.pick((0.05, 0.5, 0.95)), pen.pick((0, 0, 0, 0, 0.3))
    steps: list[tuple[float, Sketch]] = []
    for number, node in enumerate(nodes):
        if node.form == "actor":
            steps.append((number, Sketch.drawing(fit(actor(pen), node.centre, node.half[1] * 2), Role.THING)))
        elif node.form != "bare":
            steps.append(
                (number, Sketch.drawing(outline(pen, node.form, node.centre, node.half), Role.SHAPE))
            )
        if node.label:
            when = 100 if habit == "text last" else -0.1 if pen.chance(text_first) else 0.1
            below = np.array([0, node.half[1] + 1.8]) * (node.form == "actor")
            steps.append((number + when, node.label.placed(pen.near(node.centre + below, 0.25))))
    for start, end, style in links:
        when = max(start, end) + (
            100 if habit == "links last" else -0.4 if end > start and pen.chance(0.7) else 0.4
        )
        routes = [
            _route(pen, nodes[start], nodes[end], style) for _ in range(1 if style == "straight" else 3)
        ]
        shaft = min(routes, key=lambda route: sum(node.covers(route) for node in nodes))
        lines = pen.arrow(shaft, head * pen.spread(0.8, 1.25)) if pen.chance(heads) else [shaft]
        if style == "elbow" and pen.chance(0.45):
            cuts = [0, *range(8, len(shaft) - 1, 8)]
            pieces = [lines[0][a : b + 1] for a, b in zip(cuts, [*cuts[1:], 999], strict=True)]
            lines[:1] = [piece + pen.near((0, 0), 0.1) for piece in pieces]
        elif pen.chance(dashed):
            lines[:1] = pen.dashes(shaft, pen.between(0.5, 1.2))
        if len(lines) > 1 and pen.chance(0.06):
            steps.append((when + 0.01, (whole := Sketch.drawing(lines, Role.CONNECTOR)).take([0])))
            steps.append((when + pen.pick((-0.01, 1, 2)), whole.take(range(1, len(lines)))))
        else:
            steps.append((when, Sketch.drawing(lines, Role.CONNECTOR)))
        if pen.chance(0.9 if nodes[start].form == "diamond" and heads else tags):
            at = pen.count(2, min(len(shaft) - 3, 7))
            upright = abs(shaft[at + 1, 1] - shaft[at, 1]) > abs(shaft[at + 1, 0] - shaft[at, 0])
            side = np.array([pen.sign(), 0] if upright else [0, pen.pick((-1, -1, 1))])
            tag = hand.tag()
            if pen.chance(0.2):  # written along the link
                dx, dy = shaft[at + 1] - shaft[at]
                tag = hand.line(1, 8).moved((0, 0), rotation(math.atan(dy / (dx or 1e-9))) * 0.8)
            tag = tag.placed(shaft[at] + side * pen.between(0.15, 1), 0.5 - side / 2)
            steps.append((when + pen.pick((0.05, 0.05, -0.05, 1.5)), tag))
    return Sketch.join(part for _, part in sorted(steps, key=lambda step: step[0])).as_figure("diagram")


def actor(pen: Pen) -> list[Points]:
    limbs = [((0, 0), (0, 1)), ((-0.5, 0.3), (0.5, 0.3)), ((0, 1), (-0.4, 1.7)), ((0, 1), (0.4, 1.7))]
    return [pen.ellipse((0, -0.3), 0.3, 0.3), *(pen.line(*limb) for limb in limbs)]


def on_grid(pen: Pen, nodes: list[Node], cells: list[tuple[int, int]], gap: float) -> None:
    for axis in range(2):
        edge = 0.0
        for lane in sorted({cell[axis] for cell in cells}):
            members = [node for node, cell in zip(nodes, cells, strict=True) if cell[axis] == lane]
            half = max(node.half[axis] for node in members)
            for node in members:
                node.centre[axis] = edge + half + pen.rng.normal(0, 0.3)
            edge += 2 * half + gap * pen.spread(0.7, 1.4)


def _grow(
    pen: Pen, count: int, moves: list[tuple[int, int]]
) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
    """Cells of a grid, each beside an earlier one, and those pairs."""
    cells, pairs = [(0, 0)], []
    while len(cells) < count:
        parent = len(cells) - 1 if pen.chance(0.75) else pen.count(0, len(cells) - 1)
        dx, dy = pen.pick(moves)
        if (cell := (cells[parent][0] + dx, cells[parent][1] + dy)) not in cells:
            pairs.append((parent, len(cells)))
            cells.append(cell)
    return cells, pairs


def flowchart(hand: Hand) -> Sketch:
    pen = hand.pen
    moves = [(0, 1)] * 5 + [(1, 0), (-1, 0), (1, 1), (-1, 1)]
    cells, pairs = _grow(pen, pen.count(3, 9), moves if pen.chance(0.75) else [move[::-1] for move in moves])
    forms = ["rectangle"] * 4 + [
        "diamond",
        "diamond",
        "parallelogram",
        "parallelogram",
        "ellipse",
        "rounded",
        "circle",
    ]
    labelled, room = pen.pick((0, 0.9, 1, 1, 1)), pen.spread(0.35, 1.8)
    nodes = [
        node_of(
            hand, pen.pick([*forms, "triangle"] if pen.chance(0.2) else forms), pen.chance(labelled), room
        )
        for _ in cells
    ]
    on_grid(pen, nodes, cells, pen.spread(1.8, 7))
    bent = pen.pick(("elbow", "elbow", "elbow", "curve", "straight"))
    links = [(a, b, "straight" if 0 in np.subtract(cells[a], cells[b]) else bent) for a, b in pairs]
    for _ in range(pen.count(0, 2)):
        a, b = pen.rng.choice(len(nodes), 2, replace=False).tolist()
        links.append((a, b, "curve" if bent == "curve" else "elbow"))
    return connected(hand, nodes, links, heads=0.97, tags=0.06)


def entity_relationship(hand: Hand) -> Sketch:
    pen = hand.pen
    cells, pairs = _grow(pen, pen.count(4, 9), [(1, 0), (1, 0), (0, 1), (0, -1), (1, -1), (-1, 1)])
    nodes = [node_of(hand, ("rectangle", "diamond")[x % 2] if y == 0 else "ellipse") for x, y in cells]
    on_grid(pen, nodes, cells, pen.spread(2.5, 7))
    return connected(hand, nodes, [(a, b, "straight") for a, b in pairs], heads=0, tags=0.3)


def mind_map(hand: Hand) -> Sketch:
    pen = hand.pen
    cells, pairs = _grow(pen, pen.count(3, 9), [(1, 0), (-1, 0), (0, 1), (1, 1), (-1, 1), (1, -1), (-1, -1)])
    form = pen.pick(("ellipse", "bare", "bare", "rounded", "circle", "rectangle"))
    nodes = [node_of(hand, pen.pick((form, "ellipse")) if cell == (0, 0) else form) for cell in cells]
    on_grid(pen, nodes, cells, pen.spread(2, 7))
    links = [(a, b, pen.pick(("curve", "straight"))) for a, b in pairs]
    return connected(hand, nodes, links, heads=pen.pick((0, 1)), tags=pen.pick((0, 0, 0.7)))


def use_case(hand: Hand) -> Sketch:
    pen = hand.pen
    cases = [node_of(hand, "ellipse") for _ in range(pen.count(2, 5))]
    actors = [
        Node("actor", hand.word(7), np.array([2.0, 4.0]) * pen.spread(0.7, 1.3), np.zeros(2))
        for _ in range(pen.count(1, 2))
    ]
    cells = [(2 * i, pen.count(0, len(cases) - 1)) for i in range(len(actors))] + [
        (1, i) for i in range(len(cases))
    ]
    on_grid(pen, actors + cases, cells, pen.between(4, 7))
    links = [(pen.count(0, len(actors) - 1), len(actors) + i, "straight") for i in range(len(cases))]
    diagram = connected(hand, actors + cases, links, heads=pen.pick((0, 0, 1)), tags=0.05)
    corners = np.array([case.centre + case.half * side for case in cases for side in (-1, 1)])
    system = Sketch.drawing(pen.rectangle(corners.min(axis=0) - 1.5, corners.max(axis=0) + 1.5), Role.SHAPE)
    return Sketch.join([system, diagram][:: pen.sign()]).as_figure("diagram") if pen.chance(0.6) else diagram


def venn(hand: Hand) -> Sketch:
    pen = hand.pen
    count, radius, turn = pen.count(2, 3), pen.spread(4, 12), pen.pick((0, math.pi / 2, 0.5))
    directions = [heading(turn + 2 * math.pi * i / count) for i in range(count)]
    parts = [
        Sketch.drawing(
            outline(pen, "circle", d * radius * 0.6, radius * pen.rng.uniform(0.9, 1.1, 2)), Role.SHAPE
        )
        for d in directions
    ]
    if pen.chance(0.4):
        parts.append(
            Sketch.drawing(pen.rectangle(np.full(2, -2.1 * radius), np.full(2, 2.1 * radius)), Role.SHAPE)
        )
    for direction in directions:
        parts.append(hand.tag().placed(direction * radius * 1.7, 0.5 - direction / 2))
        if pen.chance(0.7):
            parts.append((hand.label() if radius > 9 else hand.tag()).placed(direction * radius))
    shading = Sketch.drawing(fit(hatching(pen)[-6:], (0, 0), radius * 0.6), Role.OTHER)
    return Sketch.join([*parts, shading if pen.chance(0.4) else hand.tag().placed((0, 0))]).as_figure(
        "diagram"
    )


def circuit(hand: Hand) -> Sketch:
    """A real diagram with few labels, given more."""
    pen = hand.pen
    bare = [
        page
        for page in hand.corpus.diagrams
        if page.labels[:, Column.TEXT].clip(0).mean() < 0.25 and len(page) < 90
    ]
    if not bare:
        return flowchart(hand)
    page = pen.pick(bare).renumbered()
    kind = FIGURE_NAMES[max(page.labels[:, Column.FIGURE_KIND].max(), 0)]
    typical = np.median([np.ptp(line, axis=0).max() for line in page.lines])
    return annotated(hand, page.moved((0, 0), pen.spread(2.2, 5) / max(typical, 1e-6)), pen.count(2, 8), kind)


def annotated(hand: Hand, drawing: Sketch, count: int, kind: str = "diagram") -> Sketch:
    """The drawing as a figure, with short labels in free spots near its ink."""
    pen = hand.pen
    ink = np.vstack([resample(line, 24) for line in drawing.lines])
    steps = [(float(row), drawing.take([row])) for row in range(len(drawing))]
    for _ in range(count):
        tag = hand.tag() if pen.chance(0.8) else hand.label()
        half = np.ptp(tag.bounds(), axis=0) / 2
        for _ in range(6):
            row = pen.count(0, len(drawing) - 1)
            centre = ink[row * 24 + pen.pick((0, 12, 23))] + heading(pen.between(0, 6.3)) * (
                half + pen.spread(0.3, 1.6)
            )
            if (np.abs(ink - centre) > half + 0.12).any(axis=1).all():
                placed = tag.placed(centre)
                steps.append((row + pen.pick((0.5, 2.5, 999)), placed))
                ink = np.vstack([ink, *placed.lines])
                break
    return Sketch.join(part for _, part in sorted(steps, key=lambda step: step[0])).as_figure(kind)


SCENARIOS: dict[str, Callable[[Hand], Sketch]] = {
    "circuits": circuit,
    "mind-maps": mind_map,
    "venn": venn,
    "use-case": use_case,
    "flowchart": flowchart,
    "entity-relationship": entity_relationship,
}


def any_diagram(hand: Hand) -> Sketch:
    return hand.pen.pick([*SCENARIOS.values(), flowchart, flowchart, flowchart, flowchart])(hand)
