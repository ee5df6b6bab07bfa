"""The apps' own code accepts what we write. The npm packages come from `npm install` in apps/."""

import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.formats import samples as make
from tests.formats.survival import scene

APPS = Path(__file__).parent / "apps"

needs_xournalpp = pytest.mark.skipif(not shutil.which("xournalpp"), reason="needs xournalpp")
needs_npm = pytest.mark.skipif(not (APPS / "node_modules").is_dir(), reason="needs the npm packages")


def pictures(path, folder):
    """The pages as Xournal++ exports them."""
    folder.mkdir()
    home = {"HOME": str(folder)}
    subprocess.run(
        [shutil.which("xournalpp"), path, "-i", folder / "p.png", "--export-png-width=700"],
        check=True,
        capture_output=True,
        env=home,
    )
    return [np.asarray(Image.open(file).convert("RGB"), dtype=int) for file in sorted(folder.glob("p*.png"))]


def changed_share(before, after, tmp_path):
    """The largest share of a page's pixels that differ by more than rounding."""
    pairs = zip(pictures(before, tmp_path / "before"), pictures(after, tmp_path / "after"), strict=True)
    return max((np.abs(old - new).max(axis=2) > 4).mean() for old, new in pairs)


def node(script, paths):
    output = subprocess.run(["node", APPS / script, *paths], check=True, capture_output=True).stdout
    return list(map(json.loads, output.splitlines()))


@needs_xournalpp
def test_xournalpp_shows_the_same_picture_through_white_out_highlighter_and_images(split_twice, tmp_path):
    stroke = make.xournal_stroke
    layer = "".join(stroke(line, colour="#2040c0ff") for line in make.INK)
    layer += stroke([(0, 12), (25, 12)], "eraser", "3", "#ffffffff") + stroke(
        [(0, 16), (60, 16)], "highlighter", "3", "#ffe0007f"
    )
    layer += f'<image left="30" top="50" right="60" bottom="70">{make.PNG_TEXT}</image>'
    layer += stroke([(18, 5), (18, 30), (40, 30), (40, 60)], colour="#2040c0ff") + stroke(
        [(50, 55), (55, 60)]
    )
    assert changed_share(tmp_path / "a.xopp", split_twice("a.xopp", make.xournal(layer)), tmp_path) == 0


@needs_xournalpp
@pytest.mark.parametrize(
    "name",
    [
        "xournalpp__strokes.xopp",
        "xournalpp__README-Eraser-and-padded-box.xopp",
        "xournalpp__pkg-stroke-width_recovery.xopp",
        "gadgil__cup-product.xopp",
        "pynq__gui.xopp",
        "gravmag__notes.xoj",
    ],
)
def test_xournalpp_shows_the_same_picture_of_real_notes(shared, split_twice, tmp_path, name):
    path = shared / "files" / "xournal" / name
    # Only where pens of two colours cross may the other one now lie on top.
    assert changed_share(path, split_twice(path), tmp_path) < 2e-4


@needs_xournalpp
def test_xournalpp_opens_an_export(split_twice, tmp_path):
    (page,) = pictures(split_twice("a.rm", make.every_format()["a.rm"], ending=".xopp"), tmp_path / "pages")
    assert page.min() < 200


@needs_npm
def test_excalidraw_restores_our_groups_with_nothing_to_repair(shared, split_twice, tmp_path):
    scenes = [scene(split_twice(path)) for path in sorted((shared / "files" / "excalidraw").iterdir())]
    paths = [tmp_path / f"{n}.excalidraw" for n in range(len(scenes))]
    for path, ours in zip(paths, scenes, strict=True):
        path.write_text(json.dumps(ours))
    for restored, ours in zip(node("check_excalidraw.js", paths), scenes, strict=True):
        fields = sorted({"id", "groupIds", "index", "customData"} & ours["elements"][0].keys())
        theirs, mine = (
            [list(map(e.get, fields)) for e in side if not e["isDeleted"]]
            for side in (restored, ours["elements"])
        )
        assert theirs == mine
        assert any(element["groupIds"] for element in restored)


@needs_npm
def test_tldraw_validates_our_groups(shared, split_twice):
    paths = [split_twice(path) for path in sorted((shared / "files" / "tldraw").iterdir())]
    stores = node("check_tldraw.js", paths)
    for parents, path in zip(stores, paths, strict=True):
        records = json.loads(path.read_bytes())["records"]
        assert parents == {
            record["id"]: record["parentId"] for record in records if record["typeName"] == "shape"
        }
    assert any("inkwise" in name for parents in stores for name in parents)
