import json

import pytest

from inkwise.evaluation.reading import score_reading
from inkwise.evaluation.score import Score
from inkwise.example import example_page
from inkwise.formats.pages import page_to_dict
from inkwise.ink import Page


def lines(*texts):
    return [{"type": "line", "strokes": [n], "text": text} for n, text in enumerate(texts)]


def test_words_and_characters_are_compared_folded_and_without_formulas():
    page = Page(example_page().strokes[:3], groups=lines("# Café plan", r"so $\alpha$ grows ~~less~~", "ten"))
    score_reading(score := Score(), page, {"groups": lines("cafe plam", "grows", None)})
    assert score.measures == {"word_recall": 2 / 4, "characters_right": pytest.approx(1 - (1 + 3) / (9 + 3))}
    page.meta["script"] = "greek"
    score_reading(score := Score(), page, {"groups": []})
    assert not score.measures


def test_evaluate_scores_reading_and_search(reader, command, tmp_path):
    strokes = page_to_dict(example_page())["strokes"]
    heading = next(group for group in example_page().groups if group["type"] == "line")
    ink = [strokes[n] for n in heading["strokes"]]
    pages = [
        {"strokes": ink, "groups": [heading | {"text": text}]} for text in ("Garden plan", "Window plan")
    ]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, pages)))
    found = json.loads(command("evaluate", tmp_path / "a.jsonl", "--read", "--json", "-j", 1).stdout)[
        "pooled"
    ]
    assert [found[name] for name in ("word_recall", "search_recall", "search_precision")] == [0.75, 0.5, 0.5]
