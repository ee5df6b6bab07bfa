"""Which pages of notes a network does not learn from, so that it can be validated and calibrated on them."""

import zlib
from collections.abc import Sequence
from pathlib import Path

from inkwise.ink import Page
from inkwise.training.corpus import Corpus, load_corpus

FOLDS = 10


def fold_of(page: Page, folds: int, by_writer: bool = True) -> int:
    """The same for all pages of a writer, or else by the page's own ink."""
    writer = by_writer and page.meta.get("writer")
    return zlib.crc32(str(writer).encode() if writer else page.strokes[0].points.tobytes()) % folds


def with_held_out(data: Sequence[Path]) -> Corpus:
    """Holds out a tenth of the writers. Of few writers it is a tenth of the pages, and of few pages none."""
    for hold_out in (lambda page: fold_of(page, FOLDS) == 0, lambda page: fold_of(page, FOLDS, False) == 0):
        corpus = load_corpus(data, hold_out=hold_out)
        if 0 < 2 * len(corpus.held_out) <= len(corpus.notes) + len(corpus.pieces):
            return corpus
    return load_corpus(data)


def halves(data: Sequence[Path], half: int) -> tuple[Corpus, Corpus]:
    """The pages without one half of the writers, and those of that half which are not held out."""
    return (
        load_corpus(data, hold_out=lambda page: fold_of(page, 2) == half),
        load_corpus(data, hold_out=lambda page: fold_of(page, 2) != half or fold_of(page, FOLDS) == 0),
    )
