"""The recipe for the structure network, which mends what the stroke network drafts.

The stroke network knows its real training pages by heart, so it makes no mistakes there to learn from. Two
scouts, trained briefly on half of the writers each, draft the pages of the other half instead.
"""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from inkwise.geometry.pen import Pen
from inkwise.graph.features import PIN_COLUMNS
from inkwise.graph.neighbours import NeighbourGraph
from inkwise.graph.network import GraphNetwork
from inkwise.graph.outlines import SHAPE_COLUMNS, Outlines
from inkwise.ink import KINDS, Kind
from inkwise.stages.kinds import draft_logits
from inkwise.stages.structure.features import UnitFeatures
from inkwise.stages.structure.units import Units
from inkwise.training.corpus import Corpus
from inkwise.training.fitting import fit, half_precision
from inkwise.training.generators.mixtures import mixed_page, real_page, varied
from inkwise.training.generators.textures import textured_scene
from inkwise.training.graphnet import GraphNet
from inkwise.training.graphs import Batch, joined, outlines_of, packed, shelved
from inkwise.training.holding_out import halves
from inkwise.training.page_loss import EDGE_OUTPUTS, NODE_OUTPUTS, calibration, page_loss, report
from inkwise.training.sketch import UNKNOWN, Column, Sketch
from inkwise.training.strokes import train_strokes
from inkwise.weights import SHIPPED

MIXED_UNITS, REAL_UNITS, SCENE_UNITS = 800, 250, 70  # in a batch
NOISE, SHAPE_NOISE = 0.2, 0.4
Draft = tuple[Corpus, Path]  # pages, and the folder of a stroke network that has not seen them


def scouted(data: Sequence[Path], out: Path, steps: int, seed: int) -> list[Draft]:
    """Trains the scouts, in folders of their own."""
    drafts = []
    for half in (0, 1):
        seen, unseen = halves(data, half)
        if seen.pieces and unseen.pieces:
            (folder := out / f"scout{half}").mkdir(exist_ok=True)
            train_strokes(seen, folder, steps, seed)
            drafts.append((unseen, folder))
    return drafts


def train_structure(
    corpus: Corpus, scouts: Sequence[Draft], out: Path, steps: int, seed: int, tune: bool = False
) -> None:
    """Writes structure/, for the stroke network in `out`."""
    torch.manual_seed(seed)
    features = UnitFeatures(Units(GraphNetwork("strokes", NeighbourGraph(Outlines()), out))).features
    model = GraphNet(NODE_OUTPUTS, EDGE_OUTPUTS, 3, features.node_columns, features.edge_columns)
    if tune:
        model.load(SHIPPED / "structure")

    def any_page(pen: Pen) -> Batch:
        pages, weights = pen.pick(scouts) if scouts and pen.chance(0.5) else (corpus, out)
        return _drafted_with_pins(pen, mixed_page(pen, pages), weights)

    def unseen_piece(pen: Pen) -> Batch:
        pages, weights = pen.pick(scouts)
        return _drafted_with_pins(pen, varied(pen, real_page(pen, pages, "pieces", 320)), weights)

    def busy_scene(pen: Pen) -> Batch:
        assert corpus.doodles
        return drafted(varied(pen, textured_scene(pen, corpus.doodles)), out, {})

    shelves = [shelved(any_page, seed, steps, fresh=5, size=MIXED_UNITS)]
    if scouts:
        shelves.append(shelved(unseen_piece, seed + 1, steps, fresh=2, size=REAL_UNITS))
    if corpus.doodles:  # the stroke network has not seen these either
        shelves.append(shelved(busy_scene, seed + 2, steps, fresh=1, size=SCENE_UNITS))

    def loss_at(step: int) -> Tensor:
        batch = joined([page for pages_at in shelves for page in pages_at(step)])
        generator = torch.Generator().manual_seed(seed + step)
        shapes = batch.nodes[:, : len(SHAPE_COLUMNS)]
        # Or it would know the few real pages by heart.
        shapes += torch.randn(shapes.shape, generator=generator) * SHAPE_NOISE
        for features in (batch.nodes[:, :-2], batch.edges):
            features += torch.randn(features.shape, generator=generator) * NOISE
        with half_precision():
            nodes, edges = model(*batch[:3])
        return page_loss(nodes, edges, batch, free=batch.nodes[:, -2:].sum(1) == 0, figures=1.5, names=3)

    held_out = joined([drafted(page, out, {}) for page in corpus.held_out]) if corpus.held_out else None
    validate = partial(report, model, held_out) if held_out else None
    fit(model, loss_at, steps, out / "structure.checkpoint", 4e-4 if tune else 3e-3, 0.2, validate)
    model.export(out / "structure", **calibration(model, held_out))


def _drafted_with_pins(pen: Pen, page: Sketch, weights: Path) -> Batch:
    is_pinned = pen.rng.random(len(page)) < pen.pick((0,) * 17 + (0.05, 0.3, 1))
    kinds = page.labels[:, Column.TEXT].tolist()
    pins = {key: KINDS[1 - kinds[key]] for key in np.flatnonzero(is_pinned).tolist() if kinds[key] >= 0}
    return drafted(page, weights, pins)


def drafted(page: Sketch, weights: Path, pins: dict[int, Kind]) -> Batch:
    """The page's units as the stroke network in `weights` drafts them, labelled as most of their strokes."""
    strokes = GraphNetwork("strokes", NeighbourGraph(outlines_of(page), once=True), weights)
    redone, units = strokes.update(range(len(page)), (), pins), Units(strokes)
    settled = {key: float(kind == "text") for key, kind in pins.items()}
    edit = units.update(redone, draft_logits(strokes, redone, settled, {}), range(len(page)), set())
    keys, describer = np.array(edit.added), UnitFeatures(units)
    describer.update(edit)
    units.graph.connect(keys, keys[:0])
    nodes, edges = describer.features.of(units.graph, keys)
    nodes = np.pad(nodes, ((0, 0), (0, len(PIN_COLUMNS))))
    for unit, part in units.parts.items():
        nodes[unit, -2:] = [pins.get(part[0]) == kind for kind in KINDS]
    labels = np.array([_commonest(page.labels[list(part)]) for part in units.parts.values()])
    return packed(nodes, edges, units.graph.neighbours[keys], labels)


def _commonest(labels: np.ndarray) -> np.ndarray:
    """The labels of a stroke of the commonest line and figure; none of a unit that is half another."""
    if len(labels) == 1:
        return np.asarray(labels[0])
    deciding = labels[:, [Column.TEXT, Column.LINE, Column.FIGURE]]
    shares = (deciding[:, None] == deciding).all(axis=2).mean(axis=1)
    commonest: np.ndarray = labels[shares.argmax()].copy()
    if shares.max() < 0.65:
        commonest[[Column.LINE, Column.OBJECT, Column.LINE_ROLE]] = UNKNOWN
    return commonest
