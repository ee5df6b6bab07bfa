import json
from pathlib import Path

import pytest

from inkwise import batch
from inkwise.batch import extraction

OPTIONS = ("-o", "out", "--what", "lines", "--only", "text", "-j", 1)


def page(length=9):
    return {"strokes": [{"x": [0, 5, length], "y": [0, 9, 0]}], "kinds": None, "groups": []}


def listed():
    return [entry["file"] for entry in json.loads(Path("out/index.json").read_text())]


def written():
    return sorted(path.name for path in Path("out").iterdir() if path.name != "index.json")


def test_a_used_folder_is_brought_up_to_date(command, write_pages, monkeypatch):
    write_pages("a.jsonl", page(), page(), page())
    write_pages("b.jsonl", page())
    command("extract", "a.jsonl", "b.jsonl", *OPTIONS)
    Path("out/a.jsonl-p9-line001.svg").write_text("mine")
    Path("out/a.jsonl-p3-line001.svg").write_text("edited")
    before = Path("out/a.jsonl-p1-line001.svg").read_text()
    write_pages("a.jsonl", page(30))
    assert command("extract", Path("a.jsonl").absolute(), *OPTIONS).returncode == 0
    assert listed() == ["a.jsonl-p1-line001.svg", "b.jsonl-p1-line001.svg"]
    assert written() == sorted([*listed(), "a.jsonl-p3-line001.svg", "a.jsonl-p9-line001.svg"])
    assert Path("out/a.jsonl-p1-line001.svg").read_text() != before


def test_a_file_that_has_lost_its_ink_loses_its_pictures_but_a_damaged_one_keeps_them(command, write_pages):
    for name in ("a.json", "b.jsonl", "c.jsonl"):
        write_pages(f"in/{name}", page())
    command("extract", "in", *OPTIONS)
    Path("in/a.json").write_text("{}")
    Path("in/b.jsonl").write_text('{"strokes": [')
    assert command("extract", "in", *OPTIONS).returncode == 1
    assert listed() == written() == ["b.jsonl-p1-line001.svg", "c.jsonl-p1-line001.svg"]


@pytest.mark.parametrize("name", ["index.json", "a.jsonl-p1-line001.svg"])
def test_the_users_file_in_the_way_needs_force(command, write_pages, name):
    write_pages("a.jsonl", page())
    Path("out").mkdir()
    Path("out", name).write_text("[1]")
    done = command("extract", "a.jsonl", *OPTIONS)
    assert (done.returncode, "--force" in done.stderr, Path("out", name).read_text()) == (1, True, "[1]")
    assert command("extract", "a.jsonl", *OPTIONS, "--force").returncode == 0
    assert listed() == written() == ["a.jsonl-p1-line001.svg"]


def test_two_files_of_one_name_keep_their_own_pictures(command, write_pages):
    for folder, length in (("x", 9), ("y", 30), ("x", 20), ("y", 40)):
        write_pages(f"{folder}/a.jsonl", page(length))
        assert command("extract", f"{folder}/a.jsonl", *OPTIONS).returncode == 0
    assert sorted(listed()) == written()
    assert len(written()) == 2


def test_an_index_of_the_first_release_is_taken_over(command, write_pages):
    write_pages("a.jsonl", page())
    Path("out").mkdir()
    old = [{"file": f"a.jsonl-p{n}-line001.svg", "source": "a.jsonl", "page": n} for n in (1, 2)]
    Path("out/index.json").write_text(json.dumps(old))
    for entry in old:
        Path("out", entry["file"]).write_text("<svg/>")
    assert command("extract", "a.jsonl", *OPTIONS).returncode == 0
    assert listed() == written() == ["a.jsonl-p1-line001.svg"]


@pytest.mark.parametrize("is_killed", [False, True])
def test_an_interrupted_run_carries_on(write_pages, monkeypatch, is_killed):
    write_pages("in/a.jsonl", page(), page(20), page(30))
    write_whole = extraction.write_whole

    def interrupted(path, data, force):
        write_whole(path, data, force)
        if "-p2-" in path.name:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(extraction, "write_whole", interrupted)
        with pytest.raises(KeyboardInterrupt):
            batch.extract_files("in", "out", what="lines", only="text")
    if is_killed:
        Path("out/index.json").unlink()
    (outcome,) = batch.extract_files("in", "out", what="lines", only="text")
    assert [entry["file"] for entry in outcome.value] == listed() == written()
    assert len(written()) == 3


def test_a_language_implies_reading_and_the_text_comes_with_each_line(command, write_pages, reader):
    write_pages("a.jsonl", {"kinds": None, "groups": []})
    assert (
        command("extract", "a.jsonl", "-o", "out", "--what", "lines", "--language", "en", "-j", 1).returncode
        == 0
    )
    entries = json.loads(Path("out/index.json").read_text())
    longest = max(entries, key=lambda entry: len(entry["strokes"]))
    assert longest["text"].split() == [word["text"] for word in longest["words"]] != []
    assert f"<title>{longest['text']}</title>" in Path("out", longest["file"]).read_text()


def test_a_file_in_place_of_the_folder_is_refused_at_once(command):
    Path("out").write_text("mine")
    assert command("extract", "missing.xopp", *OPTIONS).stderr == "inkwise: out: is a file, not a folder\n"
