"""The example page, with its true labels. Its letters and doodles are used nowhere in training."""

import math
from typing import Any

import numpy as np

from inkwise.geometry.pen import Pen, heading
from inkwise.geometry.polylines import arc_lengths, resample
from inkwise.ink import Kind, Page, Points, Stroke

# Control points of curves: "|" lifts the pen, a repeated point makes a corner. Small letters are 10 high.
LETTERS = {
    "a": "8,-8 4,-11 -1,-7 0,1 6,-1 8,-9 8,-9 8,-1 10,0",
    "b": "0,-18 0,0 0,0 1,-9 8,-10 9,-2 4,1 0,-1",
    "d": "7,-8 3,-11 -1,-6 0,1 7,-1 8,-18 8,-18 8,-1 10,0",
    "e": "0,-5 8,-6 6,-11 0,-9 -1,-1 4,1 8,-1",
    "f": "8,-17 4,-19 3,-12 3,1|0,-9 7,-10",
    "h": "0,-18 0,0 0,0 1,-8 7,-11 8,-5 8,0",
    "i": "0,-10 0,-2 1,0|0,-15 1,-14",
    "k": "0,-18 0,0|7,-10 1,-5 1,-5 8,0",
    "l": "0,-18 0,-2 2,0",
    "m": "0,-10 0,0 0,0 1,-9 6,-11 6,0 6,0 7,-9 13,-11 13,0",
    "n": "0,-10 0,0 0,0 1,-8 7,-11 8,-5 8,0",
    "o": "5,-10 0,-9 -1,-1 5,1 9,-3 8,-10 3,-10",
    "p": "0,-10 0,8|0,-7 4,-11 9,-8 8,0 1,0",
    "r": "0,-10 0,0 0,0 1,-8 4,-11 7,-9",
    "s": "7,-9 3,-11 -1,-7 8,-4 6,1 0,-1",
    "t": "3,-16 2,-1 6,0|0,-10 7,-10",
    "u": "0,-10 -1,0 6,0 8,-10 8,-10 8,-1 10,0",
    "v": "0,-10 4,0 4,0 9,-10",
    "w": "0,-10 2,0 2,0 6,-8 6,-8 9,0 9,0 13,-10",
    "y": "0,-10 0,-1 6,-1 8,-10 8,-10 8,7 3,9 0,6",
    "G": "12,-15 6,-19 -1,-12 0,0 11,1 12,-8|6,-8 14,-8",
    "N": "0,0 1,-17 1,-17 10,0 10,0 11,-17",
    "?": "0,-15 4,-19 10,-14 4,-9 4,-5|4,0 5,0",
}
HOUSE = (
    "0,45 0,120 0,120 110,120 110,120 110,45|"
    "-12,48 55,-5 55,-5 122,48 122,48 -10,47|"
    "42,120 42,78 42,78 68,78 68,78 68,120|"
    "12,62 12,82 12,82 32,82 32,82 32,62 32,62 12,62"
)
TREE = (
    "38,88 40,130 30,150|"
    "62,88 60,130 72,150|"
    "38,88 5,100 -8,65 12,55 12,55 -5,25 28,18 28,18 40,-12 70,0 72,18 72,18 "
    "108,20 92,52 92,52 115,75 90,100 62,88"
)
FISH = (
    "0,25 30,-8 75,5 95,25 95,25 120,5 120,5 119,47 119,47 95,27 95,27 70,50 25,55 0,26|"
    "22,19 25,17 26,21 22,21|"
    "38,8 46,25 38,43"
)


class _Sheet:
    def __init__(self) -> None:
        self.pen = Pen(np.random.default_rng(11))
        self.pen.shake = 0.012
        self.strokes: list[Stroke] = []
        self.kinds: list[Kind] = []
        self.groups: list[dict[str, Any]] = []

    def trace(self, controls: str, x: float, y: float, scale: float = 1, slant: float = 0) -> list[Points]:
        lines = [
            np.array([point.split(",") for point in line.split()], float) for line in controls.split("|")
        ]
        skew = np.array([[1, 0], [-slant, 1]]) * scale
        return [self.pen.wobble(self.pen.curve(line), 0.3) @ skew + (x, y) for line in lines]

    def put(self, lines: list[Points], kind: Kind, level: str, **fields: object) -> int:
        start = len(self.strokes)
        for line in lines:
            points = resample(line, int(arc_lengths(line)[-1] / 2.5) + 2).round(1)
            self.strokes.append(Stroke(points, width=2.0))
            self.kinds.append(kind)
        return self.gather(level, start, **fields)

    def gather(self, level: str, start: int, **fields: object) -> int:
        self.groups.append({"type": level, "strokes": list(range(start, len(self.strokes))), **fields})
        return len(self.groups) - 1

    def write(self, text: str, left: float, y: float, scale: float = 1.35, **fields: object) -> None:
        block = len(self.strokes)
        for row in text.split("\n"):
            line, x = len(self.strokes), left + self.pen.between(-3, 3)
            for word in row.split():
                lines: list[Points] = []
                for letter in word:
                    glyph = self.trace(LETTERS[letter], x, y + self.pen.between(-0.8, 0.8), scale, 0.12)
                    x = max(stroke[:, 0].max() for stroke in glyph) + self.pen.between(1.2, 2.6) * scale
                    lines += glyph
                self.put(lines, "text", "word")
                x += 11 * scale
            self.gather("line", line)
            y += 34 * scale
        self.gather("block", block, text=text, **fields)

    def draw(self, lines: list[Points], name: str, category: str = "thing", **fields: object) -> int:
        return self.put(lines, "drawing", "object", name=name, category=category, **fields)

    def outline(self, name: str, *corners: tuple[float, float]) -> int:
        return self.draw([self.pen.path(np.vstack([corners, self.pen.near(corners[0], 2)]))], name, "shape")

    def connect(self, start: int, end: int, *path: tuple[float, float]) -> int:
        tip = np.array(path[-1])
        back = math.atan2(*(path[-2] - tip)[::-1])
        head = self.pen.path([tip + heading(back + 0.55) * 16, tip, tip + heading(back - 0.55) * 16])
        return self.draw([self.pen.path(path), head], "arrow", "connector", **{"from": start, "to": end})


def example_page() -> Page:
    """A heading, a few lines, a small flowchart and some doodles."""
    sheet = _Sheet()
    pen = sheet.pen
    sheet.write("Garden plan", 60, 85, scale=2.3)
    sheet.draw([pen.line((55, 112), (335, 108))], "underline", "mark")
    sheet.write(
        "plant the beans by the shed\nask Nora about the old pond\nmove the roses to the front", 62, 175
    )

    start = len(sheet.strokes)
    dawn = sheet.draw([pen.ellipse((840, 80), 72, 32, turns=1.04)], "ellipse", "shape")
    sheet.write("dawn", 805, 90, label_of=dawn)
    rain = sheet.outline("diamond", (840, 185), (745, 245), (840, 305), (935, 245))
    sheet.write("rain?", 808, 254, label_of=rain)
    sheet.connect(dawn, rain, (840, 116), (840, 180))
    rest = sheet.outline("rectangle", (1035, 215), (1035, 277), (1155, 277), (1155, 215))
    sheet.write("rest", 1070, 255, label_of=rest)
    sheet.write("yes", 956, 222, 1.15, label_of=sheet.connect(rain, rest, (940, 245), (1030, 245)))
    water = sheet.outline("rectangle", (755, 395), (755, 490), (925, 490), (925, 395))
    sheet.write("water\nthe beds", 782, 430, 1.25, label_of=water)
    sheet.write("no", 856, 352, 1.15, label_of=sheet.connect(rain, water, (840, 310), (840, 390)))
    sheet.gather("figure", start)

    start = len(sheet.strokes)
    sheet.draw(sheet.trace(HOUSE, 80, 460, 1.3), "house")
    sheet.draw(sheet.trace(TREE, 285, 425, 1.3), "tree")
    rays = [
        pen.line((515, 400) + heading(turn) * 42, (515, 400) + heading(turn) * 68)
        for turn in np.arange(8) * 0.785
    ]
    sheet.draw([pen.ellipse((515, 400), 31, 30, turns=1.05), *rays], "sun")
    sheet.draw(sheet.trace(FISH, 485, 555), "fish")
    sheet.gather("figure", start)
    meta = {"id": "example", "figures_checked": True}
    return Page(sheet.strokes, size=(1220, 680), kinds=sheet.kinds, groups=sheet.groups, meta=meta)
