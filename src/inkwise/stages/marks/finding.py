"""Which drawing strokes are marks, and which. The segmenter of objects sees only the others."""

from collections.abc import Sequence

import numpy as np

from inkwise.analysis import Alternatives
from inkwise.geometry.polylines import arc_lengths
from inkwise.graph.clustering import Part
from inkwise.graph.network import probability
from inkwise.ink import Box, TypedText, diagonal
from inkwise.stages.labels import MARKS
from inkwise.stages.marks.crossing import Crossing
from inkwise.stages.protocols import Segment, Segmenter
from inkwise.stages.structure.review import Structure
from inkwise.store.page import Edit, PageState
from inkwise.store.roster import Roster

LEAST_MARK = -1.5  # a logit; the network is too shy of marks in unfamiliar hands
TO_AND_FRO = 2.8  # a strike with this many times its own size in ink is a scribble
WAVY = 1.45  # and so is one with such a stroke
SCRIBBLED = 6  # crossings of writing, at least
SURELY_DRAWN = 0.7
MAX_MARK_STROKES = 60


class MarksAndObjects:
    def __init__(self, structure: Structure, segmenter: Segmenter) -> None:
        self._structure, self._segmenter = structure, segmenter
        self._marks: Roster[Segment] = Roster()
        self._others: set[int] = set()  # what the segmenter holds

    def update(self, page: PageState, edit: Edit) -> tuple[set[int], list[Segment]]:
        """The strokes that left their segments, and the segments that may have changed."""
        structure, marks, moved = self._structure, self._marks, edit.flipped | edit.removed
        region = marks.widen(moved | structure.reached(moved, "object", flag="mark"))
        drawn = {key for key in region if page.kinds.get(key) == "drawing"}
        found = [
            Segment(part, names, is_mark=True)
            for part in structure.group(
                "object", structure.where("mark", drawn, LEAST_MARK) | _on_typed_text(page, drawn)
            )
            if len(part) <= MAX_MARK_STROKES and (names := self._names(page, part))
        ]
        marked = {key for segment in found for key in segment.strokes}
        left = self._others & (moved | marked)
        left_marks = marks.first_of.keys() & ((region - marked) | moved)
        joined = {key: page.strokes[key] for key in sorted((drawn - marked) - (self._others - left))}
        marks.exchange(marks.holding(region), found)
        self._others -= left
        self._others.update(joined)
        return left | left_marks, [*found, *(self._segmenter.update(joined, left) if joined or left else ())]

    def _names(self, page: PageState, part: Part) -> Alternatives:
        """None for a strike that crosses no writing, which an app would erase though it may be shading."""
        box = page.outlines.box(part)
        inks = np.array([arc_lengths(page.strokes[key].points)[-1] for key in part])
        is_scribble = inks.sum() > TO_AND_FRO * diagonal(box) or inks.max() > WAVY * diagonal(box)
        if on_typed := _typed_mark(page, part, box):
            names, chances = [on_typed], [0.9]
        else:
            logits = self._structure.logits(("mark", *MARKS), part).mean(axis=0)
            odds = probability(logits[1:]) + 1e-9
            names = [MARKS[place] for place in np.argsort(-odds)]
            chances = sorted((odds / odds.sum() * probability(logits[:1])).tolist(), reverse=True)
            if names[0] in ("underline", "brace") and Crossing(page, part).runs_through_writing:
                names.sort(key=lambda name: name != "strike")
            if names[0] == "strike" and not _crosses_out(page, part, is_scribble):
                return ()
        names = ["scribble" if name == "strike" and is_scribble else name for name in names]
        return tuple(zip(names, (round(chance, 2) for chance in chances), strict=True))


def _crosses_out(page: PageState, part: Part, is_scribble: bool) -> bool:
    if not is_scribble:
        return Crossing(page, part).count > 0
    # A letter or a bullet that was gone over again looks much the same.
    return (
        min(page.confidence[key] for key in part) >= SURELY_DRAWN and Crossing(page, part).count >= SCRIBBLED
    )


def _on_typed_text(page: PageState, drawn: set[int]) -> set[int]:
    """The networks see only ink, so they cannot tell a ring round typed text from an empty shape."""
    if not page.insets:
        return set()
    return {key for key in drawn if _typed_mark(page, (key,), page.strokes[key].box)}


def _typed_mark(page: PageState, part: Sequence[int], box: Box) -> str | None:
    stroke = page.strokes[part[0]]
    if len(part) > 1 or stroke.is_shape:
        return None
    x0, y0, x1, y1 = box
    for typed in page.insets:
        if not isinstance(typed, TypedText):
            continue
        left, top, right, bottom = typed.box
        size = typed.size
        if x0 < left - 2 * size or x1 > right + 2 * size or y0 < top - size or y1 > bottom + size:
            continue
        if x1 - x0 > max(1.5 * size, 4 * (y1 - y0)) and y1 - y0 < 0.6 * size and y0 > top:
            lines = typed.text.count("\n") + 1
            depth = ((y0 + y1) / 2 - top) / (bottom - top or size) * lines
            return "strike" if depth < lines and 0.3 < depth % 1 < 0.7 else "underline"
        is_closed = np.hypot(*(stroke.points[-1] - stroke.points[0])) < 0.4 * diagonal(box)
        is_on_text = left < (x0 + x1) / 2 < right and top < (y0 + y1) / 2 < bottom
        if is_closed and is_on_text and min(x1 - x0, y1 - y0) > size:
            return "ring" if page.network.node("figure")[part[0]] < 0 or len(page.graph.keys) < 3 else None
    return None
