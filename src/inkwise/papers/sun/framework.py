"""Section 2.4: proximity, then the forest, then the knowledge base, for one stroke after another."""

from functools import cache

import numpy as np

from inkwise.papers.options import Options
from inkwise.papers.sun.clues import clues
from inkwise.papers.sun.entropy import Distribution, Memory, greedy_backward, smoothed, union
from inkwise.papers.sun.proximity import proximity
from inkwise.papers.sun.sketch import Keys, Sketch
from inkwise.weights import Model


class Framework:
    """Semantic or, without a forest, Semantic-C."""

    def __init__(self, sketch: Sketch, options: Options, memory: Memory, forest: Model | None) -> None:
        self._sketch, self._options, self._memory, self._forest = sketch, options, memory, forest
        self._owner: dict[int, Keys] = {}
        self._history: list[tuple[int, list[Keys]]] = []  # each stroke, and the segments round it before

    def catch_up(self) -> list[Keys]:
        """Takes the strokes that the sketch has gained, and returns all segments."""
        for key in self._sketch.keys[len(self._history) :]:
            self._add(key)
        return [segment for key, segment in self._owner.items() if key == segment[0]]

    def cut_back(self, key: int) -> None:
        """Returns to the moment before this stroke."""
        while self._history and self._history[-1][0] >= key:
            last, before = self._history.pop()
            del self._owner[last]
            self._place(before)

    def _add(self, key: int) -> None:
        # Only the segments of the stroke's neighbours take part, so its cost does not grow with the page.
        nearby = list({self._owner[other] for _, other, _ in self._sketch.strokes[key].edges})
        self._history.append((key, nearby))
        groups = proximity(self._sketch, (*union(nearby), key), self._options.k, self._options.lambda_)
        group = next(set(group) for group in groups if key in group)
        inside = [part for segment in nearby if (part := tuple(k for k in segment if k in group))]
        outside = [part for segment in nearby if (part := tuple(k for k in segment if k not in group))]
        inside.sort(key=max)
        joined = self._by_clues(inside, key) or self._by_entropy(inside, key)
        self._place([*outside, *inside, union([*joined, (key,)])])

    def _place(self, segments: list[Keys]) -> None:
        for segment in segments:
            self._owner.update(dict.fromkeys(segment, segment))

    def _by_clues(self, parts: list[Keys], key: int) -> list[Keys]:
        """The latest part that the forest lets the stroke join."""
        if self._forest:
            for part in reversed(parts):
                (chance,) = self._forest(features=np.array([clues(self._sketch, part, key)], np.float32))
                if chance.item() > self._options.threshold:
                    return [part]
        return []

    def _by_entropy(self, parts: list[Keys], key: int) -> list[Keys]:
        @cache
        def words(keys: Keys) -> Distribution:
            return smoothed(self._memory.recall(self._sketch.lines(keys)), self._options.smoothing)

        return parts[greedy_backward([*parts, (key,)], words, self._options.beta) :]
