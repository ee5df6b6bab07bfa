"""Sections 3.3 and 3.4: the SVM's verdict on each aggregate, kept up to date as strokes come and go."""

import os
from bisect import bisect_left
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from statistics import median

import numpy as np
from numpy.typing import NDArray

from inkwise import weights
from inkwise.ink import Stroke, diagonal
from inkwise.papers.avola.features import FEATURES
from inkwise.papers.avola.preprocessing import belong_together, simplify
from inkwise.papers.options import Options

JUMP = 1.5  # in typical strokes
RECENT = 32  # a typical stroke is the median of this many, up to the one that the pen jumps to
MOST_DESCRIBED = 200  # strokes of one aggregate, since counting crossings takes the square of the time


def describe(aggregates: Sequence[Sequence[Stroke]], options: Options) -> NDArray[np.float32]:
    """A row of the six features for each aggregate, with the long tails of two of them drawn in."""
    rows = np.zeros((len(aggregates), len(FEATURES)), np.float32)
    for row, strokes in zip(rows, aggregates, strict=True):
        lines = [
            simplify(stroke, options.simplifier, options.tolerance) for stroke in strokes[:MOST_DESCRIBED]
        ]
        row[:] = [feature(lines) for feature in FEATURES.values()]
    rows[:, 2:4] = np.arcsinh(rows[:, 2:4])
    return rows


class Aggregator:
    """Runs of consecutive strokes that the rules of aggregation join."""

    def __init__(self, pause: float, jump: float) -> None:
        self._pause, self._jump = pause, jump
        self._strokes: dict[int, Stroke] = {}
        self._sizes: dict[int, float] = {}
        self._joined: dict[int, bool] = {}  # to the stroke before

    def update(self, added: Mapping[int, Stroke], removed: Collection[int]) -> list[dict[int, Stroke]]:
        """The aggregates that may have changed, in drawing order."""
        for key in removed:
            del self._strokes[key], self._sizes[key], self._joined[key]
        self._strokes.update(added)
        self._sizes.update({key: diagonal(stroke.box) for key, stroke in added.items()})
        keys = sorted(self._strokes)
        edited = {bisect_left(keys, key) for key in (*added, *removed)}
        near = sorted(
            {place for start in edited for place in range(max(start - 1, 0), min(start + RECENT, len(keys)))}
        )
        for place in near:
            pair = self._strokes[keys[place - 1]], self._strokes[keys[place]]
            typical = median(self._sizes[key] for key in keys[max(place + 1 - RECENT, 0) : place + 1])
            self._joined[keys[place]] = place > 0 and belong_together(
                *pair, self._pause, self._jump * typical
            )
        aggregates, stop = [], 0
        for start in near:
            if start >= stop:
                stop = start + 1
                while self._joined[keys[start]]:
                    start -= 1
                while stop < len(keys) and self._joined[keys[stop]]:
                    stop += 1
                aggregates.append({key: self._strokes[key] for key in keys[start:stop]})
        return aggregates


class SvmSeparator:
    def __init__(self, options: Options, folder: str | os.PathLike[str] | None = None) -> None:
        self._options, self._folder = options, folder

    @cached_property
    def _svm(self) -> weights.Model:
        return weights.load(svm_name(self._options), self._folder)

    @cached_property
    def _aggregator(self) -> Aggregator:
        """An SVM knows only aggregates like those it learnt from. One that records no jump had none."""
        jump = self._options.jump
        return Aggregator(self._options.pause, self._svm.facts.get("jump", 0) if jump is None else jump)

    def update(self, added: Mapping[int, Stroke], removed: Collection[int]) -> Mapping[int, float]:
        aggregates = self._aggregator.update(added, removed)
        if not aggregates:
            return {}
        (text,) = self._svm(
            features=describe([list(strokes.values()) for strokes in aggregates], self._options)
        )
        return {
            key: chance for keys, chance in zip(aggregates, text[:, 0].tolist(), strict=True) for key in keys
        }


def svm_name(options: Options) -> str:
    """The simplifiers leave different points, so each has its own SVM."""
    return f"svm-{options.simplifier}"
