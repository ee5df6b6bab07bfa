import json

import numpy as np
import pytest
import shapely

import inkwise
from inkwise import Correction
from inkwise.example import example_page
from inkwise.formats import export, markup
from inkwise.formats.diagrams.cleaning import clean_forms
from inkwise.formats.splitting import split
from inkwise.formats.tidying import tidy
from tests.formats import samples as make
from tests.formats.survival import scene
from tests.shapes import charts
from tests.shapes.hands import arrow, box, ring, turned

FILES = charts.files()
WRITING = 2 * len(charts.WORDS)


@pytest.fixture
def tidied(tmp_path):
    def run(name, data, ending="", analyze=charts.analyze_chart):
        (tmp_path / name).write_bytes(data if isinstance(data, bytes) else json.dumps(data).encode())
        out = tmp_path / f"tidy-{name}{ending}"
        return out, tidy(tmp_path / name, out, analyze)

    return run


def lines(strokes):
    return shapely.MultiLineString([np.array(getattr(each, "points", each), float) for each in strokes])


@pytest.mark.parametrize(("name", "ending"), [*((name, "") for name in FILES), ("a.rnote", ".inkml")])
def test_each_format_gets_clean_shapes_where_the_rough_ones_were_and_keeps_its_writing(tidied, name, ending):
    out, objects = tidied(name, FILES[name], ending)
    assert [each.name for each in objects] == [
        "ellipse",
        "diamond",
        "rectangle",
        "parallelogram",
        *["arrow"] * 4,
    ]
    strokes = inkwise.read(out).pages[0].strokes
    writing = [stroke for stroke in strokes if stroke.points.tolist() in charts.INK]
    assert [stroke.points.tolist() for stroke in writing] == charts.INK[-WRITING:]
    clean = [stroke for stroke in strokes if stroke not in writing]
    meant = lines([line for each in charts.OBJECTS for line in each])
    assert shapely.hausdorff_distance(lines(clean), meant) < 14
    rectangle = min(clean, key=lambda stroke: np.abs(np.subtract(stroke.box, (400, 185, 540, 255))).max())
    assert lines([rectangle]).length == pytest.approx(shapely.box(*rectangle.box).length, rel=0.002)


def test_excalidraw_gets_native_shapes_with_arrows_bound_at_both_ends(tidied):
    out, _ = tidied("a.excalidraw", FILES["a.excalidraw"])
    before, after = json.loads(FILES["a.excalidraw"])["elements"], scene(out)["elements"]
    assert after[-WRITING:] == before[-WRITING:]
    by_id = {element["id"]: element for element in after}
    arrows = [element for element in after if element["type"] == "arrow"]
    ends = [[by_id[each[end]["elementId"]] for end in ("startBinding", "endBinding")] for each in arrows]
    assert [[end["type"] for end in pair] for pair in ends] == [
        ["ellipse", "diamond"],
        ["diamond", "rectangle"],
        ["diamond", "rectangle"],  # the unseen one round the parallelogram
        ["rectangle", "ellipse"],
    ]
    for each, pair in zip(arrows, ends, strict=True):
        assert all({"id": each["id"], "type": "arrow"} in end["boundElements"] for end in pair)
    indices = [element["index"] for element in after]
    assert indices == sorted(set(indices)) and len(by_id) == len(after)


def test_arrows_are_bound_to_the_users_own_shapes_and_texts_and_locked_ink_stays(tidied):
    objects = [arrow((105, 25), (195, 25)), [box(0, 200, 120, 270)]]
    page = charts.page_of(objects, {})
    pens = [make.excalidraw_element(f"e{n}", points=s.points.tolist()) for n, s in enumerate(page.strokes)]
    pens[2]["locked"] = True
    own = make.excalidraw_element("own", "rectangle", width=100, height=50)
    text = make.excalidraw_element("text", "text", x=200, y=12, width=60, height=25, text="goal", fontSize=20)

    def analyze(read):
        read.corrections = page.corrections
        return inkwise.analyze(read)

    out, _ = tidied("a.excalidraw", make.excalidraw([*pens, own, text]), analyze=analyze)
    made, locked, own, text = scene(out)["elements"]
    assert (made["startBinding"]["elementId"], made["endBinding"]["elementId"]) == ("own", "text")
    assert own["boundElements"] == text["boundElements"] == [{"id": "e0", "type": "arrow"}]
    assert locked.items() >= pens[2].items()


@pytest.mark.parametrize("release", charts.TLDRAW_RELEASES)
def test_tldraw_gets_native_shapes_with_bound_arrows(tidied, release):
    records = json.loads(tidied("a.tldr", charts.tldraw(release=release))[0].read_bytes())["records"]
    geos = {each["id"]: each["props"]["geo"] for each in records if each.get("type") == "geo"}
    bound = [each["toId"] for each in records if each["typeName"] == "binding"] or [
        each["props"][end]["boundShapeId"]
        for each in records
        for end in ("start", "end")
        if each.get("type") == "arrow" and each["props"][end]["type"] == "binding"
    ]
    assert [geos[name] for name in bound] == [
        *("ellipse", "diamond", "diamond", "rectangle", "diamond", "rhombus", "rectangle", "ellipse")
    ]
    assert {each["props"]["color"] for each in records if each["typeName"] == "shape"} == {"blue"}


def test_tldraw_shapes_stay_in_a_moved_and_turned_group(tidied):
    group = make.tldraw_shape("g", "a1", "group", x=300, y=-50, rotation=np.pi / 2)
    local = [[(y + 50, 300 - x) for x, y in line] for line in charts.INK]
    inside, _ = tidied("a.tldr", charts.tldraw(local, more=[group], parentId="shape:g"))
    plain, _ = tidied("b.tldr", charts.tldraw())
    assert shapely.hausdorff_distance(*(lines(inkwise.read(f).pages[0].strokes) for f in (inside, plain))) < 1


@pytest.mark.parametrize(("version", "cause"), [(7, "too old a tldraw"), (99, "a newer tldraw")])
def test_a_tldraw_whose_fields_are_unknown_is_refused(tidied, tmp_path, version, cause):
    document = charts.tldraw()
    document["schema"]["sequences"]["com.tldraw.shape.geo"] = version
    with pytest.raises(inkwise.InkError, match=cause):
        tidied("a.tldr", document)
    assert [path.name for path in tmp_path.iterdir()] == ["a.tldr"]


def test_a_file_that_was_split_keeps_its_layers_and_its_order(tidied, tmp_path):
    (tmp_path / "a.xopp").write_bytes(FILES["a.xopp"])
    split(tmp_path / "a.xopp", tmp_path / "sorted.xopp", charts.analyze_chart)
    out, _ = tidied("b.xopp", (tmp_path / "sorted.xopp").read_bytes())
    layers = markup.parse(out.read_bytes()).findall("page/layer")
    assert [len(layer) for layer in layers] == [len(charts.OBJECTS), WRITING]
    assert all(len(layer.get(markup.RANKS).split()) == len(layer) for layer in layers)


def test_inkml_keeps_its_units_and_channels(tidied):
    channels = (
        "".join(f'<channel name="{name}" units="himetric"/>' for name in "XY")
        + '<channel name="F" max="99"/>'
    )
    traces = (", ".join(f"{x * 35:.0f} {y * 35:.0f} 33" for x, y in line) for line in charts.INK)
    body = f"<traceFormat>{channels}</traceFormat>" + "".join(f"<trace>{trace}</trace>" for trace in traces)
    out, _ = tidied("a.inkml", make.inkml(body))
    rectangle = inkwise.read(out).pages[0].strokes[2]
    assert rectangle.box == pytest.approx(np.array([400, 185, 540, 255]) * 35 * 72 / 2540, abs=3)
    assert rectangle.pressure.tolist() == pytest.approx([1 / 3] * 5) and b"." not in out.read_bytes()[200:]


def test_an_svg_keeps_its_transforms_and_styles(tidied):
    paths = "".join(
        f'<polyline class="ink" points="{make.spell(np.array(line) / 4)}"/>' for line in charts.INK
    )
    out, _ = tidied(
        "a.svg", make.svg(f'<style>polyline {{stroke: red}}</style><g transform="scale(4)">{paths}</g>')
    )
    clean = [stroke for stroke in inkwise.read(out).pages[0].strokes if stroke.is_shape]
    assert clean[2].box == pytest.approx((400, 185, 540, 255), abs=3)
    assert {(stroke.colour, stroke.width) for stroke in clean} == {("#ff0000", 4)}


@pytest.mark.parametrize(
    ("name", "drawn"),
    [
        ("rectangle", [box(0, 0, 160, 120), [(0, 35), (160, 35)]]),
        ("arrow", [*([(x, 0), (x + 12, 0)] for x in range(0, 200, 24)), arrow((0, 0), (204, 0))[1]]),
        ("line", [[(0, 0), (300, 0)], ring(40, (7, 7), centre=(150, 0))]),
        (None, [[(x, 40 * np.sin(x / 25)) for x in range(300)]]),
    ],
    ids=["a box with a rule", "a dashed arrow", "a line through a node", "a graph"],
)
def test_ink_that_would_lose_something_stays(name, drawn):
    page = charts.page_of([drawn], {})
    page.corrections = [Correction(tuple(range(len(drawn))), type="object", name=name), *page.corrections[:1]]
    assert not list(clean_forms(inkwise.analyze(page)))


def test_a_box_is_not_straightened_through_its_writing():
    words = {"top": (-175, -106), "under": (135, 94)}
    assert not list(clean_forms(charts.analysis_of([[turned(box(-200, -100, 200, 100), 7)]], words)))
    assert list(clean_forms(charts.analysis_of([[turned(box(-200, -100, 200, 100), 7)]], {})))


def test_what_a_shape_tool_made_stays_though_the_app_does_not_mark_it():
    exact = [np.array([(0, 0), (300, 12)]), ring(60, (60, 56), centre=(100, 200))]
    analysis = inkwise.analyze(exact, only="drawing")
    assert [each.name for each in analysis.objects] == ["line", "ellipse"]
    assert not list(clean_forms(analysis))


def test_the_command_tidies_the_example_and_never_writes_over_its_input(command, tmp_path):
    notes, out = tmp_path / "notes.xopp", tmp_path / "tidy.xopp"
    notes.write_bytes(export([inkwise.analyze(example_page())], ".xopp"))
    assert "with 4 shapes and 3 connectors made clean" in command("tidy", notes, "-o", out).stderr
    assert sum(stroke.is_shape for stroke in inkwise.read(out).pages[0].strokes) == 7
    assert "0 shapes and 0 connectors" in command("tidy", out, "-o", tmp_path / "again.xopp").stderr
    refused = command("tidy", notes, "-o", notes, "--force")
    assert refused.returncode == 1 and "never written over" in refused.stderr


@pytest.mark.parametrize(
    "name",
    ["xournal/pynq__gui.xopp", "rnote/recipe__notes.rnote", "excalidraw/smarty__physics1.1.excalidraw.md"],
)
def test_real_files_change_only_where_something_is_made_clean(shared, tmp_path, name):
    path, gone = shared / "files" / name, []

    def analyze(page):
        analysis = inkwise.analyze(page)
        gone.append([(group, [page.strokes[n] for n in group.strokes]) for group in analysis.objects])
        return analysis

    def unmoved(stroke):  # at the edge of a printed page, it may fall to the next
        return (np.diff(stroke.points, axis=0) + 1e-7).round(3).tobytes()

    objects = tidy(path, tmp_path / path.name, analyze)
    rough = {unmoved(s) for page in gone for group, ink in page if group in objects for s in ink}
    before, after = (
        {unmoved(stroke) for page in inkwise.read(file).pages for stroke in page.strokes}
        for file in (path, tmp_path / path.name)
    )
    assert before - after and before - after <= rough and after - before
