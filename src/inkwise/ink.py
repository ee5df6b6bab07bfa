"""The input: strokes, pages and documents."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from inkwise.errors import InkError

Kind: TypeAlias = Literal["text", "drawing"]
Points: TypeAlias = NDArray[np.float64]
Box: TypeAlias = tuple[float, float, float, float]

KINDS: tuple[Kind, Kind] = ("text", "drawing")
MAX_COORDINATE = 1e15
MAX_PAGE_STROKES = 500_000


@dataclass(frozen=True, slots=True, eq=False)
class Stroke:
    """One trace from pen down to pen up. Raises InkError unless its points are finite (x, y) rows."""

    points: Points  # y runs down
    t: NDArray[np.float64] | None = None  # milliseconds, one a point
    pressure: NDArray[np.float64] | None = None  # 0 to 1, one a point
    width: float | None = None  # in the page's units
    colour: str | None = None  # #rrggbb
    is_shape: bool = False  # made with an app's shape tool, so certainly drawing
    element: Any = None  # the reader's reference to the element in the source file

    def __post_init__(self) -> None:
        points = _numbers(self.points)
        if points.size == 0:
            raise InkError("it has no points")
        if points.ndim != 2 or points.shape[1] != 2:
            raise InkError(f"points must be rows of (x, y) or (x, y, t), not of shape {points.shape}")
        if not np.abs(points).max() <= MAX_COORDINATE:
            row = int(np.argmin((np.abs(points) <= MAX_COORDINATE).all(axis=1)))
            x, y = points[row]
            raise InkError(
                f"point {row} is ({x}, {y}); x and y must be finite and within ±{MAX_COORDINATE:g}"
            )
        object.__setattr__(self, "points", points)
        for name in ("t", "pressure"):
            if (given := getattr(self, name)) is not None:
                values = _numbers(given)
                if values.shape != (len(points),) or not np.isfinite(values).all():
                    raise InkError(f"{name} must hold one finite number for each of the {len(points)} points")
                object.__setattr__(self, name, values)

    @property
    def box(self) -> Box:
        x0, y0 = self.points.min(axis=0).tolist()
        x1, y1 = self.points.max(axis=0).tolist()
        return x0, y0, x1, y1


StrokeLike: TypeAlias = Stroke | ArrayLike


@dataclass(frozen=True, slots=True)
class TypedText:
    """Keyboard text beside the ink. It is not analysed, but a cropped figure shows it."""

    text: str
    box: Box
    size: float  # of the font, in the page's units
    colour: str | None = None


@dataclass(frozen=True, slots=True)
class Picture:
    """An embedded image beside the ink. It is not analysed, but a cropped figure shows it."""

    data: bytes = field(repr=False)  # as the file holds it, usually PNG or JPEG
    box: Box


class Backdrop(Protocol):
    """The printed page under the ink, with its text. A cropped figure shows it in place of the insets."""

    def picture(self, box: Box, scale: float) -> Picture:
        """That part of the page without its ink, at `scale` pixels to the unit."""


@dataclass(frozen=True, slots=True)
class Correction:
    """What a user has said of some of a page's strokes: their kind, or that they are one group."""

    strokes: tuple[int, ...]
    kind: Kind | None = None
    type: str | None = None  # of the group: word, line, block, object or figure
    name: str | None = None  # of an object, or a figure's kind
    text: str | None = None  # of a line
    role: str | None = None  # of a line: heading, item, formula or plain
    cell: tuple[int, int] | None = None  # of a line in a table
    rows: int | None = None  # of a table
    columns: int | None = None


@dataclass(slots=True, eq=False)
class Page:
    """Strokes in drawing order, with the true labels if the file has them."""

    strokes: Sequence[Stroke]
    source: str | None = None
    number: int = 1
    size: tuple[float, float] | None = None
    kinds: Sequence[Kind | None] | None = None
    groups: Sequence[dict[str, Any]] = ()  # as the page format has them
    meta: dict[str, Any] = field(default_factory=dict)  # id, writer, split and other fields of the page
    insets: Sequence[TypedText | Picture] = ()
    paper: str | None = None  # the sheet's #rrggbb
    corrections: Sequence[Correction] = ()  # which `analyze` honours, unlike the labels
    backdrop: Backdrop | None = None


@dataclass(slots=True, eq=False)
class Document:
    """The pages of one file."""

    pages: Sequence[Page]
    source: str | None = None
    format: str | None = None
    passed_over: str | None = None  # one line on the damaged parts that were left out: how many, and where


def as_stroke(stroke: StrokeLike, name: object) -> Stroke:
    """Returns a checked Stroke from (x, y) or (x, y, t) rows, or raises an InkError that names it."""
    if isinstance(stroke, Stroke):
        return stroke
    try:
        rows = _numbers(stroke)
        if rows.ndim == 2 and rows.shape[1] == 3:
            return Stroke(rows[:, :2], t=rows[:, 2])
        return Stroke(rows)
    except InkError as error:
        raise InkError(f"stroke {name!r}: {error}") from None


def diagonal(box: Box) -> float:
    return math.hypot(box[2] - box[0], box[3] - box[1])


def union_box(boxes: Iterable[Box]) -> Box:
    x0, y0, x1, y1 = zip(*boxes, strict=True)
    return min(x0), min(y0), max(x1), max(y1)


def background_for(colours: Sequence[str]) -> str:
    """White, unless most of these #rrggbb are light: ink from an app's dark theme would vanish on it."""
    light = sum(min(bytes.fromhex(colour[1:])) > 200 for colour in colours)
    return "#202020" if 2 * light > len(colours) else "#ffffff"


def _numbers(values: ArrayLike) -> NDArray[np.float64]:
    # A read-only copy, so that a caller who reuses a buffer cannot change ink that was already analysed.
    try:
        array = np.array(values, dtype=np.float64, order="C")
    except (TypeError, ValueError, OverflowError):
        raise InkError("points must be rows of numbers, all of the same length") from None
    array.flags.writeable = False
    return array
