"""Figures: objects and the lines of text that label them, gathered into what a person would crop."""

from collections.abc import Mapping
from functools import partial

from inkwise.analysis import Group, GroupType
from inkwise.engine.corrections import Corrections
from inkwise.engine.layers import Found, Layer
from inkwise.geometry.arrays import as_keys
from inkwise.graph.clustering import Part
from inkwise.graph.network import GraphNetwork
from inkwise.graph.regions import LARGE, regroup, thinned
from inkwise.stages.figures.cropping import trimmed, with_captions, without_nesting

JOINED = 2.0  # the logit above which neighbours share a figure
DOUBTFUL = -2.0  # above this logit, a brief text that nearly touches a figure is its caption
LONGEST_CAPTION = 45  # in strokes, of the whole block


def update_figures(
    layers: Mapping[GroupType, Layer], network: GraphNetwork, corrections: Corrections, edited: set[int]
) -> None:
    figures, objects, lines = layers["figure"], layers["object"], layers["line"]
    tied, graph = corrections.tied("figure"), network.graph
    if not objects.first_of and not figures.first_of and not tied:
        return

    def close(keys: set[int]) -> set[int]:
        return objects.widen(lines.widen(keys))

    seeds = (
        edited | objects.changed() | lines.changed() | network.rebonded("figure") | network.turned("figure")
    )
    seeds = network.partners("figure", seeds, DOUBTFUL)
    if tied:
        seeds = corrections.tied_to("figure", close(seeds))
    find = partial(_figures_in, layers, network, corrections)
    loosened = network.partners("figure", figures.first_of.keys() & edited, JOINED)
    region, parts = regroup(seeds, loosened, graph, figures.parts_holding, find, close, tied)
    if not tied and any(len(part) > LARGE for part in parts):  # only now is its whole box known
        parts = without_nesting(parts, graph)
    figures.replace(region, [Group("figure", part, graph.outlines.box(part)) for part in parts])


def _figures_in(
    layers: Mapping[GroupType, Layer], network: GraphNetwork, corrections: Corrections, region: set[int]
) -> list[Part]:
    objects, lines, blocks = layers["object"], layers["line"], layers["block"]
    tied, graph, inside = corrections.tied("figure"), network.graph, network.node("figure")

    def is_likelier(group: Found, logit: float) -> bool:
        if not tied.isdisjoint(group.strokes):
            return True
        sample = list(thinned(group.strokes))
        return group.category != "mark" and inside[sample].sum() > logit * len(sample)

    parts = units = [group.strokes for group in objects.holding(region) if is_likelier(group, 0)]
    if not units and not tied:
        return []
    written = [line for line in lines.holding(region) if is_likelier(line, DOUBTFUL)]
    units += [line.strokes for line in written if is_likelier(line, 0)]
    if len(units) > 1:
        keys = as_keys([key for unit in units for key in unit])
        parts = corrections.apply("figure", network.cluster("figure", keys, units, above=JOINED), units)
    corrected = [part for part in parts if not tied.isdisjoint(part)]
    parts = [
        kept for part in parts if tied.isdisjoint(part) and (kept := trimmed(part, objects, lines, graph))
    ]
    taken = set().union(*parts, *corrected)
    brief = [line for line in written if len(blocks[line.strokes[0]].strokes) <= LONGEST_CAPTION]
    captions = [line for line in brief if line.strokes[0] not in taken]
    return with_captions(without_nesting(parts, graph), captions, objects, graph) + corrected
