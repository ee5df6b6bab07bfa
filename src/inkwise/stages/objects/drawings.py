"""Some strokes with their fits, which are slow, so each is made when first needed and then kept."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache

from inkwise.graph.clustering import Part
from inkwise.graph.regions import thinned
from inkwise.ink import Box, Stroke, diagonal, union_box
from inkwise.stages.objects.fitting.connectors import fit_connector
from inkwise.stages.objects.fitting.outlines import fit_outline
from inkwise.stages.objects.fitting.plane import Fit, Path, length
from inkwise.stages.objects.shapes import MAX_STROKES, as_paths

MAX_OUTLINE_STROKES = 12
RARE_HANDICAP = 1.3  # on a page, a bumpy circle is far commoner than a hexagon
TOOL_GAP = 0.02  # of its size, between the ends of a closed shape
REMEMBERED = 2048


class Drawing:
    def __init__(self, strokes: Sequence[Stroke]) -> None:
        self.strokes = strokes

    @cached_property
    def paths(self) -> list[Path]:
        return as_paths([stroke.points for stroke in self.strokes])

    @cached_property
    def ends(self) -> list[complex]:
        return [complex(path[end]) for path in self.paths for end in (0, -1)]

    @cached_property
    def box(self) -> Box:
        return union_box(stroke.box for stroke in self.strokes)

    @cached_property
    def size(self) -> float:
        return diagonal(self.box)

    @cached_property
    def winding(self) -> float:
        """The length of the ink over its size: 1 for a straight line."""
        return sum(map(length, self.paths)) / self.size if self.size else math.inf

    @cached_property
    def outline(self) -> Fit | None:
        if len(self.strokes) > MAX_OUTLINE_STROKES or not 1.6 < self.winding < math.inf:
            return None
        return fit_outline(self.paths, rare_handicap=RARE_HANDICAP)

    @property
    def outline_error(self) -> float:
        return self.outline.error if self.outline else math.inf

    @cached_property
    def connector(self) -> Fit | None:
        return fit_connector(self.paths) if len(self.strokes) <= MAX_STROKES and self.size else None

    @property
    def is_tool_made(self) -> bool:
        """Whether it is one stroke of an app's shape tool."""
        return len(self.strokes) == 1 and self.strokes[0].is_shape

    @property
    def is_tool_line(self) -> bool:
        points = self.strokes[0].points
        return self.is_tool_made and math.dist(points[0], points[-1]) > TOOL_GAP * self.size


class Drawings:
    """The Drawing of any strokes of a page."""

    def __init__(self, strokes: Mapping[int, Stroke]) -> None:
        self._strokes = strokes
        self._recent = lru_cache(REMEMBERED)(Drawing)  # not by key, which a replaced stroke keeps

    def __getitem__(self, part: Part) -> Drawing:
        return self._recent(tuple(self._strokes[key] for key in thinned(part)))
