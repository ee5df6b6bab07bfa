"""Figures: objects and the lines that label them, gathered as the structure network gathers their units."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace

import numpy as np

from inkwise.analysis import FIGURE_NAMES
from inkwise.graph.clustering import Part
from inkwise.graph.network import probability
from inkwise.graph.regions import regroup, thinned
from inkwise.stages.figures.tables import Table, find_table
from inkwise.stages.structure.review import Structure
from inkwise.stages.text.lines import redo_lines, store_lines
from inkwise.store.layers import Found
from inkwise.store.page import Edit, PageState

MAX_TABLE_STROKES = 5000
CONFIDENCE_DRIFT = 0.05  # a figure whose confidence moved less is no news
JOINED = 0.5  # the mean logit above which units are in one figure
TABLE, PICTURE = map(FIGURE_NAMES.index, ("table", "picture"))
TABLE_ODDS = 0.15  # against the likeliest kind, from which a grid makes a figure a table


@dataclass(frozen=True, slots=True)
class Figures:
    structure: Structure

    def __call__(self, page: PageState, edit: Edit) -> None:
        figures, structure, edited = page.figures, self.structure, edit.edited
        if not page.objects.first_of and not figures.first_of and not page.corrections.tied("figure"):
            return
        seeds = edited | page.objects.changed() | page.lines.redone
        seeds |= structure.reached(seeds, "figure", flag="figure")
        cut = figures.first_of.keys() & edited
        loosened = figures.first_of.keys() & page.network.partners("figure", cut) if cut else set()
        region, parts = regroup(_Level(page, structure), page.graph, seeds, loosened)
        in_tables = {key for old in figures.holding(region) if old.rows for key in old.strokes}
        named = [self._named(page, figure) for figure in figures.regroup(region, parts)]
        for _, table in named:
            in_tables.difference_update(
                key for cell in (table.cells.values() if table else ()) for key in cell
            )
        if freed := page.text_among(in_tables):
            redo_lines(page, structure, freed)
            page.lines.revise([replace(line, cell=None) for line in page.lines.holding(freed) if line.cell])
            # A line that a rule no longer cuts may reach out of its figure.
            region = page.figures.widen(page.lines.widen(freed))
            parts = _Level(page, structure).whole_groups(figures.parts_holding(region))
            named = [(figure, table) for figure, table in named if figure.strokes[0] not in region]
            named += [self._named(page, figure) for figure in figures.regroup(region, parts)]
        figures.revise([figure for figure, _ in named])
        for _, table in named:
            if table:
                self._fill(page, table)

    def _named(self, page: PageState, figure: Found) -> tuple[Found, Table | None]:
        """The figure with its kind, and its grid if it is a table."""
        sample = thinned(figure.strokes)
        is_drawn = np.array([page.kinds[key] == "drawing" for key in sample])
        weights = np.sqrt(page.outlines.sizes.take(sample) + 1e-100) * (is_drawn + 0.05)
        chances = weights @ probability(self.structure.logits(FIGURE_NAMES, sample)) + 1e-100
        if all(group.category != "thing" for group in page.objects.holding(sample)):
            chances[PICTURE] = 0  # shapes and connectors alone
        given = page.corrections.given("figure", figure.strokes).get("name")
        table = None
        may_be_table = given == "table" if given else chances[TABLE] >= TABLE_ODDS * chances.max()
        if may_be_table and len(figure.strokes) <= MAX_TABLE_STROKES:
            written = page.text_among(figure.strokes)
            drawn = [key for key in figure.strokes if key not in written]
            table = find_table(page.outlines, drawn, sorted(written))
        if table is None:
            chances[TABLE] = 0
        best = TABLE if table else int(chances.argmax())
        name, confidence = FIGURE_NAMES[best], round(float(chances[best] / chances.sum()), 3)
        if name == figure.name and abs(confidence - (figure.confidence or 0)) < CONFIDENCE_DRIFT:
            confidence = figure.confidence or confidence
        rows, columns = (table.rows, table.columns) if table else (None, None)
        return replace(figure, name=name, confidence=confidence, rows=rows, columns=columns), table

    def _fill(self, page: PageState, table: Table) -> None:
        """Cuts the table's lines at the borders of its cells, and gives each its cell."""
        cell_of = {key: cell for cell, strokes in table.cells.items() for key in strokes}
        parts: list[Part] = []
        for strokes in table.cells.values():
            parts += [strokes] if table.is_one_line(strokes) else self.structure.group("line", set(strokes))
        # A line outside the grid, such as a title, keeps what the cells leave of it.
        for line in page.lines.parts_holding(cell_of):
            parts += filter(None, [tuple(key for key in line if key not in cell_of)])
        store_lines(page, self.structure, page.lines.widen(set(cell_of)), parts)
        page.lines.revise(
            [replace(line, cell=cell_of.get(line.strokes[0])) for line in page.lines.holding(cell_of)]
        )


@dataclass(frozen=True, slots=True)
class _Level:
    page: PageState
    structure: Structure

    def parts_holding(self, strokes: set[int]) -> list[Part]:
        return self.page.figures.parts_holding(strokes)

    def whole_units(self, strokes: set[int]) -> set[int]:
        return self.page.objects.widen(self.page.lines.widen(self.structure.widen(strokes)))

    def find_parts(self, region: set[int]) -> list[Part]:
        alive = self.page.strokes.keys() & region
        inside = self.structure.where("figure", alive)
        return self.whole_groups(self.structure.group("figure", inside, JOINED))

    def whole_groups(self, parts: list[Part]) -> list[Part]:
        """Each line and object goes with most of its strokes. A figure needs drawing that is no mark."""
        page, figure_of = self.page, {key: number for number, part in enumerate(parts) for key in part}
        members: dict[int | None, list[Found]] = defaultdict(list)
        for group in (*page.objects.holding(figure_of), *page.lines.holding(figure_of)):
            members[Counter(map(figure_of.get, thinned(group.strokes))).most_common(1)[0][0]].append(group)
        return [
            tuple(sorted(key for group in groups for key in group.strokes))
            for number, groups in members.items()
            if number is not None and any(group.category not in (None, "mark") for group in groups)
        ]
