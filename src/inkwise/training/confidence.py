"""Fits the weights of the reader's confidence: `python -m inkwise.training.confidence PAGES.jsonl`."""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from inkwise.formats.pages import iter_pages
from inkwise.stages.reading.confidence import evidence
from inkwise.stages.reading.decoding import decode
from inkwise.stages.reading.folding import fold
from inkwise.stages.reading.languages import language_of
from inkwise.stages.reading.lexicon import lexicon
from inkwise.stages.reading.reader import Look, load_reader
from inkwise.stages.reading.transcripts import align

PAGES_A_WRITER, LINES_A_PAGE = 3, 16  # so that no hand counts for much more than another

Lines = list[tuple[str | None, Look]]  # of one page, with their true texts


def looks(path: Path) -> Iterator[Lines]:
    reader, counts = load_reader(), Counter[str | None]()
    for page in iter_pages(path):
        counts[writer := page.meta.get("writer")] += 1
        if page.meta.get("split") == "train" and counts[writer] <= PAGES_A_WRITER:
            lines = [group for group in page.groups if group["type"] == "line"][:LINES_A_PAGE]
            inks = ([page.strokes[n].points for n in sorted(line["strokes"])] for line in lines)
            yield [(line.get("text"), reader.look(ink)) for line, ink in zip(lines, inks, strict=True)]


def examples(pages: Iterable[Lines]) -> Iterator[tuple[np.ndarray, bool]]:
    """The evidence for each word that was read, and whether the line really holds it."""
    for lines in pages:
        language = lexicon(language_of(" ".join(look.rough_text for _, look in lines)))
        for text, frames in ((text, frames) for text, look in lines if text for _, frames in look.pieces):
            symbols = frames.in_symbols(language)
            words, costs = align(decode(symbols, language), symbols).words()
            for word, row in zip(words, evidence(words, costs, language) if words else (), strict=True):
                yield row, is_in(word, text)


def is_in(word: str, text: str) -> bool:
    """Whether the word is one of the text's, or several of them in a row. The text may hold LaTeX."""
    if not (letters := fold(word).replace(" ", "")):
        return word in text or text.startswith("- ")
    written = fold(re.sub(r"\\[a-zA-Z]+", " ", text))
    edge = r"\b" if letters.isascii() else ""
    return bool(re.search(edge + " ?".join(letters) + edge, written))


def fit(pages: Iterable[Lines]) -> tuple[float, ...]:
    rows, rights = zip(*examples(pages), strict=True)
    model = LogisticRegression(fit_intercept=False, max_iter=1000).fit(np.array(rows), rights)
    return tuple(model.coef_[0].round(2).tolist())


if __name__ == "__main__":
    print("WEIGHTS =", fit(looks(Path(sys.argv[1]))))
