"""Other people's files: they open, their stroke counts agree with their manifest, and they survive."""

import csv

import pytest

from inkwise import read
from tests.formats.survival import assert_survives

# The manifest counts every stroke in a file, and for SVG every path.
DIFFERENCES = {
    # Highlighter, shader and white-out strokes are not ink.
    "xournalpp__strokes.xopp": -5,
    "xournalpp__pkg-suite.xopp": -2,
    "xournalpp__pkg-suite_float_bw_compat.xopp": -2,
    "xournalpp__README-Eraser-and-padded-box.xopp": -3,
    "gadgil__examples.xopp": -13,  # 11 of them have no pressure
    "rmscene__Color_and_tool_v3.14.4.rm": -6,
    "rmscene__More_color_highlight_shader_v3.15.4.2.rm": -14,
    "rmc__writing_tools_with_text.rm": -16,
    "rm2pdf__7794dbce.rm": -20,
    "librm__Landscape.rm": -4,
    "librm__Tight_fit.rm": -9,
    "librm__Got_Lines.rm": -1,
    "remarks__rmpp_-_shader_tool.rmn": -39,
    "office__highlighter_onenote.xml": -1,
    "rnote__v0-15-0-test.rnote": -1,
    "pdfjs__inks_basic.pdf": -1,  # 20 points wide and see-through
    # Nor are strokes of no pressure, which do not show; a stroke with such steps is in pieces.
    "gadgil__Poincare-duality.xopp": -3,
    "gadgil__cup-product.xopp": -2,
    "gadgil__tree-homotopy.xopp": -1,
    "pynq__notes.xopp": -7,
    "pynq__notes_for_df.xopp": -1,
    "xournalpp__pkg-stroke-width_recovery.xopp": 4,
    # Nor are an eraser's own lines.
    "rm2pdf__da7f9a41.rm": -3,
    "rm2pdf__2c277cdb.rm": -1,
    "remarks__v2_notebook_complex.rmn": -860,  # 36 erasers, the ink under them, and crumbs of no width
}
PRINTED = {  # the pages of Rnote's canvases
    "recipe__notes.rnote": "4",
    "rnote__lecture_note_2.rnote": "2",
    "rnote__v0-15-0-test.rnote": "2",
    "rnote__v0-5-5-test.rnote": "6",
}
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
        if path.name.startswith("jsdraw"):  # whose paths are not its strokes
            continue
        pages = read(path).pages
        count = sum(not stroke.is_shape for page in pages for stroke in page.strokes)
        assert count == int(row["strokes"]) + DIFFERENCES.get(path.name, 0), path.name
        with_ink = [page for page in pages if page.strokes or path.suffix != ".pptx"]
        assert str(len(with_ink)) == PRINTED.get(path.name, row["pages"].replace("canvas", "1")), path.name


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
