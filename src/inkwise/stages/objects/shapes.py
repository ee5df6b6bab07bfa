"""`fit_shape`: the clean shape, line or arrow that some strokes stand for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from inkwise.errors import InkError
from inkwise.geometry.polylines import as_path
from inkwise.ink import Points, StrokeLike, as_stroke
from inkwise.knowledge.aliases import canonical
from inkwise.stages.objects.fitting import outlines
from inkwise.stages.objects.fitting.connectors import fit_connector
from inkwise.stages.objects.fitting.plane import Fit, Path, even, length

CLOSED_NAMES = outlines.NAMES
OPEN_NAMES = ("line", "polyline", "arc", "arrow")
MAX_STROKES = 40  # more are no shape
MAX_POINTS = 400  # of a stroke; a denser one is thinned
# The errors up to which ink alone says that it is a shape.
CLOSED_LIMIT = 0.12
OPEN_LIMITS = {"line": 0.025, "arc": 0.016, "polyline": 0.008, "arrow": 0.03}
MAX_BENDING = 5.0  # radians, along an arrow
MAX_SIDES = 5  # of a polyline
MAX_WINDING = 3.0  # the length of a line or an arrow, over the diagonal of its box


@dataclass(frozen=True, slots=True)
class Shape:
    """A clean form. `geometry["points"]` traces it, in the units of the ink."""

    name: str
    geometry: dict[str, Any]
    confidence: float

    def to_dict(self) -> dict[str, Any]:
        return {"name": self.name, "geometry": self.geometry, "confidence": self.confidence}


def fit_shape(strokes: Iterable[StrokeLike], name: str | None = None) -> Shape | None:
    """The shape that the strokes make together, from them alone, or None if they make none.

    With a `name`, it is the nearest shape of that kind however rough the ink is, and None only where the ink
    has no room for it. Raises InkError for a bad stroke, or a name that is no shape's.
    """
    if name is not None and (name := canonical(name).casefold()) not in (*CLOSED_NAMES, *OPEN_NAMES):
        raise InkError(f"{name!r} is no shape; the shapes are {', '.join((*CLOSED_NAMES, *OPEN_NAMES))}")
    paths = as_paths([as_stroke(stroke, number).points for number, stroke in enumerate(strokes)])
    fit = fit_named(paths, name) if name else fit_alone(paths)
    return Shape(fit.name, fit.geometry, confidence_in(fit)) if fit else None


def as_paths(lines: Sequence[Points]) -> list[Path]:
    paths = [as_path(line) for line in lines]
    return [
        path if 2 <= len(path) <= MAX_POINTS else even(path, min(2 * len(path), MAX_POINTS)) for path in paths
    ]


def fit_alone(paths: Sequence[Path]) -> Fit | None:
    if not 0 < len(paths) <= MAX_STROKES or not any(map(length, paths)):
        return None
    outline = outlines.fit_outline(paths)
    if outline and outline.error < CLOSED_LIMIT:
        return outline
    ink = np.concatenate(paths)
    if sum(map(length, paths)) > MAX_WINDING * abs(complex(np.ptp(ink.real), np.ptp(ink.imag))):
        return None
    connector = fit_connector(paths)
    return connector if is_plain_connector(connector) else None


def is_plain_connector(fit: Fit) -> bool:
    """Whether the ink alone says that it is a line or an arrow, whatever stands round it."""
    if fit.error >= OPEN_LIMITS.get(fit.name, 0) or "branches" in fit.geometry:
        return False
    path = as_path(np.array(fit.geometry["points"]))
    openness = abs(path[-1] - path[0]) / (length(path) + 1e-200)
    if fit.name == "polyline":
        return len(path) <= MAX_SIDES + 1 and bool(openness > 0.2)
    if fit.name == "arrow":
        bends = np.angle(np.diff(path)[1:] * np.diff(path)[:-1].conj())
        return bool(openness > 0.35 and np.abs(bends).sum() < MAX_BENDING)
    return True


def fit_named(paths: Sequence[Path], name: str) -> Fit | None:
    if not any(map(length, paths)):
        return None
    if name in CLOSED_NAMES:
        return outlines.fit_outline(paths, name)
    longest = np.sort(np.argsort([-length(path) for path in paths])[:MAX_STROKES])
    return fit_connector([paths[number] for number in longest], name)


def confidence_in(fit: Fit) -> float:
    """1 for a perfect fit, and a half at the limit."""
    limit = CLOSED_LIMIT if fit.name in CLOSED_NAMES else OPEN_LIMITS.get(fit.name, OPEN_LIMITS["line"])
    return round(1 / (1 + (fit.error / limit) ** 4), 3)
