"""What the recipes of the graph networks share: pages as tensors, batches and losses."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from inkwise.geometry.pen import Pen
from inkwise.graph.features import PIN_COLUMNS, surroundings
from inkwise.graph.neighbours import NeighbourGraph
from inkwise.graph.outlines import SHAPE_COLUMNS, Outlines
from inkwise.training.sketch import NONE, Column, Sketch

BATCH_NODES = 3000
SHELF = 12_000  # pages in use at a time


class Batch(NamedTuple):
    nodes: Tensor
    edges: Tensor
    neighbours: Tensor
    labels: Tensor


def outlines_of(sketch: Sketch) -> Outlines:
    outlines = Outlines(sketch.lines)
    outlines.pens[: len(sketch)] = sketch.pens()
    return outlines


def as_batch(sketch: Sketch) -> Batch:
    graph, keys = NeighbourGraph(outlines_of(sketch)), np.arange(len(sketch))
    graph.connect(keys, keys[:0])
    nodes, edges = surroundings(graph, keys)
    nodes = np.pad(nodes, ((0, 0), (0, len(PIN_COLUMNS))))
    return packed(nodes, edges, graph.neighbours[keys], sketch.labels)


def packed(nodes: np.ndarray, edges: np.ndarray, neighbours: np.ndarray, labels: np.ndarray) -> Batch:
    """One page, in few bytes."""
    tensors = [torch.from_numpy(array) for array in (nodes, edges, neighbours, labels)]
    return Batch(tensors[0].half(), tensors[1].half(), tensors[2].int(), tensors[3])


def joined(pages: Sequence[Batch]) -> Batch:
    starts = np.cumsum([0, *(len(page.nodes) for page in pages)]).tolist()
    pages = [page._replace(neighbours=page.neighbours + at) for page, at in zip(pages, starts, strict=False)]
    nodes, edges, neighbours, labels = (torch.cat(part) for part in zip(*pages, strict=True))
    return Batch(nodes.float(), edges.float(), neighbours.long(), labels)


def shelved(
    make: Callable[[Pen], Batch], seed: int, steps: int, fresh: int, size: int = BATCH_NODES
) -> Callable[[int], list[Batch]]:
    """The pages of each step. Making one costs more than learning from it, so only `fresh` ones are new."""
    shelf = min(SHELF, steps * fresh)

    @lru_cache(2 * SHELF)
    def page(number: int) -> Batch:
        return make(Pen(np.random.default_rng([seed, 1, number])))

    def pages_at(step: int) -> list[Batch]:
        rng, pages, total = np.random.default_rng([seed, 2, step]), [], 0
        while total < size:
            pages.append(page((step * fresh + int(rng.integers(shelf))) % (steps * fresh)))
            total += len(pages[-1].nodes)
        return pages

    return pages_at


def batches(make: Callable[[Pen], Sketch], seed: int, steps: int, fresh: int) -> Callable[..., Batch]:
    """The strokes of each step, some of them pinned if `pinning`."""
    pages_at = shelved(lambda pen: as_batch(make(pen)), seed, steps, fresh)

    def batch_at(step: int, pinning: bool) -> Batch:
        rng, pages = np.random.default_rng([seed, 3, step]), pages_at(step)
        batch = joined(pages)
        shares = rng.choice((0, 0.05, 0.3, 1), len(pages), p=(0.85, 0.07, 0.04, 0.04)) * pinning
        pinned = rng.random(len(batch.nodes)) < shares.repeat([len(page.nodes) for page in pages])
        kinds = batch.labels[:, Column.TEXT, None] == torch.tensor([1, 0])
        batch.nodes[:, -2:] = kinds & torch.from_numpy(pinned)[:, None]
        # Without this the network knows real training strokes by heart, and stops looking round them.
        noise = rng.standard_normal((len(batch.nodes), len(SHAPE_COLUMNS)), np.float32)
        batch.nodes[:, : len(SHAPE_COLUMNS)] += torch.from_numpy(noise) * 0.08
        return batch

    return batch_at


def binary_loss(logits: Tensor, truth: Tensor, known: Tensor) -> Tensor:
    total = binary_cross_entropy_with_logits(logits, truth.float(), weight=known.float(), reduction="sum")
    return total / known.sum().clamp(min=1)


def class_loss(logits: Tensor, classes: Tensor, known: Tensor) -> Tensor:
    """For a logit a class, where a node may be of none of them."""
    truth = classes[:, None] == torch.arange(logits.shape[1])
    return binary_loss(logits, truth, known[:, None].expand_as(logits)) * logits.shape[1]


def edge_loss(logits: Tensor, batch: Batch, level: Column, outsiders: bool = False) -> Tensor:
    """With `outsiders`, a node that is in no group of the level is also told apart from its neighbours."""
    own = batch.labels[:, level, None]
    other = own[:, 0][batch.neighbours]
    least = NONE if outsiders else 0
    known = (own >= least) & (other >= least) & (batch.neighbours != torch.arange(len(own))[:, None])
    return binary_loss(logits, (own == other) & (own >= 0), known)
