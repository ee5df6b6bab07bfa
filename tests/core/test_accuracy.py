"""Floors a little under the figures in docs/accuracy.md, so that worse weights or code cannot land unseen."""

import pytest

import inkwise
from inkwise.evaluation.measures import Score, score_page
from inkwise.formats.pages import iter_pages
from inkwise.knowledge.vocabulary import known_names

FLOORS = {
    "trainable/notes": {"accuracy": 0.98, "balanced": 0.94, "exact_lines": 0.8, "exact_words": 0.8},
    "trainable/statics": {"accuracy": 0.975},
    "measure-only/flowcharts": {"accuracy": 0.98, "exact_objects": 0.85, "both_ends": 0.9},
    "measure-only/persian": {"accuracy": 0.97},
    "measure-only/scenes-friss": {"exact_objects": 0.55, "top1": 0.5},
    "measure-only/scenes-cbsc": {"exact_objects": 0.65, "top1": 0.6},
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
