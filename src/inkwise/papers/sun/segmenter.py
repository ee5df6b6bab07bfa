"""Every variant behind the Segmenter protocol."""

import os
from collections.abc import Collection, Mapping, Sequence
from functools import partial

import numpy as np

from inkwise import weights
from inkwise.ink import Box, Stroke
from inkwise.papers.options import SEMANTIC, Options
from inkwise.papers.sun.entropy import Memory
from inkwise.papers.sun.framework import Framework
from inkwise.papers.sun.proximity import megis, normalized_cut, proximity
from inkwise.papers.sun.sketch import Keys, Sketch
from inkwise.stages.protocols import Segment

PANEL_SLACK = 1.25  # a live page keeps its scale until the ink's size is out by this factor
PANEL_STROKES = 60  # a panel is at most this many median strokes across, or a large canvas would be one blob
LEAST_NAMED = 0.5  # with less of its probability on any word, a segment is named as under the default


class Variant:
    """One of the methods, at work on a sketch."""

    def __init__(
        self,
        method: str,
        options: Options,
        memory: Memory,
        folder: str | os.PathLike[str] | None,
        sketch: Sketch,
    ) -> None:
        self.sketch, self._method, self._options = sketch, method, options
        self._framework = None
        if method in SEMANTIC:
            forest = None if method == "semantic-c" else weights.load("forest", folder)
            self._framework = Framework(sketch, options, memory, forest)

    def segments(self) -> list[Keys]:
        """The segments of all strokes that the sketch now holds."""
        sketch, options = self.sketch, self._options
        if self._framework:
            return self._framework.catch_up()
        if self._method == "megis":
            return megis(sketch, sketch.strokes, options.k)
        if self._method == "ncut":
            return normalized_cut(sketch, sketch.strokes, options.sigma)
        return proximity(sketch, sketch.strokes, options.k, options.lambda_)

    def cut_back(self, key: int) -> None:
        self.sketch.cut_back(key)
        if self._framework:
            self._framework.cut_back(key)


class SunSegmenter:
    """An edit takes the page back to just before the first stroke that it touches, and redraws the rest."""

    def __init__(
        self, method: str, options: Options, memory: Memory, folder: str | os.PathLike[str] | None = None
    ) -> None:
        self._start = partial(Variant, method, options, memory, folder)
        self._variant = self._start(Sketch())
        self._panel, self._memory = options.panel, memory if method in SEMANTIC else None
        self._strokes: dict[int, Stroke] = {}
        self._boxes: dict[int, Box] = {}
        self._segments: set[Keys] = set()

    def update(self, added: Mapping[int, Stroke], removed: Collection[int]) -> Sequence[Segment]:
        if not added and not removed:
            return []
        for key in removed:
            del self._strokes[key], self._boxes[key]
        self._strokes.update(added)
        self._boxes.update({key: stroke.box for key, stroke in added.items()})
        earliest = min((*added, *removed))
        panel = self._panel or fitted_panel(list(self._boxes.values()))
        if not self._segments or not 1 / PANEL_SLACK < panel / self._variant.sketch.panel < PANEL_SLACK:
            self._variant, earliest = self._start(Sketch(panel)), 0
        self._variant.cut_back(earliest)
        self._variant.sketch.extend({key: stroke for key, stroke in self._strokes.items() if key >= earliest})
        before, self._segments = self._segments, set(self._variant.segments())
        changed = [keys for keys in self._segments if keys not in before or not added.keys().isdisjoint(keys)]
        return [self._labelled(keys) for keys in sorted(changed)]

    def _labelled(self, keys: Keys) -> Segment:
        if not self._memory:
            return Segment(keys)
        chances, words = self._memory.recall(self._variant.sketch.lines(keys)), self._memory.words
        if chances.sum() < LEAST_NAMED:
            return Segment(keys)
        best = [word for word in np.argsort(-chances, kind="stable")[:5] if chances[word] > 0]
        return Segment(keys, tuple((words[word], round(float(chances[word]), 4)) for word in best))


def fitted_panel(boxes: Sequence[Box]) -> float:
    """The longer side of the ink, in its own units."""
    if not boxes:
        return 1.0
    low, high = np.hsplit(np.array(boxes), 2)
    side, sizes = (high.max(axis=0) - low.min(axis=0)).max(), np.hypot(*(high - low).T)
    if sizes.any():
        side = min(side, PANEL_STROKES * np.median(sizes[sizes > 0]))
    return max(float(side), 1e-100) if side else 1.0
