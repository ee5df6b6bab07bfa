"""The mixture of real and generated pages that the stroke and structure networks learn from."""

import numpy as np

from inkwise.geometry.pen import Pen
from inkwise.training.corpus import Corpus
from inkwise.training.generators import notes
from inkwise.training.generators.diagrams import any_diagram
from inkwise.training.generators.scenes import scene
from inkwise.training.generators.variation import excerpt, painted, recaptured, reordered, revised
from inkwise.training.generators.writing import Hand
from inkwise.training.sketch import Column, Sketch


def mixed_page(pen: Pen, corpus: Corpus) -> Sketch:
    """A page of any sort, perhaps unfinished."""
    luck = pen.rng.random()
    if luck < 0.12 and corpus.pieces:
        page = real_page(pen, corpus, "pieces")
    elif luck < 0.17 and corpus.notes:
        page = real_page(pen, corpus, "notes")
    elif luck < 0.32 and corpus.diagrams:
        page = real_page(pen, corpus, "diagrams")
    elif luck < 0.55 and corpus.doodles:
        page = painted(pen, scene(pen, corpus.doodles, most=pen.pick((1, 9, 9, 12))).as_figure("picture"))
    elif luck < 0.59:
        page = painted(pen, any_diagram(Hand(pen, corpus)))
    else:
        page = painted(pen, notes.notes_page(pen, corpus))
    return varied(pen, page)


def varied(pen: Pen, page: Sketch) -> Sketch:
    if pen.chance(0.1):
        page = page.take(range(max(round(pen.spread(1, len(page) + 1)) - 1, 1)))
    return recaptured(pen, reordered(pen, revised(pen, page), shuffles=0.07))


def real_page(pen: Pen, corpus: Corpus, shelf: str, most: int = 180) -> Sketch:
    pages: list[Sketch] = getattr(corpus, shelf)
    page = excerpt(pen, pages[pen.rng.choice(len(pages), p=corpus.shares[shelf])], most)
    kept = np.flatnonzero(pen.rng.random(len(page)) >= pen.pick((0, 0, 0, 0.05, 0.1)))
    page = page.take(kept if len(kept) else [0])
    if pen.chance(0.3):  # as a file without colours and widths has it
        page.labels[:, Column.COLOUR :] = 0
    return page
