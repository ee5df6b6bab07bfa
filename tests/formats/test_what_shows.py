"""What the app shows is what is read, and a damaged part costs only itself."""

import io
import json
import math

import numpy as np
import pytest
import shapely

from inkwise import InkError, Stroke
from inkwise.formats import plane, read_bytes
from inkwise.formats.erasing import Eraser, erase
from tests.formats import samples as make
from tests.formats.samples import INK, excalidraw_element, first_page, lines, xournal_stroke

A, B = INK[:2]
BAD = [A[0], (math.nan, math.nan), *A[1:]]
NULL = [A[0], (None, None), *A[1:]]
WHITE, OVER_A = {"r": 1, "g": 1, "b": 1, "a": 1}, [(10, 14), (13, 14)]


def rnote_file(*strokes, **document):
    file = json.loads(make.rnote([(stroke, n, {"user_layer": 0}) for n, stroke in enumerate(strokes)]))
    file["data"]["engine_snapshot"]["document"] = document
    return json.dumps(file).encode()


def rnote_pen(points, **style):
    brush = make.rnote_brush(points)
    brush["brushstroke"]["style"]["smooth"] |= style
    return brush


@pytest.mark.parametrize(
    "data",
    [
        make.xournal(xournal_stroke(BAD) + xournal_stroke(B)),
        make.xournal(xournal_stroke([A[0], ("inf", "-1.#IND"), *A[1:]]) + xournal_stroke(B)),
        make.excalidraw([excalidraw_element("a", points=NULL), excalidraw_element("b", points=B)]),
        make.tldraw(
            [make.tldraw_shape(n, f"a{n}", props=make.tldraw_pen(p)) for n, p in enumerate([NULL, B])]
        ),
        make.inkml(f"<trace>10 10, ? ?, 12 18, 14 10</trace><trace>{make.spell(B, ',')}</trace>"),
        make.remarkable([(2, 2, BAD), (2, 2, B)]),
        rnote_file(rnote_pen(NULL), rnote_pen(B)),
    ],
    ids=range(7),
)
def test_a_bad_point_is_passed_over_and_reported(data):
    document = read_bytes(data, "a")
    assert lines(document.pages[0]) == [A, B]
    assert document.passed_over.startswith("passed over 1 damaged point (")


def tldraw_beside_b(**fields):
    odd = make.tldraw_shape(0, "a0", props=make.tldraw_pen(A), **fields)
    return make.tldraw([odd, make.tldraw_shape(1, "a1", props=make.tldraw_pen(B))])


@pytest.mark.parametrize(
    ("data", "where"),
    [
        (make.xournal(xournal_stroke([("-nan", "-nan")] * 2) + xournal_stroke(B)), "page 1: stroke 0"),
        (make.xournal('<text x="nan">a</text>' + xournal_stroke(B)), "page 1: line 2"),
        (make.excalidraw([{"x": 1}, excalidraw_element("b", points=B)]), "element 0"),
        (
            make.tldraw(
                [make.tldraw_shape(0, "a0", x=None), make.tldraw_shape(1, "a1", props=make.tldraw_pen(B))]
            ),
            "shape:0",
        ),
        (
            make.excalidraw([excalidraw_element("a", "pen", points=A), excalidraw_element("b", points=B)]),
            "element 0",
        ),
        (tldraw_beside_b(parent="page:gone"), "shape:0"),
        (tldraw_beside_b(kind="pen"), "shape:0"),
        (make.inkml(f"<trace>1 z</trace><trace>{make.spell(B, ',')}</trace>"), "line 1: trace 0"),
        (rnote_file({"brushstroke": {}}, rnote_pen(B)), "stroke 1"),
        (make.svg('<path d="M16 10L16 18 NaN NaN L9 9"/>'), "line 1: path"),
        (make.svg('<path d="M16 10V18C1 2 3L5 5"/>'), "line 1: path"),
        (make.svg('<polyline points="16,10 16,18 20"/>'), "line 1: polyline"),
        (
            make.zipped(
                {"n.content": '{"pages": [0, 1]}', "n/0.rm": make.remarkable([(2, 2, B)]), "n/1.rm": "?"}
            ),
            "page 2",
        ),
    ],
    ids=range(13),
)
def test_a_bad_element_or_page_is_passed_over_and_placed(data, where):
    document = read_bytes(data, "a")
    assert lines(document.pages[0]) == [B]
    assert document.passed_over.startswith("passed over 1 damaged ")
    assert f"({where}: " in document.passed_over


@pytest.mark.parametrize(
    "data",
    [
        make.xournal(xournal_stroke(A, width="1 0 0") + xournal_stroke(B)),
        make.xournal(xournal_stroke(A, width="-nan -nan -nan") + xournal_stroke(B)),
        make.xournal(
            xournal_stroke(A) + xournal_stroke(OVER_A, width="12", colour="white") + xournal_stroke(B)
        ),
        *(
            make.excalidraw(
                [excalidraw_element("a", points=A, **style), *over, excalidraw_element("b", points=B)],
                appState={"viewBackgroundColor": "#fff"},
            )
            for style, over in [
                ({"opacity": 0}, []),
                ({"strokeColor": "transparent"}, []),
                ({"opacity": 30, "strokeWidth": 4}, []),
                ({}, [excalidraw_element("w", points=OVER_A, strokeWidth=4, strokeColor="#ffffff")]),
            ]
        ),
        make.tldraw(
            [make.tldraw_shape(n, f"a{n}", opacity=n, props=make.tldraw_pen(p)) for n, p in enumerate([A, B])]
        ),
        rnote_file(rnote_pen(A, stroke_color=WHITE | {"a": 0}), rnote_pen(B)),
        rnote_file(
            rnote_pen(A),
            rnote_pen(OVER_A, stroke_color=WHITE, stroke_width=24),
            rnote_pen(B),
            background={"color": WHITE},
        ),
        make.inkml(
            '<brush xml:id="b"><brushProperty name="transparency" value="255"/></brush>'
            f'<trace brushRef="#b">1 1, 2 2</trace><trace>{make.spell(B, ",")}</trace>'
        ),
        make.svg('<g opacity="0"><path opacity="1" d="M1 1 9 9"/></g><path d="M16 10V18"/>'),
        make.svg('<path stroke-width="0" d="M1 1 9 9"/><path d="M16 10V18"/>'),
        make.svg('<path d="M16 10V18"/><path stroke="rgb(255 255 0 / 40%)" stroke-width="9" d="M1 9H50"/>'),
    ],
    ids=range(14),
)
def test_what_does_not_show_as_pen_is_no_ink(data):
    assert lines(first_page(data)) == [B]


def test_white_ink_shows_on_dark_paper_and_on_a_picture():
    white = xournal_stroke(A, colour="#ffffffff")
    dark = first_page(make.xournal(white, background='type="solid" color="#202020ff" style="plain"'))
    photo = f'<image left="0" top="0" right="50" bottom="50">{make.PNG_TEXT}</image>'
    assert (dark.paper, lines(dark), lines(first_page(make.xournal(photo + white)))) == ("#202020", [A], [A])
    sheet = '<path class="js-draw-image-background" stroke="none" fill="#1f1f1f" d="M0 0H100V100H0"/>'
    page = first_page(make.svg(f'{sheet}<path stroke="white" d="M16 10V18"/>'))
    assert (page.paper, lines(page)) == ("#1f1f1f", [B])


def test_xournal_cuts_a_stroke_where_it_has_no_width():
    across = [(20, 80), (40, 80), (140, 80), (160, 80)]
    assert lines(first_page(make.xournal(xournal_stroke(across, width="1 1 0 1")))) == [
        across[:2],
        across[2:],
    ]


@pytest.mark.parametrize("feed", ["\f", "&#12;", "&#x0C;"])
def test_xournal_text_keeps_a_control_character(split_twice, feed):
    data = make.xournal(f'<text x="1" y="60" size="9">a{feed}b</text>' + xournal_stroke(A))
    assert first_page(split_twice("a.xopp", data).read_bytes()).insets[0].text == "a\fb"


def test_excalidraw_of_old_and_with_obsidians_pens():
    tapered = {"strokeOptions": {"highlighter": True, "options": {"end": {"taper": True}}}}
    elements = [
        excalidraw_element("old", "draw", points=A),
        excalidraw_element("branch", points=B, customData=tapered, strokeWidth=None),
        excalidraw_element("typed", "text", text="a", fontSize=None),
    ]
    page = first_page(make.excalidraw(elements))
    assert (lines(page), page.insets[0].size) == ([A, B], 20)


def test_svg_selectors_cascade_and_colours():
    sheet = """.ink path { stroke: rgb(0%, 75.294118%, 100%) } path { stroke: red }
        g > path + path { stroke: hsl(120 100% 50%) !important } @media print { path { display: none } }"""
    paths = '<path d="M16 10V18"/><path style="stroke: blue" d="M30 10 35 18"/>'
    page = first_page(make.svg(f'<style>{sheet}</style><g class="ink">{paths}</g>'))
    assert [stroke.colour for stroke in page.strokes] == ["#00c0ff", "#00ff00"]


@pytest.mark.parametrize("geo", ["star", "hexagon", "cloud", "heart", "arrow-up", "trapezoid", "octagon"])
def test_an_apps_shape_fills_its_box_and_is_no_rectangle(geo):
    shape = make.tldraw_shape("s", "a1", "geo", props={"geo": geo, "w": 100, "h": 50})
    (stroke,) = first_page(make.tldraw([shape])).strokes
    outline = shapely.Polygon(stroke.points)
    assert (stroke.box, outline.is_valid) == (pytest.approx((0, 0, 100, 50)), True)
    assert outline.area < 0.85 * 5000


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("page,stroke,x,y\n1,1,0,0\n,,10,5\n2,1,7,7\n,1,8,8", [1, 1]),
        ('stroke,"x (mm, from left)","y (mm, from top)",pressure,tilt\n1,0,0,1,7\n1,10,5,1,7', [1]),
        ("stroke,x,y\n1,0,0\n1,10,5\n2,0,5\n2,9,5\n1,50,50\n1,51,50", [3]),
        ("stroke,x,y\n1,0,0\n2,0,5\n1,10,5\n2,9,5", [2]),
    ],
)
def test_csv_merged_cells_quoted_titles_and_ids_that_come_back(text, counts):
    pages = read_bytes(text.encode(), "a.csv").pages
    assert ([len(page.strokes) for page in pages], lines(pages[0])[0]) == (counts, [(0, 0), (10, 5)])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n", "Git LFS pointer"),
        (b'{"strokes": [], "size": ["9", "9"]}', "a number is given as text"),
        (b'{"strokes": [{"x": "1 2", "y": "1 2"}]}', "given as text"),
        (make.tldraw([make.tldraw_shape(0, "a0", rotation="1")]), "a number is given as text"),
        (b'{"strokes": [], "id": "\\ud800"}', "lone surrogate"),
    ],
    ids=range(5),
)
def test_a_message_names_the_cause(data, message):
    with pytest.raises(InkError, match=message):
        read_bytes(data, "a.json")


def test_a_file_whose_ink_is_all_deleted_says_so():
    document = read_bytes(make.excalidraw([excalidraw_element("a", points=A, isDeleted=True)]), "a")
    assert document.passed_over == "all of its ink has been deleted or erased"


def test_erasing_agrees_with_exact_geometry():
    random = np.random.default_rng(0)
    walks = random.uniform(0, 100, (120, 1, 2)) + random.normal(0, 3, (120, 6, 2)).cumsum(axis=1)
    strokes = list(map(Stroke, walks[:60]))
    erasers = [Eraser(n, walk, random.uniform(4, 30)) for n, walk in enumerate(walks[60:])]
    areas = [shapely.LineString(eraser.points).buffer(eraser.width / 2) for eraser in erasers]
    left = set(erase(strokes, erasers, cut=False))
    assert 10 < len(left) < 50
    for n, stroke in enumerate(strokes):
        line = shapely.LineString(stroke.points)
        shows = line.difference(
            shapely.union_all(areas[n + 1 :]) if areas[n + 1 :] else shapely.Point()
        ).length
        assert (stroke in left) == (shows > 0.05 * line.length) or 0.01 < shows / line.length < 0.1


def anchored(text, style, offsets, deleted=0):
    """A page of version 6 with a dot anchored to each of these characters of its typed text."""
    rmscene = pytest.importorskip("rmscene")
    items, name, value = rmscene.scene_items, rmscene.CrdtId, rmscene.LwwValue
    blocks, end = list(rmscene.simple_text_document(text)), name(0, 0)
    typed = next(block.value for block in blocks if isinstance(block, rmscene.RootTextBlock))
    starts = [end, *(name(1, 16 + n) for n, letter in enumerate(text) if letter == "\n")]
    typed.styles = {start: value(name(1, 15), items.ParagraphStyle[style]) for start in starts}
    if deleted:
        after = name(1, 16 + len(text))
        typed.items.add(rmscene.CrdtSequenceItem(after, name(1, after.part2 - 1), end, deleted, ""))
    for n, offset in enumerate(offsets):
        group, dot = name(2, 10 * n + 1), items.Line(2, 0, [items.Point(0, 0, 0, 0, 8, 9)], 1.0, 0.0)
        anchor = (value(group, given) for given in (name(1, 16 + offset), 2, 35.0, 0.0))
        node = items.Group(group)
        node.anchor_id, node.anchor_type, node.anchor_threshold, node.anchor_origin_x = anchor
        before = name(2, 10 * n - 8) if n else end
        blocks += [
            rmscene.SceneTreeBlock(group, end, True, name(0, 11)),
            rmscene.TreeNodeBlock(node),
            rmscene.SceneGroupItemBlock(
                name(0, 11), rmscene.CrdtSequenceItem(name(2, 10 * n + 2), before, end, 0, group)
            ),
            rmscene.SceneLineItemBlock(
                group, rmscene.CrdtSequenceItem(name(2, 10 * n + 3), end, end, 0, dot)
            ),
        ]
    rmscene.write_blocks(file := io.BytesIO(), blocks)
    return [stroke.box[1] for stroke in first_page(file.getvalue()).strokes]


def test_remarkable_ink_follows_its_line_of_typed_text():
    assert np.diff(anchored("a\nb\nc", "BULLET", [0, 2, 4])).tolist() == [70, 70]
    first, last = anchored("word " * 60, "PLAIN", [0, 290])
    assert 150 < last - first < 250
    kept, deleted = anchored("a\nb", "PLAIN", [2, 4], deleted=3)
    assert deleted == kept


def test_rnote_is_cut_into_its_printed_pages_but_not_through_a_line():
    def letter(x, y):
        return plane.apply(plane.shift(x, y), [(0, 0), (4, 8), (8, 0)]).tolist()

    line = [letter(x, y) for x, y in ((10, 93), (20, 95), (30, 98))]
    strokes = map(rnote_pen, [letter(10, 510), letter(-90, 10), *line, letter(110, -90)])
    pages = read_bytes(rnote_file(*strokes, format={"width": 100, "height": 100}), "a").pages
    corners = [[stroke[0] for stroke in lines(page)] for page in pages]
    assert corners == [[(10, 10)], [(10, 10)], [(10, 93), (20, 95), (30, 98)], [], [(10, 10)]]
    assert {page.size for page in pages} == {(100, 100)}
