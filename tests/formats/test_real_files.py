"""Other people's files: they open, their stroke counts agree with their manifest, and they survive."""

import csv

import pytest

from inkwise import read
from tests.formats.survival import assert_survives

# The manifest counts every stroke in a file, and for SVG every path.
DIFFERENCES = {
}  # fmt: skip
FOLDERS = ["xournal", "remarkable", "excalidraw", "tldraw", "inkml", "rnote", "svg", "pdf", "json"]


@pytest.mark.parametrize("folder", FOLDERS)
def test_stroke_counts(shared, folder):
    if folder == "remarkable":
        pytest.importorskip("rmscene")
    with (shared / "files" / "MANIFEST.tsv").open() as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["local_file"].startswith(folder)]
    assert rows
    for row in rows:
        path = shared / "files" / row["local_file"]
        pages = read(path).pages
        count = sum(not stroke.is_shape for page in pages for stroke in page.strokes)
        assert count == int(row["strokes"]) + DIFFERENCES.get(path.name, 0), path.name
        with_ink = [page for page in pages if page.strokes or path.suffix != ".pptx"]
        assert str(len(with_ink)) == row["pages"].replace("canvas", "1"), path.name


@pytest.mark.parametrize(
    "pattern",
    [
        "xournal/xournalpp*",
        "xournal/gadgil__[2cq]*",
        "excalidraw/*[Ad1].excalidraw*",
        "tldraw/*",
        "inkml/*.xml",
        "svg/write*",
        "svg/*Bug*",
        "svg/*sample-4*",
    ],
)
def test_everything_survives_a_split(shared, split_twice, pattern):
    paths = sorted((shared / "files").glob(pattern))
    assert paths
    for path in paths:
        assert_survives(path, split_twice(path))
