import base64
import gzip
import io
import json
import math
import struct

import numpy as np
import pytest

import inkwise
from inkwise.formats import is_notes_file, read_bytes
from inkwise.ink import Picture, TypedText
from tests.formats import samples as make
from tests.formats.samples import INK, first_page, lines

FILES = make.every_format()
ACROSS = [(x, 10) for x in range(0, 101, 10)]


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_strokes_whatever_its_name_or_packing(name):
    assert lines(first_page(FILES[name], name)) == INK
    assert lines(first_page(gzip.compress(FILES[name]), "upload")) == INK


@pytest.mark.parametrize("name", ["a.xopp", "a.inkml", "a.excalidraw.md", "a.tldr", "a.json", "a.csv"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_text_files_as_windows_saves_them(name, encoding):
    assert lines(first_page(FILES[name].decode().replace("\n", "\r\n").encode(encoding), name)) == INK


def test_xournal_leaves_out_highlighter_white_out_and_what_it_hides():
    hidden, crossed, later = [(10, 10), (12, 11)], [(20, 0), (20, 40)], [(30, 10), (32, 10)]
    layer = (
        make.xournal_stroke(hidden)
        + make.xournal_stroke(crossed)
        + make.xournal_stroke(ACROSS, "eraser", "8")
    )
    layer += make.xournal_stroke(later) + make.xournal_stroke(ACROSS, "highlighter")
    assert lines(first_page(make.xournal(layer))) == [crossed, later]


def test_xournal_tolerates_what_the_app_tolerates():
    layer = '<stroke tool="quill" ts="0ll" color="blue" width="2 1 3 7 7">0 0\n1,5 1 2 2 9</stroke><stroke/>'
    (stroke,) = first_page(make.xournal(layer)).strokes
    assert stroke.points.tolist() == [[0, 0], [1.5, 1], [2, 2]]
    assert (stroke.pressure.tolist(), stroke.width, stroke.colour) == ([0.5, 1, 1], 2, "#0000ff")


def test_xournal_archive_with_text_and_a_picture():
    layer = '<text x="1" y="2" size="10" color="red">hi</text>'
    layer += '<image left="1" top="2" right="3" bottom="4"><attachment path="attachments/0.png"/></image>'
    files = {
        "content.xml": make.xournal(layer),
        "META-INF/version": "current=4",
        "attachments/0.png": make.PNG,
    }
    text, picture = first_page(make.zipped(files)).insets
    assert text == TypedText("hi", (1, 2, 12, 14), 10, "#ff0000")
    assert picture == Picture(make.PNG, (1, 2, 3, 4))


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ("10 20,'1'-2,\"1\"0,0-1", [(10, 20), (11, 18), (13, 16), (15, 13)]),
        ("10 20, '1 5, 1 '1, !0 1", [(10, 20), (11, 5), (12, 6), (0, 7)]),
        ("10 20, '1 '2, * *, 1 1", [(10, 20), (11, 22), (12, 24), (13, 25)]),
        ("#A 1e-1 T, 1.5.5, 2 3 ? 4,", [(10, 0.1), (1.5, 0.5), (2, 3)]),
    ],
)
def test_inkml_values(text, points):
    assert lines(first_page(make.inkml(f"<trace>{text}</trace>"))) == [points]


def test_inkml_contexts_units_and_brushes():
    page = first_page(
        make.inkml("""
        <definitions>
          <context xml:id="tablet"><inkSource><traceFormat>
            <channel name="T" units="s"/><channel name="X"/><channel name="Y"/><channel name="F" max="200"/>
            </traceFormat><channelProperties>
            <channelProperty channel="X" name="resolution" value="100" units="1/in"/>
            <channelProperty channel="Y" name="resolution" value="200" units="1/in"/>
          </channelProperties></inkSource><timestamp time="5000"/></context>
          <brush xml:id="red"><brushProperty name="color" value="#FF0000"/></brush>
          <brush xml:id="marker"><brushProperty name="rasterOp" value="maskPen"/></brush>
        </definitions>
        <traceGroup contextRef="#tablet" brushRef="#red">
          <trace timeOffset="10">0 100 100 50, 1 200 200 100</trace>
          <trace brushRef="#marker">0 1 1 1</trace><trace type="penUp">0 1 1 1</trace>
        </traceGroup>
        <trace>1 2</trace>
        <context><traceFormat><channel name="Y"/><channel name="X"/></traceFormat></context>
        <trace>1 2</trace>""")
    )
    assert lines(page) == [[(72, 36), (144, 72)], [(1, 2)], [(2, 1)]]
    stroke = page.strokes[0]
    assert (stroke.t.tolist(), stroke.pressure.tolist(), stroke.colour) == (
        [5010, 6010],
        [0.25, 0.5],
        "#ff0000",
    )


def test_inkml_of_research_sets_with_numbers_for_ids_and_a_turned_tablet():
    turn = '<mapping type="affine"><matrix>0 -1 0 100, 1 0 0 0, 0 0 1 0,</matrix></mapping>'
    context = f"<context><canvasTransform>{turn}</canvasTransform></context>"
    page = first_page(make.inkml(f'{context}<trace id="0">1 2 7</trace><traceGroup xml:id="0"/>'))
    assert lines(page) == [[(98, 1)]]


def test_powerpoint_fits_ink_to_its_frame_and_group_and_sorts_it_by_time():
    def frame(*points, more=""):
        layout = '<xfrm><off x="{}" y="{}"/><ext cx="{}" cy="{}"/>{more}</xfrm>'
        return layout.format(*(12700 * value for value in points), more=more)

    inner = '<chOff x="0" y="0"/><chExt cx="127000" cy="127000"/>'
    shapes = f"""<contentPart r:id="late">{frame(10, 20, 30, 40)}</contentPart>
        <grpSp><grpSpPr>{frame(100, 0, 20, 20, more=inner)}</grpSpPr>
        <contentPart r:id="early">{frame(0, 0, 5, 5)}</contentPart></grpSp>
        <sp><spPr>{frame(0, 0, 2, 2)}<prstGeom prst="diamond"/></spPr><style/></sp>"""
    parts = {
        name: make.inkml(f'<trace timeOffset="{t}">5 5, 9 7</trace>')
        for name, t in (("late", 9), ("early", 1))
    }
    page = first_page(make.powerpoint(shapes, parts))
    assert lines(page) == [
        [(100, 0), (110, 10)],
        [(10, 20), (40, 60)],
        [(1, 0), (2, 1), (1, 2), (0, 1), (1, 0)],
    ]
    assert [stroke.is_shape for stroke in page.strokes] == [False, False, True]


@pytest.mark.parametrize("version", [3, 5])
def test_remarkable_erasers_cut_ink_of_their_own_layer(version):
    rubber, lasso = (6, 12, [(50, 0), (50, 20)]), (8, 1, [(85, 0), (110, 0), (110, 20), (85, 20)])
    first = [(99, 2, ACROSS), rubber, lasso, (18, 30, ACROSS), (2, 0, [(1, 1)])]
    page = first_page(make.remarkable([(2, 2, ACROSS)], first, version=version))
    assert lines(page) == [ACROSS, ACROSS[:5], ACROSS[6:9]]


def test_a_long_eraser_rubs_all_along_its_way():
    ticks = [[(x + 0.5, y) for y in (-9, -8, 0, 8, 9)] for x in range(200)]
    layer = [*((2, 2, tick) for tick in ticks), (6, 0.5, [(x, 0) for x in range(201)])]
    assert lines(first_page(make.remarkable(layer))) == [
        end for tick in ticks for end in (tick[:2], tick[3:])
    ]


def test_remarkable_version_6_keeps_a_pen_that_rmscene_does_not_know():
    rmscene = pytest.importorskip("rmscene")
    items, name = rmscene.scene_items, rmscene.CrdtId
    line = items.Line(77, 99, [items.Point(x, y, 0, 0, 8, 255) for x, y in INK[0]], 1.0, 0.0)
    entries = [
        rmscene.CrdtSequenceItem(name(1, n), name(0, 0), name(0, 0), n % 2, None if n % 2 else line)
        for n in (90, 91)
    ]
    blocks = [
        *rmscene.simple_text_document("typed"),
        *(rmscene.SceneLineItemBlock(name(0, 11), e) for e in entries),
    ]
    file = io.BytesIO()
    rmscene.write_blocks(file, blocks)
    page = first_page(file.getvalue())
    assert (lines(page), page.strokes[0].width, page.insets[0].text) == ([INK[0]], 2, "typed")
    with pytest.raises(inkwise.InkError, match=r"byte \d+: the file is cut off"):
        first_page(file.getvalue()[:-3])


def test_remarkable_backup_folder_gives_pages_in_order_and_upright(tmp_path):
    pages = [
        {"id": name, "idx": {"value": index}} for name, index in (("b", "bc"), ("../x", "bb"), ("a", "ba"))
    ]
    pages.append({"id": "b", "idx": {"value": "bd"}, "deleted": {"value": 1}})
    (tmp_path / "n.content").write_text(json.dumps({"orientation": "landscape", "cPages": {"pages": pages}}))
    (tmp_path / "n").mkdir()
    for name, x in (("n/a.rm", 1), ("n/b.rm", 2), ("x.rm", 3)):
        (tmp_path / name).write_bytes(make.remarkable([(2, 2, [(x, 1800)])]))
    for path in (tmp_path, tmp_path / "n", tmp_path / "n.content"):
        assert list(map(lines, inkwise.read(path).pages)) == [[[(72, 1)]], [], [[(72, 2)]]]
    assert [name for name in ("n.content", "n.pdf", "n/a.rm") if is_notes_file(tmp_path / name)] == [
        "n.content"
    ]


def test_a_folder_walk_passes_over_autosaves_and_backgrounds():
    names = [
        "a.XOPP",
        "a.excalidraw.md",
        "a.md",
        "a.autosave.xopp",
        ".a.xopp",
        "a.xopp~",
        "a.xopp.bg.pdf",
        "~$a.pptx",
    ]
    assert list(filter(is_notes_file, names)) == names[:2]


def test_excalidraw_turns_ink_and_puts_shapes_last():
    element = make.excalidraw_element
    elements = [
        element("box", "rectangle"),
        element("pen", x=100, y=50, points=[(0, 0), (-20, 0)], angle=math.pi / 2, pressures=[0.2, 0.4]),
        element("gone", points=[(0, 0)], isDeleted=True),
        element("marker", points=[(0, 0)], customData={"strokeOptions": {"highlighter": True}}),
        element("photo", "image", fileId="f"),
    ]
    page = first_page(
        make.excalidraw(elements, files={"f": {"dataURL": f"data:image/png;base64,{make.PNG_TEXT}"}})
    )
    assert lines(page) == [[(90, 60), (90, 40)], [(0, 0), (10, 0), (10, 10), (0, 10), (0, 0)]]
    assert (page.strokes[0].pressure.tolist(), page.strokes[1].is_shape) == ([0.2, 0.4], True)
    assert page.insets == [Picture(make.PNG, (0, 0, 10, 10))]


def packed(layout, *values):
    return base64.b64encode(struct.pack(layout, *values)).decode()


@pytest.mark.parametrize(
    "segment",
    [
        {"points": [{"x": 1, "y": 2, "z": 0.5}, {"x": 4, "y": 6}]},
        {"points": packed("<9e", 1, 2, 0.5, 4, 6, 0.5, math.inf, 0, 0.5)},
        {"path": packed("<3f3e", 1, 2, 0.5, 3, 4, 0)},
        {"path": packed("<2f2e", 1, 2, 3, 4), "dim": 2},
    ],
)
def test_tldraw_point_encodings_under_a_turned_group(segment):
    group = make.tldraw_shape("g", "a1", "group", x=100, rotation=math.pi / 2)
    pen = make.tldraw_shape(
        "d", "a1", parent="shape:g", x=10, props={"segments": [segment], "scaleX": 2, "isPen": True}
    )
    marker = make.tldraw_shape("h", "a2", "highlight", props=make.tldraw_pen(ACROSS))
    page = first_page(make.tldraw([pen, marker, group]))
    assert (lines(page), page.strokes[0].pressure.tolist()) == ([[(98, 12), (94, 18)]], [0.5, 0.5])


def test_tldraw_sorts_by_index_and_stops_an_arrow_at_its_shape():
    pens = [
        make.tldraw_shape(n, index, props=make.tldraw_pen([(n, 0)])) for n, index in enumerate(["aa", "aZ"])
    ]
    arrow = make.tldraw_shape("a", "b0", "arrow", props={"start": {"x": 0, "y": 10}, "end": {"x": 1, "y": 1}})
    box = make.tldraw_shape("b", "b1", "geo", x=100, props={"geo": "rectangle", "w": 40, "h": 20})
    link = {
        "id": "l",
        "typeName": "binding",
        "fromId": "shape:a",
        "toId": "shape:b",
        "props": {"terminal": "end"},
    }
    first, second, shaft, _ = lines(first_page(make.tldraw([*pens, arrow, box, link])))
    assert (first, second, shaft[-1]) == ([(1, 0)], [(0, 0)], pytest.approx((100, 10), abs=2))


def test_rnote_sorts_by_counter_and_reads_shapes():
    rectangle = {"cuboid": {"half_extents": [1, 2]}, "transform": {"affine": [2, 0, 0, 0, 1, 0, 10, 20, 1]}}
    shape = {"shapestroke": {"shape": {"rect": rectangle}, "style": {"rough": {}}}}
    entries = [(shape, 1, 0), (make.rnote_brush(INK[0]), 9, 0), (make.rnote_brush(INK[1]), 2, 0)]
    page = first_page(make.rnote([*entries, (make.rnote_brush(ACROSS), 3, "highlighter")]))
    assert lines(page) == [INK[1], INK[0], [(8, 18), (12, 18), (12, 22), (8, 22), (8, 18)]]


def test_rnote_curves_among_straight_segments():
    brush = make.rnote_brush([(0, 0), (9, 0)])
    brush["brushstroke"]["path"]["segments"] += [
        {"cubbezto": {"cp1": [9, 3], "cp2": [9, 6], "end": {"pos": [9, 9], "pressure": 1}}},
        {"quadbezto": {"cp": [9, 18], "end": {"pos": [0, 18], "pressure": 0}}},
    ]
    page = first_page(make.rnote([(brush, 0, 0)]))
    assert lines(page) == [[(0, 0), (9, 0), (9, 3), (9, 6), (9, 9), (8, 14), (5, 17), (0, 18)]]
    assert page.strokes[0].pressure.tolist() == [0.5, 0.5, 1, 1, 1, 0, 0, 0]


def test_svg_transforms_styles_and_subpaths():
    page = first_page(
        make.svg("""
        <style>.red { stroke: #f00 } /* } */</style><defs><path d="M0 0 9 9"/></defs>
        <g transform="translate(10) scale(2)" style="stroke-width: 3">
        <path class="red" d="m0 0 1-1m1 1h2"/></g>
        <svg x="50" width="10" height="10" viewBox="0 0 1 1"><polyline points="0,0 1,1"/></svg>
        <path d="M0 0 9 9" display="none"/><path d="M0 5H99" stroke-width="40" opacity="0.4"/>
        <rect width="100" height="100" fill="white" stroke="none"/><circle r="5"/>
        <path d="M0 50L5 50" stroke-width="1"/><path d="M5 50L9 55" stroke-width="2"/>""")
    )
    assert lines(page)[:4] == [
        [(10, 0), (12, -2)],
        [(14, 0), (18, 0)],
        [(50, 0), (60, 10)],
        [(0, 50), (5, 50), (9, 55)],
    ]
    assert (page.strokes[0].colour, page.strokes[0].width) == ("#ff0000", 6)
    assert [stroke.is_shape for stroke in page.strokes] == [False] * 4 + [True]


def test_svg_use_shows_ink_where_it_is_placed_but_not_typed_letters():
    page = first_page(
        make.svg("""
        <defs><path id="pen" d="M0 0 1 2"/><g id="pair"><use href="#pen"/><use href="#pen" x="5"/></g>
        <symbol id="icon" viewBox="0 0 1 2"><use href="#pen"/></symbol>
        <symbol id="glyph"><path stroke="none" d="M0 0H9V1H0z"/></symbol></defs>
        <use xmlns:x="http://www.w3.org/1999/xlink" x:href="#pair" y="10" transform="scale(2)" stroke="red"/>
        <use href="#icon" x="50" width="10" height="20"/><use href="#glyph" fill="black"/>
        <use href="#pen" display="none"/><use href="#nothing"/><use href="other.svg#pen"/>""")
    )
    assert lines(page) == [[(0, 20), (2, 24)], [(10, 20), (12, 24)], [(50, 0), (60, 20)]]
    assert [stroke.colour for stroke in page.strokes] == ["#ff0000", "#ff0000", "#000000"]


def test_svg_recovers_the_centre_line_of_a_filled_outline():
    import shapely

    turn = np.linspace(0, 25, 200)
    loops = np.column_stack((3 * turn + 8 * np.cos(turn), 12 * np.sin(turn)))
    normals = np.gradient(loops, axis=0)[:, ::-1] * (1, -1)
    normals *= 1.5 / np.linalg.norm(normals, axis=1, keepdims=True)
    curl, ring = shapely.LineString(loops), np.vstack((loops + normals, (loops - normals)[::-1]))
    (stroke,) = first_page(make.svg(f'<path stroke="none" fill="red" d="M{make.spell(ring)}z"/>')).strokes
    found = shapely.LineString(stroke.points)
    assert found.hausdorff_distance(curl) < 2
    assert (found.length, stroke.width) == pytest.approx((curl.length, 3), rel=0.1)


@pytest.mark.parametrize(
    ("pen", "data"),
    [
        ("flat", "M0 9L10 9 20 9 20 11 10 11 0 11"),
        ("round", "M0 9A1 1 0 0 0 0 11L10 11A1 1 0 0 0 10 9zM10 9A1 1 0 0 0 10 11L20 11A1 1 0 0 0 20 9z"),
        ("chisel", "M1 8-1 8-1 12 9 12 11 12 11 8zM11 8 9 8 9 12 19 12 21 12 21 8z"),
    ],
)
def test_write_pens(pen, data):
    ruling = '<g class="ruleline"><path stroke="blue" d="M0 40l99 0"/></g>'
    page = f'<svg class="write-page" x="10" y="500">{ruling}<path class="write-{pen}-pen" d="{data}"/></svg>'
    pages = read_bytes(f"<html><body>{page}{page}</body></html>".encode(), "a.html").pages
    assert list(map(lines, pages)) == [[ACROSS[:3]]] * 2


def test_pdf_turns_with_its_page_and_leaves_out_hidden_ink_and_highlighter():
    ink = {"InkList": [[10, 20, 30, 20, 7]], "C": [1, 0, 0]}
    others = [ink | {"F": 2}, ink | {"CA": 0.4, "BS": {"W": 12}}, {"Subtype": "/Line", "L": [0, 0, 5, 0]}, {}]
    page = first_page(make.pdf(*others, ink, rotate=90))
    assert lines(page) == [[(20, 10), (20, 30)], [(0, 0), (0, 5)]]
    assert (page.size, page.strokes[0].colour, page.strokes[1].is_shape) == ((100, 200), "#ff0000", True)


@pytest.mark.parametrize(
    "text",
    [
        "stroke,x,y,t\na,1.5,2,0\na,3,4,8\nb,5,6,9\n",
        'My export\n\n"Y (px)";X;Stroke ID;Time;note\r\n2;1,5;a;0;\r\n6;5;b;9;é\r\n;;;;\r\n4;3;a;8',
        "stroke\tx\ty\tt\n1\t1.5\t 2\t0\n1\t3\t4\t8\n2\t5\t6\t9",
    ],
)
def test_csv_as_people_save_it(text):
    page = first_page(text.encode("cp1252"), "a.csv")
    assert (lines(page), page.strokes[0].t.tolist()) == ([[(1.5, 2), (3, 4)], [(5, 6)]], [0, 8])
