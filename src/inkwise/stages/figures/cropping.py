"""Rules of thumb about crops, which tidy the figures that the network proposes."""

import numpy as np
import shapely

from inkwise.graph.clustering import Part
from inkwise.graph.neighbours import NeighbourGraph
from inkwise.graph.regions import thinned
from inkwise.ink import Box, diagonal
from inkwise.store.layers import Found, Layer

LONGEST_LABEL = 10  # in strokes, for a line that lies outside the drawing
# These two are in strokes of the handwriting nearby.
LEAST_SIZE = 4.5
CAPTION_GAP = 1.5


def trimmed(part: Part, objects: Layer, lines: Layer, graph: NeighbourGraph) -> Part:
    """The part without the prose that runs past it, or nothing if its drawing is too slight to crop."""
    drawn = objects.holding(part)
    # A lone arrow points from one piece of text to another.
    if not drawn or (len(drawn) == 1 and drawn[0].category == "connector"):
        return ()
    keys = [key for group in drawn for key in group.strokes]
    box, around = graph.outlines.box(keys), graph.around(thinned(tuple(keys)))
    letters = [key for key in around if key in lines.first_of]
    if len(letters) > len(around) / 3 and diagonal(box) < LEAST_SIZE * np.median(
        graph.outlines.sizes.take(letters)
    ):
        return ()
    for line in lines.holding(part):
        if len(line.strokes) <= LONGEST_LABEL or _overlap(line.box, box):
            keys += line.strokes
    return tuple(sorted(keys))


def without_nesting(parts: list[Part], graph: NeighbourGraph) -> list[Part]:
    """Joins each part to a larger one whose box holds its middle, since a crop of that would show it."""
    if len(parts) < 2:
        return parts
    boxed = sorted(((graph.outlines.box(part), part) for part in parts), key=lambda pair: diagonal(pair[0]))
    boxes, parts = np.array([box for box, _ in boxed]), [part for _, part in boxed]
    middles = shapely.points((boxes[:, :2] + boxes[:, 2:]) / 2)
    hosts = np.arange(len(parts))
    np.maximum.at(hosts, *shapely.STRtree(shapely.box(*boxes.T)).query(middles))
    grown = [list(part) for part in parts]
    for number, host in enumerate(hosts.tolist()):
        if host != number:
            grown[host] += grown[number]
            grown[number] = []
    return [tuple(sorted(part)) for part in grown if part]


def with_captions(parts: list[Part], texts: list[Found], objects: Layer, graph: NeighbourGraph) -> list[Part]:
    """Gives each of the lines of text to the part whose drawing it nearly touches, if there is one."""
    if not parts or not texts:
        return parts
    drawn = [(number, key) for number, part in enumerate(parts) for key in part if key in objects.first_of]
    ink = shapely.STRtree(
        shapely.linestrings(graph.outlines.samples.take([key for _, key in drawn], axis=0)[:, ::4])
    )
    boxes = shapely.box(*np.array([line.box for line in texts]).T)
    (which, nearest), gaps = ink.query_nearest(boxes, return_distance=True, all_matches=False)
    grown = [list(part) for part in parts]
    for text, stroke, gap in zip(which.tolist(), nearest.tolist(), gaps.tolist(), strict=True):
        if gap < CAPTION_GAP * graph.outlines.sizes.take(texts[text].strokes).mean():
            grown[drawn[stroke][0]] += texts[text].strokes
    return [tuple(sorted(part)) for part in grown]


def _overlap(one: Box, other: Box) -> bool:
    return all(one[axis] <= other[axis + 2] and other[axis] <= one[axis + 2] for axis in (0, 1))
