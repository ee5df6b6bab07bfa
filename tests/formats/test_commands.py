import json
from dataclasses import replace

import numpy as np
import pytest
from lxml import etree
from PIL import Image

from inkwise import Analysis, Group, Page, Stroke, read
from inkwise.example import example_page
from inkwise.formats import export
from inkwise.formats.cuttings import cuttings
from inkwise.ink import Picture, TypedText
from tests.formats import samples as make
from tests.formats.survival import assert_survives


@pytest.fixture
def notes(tmp_path):
    path = tmp_path / "notes" / "week 1.xopp"
    path.parent.mkdir()
    path.write_bytes(export([make.by_size(example_page())], ".xopp"))
    return path


def test_split_sorts_the_ink_and_replaces_a_file_only_with_force(command, notes, tmp_path):
    out = tmp_path / "sorted.xopp"
    assert command("split", notes, "-o", out).returncode == 0
    assert_survives(notes, out)
    assert [layer.get("name") for layer in etree.parse(out).iter("layer")] == [
        "Drawing (inkwise)",
        "Handwriting (inkwise)",
    ]
    refused = command("split", notes, "-o", out, "--keep", "text")
    assert (refused.returncode, refused.stderr.count("\n"), "--force" in refused.stderr) == (1, 1, True)
    assert command("split", notes, "-o", out, "--keep", "text", "--force").returncode == 0
    assert 0 < len(read(out).pages[0].strokes) < len(read(notes).pages[0].strokes)


def test_split_of_a_bad_file_writes_nothing(command, notes, tmp_path):
    notes.write_bytes(notes.read_bytes()[:500])
    result = command("split", notes, "-o", tmp_path / "out.xopp")
    assert (result.returncode, result.stderr) == (1, f"inkwise: {notes}: the file is cut off\n")
    assert list(tmp_path.iterdir()) == [notes.parent]


def test_extract_gives_lines_dark_on_white_with_their_words(command, notes, tmp_path):
    out = tmp_path / "lines"
    assert command("extract", notes, "-o", out, "--what", "lines", "--format", "png").returncode == 0
    entries = json.loads((out / "index.json").read_text())
    assert sorted(path.name for path in out.glob("*.png")) == sorted(entry["file"] for entry in entries)
    first = entries[0]
    assert (first["file"], first["source"], first["page"]) == ("week 1.xopp-p1-line001.png", str(notes), 1)
    picture = Image.open(out / first["file"]).convert("L")
    assert (list(picture.size), np.median(picture)) == (first["size"], 255)
    assert max(np.min(picture.crop(word["pixels"])) for word in first["words"]) < 100


def test_extract_takes_a_folder_goes_on_past_a_bad_file_and_passes_over_its_own_output(command, notes):
    folder = notes.parent
    (folder / "bad.xopp").write_text("<xournal>")
    (folder / "printed.pdf").write_bytes(make.pdf())
    arguments = ("extract", folder, "-o", folder / "out", "--what", "objects", "--format", "json", "-j", "1")
    result = command(*arguments)
    assert (result.returncode, "bad.xopp" in result.stderr, "printed" in result.stderr) == (1, True, False)
    listed = (folder / "out" / "index.json").read_text()
    entry = json.loads(listed)[0]
    assert len(read(folder / "out" / entry["file"]).pages[0].strokes) == len(entry["strokes"])
    (folder / "bad.xopp").unlink()
    assert command(*arguments).returncode == 0
    assert (folder / "out" / "index.json").read_text() == listed


def test_a_figure_keeps_its_colours_and_the_text_and_pictures_inside_it():
    inside, photo = TypedText("</text><script>", (20, 50, 60, 60), 8), Picture(make.PNG, (50, 60, 70, 80))
    insets = [inside, replace(inside, text="far", box=(200, 0, 220, 9)), photo]
    stroke = Stroke(make.INK[2], width=2, colour="#c02040")
    analysis = Analysis(
        Page([stroke], insets=insets), ["drawing"], [1.0], [Group("figure", (0,), stroke.box)]
    )
    (cutting,) = cuttings(analysis, "figure", ".svg")
    root = etree.fromstring(cutting.data)
    assert [text.text for text in root.iter("{*}text")] == [inside.text]
    assert (root.find(".//{*}path").get("stroke"), len(root.findall(".//{*}image"))) == ("#c02040", 1)
    assert cutting.entry["box"] == [5, 40, 95, 90]
