"""Each stroke's kind: the network's verdict, unless the user, the file or a paper's method has settled it."""

from itertools import chain

import numpy as np

from inkwise.geometry.arrays import Floats, Keys, as_keys
from inkwise.graph.network import probability
from inkwise.ink import Kind
from inkwise.stages.protocols import Separator
from inkwise.store.page import Edit, PageState, kind_for

PIN_PULL = 4.0  # in logits, on a stroke that lies as close as in one word
VOTES = {"text": 1, "drawing": -1, None: 0}


class Kinds:
    """Runs the stroke network, whose other outputs the later stages read."""

    def __init__(self, only: Kind | None, separator: Separator | None) -> None:
        self._only = only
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
        page.set_kinds(redone.tolist(), _chances_of_text(page, redone).tolist())


def _chances_of_text(page: PageState, keys: Keys) -> Floats:
    network, pins = page.network, page.corrections.kinds
    logits = network.node("text")[keys] - network.facts["text_bias"]
    if pins:
        # Users pin where the network is wrong. Training seldom shows that, so it listens too little.
        around = network.graph.neighbours[keys]
        votes = np.reshape([VOTES[pins.get(key)] for key in around.ravel().tolist()], around.shape)
        logits += PIN_PULL * (votes * probability(network.edge("word", keys))).sum(axis=1).clip(-1, 1)
    return probability(logits / network.facts["temperature"])
