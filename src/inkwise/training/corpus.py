"""The real ink that recipes learn from, and the pieces of it that generators reuse."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import numpy as np

from inkwise.analysis import FIGURE_NAMES
from inkwise.errors import InkError
from inkwise.formats.pages import iter_pages, page_files
from inkwise.geometry.polylines import boxes_of
from inkwise.ink import Page, Points
from inkwise.training.quickdraw import QuickDraw, doodle_files
from inkwise.training.sketch import NONE, UNKNOWN, Column, Sketch
from inkwise.training.specimens import Specimens, letter_height, with_words

Glyph = list[Points]
Phrase = list[Glyph]
"""A run of real handwriting along one line, cut into glyphs that are 1 high and centred on y = -0.5."""


@dataclass
class Corpus:
    """Sets are told apart by what their pages hold, so a user's own pages fit in under any file name."""

    doodles: QuickDraw | None = None
    notes: list[Sketch] = field(default_factory=list)  # pages with kinds
    pieces: list[Sketch] = field(default_factory=list)  # pages with lines too
    diagrams: list[Sketch] = field(default_factory=list)  # pages with objects but no lines
    held_out: list[Sketch] = field(default_factory=list)
    shares: dict[str, list[float]] = field(default_factory=dict)  # how often to draw each page of a shelf
    phrases: list[list[Phrase]] = field(default_factory=list)  # by page, so in one hand
    alphabets: dict[str, list[list[Glyph]]] = field(default_factory=dict)  # by script, then by writer
    writers: list[Specimens] = field(default_factory=list)  # those with enough lines to write a page
    specimens: Specimens = field(default_factory=Specimens)  # of all writers

    def symbols(self) -> list[list[Points]]:
        """Pieces of real diagrams, which are drawing but no nameable thing."""
        drawn = [page.take(np.flatnonzero(page.labels[:, Column.TEXT] == 0)).lines for page in self.diagrams]
        return [
            lines[i : i + n] for lines in drawn for n in (5, 12, 30) for i in range(0, len(lines) - n + 1, n)
        ]


def load_corpus(
    paths: Sequence[Path],
    split: Literal["train", "test"] = "train",
    hold_out: Callable[[Page], bool] = lambda _: False,
) -> Corpus:
    """Reads labelled pages and Quick, Draw! folders. A page without a `split` is for training.

    `hold_out` chooses the pages of notes that are only to be validated on.
    """
    corpus = Corpus()
    writers: dict[str, list[tuple[Path, object]]] = {"notes": [], "pieces": [], "diagrams": []}
    specimens: dict[object, Specimens] = defaultdict(Specimens)
    letters: dict[str, dict[object, list[Glyph]]] = defaultdict(lambda: defaultdict(list))
    for path in paths:
        if not path.exists():
            raise InkError(f"{path}: no such file or folder")
        if doodle_files(path):
            corpus.doodles = QuickDraw(path, split)
        for file in page_files(path):
            for page in iter_pages(file):
                if _is_lone(page, "object"):
                    continue  # it has no context to learn from, and may repeat a test drawing of the packs
                if page.meta.get("split", "train") != split or not page.strokes or page.kinds is None:
                    continue
                if _is_lone(page, "character"):
                    script = str(page.groups[0].get("name")).rpartition("/")[0] or "digits"
                    letters[script][page.meta.get("writer")].append(
                        [stroke.points for stroke in page.strokes]
                    )
                    continue
                sketch, shelf, writer = Sketch.of_page(page), _shelf(page), page.meta.get("writer")
                if shelf == "diagrams":
                    _settle(sketch, page)
                elif hold_out(page):
                    corpus.held_out.append(sketch)
                    continue
                else:
                    sketch = with_words(sketch, page)
                    specimens[writer].cut_from(sketch)
                getattr(corpus, shelf).append(sketch)
                writers[shelf].append((file, None if shelf == "diagrams" else writer))
                if sum(map(len, phrases := _phrases(sketch))) >= (80 if shelf == "diagrams" else 40):
                    corpus.phrases.append(phrases)
    for own in specimens.values():
        corpus.specimens.extend(own)
    corpus.writers = [own for own in specimens.values() if len(own.words) >= 12]
    corpus.alphabets = {script: list(by_writer.values()) for script, by_writer in letters.items()}
    for shelf, names in writers.items():
        sizes = [min(len(page), 300) for page in getattr(corpus, shelf)]
        totals: Counter[object] = Counter()
        for name, size in zip(names, sizes, strict=True):
            totals[name] += size
        # A prolific writer or a large set counts for more, but not in proportion.
        weights = np.array([size**0.5 / totals[name] ** 0.4 for name, size in zip(names, sizes, strict=True)])
        corpus.shares[shelf] = (weights / weights.sum()).tolist()
    return corpus


def _is_lone(page: Page, level: str) -> bool:
    is_one = len(page.groups) == 1 and page.groups[0]["type"] == level
    return is_one and len(page.groups[0]["strokes"]) == len(page.strokes)


def _shelf(page: Page) -> str:
    types = {group["type"] for group in page.groups}
    return "pieces" if "line" in types else "diagrams" if types & {"object", "block"} else "notes"


def _settle(sketch: Sketch, page: Page) -> None:
    """Public diagram sets call single letters blocks, and tell what a page shows only by its symbols."""
    labels = sketch.labels
    labels[labels[:, Column.BLOCK] != NONE, Column.BLOCK] = UNKNOWN
    names = {str(group.get("name")).casefold() for group in page.groups if group["type"] == "object"}
    if names and not page.meta.get("figures_checked"):
        kind = "circuit" if "wire" in names else "table" if names == {"divider"} else "diagram"
        labels[labels[:, Column.TEXT] == 0, Column.FIGURE_KIND] = FIGURE_NAMES.index(kind)
        if kind != "diagram":  # the page is nothing else
            labels[:] = sketch.as_figure(kind).labels


def _phrases(sketch: Sketch) -> list[Phrase]:
    rows = np.flatnonzero(sketch.labels[:, Column.TEXT] == 1).tolist()
    if len(rows) < 12:
        return []
    boxes = boxes_of(sketch.lines)
    height = letter_height(sketch)
    middles = (boxes[:, 1] + boxes[:, 3]) / 2
    runs = [[rows[0]]]
    for row in rows[1:]:
        run = runs[-1]
        level = abs(middles[row] - np.median(middles[run[-6:]])) < 1.3 * height
        follows = boxes[run, 0].min() - height < boxes[row, 0] < boxes[run, 2].max() + 2.5 * height
        if level and follows and boxes[row, 3] - boxes[row, 1] < 4 * height:
            run.append(row)
        else:
            runs.append([row])
    phrases = []
    for run in runs:
        low, high = boxes[run, :2].min(axis=0), boxes[run, 2:].max(axis=0)
        if (
            len(run) < 3
            or not 0.7 * height < high[1] - low[1] < 4.5 * height
            or high[0] - low[0] < 2 * height
        ):
            continue
        slope = (
            np.polyfit(boxes[run, 0] - low[0], middles[run], 1)[0] if high[0] - low[0] > 12 * height else 0
        )
        middle = np.median(middles[run] - slope * (boxes[run, 0] - low[0]))
        glyphs: list[list[int]] = []
        reach = -np.inf
        for row in sorted(run, key=lambda row: boxes[row, 0]):
            if boxes[row, 0] > reach - 0.05 * height:
                glyphs.append([])
            glyphs[-1].append(row)
            reach = max(reach, boxes[row, 2])
        origins = [(low[0], middle + slope * (boxes[glyph[0], 0] - low[0]) + height / 2) for glyph in glyphs]
        phrases.append(
            [
                [(sketch.lines[row] - origin) / height for row in sorted(glyph)]
                for glyph, origin in zip(glyphs, origins, strict=True)
            ]
        )
    return phrases
