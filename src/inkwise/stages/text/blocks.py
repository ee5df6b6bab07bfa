"""Blocks: lines gathered by the network's scores for neighbouring strokes."""

from dataclasses import dataclass

from inkwise.geometry.arrays import as_keys
from inkwise.graph.clustering import Part
from inkwise.graph.regions import regroup
from inkwise.store.page import Edit, PageState


def update_blocks(page: PageState, edit: Edit) -> None:
    """Redoes the blocks that hold the lines that changed."""
    network, lines, edited = page.network, page.lines, edit.edited
    if not lines.first_of and not lines.lost:
        return
    moved = page.text_among(edited | lines.changed() | network.links_changed("block"))
    seeds = lines.widen(edited | page.text_among(network.partners("block", moved)))
    loosened = seeds if page.blocks.holding(edited) else set()
    page.blocks.regroup(*regroup(_Blocks(page), page.graph, seeds, loosened))


@dataclass(frozen=True, slots=True)
class _Blocks:
    page: PageState

    def parts_holding(self, strokes: set[int]) -> list[Part]:
        return self.page.blocks.parts_holding(strokes)

    def whole_units(self, strokes: set[int]) -> set[int]:
        return self.page.lines.widen(strokes)

    def find_parts(self, region: set[int]) -> list[Part]:
        lines = self.page.lines.parts_holding(region)
        if len(lines) < 2:
            return lines
        return self.page.network.cluster("block", as_keys(self.page.text_among(region)), lines)
