"""Turns the groups in the store into results, which share nothing that can be changed with it."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import msgspec

from inkwise.analysis import GROUP_TYPES, Analysis, Group, GroupType
from inkwise.ink import Page
from inkwise.stages.text.order import in_reading_order, order_words
from inkwise.store.layers import Found, mapped_links
from inkwise.store.page import PageState

Names = Mapping[
    GroupType, Mapping[int, Any]
]  # by type and stroke: what a result calls the group that holds it


def in_order(state: PageState) -> list[Found]:
    """Text in reading order, each group before its parts; then the other types, each in drawing order."""
    groups: list[Found] = []
    for block in _blocks_in_order(state):
        groups.append(block)
        for line in children(state, block):
            groups += [line, *children(state, line)]
    for type, layer in state.layers.items():
        if GROUP_TYPES[type].kind != "text":
            groups += sorted(layer, key=_first_stroke)
    return groups


def children(state: PageState, parent: Found) -> list[Found]:
    groups = [
        group
        for type, rules in GROUP_TYPES.items()
        if rules.parent == parent.type
        for group in state.layers[type].holding(parent.strokes)
    ]
    if parent.type == "line":
        return order_words(groups, parent)
    return in_reading_order(groups) if parent.type == "block" else groups


def _blocks_in_order(state: PageState) -> list[Found]:
    """A figure is read in one go, and a table row by row."""
    free: list[Found] = []
    labels: defaultdict[int, list[Found]] = defaultdict(list)  # by their figure's first stroke
    for block in sorted(state.blocks, key=_first_stroke):
        figure = state.figures.get(block.strokes[0])
        (labels[figure.strokes[0]] if figure else free).append(block)
    blocks = []
    for group in in_reading_order([*free, *state.figures.holding(labels)]):
        inside = in_reading_order(labels[group.strokes[0]]) if group.type == "figure" else [group]
        blocks += sorted(inside, key=lambda block: state.lines[block.strokes[0]].cell or (-1, -1))
    return blocks


def references(group: Found, names: Names) -> dict[str, Any]:
    """The group's parent and links."""
    fields = mapped_links(group, lambda link: names[link.type].get(link.stroke))
    if parent := GROUP_TYPES[group.type].parent:
        fields["parent"] = names[parent].get(group.strokes[0])
    return fields


def published(group: Found, stroke_names: Mapping[int, Any], names: Names, ids: Names | None) -> Group[Any]:
    fields = references(group, names)
    if group.geometry is not None:
        fields["geometry"] = msgspec.json.decode(msgspec.json.encode(group.geometry))
    group_id = ids[group.type][group.strokes[0]] if ids else None
    return replace(group, id=group_id, strokes=tuple(map(stroke_names.__getitem__, group.strokes)), **fields)


def analysis_of(
    page: Page, state: PageState, stroke_ids: Mapping[int, str] | None = None, group_ids: Names | None = None
) -> Analysis:
    """`page` holds the strokes in the order of their keys."""
    keys, groups = sorted(state.strokes), in_order(state)
    places: dict[GroupType, dict[int, int]] = {type: {} for type in GROUP_TYPES}
    for place, group in enumerate(groups):
        places[group.type].update(dict.fromkeys(group.strokes, place))
    indices = {key: index for index, key in enumerate(keys)}
    return Analysis(
        page,
        [state.kinds[key] for key in keys],
        [state.confidence[key] for key in keys],
        [published(group, indices, places, group_ids) for group in groups],
        None if stroke_ids is None else [stroke_ids[key] for key in keys],
    )


def _first_stroke(group: Found) -> int:
    first: int = group.strokes[0]
    return first
