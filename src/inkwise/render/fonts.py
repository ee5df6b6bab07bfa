"""Fonts for PNG. Pillow's own has little more than ASCII, so other scripts come from the machine's fonts."""

import os
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path
from typing import TypeAlias

from PIL import ImageFont

Font: TypeAlias = ImageFont.FreeTypeFont | ImageFont.ImageFont

FOLDERS = (
    *("/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts"),
    *("/System/Library/Fonts", "/Library/Fonts", "~/Library/Fonts"),
    *("$WINDIR/Fonts", "$LOCALAPPDATA/Microsoft/Windows/Fonts"),
)
PLAIN_FACES = ("dejavusans", "notosans-regular", "notosanscjk-regular", "arial", "arial unicode", "msyh")
STYLES = ("bold", "italic", "oblique", "light", "thin", "black", "mono", "serif", "condensed")


def runs(text: str, size: float) -> list[tuple[str, Font]]:
    """The text in pieces, each with a font that has it. Letters that no font has are spelt in Latin ones."""
    if text.isascii():
        return [(text, _font(None, size))]
    text = unicodedata.normalize("NFC", text)
    # One font for all keeps letters joined, and right-to-left words in their order.
    if all(map(_file_with, text)) and (whole := _first_with(text, dict.fromkeys(map(_file_with, text)))):
        return [(text, _font(whole, size))]
    from anyascii import anyascii

    pieces = ((file, "".join(letters)) for file, letters in groupby(text, _file_with))
    return [(piece if file else anyascii(piece), _font(file, size)) for file, piece in pieces]


@lru_cache(maxsize=64)
def _font(file: Path | None, size: float) -> Font:
    return ImageFont.truetype(str(file), size) if file else ImageFont.load_default(size)


@cache
def _file_with(letter: str) -> Path | None:
    return _first_with(letter, _files())


def _first_with(text: str, files: Iterable[Path | None]) -> Path | None:
    return next((file for file in files if file and all(_has(file, letter) for letter in set(text))), None)


@cache
def _files() -> list[Path]:
    """The machine's fonts, plain ones first."""
    folders = (Path(os.path.expandvars(folder)).expanduser() for folder in FOLDERS)
    files = [
        file for folder in folders if folder.is_absolute() for file in folder.rglob("*.[otOT][tT][fcFC]")
    ]

    def rank(file: Path) -> tuple[bool, int, str]:
        name = file.stem.lower()
        return name not in PLAIN_FACES, sum(style in name for style in STYLES), name

    return sorted((file for file in files if "lastresort" not in file.stem.lower()), key=rank)


def _has(file: Path, letter: str) -> bool:
    """A font draws every letter that it lacks as it draws this code, which is no letter."""
    try:
        font = _unshaped(file)
        return letter == " " or bytes(font.getmask(letter)) != bytes(font.getmask("\U0010ffff"))
    except OSError:  # damaged, or of bitmaps in other sizes, as emoji often are
        return False


@lru_cache(maxsize=64)
def _unshaped(file: Path) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(str(file), 16, layout_engine=ImageFont.Layout.BASIC)
