"""The stage that puts text on lines and words. It is slow, so it runs when asked and never with an edit."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from inkwise.graph.clustering import Part
from inkwise.stages.reading.languages import checked_language, language_of
from inkwise.stages.reading.models import ReaderName
from inkwise.store.layers import Found, Link
from inkwise.store.page import Edit, PageState

if TYPE_CHECKING:
    from inkwise.stages.reading.reader import Reading
    from inkwise.stages.reading.words import Word

CROSSING_OUT = ("strike", "scribble")
READABLE = 0.15  # a line of lower confidence gets no text
LANGUAGE_LINES = 200  # the latest ones tell the page's language


class _Heard(NamedTuple):
    rough_text: str
    language: str  # that the line was read in


class Text:
    """As a stage, it only takes the text off lines that an edit has made out of date. `read` does the work.

    A line has been read if it has a confidence.
    """

    def __init__(self, page: PageState, reader: ReaderName, language: str | None) -> None:
        self._page, self._reader = page, reader
        self._given_language = checked_language(language) if language else None
        self._language = self._given_language or "en"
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
        while lines := self.unread()[:limit]:
            self._read(lines)
            if limit is not None:
                return

    def _is_unread(self, line: Found) -> bool:
        if line.confidence is None or self._page.words[line.strokes[0]].confidence is None:
            return True
        heard = self._heard.get(line.strokes)
        return heard is not None and heard.language != self._language

    def _read(self, lines: list[Found]) -> None:
        from inkwise.stages.reading.reader import Reading, as_typed, load_reader

        page = self._page
        parts = {line.strokes: self._parts(line) for line in lines}
        looks = {}
        if any(untyped for _, _, untyped in parts.values()):
            reader = load_reader(self._reader, self._given_language)
            for part, (_, _, untyped) in parts.items():
                if untyped:
                    looks[part] = reader.look([page.strokes[key].points for key in untyped])
                    self._heard[part] = _Heard(looks[part].rough_text, self._language)
            self._language = self._given_language or language_of(self._rough_text())
        for line in lines:
            text, typed, untyped = parts[line.strokes]
            readings = [(typed, as_typed([page.strokes[key].points for key in typed], text))] if typed else []
            self._heard.pop(line.strokes, None)
            if untyped:
                reading = reader.read(looks[line.strokes], self._language)
                self._heard[line.strokes] = _Heard(looks[line.strokes].rough_text, self._language)
                if line.role == "formula" or reading.confidence < READABLE:
                    reading = Reading([], reading.lattice)
                readings.append((untyped, reading))
            self._store(line, readings)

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
        return text, typed, [key for key in line.strokes if key not in left_out]

    def _rough_text(self) -> str:
        lines = sorted(self._page.lines, key=lambda line: line.strokes[-1])
        texts = [
            heard.rough_text if (heard := self._heard.get(line.strokes)) else line.text
            for line in lines
            if line.role != "formula"
        ]
        return " ".join([text for text in texts if text][-LANGUAGE_LINES:])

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
