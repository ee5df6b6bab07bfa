"""The recipe for the small recogniser, which judges whether a candidate group is exactly one object."""

from functools import cache
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from inkwise.geometry.arrays import Floats
from inkwise.geometry.pen import Pen, rotation
from inkwise.geometry.raster import CHANNELS, rasterize
from inkwise.graph.neighbours import NeighbourGraph
from inkwise.graph.network import GraphNetwork
from inkwise.graph.outlines import Outlines
from inkwise.ink import Points
from inkwise.stages.objects.candidates import FEATURES, propose
from inkwise.training.convnet import ConvNet
from inkwise.training.corpus import Corpus
from inkwise.training.fitting import export, fit, half_precision
from inkwise.training.generators.drawings import drawing_page
from inkwise.training.quantizing import quantize
from inkwise.training.sketch import Column

SIDE = 24
BATCH = 512
FREE = 14  # outputs that the small recogniser may use to tell the judge anything

Example = tuple[list[Points], Floats, bool, int]


class Glance(nn.Module):
    """Sums up a raster: the logit of being whole, how surely it is recognised, and free features."""

    def __init__(self, classes: int) -> None:
        super().__init__()
        self.net = ConvNet(width=32, stride=2, outputs=1 + FREE + classes)

    def with_classes(self, images: Tensor) -> tuple[Tensor, Tensor]:
        outputs = self.net(images).float()
        classes = outputs[:, 1 + FREE :]
        certainty = classes.detach().log_softmax(1).amax(1, keepdim=True)
        return torch.cat([outputs[:, : 1 + FREE], certainty], 1), classes

    def forward(self, images: Tensor) -> Tensor:
        return self.with_classes(images)[0]


class Judge(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.net = nn.Sequential(
            nn.Linear(FREE + 2 + FEATURES, 64), nn.ReLU(), nn.Linear(64, 64), nn.ReLU(), nn.Linear(64, 1)
        )

    def forward(self, glances: Tensor, features: Tensor) -> Tensor:
        logits: Tensor = self.net(torch.cat([glances, features], 1))[:, 0]
        return logits


def train_candidates(corpus: Corpus, out: Path, steps: int, seed: int) -> None:
    """Writes candidates/, learnt from what the object network in `out` (or the shipped one) proposes."""
    torch.manual_seed(seed)
    glance, judge = Glance(len(corpus.doodles.classes) + 1 if corpus.doodles else 1), Judge()

    @cache
    def examples(number: int) -> list[Example]:
        sketch = drawing_page(Pen(np.random.default_rng([seed, 3, number])), corpus)
        if (sketch.labels[:, Column.OBJECT] < 0).any():
            return []
        outlines, keys = Outlines(sketch.lines), np.arange(len(sketch))
        network = GraphNetwork("objects", NeighbourGraph(outlines, once=True), out)
        network.update(range(len(sketch)), removed=(), pins={})
        candidates, lines = propose(network, keys), list(outlines.samples[keys].astype(np.float32))
        names = {
            tuple(rows.tolist()): int(sketch.labels[rows[0], Column.NAME])
            for rows in sketch.groups(Column.OBJECT)
        }
        found = {
            part: row
            for part, row, rival in zip(
                candidates.parts, candidates.features, candidates.contested, strict=True
            )
            if rival
        }
        # Objects that nothing contests teach recognition only: the judge is never asked about them.
        found |= {part: np.full(FEATURES, np.nan, np.float32) for part in names if part not in found}
        return [
            ([lines[key] for key in part], row, part in names, max(names.get(part, -1), -1))
            for part, row in found.items()
        ]

    def batch_at(step: int) -> tuple[Floats, Tensor, Tensor, Tensor]:
        rng = np.random.default_rng([seed, 4, step])
        batch: list[Example] = []
        while len(batch) < BATCH:
            page = examples(int(rng.integers(steps * 10 + 20)))
            batch += [page[i] for i in rng.permutation(len(page))[:24]]
        drawings, rows, wholes, names = zip(*batch[:BATCH], strict=True)
        matrices = [
            rotation(rng.normal(0, 0.07)) * np.exp(rng.normal(0, 0.1, 2)) * (rng.choice((1, 1, 1, -1)), 1)
            for _ in range(8)
        ]
        images = rasterize(
            [[line @ matrices[i % 8] for line in lines] for i, lines in enumerate(drawings)], SIDE
        )
        return images, torch.from_numpy(np.array(rows)), torch.tensor(wholes).float(), torch.tensor(names)

    def loss_at(step: int) -> Tensor:
        images, features, whole, names = batch_at(step)
        with half_precision():
            glances, classes = glance.with_classes(torch.from_numpy(images))
        contested = features[:, 0].isfinite()
        verdicts = judge(glances[contested], features[contested])
        loss = binary_cross_entropy_with_logits(verdicts, whole[contested], reduction="sum") * 2 / BATCH
        loss += binary_cross_entropy_with_logits(glances[:, 0], whole) * 0.5
        return loss + cross_entropy(classes, names, ignore_index=-1, reduction="sum") * 0.5 / BATCH

    fit(nn.ModuleList([glance, judge]), loss_at, steps, out / "candidates.checkpoint")
    folder = out / "candidates"
    folder.mkdir(exist_ok=True)
    export(
        glance,
        {"images": torch.zeros(2, SIDE, SIDE, CHANNELS)},
        ["glances"],
        folder / "glance.onnx",
        side=SIDE,
    )
    quantize(folder / "glance.onnx", batch_at(0)[0])
    inputs = {"glances": torch.zeros(2, FREE + 2), "features": torch.zeros(2, FEATURES)}
    export(judge, inputs, ["logits"], folder / "judge.onnx")
