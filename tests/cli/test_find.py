import json
from pathlib import Path

import numpy as np
import pytest
from lxml import etree

import inkwise
from inkwise.formats import export

TURN = np.linspace(0, 2 * np.pi, 60)
RING = {"x": (100 + 50 * np.cos(TURN)).tolist(), "y": (100 + 50 * np.sin(TURN)).tolist()}
BAR = {"x": [0, 100, 200], "y": [0, 0, 0]}


def test_drawings_are_listed_best_first_by_any_alias_and_drawn(command, write_pages):
    write_pages("p.jsonl", *({"strokes": [s], "kinds": None, "groups": []} for s in (BAR, RING, RING)))
    done = command("find", "Circle", "p.jsonl", "--only", "drawing", "--json", "-o", "sheet.svg")
    hits = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(hit["source"], hit["page"]) for hit in hits] == [("p.jsonl", 2), ("p.jsonl", 3)]
    assert hits[0]["box"] == pytest.approx([50, 50, 150, 150], abs=0.1)
    assert len(list(etree.parse("sheet.svg").iter("{*}path"))) == 2
    (line,) = command("find", "ellipse", "p.jsonl", "--only", "drawing", "--limit", 1).stdout.splitlines()
    assert "p.jsonl, page 2, box 50" in line


def test_hits_of_all_files_are_ranked_together(command, archive):
    done = command("find", "arrow", "notes", "--json", "--in", "drawings", "--min-probability", 0, "-j", 1)
    probabilities = [json.loads(line)["probability"] for line in done.stdout.splitlines()]
    assert len(probabilities) >= 2
    assert probabilities == sorted(probabilities, reverse=True)
    assert done.returncode == 1


def test_a_drawing_is_found_by_the_name_that_its_user_gave_it(command):
    live = inkwise.Analyzer(only="drawing")
    change = live.add(np.c_[RING["x"], RING["y"]])
    live.rename(next(g.id for g in change.groups.values() if g.type == "object"), "Zellkern Ü")
    Path("p.jsonl").write_bytes(export([live.analysis], ".jsonl"))
    assert "p.jsonl, page 1" in command("find", "zellkern u", "p.jsonl", "--in", "drawings").stdout
    assert command("find", "zellkern u", "p.jsonl").stdout.endswith(": [Zellkern Ü]\n")


def test_no_hit_writes_no_sheet(command, write_pages):
    write_pages("p.jsonl")
    done = command("find", "zebra", "p.jsonl", "--in", "drawings", "-o", "sheet.png")
    assert (done.returncode, done.stdout, Path("sheet.png").exists()) == (0, "", False)


@pytest.mark.parametrize(
    ("word", "near"), [("elefant", "elephant"), ("cats", "cat"), ("eiffel", "The Eiffel Tower")]
)
def test_an_unknown_word_gets_the_nearest(command, write_pages, word, near):
    write_pages("p.jsonl", {"strokes": [BAR], "kinds": None, "groups": []})
    done = command("find", word, "p.jsonl", "--in", "drawings")
    assert done.returncode == 1
    assert f"the nearest are {near}" in done.stderr
