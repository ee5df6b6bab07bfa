"""Search by sketch, and the word distribution that follows from it."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from inkwise.errors import InkError
from inkwise.ink import Points, StrokeLike, as_stroke
from inkwise.knowledge.edgel.edgels import lines_of, outlines
from inkwise.knowledge.edgel.lists import estimates
from inkwise.knowledge.edgel.matching import query_edgels, similarities
from inkwise.knowledge.edgel.store import Tagged, read_index

NEIGHBOURS = 50  # the N of Sun et al.'s Eq. 7
DOUBTFUL = (0.35, 0.65)  # best similarities from which a word starts to count, and counts in full
SHORTLIST = 200  # drawings that the first pass hands on
MOST_EDGELS = 4096  # a denser query is sampled evenly, to bound memory


@dataclass(frozen=True, slots=True)
class Match:
    """A stored drawing. `lines` are on a grid of 200 × 200."""

    similarity: float
    words: tuple[str, ...]
    source: str
    number: int
    lines: list[Points] = field(repr=False, compare=False)


class EdgelIndex:
    """A knowledge base of tagged drawings. `build_index` writes one."""

    def __init__(self, folder: Path) -> None:
        manifest, arrays = read_index(folder)
        self._origins = manifest.origins
        self._outlines, self._drawings = arrays["outlines"], arrays["drawings"]
        self._lists, self._sizes = arrays["lists"], arrays["sizes"]
        self.words = sorted({word for _, words in self._origins for word in words})
        columns = {word: column for column, word in enumerate(self.words)}
        self._columns = [[columns[word] for word in words] for _, words in self._origins]

    @classmethod
    def open(cls, folder: str | os.PathLike[str]) -> Self:
        """Maps the index into memory. Raises InkError if it is missing, damaged or too new."""
        return cls(Path(folder))

    def __len__(self) -> int:
        return len(self._drawings)

    def search(self, strokes: Iterable[StrokeLike], count: int = 10, exact: bool = False) -> list[Match]:
        """The nearest drawings, best first. `exact` scans them all, which can take seconds."""
        lines = [as_stroke(stroke, index).points for index, stroke in enumerate(strokes)]
        if not lines:
            raise InkError("a search needs at least one stroke")
        if count < 1:
            raise InkError(f"count must be 1 or more, not {count}")
        found, scores = self._nearest(lines, count, exact)
        return [
            Match(float(score), drawing.words, drawing.source, drawing.number, list(drawing.lines))
            for drawing, score in zip(self._tagged(self._drawings[found]), scores, strict=True)
        ]

    def drawings(self, count: int | None = None) -> list[Tagged]:
        """All stored drawings, or the first `count`, on a grid of 200 × 200."""
        return self._tagged(self._drawings[:count])

    def distributions(self, drawings: Sequence[Sequence[Points]]) -> NDArray[np.float64]:
        """Sun et al.'s Eq. 6 and 7: each word by the summed similarity of the nearest drawings with it.

        Where even the nearest is a poor match, part or all of the probability is on no word.
        """
        chances = np.zeros((len(drawings), len(self.words)))
        for row, lines in zip(chances, drawings, strict=True):
            found, likeness = self._nearest(lines, self._voters)
            for origin, similarity in zip(self._drawings[found, 2], likeness, strict=True):
                row[self._columns[origin]] += similarity
            if len(found):
                row *= np.interp(likeness[0], DOUBTFUL, (0, 1)) / row.sum()
        return chances

    @cached_property
    def _voters(self) -> int:
        """Fewer where words have few drawings each, or strangers would outvote the one true match."""
        counts = np.zeros(len(self.words))
        for columns, drawings in zip(self._columns, np.bincount(self._drawings[:, 2]), strict=True):
            counts[columns] += drawings
        return min(NEIGHBOURS, 1 + int(min(counts @ counts / counts.sum(), len(self) ** 0.5)) // 4)

    def _tagged(self, rows: NDArray[np.int64]) -> list[Tagged]:
        return [
            Tagged(
                lines_of(self._outlines[start:stop]),
                self._origins[origin][1],
                self._origins[origin][0],
                number,
            )
            for start, stop, origin, number in rows.tolist()
        ]

    def _nearest(
        self, lines: Sequence[Points], count: int, exact: bool = False
    ) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        edgels, parts = query_edgels(outlines([lines])[0])
        sample = np.linspace(0, len(edgels) - 1, min(MOST_EDGELS, len(edgels))).astype(np.intp)
        score = partial(similarities, edgels[sample], parts[sample], self._outlines)
        found = _best(estimates(self._lists, self._sizes, edgels, parts)[: len(self)], SHORTLIST + 2 * count)
        scores = score(self._drawings[found, :2], 0.0)
        if exact:
            floor = np.sort(scores)[-count:][0] * 0.999
            found = np.arange(len(self))
            scores = score(self._drawings[found, :2], floor)
        order = np.lexsort((found, -scores))[:count]
        order = order[scores[order] > 0]
        return found[order], scores[order]


def _best(scores: NDArray[np.floating], count: int) -> NDArray[np.intp]:
    """Where the `count` highest scores are, in ascending order of place."""
    if count >= len(scores):
        return np.arange(len(scores))
    # A sample's count-th best is no better than the whole's, and rules out nearly everything cheaply.
    sample = scores[:: max(1, min(16, len(scores) // count))]
    likely = np.flatnonzero(scores >= np.partition(sample, -count)[-count])
    return np.sort(likely[np.argpartition(scores[likely], -count)[-count:]])
