"""The handwriting that an app has flattened into a page's paths."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pypdfium2

from inkwise.formats.painted import pens, ruling
from inkwise.formats.painted.lines import Floats, Indices, colour_name
from inkwise.formats.painted.traces import trace
from inkwise.formats.pdf import backdrop, paths, printed
from inkwise.formats.pdf.contents import Contents
from inkwise.formats.source import check_stroke_count
from inkwise.ink import Stroke


@dataclass(frozen=True)
class Passage:
    """A run of strokes that look like ink. A doubtful one is ink only in a file with sure ink like it."""

    strokes: list[Stroke]
    paths: Indices  # of the page, that paint it
    manner: int
    pens: list[tuple[int, ...]]  # each a manner, a colour and a rough width; the most used first
    is_sure: bool
    is_among_print: bool  # painted before the end of a page of typed text


@dataclass(frozen=True)
class Flattened:
    passages: tuple[Passage, ...] = ()
    paper: str | None = None
    path_count: int = 0  # of those that show and are no paper


class Hand:
    """How the sure ink of a file is painted."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self.manners = {passage.manner for passage in passages if passage.is_sure}
        self._pens = {pen for passage in passages if passage.is_sure for pen in passage.pens}
        self._writes_among_print = any(passage.is_sure and passage.is_among_print for passage in passages)

    def wrote(self, passage: Passage) -> bool:
        if passage.is_among_print:
            return self._writes_among_print and passage.pens[0] in self._pens
        return passage.manner in self.manners


def read(
    page: pypdfium2.PdfPage, contents: Contents, size: tuple[float, float], by_pen_app: bool
) -> Flattened:
    if not contents.paths or (drawn := paths.drawn(contents)) is None:
        return Flattened()
    lines, clips = drawn.lines, drawn.clips
    reach = lines.width[:, None] / 2
    is_inside = (lines.boxes[:, :2] - reach < clips[:, 2:]) & (lines.boxes[:, 2:] + reach > clips[:, :2])
    is_inside &= clips[:, :2] < clips[:, 2:]
    is_drawn = (drawn.segments > 0) & (lines.opacity > 0) & np.isfinite(lines.boxes).all(axis=1)
    drawn = drawn.take(np.flatnonzero(is_drawn & is_inside.all(axis=1)))
    if not len(drawn.lines):
        return Flattened()
    is_paper, sheet = ruling.paper(drawn.lines, size)
    drawn = drawn.take(np.flatnonzero(~is_paper))
    if not len(drawn.lines):
        return Flattened(paper=colour_name(sheet))
    path_count = len(np.unique(drawn.lines.path))
    if (
        drawn.squareness > 0.9
    ).all() and not drawn.has_round_cap.any():  # most printed pages: rules and boxes
        return Flattened((), colour_name(sheet), path_count)
    traces = trace(drawn.lines, min(size))
    manners = printed.manners(traces, drawn)
    evidence = printed.evidence(traces, drawn, min(size), contents)
    is_typed = contents.is_typed_page()
    under_text = int((traces.lines.path < contents.paths_under_text(by_pen_app)).sum())
    runs = list(printed.runs_of_ink(evidence, traces.lines, manners, under_text))
    if not runs:
        return Flattened((), colour_name(sheet), path_count)

    is_pictured = contents.pictured_share(size) > 0.8
    if is_pictured:
        sheet = backdrop.sheet_colour(page, contents)
    ground = pens.Ground.under(traces, sheet, min(size), () if is_pictured else contents.pictures)
    run_of = np.full(len(traces.lines), -1)
    for index, run in enumerate(runs):
        run_of[run.start : run.stop] = index
    is_white_out = pens.white_out(traces, ground) & (run_of >= 0)
    is_pen = (run_of >= 0) & ~is_white_out & ~pens.highlighter(traces, ground, run_of >= 0)
    is_pen &= ~pens.grain(traces)
    check_stroke_count(int(is_pen.sum()))
    strokes, _ = pens.strokes(traces, is_pen, is_white_out)

    parts = zip(drawn.lines.path.tolist(), drawn.lines.part.tolist(), strict=True)
    first_row = {part: row for row, part in enumerate(parts)}
    found: list[list[Stroke]] = [[] for _ in runs]
    for stroke in strokes:
        row = first_row[stroke.element[0]]
        found[run_of[traces.trace_of[row]]] += _clipped(replace(stroke, element=None), drawn.clips[row])
    gauges = np.log2(traces.lines.width + 0.01).round().astype(np.int64)
    pen_of = list(zip(manners.tolist(), traces.lines.colour.tolist(), gauges.tolist(), strict=True))
    latest_trace = np.maximum.accumulate(traces.trace_of)
    passages = []
    for run, own in zip(runs, found, strict=True):
        rows = slice(*np.searchsorted(latest_trace, run[:2]))
        is_ink = (is_pen | is_white_out)[traces.trace_of[rows]]
        used: list[tuple[int, ...]] = [pen for pen, _ in Counter(pen_of[run.start : run.stop]).most_common()]
        is_on_top = run.start >= under_text
        is_whole_page = run.stop - run.start == len(evidence) and not contents.has_text()
        is_sure = run.evidence >= (printed.LIKELY if is_whole_page else printed.CERTAIN) and bool(own)
        is_sure = is_sure and (is_on_top or printed.is_writing(traces.lines, evidence, run))
        manner = int(np.bincount(manners[run.start : run.stop]).argmax())
        painting = np.unique(drawn.lines.path[rows][is_ink])
        passages.append(Passage(own, painting, manner, used, is_sure, is_typed and not is_on_top))
    return Flattened(tuple(passages), colour_name(sheet), path_count)


def _clipped(stroke: Stroke, clip: Floats) -> Iterator[Stroke]:
    """What shows of a stroke that runs out of its page, or out of the part of it that it is painted in."""
    low, high = clip[:2] - (stroke.width or 0), clip[2:] + (stroke.width or 0)
    if len(stroke.points) == 1 or ((stroke.points >= low) & (stroke.points <= high)).all():
        yield stroke
        return
    import shapely

    inside = shapely.clip_by_rect(shapely.linestrings(stroke.points), *clip)
    for part in shapely.get_parts(inside):
        yield replace(stroke, points=shapely.get_coordinates(part))
