"""The one pipeline. An edit redoes only its neighbourhood; a whole page is one edit that adds it all."""

import os
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from inkwise.engine.corrections import KIND_OF_LEVEL, Corrections
from inkwise.engine.layers import Layer
from inkwise.errors import InkError
from inkwise.graph.neighbours import NeighbourGraph
from inkwise.graph.outlines import Outlines
from inkwise.ink import KINDS, Kind, Stroke
from inkwise.knowledge.vocabulary import knowledge_base
from inkwise.stages.figures.figures import update_figures
from inkwise.stages.kinds import Kinds
from inkwise.stages.objects.links import update_links
from inkwise.stages.objects.objects import Objects
from inkwise.stages.objects.segmenter import NetworkSegmenter
from inkwise.stages.protocols import Segmenter, Separator
from inkwise.stages.text.layout import update_text


class Pipeline:
    """One that is made for use `once` takes a single update, and needs less memory."""

    def __init__(
        self,
        corrections: Corrections,
        once: bool,
        method: str = "default",
        only: Kind | None = None,
        options: Mapping[str, float | str] | None = None,
        index: str | os.PathLike[str] | None = None,
        weights: str | os.PathLike[str] | None = None,
    ) -> None:
        if only is not None and only not in KINDS:
            raise InkError(f"only must be 'text', 'drawing' or None, not {only!r}")
        if weights is not None and not any(Path(weights).glob("**/*.onnx")):
            raise InkError(f"{weights}: no weights in this folder; `inkwise train` writes them")
        knowledge = knowledge_base(index, weights)
        self._outlines = Outlines()
        graph = NeighbourGraph(self._outlines, once)
        separator: Separator | None = None
        segmenter: Segmenter
        if method != "default":
            from inkwise import papers

            separator, segmenter, knowledge = papers.parts(method, options or {}, knowledge, weights)
        elif options:
            raise InkError(f"the default method has no options, but {', '.join(options)} was given")
        else:
            segmenter = NetworkSegmenter(graph, weights)
        self._once, self.corrections = once, corrections
        self.strokes: dict[int, Stroke] = {}
        self.layers = {level: Layer() for level in KIND_OF_LEVEL}
        self.kinds = Kinds(graph, corrections, only, separator, weights)
        self._objects = Objects(self.layers["object"], self.kinds, corrections, segmenter, knowledge)

    def update(
        self, added: Mapping[int, Stroke], removed: Collection[int], touched: Iterable[int]
    ) -> list[int]:
        """Applies an edit; `touched` strokes have new corrections.

        Returns the strokes whose kind or confidence changed. The layers' journals hold the groups that did.
        """
        for layer in self.layers.values():
            layer.settle()
        for key in removed:
            del self.strokes[key]
        self.strokes |= added
        touched = set(touched)
        if not added and not removed and not touched:
            return []
        self._outlines.trace(list(added), [stroke.points for stroke in added.values()])
        news, flipped = self.kinds.update(self.strokes, added, removed, touched)
        self._objects.update(self.strokes, removed, flipped, touched)
        if self._once:
            del self._objects, self._outlines.shapes
        edited = flipped.union(removed, touched)
        update_text(self.layers, self.kinds.network, self.kinds.of, self.corrections, edited)
        update_links(self.layers, self.kinds.network.graph)
        update_figures(self.layers, self.kinds.network, self.corrections, edited)
        return news
