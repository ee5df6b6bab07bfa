"""Floors a little under the figures in docs/accuracy.md, so that worse weights or code cannot land unseen."""

import pytest

import inkwise
from inkwise.evaluation.measures import score_page
from inkwise.evaluation.score import Score
from inkwise.formats.pages import iter_pages
from inkwise.knowledge.vocabulary import known_names

FLOORS = {
    "measure-only/strangers": {"accuracy": 0.978, "balanced": 0.94, "pooled_lines": 0.78, "order": 0.9}
    | {"marks": 0.45, "formula_f1": 0.69, "figure_precision": 0.58, "figure_recall": 0.65},
    "trainable/notes": {"exact_words": 0.9},
    "trainable/statics": {"accuracy": 0.975},
    "measure-only/flowcharts": {"accuracy": 0.98, "exact_objects": 0.87, "both_ends": 0.94},
    "measure-only/persian": {"accuracy": 0.97},
    "measure-only/scenes-friss": {"exact_objects": 0.69, "top1": 0.55},
    "measure-only/scenes-cbsc": {"exact_objects": 0.82, "top1": 0.7},
}


@pytest.mark.parametrize("name", FLOORS)
def test_validation_figures_hold(shared, name):
    score, names = Score(), set(known_names())
    for page in iter_pages(shared / "data" / f"{name}.jsonl.gz"):
        if page.meta["split"] == "test":
            score.add(score_page(page, inkwise.analyze(page).to_dict(), names))
    assert {
        measure: score.measures[measure]
        for measure, floor in FLOORS[name].items()
        if score.measures[measure] < floor
    } == {}
