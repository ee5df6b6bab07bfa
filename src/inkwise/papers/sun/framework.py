"""Section 2.4: proximity, then the forest, then the knowledge base, for one stroke after another."""

from functools import cache

import numpy as np

from inkwise.papers.options import Options
from inkwise.papers.sun.clues import clues
from inkwise.papers.sun.entropy import Distribution, Memory, greedy_backward, smoothed, union
from inkwise.papers.sun.proximity import proximity
from inkwise.papers.sun.sketch import Keys, Sketch
from inkwise.weights import Model

MODE = {"split": 1, "unite": 1, "whole": 0}


class Framework:
    """Semantic, or without a forest, Semantic-C."""

    def __init__(self, sketch: Sketch, options: Options, memory: Memory, forest: Model | None) -> None:
        self._sketch, self._options, self._memory, self._forest = sketch, options, memory, forest
        self._owner: dict[int, Keys] = {}
        self._apart: dict[int, Keys] = {}  # the strokes that each was near, and was judged not to belong to
        self._history: list[tuple[int, list[Keys]]] = []  # each stroke, and the segments round it before

    def catch_up(self) -> list[Keys]:
        """Takes the strokes that the sketch has gained, and returns all segments."""
        for key in self._sketch.keys[len(self._history) :]:
            self._add(key)
        return [segment for key, segment in self._owner.items() if key == segment[0]]

    def _add(self, key: int) -> None:
        nearby = list(
            {
                self._owner[other][0]: self._owner[other] for _, other, _ in self._sketch.strokes[key].edges
            }.values()
        )
        self._history.append((key, nearby))
        groups = proximity(self._sketch, (*union(nearby), key), self._options.k, self._options.lambda_)
        group = next(set(group) for group in groups if key in group)
        if MODE["split"]:
            parts = [part for segment in nearby if (part := tuple(k for k in segment if k in group))]
            rest = [part for segment in nearby if (part := tuple(k for k in segment if k not in group))]
        else:
            parts, rest = [s for s in nearby if not group.isdisjoint(s)], []
        parts = sorted(parts, key=max)
        if MODE["unite"]:
            parts = self._unite(parts)
        chosen = self._by_clues(parts, key) or self._by_entropy(parts, key)
        others = [part for part in parts if part not in chosen]
        self._apart[key] = union(others)
        self._place([*rest, *others, union([*chosen, (key,)])])

    def cut_back(self, key: int) -> None:
        """Returns to the moment before this stroke."""
        while self._history and self._history[-1][0] >= key:
            last, before = self._history.pop()
            del self._owner[last], self._apart[last]
            self._place(before)

    def _place(self, segments: list[Keys]) -> None:
        for segment in segments:
            self._owner.update(dict.fromkeys(segment, segment))

    def _unite(self, parts: list[Keys]) -> list[Keys]:
        """Joins the parts that only distance had kept apart, now that proximity has brought them together."""

        def refuses(first: Keys, second: Keys) -> bool:
            members = set(second)
            return any(not members.isdisjoint(self._apart[key]) for key in first)

        united: list[Keys] = []
        for part in parts:
            for other in reversed(united):
                if not (refuses(part, other) or refuses(other, part)):
                    united.remove(other)
                    part = union([other, part])
                    break
            united.append(part)
        return united

    def _by_clues(self, parts: list[Keys], key: int) -> list[Keys]:
        """The latest part that the forest lets the stroke join."""
        if self._forest:
            for tried in [parts] * (MODE["whole"] and len(parts) > 1) + [[part] for part in reversed(parts)]:
                (chance,) = self._forest(
                    features=np.array([clues(self._sketch, union(tried), key)], np.float32)
                )
                if chance.item() > self._options.threshold:
                    return tried
        return []

    def _by_entropy(self, parts: list[Keys], key: int) -> list[Keys]:
        @cache
        def words(keys: Keys) -> Distribution:
            return smoothed(self._memory.recall(self._sketch.lines(keys)), self._options.smoothing)

        return parts[greedy_backward([*parts, (key,)], words, self._options.beta) :]
