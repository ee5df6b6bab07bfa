"""Quick, Draw! drawings by class, from packs or from Google's simplified ndjson."""

import json
from itertools import islice, pairwise
from pathlib import Path
from typing import Literal

import numpy as np

from inkwise.errors import InkError
from inkwise.geometry.polylines import offsets
from inkwise.ink import Points

PER_CLASS = 3000
TEST_SHARE = 0.1


def doodle_files(folder: Path) -> list[Path]:
    return sorted([*folder.rglob("*.npz"), *folder.rglob("*.ndjson")], key=lambda file: file.stem)


class QuickDraw:
    """The first nine tenths of each class are `train`, the last tenth `test`."""

    def __init__(self, folder: Path, split: Literal["train", "test"]) -> None:
        files = doodle_files(folder)
        if not files:
            raise InkError(f"{folder}: no Quick, Draw! files (.npz packs or .ndjson) in this folder")
        self.classes = [file.stem for file in files]
        self._packs = [_load(file) for file in files]
        self._ranges = []
        for _, _, drawings in self._packs:
            total = len(drawings) - 1
            cut = total - max(1, round(total * TEST_SHARE))
            self._ranges.append(range(cut) if split == "train" else range(cut, total))

    def count(self, label: int) -> int:
        return len(self._ranges[label])

    def drawing(self, label: int, number: int) -> list[Points]:
        xy, strokes, drawings = self._packs[label]
        index = self._ranges[label][number]
        cuts = strokes[drawings[index] : drawings[index + 1] + 1].tolist()
        points = xy[cuts[0] : cuts[-1]].astype(np.float64)
        return [points[a - cuts[0] : b - cuts[0]] for a, b in pairwise(cuts)]

    def sample(self, label: int, rng: np.random.Generator) -> list[Points]:
        return self.drawing(label, int(rng.integers(self.count(label))))


def _load(file: Path) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    if file.suffix == ".npz":
        with np.load(file) as pack:
            return pack["xy"], offsets(pack["stroke_len"]), offsets(pack["n_strokes"])
    with file.open(encoding="utf-8") as lines:
        drawings = [json.loads(line)["drawing"] for line in islice(lines, PER_CLASS)]
    strokes = [np.array(stroke[:2], np.float32).T for drawing in drawings for stroke in drawing]
    return np.concatenate(strokes), offsets([len(s) for s in strokes]), offsets([len(d) for d in drawings])
