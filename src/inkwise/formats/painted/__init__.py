"""The pen strokes in a vector picture, such as an SVG or a page of a PDF, which holds only paint."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from inkwise.formats.painted import pens, ruling
from inkwise.formats.painted.lines import Lines, Path, colour_name
from inkwise.formats.painted.traces import trace
from inkwise.ink import MAX_COORDINATE, Box, Stroke

__all__ = ["Ink", "Path", "read_ink"]


@dataclass(frozen=True)
class Ink:
    """A stroke's `element` lists its pieces, each as the index of a path and of a subpath in it."""

    strokes: list[Stroke]
    covered: list[Stroke]  # by white-out
    paper: str | None  # the colour of the sheet, if one is painted
    paper_paths: set[int]  # the sheet, rules, grid and dots


def read_ink(paths: Sequence[Path], size: tuple[float, float] | None, pictures: Sequence[Box] = ()) -> Ink:
    """The strokes among paths in paint order, without paper, highlighter, white-out and invisible paint."""
    lines = Lines.of(paths)
    lines = lines.take(
        np.flatnonzero((lines.opacity > 0) & (np.abs(lines.boxes) <= MAX_COORDINATE).all(axis=1))
    )
    if not len(lines):
        return Ink([], [], None, set())
    is_paper, sheet = ruling.paper(lines, size)
    paper_paths = set(lines.path[is_paper].tolist())
    lines = lines.take(np.flatnonzero(~is_paper))
    if not len(lines):
        return Ink([], [], colour_name(sheet), paper_paths)
    side = min(size) if size else float(np.ptp(lines.points, axis=0).max())
    traces = trace(lines, side)
    ground = pens.Ground.under(traces, sheet, side, pictures)
    is_white_out = pens.white_out(traces, ground)
    is_pen = ~(is_white_out | pens.highlighter(traces, ground) | pens.grain(traces))
    shown, covered = pens.strokes(traces, is_pen, is_white_out)
    return Ink(shown, covered, colour_name(sheet), paper_paths)
