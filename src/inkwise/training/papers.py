"""The recipes for the SVMs and the forest. They are saved as ONNX, so running them needs no scikit-learn."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any, get_args

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from inkwise.errors import InkError
from inkwise.formats.output import write_whole
from inkwise.geometry.arrays import Flags
from inkwise.ink import Page, Stroke
from inkwise.papers.avola.separator import JUMP, Aggregator, describe, svm_name
from inkwise.papers.options import Options, Simplifier
from inkwise.papers.sun.clues import clues
from inkwise.papers.sun.sketch import Sketch
from inkwise.training.generators.composed import scenes
from inkwise.training.quickdraw import QuickDraw
from inkwise.weights import FORMAT_VERSION

SVM_EXAMPLES = 8000
SEARCH_EXAMPLES = 3000
FOREST_SCENES = 2000
ML = "ai.onnx.ml"


@dataclass(frozen=True)
class Examples:
    """A row for each labelled stroke: the features of its aggregate, whether it is text, and its page."""

    features: NDArray[np.float32]
    is_text: Flags
    pages: NDArray[np.int64]


def by_the_rules(page: Page, options: Options) -> list[list[int]]:
    """The page's aggregates, as the method finds them."""
    aggregator = Aggregator(options.pause, _jump(options))
    return [list(found) for found in aggregator.update(dict(enumerate(page.strokes)), ())]


def examples(
    sets: Sequence[Sequence[Page]],
    options: Options,
    count: int | None = None,
    seed: int = 0,
    aggregate: Callable[[Page, Options], list[list[int]]] = by_the_rules,
) -> Examples:
    """All labelled pen strokes, or about `count` of them, drawn evenly from the sets and from both kinds."""
    rng = np.random.default_rng(seed)
    aggregates: list[list[Stroke]] = []
    rows = []
    for pages in sets:
        totals = Counter(kind for page in pages for kind in page.kinds or () if kind)
        shares = {kind: count / len(sets) / 2 / total if count else 1 for kind, total in totals.items()}
        for page in pages:
            kinds, number = page.kinds or (), rng.integers(2**31)
            drawn = {
                key
                for key, (kind, luck) in enumerate(zip(kinds, rng.random(len(kinds)), strict=True))
                if kind and luck < shares[kind] and not page.strokes[key].is_shape
            }
            for members in aggregate(page, options) if drawn else ():
                if keys := sorted(drawn.intersection(members)):
                    rows += [(len(aggregates), kinds[key] == "text", number) for key in keys]
                    aggregates.append([page.strokes[key] for key in members])
    places, is_text, numbers = np.array(rows, np.int64).reshape(-1, 3).T
    return Examples(describe(aggregates, options)[places], is_text == 1, numbers)


def fit_svm(known: Examples, columns: slice = slice(None), search: bool = True) -> Any:
    """A scaler and an RBF machine in which both kinds weigh the same.

    With `search`, a quarter of the pages choose C and gamma.
    """
    features, is_text = known.features[:, columns], known.is_text
    if is_text.all() or not is_text.any():
        raise InkError("the SVM needs labelled strokes of both kinds, text and drawing")

    def fitted(setting: tuple[float, float], rows: Any) -> Any:
        machine = SVC(C=setting[0], gamma=setting[1] / features.shape[1], class_weight="balanced")
        return make_pipeline(StandardScaler(), machine).fit(features[rows], is_text[rows])

    held = known.pages % 4 == 0
    rest = np.flatnonzero(~held)[:: max(1, int((~held).sum()) // SEARCH_EXAMPLES)]
    best = (1.0, 1.0)
    if search and held.any() and len(set(is_text[rest])) == 2:
        grid = product((1.0, 8.0), (0.3, 1.0, 3.0))
        best = max(grid, key=lambda setting: fitted(setting, rest).score(features[held], is_text[held]))
    return fitted(best, slice(None))


def train_svm(sets: Sequence[Iterable[Page]], out: Path, seed: int = 0, rules: Options | None = None) -> None:
    """Writes an SVM for each simplifier. Every set of labelled pages weighs the same."""
    pages = [list(members) for members in sets]
    for simplifier in get_args(Simplifier):
        options = replace(rules or Options(), simplifier=simplifier)
        known = examples(pages, options, SVM_EXAMPLES, seed)
        scaler, svm = pipeline = fit_svm(known)
        # Platt scaling with no intercept, so that the verdict stays the machine's own.
        margins = pipeline.decision_function(known.features)[:, None]
        slope = max(LogisticRegression(fit_intercept=False).fit(margins, known.is_text).coef_.item(), 1e-3)
        machine = {
            "kernel_type": "RBF",
            "kernel_params": [svm.gamma, 0.0, 0.0],
            "n_supports": len(svm.support_),
            "support_vectors": svm.support_vectors_.ravel(),
            "coefficients": svm.dual_coef_[0] * slope,
            "rho": svm.intercept_ * slope,
        }
        scaling = {"offset": scaler.mean_, "scale": 1 / scaler.scale_}
        nodes = [
            helper.make_node("Scaler", ["features"], ["scaled"], domain=ML, **scaling),
            helper.make_node("SVMRegressor", ["scaled"], ["margin"], domain=ML, **machine),
            helper.make_node("Sigmoid", ["margin"], ["chance"]),
        ]
        path = out / f"{svm_name(options)}.onnx"
        _save(nodes, svm.n_features_in_, path, C=svm.C, gamma=svm.gamma, jump=_jump(options))


def train_forest(doodles: QuickDraw, out: Path, seed: int = 0, count: int = FOREST_SCENES) -> None:
    """Writes forest.onnx, which learns from each stroke of two-object scenes against each object so far."""
    rows, belongs, importance = [], [], []
    for page in scenes(doodles, count, training=True, seed=seed):
        sketch = Sketch(strokes=page.strokes)
        for key, group in product(sketch.strokes, page.groups):
            if so_far := tuple(member for member in group["strokes"] if member < key):
                rows.append(clues(sketch, so_far, key))
                belongs.append(key in group["strokes"])
                # The framework asks about the latest segment first, and seldom gets to an older one.
                importance.append(1.0 if so_far[-1] == key - 1 else 0.1)
    forest = RandomForestRegressor(
        40, max_leaf_nodes=200, min_samples_leaf=8, max_features=3, random_state=seed
    )
    trees = [estimator.tree_ for estimator in forest.fit(rows, belongs, importance).estimators_]

    def column(name: str) -> NDArray[Any]:
        return np.concatenate([getattr(tree, name).ravel() for tree in trees])

    tree_ids = np.arange(len(trees)).repeat([tree.node_count for tree in trees])
    node_ids = np.concatenate([np.arange(tree.node_count) for tree in trees])
    leaves = column("children_left") < 0
    ensemble: dict[str, Any] = {
        "n_targets": 1,
        "aggregate_function": "AVERAGE",
        "nodes_treeids": tree_ids,
        "nodes_nodeids": node_ids,
        "nodes_modes": np.where(leaves, "LEAF", "BRANCH_LEQ").tolist(),
        "nodes_featureids": column("feature").clip(0),
        "nodes_values": column("threshold"),
        "nodes_truenodeids": column("children_left").clip(0),
        "nodes_falsenodeids": column("children_right").clip(0),
        "target_treeids": tree_ids[leaves],
        "target_nodeids": node_ids[leaves],
        "target_ids": np.zeros(leaves.sum(), np.int64),
        "target_weights": column("value")[leaves],
    }
    node = helper.make_node("TreeEnsembleRegressor", ["features"], ["chance"], domain=ML, **ensemble)
    _save([node], forest.n_features_in_, out / "forest.onnx")


def _jump(options: Options) -> float:
    return JUMP if options.jump is None else options.jump


def _save(nodes: list[NodeProto], width: int, path: Path, **facts: float) -> None:
    features = helper.make_tensor_value_info("features", TensorProto.FLOAT, [None, width])
    chance = helper.make_tensor_value_info("chance", TensorProto.FLOAT, [None, 1])
    graph = helper.make_graph(nodes, path.stem, [features], [chance])
    operators = [helper.make_opsetid("", 17), helper.make_opsetid(ML, 3)]
    model = helper.make_model(graph, opset_imports=operators, ir_version=8)
    helper.set_model_props(model, {"inkwise": json.dumps({"version": FORMAT_VERSION, **facts})})
    write_whole(path, model.SerializeToString(), force=True)
