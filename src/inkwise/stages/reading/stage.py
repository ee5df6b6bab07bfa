"""The stage that puts text on lines and words. It is slow, so it runs when asked and never with an edit."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import TYPE_CHECKING

from inkwise.graph.clustering import Part
from inkwise.ink import Points
from inkwise.stages.reading.languages import checked_language, language_of, language_of_line
from inkwise.stages.reading.models import ReaderName
from inkwise.store.layers import Found, Link
from inkwise.store.page import Edit, PageState

if TYPE_CHECKING:
    from inkwise.stages.reading.reader import Reading
    from inkwise.stages.reading.words import Word

CROSSING_OUT = ("strike", "scribble")
READABLE_LINE, READABLE_WORD = 0.25, 0.2  # one of lower confidence gets no text
LATEST_LINES = 200  # tell the page's language, and whether it is legible
# In a script that the model lacks it finds words everywhere, and is sure of none.
LONG_WORD, TELLING_WORDS, LEGIBLE_PAGE = 4, 6, 0.5  # letters, such words, and their mean confidence
READABLE_AMONG_SCRAWL = 0.7


@dataclass(slots=True)
class _Heard:
    """What is kept of a line's reading, to judge the page by and to tell when the line is due again."""

    rough_text: str
    language: str  # of the page, when it was read
    confidence: float = 0
    long_words: Sequence[float] = ()  # the confidence in each
    is_shown: bool = False

    def note(self, reading: "Reading", language: str) -> None:
        self.language, self.confidence = language, reading.confidence
        self.long_words = [w.confidence for w in reading.words if sum(map(str.isalpha, w.text)) >= LONG_WORD]


class Text:
    """As a stage, it only takes the text off lines that an edit has made out of date. `read` does the work.

    A line has been read if it has a confidence.
    """

    def __init__(self, page: PageState, reader: ReaderName, language: str | None) -> None:
        self._page, self._reader = page, reader
        self._given_language = checked_language(language) if language else None
        self._language = self._given_language or "en"
        self._readable = READABLE_LINE
        self._heard: dict[Part, _Heard] = page.lines.new_cache()

    def __call__(self, page: PageState, edit: Edit) -> None:
        before, now = _crossed_out(page.objects.lost.values()), _crossed_out(page.objects.found.values())
        strokes = {link.stroke for link in before ^ now}
        for first, line in page.lines.found.items():
            if (old := page.lines.lost.get(first)) and (old.role == "formula") != (line.role == "formula"):
                strokes.add(first)
        if lines := [line for line in page.lines.holding(strokes) if line.confidence is not None]:
            words = page.words.holding(key for line in lines for key in line.strokes)
            page.words.revise([replace(word, text=None, confidence=None) for word in words])
            page.lines.revise([replace(line, text=None, confidence=None, lattice=None) for line in lines])

    def unread(self) -> list[Found]:
        """The lines with the latest strokes come first."""
        lines = [line for line in self._page.lines if self._is_unread(line)]
        return sorted(lines, key=lambda line: -line.strokes[-1])

    def read(self, limit: int | None = None) -> None:
        """Reads so many lines, or all. Raises NoReader if one needs a model and there is none."""
        # New lines may change the page's language, which makes the older ones due again.
        for _ in range(2 if limit is None else 1):
            self._read(self.unread()[:limit])

    def _is_unread(self, line: Found) -> bool:
        if line.confidence is None or self._page.words[line.strokes[0]].confidence is None:
            return True
        heard = self._heard.get(line.strokes)
        if heard is None:
            return False
        return heard.language != self._language or heard.is_shown != (heard.confidence >= self._readable)

    def _read(self, lines: list[Found]) -> None:
        from inkwise.stages.reading.reader import Reading, as_typed

        parts = [self._parts(line) for line in lines]
        readings = self._readings(
            {line.strokes: keys for line, (*_, keys) in zip(lines, parts, strict=True) if keys}
        )
        for line, (text, typed, untyped) in zip(lines, parts, strict=True):
            pieces = [(typed, as_typed(self._ink(typed), text))] if typed else []
            if reading := readings.get(line.strokes):
                is_shown = reading.confidence >= self._readable
                words = [word for word in reading.words if is_shown and word.confidence >= READABLE_WORD]
                self._heard[line.strokes].is_shown = is_shown
                pieces.append((untyped, Reading(words, reading.lattice)))
            else:
                self._heard.pop(line.strokes, None)
            self._store(line, pieces)

    def _readings(self, strokes_by_line: dict[Part, list[int]]) -> dict[Part, "Reading"]:
        """What the model makes of these strokes. It brings the verdicts on the whole page up to date."""
        from inkwise.stages.reading.reader import load_reader

        if not strokes_by_line:
            return {}
        reader = load_reader(self._reader, self._given_language)
        looks = {part: reader.look(self._ink(keys)) for part, keys in strokes_by_line.items()}
        self._heard |= {part: _Heard(look.rough_text, self._language) for part, look in looks.items()}
        latest = [line for line in self._page.lines if line.role != "formula"]
        latest = sorted(latest, key=lambda line: line.strokes[-1])
        heard = [self._heard.get(line.strokes) or _Heard(line.text or "", "") for line in latest]
        heard = [each for each in heard if each.rough_text][-LATEST_LINES:]
        self._language = self._given_language or language_of(" ".join(each.rough_text for each in heard))
        readings = {}
        for part, look in looks.items():
            language = self._given_language or language_of_line(look.rough_text, self._language)
            readings[part] = reader.read(look, language)
            self._heard[part].note(readings[part], self._language)
        chances = [chance for each in heard for chance in each.long_words]
        is_legible = len(chances) < TELLING_WORDS or fmean(chances) >= LEGIBLE_PAGE
        self._readable = READABLE_LINE if is_legible else READABLE_AMONG_SCRAWL
        return readings

    def _ink(self, keys: list[int]) -> list[Points]:
        return [self._page.strokes[key].points for key in keys]

    def _parts(self, line: Found) -> tuple[str, list[int], list[int]]:
        """The text that the user typed for the line, the strokes that it stands for, and those to read."""
        page = self._page
        tie = page.corrections.tie_of("line", line.strokes)
        text = tie.fields.get("text", "") if tie else ""
        left_out = set(tie.strokes) if tie and text else set()
        typed = [key for key in line.strokes if key in left_out]
        for link in _crossed_out(page.objects.linking_to(line.strokes)):
            if link.type in ("word", "line") and (target := page.follow(link)):
                left_out.update(target.strokes)
        if line.role == "formula":
            return text, typed, []
        return text, typed, [key for key in line.strokes if key not in left_out]

    def _store(self, line: Found, readings: list[tuple[list[int], "Reading"]]) -> None:
        """Strokes that got no word, as when crossed out, stay in the words that they were in."""
        from inkwise.stages.reading.reader import Reading

        page = self._page
        readings.sort(key=lambda pair: page.outlines.box(tuple(pair[0]))[0])
        read = {
            tuple(keys[n] for n in word.strokes): word for keys, reading in readings for word in reading.words
        }
        taken = {key for part in read for key in part}
        others = [
            tuple(key for key in part if key not in taken) for part in page.words.parts_holding(line.strokes)
        ]
        words = page.words.regroup(line.strokes, [*read, *filter(None, others)])
        # The user's own words may have taken the place of the reader's.
        held: dict[int, list[Word]] = {}
        for part, word in read.items():
            held.setdefault(page.words.first_of[part[len(part) // 2]], []).append(word)
        said = [Reading(held.get(word.strokes[0], []), b"") for word in words]
        page.words.revise(map(_with_text, words, said))
        whole = Reading(list(read.values()), b"".join(reading.lattice for _, reading in readings))
        page.lines.replace(line.strokes, [])  # a group that differs only in its lattice would not be stored
        page.lines.revise([replace(_with_text(line, whole), lattice=whole.lattice or None)])


def _with_text(group: Found, reading: "Reading") -> Found:
    return replace(group, text=reading.text or None, confidence=round(reading.confidence, 3))


def _crossed_out(objects: Iterable[Found]) -> set[Link]:
    return {
        link
        for mark in objects
        if mark.category == "mark" and mark.name in CROSSING_OUT
        for link in mark.targets
    }
