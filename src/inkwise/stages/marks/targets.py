"""What each mark marks: the words that it underlines, rings or crosses out, or the lines beside it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np
import shapely
from numpy.typing import NDArray

from inkwise.ink import Box
from inkwise.stages.structure.review import Structure
from inkwise.store.layers import Found, Link, link_to
from inkwise.store.page import Edit, PageState

# In the height of the letters nearby.
UNDERLINE_REACH = 2.0
BRACE_REACH = 2.5
BESIDE_REACH = 8.0
WRONG_SIDE = 99.0


@dataclass(frozen=True, slots=True)
class _Scene:
    """A mark, and the groups round it."""

    page: PageState
    mark: Found
    ink: NDArray[np.float64]  # its points
    lines: list[Found]
    objects: list[Found]
    letter: float

    def words(self, line: Found) -> list[Found]:
        return sorted(self.page.words.holding(line.strokes), key=lambda word: word.box)

    def points(self, group: Found) -> NDArray[np.float64]:
        return self.page.outlines.samples.take(group.strokes, axis=0)[:, ::2].reshape(-1, 2)

    def paths(self, group: Found) -> object:
        return shapely.multilinestrings([self.page.outlines.samples[key] for key in group.strokes])

    def spanned(self, line: Found) -> list[Found]:
        """Its words that share most of their width with the mark, or most of the mark's."""
        x0, _, x1, _ = self.mark.box
        return [
            word
            for word in self.words(line)
            if min(x1, word.box[2]) - max(x0, word.box[0]) >= 0.5 * min(word.box[2] - word.box[0], x1 - x0)
        ]

    def rise(self, words: list[Found]) -> float:
        """How far the middle of the words lies above the mark, in letters."""
        points = np.concatenate([self.points(word) for word in words])
        order = np.argsort(self.ink[:, 0])
        return float(np.median(np.interp(points[:, 0], *self.ink[order].T) - points[:, 1])) / self.letter


Rule: TypeAlias = Callable[[_Scene], list[Found]]


@dataclass(frozen=True, slots=True)
class Targets:
    structure: Structure

    def __call__(self, page: PageState, edit: Edit) -> None:
        objects = page.objects
        if not objects.first_of:
            return
        changed = page.words.changed() | objects.changed()
        groups = [*objects.holding(objects.redone), *objects.linking_to(changed)]
        if (alive := page.strokes.keys() & changed) and not page.graph.once:
            news = page.outlines.box(list(alive))
            beside = objects.holding(objects.first_of.keys() & self.structure.beside(alive))
            groups += [group for group in beside if group.category == "mark" and _may_reach(group, news)]
        marks = {group.strokes[0]: group for group in groups if group.category == "mark"}
        objects.revise([replace(mark, targets=self._targets(page, mark)) for mark in marks.values()])

    def _targets(self, page: PageState, mark: Found) -> tuple[Link, ...]:
        near = sorted(self.structure.beside(mark.strokes))
        lines = page.lines.holding(near)
        objects = [other for other in page.objects.holding(near) if other.category != "mark"]
        boxes = page.outlines.boxes.take(
            [key for line in lines for key in line.strokes] or mark.strokes, axis=0
        )
        letter = float(np.percentile(boxes[:, 3] - boxes[:, 1], 60)) or 1.0
        ink = page.outlines.samples.take(mark.strokes, axis=0).reshape(-1, 2)
        return tuple(
            map(link_to, RULES[mark.name or "ring"](_Scene(page, mark, ink, lines, objects, letter)))
        )


def _may_reach(mark: Found, box: Box) -> bool:
    """All but braces and ticks mark only what lies above, below or within them."""
    return mark.name in ("brace", "tick") or (mark.box[0] <= box[2] and box[0] <= mark.box[2])


def _nearest_run(scene: _Scene, cost: Callable[[float], float], reach: float) -> list[Found]:
    """The spanned words of the line whose rise costs least, if that is within reach."""
    runs = [(cost(scene.rise(words)), words) for line in scene.lines if (words := scene.spanned(line))]
    least, words = min(runs, key=lambda run: run[0], default=(reach, []))
    _, y0, _, y1 = scene.mark.box
    # The middle of a tall formula is far from its edge.
    is_touching = any(max(y0 - word.box[3], word.box[1] - y1) < scene.letter for word in words)
    return words if least < reach or (is_touching and least < WRONG_SIDE) else []


def _underlined(scene: _Scene) -> list[Found]:
    return _nearest_run(scene, lambda rise: rise if rise > 0 else WRONG_SIDE, UNDERLINE_REACH)


def _ringed(scene: _Scene) -> list[Found]:
    hull = shapely.convex_hull(shapely.multipoints(scene.ink))
    groups = [word for line in scene.lines for word in scene.words(line)] + scene.objects
    return [group for group in groups if shapely.contains_xy(hull, scene.points(group)).mean() > 0.5]


def _crossed_out(scene: _Scene) -> list[Found]:
    """The words that it runs through for most of their width, and pieces of drawing wholly under it."""
    x0, y0, x1, y1 = scene.mark.box
    margin, struck = 0.6 * scene.letter, []
    area = shapely.box(x0 - margin, y0 - margin, x1 + margin, y1 + margin)
    ink = scene.paths(scene.mark)
    for word in (word for line in scene.lines for word in scene.words(line)):
        left, _, right, _ = word.box
        is_spanned = min(x1 + margin / 2, right) - max(x0 - margin / 2, left) >= 0.6 * (right - left)
        if is_spanned and shapely.contains_xy(area, scene.points(word)).mean() > 0.5:
            is_sign = right - left < scene.letter  # which a line may pass without touching
            if shapely.dwithin(ink, scene.paths(word), margin / 2 if is_sign else 0):
                struck.append(word)
    hull = shapely.buffer(shapely.convex_hull(ink), margin, quad_segs=2)
    hidden = [other for other in scene.objects if shapely.contains_xy(hull, scene.points(other)).mean() > 0.9]
    return struck + hidden if struck else []


def _braced(scene: _Scene) -> list[Found]:
    """A brace opens towards what it gathers."""
    x0, y0, x1, y1 = scene.mark.box
    axis = int(x1 - x0 > y1 - y0)  # the one across it
    order = np.argsort(scene.ink[:, 1 - axis])
    ends = scene.ink[order[[0, -1]], axis].mean()
    side = 1 if ends > scene.ink[:, axis].mean() else -1
    if axis:
        return _nearest_run(scene, lambda rise: -side * rise if side * rise < 0 else WRONG_SIDE, BRACE_REACH)
    gaps = [(line.box[0] - x1 if side > 0 else x0 - line.box[2], line) for line in scene.lines]
    level = [(gap, line) for gap, line in gaps if y0 <= (line.box[1] + line.box[3]) / 2 <= y1]
    level = [(gap, line) for gap, line in level if gap > -2 * scene.letter]
    if not level or min(gap for gap, _ in level) > BESIDE_REACH * scene.letter:
        return []
    return sorted((line for _, line in level), key=lambda line: line.box[1])


def _ticked(scene: _Scene) -> list[Found]:
    x0, y0, x1, y1 = scene.mark.box

    def distance(line: Found) -> float:
        left, top, right, bottom = line.box
        return max(left - x1, x0 - right, 0) + 3 * abs((top + bottom) / 2 - (y0 + 2 * y1) / 3)

    nearest = min(scene.lines, key=distance, default=None)
    return [nearest] if nearest and distance(nearest) < 1.5 * BESIDE_REACH * scene.letter else []


RULES: dict[str, Rule] = {
    "underline": _underlined,
    "ring": _ringed,
    "brace": _braced,
    "strike": _crossed_out,
    "scribble": _crossed_out,
    "tick": _ticked,
}
