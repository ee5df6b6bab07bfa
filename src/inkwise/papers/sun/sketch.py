"""Strokes on the panel, and the graph of their distances (section 2.1)."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, TypeAlias

import numpy as np
import shapely

from inkwise.geometry.arrays import make_room
from inkwise.geometry.polylines import resample
from inkwise.ink import Points, Stroke

Keys: TypeAlias = tuple[int, ...]  # ascending
Edge: TypeAlias = tuple[float, int, int]  # a distance, and the strokes at its ends

PANEL = 1000.0
PEN_WIDTH = 3.0
SAMPLES = 65  # so that a stroke divides into 2, 4, 8 and 16 equal pieces
CANDIDATES = 40  # earlier strokes whose distance is measured, chosen by their boxes
NEIGHBOURS = 16  # the nearest of those, which get an edge


def line_through(points: Points) -> Any:
    """A Shapely line, even of one point."""
    return shapely.linestrings(points if len(points) > 1 else points.repeat(2, axis=0))


@dataclass
class Placed:
    """A stroke in the panel's pixels."""

    source: Stroke
    line: Any  # a Shapely line
    corners: Points  # of its convex hull, at the pen's width
    length: float
    edges: list[Edge]  # to earlier strokes

    @cached_property
    def samples(self) -> Points:
        return resample(shapely.get_coordinates(self.line), SAMPLES)


class Sketch:
    """Strokes by key. Each has edges to earlier ones alone, so the graph can be cut back to any moment."""

    def __init__(self, panel: float = PANEL, strokes: Iterable[Stroke] = ()) -> None:
        """`panel` is the panel's side in the strokes' units."""
        self.panel = panel
        self.strokes: dict[int, Placed] = {}
        self.keys: list[int] = []
        self._boxes = np.zeros((0, 4))
        self.hull = lru_cache(4096)(self._hull)
        self.extend(dict(enumerate(strokes)))

    def extend(self, strokes: Mapping[int, Stroke]) -> None:
        """Adds strokes that are later than all that it holds."""
        make_room(self, ["_boxes"], len(self.keys) + len(strokes))
        pen = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * (PEN_WIDTH / 2)
        for key in sorted(strokes):
            line = line_through(strokes[key].points * (PANEL / self.panel))
            line = shapely.simplify(line, 0.25, preserve_topology=False)
            inked = (shapely.get_coordinates(line)[:, None] + pen).reshape(-1, 2)
            corners = shapely.get_coordinates(shapely.convex_hull(shapely.linestrings(inked)))
            box = self._boxes[len(self.keys)] = shapely.bounds(line)
            edges = sorted(self._distances(key, line, box))[:NEIGHBOURS]
            self.strokes[key] = Placed(strokes[key], line, corners, max(line.length, PEN_WIDTH), edges)
            self.keys.append(key)

    def cut_back(self, key: int) -> None:
        """Forgets the strokes from this key on."""
        if forgotten := self.keys[bisect_left(self.keys, key) :]:
            for later in forgotten:
                del self.strokes[later], self.keys[-1]
            self.hull.cache_clear()

    def edges(self, keys: Iterable[int]) -> list[Edge]:
        """The edges among these strokes, shortest first."""
        among = set(keys)
        return sorted([edge for key in among for edge in self.strokes[key].edges if edge[1] in among])

    def length(self, keys: Keys) -> float:
        return sum(self.strokes[key].length for key in keys)

    def lines(self, keys: Keys) -> list[Points]:
        """The strokes as they were given."""
        return [self.strokes[key].source.points for key in keys]

    def enclosure(self, first: Keys, second: Keys) -> float:
        """Eq. 4: the overlap of the two convex hulls, as a share of the smaller."""
        a, b = self.hull(first), self.hull(second)
        # Far from the origin a hull's area may round to nothing.
        return float(a.intersection(b).area / max(min(a.area, b.area), 1)) if a.intersects(b) else 0.0

    def _hull(self, keys: Keys) -> Any:
        return shapely.convex_hull(line_through(np.concatenate([self.strokes[key].corners for key in keys])))

    def _distances(self, key: int, line: Any, box: Points) -> Iterator[Edge]:
        near = self.keys
        if len(near) > CANDIDATES:
            boxes = self._boxes[: len(near)]
            gaps = np.maximum(np.maximum(boxes[:, :2] - box[2:], box[:2] - boxes[:, 2:]), 0)
            near = [near[place] for place in np.argpartition((gaps**2).sum(axis=1), CANDIDATES)[:CANDIDATES]]
        distances = shapely.distance(line, [self.strokes[other].line for other in near]).tolist()
        return ((distance, other, key) for distance, other in zip(distances, near, strict=True))
