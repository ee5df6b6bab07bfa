"""Cuts an endless canvas into the pages that Rnote prints: those of a grid that hold anything, row by row."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

import numpy as np
from numpy.typing import NDArray

from inkwise.errors import InkError
from inkwise.formats.faults import check_limit
from inkwise.ink import Box, Page

MAX_PAGES = 100_000

_OVERHANG = 1 / 3  # of a page, by which ink that belongs together may reach into the next


def printed_pages(
    canvas: Page, size: tuple[float, float], content: Sequence[Box], bounds: Box | None
) -> Iterator[Page]:
    """Each page, with its ink placed from its own corner. `content` has the box of all that is printed."""
    if not (np.isfinite(size).all() and min(size) > 0):
        raise InkError("its pages have no size")
    limits = np.reshape(bounds or (-np.inf, -np.inf, np.inf, np.inf), (2, 2)) / size

    def cells(points: NDArray[np.float64]) -> NDArray[np.int64]:
        """The row and column of each point's page. Ink beyond the document goes to the nearest."""
        found = np.floor(points / size).clip(np.floor(limits[0] + 1e-4), np.ceil(limits[1] - 1e-4) - 1)
        return found[..., ::-1].astype(np.int64)

    printed: set[tuple[int, ...]] = set()
    for (top, left), (bottom, right) in cells(np.reshape(content, (-1, 2, 2))).tolist():
        check_limit(max(len(printed), (bottom - top + 1) * (right - left + 1)), MAX_PAGES, "pages a file")
        printed.update(product(range(top, bottom + 1), range(left, right + 1)))
    boxes = np.reshape([stroke.box for stroke in canvas.strokes], (-1, 2, 2))
    places = list(map(tuple, cells(boxes.mean(axis=1)).tolist()))
    if len(printed) > 1 and len(boxes):
        together = map(tuple, cells(_middles(boxes, np.array(size))).tolist())
        places = [place if place in printed else own for place, own in zip(together, places, strict=True)]
    held: dict[tuple[int, ...], list[int]] = {place: [] for place in sorted(printed) or [(0, 0)]}
    for index, place in enumerate(places):
        held[place].append(index)
    spans = cells(np.reshape([inset.box for inset in canvas.insets], (-1, 2, 2)))
    for place, indices in held.items():
        x, y = place[1] * size[0], place[0] * size[1]
        strokes = [replace(s, points=s.points - (x, y)) for s in (canvas.strokes[n] for n in indices)]
        insets = []
        for index in np.flatnonzero(((spans[:, 0] <= place) & (spans[:, 1] >= place)).all(axis=1)).tolist():
            x0, y0, x1, y1 = canvas.insets[index].box
            insets.append(replace(canvas.insets[index], box=(x0 - x, y0 - y, x1 - x, y1 - y)))
        yield Page(strokes, size=size, insets=insets, paper=canvas.paper)


def _middles(boxes: NDArray[np.float64], size: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each stroke, the middle of the line or figure that it is in, so that a page's edge cuts none."""
    import shapely

    middles = boxes.mean(axis=1)
    letter = float(np.median((boxes[:, 1] - boxes[:, 0]).max(axis=1))) or 1
    # Lines of writing first, by a band through each stroke; then whatever touches, where that fits too.
    bands = np.stack((boxes[:, :, 0], middles[:, [1, 1]]), axis=2)
    points = shapely.points(middles)
    for extents, gap in ((bands, (1.5, 0.4)), (boxes, (1.5, 0.2))):
        reach = letter * np.array(gap)
        areas = shapely.box(*(extents[:, 0] - reach).T, *(extents[:, 1] + reach).T)
        clusters = shapely.get_parts(shapely.union_all(areas))
        corners = shapely.bounds(clusters).reshape(-1, 2, 2)
        centres = corners.mean(axis=1)
        page_middles = (np.floor(centres / size) + 0.5) * size
        fits = (np.abs(corners - page_middles[:, None]) <= (0.5 + _OVERHANG) * size).all(axis=(1, 2))
        cluster, stroke = shapely.STRtree(points).query(clusters[fits], "intersects")
        middles[stroke] = centres[fits][cluster]
    return np.asarray(middles, dtype=np.float64)
