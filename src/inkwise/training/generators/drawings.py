"""The mixture of drawings that the object networks learn from."""

import numpy as np

from inkwise.geometry.pen import Pen
from inkwise.training.corpus import Corpus
from inkwise.training.generators import notes
from inkwise.training.generators.diagrams import any_diagram
from inkwise.training.generators.mixtures import real_page
from inkwise.training.generators.scenes import scene, side_by_side
from inkwise.training.generators.tableaux import tableau
from inkwise.training.generators.variation import recaptured, reordered
from inkwise.training.generators.writing import Hand
from inkwise.training.sketch import Column, Sketch


def drawing_page(pen: Pen, corpus: Corpus) -> Sketch:
    """The drawing strokes of a scene, a diagram or a page of notes."""
    luck = pen.rng.random()
    if luck < 0.13 and corpus.doodles:
        page = side_by_side(pen, corpus.doodles)
    elif luck < 0.47 and corpus.doodles:
        page = tableau(pen, corpus.doodles)
    elif luck < 0.76 and corpus.doodles:
        page = scene(pen, corpus.doodles, most=pen.pick((1, 1, 1, 5, 9, 9, 12)))
    elif luck < 0.80 and corpus.diagrams:
        page = real_page(pen, corpus, "diagrams")
    elif luck < 0.94:
        page = any_diagram(Hand(pen, corpus, real=True))
    else:
        hand = Hand(pen, corpus, real=True)
        parts = [pen.pick(notes.SKETCHED)(hand) for _ in range(pen.count(1, 3))]
        page = Sketch.join(part.placed((pen.between(0, 30), 32 * i)) for i, part in enumerate(parts))
    rows = np.flatnonzero(page.labels[:, Column.TEXT] == 0)
    if not len(rows):
        return drawing_page(pen, corpus)
    return recaptured(pen, reordered(pen, page.take(rows), revisits=0.24, shuffles=0.3))
