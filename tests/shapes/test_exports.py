import csv
import io
import json
from dataclasses import replace

import pytest

import inkwise
from inkwise import Analysis, Group, Page, Stroke
from inkwise.batch import extract_files
from inkwise.example import example_page
from inkwise.formats import diagrams, export, markup
from inkwise.formats.markdown import to_markdown
from inkwise.formats.tidying import tidy
from inkwise.ink import TypedText
from tests.formats.test_apps import needs_npm, node
from tests.shapes import charts
from tests.shapes.hands import arrow, box

HOSTILE = ['a "b" <i>c</i> & d', "end", "x; click n1 call f()", "`**`|]}) %%{init}", "1. #35; $$x$$"]
MERMAID = """flowchart TD
    n1(["start"])
    n2{"rain?"}
    n3["rest"]
    n4[/"water"/]
    n1 --> n2
    n2 -->|"yes"| n3
    n2 --> n4
    n3 --> n1
"""


@pytest.fixture(scope="module")
def chart():
    return charts.analysis_of()


@pytest.fixture(scope="module")
def hostile():
    return charts.analysis_of(words=dict(zip(HOSTILE, charts.WORDS.values(), strict=True)))


def unread(analysis):
    return replace(analysis, groups=[replace(group, text=None) for group in analysis.groups])


def table(*rows):
    cells = {(r, c): text for r, row in enumerate(rows) for c, text in enumerate(row) if text != ""}
    lines = [Group("line", (n,), (0, 0, 1, 1), cell=at, text=cells[at]) for n, at in enumerate(cells)]
    whole = tuple(range(len(cells)))
    figure = Group("figure", whole, (0, 0, 1, 1), name="table", rows=len(rows), columns=len(rows[0]))
    page = Page([Stroke([(0, 0), (1, 1)])] * len(cells))
    return Analysis(page, ["text"] * len(cells), [1.0] * len(cells), [*lines, figure])


def test_mermaid_has_the_shapes_the_arrows_and_the_labels(chart):
    assert diagrams.export([chart], "mermaid") == MERMAID


def test_drawio_has_edges_between_cells_and_keeps_text_as_text(chart, hostile):
    cells = {c.get("id"): c for c in markup.parse(diagrams.export([chart], "drawio").encode()).iter("mxCell")}
    edges = [cell for cell in cells.values() if cell.get("edge")]
    ends = [tuple(cells[edge.get(end)].get("value") for end in ("source", "target")) for edge in edges]
    assert ends == charts.EDGES and [edge.get("value") for edge in edges] == ["", "yes", "", ""]
    styles = {cell.get("value"): cell.get("style", "").split(";")[0] for cell in cells.values()}
    assert [styles[word] for word in list(charts.WORDS)[:4]] == [
        *("ellipse", "rhombus", "rounded=0", "shape=parallelogram")
    ]
    cells = list(markup.parse(diagrams.export([hostile], "drawio").encode()).iter("mxCell"))
    assert {cell.get("value") for cell in cells} >= set(HOSTILE)
    assert not any("html=1" in cell.get("style", "") for cell in cells)


def test_excalidraw_has_bound_arrows_and_labels(chart):
    elements = json.loads(diagrams.export([chart], "excalidraw"))["elements"]
    labels = {each["containerId"]: each["text"] for each in elements if each["type"] == "text"}
    arrows = [each for each in elements if each["type"] == "arrow"]
    ends = [
        tuple(labels[each[end]["elementId"]] for end in ("startBinding", "endBinding")) for each in arrows
    ]
    assert ends == charts.EDGES and labels[arrows[1]["id"]] == "yes"


def test_labels_that_are_not_read_stay_as_ink(chart):
    elements = json.loads(diagrams.export([unread(chart)], "excalidraw"))["elements"]
    assert [each["type"] for each in elements].count("freedraw") == 2 * len(charts.WORDS)
    assert diagrams.export([unread(chart)], "drawio").count("shape=image") == len(charts.WORDS)
    assert 'n2{"…"}' in diagrams.export([unread(chart)], "mermaid")


def test_typed_text_labels_shapes_and_ends_arrows():
    page = charts.page_of(
        [
            [box(0, 0, 120, 60)],
            [box(220, 0, 340, 60)],
            arrow((125, 30), (215, 30)),
            arrow((280, 65), (280, 145)),
        ],
        {},
    )
    page.insets = [TypedText("in", (50, 20, 70, 40), 16), TypedText("out", (262, 152, 298, 172), 16)]
    text = diagrams.export([inkwise.analyze(page)], "mermaid")
    assert all(line in text for line in ('n1["in"]', 'n3["out"]', "n1 --> n2", "n2 --> n3"))


def test_a_table_keeps_its_empty_cells_and_runs_no_formula():
    text = diagrams.export([table(["a,b", "", "-1"], ["=A1", 'say "x"', None])], "csv")
    assert list(csv.reader(io.StringIO(text))) == [["a,b", "", "-1"], ["'=A1", 'say "x"', "…"]]


@pytest.mark.parametrize(
    ("format", "cause"), [("mermaid", "no diagram"), ("csv", "no table"), ("dot", "one of")]
)
def test_nothing_to_export_is_said(format, cause):
    with pytest.raises(inkwise.InkError, match=cause):
        diagrams.export([charts.analysis_of([], {"word": (0, 0)})], format)


def test_markdown_has_a_flowchart_in_mermaid_after_its_picture(chart):
    before, _, after = to_markdown([chart], "pictures").text.partition(f"```mermaid\n{MERMAID}```")
    assert "](pictures/" in before and "mermaid" not in before + after and after


def test_a_box_with_a_pointer_is_no_flowchart():
    objects = [[box(0, 0, 120, 60)], arrow((125, 30), (245, 30)), arrow((60, 65), (60, 150))]
    assert not diagrams.flowcharts_in(
        charts.analysis_of(objects, {"x": (40, 24), "why": (255, 24), "so": (40, 160)})
    )


@pytest.fixture
def notes(tmp_path):
    (path := tmp_path / "notes.xopp").write_bytes(export([inkwise.analyze(example_page())], ".xopp"))
    return path


def test_extract_reads_labels_where_a_reader_is_at_hand(command, notes, reader, tmp_path):
    result = command("extract", notes, "-o", tmp_path / "out", "--format", "mermaid")
    text = (tmp_path / "out" / "notes.xopp-p1-diagram001.mmd").read_text()
    assert "Wrote 1 diagram" in result.stderr and "not read" not in result.stderr
    assert all(part in text for part in ('(["dawn"])', '["water<br>the beds"]', '-->|"yes"|'))
    (entry,) = json.loads((tmp_path / "out" / "index.json").read_text())
    assert (entry["type"], entry["nodes"], entry["edges"]) == ("diagram", 4, 3)


def test_extract_works_without_a_reader_and_does_not_take_its_own_files_for_notes(command, notes, tmp_path):
    for _ in range(2):
        result = command("extract", tmp_path, "-o", tmp_path / "out", "--format", "excalidraw")
        assert "Wrote 1 diagram" in result.stderr and "was not read" in result.stderr
    (outcome,) = extract_files([notes], tmp_path / "more", format="drawio")
    assert [entry["file"] for entry in outcome.value] == ["notes.xopp-p1-diagram001.drawio"]
    refused = command("extract", notes, "-o", tmp_path / "out", "--format", "csv", "--what", "lines")
    assert refused.returncode == 1 and "not for lines" in refused.stderr


@needs_npm
def test_mermaid_parses_the_export_and_takes_no_label_for_syntax(chart, hostile, tmp_path):
    paths = [tmp_path / f"{name}.mmd" for name in ("plain", "hostile")]
    for path, analysis in zip(paths, (chart, hostile), strict=True):
        path.write_text(diagrams.export([analysis], "mermaid"), encoding="utf-8")
    plain, other = node("check_mermaid.js", paths)
    names = {each["id"]: each["text"] for each in plain["nodes"]}
    assert [(names[link["start"]], names[link["end"]]) for link in plain["links"]] == charts.EDGES
    for found in (plain, other):
        assert [each["type"] for each in found["nodes"]] == ["stadium", "diamond", "square", "lean_right"]
        assert [link["type"] for link in found["links"]] == ["arrow_point"] * 4


@needs_npm
def test_excalidraw_restores_exports_and_tidied_files_with_their_bindings(chart, tmp_path):
    paths = [tmp_path / f"{name}.excalidraw" for name in ("read", "unread", "tidy")]
    for path, analysis in zip(paths, (chart, unread(chart)), strict=False):
        path.write_text(diagrams.export([analysis], "excalidraw"), encoding="utf-8")
    (tmp_path / "a.excalidraw").write_bytes(charts.files()["a.excalidraw"])
    tidy(tmp_path / "a.excalidraw", paths[2], charts.analyze_chart)
    fields = ("id", "type", "startBinding", "endBinding", "containerId", "boundElements")
    for restored, path in zip(node("check_excalidraw.js", paths), paths, strict=True):
        theirs, ours = (
            [[each.get(name) or None for name in fields] for each in elements]
            for elements in (restored, json.loads(path.read_bytes())["elements"])
        )
        assert theirs == ours


@needs_npm
def test_tldraw_validates_a_tidied_file_of_each_release(tmp_path):
    paths = [tmp_path / f"{release}.tldr" for release in charts.TLDRAW_RELEASES]
    for path in paths:
        (tmp_path / "a.tldr").write_text(json.dumps(charts.tldraw(release=path.stem)))
        tidy(tmp_path / "a.tldr", path, charts.analyze_chart)
    whole = len(charts.OBJECTS) + 2 * len(charts.WORDS)
    # Before elbows, the arrow with a corner is two.
    assert list(map(len, node("check_tldraw.js", paths))) == [whole + 1, whole + 1, whole, whole]
