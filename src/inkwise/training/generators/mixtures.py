"""The mixtures of real and generated pages that the networks learn from."""

import numpy as np

from inkwise.geometry.pen import Pen
from inkwise.training.corpus import Corpus
from inkwise.training.generators import notes
from inkwise.training.generators.diagrams import SCENARIOS, flowchart
from inkwise.training.generators.scenes import scene, side_by_side
from inkwise.training.generators.variation import excerpt, recaptured, reordered
from inkwise.training.generators.writing import Hand
from inkwise.training.sketch import Column, Sketch


def mixed_page(pen: Pen, corpus: Corpus) -> Sketch:
    """A page of any sort, perhaps unfinished."""
    luck = pen.rng.random()
    if luck < 0.04 and corpus.grouped:
        page = excerpt(pen, pen.pick(corpus.grouped), 200)
    elif luck < 0.16 and corpus.notes:
        page = _real(pen, corpus, "notes")
    elif luck < 0.35 and corpus.diagrams:
        page = _real(pen, corpus, "diagrams")
    elif luck < 0.66 and corpus.doodles:
        page = scene(pen, corpus.doodles, most=pen.pick((1, 9, 9, 12)))
        # Whether far-apart doodles are one picture is for the pages of notes to teach.
        page = page.unsure(Column.FIGURE) if pen.chance(0.85) else page
    elif luck < 0.74:
        page = _diagram(Hand(pen, corpus))
    else:
        page = notes.notes_page(pen, corpus)
    if pen.chance(0.12):
        page = page.take(range(max(round(pen.spread(1, len(page) + 1)) - 1, 1)))
    return recaptured(pen, reordered(pen, page))


def drawing_page(pen: Pen, corpus: Corpus) -> Sketch:
    """The drawing strokes of a scene, a diagram or a page of notes."""
    luck = pen.rng.random()
    if luck < 0.2 and corpus.doodles:
        page = side_by_side(pen, corpus.doodles)
    elif luck < 0.76 and corpus.doodles:
        page = scene(pen, corpus.doodles, most=pen.pick((1, 1, 5, 9, 9, 9, 12)))
    elif luck < 0.80 and corpus.diagrams:
        page = _real(pen, corpus, "diagrams")
    elif luck < 0.94:
        page = _diagram(Hand(pen, corpus, real=True))
    else:
        hand = Hand(pen, corpus, real=True)
        parts = [pen.pick((*notes.DRAWN, notes.title))(hand) for _ in range(pen.count(1, 3))]
        page = Sketch.join(part.placed((pen.between(0, 30), 32 * i)) for i, part in enumerate(parts))
    rows = np.flatnonzero(page.labels[:, Column.TEXT] == 0)
    if not len(rows):
        return drawing_page(pen, corpus)
    return recaptured(pen, reordered(pen, page.take(rows), revisits=0.38, shuffles=0.06))


def _diagram(hand: Hand) -> Sketch:
    return hand.pen.pick([*SCENARIOS.values(), flowchart, flowchart, flowchart, flowchart])(hand)


def _real(pen: Pen, corpus: Corpus, shelf: str) -> Sketch:
    pages: list[Sketch] = getattr(corpus, shelf)
    page = excerpt(pen, pages[pen.rng.choice(len(pages), p=corpus.shares[shelf])], 180)
    kept = np.flatnonzero(pen.rng.random(len(page)) >= pen.pick((0, 0, 0.05, 0.12)))
    return page.take(kept) if len(kept) else page
