"""A PDF of the ink as vectors, with an invisible word under each written one."""

from collections.abc import Sequence

from inkwise import render
from inkwise.analysis import Analysis
from inkwise.formats.searchable.document import Document
from inkwise.formats.searchable.overlay import add_words
from inkwise.formats.searchable.placing import placed_words
from inkwise.ink import Box, Page, union_box
from inkwise.render.picture import Frame, legible_scale
from inkwise.render.tiles import MARGIN

__all__ = ["add_words", "export"]

A4 = (595.0, 842.0)
LONGEST_SIDE = 7900  # points; viewers refuse pages over 14,400
PAPER_SIDES = (200, 1500)  # a page whose longer side lies between these is taken to be measured in points
PIXELS_A_POINT = 2  # of the picture that is drawn, which sets the thinnest pen


def export(analyses: Sequence[Analysis]) -> bytes:
    """A page for each analysis, which must have been read."""
    document = Document()
    for analysis in analyses:
        page = analysis.page
        box, scale = _sheet(page)
        size = ((box[2] - box[0]) * scale, (box[3] - box[1]) * scale)
        side, paper = round(max(size) * PIXELS_A_POINT) + 2 * MARGIN, render.paper_of(page)
        picture = render.crop(
            page.strokes, box, side=side, insets=page.insets, paper=paper, backdrop=page.backdrop
        )
        words = placed_words(analysis, Frame((1, 1), box[:2], scale))
        document.add_page(size, words, picture, scale / picture.frame.scale)
    if not analyses:
        document.add_page(A4, [])
    return document.encoded()


def _sheet(page: Page) -> tuple[Box, float]:
    """What to print, which takes in any ink beyond the page's edge, and the points to a unit."""
    boxes = [each.box for each in (*page.strokes, *page.insets)]
    paper = [(0.0, 0.0, *(page.size or A4))] if page.size or not boxes else []
    x0, y0, x1, y1 = union_box(boxes + paper)
    longest = max(x1 - x0, y1 - y0) or 1.0
    is_in_points = paper and PAPER_SIDES[0] <= max(paper[0]) <= PAPER_SIDES[1]
    scale = 1.0 if is_in_points else 0.7 * legible_scale(page.strokes) or A4[1] / longest
    scale = min(scale, LONGEST_SIDE / longest)
    pad = 0 if paper == [(x0, y0, x1, y1)] else 24 / scale
    return (x0 - pad, y0 - pad, x1 + pad, y1 + pad), scale
