"""Draws strokes into a PDF in the manner of each kind of pen app."""

import io
from collections.abc import Callable, Iterator, Sequence

import numpy as np
import pypdf
import shapely
from pypdf.generic import DecodedStreamObject

from inkwise.formats.values import spell
from inkwise.geometry.polylines import arc_lengths, as_path, resample
from inkwise.ink import Points

Painter = Callable[[Sequence[Points], float], Iterator[str]]


def pdf(*contents: str, size: Sequence[float]) -> bytes:
    """A page for each of the content streams, in which y runs down."""
    writer, file = pypdf.PdfWriter(), io.BytesIO()
    for content in contents:
        stream = DecodedStreamObject()
        stream.set_data(f"1 0 0 -1 0 {size[1]} cm\n{content}".encode())
        writer.add_blank_page(*size).replace_contents(stream.flate_encode(1))
    writer.write(file)
    return file.getvalue()


def painted(lines: Sequence[Points], width: float, manner: str) -> str:
    return "\n".join(MANNERS[manner](lines, width))


def _path(points: Points) -> str:
    points = points.round(2)
    return f"{spell(points[0])} m {spell(points[1:] if len(points) > 1 else points, ' l ')} l"


def _pen(line: Points, width: float) -> tuple[np.ndarray, np.ndarray]:
    """The line in even steps, as x + iy, with the radius of a pen whose pressure swells and fades."""
    count = int(arc_lengths(line)[-1] / (0.7 * width)) + 2
    swell = 0.8 + 0.3 * np.sin(np.linspace(0.3, np.pi - 0.3, count)) + 0.05 * np.sin(np.arange(count) / 3)
    return as_path(resample(line, count)), width / 2 * swell


def _outline(centres: np.ndarray, radii: np.ndarray) -> Points:
    """Down one side, round the tip, and back. It crosses itself wherever the stroke does."""
    heading = np.exp(1j * np.angle(np.gradient(centres)))
    side, tip = 1j * heading * radii, np.exp(-1j * np.linspace(0, np.pi, 7)[1:-1])
    ring = np.concatenate(
        (centres + side, centres[-1] + side[-1] * tip, (centres - side)[::-1], centres[0] - side[0] * tip)
    )
    return np.column_stack((ring.real, ring.imag))


def _stroked(lines: Sequence[Points], width: float) -> Iterator[str]:
    yield f"1 J 1 j {width} w"
    yield from (f"{_path(line)} S" for line in lines)


def _segments(lines: Sequence[Points], width: float) -> Iterator[str]:
    yield "1 J 1 j"
    for line in lines:
        centres, radii = _pen(line, width)
        for a, b, radius in zip(centres.tolist(), centres[1:].tolist(), radii.tolist(), strict=False):
            yield f"{2 * radius:.4f} w {a.real:.3f} {a.imag:.3f} m {b.real:.3f} {b.imag:.3f} l S"


def _jittery_outlines(lines: Sequence[Points], width: float) -> Iterator[str]:
    random = np.random.default_rng(0)
    for line in lines:
        ring = _outline(*_pen(line, width))
        back = ring + (np.roll(ring, 1, axis=0) - ring) * random.uniform(0, 0.4, (len(ring), 1))
        back += random.normal(0, width / 40, ring.shape)
        yield f"{_path(np.stack((ring, back, ring), axis=1).reshape(-1, 2))} h f"


def _outlines_in_one_path(lines: Sequence[Points], width: float) -> Iterator[str]:
    for line in lines:
        centres, radii = _pen(line, width)
        yield f"{_path(_outline(centres, radii))} h {_path(_outline(centres[[-1, -1]], radii[[-1, -1]]))} h"
    yield "f"


def _capsules(lines: Sequence[Points], width: float) -> Iterator[str]:
    for line in lines:
        centres, radii = _pen(line, width)
        for start in range(0, len(centres) - 1, 2):
            ends = [start, min(start + 2, len(centres) - 1)]
            yield f"{_path(_outline(centres[ends], radii[ends]))} h"
        yield "f"


def _contours(lines: Sequence[Points], width: float) -> Iterator[str]:
    for line in lines:
        yield from _traced([line], width)


def _merged_contours(lines: Sequence[Points], width: float) -> Iterator[str]:
    return _traced(lines, width)


def _traced(lines: Sequence[Points], width: float) -> Iterator[str]:
    """The edge of the area that the lines cover, in the order in which its parts were begun."""
    curves = [shapely.linestrings(np.vstack((line, line[-1] + 1e-6))) for line in lines]
    parts = shapely.get_parts(shapely.union_all(shapely.buffer(curves, width / 2, quad_segs=3)))
    for part in sorted(parts, key=lambda part: shapely.intersects(part, curves).argmax()):
        yield (
            " ".join(f"{_path(shapely.get_coordinates(ring))} h" for ring in shapely.get_rings(part)) + " f*"
        )


MANNERS: dict[str, Painter] = {
    "stroked": _stroked,  # GoodNotes' ball pen
    "segments": _segments,  # Xournal++
    "outlines": _jittery_outlines,  # OneNote
    "one path": _outlines_in_one_path,  # Notability
    "capsules": _capsules,  # GoodNotes' fountain pen
    "contours": _contours,  # Supernote
    "merged": _merged_contours,  # reMarkable
}
