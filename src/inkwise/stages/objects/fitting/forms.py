"""The clean form of each closed shape, from a rough estimate of it."""

import cmath
import math

import numpy as np

from inkwise.stages.objects.fitting.plane import UPRIGHT, Geometry, Path, as_list, closed, off_axis, turn

ROUND = 0.07  # an ellipse that is stretched less, as a share of its mean radius, is a circle
REGULAR = 0.13  # the same for a polygon or a star
LEAST_SKEW = math.radians(9)  # of a neatly drawn parallelogram
LEAST_TAPER = math.radians(24)  # between the legs of a neatly drawn trapezoid
CIRCLE = np.exp(2j * math.pi * np.arange(48) / 48)


def polygon(corners: Path) -> Geometry:
    return {"corners": as_list(corners), "points": as_list(closed(corners))}


def ellipse(centre: complex, forward: complex, backward: complex) -> Geometry:
    """Of the curve centre + forward * z + backward / z, for z on the unit circle."""
    radius, stretch = abs(forward), abs(backward)
    major = cmath.sqrt(forward * backward)
    angle = off_axis(major)
    stretch *= 0 if stretch < ROUND * radius else 1 if abs(major.real) > abs(major.imag) else -1
    angle = 0.0 if abs(angle) < UPRIGHT or not stretch else angle
    points = centre + (radius * CIRCLE + stretch * CIRCLE.conj()) * cmath.exp(1j * angle)
    return {
        "centre": [centre.real, centre.imag],
        "radii": [radius + stretch, radius - stretch],
        "angle": math.degrees(angle),
        "points": as_list(closed(points)),
    }


def rounded_outline(centre: complex, half: complex, radius: float, angle: float) -> Path:
    """`half` is half the width plus i times half the height."""
    x, y = half.real - radius, half.imag - radius
    pivots = np.array([x + 1j * y, -x + 1j * y, -x - 1j * y, x - 1j * y])
    arcs = np.exp(0.5j * math.pi * (np.arange(4)[:, None] + np.arange(9) / 8))
    return closed(centre + (pivots[:, None] + radius * arcs).ravel() * cmath.exp(1j * angle))


def rounded_rectangle(centre: complex, half: complex, radius: float, angle: float) -> Geometry:
    angle = 0.0 if abs(angle) < UPRIGHT else angle
    corners = centre + np.array([-half, half.conjugate(), half, -half.conjugate()]) * cmath.exp(1j * angle)
    points = rounded_outline(centre, half, radius, angle)
    return {"corners": as_list(corners), "radius": radius, "points": as_list(points)}


def regular(corners: Path) -> Path:
    """The nearest regular polygon, stretched if the corners clearly are, and set straight if it nearly is."""
    count = len(corners)
    around = np.exp(2j * math.pi * np.arange(count) / count)
    centre, forward, backward = corners.mean(), corners @ around.conj() / count, corners @ around / count
    is_stretched = abs(backward) >= REGULAR * abs(forward)
    offsets = forward * around + is_stretched * backward * around.conj()
    tilt = min((off_axis(offset) for offset in offsets.tolist()), key=abs)
    return np.asarray(centre + offsets * cmath.exp(-1j * tilt * (abs(tilt) < UPRIGHT)))


def symmetric(corners: Path) -> Path:
    """The nearest polygon that is its own mirror image."""
    centre = corners.mean()
    offsets, options = corners - centre, []
    for shift in range(len(corners)):
        partners = np.roll(offsets[::-1], shift)
        options.append((offsets + partners.conj() * np.exp(1j * np.angle(offsets @ partners))) / 2)
    return level(centre + min(options, key=lambda option: np.abs(option - offsets).sum()))


def level(corners: Path) -> Path:
    """The polygon, turned so that a side which is nearly level or upright is exactly so."""
    tilt = min((off_axis(side) for side in np.diff(closed(corners)).tolist()), key=abs)
    centre = corners.mean()
    return np.asarray(centre + (corners - centre) * cmath.exp(-1j * tilt * (abs(tilt) < UPRIGHT)))


def name_quadrilateral(corners: Path) -> str:
    a, b, c, d = corners.tolist()
    short, long = sorted((b - a + c - d, d - a + c - b), key=abs)
    diagonals = c - a, d - b
    if abs(turn(*diagonals) - math.pi / 2) < 0.6:
        diagonals_tilt = max(abs(off_axis(each)) for each in diagonals) + abs(
            off_axis(max(diagonals, key=abs))
        )
        if diagonals_tilt < abs(off_axis(long)) + abs(off_axis(short)):
            return "diamond"
    # How far the parallel sides are from parallel tells how careful the hand was.
    least, most = sorted((turn(b - a, c - d), turn(d - a, c - b)))
    if most > LEAST_TAPER + 2 * least:
        return "trapezoid"
    skew = abs(turn(long, short) - math.pi / 2)
    is_squarish = abs(long) < 1.4 * abs(short)
    return "parallelogram" if skew > LEAST_SKEW * (1 + is_squarish) + 0.25 * most else "rectangle"


def quadrilateral(name: str, corners: Path) -> Path:
    """The corners, moved to suit the name."""
    a, b, c, d = corners.tolist()
    centre = (a + b + c + d) / 4
    if name == "trapezoid":
        return _trapezoid(corners if turn(b - a, c - d) < turn(d - a, c - b) else np.roll(corners, 1))
    if name == "diamond":
        width, height = np.ptp(corners.real), np.ptp(corners.imag)
        return np.asarray(centre + np.array([-1j * height, width, 1j * height, -width]) / 2)
    short, long = sorted(((b - a + c - d) / 2, (d - a + c - b) / 2), key=abs)
    tilt = off_axis(long)
    if name == "rectangle":
        square = long * 1j * (short / long).imag
        tilt += cmath.phase(short / square) * abs(short) ** 2 / (abs(short) ** 2 + abs(long) ** 2)
        long, short = (side * cmath.exp(1j * (tilt - off_axis(long))) for side in (long, square))
    offsets = np.array([-long - short, long - short, long + short, short - long]) / 2
    return np.asarray(centre + offsets * cmath.exp(-1j * tilt * (abs(tilt) < UPRIGHT)))


def _trapezoid(corners: Path) -> Path:
    """Makes the first side and the third parallel, and the legs equal or square where they nearly are."""
    centre = corners.mean()
    along = np.exp(1j * np.angle(corners[1] - corners[0] + corners[2] - corners[3]))
    local = (corners - centre) / along
    a, b, c, d = local.real.tolist()
    near, far = local.imag[:2].mean(), local.imag[2:].mean()
    if abs(a - d) < 0.15 * abs(far - near):
        a = d = (a + d) / 2
    elif abs(b - c) < 0.15 * abs(far - near):
        b = c = (b + c) / 2
    elif abs(a + b - c - d) < 0.4 * abs(b - a - c + d):
        a, b, c, d = (a - b) / 2, (b - a) / 2, (c - d) / 2, (d - c) / 2
    return level(centre + along * (np.array([a, b, c, d]) + 1j * np.array([near, near, far, far])))


def star(tips: Path, waist: float) -> Geometry:
    """`waist` is the radius of the notches over that of the tips."""
    centre = tips.mean()
    between = (tips + closed(tips)[1:]) / 2 - centre
    notches = centre + between * waist / math.cos(math.pi / len(tips))
    return polygon(np.column_stack([tips, notches]).ravel())
