"""Real words, lines, formulas, marks and figures, cut out of labelled pages for the generators to reuse.

Each is scaled so that its page's small letters are 1 high. Text is levelled, and stands on y = 0.
"""

import math
from dataclasses import dataclass, field, fields

import numpy as np
from numpy.typing import NDArray

from inkwise.analysis import ROLES
from inkwise.geometry.pen import rotation
from inkwise.geometry.polylines import boxes_of
from inkwise.ink import Page
from inkwise.stages.labels import BULLET
from inkwise.training.sketch import NONE, PLAIN, UNKNOWN, Column, Sketch

FORMULA = ROLES.index("formula")
CLEAR_SPACE = 1.2  # the narrowest space between words must be this much wider than any gap within one


@dataclass
class Specimens:
    words: list[Sketch] = field(default_factory=list)
    lines: list[Sketch] = field(default_factory=list)  # of plain text
    bullets: list[Sketch] = field(default_factory=list)
    tags: list[Sketch] = field(default_factory=list)  # whole lines of a few strokes
    formulas: list[Sketch] = field(default_factory=list)
    terms: list[Sketch] = field(default_factory=list)  # low runs of a formula
    marks: list[Sketch] = field(default_factory=list)
    figures: list[Sketch] = field(default_factory=list)

    def extend(self, other: "Specimens") -> None:
        for shelf in fields(self):
            getattr(self, shelf.name).extend(getattr(other, shelf.name))

    def cut_from(self, page: Sketch) -> None:
        if len(page.where(Column.TEXT, 1)) < 8:
            return
        page = page.moved((0, 0), 1 / letter_height(page))
        self.figures += [page.take(rows) for rows in page.groups(Column.FIGURE) if len(rows) < 130]
        page = Sketch(page.lines, page.labels.copy())
        page.labels[:, [Column.FIGURE, Column.FIGURE_KIND]] = NONE
        objects = [page.take(rows) for rows in page.groups(Column.OBJECT)]
        self.marks += [found for found in objects if found.labels[0, Column.MARK] >= 0]
        for rows in page.groups(Column.LINE):
            if (line := _levelled(page.take(rows))) is not None:
                self._add_line(line.united(Column.BLOCK))

    def _add_line(self, line: Sketch) -> None:
        role, height = line.labels[0, Column.LINE_ROLE], np.ptp(line.bounds(), axis=0)[1]
        if len(line) <= 6 and 0.6 < height < 3.5:
            self.tags.append(line)
        if role == FORMULA and len(line) > 3:
            self.formulas.append(line)
            terms = [line.take(rows) for rows in _runs(line, 0.35) if 1 < len(rows) < 9]
            self.terms += [term for term in terms if 0.7 < np.ptp(term.bounds(), axis=0)[1] < 3]
        elif role == PLAIN and len(line) > 6:
            self.lines.append(line)
        if len(bullet := line.where(Column.BULLET, 1)):
            self.bullets.append(line.take(bullet))
        if role != FORMULA:
            words = [line.take(rows) for rows in line.groups(Column.WORD)]
            self.words += [
                word.labelled(Column.BULLET, 0)
                for word in words
                if word.labels[0, Column.BULLET] != 1 and np.ptp(word.bounds(), axis=0).min() > 0.6
            ]


def letter_height(page: Sketch) -> float:
    boxes = boxes_of(page.lines)[page.where(Column.TEXT, 1)]
    return float(np.percentile(boxes[:, 3] - boxes[:, 1], 55)) or 1.0


def opening(line: Sketch, strokes: int) -> Sketch:
    """The line from the left, up to the first gap after that many strokes."""
    kept: list[int] = []
    for run in line.groups(Column.WORD) or _runs(line, 0.4):
        if len(kept) < strokes:
            kept += run.tolist()
    return line.take(sorted(kept))


def with_words(sketch: Sketch, page: Page) -> Sketch:
    """With words and bullets labelled, in the lines whose widest gaps plainly match their transcripts."""
    for group in page.groups:
        if group["type"] != "line" or not (text := group.get("text")):
            continue
        rows = np.array(group["strokes"])
        has_bullet = BULLET.match(text) is not None
        sketch.labels[rows, Column.BULLET] = UNKNOWN if has_bullet else 0
        if "$" in text or (line := _levelled(sketch.take(rows))) is None:
            continue
        if words := _words(line, text.split()):
            if (sketch.labels[rows, Column.WORD] == UNKNOWN).all():
                for word in words:
                    sketch.labels[rows[word], Column.WORD] = Sketch.text([line.lines[0]]).labels[
                        0, Column.WORD
                    ]
            sketch.labels[rows, Column.BULLET] = 0
            sketch.labels[rows[words[0]], Column.BULLET] = has_bullet
    return sketch


def _words(line: Sketch, tokens: list[str]) -> list[NDArray[np.int64]]:
    if not all(character < "\u2e80" for token in tokens for character in token):
        return []  # a script without spaces
    best, words = CLEAR_SPACE, []
    for slant in (0, 0.2, 0.4):
        upright = line.moved((0, 0), np.array([[1, 0], [slant, 1]]))
        gaps = np.sort(np.concatenate([_gaps(upright)[1], [0, np.inf]]))[::-1].clip(1e-9)
        if len(tokens) >= len(gaps):
            continue
        if (clearness := gaps[len(tokens) - 1] / gaps[len(tokens)]) > best:
            runs = _runs(upright, gaps[len(tokens)] * 1.0001)
            widths = np.array([np.ptp(upright.take(run).bounds(), axis=0)[0] for run in runs]) + 1e-9
            letters = np.array([len(token) for token in tokens])
            if np.abs(widths / widths.sum() * letters.sum() - letters).max() < 2 + 0.2 * letters.max():
                best, words = clearness, runs
    return words


def _gaps(line: Sketch) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """The strokes from the left, and the free width before each but the first."""
    boxes = boxes_of(line.lines)
    order = np.argsort(boxes[:, 0])
    return order, boxes[order[1:], 0] - np.maximum.accumulate(boxes[order, 2])[:-1]


def _runs(line: Sketch, gap: float) -> list[NDArray[np.int64]]:
    order, gaps = _gaps(line)
    return [np.sort(run) for run in np.split(order, np.flatnonzero(gaps > gap) + 1)]


def _levelled(line: Sketch) -> Sketch | None:
    """None for a line that runs steeply."""
    boxes = boxes_of(line.lines)
    middles, (width, height) = (boxes[:, :2] + boxes[:, 2:]) / 2, np.ptp(line.bounds(), axis=0)
    if len(line) > 3 and height > 1.3 * width:
        return None
    if len(line) > 7 and width > 3 * height:
        x, y = (middles - middles[0]).T
        line = line.moved((0, 0), rotation(-math.atan(np.polyfit(x, y, 1)[0])))
        boxes = boxes_of(line.lines)
    return line.moved((-boxes[:, 0].min(), -0.6 - np.median(boxes[:, 1] + boxes[:, 3]) / 2))
