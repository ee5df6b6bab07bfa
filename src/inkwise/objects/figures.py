"""Figures: objects and the lines of text that label them, gathered into what a person would crop."""

from collections.abc import Mapping

from inkwise.analysis import Group, GroupType
from inkwise.corrections import Corrections
from inkwise.geometry.clustering import labels_of
from inkwise.geometry.neighbours import as_keys
from inkwise.layers import Layer
from inkwise.network import GraphNetwork


def update_figures(
    layers: Mapping[GroupType, Layer], network: GraphNetwork, corrections: Corrections, edited: set[int]
) -> None:
    figures, objects, lines = layers["figure"], layers["object"], layers["line"]
    tied = corrections.ties.get("figure", {})
    if not objects.owner and not figures.owner and not tied:
        return
    seeds = (
        edited | objects.changed() | lines.changed() | network.rebonded("figure") | network.turned("figure")
    )
    region = objects.widen(lines.widen(network.partners("figure", seeds)))
    region = objects.widen(lines.widen(figures.widen(corrections.tied_to("figure", region))))
    inside = network.node("figure")
    units = [
        group.strokes
        for group in (*objects.holding(region), *lines.holding(region))
        if (group.category != "mark" and inside.take(group.strokes).sum() > 0)
        or not tied.keys().isdisjoint(group.strokes)
    ]
    parts = units
    if len(units) > 1:
        keys = as_keys([key for unit in units for key in unit])
        parts = corrections.apply("figure", network.cluster("figure", keys, labels_of(keys, units)), units)

    def is_figure(part: tuple[int, ...]) -> bool:
        drawn = objects.holding(part)
        # A lone arrow points from one piece of text to another.
        is_picture = len(drawn) > 1 or (len(drawn) == 1 and drawn[0].category != "connector")
        return is_picture or not tied.keys().isdisjoint(part)

    figures.replace(
        region, [Group("figure", part, network.graph.box(part)) for part in parts if is_figure(part)]
    )
