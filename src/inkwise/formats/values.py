"""Numbers, colours and embedded data as files spell them."""

import base64
from contextlib import suppress
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from inkwise.ink import Box, Picture, TypedText


def numbers(text: str) -> NDArray[np.float64]:
    """The numbers in a text that parts them by white space. Any other word, such as -1.#IND, is NaN."""
    try:
        return np.array(text.split(), dtype=np.float64)
    except ValueError:
        return np.array(list(map(_number, text.split())))


def _number(word: str) -> float:
    try:
        return float(word)
    except ValueError:
        return np.nan


def spell(values: ArrayLike, separator: str = " ") -> str:
    """Numbers as text; `separator` parts the rows of a table."""
    table = np.asarray(values)
    row = " ".join(["%.13g"] * (table.shape[1] if table.ndim == 2 else 1))
    return separator.join([row] * len(table)) % tuple(table.ravel().tolist())


def colour(name: str | None) -> str | None:
    """#rrggbb for a CSS colour, or None if it is none."""
    return paint(name)[0]


@lru_cache(maxsize=256)
def paint(name: str | None) -> tuple[str | None, float]:
    """A CSS colour's #rrggbb, or None, and its opacity."""
    if not name:
        return None, 1
    if len(name) in (7, 9) and name[0] == "#" and not name[1:].strip("0123456789abcdefABCDEF"):
        return name[:7].lower(), int(name[7:] or "ff", 16) / 255
    from tinycss2.color4 import Color, parse_color

    if not isinstance(found := parse_color(name), Color):
        return None, 1
    is_rgb = found.space in ("srgb", "hsl", "hwb")
    return hex_colour(*found.to("srgb").coordinates) if is_rgb else None, found.alpha


def hex_colour(*rgb: float) -> str:
    return "#" + bytes(round(255 * min(max(part, 0), 1)) for part in rgb).hex()


def unit_pressure(values: ArrayLike, full: float = 1) -> NDArray[np.float64]:
    """Pressures from 0 to 1. Apps store stray NaNs and negative values, and tolerate them."""
    return np.fmin(np.fmax(np.asarray(values, dtype=np.float64) / full, 0), 1)


def typed_text(text: str, x: float, y: float, size: float, ink: str | None = None) -> TypedText:
    """Text whose file gives only its top left corner, with a box that suits a common font."""
    lines = text.split("\n")
    return TypedText(
        text, (x, y, x + 0.55 * size * max(map(len, lines)), y + 1.2 * size * len(lines)), size, ink
    )


def embedded_pictures(url: str | None, box: Box) -> list[Picture]:
    """The picture in a data URL. A link gives none, since nothing is ever fetched; nor does damaged data."""
    header, _, payload = (url or "").partition(",")
    with suppress(ValueError):
        if header.startswith("data:") and header.endswith(";base64"):
            return [Picture(base64.b64decode(payload + "=="), box)]
    return []
