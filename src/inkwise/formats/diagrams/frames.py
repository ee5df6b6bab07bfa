"""A shape as editors keep it: an upright box, which is then turned about its centre."""

import cmath
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from inkwise.geometry.polylines import as_path
from inkwise.stages.objects.fitting.plane import Path, off_axis


@dataclass(frozen=True, slots=True)
class Frame:
    centre: complex
    width: float
    height: float
    angle: float  # in radians, clockwise
    outline: Path  # before turning, as shares of the width and the height from the top left
    radius: float  # of a box's corners

    @property
    def is_pill(self) -> bool:
        return self.radius > 0.4 * min(self.width, self.height)

    @property
    def is_mirrored(self) -> bool:
        """Whether its left side leans to the left, unlike that of an editor's parallelogram or trapezoid."""
        return bool(self.outline[self.outline.real.argmin()].imag < 0.5)

    @property
    def has_level_bases(self) -> bool:
        """Whether it has four corners, two at its top and two at its bottom."""
        heights = np.sort(self.outline[:-1].imag)
        return len(heights) == 4 and np.allclose(heights, [0, 0, 1, 1], atol=0.02)

    def to_local(self, point: complex) -> complex:
        """As shares, like the outline."""
        offset = (point - self.centre) * cmath.exp(-1j * self.angle)
        return complex(offset.real / self.width + 0.5, offset.imag / self.height + 0.5)


def frame_of(name: str, geometry: Mapping[str, Any]) -> Frame:
    points, angle = as_path(np.array(geometry["points"])), 0.0
    if name == "ellipse":
        angle = math.radians(geometry["angle"])
    elif name.endswith("rectangle"):
        angle = off_axis(complex(*geometry["corners"][1]) - complex(*geometry["corners"][0]))
    angle = round(angle, 9)
    upright = points * cmath.exp(-1j * angle)
    corner = complex(upright.real.min(), upright.imag.min())
    width, height = (max(float(np.ptp(axis)), 1e-9) for axis in (upright.real, upright.imag))
    centre = (corner + complex(width, height) / 2) * cmath.exp(1j * angle)
    outline = (upright - corner).real / width + 1j * (upright - corner).imag / height
    return Frame(
        centre, width, height, angle, np.asarray(outline, np.complex128), geometry.get("radius", 0.0)
    )
