import json
from pathlib import Path

import numpy as np
import pytest
from lxml import etree

from inkwise.evaluation.stress import STRESSES
from inkwise.evaluation.worst import WRONG_KIND


def small(kinds, **fields):
    strokes = [{"x": [20 * n, 20 * n + 5, 20 * n + 9], "y": [0, 9, 0]} for n in range(len(kinds))]
    return {"strokes": strokes, "kinds": kinds, "groups": [], "id": None, "figures_checked": False} | fields


@pytest.fixture
def report(command):
    return lambda *arguments: json.loads(command("evaluate", *arguments, "--json", "-j", 1).stdout)


@pytest.fixture
def two_sets(write_pages):
    write_pages(
        "sets/a.jsonl",
        small(["text", "text"], id="p1", writer="ann", split="test"),
        small(["text", "drawing"], id="p2", writer="bob", split="test"),
        small(["drawing"], id="p3", writer="bob", split="train"),
    )
    write_pages("sets/b.jsonl", small(["drawing"], id="p4", split="test"))


def test_scores_come_by_set_by_writer_and_pooled(command, report, two_sets):
    scores = report("sets", "--split", "test", "--only", "text")
    assert {name: s["accuracy"] for name, s in scores["sets"].items()} == {"a": 0.75, "b": 0}
    assert {name: s["accuracy"] for name, s in scores["sets"]["a"]["writers"].items()} == {
        "ann": 1,
        "bob": 0.5,
    }
    assert (scores["pooled"]["accuracy"], scores["pooled"]["counts"]["accuracy"]) == (0.6, 5)
    table = command("evaluate", "sets/a.jsonl", "--split", "test", "--only", "text", "-j", 2).stdout
    rows = [line.split() for line in table.splitlines()]
    assert ["accuracy", "0.7500", "0.500", "to", "1.000"] in rows
    assert rows.index(["bob", "1", "0.5000"]) < rows.index(["ann", "1", "1.0000"])


def test_hidden_copies_in_a_folder_are_not_scored(report, two_sets, write_pages):
    write_pages("sets/.ipynb_checkpoints/a-checkpoint.jsonl", small(["text"]))
    Path("sets/._a.jsonl").write_bytes(b"\0\5\x16\7")
    assert list(report("sets", "--only", "text")["sets"]) == ["a", "b"]


def test_saved_results_score_as_the_method_does(command, report, write_pages):
    write_pages("p.jsonl", {"id": "one", "split": "train"}, {"id": "two", "split": "test"})
    Path("results.jsonl").write_text(command("analyze", "p.jsonl", "--json").stdout)
    direct = report("p.jsonl", "--split", "test")["sets"]
    assert report("p.jsonl", "--split", "test", "--results", "results.jsonl")["sets"] == direct


def test_the_truth_scores_one_on_every_measure(report, write_pages):
    write_pages("p.jsonl")
    scores = report("p.jsonl", "--results", "p.jsonl")["pooled"]
    assert [scores[name] for name in ("accuracy", "balanced", "exact_objects", "stroke_iou")] == [1, 1, 1, 1]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("", "no result"),
        ('{"id": "other"}', "no result"),
        ('{"kinds": ["text", "text"]}', "2 kinds for 1 strokes"),
        ('{"kinds": ["doodle"]}', "line 1"),
        ('{"groups": [{"type": "object", "strokes": [7]}]}', "no stroke 7"),
        ('{"kinds": ["text"]}\n{"kinds": ["text"]}', "1 more results"),
    ],
)
def test_results_that_do_not_fit_are_refused(command, two_sets, lines, message):
    Path("results.jsonl").write_text(lines)
    done = command("evaluate", "sets/b.jsonl", "--results", "results.jsonl")
    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr


def test_stress_and_live_are_scored_beside_the_plain_pages(report, two_sets):
    variants = report("sets/a.jsonl", "--only", "text", "--stress", "all", "--live")["sets"]["a"]["variants"]
    assert list(variants) == [*STRESSES, "live"]
    assert {(variant["accuracy"], variant["agreement"]) for variant in variants.values()} == {(0.6, 1)}
    assert variants["live"]["pen_up_accuracy"] == 0.6


def test_the_sheet_shows_the_worst_pages_first_with_their_faults(command, two_sets):
    command("evaluate", "sets/a.jsonl", "--only", "text", "-o", "worst.svg", "--worst", 2, "-j", 1)
    sheet = etree.parse("worst.svg")
    captions = [text.text for text in sheet.iter("{*}text")]
    assert captions == ["a, page 3: p3", "accuracy 0.00", "a, page 2: p2", "accuracy 0.50"]
    assert [path.get("d").count("M") for path in sheet.xpath(f"//*[@stroke='{WRONG_KIND}']")] == [1, 1]


def test_quickdraw_packs_give_their_test_drawings(report):
    star = np.array([(128, 0), (203, 255), (0, 97), (255, 97), (50, 255), (128, 0)], np.uint8)
    Path("packs").mkdir()
    for name in ("star", "submarine"):
        np.savez(f"packs/{name}", xy=np.tile(star, (20, 1)), stroke_len=[6] * 20, n_strokes=[1] * 20)
    alone = report("packs", "--recogniser")["sets"]["packs"]
    assert (alone["pages"], alone["top1"]) == (4, 0.5)
    on_a_page = report("packs/star.npz", "--only", "drawing", "--limit", 1)["pooled"]
    assert (on_a_page["pages"], on_a_page["exact_objects"], on_a_page["exact_top1"]) == (1, 1, 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--split", "dev"], "'dev'"),
        (["--stress", "fold"], "tilt"),
        (["--worst-by", "luck"], "accuracy"),
        (["--results", "sets/a.jsonl", "--live"], "--results"),
    ],
)
def test_bad_requests_get_one_line(command, two_sets, arguments, message):
    done = command("evaluate", "sets", *arguments, "-j", 1)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert message in done.stderr


def test_methods_stand_side_by_side(command, two_sets):
    arguments = (
        "evaluate",
        "sets/b.jsonl",
        "--only",
        "drawing",
        "--method",
        "default",
        "--method",
        "paper",
        "-j",
        1,
    )
    rows = [line.split() for line in command(*arguments).stdout.splitlines()]
    assert rows[1:3] == [["default", "paper"], ["accuracy", "1.0000", "1.0000"]]
    reports = map(json.loads, command(*arguments, "--json").stdout.splitlines())
    assert [report["method"] for report in reports] == ["default", "paper"]
