"""The recipe for the object network."""

from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from inkwise.graph.features import VERSION_1_COLUMNS
from inkwise.training.corpus import Corpus
from inkwise.training.fitting import fit, half_precision
from inkwise.training.generators.drawings import drawing_page
from inkwise.training.graphnet import GraphNet
from inkwise.training.graphs import batches, edge_loss
from inkwise.training.sketch import Column, Role
from inkwise.weights import SHIPPED

RETAINED = 0.35  # of the shipped parameters in tuned ones, or a short run forgets some of what they knew


def train_objects(corpus: Corpus, out: Path, steps: int, seed: int, tune: bool = False) -> None:
    """Writes objects/: each drawing stroke's role, and which neighbours share an object."""
    torch.manual_seed(seed)
    names = [role.name.lower() for role in Role if role != Role.MARK]
    # Without colour and width: people change pens within a thing, and no generator knows where.
    model = GraphNet(names, ["object"], layers=4, **VERSION_1_COLUMNS)
    columns = len(model.columns["edge_columns"])
    if tune:
        model.load(SHIPPED / "objects")
    starts = [parameter.detach().clone() for parameter in model.parameters()]
    batch_at = batches(lambda pen: drawing_page(pen, corpus), seed, steps, fresh=36)

    def loss_at(step: int) -> Tensor:
        batch = batch_at(step, pinning=False)
        with half_precision():
            nodes, edges = model(batch.nodes, batch.edges[..., :columns], batch.neighbours)
        role = batch.labels[:, Column.ROLE]
        role = role.where((role >= 0) & (role != Role.MARK), -1)
        roles = cross_entropy(nodes, role, ignore_index=-1, reduction="sum") / len(role)
        return edge_loss(edges[..., 0], batch, Column.OBJECT) + 0.15 * roles

    fit(model, loss_at, steps, out / "objects.checkpoint", 1.2e-3 if tune else 4e-3)
    if tune:
        for parameter, start in zip(model.parameters(), starts, strict=True):
            parameter.data.lerp_(start, RETAINED)
    model.export(out / "objects")
