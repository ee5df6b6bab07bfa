import json

import numpy as np
import pytest

pytest.importorskip("sklearn")

import inkwise
from inkwise import weights
from inkwise.errors import InkError
from inkwise.evaluation.experiments import tune
from inkwise.formats.pages import page_to_dict
from inkwise.ink import Page, Stroke
from inkwise.papers.options import Options
from inkwise.papers.sun.clues import clues
from inkwise.papers.sun.sketch import Sketch
from inkwise.training import papers as training
from inkwise.training.generators.composed import scenes
from inkwise.training.quickdraw import QuickDraw


def page(seed, split="train"):
    """Scribbles for text and straight lines for drawing, too far apart to aggregate."""
    rng = np.random.default_rng(seed)
    strokes = [Stroke(rng.normal(size=(2 if n % 2 else 12, 2)) + 50 * n) for n in range(20)]
    return Page(strokes, kinds=["text", "drawing"] * 10, meta={"split": split})


def test_the_saved_svm_decides_as_scikit_learn_does(tmp_path):
    pages = [page(seed) for seed in range(6)]
    training.train_svm([pages], tmp_path)
    known = training.examples([pages], Options(), training.SVM_EXAMPLES)
    (chances,) = weights.load("svm-radial-distance", tmp_path)(features=known.features)
    margins = training.fit_svm(known).decision_function(known.features)
    assert ((chances[:, 0] > 0.5) == known.is_text).all()
    assert np.corrcoef(np.log(chances / (1 - chances))[:, 0], margins)[0, 1] > 0.9999


def test_the_svm_needs_both_kinds(tmp_path):
    with pytest.raises(InkError, match="both kinds"):
        training.train_svm([[Page(page(0).strokes, kinds=["text"] * 20)]], tmp_path)


def test_the_forest_is_seeded_and_learns(quickdraw, tmp_path):
    for name in ("a", "b"):
        training.train_forest(QuickDraw(quickdraw, "train"), tmp_path / name, count=60)
    assert (tmp_path / "a/forest.onnx").read_bytes() == (tmp_path / "b/forest.onnx").read_bytes()
    (scene,) = scenes(QuickDraw(quickdraw, "test"), 1, training=True, alphas=(0.8, 0.8))
    rows = [clues(Sketch(strokes=scene.strokes), segment, 3) for segment in ((2,), (0, 1))]
    (own, other) = weights.load("forest", tmp_path / "a")(features=np.array(rows, np.float32))[0][:, 0]
    assert own > 0.5 > other


def test_test_scenes_share_no_class_with_the_forest(quickdraw):
    doodles = QuickDraw(quickdraw, "test")
    seen, unseen = (
        {group["name"] for scene in scenes(doodles, 20, training=training) for group in scene.groups}
        for training in (True, False)
    )
    assert (seen, unseen) == ({"cross"}, {"ring", "tent"})


def test_all_experiments_run_from_ndjson_and_resume(command, quickdraw, tmp_path):
    pages = {"marks": [page(seed, "train" if seed else "test") for seed in range(4)]}
    pages["scenes"] = list(scenes(QuickDraw(quickdraw, "test"), 2))
    (data := tmp_path / "data").mkdir()
    for name, members in pages.items():
        (data / f"{name}.jsonl").write_text("\n".join(json.dumps(page_to_dict(page)) for page in members))
    line = ("experiments", "-o", tmp_path / "out", "--quickdraw", quickdraw, "--data", data, "--scenes", 2)
    first, again = command(*line), command(*line, "noise", "kinds")
    assert first.returncode == 0
    assert "| Semantic, index |" in first.stdout
    assert "| marks | 20 | 0.500 / 0.500 |" in first.stdout
    plots = {file.stem for file in (tmp_path / "out").glob("*.png")}
    assert plots >= {"entropy-index", "strokes", "k", "alpha", "objects", "noise", "queries", "time"}
    assert "Accuracy over noise strokes" in again.stdout
    assert "measuring" not in again.stderr


def test_an_experiment_says_what_it_lacks(command, tmp_path):
    assert "needs --quickdraw" in command("experiments", "alpha", "-o", tmp_path).stderr
    assert "choose from entropy" in command("experiments", "beta", "-o", tmp_path).stderr


def saved(path, pages):
    path.write_text("\n".join(json.dumps(page_to_dict(page)) for page in pages))
    return path


def test_tuning_learns_kinds_from_ones_own_pages(tmp_path):
    pages = [Page(p.strokes, kinds=p.kinds[::-1]) for p in map(page, range(8))]  # scribbles are the drawing
    tuned = tune([saved(tmp_path / "own.jsonl", pages)], tmp_path / "out", "proximity")
    before, after = tuned.tables[0].rows["balanced"]
    assert before < 0.6 < 0.9 < after
    assert list(inkwise.analyze(pages[1], **tuned.settings).kinds) == pages[1].kinds


def test_tuning_finds_objects_by_class_and_says_how_to_use_it(command, tmp_path):
    # Each pair of posts is an object, though too far apart for the shipped k.
    posts = [Stroke(np.array([(x, 0), (x, 400)])) for x in (0, 40, 960, 1000)]
    groups = [
        {"type": "object", "name": name, "strokes": [n, n + 1]} for n, name in ((0, "gate"), (2, "goal"))
    ]
    line = "tune", saved(tmp_path / "own.jsonl", [Page(posts, groups=groups)] * 4), "-o", tmp_path / "out"
    done = command(*line, "--method", "proximity-corr")
    assert "| gate (1) | 0.000 | 1.000 |" in done.stdout
    assert "| goal (1) |" in (tmp_path / "out/report.md").read_text()
    flags = done.stdout.rpartition("Use it with: ")[2].split()
    scored = command("evaluate", line[1], "--only", "drawing", "--json", "-j", 1, *flags)
    assert json.loads(scored.stdout)["pooled"]["exact_objects"] == 1
    assert "--force" in command(*line).stderr


def test_tuning_says_what_it_lacks(command, tmp_path):
    line = "tune", saved(tmp_path / "bare.jsonl", [Page(page(0).strokes)]), "-o", tmp_path / "out"
    assert "labelled objects, or both kinds" in command(*line).stderr
    assert "choose from paper" in command(*line, "--method", "default").stderr
