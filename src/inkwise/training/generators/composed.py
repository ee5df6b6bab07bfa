"""Sun et al.'s section 3.1: scenes composed from single drawings at a relative distance α."""

import math
from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np
import shapely

from inkwise.geometry.polylines import bounds
from inkwise.ink import Page, Points, Stroke
from inkwise.papers.sun.sketch import line_through
from inkwise.training.quickdraw import QuickDraw

Drawing: TypeAlias = list[Points]

ALPHAS = (-0.7, 1.0)
HELD_OUT = 5  # every fifth class trains the forest, as 100 of the paper's 500 sketches do


def scenes(
    doodles: QuickDraw,
    count: int,
    *,
    training: bool = False,
    alphas: tuple[float, float] = ALPHAS,
    objects: int = 2,
    noise: int = 0,
    seed: int = 0,
) -> Iterator[Page]:
    """Labelled scenes. One seed gives the same drawings whatever the α and noise, so that points compare."""
    labels = [label for label in range(len(doodles.classes)) if (label % HELD_OUT == 0) == training]
    for number in range(count):
        rng = np.random.default_rng([seed, number])
        alpha = rng.uniform(*alphas)
        drawings: list[Drawing] = []
        names = []
        for _ in range(objects):
            label, scale, angle = int(rng.choice(labels)), rng.uniform(0.6, 1), rng.uniform(0, 2 * math.pi)
            drawing = [line * scale for line in doodles.sample(label, rng)]
            drawings.append(place(drawing, drawings, alpha, angle))
            names.append(doodles.classes[label])
        yield _page(drawings, names, noise, rng)


def place(drawing: Drawing, others: Sequence[Drawing], alpha: float, angle: float) -> Drawing:
    """Slides the drawing in from the given side until it is at α from the nearest of the others.

    α is the gap between the inks or, below 0, the smaller side of the boxes' overlap, over the smaller
    diagonal. Boxes that cannot overlap so far overlap as far as they can.
    """
    if not others:
        return drawing
    low, high = bounds(drawing)
    lows, highs = np.array([bounds(other) for other in others]).transpose(1, 0, 2)
    diagonals = np.maximum(np.minimum(np.hypot(*(highs - lows).T), np.hypot(*(high - low))), 1)
    centred = (lows[-1] + highs[-1] - low - high) / 2
    outward = np.array([math.cos(angle), math.sin(angle)])
    away = np.hypot(*(highs.max(axis=0) - lows.min(axis=0))) + (1 + abs(alpha)) * np.hypot(*(high - low))
    if alpha < 0:
        shifts = centred + np.linspace(away, 0, 1000)[:, None, None] * outward
        overlaps = np.minimum(high + shifts, highs) - np.maximum(low + shifts, lows)
        depths = (overlaps.min(axis=2) / diagonals).max(axis=1)
        shift = shifts[np.argmax(depths >= min(-alpha, depths.max() - 1e-9)), 0]
    else:
        inks, own = [_ink(other) for other in others], _ink(drawing)
        for _ in range(40):
            shift = centred + away * outward
            spare = (shapely.distance(shapely.transform(own, shift.__add__), inks) - alpha * diagonals).min()
            if spare < 0.2 or away == 0:
                break
            away = max(away - spare, 0)
    return [line + shift for line in drawing]


def _ink(drawing: Drawing) -> object:
    return shapely.multilinestrings([line_through(line) for line in drawing])


def _page(drawings: list[Drawing], names: list[str], noise: int, rng: np.random.Generator) -> Page:
    """Noise is straight lines of random length, place and turn in the order. It has no kind, so no score."""
    ink = [(line, owner) for owner, drawing in enumerate(drawings) for line in drawing]
    low, high = bounds([line for line, _ in ink])
    for _ in range(noise):
        start, angle = rng.uniform(low, high), rng.uniform(0, 2 * math.pi)
        end = start + rng.uniform(10, 100) * np.array([math.cos(angle), math.sin(angle)])
        ink.insert(rng.integers(len(ink) + 1), (np.array([start, end]), -1))
    owners = np.array([owner for _, owner in ink])
    groups = [
        {"type": "object", "name": name, "strokes": np.flatnonzero(owners == owner).tolist()}
        for owner, name in enumerate(names)
    ]
    strokes = [Stroke(line) for line, _ in ink]
    return Page(strokes, kinds=["drawing" if owner >= 0 else None for owner in owners], groups=groups)
