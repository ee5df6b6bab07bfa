"""Figures: objects and the lines of text that label them, gathered into what a person would crop."""

from dataclasses import dataclass

from inkwise.geometry.arrays import as_keys
from inkwise.graph.clustering import Part
from inkwise.graph.regions import LARGE, regroup, thinned
from inkwise.stages.figures.cropping import trimmed, with_captions, without_nesting
from inkwise.store.layers import Found
from inkwise.store.page import Edit, PageState

JOINED = 2.0  # the logit above which neighbours share a figure
DOUBTFUL = -2.0  # above this logit, a brief text that nearly touches a figure is its caption
LONGEST_CAPTION = 45  # in strokes, of the whole block


def update_figures(page: PageState, edit: Edit) -> None:
    figures, network, edited = page.figures, page.network, edit.edited
    if not page.objects.first_of and not figures.first_of and not page.corrections.tied("figure"):
        return
    seeds = edited | page.objects.changed() | page.lines.changed()
    seeds |= network.links_changed("figure") | network.sign_changed("figure")
    seeds = network.partners("figure", seeds, DOUBTFUL)
    loosened = network.partners("figure", figures.first_of.keys() & edited, JOINED)
    region, parts = regroup(_Figures(page), page.graph, seeds, loosened)
    if any(len(part) > LARGE for part in parts):  # only now is its whole box known
        parts = without_nesting(parts, page.graph)
    figures.regroup(region, parts)


@dataclass(frozen=True, slots=True)
class _Figures:
    page: PageState

    def parts_holding(self, strokes: set[int]) -> list[Part]:
        return self.page.figures.parts_holding(strokes)

    def whole_units(self, strokes: set[int]) -> set[int]:
        return self.page.objects.widen(self.page.lines.widen(strokes))

    def find_parts(self, region: set[int]) -> list[Part]:
        page = self.page
        objects, lines, graph = page.objects, page.lines, page.graph
        tied, inside = page.corrections.tied("figure"), page.network.node("figure")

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
            parts = page.network.cluster("figure", keys, units, above=JOINED)
        corrected = [part for part in parts if not tied.isdisjoint(part)]
        parts = [
            kept for part in parts if tied.isdisjoint(part) and (kept := trimmed(part, objects, lines, graph))
        ]
        taken = set().union(*parts, *corrected)
        brief = [line for line in written if len(page.blocks[line.strokes[0]].strokes) <= LONGEST_CAPTION]
        captions = [line for line in brief if line.strokes[0] not in taken]
        return with_captions(without_nesting(parts, graph), captions, objects, graph) + corrected
