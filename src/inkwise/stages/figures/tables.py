"""The grid of a table: from its rules, and from how its writing lines up where rules are missing."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from inkwise.geometry.polylines import as_path
from inkwise.graph.clustering import Part
from inkwise.graph.outlines import Outlines

Numbers: TypeAlias = NDArray[np.float64]
Places: TypeAlias = NDArray[np.int64]

# Lengths are in the height of the table's letters.
SAME_RULE = 0.7  # rules this near are one, drawn in pieces or twice
OVERHANG = 1.5  # rules that run this far past the last one across them bound a cell, even an empty one
ROW_GAP = 0.55  # at least, between the middles of letters in different rows
LEAST_LETTER = 0.4
GUTTER = 1.1  # between columns of words
LEAST_COVER = 0.45  # of the table's side, for a rule


@dataclass(frozen=True, slots=True)
class Table:
    rows: int
    columns: int
    cells: dict[tuple[int, int], Part]  # those with writing
    heights: dict[int, float]  # of each stroke's middle, in letters

    def is_one_line(self, strokes: Part) -> bool:
        heights = [self.heights[key] for key in strokes]
        return max(heights) - min(heights) < 1.1


def find_table(outlines: Outlines, drawn: Sequence[int], written: Sequence[int]) -> Table | None:
    """None unless the strokes make a grid of at least two rows and two columns."""
    if not drawn:
        return None
    origin = as_path(outlines.samples[drawn[0]])[0]
    ink, text = (
        as_path(outlines.samples.take(np.array(keys, np.int64), axis=0)) - origin for keys in (drawn, written)
    )
    steps = ink[:, 4::4] - ink[:, :-4:4]
    level = np.exp(-0.25j * np.angle((np.abs(steps) * np.exp(4j * np.angle(steps))).sum()))
    sizes = np.ptp(text.imag, axis=1)
    letter = float(np.percentile(sizes, 70)) if len(text) else float(np.abs(steps).max())
    if not letter > 0:
        return None
    ink, text = ink * level / letter, text * level / letter
    boxes = np.column_stack(
        [limit(part, axis=1) for limit in (np.min, np.max) for part in (text.real, text.imag)]
    )
    (across, x_span), (down, y_span) = _rules(ink.real, ink.imag), _rules(ink.imag, ink.real)
    if not len(across) and not len(down):
        return None

    inside = _in_grid(boxes, across, down, y_span)
    keys, glyph_of = np.array(written, np.int64)[inside], _glyphs(boxes[inside])
    glyphs = _united(boxes[inside], glyph_of)
    middles = (glyphs[:, :2] + glyphs[:, 2:]) / 2
    band_of, bands = _bands(middles[:, 1], across, y_span if len(down) else None)
    lane_of, lanes = _bands(middles[:, 0], down, x_span if len(across) else None)
    if not bands or not lanes:
        return None
    row_gap = max(ROW_GAP, 0.42 * _pitch(glyphs))
    least = np.full(bands, 4 if bands > 2 else 2)  # rows of writing, for a band to count as several
    least[0] += bands == 2  # the hats and primes of a heading are no row
    row_of, rows = _subdivided(
        band_of, bands, lambda at: _rows(glyphs[at], lane_of[at], row_gap, least[band_of[at[0]]])
    )
    if len(down) and _spans(heading := glyphs[row_of == 0], down) and heading[:, 3].mean() < y_span[0]:
        lane_of[row_of == 0] = -1  # in no lane, and so in the first column
    column_of, columns = _subdivided(lane_of, lanes, lambda at: _columns(glyphs[at], row_of[at], lanes))
    if rows < 2 or columns < 2:
        return None
    cells = defaultdict(list)
    for key, row, column in zip(
        keys.tolist(), row_of[glyph_of].tolist(), column_of[glyph_of].tolist(), strict=True
    ):
        cells[row, column].append(key)
    heights = dict(zip(keys.tolist(), middles[glyph_of, 1].tolist(), strict=True))
    return Table(rows, columns, {cell: tuple(part) for cell, part in cells.items()}, heights)


def _rules(along: Numbers, across: Numbers) -> tuple[Numbers, tuple[float, float]]:
    """Where the rules that run along lie, and from where to where they run."""
    lengths, rises = np.abs(along[:, 2:] - along[:, :-2]) / 2, np.abs(across[:, 2:] - across[:, :-2]) / 2
    is_straight = rises < 0.4 * lengths
    is_straight &= ((lengths * is_straight).sum(axis=1) > 1.5)[:, None]
    if not is_straight.any():
        return np.zeros(0), (0.0, 0.0)
    # A run of one stroke is one rule, however it wanders.
    starts = is_straight & ~np.pad(is_straight, ((0, 0), (1, 0)))[:, :-1]
    run_of = starts.cumsum()[is_straight.ravel()] - 1
    run_lengths = np.bincount(run_of, lengths[is_straight])
    levels = np.bincount(run_of, (across[:, 1:-1] * lengths)[is_straight]) / run_lengths
    long_runs = run_lengths > 1
    if not long_runs.any():
        return np.zeros(0), (0.0, 0.0)
    rule_of = _clustered(levels[long_runs], SAME_RULE)
    cover = np.bincount(rule_of, run_lengths[long_runs])
    places = np.bincount(rule_of, (levels * run_lengths)[long_runs]) / cover
    reach = along[:, 1:-1][is_straight]
    return places[cover > LEAST_COVER * np.ptp(reach)], (float(reach.min()), float(reach.max()))


def _in_grid(
    boxes: Numbers, across: Numbers, down: Numbers, y_span: tuple[float, float]
) -> NDArray[np.bool_]:
    """All but a title or a caption: writing beyond the rules that close the grid's top or bottom."""
    heights = (boxes[:, 1] + boxes[:, 3]) / 2
    inside = np.ones(len(boxes), np.bool_)
    if len(across) > 1 and len(down):
        inside &= (heights > across[0]) | (y_span[0] < across[0] - 0.8)
        inside &= (heights < across[-1]) | (y_span[1] > across[-1] + 0.8)
    return inside


def _glyphs(boxes: Numbers) -> Places:
    """For each stroke, the number of its letter: strokes whose boxes run into each other are one."""
    order = np.argsort(boxes[:, 0])
    glyph_of = np.arange(len(boxes))
    for place, one in enumerate(order.tolist()):
        x0, y0, x1, y1 = boxes[one]
        others = order[place + 1 : boxes[order, 0].searchsorted(x1 + 0.03)]
        shared = np.minimum(boxes[others, 3], y1) - np.maximum(boxes[others, 1], y0)
        lower = np.minimum(boxes[others, 3] - boxes[others, 1], y1 - y0)
        shared_width = np.minimum(boxes[others, 2], x1) - boxes[others, 0]
        narrower = np.minimum(boxes[others, 2] - boxes[others, 0], x1 - x0)
        for other in others[(shared > 0.6 * lower - 0.15) & (shared_width > 0.5 * narrower - 0.1)].tolist():
            glyph_of[glyph_of == glyph_of[other]] = glyph_of[one]
    return np.unique(glyph_of, return_inverse=True)[1]


def _united(boxes: Numbers, group_of: Places) -> Numbers:
    united = np.tile([np.inf, np.inf, -np.inf, -np.inf], (group_of.max(initial=-1) + 1, 1))
    np.minimum.at(united[:, :2], group_of, boxes[:, :2])
    np.maximum.at(united[:, 2:], group_of, boxes[:, 2:])
    return united


def _clustered(values: Numbers, gap: float) -> Places:
    """Numbers the values' clusters from the lowest."""
    order = np.argsort(values)
    numbers = np.empty(len(values), np.int64)
    numbers[order] = np.concatenate([[0], (np.diff(values[order]) > gap).cumsum()])
    return numbers


def _bands(middles: Numbers, rules: Numbers, span: tuple[float, float] | None) -> tuple[Places, int]:
    """The band between rules that each letter lies in, and how many there are.

    `span` is that of the rules that cross them.
    """
    if not len(rules):
        return np.zeros(len(middles), np.int64), 1
    band_of = rules.searchsorted(middles)
    has_first = bool((band_of == 0).any() or (span and span[0] < rules[0] - OVERHANG))
    has_last = bool((band_of == len(rules)).any() or (span and span[1] > rules[-1] + OVERHANG))
    return band_of - (not has_first), len(rules) - 1 + has_first + has_last


def _subdivided(band_of: Places, bands: int, divide: Callable[[Places], Places]) -> tuple[Places, int]:
    place_of, count = np.zeros(len(band_of), np.int64), 0
    for band in range(bands):
        at = np.flatnonzero(band_of == band)
        within = divide(at) if len(at) else at
        place_of[at] = count + within
        count += int(within.max(initial=0)) + 1
    return place_of, count


def _pitch(glyphs: Numbers) -> float:
    """How far a letter usually lies above the next one."""
    letters = glyphs[glyphs[:, 3] - glyphs[:, 1] > LEAST_LETTER]
    middles = (letters[:, :2] + letters[:, 2:]) / 2
    sideways, drops = (middles[None] - middles[:: len(middles) // 100 + 1, None]).transpose(2, 0, 1)
    below = np.where((np.abs(sideways) < 0.8) & (drops > 0.8), drops, np.inf).min(axis=1, initial=np.inf)
    return float(np.median(below[below < np.inf])) if (below < np.inf).any() else 0.0


def _spans(row: Numbers, rules: Numbers) -> bool:
    """Whether the writing runs on across the place of a rule."""
    starts, stops = row[:, [0]], row[:, [2]]
    before = np.where(starts < rules, stops, -np.inf).max(axis=0, initial=-np.inf)
    after = np.where(stops > rules, starts, np.inf).min(axis=0, initial=np.inf)
    return bool((after - before < GUTTER).any())


def _rows(glyphs: Numbers, lane_of: Places, gap: float, least: int) -> Places:
    """The rows of writing in one band. Fewer than the `least` are the lines of one row's cells."""
    row_of = np.zeros(len(glyphs), np.int64)
    if np.ptp(glyphs[:, 1] + glyphs[:, 3]) / 2 <= (least - 1) * gap:
        return row_of
    lanes = [np.flatnonzero(lane_of == lane) for lane in np.unique(lane_of)]
    levels = [_levels(glyphs[lane], gap) for lane in lanes]
    fullest = max(levels, key=len)
    if len(fullest) < least or (least > 3 and len(lanes) < 2):
        return row_of
    # A hand drifts from one side of a rule to the other, so full lanes are matched by count, not by height.
    for lane, own in zip(lanes, levels, strict=True):
        heights = (glyphs[lane, 1] + glyphs[lane, 3]) / 2
        row_of[lane] = np.abs(heights[:, None] - (own if len(own) == len(fullest) else fullest)).argmin(
            axis=1
        )
    return row_of


def _levels(glyphs: Numbers, gap: float) -> Numbers:
    """The heights of the rows in one lane. Dots and bars make none."""
    sizes = glyphs[:, 3] - glyphs[:, 1]
    letters = glyphs[sizes >= min(LEAST_LETTER, sizes.max())]
    heights = (letters[:, 1] + letters[:, 3]) / 2
    row_of = _clustered(heights, gap)
    extents = _united(letters, row_of)
    # The stem of a large Y lies a row's gap below its middle, but still touches it.
    is_own = np.diff(extents[:, 3]) > 0.8 * min(gap / ROW_GAP, 1.5)
    row_of = np.cumsum([0, *is_own])[row_of]
    return np.asarray(np.bincount(row_of, heights) / np.bincount(row_of))


def _columns(glyphs: Numbers, row_of: Places, lanes: int) -> Places:
    """The columns of writing between two rules: parted by gutters, or of one character each."""
    rows = [np.flatnonzero(row_of == row) for row in np.unique(row_of)]
    rows = [row[np.argsort(glyphs[row, 0])] for row in rows]
    column_of = np.zeros(len(glyphs), np.int64)
    if len(rows) < 2 or (lanes > 2 and len(rows) < 4):
        return column_of
    middles = (glyphs[:, 0] + glyphs[:, 2]) / 2
    count, agreeing = Counter(map(len, rows[1:])).most_common(1)[0]
    heading = _gaps(glyphs[rows[0]])
    widest = np.sort(heading)[::-1]
    is_headed = len(rows[0]) == count or (
        0 < count - 1 < len(widest) and widest[count - 2] > 1.3 * widest[count - 1]
    )
    is_narrow = np.median(glyphs[:, 2] - glyphs[:, 0]) < 1.4
    if count > 1 and agreeing > 1 and agreeing >= 0.7 * (len(rows) - 1) and is_headed and is_narrow:
        full = [row for row in rows[1:] if len(row) == count]
        centres = middles[np.array(full)].mean(axis=0)
        column_of = np.abs(middles[:, None] - centres).argmin(axis=1)
        for row in full:
            column_of[row] = np.arange(count)
        column_of[rows[0]] = np.concatenate([[0], (heading >= widest[count - 2]).cumsum()]).clip(
            max=count - 1
        )
        return np.asarray(column_of)
    order = np.argsort(glyphs[:, 0])
    column_of[order] = np.concatenate([[0], (_gaps(glyphs[order]) > GUTTER).cumsum()])
    # A gap in one row alone is a space between words.
    filled = [len(set(row_of[column_of == column].tolist())) for column in range(column_of.max() + 1)]
    is_border = [min(pair) >= max(2, 0.4 * len(rows)) for pair in pairwise(filled)]
    return np.asarray(np.cumsum([0, *is_border])[column_of])


def _gaps(boxes: Numbers) -> Numbers:
    """The free width before each but the first of boxes that are sorted from the left."""
    return np.asarray(boxes[1:, 0] - np.maximum.accumulate(boxes[:, 2])[:-1])
