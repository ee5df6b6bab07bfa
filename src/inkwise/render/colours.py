"""The paper of a picture, and colours that show on it."""

import re
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from inkwise.ink import Page, background_for

BLACK, WHITE = "#000000", "#ffffff"
FAINTEST = 1.4  # the contrast under which ink is lost in its paper
CLEAR = 2.5


def paper_of(page: Page) -> str:
    """The page's own colour or, if the file does not say, one that suits most of its ink."""
    return checked(page.paper) or background_for([checked(s.colour) or BLACK for s in page.strokes])


def checked(colour: str | None) -> str | None:
    return colour if colour and re.fullmatch("#[0-9a-fA-F]{6}", colour) else None


def opposite(colour: str) -> str:
    """Black or white, whichever shows better on it."""
    return max(BLACK, WHITE, key=lambda other: contrast(other, colour))


@lru_cache(maxsize=1024)
def visible(colour: str | None, paper: str, least: float = FAINTEST) -> str:
    """The colour itself if it has that much contrast, or else made just dark or light enough to be clear."""
    shown = original = checked(colour) or opposite(paper)
    if contrast(original, paper) < least:
        for tenths in range(1, 11):
            shown = mixed(original, opposite(paper), tenths / 10)
            if contrast(shown, paper) >= max(least, CLEAR):
                break
    return shown


def mixed(colour: str, other: str, share: float) -> str:
    channels = (1 - share) * _channels(colour) + share * _channels(other)
    return "#" + np.rint(channels * 255).astype(np.uint8).tobytes().hex()


def contrast(colour: str, other: str) -> float:
    """The contrast ratio of the Web Content Accessibility Guidelines, from 1 to 21."""
    dark, light = sorted((_luminance(colour), _luminance(other)))
    return (light + 0.05) / (dark + 0.05)


def _luminance(colour: str) -> float:
    channels = _channels(colour)
    linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    return float(linear @ (0.2126, 0.7152, 0.0722))


def _channels(colour: str) -> NDArray[np.float64]:
    return np.frombuffer(bytes.fromhex(colour[1:]), np.uint8) / 255
