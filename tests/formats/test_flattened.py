"""Handwriting that an app has flattened into the paths of a PDF or an SVG."""

import io
import tracemalloc

import numpy as np
import pypdf
import pypdfium2
import pytest
import shapely
from PIL import Image

from benchmarks import pdf_exports
from inkwise import InkError
from inkwise.formats import NotInk, is_notes_file, read, read_bytes
from inkwise.formats.pdf import unpacking
from inkwise.ink import TypedText
from tests.formats import samples as make
from tests.formats.samples import first_page

SIZE = (400, 500)
TURN = np.linspace(0, 1, 40)
LETTER = "0 0 m 6 0 l 6 2 l 2 2 l 2 9 l 0 9 l h f"
CAPTION = "BT /F 10 Tf 1 0 0 -1 40 480 Tm (Figure 1) Tj ET"
PARAGRAPH = "\n".join(f"BT /F 6 Tf 1 0 0 -1 300 {200 + 8 * n} Tm (line {n}) Tj ET" for n in range(30))
RULES = "".join(f"0 {y} m 400 {y} l S\n" for y in range(20, 500, 20))


def letters(count=14, top=60):
    """A line of loops and waves, no two alike."""
    random = np.random.default_rng(top)
    shapes = []
    for n in range(count):
        angle = 2 * np.pi * TURN * (1 + n % 3 / 2) + random.uniform(0, 6)
        x = 30 + 20 * n + 10 * TURN + random.uniform(1.5, 3) * np.cos(angle)
        shapes.append(np.column_stack((x, top + random.uniform(5, 9) * np.sin(angle))))
    return shapes


WRITING = letters()


def ink(lines=WRITING, manner="stroked", colour="0 0 1", width=1):
    return f"q {colour} rg {colour} RG\n{pdf_exports.painted(lines, width, manner)}\nQ\n"


def stream(content, entries=""):
    return f"<<{entries}/Length {len(content)}>>\nstream\n{content}\nendstream"


def form(content, entries=""):
    return stream(content, f"/Subtype/Form/BBox[0 0 400 500]{entries}")


def page(content, *objects, entries="", info=""):
    """A PDF whose y runs down. It knows the font F, half opacity G, and as X the first of the objects: 5."""
    font = "/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>"
    resources = f"/Resources<<{font}/ExtGState<</G<</CA .4/ca .4>>>>/XObject<</X 5 0 R>>>>"
    parts = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 500]/Contents 4 0 R{resources}{entries}>>",
        stream(f"1 0 0 -1 0 500 cm\n{content}"),
        *objects,
        f"<<{info}>>",
    ]
    body = "".join(f"{n} 0 obj\n{part}\nendobj\n" for n, part in enumerate(parts, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R/Info {len(parts)} 0 R>>\n%%EOF".encode()


def assert_follows(strokes, lines, within=1.2):
    """To about the width of the pen."""
    assert len(strokes) == len(lines)
    for stroke, line in zip(strokes, lines, strict=True):
        assert shapely.hausdorff_distance(*map(shapely.linestrings, (stroke.points, line))) < within


@pytest.mark.parametrize("manner", ["stroked", "segments", "outlines", "one path", "capsules"])
def test_each_manner_gives_the_pens_line_colour_width_and_order(manner):
    second = letters(top=100)
    strokes = first_page(page(ink(manner=manner) + ink(second, manner, "1 0 0", 0.6))).strokes
    assert_follows(strokes, WRITING + second)
    assert [stroke.colour for stroke in strokes] == ["#0000ff"] * 14 + ["#ff0000"] * 14
    assert [stroke.width for stroke in strokes] == pytest.approx([1] * 14 + [0.6] * 14, rel=0.2)


def test_a_chain_of_short_capsules_keeps_its_ends():
    ends = [stroke.points[[0, -1]] for stroke in first_page(page(ink(manner="capsules"))).strokes]
    assert np.abs(np.subtract(ends, [line[[0, -1]] for line in WRITING])).mean() < 0.15


def test_a_contour_with_holes_stays_one_stroke_where_strokes_do_not_merge():
    bars = [np.array([(25 + 20 * n, 59), (42 + 20 * n, 62)]) for n in range(4)]
    assert_follows(first_page(page(ink(WRITING + bars, "contours"))).strokes, WRITING + bars)


def test_strokes_that_have_merged_part_at_their_crossing():
    cross = [np.array([(100.0, 200), (160, 210)]), np.array([(130.0, 170), (135, 240)])]
    strokes = first_page(page(ink(WRITING + cross, "merged"))).strokes
    assert_follows(strokes[-2:], cross)
    found = shapely.multilinestrings([shapely.linestrings(stroke.points) for stroke in strokes[:-2]])
    assert shapely.hausdorff_distance(found, shapely.multilinestrings(WRITING)) < 1.5


@pytest.mark.parametrize("manner", ["segments", "outlines", "capsules"])
def test_svg_shares_the_recovery(manner):
    paths, data, width = [], "", "1"
    words = pdf_exports.painted(WRITING, 1, manner).split()
    for n, word in enumerate(words):
        if word in "ml":
            data += f"{word.upper()}{words[n - 2]} {words[n - 1]}"
        elif word == "w":
            width = words[n - 1]
        elif word in "Sf":
            paint = f'stroke-width="{width}"' if word == "S" else 'stroke="none" fill="black"'
            paths, data = [*paths, f'<path d="{data}" {paint}/>'], ""
    assert_follows(first_page(make.svg("".join(paths)).replace(b"100 100", b"400 500")).strokes, WRITING)


def test_ink_in_a_form_or_a_stamp_lies_where_it_shows():
    placed = first_page(page("1 0 0 1 10 200 cm /X Do", form(ink())))
    assert_follows(placed.strokes, [line + np.array((10, 200)) for line in WRITING])
    stamp = "/Annots[<</Subtype/Stamp/Rect[0 0 200 250]/AP<</N 5 0 R>>>>]"
    stamped = first_page(page("", form(ink()), entries=stamp))
    assert_follows(stamped.strokes, [line * (0.5, -0.5) + (0, 500) for line in WRITING])


@pytest.mark.parametrize(
    "paper",
    [
        f".7 .8 1 RG 1 J {RULES} 1 0 0 RG 40 0 m 40 500 l S",
        f"0 G 1 J {RULES}" + "".join(f"{x} 0 m {x} 500 l S\n" for x in range(20, 400, 20)),
        ".5 G 1 J "
        + "".join(f"{x} {y} m {x} {y} l S\n" for x in range(20, 400, 20) for y in range(20, 500, 20)),
        ".8 g " + "".join(f"0 {y} 400 .5 re f\n" for y in range(20, 500, 20)),
        f".8 G 1 J .25 0 0 .25 0 0 cm {RULES}",
    ],
    ids=["ruled", "squared", "dotted", "bars", "part of the sheet"],
)
def test_paper_is_no_ink_and_gives_its_colour(paper):
    found = first_page(page(f"q 1 1 .8 rg 0 0 400 500 re f {paper} Q\n{ink()}"))
    assert_follows(found.strokes, WRITING)
    assert found.paper == "#ffffcc"


def test_a_step_of_the_pen_in_the_paint_of_the_rules_is_still_ink():
    steps = ink(manner="segments", colour="0 0 0")
    width = steps.splitlines()[10].split()[0]
    assert_follows(first_page(page(f"{width} w {RULES}{steps}")).strokes, WRITING)


def test_highlighter_white_out_and_what_is_cropped_are_no_ink():
    marker = f"q /G gs {ink([np.array([(30, 60), (200, 61)])], colour='1 1 0', width=14)} Q\n"
    white_out = ink(WRITING[:1], colour="1 1 1", width=4)
    data = page(ink() + marker + white_out + ink(letters(top=400)), entries="/CropBox[0 200 400 500]")
    assert_follows(first_page(data).strokes, WRITING[1:])


def test_white_writing_shows_on_a_black_sheet_and_on_a_band():
    white = ink(colour="1 1 1")
    assert_follows(first_page(page(f"0 g 0 0 400 500 re f {white}")).strokes, WRITING)
    band = np.array([(20, 60), (150, 61), (330, 60)])
    strokes = first_page(page(ink(letters(top=200), width=0.4) + ink([band], width=30) + white)).strokes
    assert_follows(strokes[-14:], WRITING)


def figure():
    """Lobed closed curves with round ends, one inside another, as a program for plots draws them."""
    angle = 2 * np.pi * TURN
    radii = [(20 + 4 * n) * (1 + 0.2 * np.sin(3 * angle + n)) for n in range(8)]
    curves = [np.column_stack((150 + r * np.cos(angle), 350 + r * np.sin(angle))) for r in radii]
    return ink(curves, colour="0 0 0", width=0.5)


OUTLINED = "".join(f"q 1 0 0 1 {40 + 9 * n} 150 cm {LETTER} Q\n" for n in range(12))
PRINTED = f"{OUTLINED} 40 170 100 40 re S {figure()}{CAPTION}\n{PARAGRAPH}\n"


@pytest.mark.parametrize("manner", ["stroked", "outlines"])
def test_the_printed_page_is_left_out_and_its_text_is_typed(manner):
    found = first_page(page(PRINTED + ink(manner=manner)))
    assert_follows(found.strokes, WRITING)
    assert [inset.text for inset in found.insets if isinstance(inset, TypedText)][:2] == [
        "Figure 1",
        "line 0",
    ]


def test_writing_is_found_under_typed_text_and_a_drawing_among_a_pen_apps_labels():
    assert_follows(first_page(page(ink() + PARAGRAPH)).strokes, WRITING)
    ruled = ink([np.array([(10, 10), (90, 30 + 9 * n)]) for n in range(3)], colour="1 0 0")
    assert len(first_page(page(ruled + figure() + CAPTION, info="/Title(a.xopp)")).strokes) == 11


def test_one_pages_writing_vouches_for_a_single_stroke_on_another():
    document = pypdfium2.PdfDocument.new()
    for content in (PARAGRAPH + ink(WRITING[:1]), PRINTED, ink()):
        document.import_pages(pypdfium2.PdfDocument(page(content)))
    document.save(file := io.BytesIO())
    assert [len(one.strokes) for one in read_bytes(file.getvalue(), "a.pdf").pages] == [1, 0, 14]


def test_the_backdrop_shows_the_printed_page_without_its_ink():
    found = first_page(page(PRINTED + ink()))
    pixels = np.asarray(Image.open(io.BytesIO(found.backdrop.picture((0, 0, *SIZE), 1).data)).convert("L"))
    assert pixels[40:80].min() == 255
    assert pixels[150:160].min() == 0


def scan():
    Image.new("L", SIZE, 240).save(file := io.BytesIO(), "PDF")
    return file.getvalue()


@pytest.mark.parametrize(
    ("data", "message"), [(page(PRINTED), "no handwriting"), (scan(), "is a scan")], ids=["printed", "scan"]
)
def test_a_pdf_without_handwriting_says_what_it_is(data, message):
    with pytest.raises(NotInk, match=message):
        read_bytes(data, "a.pdf")


def test_a_pdf_opens_unless_it_needs_a_password():
    def locked(password):
        writer, file = pypdf.PdfWriter(io.BytesIO(make.every_format()["a.pdf"])), io.BytesIO()
        writer.encrypt(password, "owner")
        writer.write(file)
        return file.getvalue()

    assert make.lines(first_page(locked(""))) == make.INK
    assert_follows(first_page(b"HTTP/1.1 200 OK\r\n\r\n" + page(ink())).strokes, WRITING)
    with pytest.raises(InkError, match="needs a password"):
        first_page(locked("user"))


def test_boox_polylines_are_pen_strokes_and_a_clicked_one_is_a_shape():
    notes = [
        {"Subtype": "/PolyLine", "Vertices": v} for v in (WRITING[0].ravel().tolist(), [0, 0, 50, 9, 90, 70])
    ]
    assert [(len(s.points), s.is_shape) for s in first_page(make.pdf(*notes)).strokes] == [
        (40, False),
        (3, True),
    ]


def test_a_highlighter_may_be_see_through_only_in_its_appearance():
    wide = "<</Subtype/Ink/Rect[0 0 400 500]/InkList[[30 60 200 60]]/BS<</W 12>>/AP<</N 5 0 R>>>>"
    thin = "<</Subtype/Ink/Rect[0 0 400 500]/InkList[[30 50 40 70]]>>"
    appearance = form("/G gs 12 w 30 60 m 200 60 l S", "/Resources<</ExtGState<</G<</CA .4>>>>>>")
    assert make.lines(first_page(page("", appearance, entries=f"/Annots[{wide}{thin}]"))) == [
        [(30, 450), (40, 430)]
    ]


def test_forms_that_repeat_each_other_are_refused_before_they_are_unpacked():
    forms = [form("/X Do " * 10, f"/Resources<</XObject<</X {6 + n} 0 R>>>>") for n in range(9)]
    with pytest.raises(InkError, match=r"page 1: too large: the limit is .* a page of a PDF"):
        first_page(page("/X Do", *forms, form(ink())))


def test_the_limit_on_unpacked_bytes_counts_all_pages(monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_BYTES", 2.5 * len(ink()))
    with pytest.raises(InkError, match="page 3: too large"):
        read_bytes(pdf_exports.pdf(*[ink()] * 4, size=SIZE), "a.pdf")


def test_a_page_keeps_little_but_its_points():
    data = pdf_exports.pdf(*[ink(manner="segments")] * 10, size=SIZE)
    read_bytes(data, "first.pdf")
    tracemalloc.start()
    pages = read_bytes(data, "a.pdf").pages
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 4 * sum(stroke.points.nbytes for one in pages for stroke in one.strokes)


NOTEBOOK = make.every_format()["a.xopp"]
ON_PDF = make.xournal("", background='type="pdf" domain="absolute" filename="C:\\notes\\a.pdf"')


@pytest.mark.parametrize(
    ("beside", "notebook", "pdf", "is_counted"),
    [
        ("a.xopp", NOTEBOOK, page(ink()), False),
        ("other.xopp", NOTEBOOK, page(ink(), info="/Title(other.xopp)"), False),
        ("a.docx", make.every_format()["a.docx"], page(ink(), info="/Producer(macOS Quartz)"), False),
        ("other.xopp", NOTEBOOK, page(ink()), True),
        ("a.xopp", ON_PDF, page(ink()), True),
        ("a.xopp", NOTEBOOK, page(ink(), info="/Producer(iOS Version 17 Quartz PDFContext)"), True),
        ("a.xopp", NOTEBOOK, make.every_format()["a.pdf"], True),
        ("a.docx", make.word("<p/>", {}), page(ink()), True),
    ],
    ids=["export", "renamed", "word", "apart", "background", "other app", "annotated", "typed document"],
)
def test_a_pdf_beside_its_notebook_counts_only_if_it_has_ink_of_its_own(
    tmp_path, beside, notebook, pdf, is_counted
):
    (tmp_path / beside).write_bytes(notebook)
    (tmp_path / "a.pdf").write_bytes(pdf)
    assert is_notes_file(tmp_path / "a.pdf") == is_counted


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("ios-outlines", [227, 260, 241, 147]),
        ("macos-cropped-figure", [62]),
        ("many-in-one-path-image-paper", [400, 340, 438, 502]),
        ("onenote-365-ruled", [825]),
        ("supernote-a5x", [146]),
        ("supernote-stroked", [61]),
        ("write-pages-3-4", [383, 572]),
        ("xournalpp-dark", [651]),
    ],
)
def test_real_exports(shared, name, counts):
    pages = read(shared / "files" / "flattened" / f"{name}.pdf").pages
    assert [len(one.strokes) for one in pages] == pytest.approx(counts, rel=0.03)


@pytest.mark.parametrize("name", ["block-diagram", "schematic", "slides-plot"])
def test_real_printed_pages(shared, name):
    with pytest.raises(NotInk, match="no handwriting"):
        read(shared / "files" / "flattened" / f"printed-{name}.pdf")
