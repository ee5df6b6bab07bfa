"""Each stroke's kind: the networks' verdict, unless the user, the file or a paper's method has settled it."""

from collections.abc import Mapping
from itertools import chain

import numpy as np

from inkwise.geometry.arrays import Floats, Keys, as_keys
from inkwise.graph.network import GraphNetwork, probability
from inkwise.ink import Kind
from inkwise.stages.protocols import Separator
from inkwise.stages.structure.review import Structure
from inkwise.store.page import Edit, PageState, kind_for

PIN_PULL = 4.0  # in logits, on a stroke that lies as close as in one word
VOTES = {"text": 1, "drawing": -1, None: 0}
DOUBT = 1.0  # of text, in logits: unfamiliar drawing passes for writing more often than the reverse
SETTLED = 9.0  # the logit of a kind that is not in doubt


class Kinds:
    """Runs the stroke network for a first draft, then the second level. The verdict is their mean."""

    def __init__(self, only: Kind | None, separator: Separator | None, structure: Structure) -> None:
        self._only, self._structure = only, structure
        self._separator = None if only else separator
        self._separated: dict[int, float] = {}

    def __call__(self, page: PageState, edit: Edit) -> None:
        touched = edit.corrected
        for key in edit.removed:
            page.settled.pop(key, None)
            self._separated.pop(key, None)
        if self._separator is not None:
            verdicts = self._separator.update(edit.added, edit.removed)
            touched = touched | verdicts.keys()
            self._separated |= verdicts
        pins: dict[int, Kind | None] = dict.fromkeys(touched)  # any of these may have lost its pin
        for key in chain(touched, edit.added):
            kind = page.corrections.kinds.get(key) or (
                "drawing" if page.strokes[key].is_shape else self._only
            )
            settled = float(kind == "text") if kind else self._separated.get(key)
            if settled is None:
                page.settled.pop(key, None)
            else:
                page.settled[key], pins[key] = settled, kind_for(settled)
        redone = page.network.update(edit.added, edit.removed, pins)
        if touched:
            redone = page.graph.readers(as_keys(touched), redone)
        drafts = draft_logits(page.network, redone, page.settled, page.corrections.kinds)
        strokes, logits = self._structure.review(page, edit, redone, drafts)
        logits += (page.network.calibrated_text(strokes) - logits) / 2 - DOUBT
        logits += _pull_of_pins(page.network, strokes, page.corrections.kinds)
        page.set_kinds(strokes.tolist(), probability(logits).tolist())


def draft_logits(
    network: GraphNetwork, keys: Keys, settled: Mapping[int, float], pins: Mapping[int, Kind]
) -> Floats:
    logits = network.calibrated_text(keys) + _pull_of_pins(network, keys, pins)
    if settled:
        chances = np.array([settled.get(key, np.nan) for key in keys.tolist()])
        logits[chances > 0.5], logits[chances <= 0.5] = SETTLED, -SETTLED
    return logits


def _pull_of_pins(network: GraphNetwork, keys: Keys, pins: Mapping[int, Kind]) -> Floats:
    """Users pin where the networks are wrong. Training seldom shows that, so they listen too little."""
    if not pins:
        return np.zeros(len(keys), np.float32)
    around = network.graph.neighbours[keys]
    votes = np.reshape([VOTES[pins.get(key)] for key in around.ravel().tolist()], around.shape)
    sizes = network.graph.outlines.sizes
    # The network never learns that an underline or a ring is not in the word that it lies by.
    votes *= (votes > 0) | (sizes[around] < 2.5 * np.median(sizes[around], axis=1, keepdims=True))
    total = (votes * probability(network.edge("word", keys))).sum(axis=1, dtype=np.float32)
    pull: Floats = PIN_PULL * total.clip(-1, 1)
    return pull
