"""What each connector joins, and which shape or connector a block of text labels."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from inkwise.geometry.arrays import as_keys
from inkwise.geometry.gaps import point_gap
from inkwise.geometry.polylines import arc_lengths
from inkwise.graph.neighbours import NeighbourGraph
from inkwise.ink import Points, diagonal
from inkwise.store.layers import Found, Link, link_to
from inkwise.store.page import Edit, PageState

MAX_LABEL_STROKES = 400
MAX_TAG_STROKES = 40  # beside a connector


def update_links(page: PageState, edit: Edit) -> None:
    """Redoes the links of whatever stands beside an object or a block that changed."""
    objects, blocks, graph = page.objects, page.blocks, page.graph
    if not objects.first_of and not objects.lost:
        return
    near = set(blocks.found)
    if changed := objects.changed():
        near.update(g.strokes[0] for layer in (objects, blocks) for g in layer.linking_to(changed))
        near.update(graph.readers(as_keys(changed)).tolist(), graph.beside(changed))
    connectors = [group for group in objects.holding(near) if group.category == "connector"]
    labels = [block for block in blocks.holding(near) if len(block.strokes) <= MAX_LABEL_STROKES]
    if not connectors and not labels:
        return
    # A large shape is seldom among a letter's nearest strokes, but the letter is among the shape's.
    seen_by = defaultdict(list)
    readers = graph.readers(as_keys([key for group in (*connectors, *labels) for key in group.strokes]))
    for key in objects.first_of.keys() & readers.tolist():
        for other in graph.neighbours[key].tolist():
            seen_by[other].append(key)

    def beside(group: Found) -> list[Found]:
        around = objects.first_of.keys() & graph.around(group.strokes)
        around.update(*(seen_by[key] for key in seen_by.keys() & group.strokes))
        return [other for other in objects.holding(sorted(around)) if other is not group]

    objects.revise([_attached(group, beside, graph) for group in connectors])
    labelled = [(block, _labelled(block, beside(block), graph)) for block in labels]
    blocks.revise([replace(block, label_of=target) for block, target in labelled if target != block.label_of])


def _attached(connector: Found, beside: Callable[[Found], list[Found]], graph: NeighbourGraph) -> Found:
    path, others = _path(connector), beside(connector)
    length = float(arc_lengths(path)[-1])
    ends = [_reached(tip, length, others, graph) for tip in (path[0], path[-1])]
    # An arrow that ends on the side of another leads where that one does.
    for other in others if connector.name == "arrow" else ():
        if other.category == "connector" and other.name == "arrow":
            joined = _path(other)
            gap, onward = _gap(path[-1], joined[None]), float(arc_lengths(joined)[-1])
            nearest = ends[1][0][0] if ends[1] else 0.3 * min(length, onward)
            if gap < 0.5 * nearest and gap < 0.5 * math.dist(path[-1], joined[0]):
                ends[1] = _reached(joined[-1], onward, beside(other), graph) or ends[1]
                break
    # A short, straight arrow is near the same shape at both ends: the farther end takes its second choice.
    is_straight = math.dist(path[-1], path[0]) > 0.7 * length
    if is_straight and ends[0] and ends[1] and ends[0][0][1] == ends[1][0][1]:
        ends[ends[1][0][0] > ends[0][0][0]].pop(0)
    start, end = (choices[0][1] if choices else None for choices in ends)
    return replace(connector, from_=start, to=end)


def _reached(
    tip: Points, length: float, others: list[Found], graph: NeighbourGraph
) -> list[tuple[float, Link]]:
    """What the tip of a path of that length may be meant to touch, nearest first, with the gaps."""
    (x, y), reached = tip.tolist(), []
    for other in others:
        if other.category in ("shape", "thing") or other.name == "ring":
            x0, y0, x1, y1 = other.box
            size = diagonal(other.box)
            reach = min(0.8 * length, 0.5 * size) + 0.1 * min(length, size)
            if max(x0 - x, x - x1, y0 - y, y - y1) < reach:
                gap = _gap(tip, graph.outlines.samples.take(other.strokes, axis=0))
                reached += [(gap, link_to(other))] if gap < reach else []
    return sorted(reached)


def _path(group: Found) -> Points:
    assert group.geometry is not None
    return np.array(group.geometry["points"])


def _labelled(block: Found, others: list[Found], graph: NeighbourGraph) -> Link | None:
    """The shape that fits round the block, or else a connector close by, or else any shape round it."""
    if not others:
        return None
    x0, y0, x1, y1 = block.box
    centre, half = np.array([x0 + x1, y0 + y1]) / 2, np.array([x1 - x0, y1 - y0]) / 2
    letter = float(np.median(graph.outlines.sizes.take(block.strokes)))
    round_it = [
        (diagonal(other.box), link_to(other))
        for other in others
        if other.category == "shape"
        and other.box[0] < centre[0] < other.box[2]
        and other.box[1] < centre[1] < other.box[3]
        and diagonal(other.box) > 0.8 * diagonal(block.box)
        and _encloses(other, centre)
    ]
    if round_it and min(round_it)[0] < 6 * diagonal(block.box):
        return min(round_it)[1]
    gaps = [
        (
            float(
                np.hypot(
                    *(np.abs(graph.outlines.samples.take(other.strokes, axis=0) - centre) - half).clip(0).T
                ).min()
            ),
            link_to(other),
        )
        for other in others
        if other.category == "connector" and len(block.strokes) <= MAX_TAG_STROKES
    ]
    if gaps and min(gaps)[0] < 2 * letter:
        return min(gaps)[1]
    return min(round_it)[1] if round_it else None


def _encloses(shape: Found, point: Points) -> bool:
    ring = _path(shape) - point
    sides = ring[:-1, 0] * ring[1:, 1] - ring[:-1, 1] * ring[1:, 0]
    return bool((sides >= 0).all() or (sides <= 0).all())


def _gap(point: Points, lines: Points) -> float:
    x, y = point.tolist()
    return point_gap(lines, 0, len(lines), x, y)
