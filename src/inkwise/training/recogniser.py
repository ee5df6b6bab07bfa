"""The recipe for the recogniser, which names whole objects."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from inkwise.geometry.arrays import Floats
from inkwise.geometry.pen import Pen, rotation
from inkwise.geometry.polylines import bounds, resample
from inkwise.geometry.raster import CHANNELS, rasterize
from inkwise.ink import Points
from inkwise.training.convnet import ConvNet
from inkwise.training.corpus import Corpus
from inkwise.training.fitting import export, fit, half_precision
from inkwise.training.generators.graphics import NAMELESS
from inkwise.training.generators.people import person
from inkwise.training.generators.scenes import visible
from inkwise.training.quantizing import quantize

SIDE = 48
BATCH = 512
PEOPLE_SHARE = 0.012
NAMELESS_SHARE = 0.015


def train_recogniser(corpus: Corpus, out: Path, steps: int, seed: int) -> None:
    """Writes recogniser.onnx: the Quick, Draw! classes, `person`, and a last class for what has no name."""
    doodles, symbols = corpus.doodles, corpus.symbols()
    assert doodles is not None
    torch.manual_seed(seed)
    classes = len(doodles.classes)
    model = ConvNet(width=64, stride=3, outputs=classes + 2)
    sizes = np.array([doodles.count(label) for label in range(classes)])
    labels = np.repeat(np.arange(classes), sizes)
    numbers = np.concatenate([np.arange(size) for size in sizes])
    shuffled = np.random.default_rng(seed).permutation(len(labels))

    def example(rng: np.random.Generator, position: int) -> tuple[list[Points], int]:
        luck = rng.random()
        if luck < PEOPLE_SHARE:
            return person(Pen(rng), doodles), classes
        if luck < PEOPLE_SHARE + NAMELESS_SHARE:
            pen = Pen(rng)
            return pen.pick(symbols) if symbols and pen.chance(0.5) else pen.pick(NAMELESS)(pen), classes + 1
        index = shuffled[position % len(shuffled)]
        return doodles.drawing(labels[index], numbers[index]), int(labels[index])

    def batch_at(step: int) -> tuple[Floats, Tensor]:
        rng = np.random.default_rng([seed, step])
        drawings, targets = zip(*(example(rng, step * BATCH + i) for i in range(BATCH)), strict=True)
        return rasterize([_vary(drawing, rng) for drawing in drawings], SIDE), torch.tensor(targets)

    def loss_at(step: int) -> Tensor:
        images, targets = batch_at(step)
        with half_precision():
            return cross_entropy(model(torch.from_numpy(images)).float(), targets, label_smoothing=0.02)

    fit(model, loss_at, steps, out / "recogniser.checkpoint", rate=3e-3)
    inputs = {"images": torch.zeros(1, SIDE, SIDE, CHANNELS)}
    export(model, inputs, ["logits"], out / "recogniser.onnx", side=SIDE, labels=[*doodles.classes, "person"])
    quantize(out / "recogniser.onnx", batch_at(0)[0])


def _vary(lines: list[Points], rng: np.random.Generator) -> list[Points]:
    """As the drawing might be in a scene: turned, stretched, mirrored, partly hidden or out of order."""
    mirror, hide, omit, shuffle = rng.random(4)
    matrix = rotation(rng.normal(0, 0.07)) * np.exp(rng.normal(0, 0.09, 2))
    if mirror < 0.15:
        matrix[:, 0] *= -1
    if hide < 0.06:
        low, high = bounds(lines)
        centre, radius = rng.uniform(low, high), (high - low).max() * rng.uniform(0.12, 0.3)
        dense = [resample(line, 40) for line in lines]
        lines = [
            piece for line in dense for piece in visible(line, np.hypot(*(line - centre).T) > radius)
        ] or lines
    elif omit < 0.08 and len(lines) > 3:
        lines = lines[: -int(rng.integers(1, len(lines) // 3 + 1))]
    if shuffle < 0.08:
        lines = [lines[i][:: rng.choice((1, 1, -1))] for i in rng.permutation(len(lines))]
    return [line @ matrix for line in lines]
