import json
from pathlib import Path

import numpy as np
import pytest

import inkwise
from inkwise.example import example_page
from inkwise.formats.pages import page_to_dict
from inkwise.graph.neighbours import NeighbourGraph
from inkwise.graph.network import GraphNetwork
from inkwise.graph.outlines import Outlines
from inkwise.knowledge.recogniser import Recogniser
from inkwise.weights import SHIPPED, load

torch = pytest.importorskip("torch")
pytest.importorskip("HersheyFonts")

from inkwise.geometry.pen import Pen  # noqa: E402
from inkwise.training.corpus import load_corpus  # noqa: E402
from inkwise.training.fitting import fit  # noqa: E402
from inkwise.training.generators.drawings import drawing_page  # noqa: E402
from inkwise.training.generators.mixtures import mixed_page  # noqa: E402
from inkwise.training.graphnet import GraphNet  # noqa: E402
from inkwise.training.sketch import Column  # noqa: E402

PAGE = example_page()
THINGS = [group for group in PAGE.groups if group.get("category") == "thing"]


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("data"), np.random.default_rng(0)
    (folder / "pages.jsonl").write_text(json.dumps(page_to_dict(PAGE)))
    for thing in THINGS:
        lines = [PAGE.strokes[index].points for index in thing["strokes"]]
        drawings = [
            {"drawing": [(line + rng.normal(0, 2, 2)).T.tolist() for line in lines]} for _ in range(10)
        ]
        (folder / f"{thing['name']}.ndjson").write_text("\n".join(map(json.dumps, drawings)))
    return folder


def test_a_tiny_run_exports_weights_that_load(command, data, tmp_path):
    run = command("train", data, "-o", tmp_path, "--steps", "2")
    assert run.returncode == 0, run.stderr
    assert {path.name for path in tmp_path.iterdir()} >= {
        "strokes",
        "structure",
        "objects",
        "candidates",
        "recogniser.onnx",
    }
    assert list(Recogniser(tmp_path).words) == [*sorted(thing["name"] for thing in THINGS), "person"]
    own = inkwise.analyze(PAGE, weights=tmp_path)
    assert len(own.kinds) == len(PAGE.strokes)
    assert own.confidence != inkwise.analyze(PAGE).confidence


def test_a_resumed_run_repeats_an_unbroken_one(tmp_path):
    def run(name, stop_at=None):
        torch.manual_seed(0)
        model = torch.nn.Sequential(torch.nn.Linear(32, 32), torch.nn.Linear(32, 1))

        def loss_at(step):
            if step == stop_at:
                raise KeyboardInterrupt
            return (
                model(torch.from_numpy(np.random.default_rng(step).random((4, 32), np.float32)))
                .square()
                .mean()
            )

        fit(model, loss_at, 130, tmp_path / name)
        return model[0].weight

    with pytest.raises(KeyboardInterrupt):
        run("broken", stop_at=120)
    assert torch.equal(run("broken", stop_at=50), run("unbroken"))


@pytest.mark.parametrize("make", [mixed_page, drawing_page])
def test_generated_pages_are_seeded_and_soundly_labelled(data, make):
    corpus = load_corpus([data])
    for seed in range(40):
        page, again = (make(Pen(np.random.default_rng(seed)), corpus) for _ in range(2))
        assert np.array_equal(np.vstack(page.lines), np.vstack(again.lines))
        assert np.isfinite(np.vstack(page.lines)).all()
        is_text = page.labels[:, Column.TEXT] == 1
        assert (page.labels[is_text, Column.OBJECT] < 0).all()
        assert (page.labels[~is_text, Column.WORD] < 0).all()


def test_test_pages_are_never_learnt_from(command, tmp_path):
    (tmp_path / "pages.jsonl").write_text(json.dumps(page_to_dict(PAGE) | {"split": "test"}))
    run = command("train", tmp_path / "pages.jsonl", "-o", tmp_path / "weights")
    assert run.returncode == 1
    assert "no training pages" in run.stderr


def test_tuning_starts_from_the_shipped_network(command, data, tmp_path):
    arguments = ("train", data / "pages.jsonl", "--tune", "-o", tmp_path, "--steps", "2")
    assert command(*arguments).returncode == 0
    assert inkwise.analyze(PAGE, weights=tmp_path).kinds == inkwise.analyze(PAGE).kinds
    other_run = command(*arguments, "--seed", "1")
    assert other_run.returncode == 1
    assert "another folder" in other_run.stderr


def test_the_object_network_can_be_tuned_too(command, data, tmp_path):
    run = command("train", data, "--tune", "--recipe", "objects", "-o", tmp_path, "--steps", "1")
    assert run.returncode == 0, run.stderr
    assert (tmp_path / "objects/decode.onnx").exists()
    assert {"tree", "sun"} <= {group.name for group in inkwise.analyze(PAGE, weights=tmp_path).objects}


@pytest.mark.parametrize("name", ["strokes", "objects"])
def test_pytorch_and_onnx_agree_on_stored_features(name):
    stored = np.load(Path(__file__).parents[1] / "stored" / "features-version-1.npz")
    keys = np.arange(len(stored["lines"]))
    network = GraphNetwork(name, NeighbourGraph(Outlines(stored["lines"])), None)
    network.update(keys.tolist(), (), {})
    facts = network.facts
    model = GraphNet(*(facts[key] for key in ("nodes", "edges", "layers", "node_columns", "edge_columns")))
    model.load(SHIPPED / name)
    # This ink has no pins, colours or widths, which are the columns that the file lacks.
    nodes, edges = (
        torch.nn.functional.pad(
            torch.from_numpy(stored[key]).float(), (0, len(facts[columns]) - stored[key].shape[-1])
        )
        for key, columns in (("nodes", "node_columns"), ("edges", "edge_columns"))
    )
    with torch.no_grad():
        logits, links = model(nodes, edges, torch.from_numpy(stored["neighbours"]).long())
    np.testing.assert_allclose(network.nodes[keys], logits, atol=0.05)
    np.testing.assert_allclose(network.edge(facts["edges"][0], keys), links[..., 0], atol=0.05)


def test_weights_say_where_they_came_from_and_are_calibrated_on_held_out_pages(command, tmp_path):
    pages = [page_to_dict(PAGE) | {"writer": f"writer {number}"} for number in range(30)]
    for page in pages:
        page["kinds"] = ["drawing"] * 40 + page["kinds"][40:]
    (tmp_path / "pages.jsonl").write_text("\n".join(map(json.dumps, pages)))
    arguments = ("--tune", "--steps", "1", "--seed", "3", "-o", tmp_path)
    assert command("train", tmp_path / "pages.jsonl", *arguments).returncode == 0
    for name in ("strokes", "structure"):
        facts, shipped = (load(f"{name}/encode", folder).facts for folder in (tmp_path, None))
        assert (facts["seed"], facts["data"], bool(facts["commit"])) == (3, ["pages.jsonl"], True)
        assert facts["text_bias"] > shipped["text_bias"]  # these pages have less text than it expects
