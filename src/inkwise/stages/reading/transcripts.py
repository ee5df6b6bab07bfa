"""A model's frames turned into words, with their places, confidences and the line's lattice."""

import math
import re
from dataclasses import dataclass

import numpy as np

from inkwise.stages.reading import ctc, spotting
from inkwise.stages.reading.decoding import decode
from inkwise.stages.reading.drawing import FRAME
from inkwise.stages.reading.folding import fold, is_unspaced
from inkwise.stages.reading.frames import Frames, symbol_of
from inkwise.stages.reading.lexicon import Lexicon
from inkwise.stages.reading.spelling import Seen, spelt
from inkwise.stages.reading.words import Token, Transcript

# A logistic regression for whether a word is right, on the evidence that `_confidence` lists.
CONFIDENCE_WEIGHTS = (3.0, -1.5, -0.5, -0.3, 0.3, 0.0)
EMPTY_SLOT = 0.003  # a frame with less than this of any letter gets no slot
DOUBT_COST = 1.0  # for each nat of the odds that a word is right, added to every other spelling of it
BASE_COST = 1.0

_TOKEN = re.compile(r"(?:[(\[¿¡] )*\S+(?: [,.)\]](?!\S))*")  # punctuation stays with its word


@dataclass(frozen=True, slots=True)
class _Alignment:
    """Where a text in plain letters lies in the frames."""

    text: str
    columns: ctc.Labels  # of each frame's symbol
    starts: ctc.Labels  # each symbol's first frame
    stops: ctc.Labels
    costs: ctc.Matrix  # of each frame, in nats


def transcribe(frames: Frames, lexicon: Lexicon) -> Transcript:
    symbols = frames.in_symbols(lexicon.letters)
    aligned = _align(decode(symbols, lexicon), symbols)
    text = _spelt_out(aligned, frames, lexicon)
    tokens, confidences = [], np.zeros(len(aligned.columns))
    for match in _TOKEN.finditer(text):
        first, last = match.start(), match.end() - 1
        span = slice(aligned.starts[first], aligned.stops[last])
        confidences[span] = confidence = _confidence(
            aligned.text[first : last + 1], aligned.costs[span], lexicon
        )
        left, right = (FRAME * (frame + 0.5) for frame in (span.start, span.stop - 1))
        tokens.append(Token(match[0].replace(" ", ""), float(left), float(right), confidence))
    return Transcript(tokens, _lattice(symbols, aligned.columns, confidences))


def _align(text: str, symbols: Frames) -> _Alignment:
    labels = np.array([symbols.names.index(symbol) for symbol in text], np.int64)
    states = ctc.align(symbols.probabilities, labels)
    columns = np.where(states % 2, np.append(labels, 0)[states // 2], 0)
    own = 2 * np.arange(len(labels)) + 1
    costs = -np.log(symbols.probabilities[np.arange(len(columns)), columns])
    return _Alignment(text, columns, states.searchsorted(own), states.searchsorted(own, "right"), costs)


def _spelt_out(aligned: _Alignment, frames: Frames, lexicon: Lexicon) -> str:
    """The text with its capitals and accents, a character for each symbol."""
    columns: dict[str, list[int]] = {}
    for column, name in enumerate(frames.names):
        columns.setdefault(symbol_of(name), []).append(column)

    def seen(n: int) -> Seen:
        forms = columns.get(aligned.text[n], [])
        shares = frames.probabilities[aligned.starts[n] : aligned.stops[n], forms].sum(axis=0) + 1e-12
        return dict(
            zip((frames.names[form] for form in forms), (shares / shares.sum()).tolist(), strict=True)
        )

    def respelt(match: re.Match[str]) -> str:
        forms = [seen(n) for n in range(*match.span())]
        if match[0][0] not in lexicon.letters:
            return max(forms[0], key=forms[0].__getitem__) if match[0].isalpha() else match[0]
        return spelt(match[0], forms, lexicon, starts_line=not fold(aligned.text[: match.start()]))

    return re.sub(rf"[{lexicon.letters}]+|\S", respelt, aligned.text)


def _confidence(plain: str, costs: ctc.Matrix, lexicon: Lexicon) -> float:
    words = re.findall(f"[{lexicon.letters}]+", plain)
    strangeness = -sum(math.log(lexicon.share(word)) for word in words)
    strangeness -= sum(math.log(lexicon.unspaced.get(sign, 1e-7)) / 2 for sign in filter(is_unspaced, plain))
    size = len(plain) + 2 * sum(map(is_unspaced, plain))
    evidence = (
        1,
        costs.sum() / size,
        math.log1p(costs.sum()),
        strangeness / size,
        math.log(size),
        math.log1p(strangeness),
    )
    return 1 / (1 + math.exp(min(-np.dot(CONFIDENCE_WEIGHTS, evidence), 30)))


def _lattice(symbols: Frames, columns: ctc.Labels, confidences: ctc.Matrix) -> bytes:
    """Frames in a row that hold the same letter share a slot. Spaces and signs count as blanks."""
    folded = [fold(name) for name in symbols.names]
    is_letter = np.array([len(letters) == 1 or letters == "ss" for letters in folded])
    rows = np.arange(len(columns))
    nothing = symbols.probabilities[:, ~is_letter].sum(axis=1)
    is_taken = is_letter[columns]
    own = np.where(is_taken, symbols.probabilities[rows, columns], nothing)
    doubt = BASE_COST - DOUBT_COST * np.log1p(-confidences.clip(max=0.99))
    costs = np.log(own[:, None] / symbols.probabilities).clip(min=0) + doubt[:, None]
    costs[rows, columns] = 0
    skips = np.where(is_taken, np.log(own / nothing).clip(min=0) + doubt, 0)

    repeats = is_taken & (np.diff(columns, prepend=0) == 0)
    firsts = np.flatnonzero(~repeats)
    costs, skips = np.minimum.reduceat(costs[:, is_letter], firsts), np.maximum.reduceat(skips, firsts)
    copies = (is_taken | (symbols.probabilities[:, is_letter].max(axis=1) > EMPTY_SLOT))[firsts].astype(int)
    letters = [letters[0] for letters, is_kept in zip(folded, is_letter, strict=True) if is_kept]
    copies[[folded[column] == "ss" for column in columns[firsts]]] = 2  # ß
    return spotting.lattice(letters, costs.repeat(copies, axis=0), skips.repeat(copies))
