"""The recipe for the object network."""

from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from inkwise.training.corpus import Corpus
from inkwise.training.fitting import fit, half_precision
from inkwise.training.generators.drawings import drawing_page
from inkwise.training.graphnet import GraphNet
from inkwise.training.graphs import batches, edge_loss
from inkwise.training.sketch import Column, Role


def train_objects(corpus: Corpus, out: Path, steps: int, seed: int) -> None:
    """Writes objects/: each drawing stroke's role, and which neighbours share an object."""
    torch.manual_seed(seed)
    model = GraphNet([role.name.lower() for role in Role if role != Role.MARK], ["object"], layers=4)
    batch_at = batches(lambda pen: drawing_page(pen, corpus), seed, steps, fresh=36)

    def loss_at(step: int) -> Tensor:
        batch = batch_at(step, pinning=False)
        with half_precision():
            nodes, edges = model(*batch[:3])
        role = batch.labels[:, Column.ROLE]
        role = role.where((role >= 0) & (role != Role.MARK), -1)
        roles = cross_entropy(nodes, role, ignore_index=-1, reduction="sum") / len(role)
        return edge_loss(edges[..., 0], batch, Column.OBJECT) + 0.15 * roles

    fit(model, loss_at, steps, out / "objects.checkpoint")
    model.export(out / "objects")
