"""Lines and their words, from the network's scores for neighbouring strokes."""

from dataclasses import replace

import numpy as np

from inkwise.geometry.arrays import as_keys
from inkwise.graph.clustering import Part
from inkwise.graph.outlines import Outlines
from inkwise.ink import Box
from inkwise.store.page import Edit, PageState


def update_lines(page: PageState, edit: Edit) -> None:
    """Redoes the lines that an edit reaches."""
    network, edited = page.network, edit.edited
    if not page.lines.first_of and not page.text_among(edited):
        return
    moved = page.text_among(edited | network.links_changed("line") | network.links_changed("word"))
    region = page.lines.widen(edited | page.text_among(network.partners("line", moved)))
    keys = as_keys(page.text_among(region))
    store_lines(page, region, network.cluster("line", keys) if len(keys) else [])


def store_lines(page: PageState, region: set[int], parts: list[Part]) -> None:
    """Puts the parts, with their baselines, in the place of the lines that hold the region."""
    lines = [line for line in page.lines.regroup(region, parts) if line.baseline is None]
    page.lines.revise(
        [replace(line, baseline=baseline(line.strokes, line.box, page.outlines)) for line in lines]
    )


def update_words(page: PageState, edit: Edit) -> None:
    """Cuts the lines that were redone into words. A line that was read keeps the reader's words."""
    region, parts, edited = set(page.lines.redone), [], edit.edited
    for line in page.lines.holding(page.lines.redone):
        if line.text is not None and page.lines.existed(line) and edited.isdisjoint(line.strokes):
            region.difference_update(line.strokes)
        else:
            parts.append(line.strokes)
    keys = as_keys([key for part in parts for key in part])
    page.words.regroup(region, page.network.cluster("word", keys, within=parts) if parts else [])


def baseline(part: Part, box: Box, outlines: Outlines) -> Box:
    """A line through the low points of the letters, with descenders, dots and bars left out."""
    x0, y0, x1, _ = box
    samples = outlines.samples.take(part, axis=0) - (x0, y0)
    x, y = samples[..., 0], samples[..., 1]
    heights = y.max(axis=1) - y.min(axis=1)
    lows = y == y.max(axis=1, keepdims=True)
    lows[:, 1:-1] |= (y[:, 1:-1] > y[:, :-2]) & (y[:, 1:-1] >= y[:, 2:])
    lows[heights < 0.5 * heights.mean()] = False
    slope = 0.0
    if x1 - x0 > 4 * heights.mean() > 0:
        across = x - x.mean()
        slope = float((across * y).sum() / np.square(across).sum())
    levels = np.sort(y[lows] - slope * x[lows])
    start = y0 + float(levels[len(levels) // 2])
    return x0, start, x1, start + slope * (x1 - x0)
