"""The words of a transcript, and which of a line's strokes each of them has."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from inkwise.stages.reading.drawing import FRAME, Floats
from inkwise.stages.reading.spotting import certain

SLACK = 1.5 * FRAME  # a model may see a letter this far beside its ink
STRAY_COST = 0.7  # of each pixel that a gap lies beyond the place where the words part, against its width


@dataclass(frozen=True, slots=True)
class Token:
    """A word as a model gives it, with the middles of its first and last letters in pixels."""

    text: str
    left: float
    right: float
    confidence: float


@dataclass(frozen=True, slots=True)
class Transcript:
    tokens: list[Token]
    lattice: bytes


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    confidence: float
    strokes: list[int]  # by their places among the line's


def spread(text: str, confidence: float, left: float, right: float) -> Transcript:
    """For a text whose letters have no known places: they share the width evenly."""
    words, tokens = text.split(), []
    step = (right - left) / max(len(" ".join(words)), 1)
    for word in words:
        tokens.append(Token(word, left + step / 2, left + step * (len(word) - 0.5), confidence))
        left += step * (len(word) + 1)
    return Transcript(tokens, certain(text))


def with_strokes(tokens: Sequence[Token], spans: Floats) -> list[Word]:
    """Gives every stroke to one word. Words that were written without lifting the pen count as one."""
    if not tokens:
        return []
    middles = spans.mean(axis=1)
    order = np.argsort(middles, kind="stable")
    # Between each stroke and the next, where all before have ended and all after have yet to start.
    ends = np.maximum.accumulate(spans[order, 1])[:-1]
    starts = np.minimum.accumulate(spans[order[::-1], 0])[::-1][1:]
    ends, starts = np.append(spans.min(), ends), np.append(spans.min(), starts)
    ends, starts = np.append(ends, spans.max()), np.append(starts, spans.max())
    cuts = [0]
    for before, after in pairwise(tokens):
        stray = np.maximum(before.right - np.maximum(starts, ends), np.minimum(starts, ends) - after.left)
        scores = (starts - ends).clip(-SLACK, 2 * SLACK) - STRAY_COST * stray.clip(min=0)
        cuts.append(cuts[-1] + int(scores[cuts[-1] :].argmax()))
    words: list[Word] = []
    waiting: list[Token] = []
    for token, start, stop in zip(tokens, cuts, [*cuts[1:], len(order)], strict=True):
        waiting.append(token)
        if start < stop:
            words.append(_joined(waiting, order[start:stop].tolist()))
            waiting = []
        elif words and token.left < ends[start]:
            words[-1] = _joined([words[-1], *waiting], words[-1].strokes)
            waiting = []
    if waiting:
        words[-1] = _joined([words[-1], *waiting], words[-1].strokes)
    return words


def _joined(parts: Sequence[Token | Word], strokes: list[int]) -> Word:
    return Word(
        " ".join(part.text for part in parts), min(part.confidence for part in parts), sorted(strokes)
    )
