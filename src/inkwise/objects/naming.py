"""From a knowledge base's word distribution to the names that an object is given."""

from collections.abc import Sequence

import numpy as np

from inkwise.analysis import Alternatives
from inkwise.knowledge.aliases import canonical
from inkwise.knowledge.themes import THEMES

SURE = 0.5  # an object whose best name is less likely than this has none
SHOWN = 5
# How much likelier than a rare class something is that scenes nearly always, or often, hold.
STAPLE_ODDS = 12.0
COMMON_ODDS = 4.0
ALONE = 0.3  # the power of those odds for a drawing that stands alone, which could be of anything


class Namer:
    def __init__(self, words: Sequence[str]) -> None:
        self.names = list(dict.fromkeys(map(canonical, words)))
        place = {name: number for number, name in enumerate(self.names)}
        self._name_of_word = np.array([place[canonical(word)] for word in words], np.int64)
        self._odds = np.ones((len(THEMES), len(self.names)))
        for odds, (staples, others) in zip(self._odds, THEMES.values(), strict=True):
            odds[[place[name] for name in others if name in place]] = COMMON_ODDS
            odds[[place[name] for name in staples if name in place]] = STAPLE_ODDS
        self._overall = self._odds.max(axis=0)

    def merged(self, distribution: np.ndarray) -> np.ndarray:
        """A distribution over words as one over names, with aliases added up."""
        return np.bincount(self._name_of_word, distribution, len(self.names))

    def in_context(self, chances: np.ndarray, company: Sequence[np.ndarray]) -> np.ndarray:
        """Weighs the chances by what people draw, and by what stands beside this."""
        odds = self._overall ** (1 if company else ALONE)
        weighed = chances * odds
        result: np.ndarray = weighed / (weighed.sum() + (1 - chances.sum()) * COMMON_ODDS + 1e-9)
        return result

    def best(self, chances: np.ndarray, first: tuple[str, float] | None = None) -> Alternatives:
        """The likeliest names. `first` is a name found by other means, which takes its share from the rest."""
        ranked = [
            (self.names[i], float(chances[i])) for i in np.argsort(-chances, kind="stable")[: SHOWN + 1]
        ]
        if first is not None:
            name, share = first
            own = share + (1 - share) * dict(ranked).get(name, 0)
            ranked = [
                (name, own),
                *((other, chance * (1 - share)) for other, chance in ranked if other != name),
            ]
            ranked.sort(key=lambda pair: -pair[1])
        return tuple((name, round(chance, 3)) for name, chance in ranked[:SHOWN])
