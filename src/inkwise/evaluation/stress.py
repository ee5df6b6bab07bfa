"""Changes to a page that should hardly change its result."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np

from inkwise.evaluation.measures import Result
from inkwise.ink import Page, Points, Stroke

# The changed strokes in their new order, each under its index on the page.
Stressed: TypeAlias = dict[int, Stroke]

_COS, _SIN = math.cos(math.radians(10)), math.sin(math.radians(10))


def _transformed(page: Page, matrix: Points, shift: tuple[float, float] = (0, 0)) -> Stressed:
    return {
        n: replace(stroke, points=stroke.points @ matrix + shift) for n, stroke in enumerate(page.strokes)
    }


def _reordered(page: Page, order: Sequence[int]) -> Stressed:
    # The clock would give the old order away.
    return {n: replace(page.strokes[n], t=None) for n in order}


def _thinned(stroke: Stroke) -> Stroke:
    t, pressure = (None if values is None else values[::2] for values in (stroke.t, stroke.pressure))
    return replace(stroke, points=stroke.points[::2], t=t, pressure=pressure)


def _last_strokes_put_off(page: Page) -> Stressed:
    late = {max(group["strokes"], default=-1) for group in page.groups if group["type"] == "object"}
    return _reordered(page, sorted(range(len(page.strokes)), key=late.__contains__))


STRESSES: dict[str, Callable[[Page], Stressed]] = {
    "shift": lambda page: _transformed(page, np.eye(2), (12345.678, -9876.543)),
    "shrink": lambda page: _transformed(page, np.eye(2) * 0.01),
    "enlarge": lambda page: _transformed(page, np.eye(2) * 100),
    "no-time": lambda page: _reordered(page, range(len(page.strokes))),
    "thin": lambda page: dict(enumerate(map(_thinned, page.strokes))),
    "tilt": lambda page: _transformed(page, np.array([[_COS, _SIN], [-_SIN, _COS]])),
    "shuffle": lambda page: _reordered(
        page, np.random.default_rng(0).permutation(len(page.strokes)).tolist()
    ),
    "put-off": _last_strokes_put_off,
}


def in_page_order(result: Result, order: Sequence[int]) -> dict[str, Any]:
    """The kinds and groups of a result for the strokes `order`, told in the page's own indices."""
    kinds = [kind for _, kind in sorted(zip(order, result["kinds"], strict=True))]
    groups = [{**group, "strokes": [order[n] for n in group["strokes"]]} for group in result["groups"]]
    return {"kinds": kinds, "groups": groups}
