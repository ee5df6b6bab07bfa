"""Takes a page's paths out of PDFium, as lines on the page. A page of notes has 100,000 segments or more."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pypdfium2 import raw

from inkwise.formats.faults import MAX_POINTS, check_limit
from inkwise.formats.painted.lines import NO_COLOUR, Floats, Indices, Lines, Mask, runs
from inkwise.formats.pdf.contents import BLENDED, Contents
from inkwise.formats.pdf.pdfium import function
from inkwise.geometry.compiled import compiled
from inkwise.geometry.polylines import as_path
from inkwise.ink import Points

_FLATNESS = 0.02  # points that a curve may stray from its chords
_MOST_CHORDS = 16
_LONG_EDGE = 0.3  # of the size of its subpath
_SIMPLE_CLIP = 6  # segments

_STYLE = np.dtype(
    [
        ("matrix", "f4", 6),
        ("fill", "u4", 4),
        ("stroke", "u4", 4),
        ("fill_rule", "i4"),
        ("is_stroked", "i4"),
        ("width", "f4"),
    ]
)


class Drawn(NamedTuple):
    """Lines, with what a PDF tells of each besides."""

    lines: Lines
    clips: Floats  # the box that it shows in
    has_round_cap: Mask
    is_dashed: Mask
    segments: Indices
    squareness: Floats  # the share of its control polygon that runs exactly level or upright

    def take(self, rows: Indices) -> "Drawn":
        return Drawn(self.lines.take(rows), *(column[rows] for column in self[1:]))  # type: ignore[arg-type]


def drawn(contents: Contents) -> Drawn | None:
    """None if nothing is drawn."""
    handles = np.array(contents.paths, np.int64)
    style, facts = _styles(handles)
    counts, caps, dashes, is_blended = facts.T
    is_filled = style["fill_rule"] != raw.FPDF_FILLMODE_NONE
    is_stroked = style["is_stroked"] != 0
    # An outline may be edged in its own colour. An edge in another colour is the line, round a filled shape.
    is_filled &= ~is_stroked | (style["fill"] == style["stroke"]).all(axis=1)
    counts = np.where(is_filled | is_stroked, np.maximum(counts, 0), 0)
    check_limit(int(counts.sum()), MAX_POINTS, "points a file")
    if not counts.any():
        return None
    controls, kinds = _segments(handles, counts)

    frames = np.array([frame.matrix for frame in contents.frames])[contents.path_frames]
    own = np.zeros((len(handles), 3, 3))
    own[:, :2], own[:, 2, 2] = style["matrix"].reshape(-1, 3, 2).transpose(0, 2, 1), 1
    matrices = frames @ own
    controls = _apply(matrices, controls, counts)
    width = style["width"] * np.sqrt(np.abs(np.linalg.det(matrices))) * is_stroked
    paint = np.where(is_filled[:, None], style["fill"], style["stroke"]).astype(np.int64)
    colour = np.where(paint[:, 0] > 255, NO_COLOUR, paint[:, 0] << 16 | paint[:, 1] << 8 | paint[:, 2])
    is_solid = (style["fill"][:, 3] == 255) & ((style["stroke"][:, 3] == 255) | ~is_stroked)
    opacity = np.where(is_solid & (is_blended != 0), BLENDED, paint[:, 3] / 255)
    opacity *= np.array([frame.opacity for frame in contents.frames])[contents.path_frames]

    is_move = kinds == raw.FPDF_SEGMENT_MOVETO
    is_move[(counts.cumsum() - counts)[counts > 0]] = True
    firsts = np.flatnonzero(is_move)
    path = np.searchsorted(counts.cumsum(), firsts, side="right")
    in_curve = (kinds == raw.FPDF_SEGMENT_BEZIERTO) & ~is_move
    points, starts, segments = _flattened(controls, in_curve, firsts)
    lines = Lines(
        points,
        starts,
        path,
        np.arange(len(path)) - np.searchsorted(path, path),
        width[path],
        colour[path],
        opacity[path],
        is_filled[path],
        style["fill_rule"][path] == raw.FPDF_FILLMODE_ALTERNATE,
        np.zeros(len(path), bool),
    )
    clips = _overlap(_clips(handles, frames), _frame_clips(contents)[contents.path_frames])
    is_round = caps == raw.FPDF_LINECAP_ROUND
    return Drawn(
        lines,
        clips[path],
        is_round[path],
        dashes[path] > 0,
        segments,
        _squareness(controls, in_curve, firsts, lines),
    )


def _apply(matrices: Floats, points: Points, counts: Indices) -> Points:
    """Each matrix moves its count of the points."""
    across, down, shift = ((matrices[:, 0, k] + 1j * matrices[:, 1, k]).repeat(counts) for k in range(3))
    moved = np.asarray(across * points[:, 0] + down * points[:, 1] + shift, np.complex128)
    return moved.view(np.float64).reshape(-1, 2)


def _squareness(controls: Points, in_curve: Mask, firsts: Indices, lines: Lines) -> Floats:
    """Short straight steps count for little: a mouse, or rounding, makes those level too."""
    steps = np.diff(as_path(controls), prepend=0)
    steps[firsts] = 0
    lengths = np.abs(steps)
    is_square = np.minimum(np.abs(steps.real), np.abs(steps.imag)) < lengths / 500
    long = (_LONG_EDGE * lines.sizes.max(axis=1) + 1e-12).repeat(np.diff(firsts, append=len(steps)))
    weights = lengths * is_square * np.where(in_curve, 1, np.minimum(lengths / long, 1) ** 2)
    return np.add.reduceat(weights, firsts) / np.maximum(np.add.reduceat(lengths, firsts), 1e-12)


def _flattened(controls: Points, in_curve: Mask, firsts: Indices) -> tuple[Points, Indices, Indices]:
    """The points with chords for each curve, where each subpath starts in them, and its count of segments."""
    path = as_path(controls)
    ends = np.flatnonzero(in_curve)[2::3]
    a, b, c, d = (path[ends - back] for back in (3, 2, 1, 0))
    bend = np.maximum(np.abs(a - 2 * b + c), np.abs(b - 2 * c + d))
    chords = np.fmin(np.sqrt(0.75 * bend / _FLATNESS) + 1, _MOST_CHORDS).astype(np.int64)
    counts = (~in_curve).astype(np.int64)
    counts[ends] = chords
    check_limit(int(counts.sum()), MAX_POINTS, "points a file")
    points, places = path.repeat(counts), counts.cumsum() - counts
    t = runs(np.ones_like(chords), chords) / chords.repeat(chords)
    terms = (d - a + 3 * (b - c), 3 * (a - 2 * b + c), 3 * (b - a), a)
    cubic, square, linear, constant = (term.repeat(chords) for term in terms)
    points[runs(places[ends], chords)] = ((cubic * t + square) * t + linear) * t + constant
    segments = np.add.reduceat(counts > 0, firsts, dtype=np.int64) - 1
    return points.view(np.float64).reshape(-1, 2), np.append(places[firsts], len(points)), segments


def _styles(handles: Indices) -> tuple[NDArray[Any], Indices]:
    style = np.zeros(len(handles), _STYLE)
    style["fill"] = style["stroke"] = (256, 0, 0, 255)  # stays so for a pattern, which has no one colour
    facts = np.empty((len(handles), 4), np.int64)
    places = style.ctypes.data + _STYLE.itemsize * np.arange(len(handles))
    getters = (
        function("FPDFPageObj_GetMatrix", "ipp"),
        function("FPDFPageObj_GetFillColor", "ippppp"),
        function("FPDFPageObj_GetStrokeColor", "ippppp"),
        function("FPDFPath_GetDrawMode", "ippp"),
        function("FPDFPageObj_GetStrokeWidth", "ipp"),
        function("FPDFPath_CountSegments", "ip"),
        function("FPDFPageObj_GetLineCap", "ip"),
        function("FPDFPageObj_GetDashCount", "ip"),
        function("FPDFPageObj_HasTransparency", "ip"),
    )
    _get_styles(getters, handles, places, facts)
    return style, facts


def _frame_clips(contents: Contents) -> Floats:
    frames = contents.frames
    forms = np.array([frame.form for frame in frames], np.int64)
    boxes = _clips(forms, np.array([frames[frame.outer].matrix for frame in frames]))
    for index, frame in enumerate(frames):
        boxes[index] = _overlap(boxes[index], boxes[frame.outer]) if frame.form else frame.clip
    return boxes


def _overlap(boxes: Floats, others: Floats) -> Floats:
    return np.where([True, True, False, False], np.fmax(boxes, others), np.fmin(boxes, others))


def _clips(handles: Indices, matrices: Floats) -> Floats:
    """The box on the page that each object is clipped to."""
    point, boxes = np.empty(2, np.float32), np.tile([-1e9, -1e9, 1e9, 1e9], (len(handles), 1))
    getters = (
        function("FPDFPageObj_GetClipPath", "pp"),
        function("FPDFClipPath_CountPaths", "ip"),
        function("FPDFClipPath_CountPathSegments", "ipi"),
        function("FPDFClipPath_GetPathSegment", "ppii"),
        function("FPDFPathSegment_GetPoint", "ippp"),
    )
    _get_clips(getters, handles, point, point.ctypes.data, boxes)
    corners = _apply(matrices, boxes[:, [0, 1, 0, 3, 2, 1, 2, 3]].reshape(-1, 2), np.full(len(handles), 4))
    return np.hstack([limit(corners.reshape(-1, 4, 2), axis=1) for limit in (np.min, np.max)])


def _segments(handles: Indices, counts: Indices) -> tuple[Points, Indices]:
    points, kinds = np.zeros((counts.sum(), 2), np.float32), np.empty(counts.sum(), np.int64)
    getters = (
        function("FPDFPath_GetPathSegment", "ppi"),
        function("FPDFPathSegment_GetPoint", "ippp"),
        function("FPDFPathSegment_GetType", "ip"),
    )
    _get_segments(getters, handles, counts, points.ctypes.data, kinds)
    return points.astype(np.float64), kinds


@compiled
def _get_styles(getters: Any, handles: Indices, places: Indices, facts: Indices) -> None:
    """Has PDFium fill the `_STYLE` record at each place."""
    matrix, fill, stroke, mode, width, segments, cap, dashes, transparency = getters
    for index in range(len(handles)):
        path, at = handles[index], places[index]
        matrix(path, at)
        fill(path, at + 24, at + 28, at + 32, at + 36)
        stroke(path, at + 40, at + 44, at + 48, at + 52)
        mode(path, at + 56, at + 60)
        width(path, at + 64)
        facts[index, 0], facts[index, 1] = segments(path), cap(path)
        facts[index, 2], facts[index, 3] = dashes(path), transparency(path)


@compiled
def _get_clips(getters: Any, handles: Indices, point: NDArray[np.float32], at: int, boxes: Floats) -> None:
    """Narrows each box to the rectangles that clip its path. `at` is the address of `point`."""
    clip_of, count_paths, count_segments, segment, get_point = getters
    for index in range(len(handles)):
        clip = clip_of(handles[index])
        for path in range(count_paths(clip)):
            count = count_segments(clip, path)
            if 0 < count <= _SIMPLE_CLIP:
                for axis in range(2):
                    low, high = np.inf, -np.inf
                    for corner in range(count):
                        get_point(segment(clip, path, corner), at, at + 4)
                        low, high = min(low, point[axis]), max(high, point[axis])
                    boxes[index, axis] = max(boxes[index, axis], low)
                    boxes[index, axis + 2] = max(min(boxes[index, axis + 2], high), boxes[index, axis])


@compiled
def _get_segments(getters: Any, handles: Indices, counts: Indices, at: int, kinds: Indices) -> None:
    segment_of, get_point, get_kind = getters
    total = 0
    for index in range(len(handles)):
        for number in range(counts[index]):
            segment = segment_of(handles[index], number)
            get_point(segment, at + 8 * total, at + 8 * total + 4)
            kinds[total] = get_kind(segment)
            total += 1
