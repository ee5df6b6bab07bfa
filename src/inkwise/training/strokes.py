"""The recipe for the stroke network, which drafts kinds, words, lines, blocks, marks and figures."""

from functools import partial
from pathlib import Path

import torch
from torch import Tensor

from inkwise.training.corpus import Corpus
from inkwise.training.fitting import fit, half_precision
from inkwise.training.generators.mixtures import mixed_page
from inkwise.training.graphnet import GraphNet
from inkwise.training.graphs import as_batch, batches, binary_loss, edge_loss, joined
from inkwise.training.page_loss import EDGE_OUTPUTS, NODE_OUTPUTS, calibration, page_loss, report
from inkwise.training.sketch import Column, Role
from inkwise.weights import SHIPPED


def train_strokes(corpus: Corpus, out: Path, steps: int, seed: int, tune: bool = False) -> None:
    """Writes strokes/."""
    torch.manual_seed(seed)
    model = GraphNet([*NODE_OUTPUTS, "thing", "bullet"], [*EDGE_OUTPUTS, "word", "block"], layers=4)
    if tune:
        model.load(SHIPPED / "strokes")
    batch_at = batches(lambda pen: mixed_page(pen, corpus), seed, steps, fresh=12)

    def loss_at(step: int) -> Tensor:
        batch = batch_at(step, pinning=True)
        with half_precision():
            nodes, edges = model(*batch[:3])
        role, bullet = batch.labels[:, Column.ROLE], batch.labels[:, Column.BULLET]
        return (
            page_loss(nodes, edges, batch, free=batch.nodes[:, -2:].sum(1) == 0, figures=0.4)
            + 0.1 * binary_loss(nodes[:, -2], role == Role.THING, role >= 0)
            + 0.3 * binary_loss(nodes[:, -1], bullet == 1, bullet >= 0)
            + 0.7 * edge_loss(edges[..., -2], batch, Column.WORD)
            + 0.2 * edge_loss(edges[..., -1], batch, Column.BLOCK)
        )

    held_out = joined([as_batch(page) for page in corpus.held_out]) if corpus.held_out else None
    validate = partial(report, model, held_out) if held_out else None
    fit(model, loss_at, steps, out / "strokes.checkpoint", 5e-4 if tune else 4e-3, 0.1, validate)
    model.export(out / "strokes", **calibration(model, held_out))
