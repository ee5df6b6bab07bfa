"""Reading one line: first a look at its ink, which needs no language, and then its words."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Protocol

import numpy as np

from inkwise.ink import Points
from inkwise.stages.reading import models
from inkwise.stages.reading.drawing import Floats, Image, draw, is_upright_bar
from inkwise.stages.reading.languages import checked_language
from inkwise.stages.reading.spotting import certain
from inkwise.stages.reading.words import Transcript, Word, spread, with_strokes

BAR_IS_ONE = 0.7  # the chance, for a bar that stands alone; models take it for anything else

_loading = threading.Lock()


class Model(Protocol):
    def look(self, image: Image) -> Any: ...
    def rough_text(self, seen: Any) -> str: ...
    def transcribe(self, seen: Any, language: str) -> Transcript: ...


@dataclass(frozen=True, slots=True)
class Look:
    spans: Floats  # as the line's Drawing has them
    pieces: list[tuple[int, Any]]  # the width of each piece of the drawing, and what the model saw in it
    rough_text: str  # enough to tell the language by
    is_bar: bool = False


@dataclass(frozen=True, slots=True)
class Reading:
    words: list[Word]
    lattice: bytes

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def confidence(self) -> float:
        """The share of its letters that can be expected to lie in rightly read words."""
        letters = sum(len(word.text) for word in self.words)
        return sum(word.confidence * len(word.text) for word in self.words) / max(letters, 1)


class Reader:
    def __init__(self, model: Model) -> None:
        self._model = model

    def look(self, strokes: Sequence[Points]) -> Look:
        drawing = draw(strokes)
        if is_upright_bar(strokes):
            return Look(drawing.spans, [], "", is_bar=True)
        pieces = [(image.shape[1], self._model.look(image)) for image in drawing.pieces()]
        return Look(drawing.spans, pieces, " ".join(self._model.rough_text(seen) for _, seen in pieces))

    def read(self, look: Look, language: str) -> Reading:
        if look.is_bar:
            return Reading([Word("1", BAR_IS_ONE, [0])], certain("1"))
        tokens, lattice, offset = [], b"", 0
        for width, seen in look.pieces:
            piece = self._model.transcribe(seen, language)
            tokens += [replace(t, left=t.left + offset, right=t.right + offset) for t in piece.tokens]
            lattice += piece.lattice
            offset += width
        return Reading(with_strokes(tokens, look.spans), lattice)


def as_typed(strokes: Sequence[Points], text: str) -> Reading:
    """Shares the strokes out among the words that the user says they are. It needs no model."""
    spans = draw(strokes).spans
    transcript = spread(text, 1.0, spans.min(), spans.max())
    return Reading(with_strokes(transcript.tokens, spans), transcript.lattice)


def load_reader(reader: models.ReaderName = None, language: str | None = None) -> Reader:
    """Fetches and loads the model and the word list once. Any thread may call it. Raises NoReader."""
    with _loading:
        return _warmed(models.chosen(reader), models.identity(reader), checked_language(language or "en"))


@lru_cache(8)
def _warmed(name: str, identity: str, language: str) -> Reader:
    reader = _loaded(name, identity)
    reader.read(reader.look([np.array([[0.0, 0.0], [1.0, 1.0], [2.0, 0.0]])]), language)
    return reader


@lru_cache(2)
def _loaded(name: str, identity: str) -> Reader:
    path = models.fetch(name)
    if path.is_dir():
        from inkwise.stages.reading.trocr import TrOCR

        return Reader(TrOCR(path))
    from inkwise.stages.reading.ppocr import PPOCR

    return Reader(PPOCR(path))
