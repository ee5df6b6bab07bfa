"""What each connector joins, and which shape or connector a block of text labels."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from inkwise.analysis import GroupType
from inkwise.geometry.neighbours import NeighbourGraph, as_keys
from inkwise.ink import Box, Points
from inkwise.layers import Found, Layer


def update_links(layers: Mapping[GroupType, Layer], graph: NeighbourGraph) -> None:
    """Redoes the links of whatever stands beside an object or a block that changed."""
    objects, blocks = layers["object"], layers["block"]
    if not objects.owner and not objects.lost:
        return
    changed = as_keys(objects.changed())
    near = {group.strokes[0] for group in blocks.found.values()}
    if len(changed):
        near.update(g.strokes[0] for layer in (objects, blocks) for g in layer.linking_to(changed.tolist()))
        near.update(graph.readers(changed).tolist(), graph.neighbours[changed].ravel().tolist())
    connectors = [group for group in objects.holding(near) if group.category == "connector"]
    labels = blocks.holding(near)
    keys = as_keys([key for group in (*connectors, *labels) for key in group.strokes])
    if not len(keys):
        return
    # A large shape is seldom among a letter's nearest strokes, but the letter is among the shape's.
    readers = graph.readers(keys)
    drawn = np.array([key in objects.owner for key in readers.tolist()])
    pairs = [
        (key, row)
        for key, row in zip(readers[drawn].tolist(), graph.neighbours[readers[drawn]].tolist(), strict=True)
    ]
    seen_by = defaultdict(list)
    for key, row in pairs:
        for other in row:
            seen_by[other].append(key)

    def beside(group: Found) -> list[Found]:
        around = set(graph.neighbours.take(group.strokes, axis=0).ravel().tolist())
        around.update(*(seen_by[key] for key in group.strokes if key in seen_by))
        return [
            other for other in objects.holding(sorted(around & objects.owner.keys())) if other is not group
        ]

    objects.revise([_attached(group, beside(group), graph) for group in connectors])
    blocks.revise([replace(group, label_of=_labelled(group, beside(group), graph)) for group in labels])


def _attached(connector: Found, others: list[Found], graph: NeighbourGraph) -> Found:
    assert connector.geometry is not None
    path = np.array(connector.geometry["points"])
    length = float(np.hypot(*np.diff(path, axis=0).T).sum())
    nodes = [other for other in others if other.category in ("shape", "thing")]
    ends = []
    for tip in (path[0], path[-1]):
        ranked = sorted((_gap(tip, node, graph), node.strokes[0], _diagonal(node.box)) for node in nodes)
        ends.append(
            [
                (gap, key)
                for gap, key, size in ranked
                if gap < min(0.6 * length, 0.35 * size) + 0.1 * min(length, size)
            ]
        )
    # A short arrow is near the same shape at both ends: the end with less to lose takes its second choice.
    if (
        ends[0]
        and ends[1]
        and ends[0][0][1] == ends[1][0][1]
        and np.hypot(*(path[-1] - path[0])) > 0.7 * length
    ):
        ends[ends[1][0][0] > ends[0][0][0]].pop(0)
    start, end = (choices[0][1] if choices else None for choices in ends)
    return replace(connector, from_=start, to=end)


def _labelled(block: Found, others: list[Found], graph: NeighbourGraph) -> int | None:
    """The smallest shape round the block, unless a connector runs close by it inside that shape."""
    x0, y0, x1, y1 = block.box
    centre, half = np.array([x0 + x1, y0 + y1]) / 2, np.array([x1 - x0, y1 - y0]) / 2
    letter = float(np.median(graph.sizes.take(block.strokes)))
    round_it = [
        (_diagonal(other.box), other.strokes[0])
        for other in others
        if other.category == "shape"
        and other.box[0] < centre[0] < other.box[2]
        and other.box[1] < centre[1] < other.box[3]
        and _diagonal(other.box) > 0.8 * _diagonal(block.box)
        and _encloses(other, centre)
    ]
    if round_it and min(round_it)[0] < 6 * _diagonal(block.box):
        return min(round_it)[1]
    gaps = [
        (
            float(
                np.hypot(*(np.abs(graph.samples.take(other.strokes, axis=0) - centre) - half).clip(0).T).min()
            ),
            other.strokes[0],
        )
        for other in others
        if other.category == "connector" and len(block.strokes) <= 40
    ]
    if gaps and min(gaps)[0] < 2 * letter:
        return min(gaps)[1]
    return min(round_it)[1] if round_it else None


def _encloses(shape: Found, point: Points) -> bool:
    assert shape.geometry is not None
    ring = np.array(shape.geometry["points"]) - point
    sides = ring[:-1, 0] * ring[1:, 1] - ring[:-1, 1] * ring[1:, 0]
    return bool((sides >= 0).all() or (sides <= 0).all())


def _gap(point: Points, group: Found, graph: NeighbourGraph) -> float:
    return float(np.hypot(*(graph.samples.take(group.strokes, axis=0) - point).T).min())


def _diagonal(box: Box) -> float:
    return float(np.hypot(box[2] - box[0], box[3] - box[1]))
