"""Hits as pictures: a sheet of them alone, or a web page of each in its surroundings."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from inkwise import render
from inkwise.ink import Box, Page, Stroke, TypedText, union_box
from inkwise.render.colours import mixed
from inkwise.render.picture import Picture, Rectangle, legible_scale
from inkwise.render.report import page_head
from inkwise.render.svg import encode_svg, escape
from inkwise.search.hits import Hit
from inkwise.search.query import NEARLY, likeness
from inkwise.stages.reading.folding import fold

ENDINGS = (*render.SUFFIXES, ".html")
MOST_HITS = 100
LINE_TILE = 2 * render.TILE
SURROUNDINGS = (
    360,
    110,
)  # pixels to each side of a hit, and above and below it, where handwriting is legible
HIGHLIGHT = "#ffd43b"


def encode_hits(hits: Sequence[Hit], ending: str, title: str = "Hits") -> bytes:
    """The first hits as a file with one of ENDINGS. Their notes files are read again, but not analysed."""
    hits = hits[:MOST_HITS]
    if ending.lower() != ".html":
        tiles = _pictures(hits, _alone)
        captions = [f"{_what(hit)}\n{hit.place}" for hit in hits]
        has_lines = any(picture.frame.size[0] > render.TILE for picture in tiles)
        columns = min(len(tiles), 3) if has_lines else None
        return render.encode(render.sheet(list(zip(tiles, captions, strict=True)), columns), ending)
    sections = [
        f"<section><h2>{escape(_what(hit))}</h2><p>{escape(hit.place)}</p>\n{encode_svg(picture)}</section>\n"
        for hit, picture in zip(hits, _pictures(hits, _in_surroundings), strict=True)
    ]
    return f"{page_head(title)}{''.join(sections)}</html>\n".encode()


def _what(hit: Hit) -> str:
    return f"{hit.probability:.0%} {hit.description(70)}"


def _pictures(hits: Sequence[Hit], draw: Callable[[Hit, Page], Picture]) -> list[Picture]:
    """Holds one file at a time."""
    by_file = defaultdict(list)
    for n, hit in enumerate(hits):
        by_file[hit.source.path].append(n)
    pictures: dict[int, Picture] = {}
    for numbers in by_file.values():
        pages = {page.number: page for page in hits[numbers[0]].source.pages()}
        pictures |= {n: draw(hits[n], pages[hits[n].page]) for n in numbers}
    return [pictures[n] for n in range(len(hits))]


def _alone(hit: Hit, page: Page) -> Picture:
    item, paper = hit.item, render.paper_of(page)
    x0, y0, x1, y1 = item.box
    if item.type == "typed":
        text = hit.excerpt(70)
        row = TypedText(text, (0, 0, LINE_TILE, 22), min(18, 1.7 * LINE_TILE / max(len(text), 1)))
        return render.crop([], row.box, side=LINE_TILE, insets=[row], paper=paper)
    # A short line is not blown up to the width of a long one.
    side = min(LINE_TILE, 32 + round(48 * (x1 - x0) / (y1 - y0 or 1))) if item.type == "line" else 0
    strokes = [replace(page.strokes[n], width=None) for n in item.strokes + item.marked]
    picture = render.crop(strokes, side=max(side, 80) if side else render.TILE, paper=paper)
    return _highlighted(picture, _matching_words(hit))


def _in_surroundings(hit: Hit, page: Page) -> Picture:
    x0, y0, x1, y1 = hit.item.box
    scale = legible_scale(page.strokes) or render.TILE / (max(x1 - x0, y1 - y0) or 1)
    across, down = (pixels / scale for pixels in SURROUNDINGS)
    whole = union_box([hit.item.box, *(stroke.box for stroke in page.strokes)])
    box = (
        max(x0 - across, whole[0]),
        max(y0 - down, whole[1]),
        min(x1 + across, whole[2]),
        min(y1 + down, whole[3]),
    )
    strokes: list[Stroke] = [stroke for stroke in page.strokes if _overlap(stroke.box, box)]
    insets = [inset for inset in page.insets if _overlap(inset.box, box)]
    side = round(min(max(box[2] - box[0], box[3] - box[1]) * scale * 1.2, 1100)) + 40
    picture = render.crop(
        strokes, box, side=side, insets=insets, paper=render.paper_of(page), backdrop=page.backdrop
    )
    return _highlighted(picture, _matching_words(hit) or [hit.item.box])


def _overlap(a: Box, b: Box) -> bool:
    return a[0] <= b[2] and b[0] <= a[2] and a[1] <= b[3] and b[1] <= a[3]


def _matching_words(hit: Hit) -> list[Box]:
    """For each word of the query, the words of the line that were read most like it."""
    boxes = []
    for wanted in " ".join(hit.terms).split():
        alike = [(likeness(fold(text), wanted), box) for text, box in hit.item.words]
        boxes += [box for value, box in alike if value >= max(NEARLY, max(alike)[0])]
    return boxes


def _highlighted(picture: Picture, boxes: Sequence[Box]) -> Picture:
    """The fill goes under everything, and the outline over any picture that lies under the ink."""
    corners = [picture.frame.apply([box[:2], box[2:]]).ravel().tolist() for box in boxes]
    places = [(x0 - 4, y0 - 4, x1 + 4, y1 + 4) for x0, y0, x1, y1 in corners]
    fills = [Rectangle(box, fill=mixed(picture.background, HIGHLIGHT, 0.3)) for box in places]
    outlines = [Rectangle(box, "#f59f00") for box in places]
    return replace(picture, items=[*fills, *picture.items, *outlines])
