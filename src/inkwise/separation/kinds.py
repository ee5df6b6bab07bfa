"""Each stroke's kind: the network's verdict, unless the user, the file or a paper's method has settled it."""

import os
from collections.abc import Collection, Mapping

from inkwise.corrections import Corrections
from inkwise.ink import Kind, Stroke
from inkwise.network import GraphNetwork, probability
from inkwise.protocols import Separator

WORTH_TELLING = 0.02  # a smaller change of confidence is not sent to clients


class Kinds:
    def __init__(
        self,
        corrections: Corrections,
        only: Kind | None,
        separator: Separator | None,
        weights: str | os.PathLike[str] | None,
        once: bool,
    ) -> None:
        self.network = GraphNetwork("strokes", weights, once)
        self.of: dict[int, Kind] = {}
        self.confidence: dict[int, float] = {}
        self._corrections, self._only = corrections, only
        self._separator = None if only else separator
        self._separated: dict[int, float] = {}
        self._settled: dict[int, float] = {}  # the probability of text, where the network has no say

    def update(
        self,
        strokes: Mapping[int, Stroke],
        added: Mapping[int, Stroke],
        removed: Collection[int],
        touched: set[int],
    ) -> tuple[list[int], set[int]]:
        """Returns the strokes whose kind or confidence is news, and those of them whose kind is."""
        for key in removed:
            del self.of[key], self.confidence[key]
            self._settled.pop(key, None)
        if self._separator is not None:
            verdicts = self._separator.update(added, removed)
            touched = touched | verdicts.keys()
            self._separated |= verdicts
        pins: dict[int, Kind | None] = {}
        for key in touched | added.keys():
            kind = self._corrections.pins.get(key) or ("drawing" if strokes[key].is_shape else self._only)
            settled = float(kind == "text") if kind else self._separated.get(key)
            if settled is None:
                self._settled.pop(key, None)
            else:
                self._settled[key] = settled
            pins[key] = None if settled is None else _kind(settled)
        redone = self.network.update({key: stroke.points for key, stroke in added.items()}, removed, pins)
        facts = self.network.facts
        chances = probability((self.network.node("text")[redone] - facts["text_bias"]) / facts["temperature"])
        news, flipped = [], set()
        for key, chance in zip(redone.tolist(), chances.tolist(), strict=True):
            chance = self._settled.get(key, chance)
            found = _kind(chance)
            confidence = round(max(chance, 1 - chance), 3)
            if found != self.of.get(key):
                flipped.add(key)
            elif abs(confidence - self.confidence[key]) < WORTH_TELLING and key not in touched:
                continue
            news.append(key)
            self.of[key], self.confidence[key] = found, confidence
        return news, flipped


def _kind(chance_of_text: float) -> Kind:
    return "text" if chance_of_text > 0.5 else "drawing"
