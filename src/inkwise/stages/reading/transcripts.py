"""A model's frames turned into words, with their places, confidences and the line's lattice."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from inkwise.stages.reading import ctc, spotting
from inkwise.stages.reading.confidence import confidences
from inkwise.stages.reading.decoding import decode
from inkwise.stages.reading.drawing import FRAME
from inkwise.stages.reading.folding import fold
from inkwise.stages.reading.frames import Frames, symbol_of
from inkwise.stages.reading.lexicon import Lexicon
from inkwise.stages.reading.spelling import Seen, spelt
from inkwise.stages.reading.words import Token, Transcript

COMPOUNDING = ("de", "nl", "sv", "da", "nb", "fi", "hu")
JOINT = "\u2060"  # between the parts of a compound
UNSEEN_SPACE = 4.5  # nats
EMPTY_SLOT = 0.003  # a frame with less than this of any letter gets no slot
DOUBT_COST = 1.0  # for each nat of the odds that a word is right, added to every other spelling of it
BASE_COST = 1.0
UNSURE_COST = 1.0  # of each of a word's own letters, where it is surely wrong

_TOKEN = re.compile(r"(?:[(\[¿¡] )*\S+(?: [,.)\]]+(?!\S))*")  # punctuation stays with its word


@dataclass(frozen=True, slots=True)
class Alignment:
    """Where a text in plain letters lies in the frames."""

    text: str
    columns: ctc.Labels  # of each frame's symbol
    starts: ctc.Labels  # each symbol's first frame
    stops: ctc.Labels
    costs: ctc.Matrix  # of each frame, in nats

    def words(self) -> tuple[list[str], list[ctc.Matrix]]:
        """Each with the costs of its frames. Ink that was read as nothing counts against the nearer word."""
        matches = list(_TOKEN.finditer(self.text))
        borders = [
            (self.stops[one.end() - 1] + self.starts[two.start()]) // 2 for one, two in pairwise(matches)
        ]
        return [match[0].replace(" ", "") for match in matches], np.split(self.costs, borders)


def transcribe(frames: Frames, lexicon: Lexicon) -> Transcript:
    symbols = frames.in_symbols(lexicon)
    aligned = align(decode(symbols, lexicon), symbols)
    if lexicon.language in COMPOUNDING:
        aligned = _with_compounds(aligned)
    text, (words, costs) = _spelt_out(aligned, frames, lexicon), aligned.words()
    chances = confidences(words, costs, lexicon)
    tokens = []
    for match, chance in zip(_TOKEN.finditer(aligned.text), chances, strict=True):
        first, last = int(aligned.starts[match.start()]), int(aligned.stops[match.end() - 1]) - 1
        word = _as_one(text[slice(*match.span())].replace(" ", ""))
        tokens.append(Token(word, FRAME * (first + 0.5), FRAME * (last + 0.5), chance))
    by_frame = np.repeat(chances, list(map(len, costs))) if words else np.zeros(len(aligned.costs))
    return Transcript(tokens, _lattice(symbols, aligned.columns, by_frame))


def align(text: str, symbols: Frames) -> Alignment:
    labels = np.array([symbols.names.index(symbol) for symbol in text], np.int64)
    states = ctc.align(symbols.probabilities, labels)
    columns = np.where(states % 2, np.append(labels, 0)[states // 2], 0)
    own = 2 * np.arange(len(labels)) + 1
    costs = -np.log(symbols.probabilities[np.arange(len(columns)), columns])
    return Alignment(text, columns, states.searchsorted(own), states.searchsorted(own, "right"), costs)


def _with_compounds(aligned: Alignment) -> Alignment:
    """A compound that no list has is decoded as its parts, with a space that the ink does not show."""

    def space(match: re.Match[str]) -> str:
        return JOINT if aligned.costs[aligned.starts[match.start()]] > UNSEEN_SPACE else " "

    return replace(aligned, text=re.sub(r"(?<=[^\W\d]{3}) (?=[^\W\d]{4})", space, aligned.text))


def _as_one(word: str) -> str:
    first, *rest = word.split(JOINT)
    return first + "".join(part if first.isupper() else part.lower() for part in rest)


def _spelt_out(aligned: Alignment, frames: Frames, lexicon: Lexicon) -> str:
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
        before = re.split("[.?!:] ", aligned.text[: match.start()])[-1]
        return spelt(match[0], forms, lexicon, starts_sentence=not any(map(str.isalpha, before)))

    return re.sub(rf"[{lexicon.letters}]+|\S", respelt, aligned.text)


def _lattice(symbols: Frames, columns: ctc.Labels, chances: ctc.Matrix) -> bytes:
    """Frames in a row that hold the same letter share a slot. Spaces and signs count as blanks."""
    folded = [fold(name) for name in symbols.names]
    is_letter = np.array([len(letters) == 1 or letters == "ss" for letters in folded])
    rows = np.arange(len(columns))
    nothing = symbols.probabilities[:, ~is_letter].sum(axis=1)
    is_taken = is_letter[columns]
    own = np.where(is_taken, symbols.probabilities[rows, columns], nothing)
    doubt = BASE_COST - DOUBT_COST * np.log1p(-chances.clip(max=0.99))
    costs = np.log(own[:, None] / symbols.probabilities).clip(min=0) + doubt[:, None]
    costs[rows, columns] = UNSURE_COST * (1 - chances) ** 2
    skips = np.where(is_taken, np.log(own / nothing).clip(min=0) + doubt, 0)

    repeats = is_taken & (np.diff(columns, prepend=0) == 0)
    firsts = np.flatnonzero(~repeats)
    costs, skips = np.minimum.reduceat(costs[:, is_letter], firsts), np.maximum.reduceat(skips, firsts)
    copies = (is_taken | (symbols.probabilities[:, is_letter].max(axis=1) > EMPTY_SLOT))[firsts].astype(int)
    letters = [letters[0] for letters, is_kept in zip(folded, is_letter, strict=True) if is_kept]
    copies[[folded[column] == "ss" for column in columns[firsts]]] = 2  # ß
    return spotting.lattice(letters, costs.repeat(copies, axis=0), skips.repeat(copies))
