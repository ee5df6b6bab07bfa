"""Which of a page's ink may give way to a clean form, and to what."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path as FilePath
from statistics import mean, median
from typing import TypeAlias

import numpy as np
import shapely

from inkwise.analysis import Analysis, Group
from inkwise.formats.diagrams.frames import Frame, frame_of
from inkwise.formats.diagrams.layout import Layout
from inkwise.geometry.polylines import as_path
from inkwise.ink import Points, Stroke, TypedText, diagonal
from inkwise.stages.objects.fitting.outlines import fit_outline
from inkwise.stages.objects.fitting.plane import Path, as_rows, even, gaps_to, length
from inkwise.stages.objects.shapes import CLOSED_LIMIT
from inkwise.stages.objects.wiring import Landing, Stop, Wire

SMALLEST = 2.0  # letters; what is smaller and joins nothing may be a letter itself
RULED_POINTS = 5  # no hand draws a stroke of so few
# How far from the clean form a stroke may lie on average:
SHAPE_SLACK = 0.11  # of the shape's shorter side
PATH_SLACK = 0.03  # of the connector's size
STROKE_SLACK = 0.15  # and of its own size, unless it is a mere touch of the pen
HEAD_REACH = 1.4  # barbs: the ink this near a tip is its head, in whatever style
SPECK = 0.02  # of its object's size
INK_SHARES = (0.8, 1.6)  # of the clean form's length: less is dashed, and more is filled, doubled or ruled

End: TypeAlias = Stroke | TypedText | None  # a shape is known by its first stroke


@dataclass(frozen=True, slots=True)
class Link:
    """One path of a connector. Each pair is for its start and its end."""

    path: Path
    heads: tuple[Path | None, Path | None]  # barb, tip, barb
    is_curved: bool
    ends: tuple[End, End]

    @property
    def has_heads(self) -> tuple[bool, bool]:
        return self.heads[0] is not None, self.heads[1] is not None

    @property
    def line(self) -> Path:
        """With its heads, as a pen would draw it without lifting."""
        tail, head = ([] if each is None else [each] for each in self.heads)
        return np.concatenate([*tail, self.path, *head])


@dataclass(frozen=True, slots=True, eq=False)
class Form:
    """A clean shape, with a `frame`, or a clean connector, with `links`."""

    group: Group[int]
    ink: Sequence[Stroke]  # what it replaces
    frame: Frame | None = None
    links: Sequence[Link] = ()

    @property
    def lines(self) -> list[Points]:
        """As pen strokes, of which there are never more than of its ink."""
        assert self.group.geometry is not None
        return [as_rows(link.line) for link in self.links] or [np.array(self.group.geometry["points"])]

    @property
    def width(self) -> float | None:
        widths = [stroke.width for stroke in self.ink if stroke.width]
        return mean(widths) if widths else None

    @property
    def replacements(self) -> list[tuple[Stroke, Stroke | None]]:
        """Each rough stroke with the clean one that takes its place, if any does."""
        clean = (Stroke(line, None, None, self.width, self.ink[0].colour, True) for line in self.lines)
        return [(old, next(clean, None)) for old in self.ink]


@dataclass
class Job:
    """What a format's tidier is given. It notes the forms that are taken."""

    analyses: Sequence[Analysis]  # one for each page
    folder: FilePath | None = None  # where the file is going
    taken: list[Form] = field(default_factory=list)

    def take(self, page: int, may_go: Callable[[Sequence[Stroke]], bool] = bool) -> list[Form]:
        """The forms of that page, from 0, whose ink the format can give up. Shapes come first."""
        forms = [form for form in clean_forms(self.analyses[page]) if may_go(form.ink)]
        self.taken += forms
        return sorted(forms, key=lambda form: form.frame is None)


def clean_forms(analysis: Analysis) -> Iterator[Form]:
    """Those of the shapes and connectors that were drawn by hand, and of which nothing would be lost."""
    layout, strokes = Layout(analysis), analysis.page.strokes
    wires = defaultdict(list)
    for wire in layout.wires:
        wires[wire.owner].append(wire)
    letters = [stroke for stroke, kind in zip(strokes, analysis.kinds, strict=True) if kind == "text"]
    writing = shapely.STRtree([_as_line(stroke.points) for stroke in letters])
    smallest = SMALLEST * median(diagonal(stroke.box) for stroke in letters) if letters else 0
    pieces = Counter(stroke.element for stroke in strokes if stroke.element is not None)
    for index, group in enumerate(analysis.groups):
        if group.category not in ("shape", "connector") or not (group.geometry and group.name):
            continue
        ink = [strokes[number] for number in group.strokes]
        is_in_picture = group.parent is not None and analysis.groups[group.parent].name == "picture"
        is_joining = group.from_ is not None and group.to is not None
        if is_in_picture or (diagonal(group.box) < smallest and not is_joining) or not _is_by_hand(ink):
            continue
        if any(pieces[element] > count for element, count in Counter(s.element for s in ink).items()):
            continue  # the file's element holds other ink too
        if group.category == "shape":
            form = Form(group, ink, frame_of(group.name, group.geometry))
        else:
            form = Form(group, ink, links=[_link(wire, layout) for wire in wires[index]])
        # A free curve is a graph or a sketch, which is meant as it is.
        is_sketch = any(link.is_curved for link in form.links) and group.name == "line" and not is_joining
        is_plain = not is_sketch and len({stroke.colour for stroke in ink}) == 1
        if is_plain and _is_faithful(form, wires[index]) and not _cuts_writing(form, writing):
            yield form


def _is_by_hand(ink: Sequence[Stroke]) -> bool:
    """Some apps do not mark what their shape tools make, but it is exact."""
    if any(stroke.is_shape for stroke in ink):
        return False
    if len(ink) > 1:
        return True
    points = ink[0].points
    low, high = points.min(axis=0), points.max(axis=0)
    radii = np.hypot(*((2 * points - low - high) / (high - low + 1e-200)).T)
    return len(points) > RULED_POINTS and bool(np.abs(radii - 1).max() > 0.005)


def _link(wire: Wire, layout: Layout) -> Link:
    path = layout.docked(wire)
    tail, head = (
        as_path(np.array(wire.geometry[key])) + (path[-end] - wire.tips[end]) if wire.has_head(end) else None
        for end, key in enumerate(("tail", "head"))
    )
    start, end = (_end(landing, layout.analysis) for landing in layout.landings[wire])
    return Link(path, (tail, head), wire.is_curved, (start, end))


def _end(landing: Landing, analysis: Analysis) -> End:
    if not isinstance(landing, Stop):
        return None
    if isinstance(landing.key, TypedText):
        return landing.key
    group = analysis.groups[landing.key]
    return analysis.page.strokes[group.strokes[0]] if group.category == "shape" else None


def _is_faithful(form: Form, wires: Sequence[Wire]) -> bool:
    """Whether the clean form stands for every stroke, and adds little."""
    paths = [as_path(stroke.points) for stroke in form.ink]
    heads = [
        as_path(np.array(w.geometry[key])) for w in wires for key in ("tail", "head") if key in w.geometry
    ]
    lines = [*(wire.path for wire in wires), *heads] or [as_path(form.lines[0])]
    drawn, clean = sum(map(length, paths)), sum(map(length, lines))
    filling = 4 * sum(map(length, heads))
    if len(wires) > len(paths) or not INK_SHARES[0] * clean < drawn < INK_SHARES[1] * clean + filling:
        return False
    slack = (
        SHAPE_SLACK * min(form.frame.width, form.frame.height)
        if form.frame
        else PATH_SLACK * diagonal(form.group.box)
    )
    for stroke, path in zip(form.ink, paths, strict=True):
        ink, size = even(path, 48), diagonal(stroke.box)
        for head in heads:
            ink = ink[np.abs(ink - head[1]) > HEAD_REACH * length(head) / 2]
        loop = _loop_name(path) if wires and SPECK < size / diagonal(form.group.box) < 0.6 else None
        if loop == "ellipse" or (loop and len(ink) > 24):
            return False  # a node, a dot or a sign on the connector
        gaps = np.min([gaps_to(ink, line) for line in lines], axis=0)
        if len(ink) and gaps.mean() > min(slack, max(STROKE_SLACK * size, slack / 2 * (size < slack))):
            return False
    return True


def _loop_name(path: Path) -> str | None:
    fit = fit_outline([path])
    return fit.name if fit and fit.error < 2 * CLOSED_LIMIT else None


def _cuts_writing(form: Form, writing: shapely.STRtree) -> bool:
    """Whether it would run through writing that the rough ink went round."""
    rough, clean = (
        set(writing.query(list(map(_as_line, lines)), "intersects")[1].tolist())
        for lines in ([stroke.points for stroke in form.ink], form.lines)
    )
    return len(clean) > len(rough) + 2


def _as_line(points: Points) -> shapely.LineString:
    return shapely.LineString(points if len(points) > 1 else points[[0, 0]])
