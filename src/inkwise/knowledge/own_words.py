"""A user's own vocabulary: how like the drawings of an index some ink looks to the recogniser.

The recogniser's logits describe even a symbol that it has no name for, and bear another hand far better than
edgels do. They are worked out from the index's outlines, so an index does not depend on any weights.
"""

import os
from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from inkwise.geometry.arrays import Floats, Keys
from inkwise.ink import Points
from inkwise.knowledge.aliases import canonical
from inkwise.knowledge.edgel import EdgelIndex, Tagged
from inkwise.knowledge.edgel.store import MANIFEST
from inkwise.knowledge.recogniser import look, softmax
from inkwise.knowledge.vocabulary import DIAGRAM_NAMES
from inkwise.weights import Model, load

SMALL = 5000  # an index of more drawings is searched by edgels first, and does not steer grouping
SHORTLIST = 16
FEW = 500  # up to this many drawings also count when turned or mirrored
POSES = np.array([[[0, 1], [-1, 0]], [[-1, 0], [0, -1]], [[0, -1], [1, 0]], [[-1, 0], [0, 1]]])
POSE_DISCOUNT = 0.05  # so that an arrow up and an arrow down can be two words
LEAST_LIKENESS = 0.58  # a cosine, for ink that the recogniser has no name for
KNOWN_MARGIN = 0.17  # and this much more for ink that it is certain of
SHARPNESS = 60.0  # logits between words, for each unit of likeness
MOST_STROKES = 12  # that steering gathers into one symbol


class OwnWords:
    def __init__(self, index: EdgelIndex, recogniser: Model) -> None:
        self._index, self._recogniser = index, recogniser
        self.names = sorted(set(map(canonical, index.words)))
        self._columns = {name: column for column, name in enumerate(self.names)}
        # Geometry names shapes and connectors better. Their drawings only keep other words off them.
        self._is_given = np.array([name not in DIAGRAM_NAMES for name in self.names])

    @cached_property
    def most_strokes(self) -> int:
        """How many strokes a symbol is likely to have at most; 0 if the index is too large to steer by."""
        if len(self._index) > SMALL:
            return 0
        return min(
            int(np.quantile([len(drawing.lines) for drawing in self._drawings], 0.95)) + 1, MOST_STROKES
        )

    def match(self, drawings: Sequence[Sequence[Points]]) -> tuple[Floats, Floats]:
        """Each drawing's margin, above 0 if it is like enough to be a word; and each word's chance."""
        logits = look(self._recogniser, drawings)
        likeness = np.full((len(drawings), len(self.names)), -1, np.float32)
        for row, lines, embedding in zip(likeness, drawings, _embeddings(logits), strict=True):
            examples, columns = self._all_examples if len(self._index) <= SMALL else self._nearest(lines)
            np.maximum.at(row, columns, examples @ embedding)
        needed = LEAST_LIKENESS + KNOWN_MARGIN * softmax(logits)[:, :-1].max(axis=1)
        margins = np.where(self._is_given[likeness.argmax(axis=1)], likeness.max(axis=1) - needed, -1)
        return margins, softmax(likeness * SHARPNESS) * self._is_given

    def best_words(self, drawings: Sequence[Sequence[Points]]) -> Floats:
        """A row for each drawing: its margin, and the number of its likeliest word."""
        margins, chances = self.match(drawings)
        return np.column_stack([margins, chances.argmax(axis=1).astype(np.float32)])

    @cached_property
    def _drawings(self) -> list[Tagged]:
        return self._index.drawings()

    @cached_property
    def _all_examples(self) -> tuple[Floats, Keys]:
        examples, columns = self._examples(self._drawings)
        if len(self._drawings) > FEW:
            return examples, columns
        posed = [
            Tagged([line @ pose for line in each.lines], each.words)
            for pose in POSES
            for each in self._drawings
        ]
        more, more_columns = self._examples(posed)
        return np.vstack([examples, more * (1 - POSE_DISCOUNT)]), np.concatenate([columns, more_columns])

    def _nearest(self, lines: Sequence[Points]) -> tuple[Floats, Keys]:
        found = self._index.search(lines, SHORTLIST)
        return self._examples(
            [Tagged(match.lines, match.words) for match in found] or self._index.drawings(1)
        )

    def _examples(self, drawings: Sequence[Tagged]) -> tuple[Floats, Keys]:
        """An embedding and a column for each word of each drawing."""
        embeddings = _embeddings(look(self._recogniser, [drawing.lines for drawing in drawings]))
        columns = [self._columns[canonical(word)] for drawing in drawings for word in drawing.words]
        return embeddings.repeat([len(drawing.words) for drawing in drawings], axis=0), np.array(columns)


def own_words(index: str | os.PathLike[str], weights: str | os.PathLike[str] | None = None) -> OwnWords:
    """Shared by all pages, since taking in an index's drawings takes longer than analysing one."""
    manifest = Path(index, MANIFEST)
    if not manifest.is_file():
        EdgelIndex.open(index)  # says what is wrong
    status = manifest.stat()
    return _opened(Path(index).resolve(), (status.st_ino, status.st_mtime_ns), load("recogniser", weights))


@lru_cache(4)
def _opened(folder: Path, _version: tuple[int, int], recogniser: Model) -> OwnWords:
    return OwnWords(EdgelIndex.open(folder), recogniser)


def _embeddings(logits: Floats) -> Floats:
    """Of length 1, and without the last logit, which only says that the ink has no name."""
    centred = logits[:, :-1] - logits[:, :-1].mean(axis=1, keepdims=True)
    embeddings: Floats = centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-9)
    return embeddings
