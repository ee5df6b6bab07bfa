"""Tells handwriting from the printed page under it: its rules, vector figures and outlined letters.

Each trace gives some evidence for a hand or for print. An app paints ink in long runs, after the page that
was written on, so the traces that could be either go with their neighbours. A printed figure can look
hand-drawn, but its caption or the rest of its page is painted after it: a run under text must be writing.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from inkwise.formats.painted.lines import Floats, Indices, Lines, Mask
from inkwise.formats.painted.traces import Traces
from inkwise.formats.pdf.contents import Contents
from inkwise.formats.pdf.paths import Drawn

CERTAIN = 5  # the evidence that makes a run handwriting, whatever else the file holds
LIKELY = 2  # and that which is enough for a run that is all there is on its page

# The evidence that it takes to change from print to ink or back, between traces of the same paint or not.
_TO_INK, _TO_PRINT, _NEW_PAINT = 4, 15, 0.75
_FEWEST_LETTERS = 10


class Run(NamedTuple):
    """Consecutive traces that look more like ink than print."""

    start: int
    stop: int
    evidence: float  # of the traces that speak for themselves


def manners(traces: Traces, drawn: Drawn) -> Indices:
    """How each trace is painted: as an outline, as a line with round ends, or as another line."""
    return np.where(traces.lines.is_filled, 0, np.where(_mean(traces, drawn.has_round_cap) > 0.5, 1, 2))


def evidence(traces: Traces, drawn: Drawn, page_side: float, contents: Contents) -> Floats:
    """Positive for a hand and negative for print."""
    is_alone = not contents.pictures and not contents.has_text()
    lines, manner = traces.lines, manners(traces, drawn)
    looks = _Looks.of(traces, drawn, page_side)
    found = np.where(manner == 0, _of_outlines(traces, looks), _of_lines(looks, manner == 1))
    is_type = _is_type(lines, looks.segments) & ~looks.is_plain & (looks.size > 1 / 500)
    may_be_pasted = is_type & (found >= 0)
    found[is_type] = -1.5
    paint = _paints(lines, manner)
    is_one_line = manner[0] and not paint.any() and found.min() > -1
    if is_alone and is_one_line and (~looks.is_designed & ~looks.is_plain & ~looks.is_dashed).any():
        return np.full(len(lines), float(CERTAIN))  # nothing here is print
    # A pen that mostly sets type, as a plotter's does, is no hand's. One that writes also rules lines.
    gauge = np.unique(manner + 1j * lines.width.round(2), return_inverse=True)[1]
    is_plotter = np.bincount(gauge, found <= -1) > 1.5 * np.bincount(gauge, found >= 1) + 2
    is_plotted = is_plotter[gauge] & (manner > 0)
    is_plotted |= (manner > 0) & (lines.counts < 30) & ((is_plotted & is_type).sum() >= 20)  # its headings
    found = np.where(is_plotted, np.minimum(found, -0.2), found)
    pen = np.unique(paint + 1j * gauge * (manner > 0), return_inverse=True)[1]
    writes = np.bincount(pen, found >= 1) >= np.maximum(3, np.bincount(pen, found <= -1))
    may_be_ruled = is_alone | ((manner == 1) & (not contents.is_typed_page()))
    is_likely = np.where(writes[pen], (found > -1) | may_be_pasted, may_be_ruled & (found == 0))
    return np.where(is_likely, np.maximum(found, 0.2), found - 0.05 * (found <= 0))


class _Looks(NamedTuple):
    segments: Floats
    size: Floats  # as a share of the page's shorter side
    is_dashed: Mask
    is_plain: Mask  # a dot or a straight line
    is_designed: Mask  # much of it runs exactly level or upright, as in a shape or a letter of a font
    is_free: Mask  # none of those, and no graph of a function
    is_winding: Mask
    is_closed: Mask

    @classmethod
    def of(cls, traces: Traces, drawn: Drawn, page_side: float) -> "_Looks":
        lines, is_line = traces.lines, ~traces.is_solid & ~traces.is_merged
        segments = np.bincount(traces.trace_of, drawn.segments).astype(np.float64)
        size, chord = lines.sizes.max(axis=1) / page_side, np.abs(lines.ends[:, 1] - lines.ends[:, 0])
        straight = np.where(lines.is_filled, 1.02, 1.0005) * chord
        is_plain = is_line & (lines.lengths < np.maximum(straight, 1.5 * lines.width))
        usual = np.where(lines.is_filled, np.where(segments < 45, 0.1, 0.5), 0.3)
        is_stamped = is_line & (np.bincount(traces.trace_of) > 5)
        is_designed = (_mean(traces, drawn.squareness) > usual) & ~is_stamped
        is_graph = (lines.total(np.abs(lines.steps.real)) < 1.001 * lines.sizes[:, 0]) & (size > 1 / 15)
        is_dashed = _mean(traces, drawn.is_dashed) > 0.5
        is_free = ~(is_designed | is_plain | is_graph | is_dashed | traces.is_solid) & (size < 1 / 3)
        is_winding = lines.lengths > 1.2 * chord
        return cls(segments, size, is_dashed, is_plain, is_designed, is_free, is_winding, chord == 0)


def _of_outlines(traces: Traces, looks: _Looks) -> Floats:
    """A pen keeps its width from stroke to stroke, as the pieces of a filled drawing do not."""
    rows = np.flatnonzero(traces.lines.is_filled & ~looks.is_plain)
    is_step = np.abs(np.diff(np.log(traces.lines.width[rows] + 1e-9))) > 0.45
    steps = np.zeros(len(looks.size))
    steps[rows[1:]] += is_step
    steps[rows[:-1]] += is_step
    # Most letters of a font branch, and so may merged strokes; but a word has more segments than a letter.
    is_written = looks.is_free & (looks.segments >= np.where(traces.is_merged, 60, 8))
    is_printed = looks.is_designed | traces.is_solid | (traces.is_merged & (steps == 2))
    return np.select(
        [looks.is_plain, is_printed, is_written & (steps < 2 - traces.is_merged)], [0.0, -1.0, 1.0]
    )


def _of_lines(looks: _Looks, is_round: Mask) -> Floats:
    """Pens have round ends, and most printed lines have not."""
    is_intricate = looks.is_free & looks.is_winding & (looks.segments >= 20)
    is_letter = is_intricate & (looks.size < 1 / 10) & ~looks.is_closed
    cases = [is_intricate, looks.is_free & (looks.segments >= 3), looks.is_designed & ~looks.is_plain]
    return np.where(is_round, np.select(cases, [2, 1, -0.2]), np.where(is_letter, 1, -0.5))


def runs_of_ink(evidence: Floats, lines: Lines, manner: Indices, under_text: int) -> Iterator[Run]:
    """The division into ink and print that has the most evidence, less the cost of its changes.

    No run reaches from the first `under_text` traces to the rest.
    """
    is_new = np.diff(_paints(lines, manner), prepend=-1) != 0
    is_new_manner = np.diff(manner + 3 * (np.arange(len(lines)) < under_text), prepend=-1) != 0
    to_ink = np.where(is_new_manner, 0, np.where(is_new, _NEW_PAINT, _TO_INK)).tolist()
    to_print = np.where(is_new_manner, _NEW_PAINT, np.where(is_new, _TO_INK, _TO_PRINT)).tolist()
    ink, printed = -np.inf, 0.0
    changes = []
    for value, starting, stopping in zip(evidence.tolist(), to_ink, to_print, strict=True):
        changes.append((ink - stopping > printed, printed - starting > ink))
        ink, printed = max(ink, printed - starting) + value, max(printed, ink - stopping)
    is_ink = np.empty(len(changes), bool)
    state = ink >= printed
    for index in reversed(range(len(changes))):
        is_ink[index] = state
        state ^= changes[index][state]
    for start, stop in np.flatnonzero(np.diff(is_ink, prepend=False, append=False)).reshape(-1, 2).tolist():
        for first, last in pairwise(sorted({start, min(max(under_text, start), stop), stop})):
            own = evidence[first:last]
            yield Run(first, last, float(own[np.abs(own) >= 0.5].sum()))


def is_writing(lines: Lines, evidence: Floats, run: Run) -> bool:
    """Whether much of a run is letters: winding strokes, each unlike the last and just beside it."""
    rows = np.arange(run.start, run.stop)
    is_winding = lines.lengths[rows] > 1.3 * np.abs(np.diff(lines.ends[rows])[:, 0])
    letters = rows[(evidence[rows] >= 1) & is_winding]
    before, after = letters[:-1], letters[1:]
    width, height = np.maximum(lines.sizes[before], lines.sizes[after]).T
    across, down = np.abs(np.diff(lines.boxes[letters, :2] + lines.boxes[letters, 2:], axis=0)).T / 2
    is_beside = (across > width / 2) & (across < width + 2 * height) & (down < 0.6 * height)
    is_unlike = np.abs(np.log(lines.lengths[after] / lines.lengths[before])) > 0.1
    return int((is_beside & is_unlike).sum()) >= max(_FEWEST_LETTERS, len(rows) / 8)


def _paints(lines: Lines, manner: Indices) -> Indices:
    return np.unique(3 * lines.colour + manner, return_inverse=True)[1]


def _mean(traces: Traces, values: Floats | Mask) -> Floats:
    weights = traces.painted.lengths + 1e-9
    return np.bincount(traces.trace_of, values * weights) / np.bincount(traces.trace_of, weights)


def _is_type(lines: Lines, segments: Floats) -> Mask:
    """A letter or a marker comes again exactly, in new company. Pasted handwriting brings its neighbours."""
    shape = _numbered(segments, *(20 * lines.sizes.T), 10 * lines.lengths)
    gaps = np.diff(lines.boxes[:, :2], axis=0, append=lines.boxes[:1, :2])
    pair = _numbered(shape, np.roll(shape, -1), *gaps.T)
    shown_with = [
        np.bincount(shape[np.unique(company, return_index=True)[1]]) for company in (pair, np.roll(pair, 1))
    ]
    is_type: Mask = (np.minimum(*shown_with) > 1)[shape]
    return is_type


def _numbered(*columns: Floats | Indices) -> Indices:
    """The same number for rows that are alike when rounded."""
    key = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        key = key * 1_000_003 + np.rint(column).astype(np.int64)
    return np.unique(key, return_inverse=True)[1]
