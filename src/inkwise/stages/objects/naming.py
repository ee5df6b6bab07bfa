"""From a knowledge base's word distribution to the names that an object is given."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from inkwise.analysis import Alternatives
from inkwise.ink import Box, diagonal, union_box
from inkwise.knowledge.aliases import canonical
from inkwise.knowledge.themes import IN_THE_SKY, LARGE, ON_THE_GROUND, THEMES

SURE = 0.6  # an object whose best name is less likely than this has none
SHOWN = 5
# How much likelier than a rare class something is that its setting nearly always, or often, holds.
STAPLE_ODDS = 50.0
COMMON_ODDS = 10.0
NAMELESS_ODDS = 10.0
ALONE = 0.1  # the power of those odds for a drawing that stands alone, which could be of anything
THEME_TRUST = 0.7  # against the same odds for every setting
HEIGHT_PULL = 1.5
SIZE_PULL = 0.8
REPEATS = 0.1  # how often a thing is another of what stands beside it
SOFTENING = 0.7  # things in scenes are less like the recogniser's training drawings than it supposes


class Namer:
    def __init__(self, words: Sequence[str]) -> None:
        self.names = list(dict.fromkeys(map(canonical, words)))
        place = {name: number for number, name in enumerate(self.names)}
        self._name_of_word = np.array([place[canonical(word)] for word in words], np.int64)

        def among(listed: Sequence[str]) -> np.ndarray:
            flags = np.zeros(len(self.names))
            flags[[place[name] for name in listed if name in place]] = 1
            return flags

        self._odds = np.array(
            [
                np.maximum(STAPLE_ODDS ** among(staples), COMMON_ODDS ** among(others))
                for staples, others in THEMES.values()
            ]
        )
        self._overall = self._odds.max(axis=0)
        self._fits = (self._odds / self._odds.sum(axis=1, keepdims=True)).T
        self._lofty, self._large = among(IN_THE_SKY) - among(ON_THE_GROUND), among(LARGE)

    def merged(self, distribution: np.ndarray) -> np.ndarray:
        """A distribution over words as one over names, with aliases added up."""
        return np.bincount(self._name_of_word, distribution, len(self.names)).astype(np.float32)

    def in_context(
        self, chances: np.ndarray, box: Box, company: Sequence[tuple[np.ndarray, Box]]
    ) -> np.ndarray:
        """Weighs the chances by what people draw, what stands beside this, and how high and large it is."""
        nameless = max(1 - float(chances.sum()), 1e-12)
        if not company:
            weighed = chances * self._overall**ALONE
            return np.asarray(weighed / (weighed.sum() + nameless))
        others = np.array([other for other, _ in company])
        themes = np.exp((logs := np.log(others @ self._fits + 1e-9).sum(axis=0)) - logs.max())
        odds = (themes @ self._odds / themes.sum()) ** THEME_TRUST * self._overall ** (1 - THEME_TRUST)
        boxes = [other for _, other in company]
        _, top, _, bottom = union_box([box, *boxes])
        height = (top + bottom - box[1] - box[3]) / (bottom - top + 1e-100)
        sizes = [math.log(diagonal(each) + 1e-100) for each in (box, *boxes)]
        size = math.tanh(sizes[0] - max(sizes[1:]) + 0.5)
        odds *= np.exp(self._lofty * (HEIGHT_PULL * height) + self._large * (SIZE_PULL * size))
        seen = (others * self._overall).sum(axis=0)
        odds += seen * (REPEATS * odds.sum() / (seen.sum() + 1e-9))
        weighed = chances**SOFTENING * odds
        return np.asarray(weighed / (weighed.sum() + nameless**SOFTENING * NAMELESS_ODDS))

    def best(self, chances: np.ndarray, first: tuple[str, float] | None = None) -> Alternatives:
        """The likeliest names. `first` is a name found by other means, which takes its share first."""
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


@lru_cache(4)
def namer_of(words: tuple[str, ...]) -> Namer:
    """Making one takes longer than naming a small page's objects."""
    return Namer(words)
