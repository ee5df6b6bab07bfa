"""Turns the pipeline's state into an Analysis."""

from collections.abc import Mapping
from dataclasses import replace

from inkwise.analysis import Analysis, GroupType
from inkwise.engine.layers import Found
from inkwise.engine.ledger import resolved
from inkwise.engine.pipeline import Pipeline
from inkwise.ink import Page
from inkwise.stages.text.order import order_blocks, order_lines, order_words


def assemble(
    page: Page,
    pipeline: Pipeline,
    stroke_ids: Mapping[int, str] | None = None,
    group_ids: Mapping[GroupType, Mapping[int, str]] | None = None,
) -> Analysis:
    """`page` holds the pipeline's strokes in the order of their keys."""
    keys, layers = sorted(pipeline.strokes), pipeline.layers
    found: list[Found] = []
    for block in order_blocks(layers["block"].holding(keys)):
        found.append(block)
        for line in order_lines(layers["line"].holding(block.strokes)):
            found += [line, *order_words(layers["word"].holding(line.strokes))]
    found += layers["object"].holding(keys) + layers["figure"].holding(keys)
    places: dict[GroupType, dict[int, int]] = {level: {} for level in layers}
    for place, group in enumerate(found):
        places[group.type].update(dict.fromkeys(group.strokes, place))
    index_of = {key: index for index, key in enumerate(keys)}.__getitem__
    groups = [
        replace(
            group,
            strokes=tuple(map(index_of, group.strokes)),
            id=None if group_ids is None else group_ids[group.type][group.strokes[0]],
            **resolved(group, places),
        )
        for group in found
    ]
    kinds, confidence = pipeline.kinds.of, pipeline.kinds.confidence
    ids = None if stroke_ids is None else [stroke_ids[key] for key in keys]
    return Analysis(page, [kinds[key] for key in keys], [confidence[key] for key in keys], groups, ids)
