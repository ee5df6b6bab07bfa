"""Pages of notes: prose, lists, code, formulas and figures, packed as closely as people pack them."""

import numpy as np

from inkwise.geometry.pen import Pen, rotation
from inkwise.geometry.polylines import boxes_of
from inkwise.training.corpus import Corpus
from inkwise.training.generators import science, whiteboard
from inkwise.training.generators.diagrams import any_diagram, circuit, flowchart, mind_map
from inkwise.training.generators.formulas import formula
from inkwise.training.generators.letters import in_a_row
from inkwise.training.generators.marks import marked, remarked, ringed, underlined
from inkwise.training.generators.writing import Hand, Maker
from inkwise.training.sketch import NONE, Column, Role, Sketch

LINE_END = 5.0  # in letters: a line ends at a gap this wide


def prose(hand: Hand) -> Sketch:
    pen, words = hand.pen, hand.pen.count(1, 7)
    lines = [hand.line(max(words + pen.count(-2, 1), 1)) for _ in range(pen.count(1, 4))]
    return marked(hand, hand.stack(lines, indent=pen.pick((0, 0, 0, 2.5))), 0.35)


def title(hand: Hand) -> Sketch:
    """A heading and the start of its text."""
    pen = hand.pen
    heading, is_large = hand.line(pen.count(1, 3)).as_line("heading"), pen.chance(0.6)
    if not is_large or pen.chance(0.5):
        heading = Sketch.join([heading, pen.pick((underlined,) * 4 + (ringed,))(hand, heading)])
    heading = heading.moved((0, 0), pen.spread(1.3, 2) if is_large else pen.spread(1, 1.2))
    body = pen.pick((prose, listing, formulas))(hand)
    at = (pen.pick((0, 0, -6)) + pen.between(-1, 2), heading.bounds()[1][1] + pen.spread(0.4, 2.5))
    return Sketch.join([heading, body.placed(at, (0, 0))])


def _bullet(hand: Hand, style: int, number: int) -> Sketch:
    pen, real = hand.pen, hand.corpus.specimens.bullets
    if style == 0:
        return Sketch.text([pen.dot((0, -0.5), pen.between(0.1, 0.25))])
    if style == 1:
        return Sketch.text([pen.line((0, -0.5), (pen.between(0.6, 1.4), -0.5))])
    if style == 2:
        shaft = pen.curve(pen.pick(([(0, -0.5), (1.6, -0.5)], [(0, -1.6), (0, -0.4), (1.5, -0.5)])))
        return Sketch.text(pen.arrow(shaft, 0.5))
    if style == 3:
        digit = hand.spell(str(number + 1)).placed((0, -0.6))
        return Sketch.join([digit, Sketch.text([pen.ellipse((0, -0.6), 1.05, 1.15)])][:: pen.sign()])
    if style > 5 and real:
        return hand.copy(real[style % len(real)])
    return hand.spell(pen.pick((f"{number + 1}.", f"{number + 1})", f"{'abcde'[number]})", "*")))


def listing(hand: Hand) -> Sketch:
    pen = hand.pen
    style, lines = pen.pick((0, 1, 1, 2, 3, 4, 5, *pen.rng.integers(6, 999, 3))), []
    for number in range(pen.count(1, 5)):
        bullet = _bullet(hand, style, number).united(Column.WORD).labelled(Column.BULLET, 1)
        is_formula = pen.chance(0.1)
        body = formula(hand, 2, 1) if is_formula else hand.line(pen.count(1, 4))
        item = in_a_row([bullet, body], lambda: hand.word_gap * pen.spread(0.8, 2))
        lines.append(item.as_line("formula" if is_formula else "item"))
        if pen.chance(0.25):
            lines.append(hand.line(pen.count(1, 4)).moved((2, 0)))
    return marked(hand, hand.stack(lines, indent=pen.pick((0, 0, 2))), 0.25)


def formulas(hand: Hand) -> Sketch:
    pen = hand.pen
    lines = [formula(hand, pen.count(2, 4)) for _ in range(pen.pick((1, 1, 2, 2, 3)))]
    if pen.chance(0.2):
        lines[0] = in_a_row([hand.line(pen.count(1, 2)), lines[0]], hand.space).as_line()
    return marked(hand, hand.stack(lines, indent=pen.pick((0, 0, 2))), 0.35)


def columns(hand: Hand) -> Sketch:
    """Rows of separate lines, side by side and perhaps written row by row."""
    pen = hand.pen
    fill: Maker = pen.pick((hand.tag, lambda: hand.line(pen.count(1, 3)), lambda: formula(hand, 2, 1)))
    rows = [[hand.line(pen.count(1, 3)), fill()] for _ in range(pen.count(1, 4))]
    x = max(row[0].bounds()[1][0] for row in rows) + LINE_END * pen.spread(1, 2.5)
    step = max(np.ptp(cell.bounds(), axis=0)[1] for row in rows for cell in row) + pen.between(0, 1.5)
    cells = [[cell.moved((x * c, step * r)) for c, cell in enumerate(row)] for r, row in enumerate(rows)]
    ordered = cells if pen.chance(0.6) else zip(*cells, strict=True)
    return Sketch.join(cell for row in ordered for cell in row).unsure(Column.BLOCK)


def jottings(hand: Hand) -> Sketch:
    """A lone label, a remark up the margin, or marks on print that is not among the ink."""
    pen, luck = hand.pen, hand.pen.rng.random()
    if luck < 0.65:
        return marked(hand, hand.label(), 0.4)
    if luck < 0.8:
        return hand.upright()
    printed = hand.stack([hand.line(3) for _ in range(pen.count(1, 3))])
    return Sketch.join(underlined(hand, printed.take(rows)) for rows in printed.groups(Column.LINE))


def divider(hand: Hand) -> Sketch:
    pen = hand.pen
    line = pen.line((0, 0), (pen.between(12, 50), 0)) * (1, 0.4)
    line = line[:, ::-1] * 0.5 if pen.chance(0.35) else line
    return Sketch.drawing(pen.dashes(line, 1.2) if pen.chance(0.15) else [line], Role.CONNECTOR)


WRITTEN = (
    *(prose,) * 5,
    title,
    title,
    listing,
    listing,
    *(formulas,) * 6,
    columns,
    jottings,
    jottings,
    divider,
)
SKETCHED = (
    *(science.plot, science.plot, whiteboard.table, flowchart, mind_map, title),
    *(science.construction,) * 3,
    *(science.doodles,) * 2,
)
DRAWN = (
    *(science.redrawn,) * 9,
    *(science.plot, science.construction, whiteboard.table, whiteboard.architecture) * 3,
    *(whiteboard.tree, whiteboard.state_machine, whiteboard.array, whiteboard.mock_up, science.doodles) * 2,
    *(
        whiteboard.fan,
        whiteboard.sequence,
        science.geometry,
        science.molecule,
        circuit,
        any_diagram,
        any_diagram,
    ),
)


def _nestled(part: Sketch, page: Sketch, axis: int, gap: float) -> Sketch:
    """The part slid up (axis 1) or left (axis 0) from far away, until it is `gap` from the page's ink."""
    ours, theirs = _obstacles(part), _obstacles(page)
    other, margin = 1 - axis, LINE_END * 0.6 if axis else 0.3
    in_way = (ours[:, None, other] < theirs[:, other + 2] + margin) & (
        ours[:, None, other + 2] > theirs[:, other] - margin
    )
    clearances = theirs[:, axis + 2] - ours[:, None, axis]
    return part.moved(np.eye(2)[axis] * ((clearances[in_way] if in_way.any() else clearances).max() + gap))


def _obstacles(sketch: Sketch) -> np.ndarray:
    boxes = boxes_of(sketch.lines)
    figures = [
        [*boxes[rows, :2].min(axis=0), *boxes[rows, 2:].max(axis=0)] for rows in sketch.groups(Column.FIGURE)
    ]
    return np.vstack([boxes[sketch.labels[:, Column.FIGURE] < 0], *figures])


def notes_page(pen: Pen, corpus: Corpus) -> Sketch:
    hand = Hand(pen, corpus)
    figures, budget, roominess = pen.pick((0.1, 0.3, 0.5, 0.85)), pen.spread(40, 220), pen.spread(0.4, 3)
    page = last = Sketch.join([])
    usual = pen.pick(DRAWN)
    while len(page) < budget:
        is_figure = pen.chance(figures)
        part = (pen.pick(WRITTEN) if not is_figure else usual if pen.chance(0.3) else pen.pick(DRAWN))(hand)
        turn = pen.rng.normal(0, 0.4 if pen.chance(0.07) and not is_figure else 0.01)
        part = part.moved((0, 0), rotation(turn) * pen.pick((1, 1, 1, pen.spread(0.65, 1.4))))
        gap = roominess * pen.spread(0.5, 2) + is_figure * pen.between(0.7, 3)
        if not len(page):
            part = part.placed((0, 0), (0, 0))
        elif pen.chance(0.33) and last.bounds()[1][0] < 45:
            both_text = not is_figure and last.labels[-1, Column.FIGURE] == NONE
            part = part.placed((0, last.bounds()[0][1] + pen.between(-1, 3)), (0, 0))
            part = _nestled(part, page, 0, gap + (pen.between(2, LINE_END + 2) if both_text else 1.2))
        else:
            part = _nestled(part.placed((pen.between(0, 8 if is_figure else 3), 0), (0, 0)), page, 1, gap)
        page, last = Sketch.join([page, part]), part
        if is_figure and pen.chance(0.1):  # prose that points into a figure may or may not be cropped with it
            target = part.take([pen.count(0, len(part) - 1)])
            page = Sketch.join([page, remarked(hand, target, page).unsure(Column.FIGURE)])
    return page
