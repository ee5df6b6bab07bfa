"""Words, lines and blocks, from the network's scores for neighbouring strokes."""

from collections.abc import Mapping

import numpy as np

from inkwise.analysis import Group, GroupType
from inkwise.engine.corrections import Corrections
from inkwise.engine.layers import Found, Layer
from inkwise.geometry.arrays import as_keys
from inkwise.graph.clustering import Part
from inkwise.graph.network import GraphNetwork
from inkwise.graph.outlines import Outlines
from inkwise.graph.regions import regroup
from inkwise.ink import Box, Kind


def update_text(
    layers: Mapping[GroupType, Layer],
    network: GraphNetwork,
    kinds: Mapping[int, Kind],
    corrections: Corrections,
    edited: set[int],
) -> None:
    """Redoes the lines that an edit reaches, their words, and the blocks that hold them."""
    lines, blocks = layers["line"], layers["block"]

    def text_of(strokes: set[int]) -> set[int]:
        return {key for key in strokes if kinds.get(key) == "text"}

    def reach(level: GroupType, seeds: set[int]) -> set[int]:
        return text_of(network.partners(level, text_of(seeds)))

    def store(level: GroupType, region: set[int], parts: list[Part]) -> None:
        layer, groups = layers[level], []
        for part in parts:
            same = layer.same(part) if edited.isdisjoint(part) else None
            groups.append(same or _group(level, part, network.graph.outlines))
        layer.replace(region, groups)

    if not lines.first_of and not text_of(edited):
        return
    seeds = edited | reach("line", edited | network.rebonded("line") | network.rebonded("word"))
    region = lines.widen(corrections.tied_to("line", corrections.tied_to("word", seeds)))
    found_lines: list[Part] = []
    found_words: list[Part] = []
    if len(keys := as_keys(text_of(region))):
        found_lines = corrections.apply("line", network.cluster("line", keys))
        found_lines = corrections.keep_whole("word", found_lines)
        found_words = corrections.apply("word", network.cluster("word", keys, within=found_lines))
    store("line", region, found_lines)
    store("word", region, found_words)

    def find_blocks(region: set[int]) -> list[Part]:
        units = lines.parts_holding(region)
        if len(units) < 2:
            return units
        return corrections.apply("block", network.cluster("block", as_keys(text_of(region)), units), units)

    seeds = lines.widen(edited | reach("block", lines.changed() | network.rebonded("block") | edited))
    seeds, tied = corrections.tied_to("block", seeds), corrections.tied("block")
    loosened = seeds if blocks.holding(edited) else set()
    store(
        "block",
        *regroup(seeds, loosened, network.graph, blocks.parts_holding, find_blocks, lines.widen, tied),
    )


def _group(level: GroupType, part: Part, outlines: Outlines) -> Found:
    box = outlines.box(part)
    return Group(level, part, box, baseline=_baseline(part, box, outlines) if level == "line" else None)


def _baseline(part: Part, box: Box, outlines: Outlines) -> Box:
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
