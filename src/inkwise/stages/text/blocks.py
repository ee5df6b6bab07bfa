"""Blocks: lines gathered by the network's scores for neighbouring strokes."""

from dataclasses import dataclass

import numpy as np

from inkwise.geometry.arrays import as_keys
from inkwise.graph.clustering import Part, labels_of, link, parts_of
from inkwise.graph.regions import regroup
from inkwise.store.page import Edit, PageState


def update_blocks(page: PageState, edit: Edit) -> None:
    """Redoes the blocks that hold the lines that changed."""
    network, lines, edited = page.network, page.lines, edit.edited
    if not lines.first_of and not lines.lost:
        return
    moved = page.text_among(
        edited | lines.changed() | page.figures.changed() | network.links_changed("block")
    )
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
        page, keys = self.page, as_keys(self.page.text_among(region))
        line_of = labels_of(keys, lines)
        a, b, scores = page.network.among("block", keys, line_of)
        # A block is a stack of lines, and lies within one figure or cell, or in none.
        groups = [page.lines[line[0]] for line in lines]
        left, _, right, _ = np.array([line.box for line in groups]).T
        places = np.array(
            [(page.figures.first_of.get(g.strokes[0], -1), *(g.cell or (-1, -1))) for g in groups]
        )
        may_join = (left[a] < right[b]) & (left[b] < right[a]) & (places[a] == places[b]).all(axis=1)
        labels = link(len(lines), a, b, np.where(may_join, scores, -np.inf))
        return parts_of(keys, labels[line_of])
