"""Lines, as the structure network gathers units, with their roles; and their words."""

from dataclasses import dataclass, replace

from inkwise.analysis import ROLES, Role
from inkwise.geometry.arrays import as_keys
from inkwise.graph.clustering import Part
from inkwise.graph.network import probability
from inkwise.graph.outlines import Outlines
from inkwise.graph.regions import thinned
from inkwise.stages.structure.review import Structure
from inkwise.stages.text.baselines import baseline
from inkwise.store.page import Edit, PageState


@dataclass(frozen=True, slots=True)
class Lines:
    structure: Structure

    def __call__(self, page: PageState, edit: Edit) -> None:
        """Redoes the lines that an edit reaches."""
        edited = edit.edited
        if not page.lines.first_of and not page.text_among(edited):
            return
        moved = self.structure.reached(edited, "line") | page.network.links_changed("word")
        moved |= self.structure.turned(ROLES)
        redo_lines(page, self.structure, edited | page.text_among(moved))


def redo_lines(page: PageState, structure: Structure, strokes: set[int]) -> None:
    # A table's cells may cut a unit, and the user's ties may join several.
    region = page.lines.widen(structure.widen(page.lines.widen(strokes)))
    store_lines(page, structure, region, structure.group("line", page.text_among(region)))


def store_lines(page: PageState, structure: Structure, region: set[int], parts: list[Part]) -> None:
    """Puts the parts, with their baselines and roles, in the place of the lines that hold the region."""
    revised = []
    for line in page.lines.regroup(region, parts):
        role = _role(line.strokes, structure, page.outlines)
        if line.baseline is None or role != line.role:
            base = line.baseline or baseline(line.strokes, line.box, page.outlines)
            revised.append(replace(line, baseline=base, role=role))
    page.lines.revise(revised)


def _role(part: Part, structure: Structure, outlines: Outlines) -> Role | None:
    """An item is told by how it starts, and the other roles by the whole line."""
    chances = probability(structure.logits(ROLES, part))
    heading, _, formula = chances.mean(axis=0).tolist()
    item = chances[outlines.boxes[:, 0].take(thinned(part)).argmin(), ROLES.index("item")]
    return "formula" if formula > 0.5 else "heading" if heading > 0.5 else "item" if item > 0.5 else None


def update_words(page: PageState, edit: Edit) -> None:
    """Cuts the lines that were redone into words. A line that was read keeps the reader's words."""
    region, parts, edited = set(page.lines.redone), [], edit.edited
    for line in page.lines.holding(page.lines.redone):
        if line.text is not None and page.lines.existed(line) and edited.isdisjoint(line.strokes):
            region.difference_update(line.strokes)
        else:
            parts.append(line.strokes)
    keys = as_keys([key for part in parts for key in part])
    page.words.regroup(region, page.network.cluster("word", keys, within=parts) if parts else [])
