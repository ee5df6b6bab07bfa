"""Mathematics: fractions, roots, matrices, accents and limits, round real terms where there are some."""

from collections.abc import Callable

import numpy as np

from inkwise.geometry.pen import Pen
from inkwise.ink import Points
from inkwise.training.generators.letters import Lettering, in_a_row
from inkwise.training.sketch import Column, Sketch
from inkwise.training.specimens import opening

SIGNS = ("=",) * 6 + ("+", "+", "+", "-", "-", "-", "<", ">", "*", "/", ">=", ":=", "|", ",")


def formula(hand: Lettering, terms: int, depth: int = 2) -> Sketch:
    """One line. `depth` is how deep fractions, brackets and the like may nest."""
    pen = hand.pen
    if depth > 1 and hand.own.formulas and pen.chance(0.45):
        return hand.copy(opening(pen.pick(hand.own.formulas), terms * 8)).unsure(Column.WORD)
    parts = [operator(hand)] if depth > 1 and pen.chance(0.25) else []
    parts.append(_term(hand, depth))
    for _ in range(terms - 1):
        parts += [operator(hand), _term(hand, depth)][pen.chance(0.2) :]
    gap = pen.spread(0.2, 1.3)
    line = in_a_row([part.united(Column.WORD) for part in parts], lambda: gap * pen.spread(0.7, 1.4))
    # Only spaces as wide as those of prose part a formula's words.
    return (
        line if gap > 0.6 else line.united(Column.WORD) if gap < 0.3 else line.unsure(Column.WORD)
    ).as_line("formula")


def operator(hand: Lettering) -> Sketch:
    pen, luck = hand.pen, hand.pen.rng.random()
    if luck < 0.1:
        return Sketch.text(pen.arrow(pen.line((0, -0.5), (pen.spread(1.3, 4), -0.5)), 0.45))
    if luck < 0.15:
        length = pen.between(1, 2)
        heads = [[(length - 0.3, -1.2), (length + 0.4, -0.5), (length - 0.3, 0.2)]]
        heads += [[(0.3, -1.2), (-0.4, -0.5), (0.3, 0.2)]] * pen.chance(0.3)
        return Sketch.text([*(pen.line((0, y), (length, y)) for y in (-0.75, -0.25)), *map(pen.path, heads)])
    if luck < 0.21:
        return Sketch.text([pen.dot((x * 0.6, -0.4), 0.08) for x in range(pen.pick((1, 1, 3)))])
    return hand.spell(pen.pick(SIGNS)).moved((0, -0.1), pen.between(0.55, 0.9))


def brace(pen: Pen, length: float, depth: float) -> Points:
    """From (0, 0) down to (0, length), with its point to the right."""
    bend, middle = min(depth, length / 6), length * pen.between(0.42, 0.58)
    half = [(0, 0), (depth * 0.6, 0), (depth * 0.5, bend), (depth * 0.4, middle - bend / 2), (depth, middle)]
    other = [
        (depth * 0.4, middle + bend / 2),
        (depth * 0.5, length - bend),
        (depth * 0.6, length),
        (0, length),
    ]
    return pen.wobble(pen.curve([*half, (depth, middle), *other], 2), pen.shake * 3)


def _term(hand: Lettering, depth: int) -> Sketch:
    pen = hand.pen
    if depth and pen.chance((0, 0.12, 0.4)[depth]):
        nested = (_fraction,) * 6 + (_bracketed,) * 4 + (_root, _large_operator, _large_operator)
        return pen.pick(nested + (_matrix, _matrix, _cases) * (depth > 1))(hand, depth - 1)
    terms = hand.own.terms or hand.corpus.specimens.terms
    if terms and pen.chance(0.7 if hand.own.terms else 0.4):
        simple = hand.copy(pen.pick(terms))
    elif pen.chance(0.12):
        simple = in_a_row([hand.symbol(), _in_brackets(pen, hand.symbol())], lambda: 0.2)
    else:
        simple = hand.number() if pen.chance(0.4) else hand.symbol()
    if pen.chance(0.1):
        return _accented(pen, simple)
    if pen.chance(0.06):
        power = formula(hand, pen.count(1, 2), 0).moved((0, 0), pen.between(0.5, 0.75))
        low, high = simple.bounds()
        return Sketch.join([simple, power.placed((high[0] + 0.1, low[1] + pen.between(-0.2, 0.4)), (0, 1))])
    return simple


def _accented(pen: Pen, term: Sketch) -> Sketch:
    """With an overbar, a vector's arrow, a hat or a dot."""
    (x0, y0), (x1, _) = term.bounds()
    y, middle = y0 - pen.between(0.2, 0.55), (x0 + x1) / 2
    bar = pen.line((x0 - 0.1, y), (x1 + pen.between(0, 0.3), y))
    hat = pen.path([(middle - 0.4, y), (middle, y - 0.5), (middle + 0.4, y)])
    accents = ([bar], [bar], [bar], pen.arrow(bar, 0.3), [hat], [pen.dot((middle, y), 0.08)])
    return Sketch.join([term, Sketch.text(pen.pick(accents))])


def _fraction(hand: Lettering, depth: int) -> Sketch:
    pen, size = hand.pen, hand.pen.between(0.75, 1)
    above, below = (formula(hand, pen.pick((1, 1, 1, 2, 3)), depth).moved((0, 0), size) for _ in range(2))
    above = above.placed((pen.rng.normal(0, 0.2), -0.5 - pen.spread(0.1, 0.7)), (0.5, 1))
    below = below.placed((pen.rng.normal(0, 0.2), -0.5 + pen.spread(0.15, 0.8)), (0.5, 0))
    half = max(above.bounds()[1][0], below.bounds()[1][0]) + pen.between(0, 0.8)
    bar = Sketch.text([pen.line((-half, -0.5), (half, -0.5))])
    return Sketch.join(pen.pick(([above, bar, below],) * 4 + ([bar, above, below], [above, below, bar])))


def _bracketed(hand: Lettering, depth: int) -> Sketch:
    return _in_brackets(hand.pen, formula(hand, hand.pen.count(1, 3), depth))


def _root(hand: Lettering, depth: int) -> Sketch:
    inner = formula(hand, hand.pen.count(1, 3), depth)
    (x0, y0), (x1, y1) = inner.bounds()
    root = [(x0 - 1, y1 - 0.6), (x0 - 0.6, y1 + 0.2), (x0 - 0.3, y0 - 0.4), (x1, y0 - 0.4)]
    return Sketch.join([Sketch.text([hand.pen.path(root)]), inner][:: hand.pen.pick((1, 1, -1))])


def _large_operator(hand: Lettering, _depth: int) -> Sketch:
    pen = hand.pen
    integral = pen.curve([(0.7, -2.1), (0.3, -2.5), (0.2, -0.5), (0.1, 1.5), (-0.4, 1.1)])
    total = pen.path([(1.5, -1.7), (0, -1.7), (0.8, -0.5), (0, 0.7), (1.5, 0.7)])
    sign = Sketch.text([pen.pick((integral, integral, total, total, pen.line((0, -2.4), (0, 1.4))))])
    sign = hand.spell("lim") if pen.chance(0.15) else sign.moved((0, 0), pen.between(0.8, 1.4))
    (x0, y0), (x1, y1) = sign.bounds()
    x = (x0 + x1) / 2 + pen.pick((0, 0, 0.8))
    lower = formula(hand, pen.count(1, 2), 0).moved((0, 0), 0.6).placed((x, y1 + 0.25), (0.5, 0))
    upper = hand.symbol().moved((0, 0), 0.6).placed((x, y0 - 0.25), (0.5, 1))
    return Sketch.join([sign, lower, upper][: pen.count(1, 3)])


def _entries(hand: Lettering, rows: int, columns: int, entry: Callable[[], Sketch]) -> Sketch:
    cells = [[entry() for _ in range(columns)] for _ in range(rows)]
    sizes = np.array([[np.ptp(cell.bounds(), axis=0) for cell in row] for row in cells]).max(axis=(0, 1))
    step = sizes + hand.pen.rng.uniform((0.6, 0.3), (2.5, 1.4))
    spots = [(r, c) for r in range(rows) for c in range(columns)]
    spots = sorted(spots, key=lambda spot: spot[1]) if hand.pen.chance(0.2) else spots
    grid = Sketch.join(cells[r][c].placed(hand.pen.near(step * (c, r), 0.15)) for r, c in spots)
    return grid.placed((0, -0.5))


def _matrix(hand: Lettering, _depth: int) -> Sketch:
    pen = hand.pen
    entry = pen.pick((hand.number, lambda: hand.spell(pen.pick("0001")), lambda: _term(hand, 0)))
    return _in_brackets(pen, _entries(hand, pen.count(2, 4), pen.pick((1, 1, 2, 2, 3, 4)), entry))


def _cases(hand: Lettering, _depth: int) -> Sketch:
    cases = _entries(hand, hand.pen.count(2, 3), 1, lambda: formula(hand, 2, 0))
    (x0, y0), (_, y1) = cases.bounds()
    return Sketch.join([Sketch.text([brace(hand.pen, y1 - y0, 0.9) * (-1, 1) + (x0 - 0.3, y0)]), cases])


def _in_brackets(pen: Pen, inner: Sketch) -> Sketch:
    (x0, y0), (x1, y1) = inner.bounds()
    y0, y1, bow = y0 - 0.3, y1 + 0.3, 0.3 + (y1 - y0) * pen.between(0.02, 0.09)
    is_curved, shape = pen.pick(
        (
            (True, [(0, y0), (bow, y0 + bow), (bow, y1 - bow), (0, y1)]),
            (True, [(0, y0), (bow * 1.6, (y0 + y1) / 2), (0, y1)]),
            (False, [(0, y0), (bow, y0), (bow, y1), (0, y1)]),
            (False, [(0, y0), (bow, y0), (bow, y1), (0, y1)]),
            (False, [(bow, y0), (bow, y1)]),
        )
    )
    draw: Callable[[Points], Points] = pen.curve if is_curved else pen.path
    sides = [draw(np.array(shape) * (side, 1) + (x, 0)) for side, x in ((-1, x0 - 0.1), (1, x1 + 0.1))]
    in_pieces = len(shape) == 4 and not is_curved and pen.chance(0.3)
    left, right = (Sketch.text([side[8:], side[:9]] if in_pieces else [side]) for side in sides)
    return Sketch.join(pen.pick(([left, inner, right], [left, inner, right], [inner, left, right])))
