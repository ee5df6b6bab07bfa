"""Finding drawings by example.

Two drawings are alike if the recogniser's scores for its classes rise and fall together. That holds for
symbols that it has no name for, too.
"""

import os
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from inkwise.analysis import Analysis
from inkwise.batch.sources import Source
from inkwise.geometry.arrays import Floats
from inkwise.ink import Stroke
from inkwise.search.hits import Hit
from inkwise.search.records import PageRecord, drawings, packed

ALIKE = 0.3


def embeddings(sketches: Sequence[Sequence[Stroke]], weights: str | os.PathLike[str] | None) -> Floats:
    """A row of length 1 for each sketch."""
    from inkwise.knowledge.recogniser import look
    from inkwise.weights import load

    scores = look(load("recogniser", weights), [[stroke.points for stroke in sketch] for sketch in sketches])
    scores = scores - scores.mean(axis=1, keepdims=True)
    rows: Floats = scores / np.linalg.norm(scores, axis=1, keepdims=True).clip(1e-9)
    return rows


def looks_record(analysis: Analysis, weights: str | os.PathLike[str] | None) -> PageRecord:
    # A figure of one object is the same drawing twice, and goes by the object.
    items = list({item.strokes: item for item in reversed(drawings(analysis))}.values())[::-1]
    sketches = [[analysis.page.strokes[n] for n in item.strokes] for item in items]
    rows = embeddings(sketches, weights).astype(np.float16).tobytes() if items else b""
    return PageRecord(analysis.page.number, packed(items), embeddings=rows)


def hits_like(
    example: Floats, files: Iterable[tuple[Source, list[PageRecord]]], least: float
) -> Iterator[Hit]:
    for source, records in files:
        for record in records:
            likeness = np.frombuffer(record.embeddings, np.float16).reshape(-1, len(example)) @ example
            if (likeness >= least).any():
                for item, value in zip(record.items(), likeness.tolist(), strict=True):
                    if value >= least:
                        yield Hit(source, record.number, round(min(value, 1), 4), item)
