"""A read page as a document: headings, paragraphs, items, tables and pictures, in reading order."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from statistics import median
from typing import Literal, TypeAlias

import numpy as np
import shapely

from inkwise.analysis import Analysis, Group
from inkwise.ink import Box, Picture, TypedText, union_box
from inkwise.stages.text.order import in_reading_order

SURE_LINE = 0.5  # a line of lower confidence is shown as ink
SURE_WORD = 0.35
SURE_MATHEMATICS = 0.85  # of a line that has signs and no long word
SENTENCE = 4  # words: a figure's label of this length is also written out
# In line heights:
INDENT = 0.6
RAGGED = 4.0  # a line that ends this near its block's right edge ran out of room
LOOSE_GAP = 0.6  # drawings this near each other make one picture
LEAST_DRAWING = (0.7, 1.8)  # its shorter and its longer side

_BULLET = re.compile(r"[-\u2013\u2014•·∙◦○●▪*>→⇒↳]+|[.+=~o0°]$")
_NUMBER = re.compile(r"\(?(\d{1,3})[.)]+(?: |$)|([①-⑳]) ?")
_ITEM = re.compile(r"([-*•·\u2013\u2014①-⑳]|\(?\d{1,3}[.)]+) [^\W\d]")
_SIGNS = re.compile(r"[=<>≤≥∈]|\w\(")
_LONG_WORD = re.compile(r"[^\W\d]{5}|[\u3040-\u9fff]{2}")

Found: TypeAlias = Group[int]


@dataclass(frozen=True, slots=True)
class Text:
    text: str
    style: str | None = None  # the name of the mark on it: underline or ring


@dataclass(frozen=True, slots=True)
class Ink:
    """Something that is better shown than spelt out."""

    name: str  # a figure's kind, or formula, handwriting, drawing or picture
    strokes: Sequence[int]
    box: Box
    guess: str = ""  # at its text
    insets: Sequence[TypedText | Picture] = ()
    figure: Found | None = None


Row: TypeAlias = list[Text | Ink]  # what is set side by side, with spaces between


@dataclass(slots=True)
class Passage:
    kind: Literal["heading", "paragraph", "item", "picture"]
    rows: list[Row]
    depth: int = 0  # of an item in its list
    number: int | None = None


@dataclass(slots=True)
class Table:
    cells: list[list[Row]] = field(default_factory=list)


Part: TypeAlias = Passage | Table


class Flow:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._index = {id(group): n for n, group in enumerate(analysis.groups)}
        self._children: defaultdict[int | None, list[Found]] = defaultdict(list)
        for group in analysis.groups:
            self._children[group.parent].append(group)
        self._line_of = {stroke: line for line in analysis.lines for stroke in line.strokes}
        self._marks = {  # by stroke
            stroke: mark.name
            for mark in analysis.objects
            if mark.category == "mark" and mark.name in ("underline", "ring", "strike", "scribble")
            for target in mark.targets
            for stroke in analysis.groups[target].strokes
        }
        self._plain = {
            stroke for own in analysis.page.corrections if own.role == "plain" for stroke in own.strokes
        }
        self._indents: list[float] = []  # of the open items, outermost first
        heights = [word.box[3] - word.box[1] for word in analysis.words]
        self.line_height = median(heights or [0]) * 1.3 or 20.0

    def parts(self) -> Iterator[Part]:
        analysis, insets = self._analysis, self._analysis.page.insets
        figured = {stroke for figure in analysis.figures for stroke in figure.strokes}
        units: list[tuple[Box, Iterable[Part]]] = []
        for block in analysis.blocks:
            if lines := [line for line in self._inside(block) if line.strokes[0] not in figured]:
                units.append((union_box(line.box for line in lines), self._prose(lines)))
        shown: set[int] = set()
        for figure in analysis.figures:
            inside = [inset for inset in insets if _holds(figure.box, inset.box)]
            shown.update(map(id, inside))
            units.append((figure.box, self._figure(figure, inside)))
        for inset in insets:
            if id(inset) not in shown:
                units.append((inset.box, self._inset(inset)))
        units += [(ink.box, [Passage("picture", [[ink]])]) for ink in self._loose_drawings(figured)]
        places = [Group("block", (n,), box) for n, (box, _) in enumerate(units)]
        is_all_writing = len(units) == len(analysis.blocks) and not figured
        for place in places if is_all_writing else in_reading_order(places):
            for part in units[place.strokes[0]][1]:
                if isinstance(part, Table) or part.kind != "item":
                    self._indents.clear()
                yield part

    def _inside(self, group: Found) -> list[Found]:
        return self._children[self._index[id(group)]]

    def _prose(self, lines: list[Found]) -> Iterator[Passage]:
        right = max(line.box[2] for line in lines)
        passage, opening, before = None, lines[0], lines[0]
        for line in lines:
            words = self._inside(line)
            is_item = line.role == "item" or self._starts_with_bullet(line)
            words, number = _without_bullet(words) if is_item and line.text else (words, None)
            if not (row := self._row(line, words)):
                continue
            is_indented = line.box[0] > opening.box[0] + INDENT * self.line_height
            is_plain = not is_item and line.role != "heading"
            if (
                passage
                and is_plain
                and (passage.kind == "paragraph" or (passage.kind == "item" and is_indented))
            ):
                is_full = right - before.box[2] < RAGGED * self.line_height and len(self._inside(before)) > 3
                is_aside = line.box[0] > opening.box[0] + RAGGED * self.line_height
                if is_full and not is_aside and before.text and line.text and line.text[0].islower():
                    passage.rows[-1] += row
                else:
                    passage.rows.append(row)
            else:
                if passage:
                    yield passage
                passage, opening = Passage("paragraph" if is_plain else "heading", [row]), line
                if is_item:
                    passage = Passage("item", [row], self._depth(line.box[0]), number)
            before = line
        if passage:
            yield passage

    def _starts_with_bullet(self, line: Found) -> bool:
        """The text may show an item that the ink's layout did not."""
        is_open = line.role is None and line.strokes[0] not in self._plain
        return is_open and bool(_ITEM.match(line.text or ""))

    def _depth(self, left: float) -> int:
        slack = INDENT * self.line_height
        while self._indents and left < self._indents[-1] + slack:
            self._indents.pop()
        self._indents.append(left)
        return len(self._indents) - 1

    def _row(self, line: Found, words: list[Found]) -> Row:
        """The words' text, with runs of unsure ones as ink, and without those that are crossed out."""
        words = [word for word in words if self._marks.get(word.strokes[0]) not in ("strike", "scribble")]
        is_sure = _is_sure(line)
        if is_sure and line.text and not any(word.text for word in words):
            return [Text(line.text)]  # retyped, and not yet shared out among its words

        def manner(word: Found) -> tuple[bool, str | None]:
            is_text = is_sure and word.text is not None and (word.confidence or 0) >= SURE_WORD
            return is_text, self._marks.get(word.strokes[0]) if is_text and line.role != "heading" else None

        row: Row = []
        for (is_text, style), group in groupby(words, manner):
            run = list(group)
            text = " ".join(word.text for word in run if word.text)
            name = "formula" if line.role == "formula" else "handwriting"
            strokes = [stroke for word in run for stroke in word.strokes]
            row.append(
                Text(text, style) if is_text else Ink(name, strokes, union_box(w.box for w in run), text)
            )
        return row

    def _figure(self, figure: Found, insets: list[TypedText | Picture]) -> Iterator[Part]:
        held = {id(line): line for line in map(self._line_of.get, figure.strokes) if line}
        lines = sorted(held.values(), key=lambda line: self._index[id(line)])
        if figure.name == "table" and not insets and any(line.cell and line.text for line in lines):
            yield from self._table(figure, lines)
            return
        labels = [line.text for line in lines if line.text and _is_sure(line)]
        typed = [" ".join(inset.text.split()) for inset in insets if isinstance(inset, TypedText)]
        box = union_box([figure.box, *(inset.box for inset in insets if isinstance(inset, TypedText))])
        short = [label for label in labels + typed if len(label.split()) < SENTENCE]
        ink = Ink(figure.name or "figure", figure.strokes, box, ", ".join(short), insets, figure)
        yield Passage("picture", [[ink]])
        if sentences := [label for label in labels + typed if len(label.split()) >= SENTENCE]:
            yield Passage("paragraph", [[Text(sentence)] for sentence in sentences])

    def _table(self, figure: Found, lines: list[Found]) -> Iterator[Part]:
        cells: defaultdict[tuple[int, int], Row] = defaultdict(list)
        for line in lines:
            if line.cell:
                cells[line.cell] += self._row(line, self._inside(line))
        rows, columns = (max(places) + 1 for places in zip(*cells, strict=True))
        columns = max(columns, figure.columns or 0)
        yield Table([[cells[row, column] for column in range(columns)] for row in range(rows)])
        if others := [line for line in lines if not line.cell]:
            yield from self._prose(others)

    def _inset(self, inset: TypedText | Picture) -> Iterator[Passage]:
        if isinstance(inset, Picture):
            strokes = self._analysis.page.strokes
            over = [n for n, stroke in enumerate(strokes) if _holds(inset.box, stroke.box)]
            yield Passage("picture", [[Ink("picture", over, inset.box, insets=[inset])]])
        elif rows := [" ".join(row.split()) for row in inset.text.splitlines() if row.strip()]:
            yield Passage("paragraph", [[Text(row)] for row in rows])

    def _loose_drawings(self, figured: set[int]) -> Iterator[Ink]:
        """Drawings outside figures, gathered where they touch. Marks, pointers and dividers are left out."""
        loose = [o for o in self._analysis.objects if o.strokes[0] not in figured and o.category != "mark"]
        if not loose:
            return
        boxes = shapely.box(
            *(np.array([o.box for o in loose]) + LOOSE_GAP * self.line_height * np.array([-1, -1, 1, 1])).T
        )
        tree = shapely.STRtree(boxes)
        for area in shapely.get_parts(shapely.union_all(boxes)):
            objects = [loose[n] for n in sorted(tree.query(area, "intersects"))]
            x0, y0, x1, y1 = box = union_box(o.box for o in objects)
            if (np.sort([x1 - x0, y1 - y0]) < np.multiply(LEAST_DRAWING, self.line_height)).any():
                continue
            if any(o.category != "connector" for o in objects):
                labels = [line for line in self._analysis.lines if _holds(box, line.box)]
                strokes = sorted(stroke for group in (*objects, *labels) for stroke in group.strokes)
                names = ", ".join(o.name for o in objects if o.name and o.category == "thing")
                yield Ink("drawing", strokes, union_box([box, *(line.box for line in labels)]), names)


def _is_sure(line: Found) -> bool:
    """A wrong sign or index looks right, so mathematics is spelt out only when it is beyond doubt."""
    text = line.text or ""
    is_mathematics = _SIGNS.search(text) and not _LONG_WORD.search(text)
    return bool(text) and (line.confidence or 0) >= (SURE_MATHEMATICS if is_mathematics else SURE_LINE)


def _without_bullet(words: list[Found]) -> tuple[list[Found], int | None]:
    """An item's words, and its number if it has one."""
    first = words[0].text or ""
    number = _NUMBER.match(first)
    rest = first[bullet.end() :].strip() if (bullet := number or _BULLET.match(first)) else first
    if number and not rest and len(words) == 1:
        return words, None
    words = words[1:] if first and not rest else [replace(words[0], text=rest or None), *words[1:]]
    return words, int(number[1] or unicodedata.numeric(number[2])) if number else None


def _holds(box: Box, other: Box) -> bool:
    """Whether the middle of the other box lies in this one."""
    return box[0] <= (other[0] + other[2]) / 2 <= box[2] and box[1] <= (other[1] + other[3]) / 2 <= box[3]
