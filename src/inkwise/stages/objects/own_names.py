"""Gives objects the words of a user's index, where they match it well."""

from dataclasses import replace

import numpy as np

from inkwise.geometry.arrays import Floats, chunks
from inkwise.graph.regions import thinned
from inkwise.knowledge.own_words import OwnWords
from inkwise.stages.objects.naming import SHOWN, SURE
from inkwise.store.layers import Found
from inkwise.store.page import Edit, PageState

MARGINS, SHARES = (0, 0.15), (0.75, 1)  # how much of the probability the index takes, by its margin
NEGLIGIBLE = 0.005


class OwnNames:
    """Like a user's rename, it leaves an object's geometry and links as they are."""

    def __init__(self, page: PageState, words: OwnWords) -> None:
        self._words = words
        self._matches = page.objects.new_cache()

    def __call__(self, page: PageState, edit: Edit) -> None:
        described = page.objects.found.values()
        groups = [
            group for group in described if not page.corrections.given("object", group.strokes).get("name")
        ]
        for unseen in chunks([group.strokes for group in groups if group.strokes not in self._matches]):
            drawings = [[page.strokes[key].points for key in thinned(part)] for part in unseen]
            for part, margin, chances in zip(unseen, *self._words.match(drawings), strict=True):
                self._matches[part] = self._best(margin, chances) if margin > 0 else {}
        page.objects.revise(_named(group, own) for group in groups if (own := self._matches[group.strokes]))

    def _best(self, margin: float, chances: Floats) -> dict[str, float]:
        share, best = float(np.interp(margin, MARGINS, SHARES)), np.argsort(-chances, kind="stable")[:SHOWN]
        return {self._words.names[n]: share * float(chances[n]) for n in best if chances[n] > NEGLIGIBLE}


def _named(group: Found, own: dict[str, float]) -> Found:
    """With the index's words, and its other names sharing what those leave."""
    others = {name: chance for name, chance in group.alternatives if name not in own}
    scale = min(max(1 - sum(own.values()), 0) / (sum(others.values()) or 1), 1)
    chances = own | {name: chance * scale for name, chance in others.items()}
    ranked = sorted(chances.items(), key=lambda pair: -pair[1])[:SHOWN]
    alternatives = tuple((name, round(chance, 3)) for name, chance in ranked)
    best, confidence = alternatives[0]
    if group.category == "mark":
        group = replace(group, category="thing", targets=())
    return replace(
        group, name=best if confidence >= SURE else None, confidence=confidence, alternatives=alternatives
    )
