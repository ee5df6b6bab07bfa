"""The recipes for the two graph networks: one over all strokes, one over the drawing."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from inkwise.geometry.pen import Pen
from inkwise.graph.features import surroundings
from inkwise.graph.neighbours import NeighbourGraph
from inkwise.graph.outlines import SHAPE_FEATURES, Outlines
from inkwise.training.corpus import Corpus
from inkwise.training.fitting import fit, half_precision
from inkwise.training.generators.mixtures import drawing_page, mixed_page
from inkwise.training.graphnet import GraphNet
from inkwise.training.sketch import UNKNOWN, Column, Role, Sketch
from inkwise.weights import SHIPPED

BATCH_STROKES = 3000
SHELF = 12_000  # pages in use at a time
STROKE_LEVELS = {
    Column.WORD: 1.0,
    Column.LINE: 1.0,
    Column.BLOCK: 0.3,
    Column.FIGURE: 0.6,
}  # weights in the loss


# On writers that it has not seen the network is too sure, and too ready to say text.
CALIBRATION = {"text_bias": 1.6, "temperature": 1.5}


class Batch(NamedTuple):
    nodes: Tensor
    edges: Tensor
    neighbours: Tensor
    labels: Tensor


def train_strokes(corpus: Corpus, out: Path, steps: int, seed: int, tune: bool = False) -> None:
    """Writes strokes/: text or drawing, and which neighbours share a word, line, block or figure."""
    torch.manual_seed(seed)
    model = GraphNet(
        ["text", "mark", "figure", "thing"], [level.name.lower() for level in STROKE_LEVELS], layers=4
    )
    if tune:
        model.load(SHIPPED / "strokes")
    batch_at = _batches(lambda pen: mixed_page(pen, corpus), seed, steps, fresh=12)

    def loss_at(step: int) -> Tensor:
        batch = batch_at(step, pinning=True)
        with half_precision():
            nodes, edges = model(*batch[:3])
        text, role, figure = batch.labels[:, [Column.TEXT, Column.ROLE, Column.FIGURE]].T
        free = batch.nodes[:, -2:].sum(1) == 0
        loss = 2 * _binary_loss(nodes[:, 0], text == 1, (text != UNKNOWN) & free)
        loss += 0.1 * _binary_loss(nodes[:, 1], role == Role.MARK, role >= 0)
        loss += 0.2 * _binary_loss(nodes[:, 2], figure >= 0, figure != UNKNOWN)
        loss += 0.1 * _binary_loss(nodes[:, 3], role == Role.THING, role >= 0)
        for index, (level, weight) in enumerate(STROKE_LEVELS.items()):
            loss += weight * _edge_loss(edges[..., index], batch, level)
        return loss

    fit(model, loss_at, steps, out / "strokes.checkpoint", rate=5e-4 if tune else 4e-3, decay=0.1)
    model.export(out / "strokes", **CALIBRATION)


def train_objects(corpus: Corpus, out: Path, steps: int, seed: int) -> None:
    """Writes objects/: each drawing stroke's role, and which neighbours share an object."""
    torch.manual_seed(seed)
    model = GraphNet([role.name.lower() for role in Role if role != Role.MARK], ["object"], layers=4)
    batch_at = _batches(lambda pen: drawing_page(pen, corpus), seed, steps, fresh=36)

    def loss_at(step: int) -> Tensor:
        batch = batch_at(step, pinning=False)
        with half_precision():
            nodes, edges = model(*batch[:3])
        role = batch.labels[:, Column.ROLE]
        role = role.where((role >= 0) & (role != Role.MARK), -1)
        roles = cross_entropy(nodes, role, ignore_index=-1, reduction="sum") / len(role)
        return _edge_loss(edges[..., 0], batch, Column.OBJECT) + 0.15 * roles

    fit(model, loss_at, steps, out / "objects.checkpoint")
    model.export(out / "objects")


def _batches(make: Callable[[Pen], Sketch], seed: int, steps: int, fresh: int) -> Callable[..., Batch]:
    """Making a page costs more than learning from it, so a step swaps only `fresh` pages on the shelf."""
    shelf = min(SHELF, steps * fresh)

    @lru_cache(2 * SHELF)
    def page(number: int) -> tuple[np.ndarray, ...]:
        sketch = make(Pen(np.random.default_rng([seed, 1, number])))
        graph, keys = NeighbourGraph(Outlines(sketch.lines)), np.arange(len(sketch))
        graph.connect(keys, keys[:0])
        nodes, edges = surroundings(graph, keys)
        nodes = np.hstack([nodes, np.zeros((len(keys), 2))]).astype(np.float16)
        return (
            nodes,
            torch.from_numpy(edges).half().numpy(),
            graph.neighbours[keys].astype(np.int16),
            sketch.labels,
        )

    def batch_at(step: int, pinning: bool) -> Batch:
        rng = np.random.default_rng([seed, 2, step])
        pages: list[tuple[np.ndarray, ...]] = []
        pinned, total = [], 0
        while total < BATCH_STROKES:
            nodes, edges, neighbours, labels = page(
                (step * fresh + int(rng.integers(shelf))) % (steps * fresh)
            )
            pages.append((nodes, edges, neighbours.astype(np.int64) + total, labels))
            pinned.append(
                rng.random(len(nodes)) < pinning * rng.choice((0, 0.05, 0.3, 1), p=(0.85, 0.07, 0.04, 0.04))
            )
            total += len(nodes)
        batch = Batch(*(torch.from_numpy(np.concatenate(part)) for part in zip(*pages, strict=True)))
        features = batch.nodes.float()
        kinds = batch.labels[:, Column.TEXT, None] == torch.tensor([1, 0])
        features[:, -2:] = kinds & torch.from_numpy(np.concatenate(pinned))[:, None]
        # Without this the network knows real training strokes by heart, and stops looking round them.
        features[:, :SHAPE_FEATURES] += (
            torch.from_numpy(rng.standard_normal((total, SHAPE_FEATURES), np.float32)) * 0.08
        )
        return batch._replace(nodes=features, edges=batch.edges.float())

    return batch_at


def _binary_loss(logits: Tensor, truth: Tensor, known: Tensor) -> Tensor:
    total = binary_cross_entropy_with_logits(logits, truth.float(), weight=known.float(), reduction="sum")
    return total / known.sum().clamp(min=1)


def _edge_loss(logits: Tensor, batch: Batch, level: Column) -> Tensor:
    own = batch.labels[:, level, None]
    other = own[:, 0][batch.neighbours]
    least = -1 if level == Column.FIGURE else 0  # only a figure is also told apart from strokes in none
    known = (own >= least) & (other >= least) & (batch.neighbours != torch.arange(len(own))[:, None])
    return _binary_loss(logits, (own == other) & (own >= 0), known)
