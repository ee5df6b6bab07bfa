"""What the graph networks see of how a stroke lies to its neighbours.

Every feature is a ratio of lengths from one neighbourhood, so units, zoom and sampling rate drop out.
Weights name the columns that they take, so a column may be added but never changed or taken away.
"""

import math
from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from inkwise.geometry.arrays import Floats, Keys, Narrow
from inkwise.geometry.compiled import compiled
from inkwise.geometry.gaps import CLEARLY, point_gap, stroke_gap
from inkwise.graph.neighbours import NEIGHBOURS, NeighbourGraph
from inkwise.graph.outlines import LAST, SHAPE_COLUMNS, TINY
from inkwise.ink import Points

PIN_COLUMNS = ("pinned_text", "pinned_drawing")
NODE_COLUMNS = (*SHAPE_COLUMNS, "box_width", "box_height", "size", "large_neighbour", *PIN_COLUMNS)


class Edge(IntEnum):
    """The columns of a link from a stroke, its `own`, to a neighbour, the `other`."""

    IS_NEIGHBOUR = 0
    SECOND_BEFORE = 1
    JUST_BEFORE = 2
    JUST_AFTER = 3
    SECOND_AFTER = 4
    ORDER_DIRECTION = 5
    GAP_OVER_SCALE = 6
    GAP_OVER_SMALLER = 7
    GAP_OVER_LARGER = 8
    SIZE_RATIO = 9
    SIZE_OVER_SCALE = 10
    LOW_OFFSET_X = 11
    LOW_OFFSET_Y = 12
    HIGH_OFFSET_X = 13
    HIGH_OFFSET_Y = 14
    CENTRE_OFFSET_X = 15
    CENTRE_OFFSET_Y = 16
    OVERLAP_X = 17
    OVERLAP_Y = 18
    SIDE_RATIO_X = 19
    SIDE_RATIO_Y = 20
    PEN_JUMP_X = 21
    PEN_JUMP_Y = 22
    GAP_DIRECTION_X = 23
    GAP_DIRECTION_Y = 24
    OWN_BOX_SHARED = 25
    OTHER_BOX_SHARED = 26
    NEAREST_ON_OWN = 27
    NEAREST_ON_OTHER = 28
    OWN_START_GAP = 29
    OWN_END_GAP = 30
    OTHER_START_GAP = 31
    OTHER_END_GAP = 32
    OWN_ENCLOSES = 33
    OTHER_ENCLOSES = 34
    SHAPE_DIFFERENCE = 35
    ENDS_GAP = 36
    MEETING_ANGLE = 37
    CHORD_ANGLE = 38
    ORDER_NEARNESS = 39
    COLOUR_DIFFERS = 40
    WIDTH_RATIO = 41


EDGE_COLUMNS = tuple(column.name.lower() for column in Edge)


class Features(NamedTuple):
    """What a graph network may take: its columns, and how to work them out, the pins' apart."""

    node_columns: Sequence[str]
    edge_columns: Sequence[str]
    of: Callable[[NeighbourGraph, Keys], tuple[Floats, Floats]]


def surroundings(graph: NeighbourGraph, keys: Keys) -> tuple[Floats, Floats]:
    """Each stroke's shape and its size against its neighbours', and a row of features for each neighbour.

    The pins' columns are left for the network to add.
    """
    # Where nothing near is handwriting, the graph of the drawing asks just what that of all strokes did.
    neighbours, outlines = graph.neighbours[keys], graph.outlines
    steps = graph.ranks.take(neighbours) - graph.ranks[keys, None]
    if (whose := keys.tobytes() + neighbours.tobytes() + steps.tobytes()) not in outlines.surroundings:
        outlines.surroundings = {whose: _surroundings(graph, keys)}
    return outlines.surroundings[whose]


def squashed(values: Floats) -> Floats:
    """The inverse hyperbolic sine, within limits. NumPy's own is several times slower without AVX-512."""
    sizes = np.minimum(np.abs(values), 300)
    sizes += np.sqrt(sizes * sizes + 1)
    return np.copysign(np.log(sizes, out=sizes), values, out=sizes)


STROKE_FEATURES = Features(NODE_COLUMNS, EDGE_COLUMNS, surroundings)
VERSION_1_COLUMNS = {
    "node_columns": NODE_COLUMNS,
    "edge_columns": EDGE_COLUMNS[: Edge.COLOUR_DIFFERS],
}


def _surroundings(graph: NeighbourGraph, keys: Keys) -> tuple[Floats, Floats]:
    outlines = graph.outlines
    around, boxes, own = outlines.sizes[graph.neighbours[keys]], outlines.boxes[keys], outlines.sizes[keys]
    around.sort(axis=1)
    scales = around[:, 4:12].sum(axis=1) / 8 + 0.002 * around[:, -1] + 0.01 * own + TINY
    sizes = np.concatenate([boxes[:, 2:] - boxes[:, :2], own[:, None] * 5, around[:, -2:-1] / 2], axis=1)
    nodes = np.concatenate([outlines.shapes[keys], np.arcsinh(sizes / scales[:, None])], 1, dtype=np.float32)
    edges = np.zeros((len(keys), NEIGHBOURS, len(Edge)), np.float32)
    _describe_edges(
        keys, graph.neighbours, graph.ranks, outlines.samples, outlines.boxes, outlines.sizes, scales, edges
    )
    pens = outlines.pens.take(graph.neighbours[keys], axis=0) - outlines.pens[keys, None]
    edges[..., Edge.COLOUR_DIFFERS], edges[..., Edge.WIDTH_RATIO] = (
        pens[..., 0] != 0,
        pens[..., 1].clip(-1, 1),
    )
    return nodes, squashed(edges)


@compiled
def _describe_edges(
    keys: Keys,
    neighbours: Narrow,
    ranks: Keys,
    samples: Points,
    boxes: NDArray[np.float64],
    sizes: NDArray[np.float64],
    scales: NDArray[np.float64],
    edges: Floats,
) -> None:
    for row in range(len(keys)):
        i, scale = keys[row], scales[row]
        floor = 0.05 * scale
        for slot in range(NEIGHBOURS):
            j = neighbours[i, slot] + 0  # widened, or what it is passed to would be compiled twice
            if j == i:
                continue
            out = edges[row, slot]
            size_i, size_j = sizes[i] + floor, sizes[j] + floor
            smaller, step = min(size_i, size_j), ranks[j] - ranks[i]
            if sizes[i] < sizes[j] * CLEARLY:
                gap, on_i, on_j = stroke_gap(samples, i, j)
            else:
                gap, on_j, on_i = stroke_gap(samples, j, i)
            out[Edge.IS_NEIGHBOUR.value] = 1.0
            if slot < 4:
                out[Edge.SECOND_BEFORE.value + slot] = 2.0
            out[Edge.ORDER_DIRECTION.value] = 8.0 * step / (step * step + 12.0)
            out[Edge.GAP_OVER_SCALE.value] = 5 * gap / scale
            out[Edge.GAP_OVER_SMALLER.value] = 10 * gap / smaller
            out[Edge.GAP_OVER_LARGER.value] = 20 * gap / max(size_i, size_j)
            out[Edge.SIZE_RATIO.value] = size_j / size_i - size_i / size_j
            out[Edge.SIZE_OVER_SCALE.value] = size_j / scale - scale / size_j
            earlier, later = (i, j) if step > 0 else (j, i)
            shared = area_i = area_j = 1.0
            for axis in range(2):
                low, high = boxes[j, axis] - boxes[i, axis], boxes[j, axis + 2] - boxes[i, axis + 2]
                side_i = boxes[i, axis + 2] - boxes[i, axis] + floor
                side_j = boxes[j, axis + 2] - boxes[j, axis] + floor
                overlap = side_i + min(high, 0.0) - max(low, 0.0)
                shared, area_i, area_j = shared * max(overlap, 0.0), area_i * side_i, area_j * side_j
                out[Edge.LOW_OFFSET_X.value + axis] = 2 * low / scale
                out[Edge.HIGH_OFFSET_X.value + axis] = 2 * high / scale
                out[Edge.CENTRE_OFFSET_X.value + axis] = (low + high) / (side_i + side_j) * 2
                out[Edge.OVERLAP_X.value + axis] = 4 * overlap / scale
                out[Edge.SIDE_RATIO_X.value + axis] = side_j / side_i - side_i / side_j
                out[Edge.PEN_JUMP_X.value + axis] = (
                    2 * (samples[later, 0, axis] - samples[earlier, LAST, axis]) / scale
                )
                out[Edge.GAP_DIRECTION_X.value + axis] = (
                    2 * (samples[j, on_j, axis] - samples[i, on_i, axis]) / (gap + 4 * floor)
                )
            out[Edge.OWN_BOX_SHARED.value] = 2 * shared / area_i
            out[Edge.OTHER_BOX_SHARED.value] = 2 * shared / area_j
            for side in range(2):
                one, other, on = (i, j, on_i) if side == 0 else (j, i, on_j)
                out[Edge.NEAREST_ON_OWN.value + side] = (on - LAST / 2) / 8
                for end in range(2):
                    x, y = samples[one, end * LAST, 0], samples[one, end * LAST, 1]
                    out[Edge.OWN_START_GAP.value + 2 * side + end] = (
                        6 * point_gap(samples, other, other + 1, x, y) / smaller
                    )
                # How far one stroke winds round the middle of the other: whether it encloses it.
                x, y, winding = samples[other, LAST // 2, 0], samples[other, LAST // 2, 1], 0.0
                for k in range(0, samples.shape[1] - 1, 2):
                    ax, ay = samples[one, k, 0] - x, samples[one, k, 1] - y
                    bx, by = samples[one, k + 2, 0] - x, samples[one, k + 2, 1] - y
                    winding += (ax * by - ay * bx) / (ax * ax + ay * ay + bx * bx + by * by + floor * floor)
                out[Edge.OWN_ENCLOSES.value + side] = abs(winding)
            unlike, ends = 0.0, math.inf
            for k in range(4, samples.shape[1], 4):
                for axis in range(2):
                    along_i = (samples[i, k, axis] - samples[i, 0, axis]) / size_i
                    unlike += abs(along_i - (samples[j, k, axis] - samples[j, 0, axis]) / size_j)
            for k in range(4):
                a, b = k // 2 * LAST, k % 2 * LAST
                ends = min(
                    ends, abs(samples[i, a, 0] - samples[j, b, 0]) + abs(samples[i, a, 1] - samples[j, b, 1])
                )
            out[Edge.SHAPE_DIFFERENCE.value] = unlike / 2
            out[Edge.ENDS_GAP.value] = 6 * ends / smaller
            for k in range(2):  # the angle where they come closest, then between their chords
                span = 2 + k * LAST
                a, b, c, d = (
                    max(on_i - span, 0),
                    min(on_i + span, LAST),
                    max(on_j - span, 0),
                    min(on_j + span, LAST),
                )
                ax, ay = samples[i, b, 0] - samples[i, a, 0], samples[i, b, 1] - samples[i, a, 1]
                bx, by = samples[j, d, 0] - samples[j, c, 0], samples[j, d, 1] - samples[j, c, 1]
                dot, cross = ax * bx + ay * by, ax * by - ay * bx
                out[Edge.MEETING_ANGLE.value + k] = 2 * dot / (abs(dot) + abs(cross) + 1e-3 * floor * floor)
            out[Edge.ORDER_NEARNESS.value] = 8.0 / (abs(step) + 2.0)
