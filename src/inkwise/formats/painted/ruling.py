"""Finds the paper among a page's paths: its sheet, rules, grid and dots."""

import numpy as np

from inkwise.formats.painted.lines import NO_COLOUR, SAME_COLOUR, WHITE, Lines, Mask, contrast

_SHEET = 0.9  # of the page's width and height
_FEWEST_RULES = 4
_FEWEST_DOTS = 30
_PALE = 0.45  # contrast with the sheet


def rectangles(lines: Lines) -> Mask:
    """Which lines are filled upright rectangles, perhaps with rounded corners."""
    is_rectangle: Mask = lines.is_filled & (np.abs(lines.areas) >= 0.98 * lines.sizes.prod(axis=1))
    return is_rectangle


def paper(lines: Lines, size: tuple[float, float] | None) -> tuple[Mask, int]:
    """Which lines are paper, and the colour of the sheet if one is painted."""
    page = np.array(size or np.ptp(lines.points, axis=0))
    is_rectangle = rectangles(lines)
    is_sheet = (lines.sizes >= _SHEET * page).all(axis=1) & is_rectangle
    solid = np.flatnonzero(is_sheet & (lines.opacity > 0.9))
    colour = int(lines.colour[solid[-1]]) if len(solid) else NO_COLOUR
    if not size:  # whatever is drawn would span the page
        return is_sheet, colour
    contrasts = contrast(lines.colour, WHITE if colour == NO_COLOUR else colour) * lines.opacity
    is_boxed = np.abs(lines.areas) >= 0.98 * lines.sizes.prod(axis=1)
    is_edge = (lines.sizes >= 0.99 * page).all(axis=1) & is_boxed
    is_straight = ~lines.is_filled & (lines.lengths <= 1.0001 * np.hypot(*lines.sizes.T))
    is_bar = is_rectangle & (lines.sizes.min(axis=1) < page.min() / 100)
    is_dot = lines.sizes.max(axis=1) < page.min() / 100
    is_plain = is_straight | is_bar
    is_blank = is_rectangle & (contrasts < SAME_COLOUR)
    is_paper = is_sheet | is_edge | np.logical_and.accumulate(is_sheet | is_blank)
    is_paper |= _patterns(lines, is_plain, is_dot, contrasts < _PALE, is_paper, page)
    # A margin or a header's rule has a colour of its own. It is painted with the paper, before any ink.
    is_upright = is_bar | (is_straight & (lines.sizes.min(axis=1) < 1e-3))
    reach = 0.7 if (is_paper & ~is_sheet).any() else 0.995 if is_sheet.any() else np.inf
    is_margin = is_upright & (lines.sizes >= reach * page).any(axis=1)
    return is_paper | (is_margin & np.logical_and.accumulate(is_paper | is_margin)), colour


def _patterns(
    lines: Lines, is_plain: Mask, is_dot: Mask, is_pale: Mask, is_sheet: Mask, page: np.ndarray
) -> Mask:
    """Rules or dots in a paint that draws nothing else, evenly spread over the page."""
    paint = lines.colour + 1j * np.where(lines.is_filled, -1, lines.width.round(3))
    _, family, counts = np.unique(paint, return_inverse=True, return_counts=True)
    # Pale rules may fill only part of the page, as when several are printed on one sheet.
    least = np.where(is_pale & (np.bincount(family, is_plain) >= 3 * _FEWEST_RULES)[family], 0.12, 0.3)
    is_long = is_plain & (lines.sizes >= least[:, None] * page).any(axis=1)
    rules, dots, plain = (
        np.bincount(family, mask) for mask in (is_long, is_dot, is_plain | is_dot | is_sheet)
    )
    first_curve = np.append(is_plain | is_dot | is_sheet, False).argmin()
    found = np.zeros(len(lines), bool)
    for index in np.flatnonzero((plain == counts) & ((rules >= _FEWEST_RULES) | (dots >= _FEWEST_DOTS))):
        rows = np.flatnonzero((family == index) & ~is_sheet)
        boxes = lines.boxes[rows]
        spread = (boxes[:, 2:].max(axis=0) - boxes[:, :2].min(axis=0)) / page
        if spread.min() < least[rows[0]] * 4 / 3 or not (is_pale[rows[0]] or rows[0] < first_curve):
            continue
        if rules[index] >= _FEWEST_RULES:
            batch = np.cumsum(np.diff(rows, prepend=0) > 1)  # a lone step of a pen may have the same paint
            found[rows[np.isin(batch, batch[is_long[rows]])]] = _is_even(lines.boxes[rows[is_long[rows]]])
        else:  # dots stand in rows and columns, as the steps of a pen do not
            columns, across = (len(np.unique(axis.round(1))) for axis in boxes[:, :2].T)
            is_lattice = min(columns, across) >= _FEWEST_RULES and columns * across <= 2.5 * len(rows)
            found[rows] = (
                is_lattice and _is_even(boxes) and np.ptp(lines.lengths[rows]) <= 0.1 * lines.lengths[rows[0]]
            )
    return found


def _is_even(boxes: np.ndarray) -> bool:
    """Whether most of the rules that run one way are the same distance apart."""
    for middles in ((boxes[:, :2] + boxes[:, 2:]) / 2).T:
        gaps = np.diff(np.unique(middles.round(1)))
        if len(gaps) >= _FEWEST_RULES - 1 and np.isclose(gaps, np.median(gaps), rtol=0.1).mean() > 0.5:
            return True
    return False
