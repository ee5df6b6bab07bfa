"""The picture sheet of the pages that scored worst."""

from bisect import insort
from dataclasses import replace

from inkwise.errors import InkError
from inkwise.evaluation.measures import Result, comparable_groups
from inkwise.evaluation.score import MEASURES, Score
from inkwise.evaluation.sets import Case
from inkwise.ink import Page
from inkwise.render import Picture, overview, sheet
from inkwise.render.picture import Item, Lines, Rectangle, box_around

SIDE = 640
WRONG_KIND = "#ffe066"
MISSED_GROUP = "#ff8787"
_GROUP_MEASURES = {"exact_objects": "object", "exact_lines": "line", "exact_words": "word"}
_GROUP_MEASURES |= {"pooled_lines": "line", "marks": "object"}
_GROUP_MEASURES |= dict.fromkeys(("figure_recall", "figure_precision", "tables"), "figure")


class WorstPages:
    """Keeps the pages that are lowest on one measure or, by default, on the mean of their main ones."""

    def __init__(self, count: int, measure: str | None = None) -> None:
        if measure is not None and measure not in MEASURES:
            raise InkError(f"there is no measure {measure!r}; the choices are {', '.join(MEASURES)}")
        self._count, self._measure = count, measure
        self._kept: list[tuple[float, Case, Result, dict[str, float]]] = []

    def add(self, case: Case, result: Result, score: Score) -> None:
        if self._measure:
            values = {name: value for name, value in score.measures.items() if name == self._measure}
        else:
            values = score.headline
        if values:
            insort(
                self._kept, (sum(values.values()) / len(values), case, result, values), key=lambda row: row[0]
            )
            del self._kept[self._count :]

    def sheet(self) -> Picture:
        """Strokes of the wrong kind are highlighted, and true groups not found exactly are boxed."""
        if not self._kept:
            raise InkError(f"no page has the labels that {self._measure or 'a main measure'} needs")
        tiles = []
        for _, case, result, values in self._kept:
            page = case.page
            types = {_GROUP_MEASURES[name] for name in values if name in _GROUP_MEASURES}
            picture = overview(page.strokes, result, SIDE)
            picture = replace(picture, items=[*_faults(page, result, types, picture), *picture.items])
            figures = ", ".join(f"{name} {value:.2f}" for name, value in values.items())
            name = page.meta.get("id") or page.source
            tiles.append((picture, f"{case.set}, page {page.number}: {name}\n{figures}"))
        return sheet(tiles, min(len(tiles), 3))


def _faults(page: Page, result: Result, types: set[str], picture: Picture) -> list[Item]:
    lines = picture.frame.lines(page.strokes)
    kinds = zip(lines, page.kinds or (), result.get("kinds") or (), strict=False)
    items: list[Item] = [
        Lines([line for line, true, found in kinds if true and true != found], WRONG_KIND, 8)
    ]
    for group_type in sorted(types):
        true_groups, found_groups = comparable_groups(page, result, group_type)
        for members in set(true_groups.values()) - set(found_groups.values()):
            items.append(Rectangle(box_around([lines[n] for n in members], 3), MISSED_GROUP))
    return items
