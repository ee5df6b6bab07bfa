"""What lies under a point, or inside a lasso."""

import numpy as np
import shapely
from numpy.typing import ArrayLike

from inkwise.analysis import GROUP_TYPES
from inkwise.geometry.gaps import point_gap
from inkwise.ink import diagonal
from inkwise.store.layers import Found
from inkwise.store.page import PageState

REACH = 0.25  # of the page's median stroke: how far a point may miss by default


def groups_at(page: PageState, x: float, y: float, reach: float | None) -> list[Found]:
    """Smallest first. The box of a connector or mark is mostly empty, so only its ink counts."""
    if reach is None:
        sizes = page.outlines.sizes[page.graph.keys]
        reach = REACH * float(np.median(sizes)) if len(sizes) else 0.0
    found = []
    for layer in page.layers.values():
        for group in layer:
            x0, y0, x1, y1 = group.box
            if x0 - reach <= x <= x1 + reach and y0 - reach <= y <= y1 + reach:
                found.append((group, _gap(page, group, x, y)))
    # Near misses count only where nothing of their type is hit.
    hit = {group.type for group, gap in found if gap == 0}
    groups = [
        group
        for group, gap in found
        if gap == 0 or (gap <= reach and (group.type not in hit or _is_thin(group)))
    ]
    return sorted(groups, key=lambda group: (diagonal(group.box), list(GROUP_TYPES).index(group.type)))


def strokes_within(page: PageState, polygon: ArrayLike) -> list[int]:
    """The strokes with over half of their length inside. The lasso may be open, and may cross itself."""
    corners = np.asarray(polygon)
    if len(corners) < 3:
        return []
    lasso = shapely.make_valid(shapely.Polygon(corners), method="structure", keep_collapsed=False)
    keys = page.graph.keys
    boxes = page.outlines.boxes[keys]
    keys = keys[((boxes[:, :2] <= corners.max(axis=0)) & (boxes[:, 2:] >= corners.min(axis=0))).all(axis=1)]
    samples = page.outlines.samples[keys]
    shapely.prepare(lasso)
    inside = shapely.intersects_xy(lasso, samples[..., 0], samples[..., 1])
    taken: list[int] = keys[inside.mean(axis=1) > 0.5].tolist()
    return taken


def _is_thin(group: Found) -> bool:
    return group.category in ("connector", "mark")


def _gap(page: PageState, group: Found, x: float, y: float) -> float:
    if _is_thin(group):
        return point_gap(page.outlines.samples.take(group.strokes, axis=0), 0, len(group.strokes), x, y)
    x0, y0, x1, y1 = group.box
    return max(x0 - x, x - x1, y0 - y, y - y1, 0)
