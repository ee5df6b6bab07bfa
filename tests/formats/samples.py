"""Small files in every format, and an analysis that needs no model."""

import base64
import io
import json
import struct
import zipfile
import zlib

import numpy as np
import pypdf
from pypdf.generic import ArrayObject, DictionaryObject, FloatObject, NameObject

from benchmarks import pdf_exports
from inkwise import Analysis, Group
from inkwise.formats import read_bytes
from inkwise.formats.excalidraw import lzstring
from inkwise.ink import union_box

# Two words with a box drawn in between, so that grouping has to restack them.
INK = [
    [(10, 10), (12, 18), (14, 10)],
    [(16, 10), (16, 18)],
    [(5, 40), (95, 40), (95, 90), (5, 90), (5, 41)],
    [(20, 10), (24, 14), (20, 18)],
    [(40, 10), (44, 18)],
    [(46, 10), (50, 18)],
    [(8, 42), (90, 88)],
]
PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4z8AAAAMBAQDJ/pLvAAAAAElFTkSuQmCC"
)
PNG_TEXT = base64.b64encode(PNG).decode()


def by_size(page):
    """Big strokes are drawing. Runs of strokes form the groups, so the result depends on their order."""
    sizes = [np.ptp(stroke.points, axis=0).max() for stroke in page.strokes]
    limit = 3 * np.median(sizes) if sizes else 0
    kinds = [
        "drawing" if s.is_shape or size > limit else "text"
        for s, size in zip(page.strokes, sizes, strict=True)
    ]
    text, drawing = ([n for n, kind in enumerate(kinds) if kind == wanted] for wanted in ("text", "drawing"))
    groups = []
    runs = [
        ("word", text, 3),
        ("line", text, 6),
        ("block", text, 12),
        ("object", drawing, 2),
        ("figure", drawing, 4),
    ]
    for level, members, length in runs:
        for start in range(0, len(members), length):
            strokes = tuple(members[start : start + length])
            name = "<cat> & dog" if level == "object" else None
            groups.append(Group(level, strokes, union_box(page.strokes[n].box for n in strokes), name=name))
    return Analysis(page, kinds, [1.0] * len(kinds), groups)


def first_page(data, name="file"):
    return read_bytes(data.encode() if isinstance(data, str) else data, name).pages[0]


def lines(page):
    return [[tuple(point) for point in stroke.points.round(2).tolist()] for stroke in page.strokes]


def spell(points, separator=" "):
    return separator.join(f"{x} {y}" for x, y in points)


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def xournal_stroke(points, tool="pen", width="1", colour="#000000ff", more=""):
    return f'<stroke tool="{tool}" color="{colour}" width="{width}" {more}>{spell(points)}</stroke>\n'


def xournal(*layers, background='type="solid" color="#ffffffff" style="plain"'):
    body = "".join(layer if layer.startswith("<layer") else f"<layer>{layer}</layer>" for layer in layers)
    page = f'<page width="100" height="100"><background {background}/>{body}</page>'
    return f'<?xml version="1.0"?>\n<xournal creator="test" fileversion="4">{page}</xournal>'.encode()


def inkml(body):
    return f'<ink xmlns="http://www.w3.org/2003/InkML">{body}</ink>'.encode()


def svg(body):
    attributes = 'xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100" stroke="black" fill="none"'
    return f"<svg {attributes}>{body}</svg>".encode()


def excalidraw_element(name, kind="freedraw", **fields):
    return {
        "id": name,
        "type": kind,
        "x": 0,
        "y": 0,
        "width": 10,
        "height": 10,
        "version": 1,
        "groupIds": [],
    } | fields


def excalidraw(elements, **fields):
    indexed = [element | {"index": f"a{chr(65 + n)}"} for n, element in enumerate(elements)]
    return json.dumps({"type": "excalidraw", "version": 2, "elements": indexed} | fields).encode()


def obsidian(scene):
    block = f"```compressed-json\n{lzstring.pack(scene.decode())}\n```"
    return f"---\nexcalidraw-plugin: parsed\n---\nMy note ✓\n%%\n## Drawing\n{block}\n%%".encode()


def tldraw_shape(name, index, kind="draw", parent="page:p", **fields):
    shape = {"id": f"shape:{name}", "typeName": "shape", "type": kind, "parentId": parent, "index": index}
    return shape | {"x": 0, "y": 0, "rotation": 0, "meta": {}, "props": {}} | fields


def tldraw_pen(points):
    return {"segments": [{"type": "free", "points": [{"x": x, "y": y, "z": 0.5} for x, y in points]}]}


def tldraw(records):
    page = {"id": "page:p", "typeName": "page", "index": "a1"}
    return json.dumps({"tldrawFileFormatVersion": 1, "schema": {}, "records": [page, *records]}).encode()


def rnote_brush(points):
    start, *rest = ({"pos": point, "pressure": 0.5} for point in points)
    path = {"start": start, "segments": [{"lineto": {"end": end}} for end in rest]}
    return {"brushstroke": {"path": path, "style": {"smooth": {"stroke_width": 2}}}}


def rnote(entries):
    """Each entry is a stroke, its counter and its layer."""
    store = {
        "stroke_components": [{"value": None}, *({"value": stroke} for stroke, _, _ in entries)],
        "chrono_components": [
            {"value": None},
            *({"value": {"t": t, "layer": layer}} for _, t, layer in entries),
        ],
    }
    return json.dumps({"version": "0.11.0", "data": {"engine_snapshot": store}}).encode()


def remarkable(*layers, version=5):
    """Each layer lists lines as a tool, a width and points."""
    data = f"reMarkable .lines file, version={version}".ljust(43).encode() + struct.pack("<I", len(layers))
    for layer in layers:
        data += struct.pack("<I", len(layer))
        for tool, width, points in layer:
            data += struct.pack("<II8xI" if version == 3 else "<II12xI", tool, 0, len(points))
            data += b"".join(struct.pack("<6f", x, y, 0, 0, width, 0.5) for x, y in points)
    return data


def pdf(*annotations, rotate=0):
    def convert(value):
        if isinstance(value, dict):
            return DictionaryObject({NameObject(f"/{key}"): convert(item) for key, item in value.items()})
        if isinstance(value, list):
            return ArrayObject(map(convert, value))
        return NameObject(value) if isinstance(value, str) else FloatObject(value)

    writer, file = pypdf.PdfWriter(), io.BytesIO()
    writer.add_blank_page(200, 100).rotate(rotate)
    for annotation in annotations:
        writer.add_annotation(0, convert({"Subtype": "/Ink", "Rect": [0, 0, 1, 1]} | annotation))
    writer.write(file)
    return file.getvalue()


def powerpoint(shapes, parts):
    """One slide, whose relationships have the names of the `parts` as their ids."""
    spaces = 'xmlns="urn:p" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"'
    links = "".join(f'<Relationship Id="{name}" Target="../ink/{name}.xml"/>' for name in parts)
    deck = f'<presentation {spaces}><sldIdLst><sldId r:id="a"/></sldIdLst></presentation>'
    files = {
        "ppt/presentation.xml": deck,
        "ppt/_rels/presentation.xml.rels": '<R><Relationship Id="a" Target="slides/slide1.xml"/></R>',
        "ppt/slides/slide1.xml": f"<sld {spaces}>{shapes}</sld>",
        "ppt/slides/_rels/slide1.xml.rels": f"<R>{links}</R>",
    }
    return zipped(files | {f"ppt/ink/{name}.xml": data for name, data in parts.items()})


def word(body, parts):
    """A document of these paragraphs, whose relationships have the names of the `parts` as their ids."""
    spaces = 'xmlns="urn:w" xmlns:w="urn:w" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"'
    links = "".join(f'<Relationship Id="{name}" Target="ink/{name}.xml"/>' for name in parts)
    files = {
        "word/document.xml": f"<document {spaces}><body>{body}</body></document>",
        "word/_rels/document.xml.rels": f"<R>{links}</R>",
    }
    return zipped(files | {f"word/ink/{name}.xml": data for name, data in parts.items()})


def word_ink(part, x, y, width, height, origin="page"):
    """A floating drawing, placed in points."""
    place = "".join(
        f'<position{axis} relativeFrom="{origin}"><posOffset>{12700 * offset}</posOffset></position{axis}>'
        for axis, offset in (("H", x), ("V", y))
    )
    extent = f'<extent cx="{12700 * width}" cy="{12700 * height}"/>'
    return f'<anchor>{place}{extent}<contentPart r:id="{part}"/></anchor>'


def onenote_reply(ink, html="<html><body/></html>"):
    parts = [("text/html", html), *([("application/inkml+xml", ink.decode())] if ink else [])]
    body = "".join(f"--b1\r\nContent-Type: {kind}; charset=utf-8\r\n\r\n{text}\r\n" for kind, text in parts)
    return f"{body}--b1--\r\n".encode()


def tldraw_store(file):
    return {"store": {record["id"]: record for record in json.loads(file)["records"]}, "schema": {}}


def obsidian_ink(saved, preview="", tag="ink-canvas"):
    return svg(
        f'<metadata><ink file-type="inkWriting"/><{tag}>{json.dumps(saved)}</{tag}></metadata>{preview}'
    )


def obsidian_canvas(ink):
    return {"version": 1, "strokes": [{"points": points, "style": {"size": 1}} for points in ink]}


def _wrapped(scene):
    encoded = zlib.compress(scene).decode("latin-1")
    wrapper = {"version": "1", "encoding": "bstring", "compressed": True, "encoded": encoded}
    return json.dumps(wrapper, ensure_ascii=False).encode("latin-1")


def png_with(scene):
    chunk = b"tEXtapplication/vnd.excalidraw+json\0" + _wrapped(scene)
    return (
        PNG[:-12]
        + struct.pack(">I", len(chunk) - 4)
        + chunk
        + struct.pack(">I", zlib.crc32(chunk))
        + PNG[-12:]
    )


def svg_with(scene):
    kind = "<!-- payload-type:application/vnd.excalidraw+json --><!-- payload-version:2 -->"
    payload = f"<!-- payload-start -->{base64.b64encode(_wrapped(scene)).decode()}<!-- payload-end -->"
    return svg(f'<metadata>{kind}{payload}</metadata><path d="M0 0 9 9"/>')


def every_format(ink=INK):
    """The same strokes in each format, by file name."""
    traces = inkml("".join(f"<trace>{spell(points, ', ')}</trace>" for points in ink))
    scene = excalidraw([excalidraw_element(f"e{n}", points=points) for n, points in enumerate(ink)])
    board = tldraw([tldraw_shape(n, f"a{n:03}", props=tldraw_pen(points)) for n, points in enumerate(ink)])
    low, high = np.vstack(ink).min(axis=0), np.vstack(ink).max(axis=0)
    page = remarkable([(2, 2, points) for points in ink])
    rows = "".join(f"{n},{x},{y}\n" for n, points in enumerate(ink) for x, y in points)
    return {
        "a.xopp": xournal("".join(map(xournal_stroke, ink))),
        "a.inkml": traces,
        "a.svg": svg("".join(f'<path d="M{spell(points, "L")}"/>' for points in ink)),
        "a.excalidraw": scene,
        "a.excalidraw.md": obsidian(scene),
        "a.tldr": board,
        "snapshot.json": json.dumps({"document": tldraw_store(board), "session": {}}).encode(),
        "a.writing": json.dumps({"meta": {}, "tldraw": tldraw_store(board)}).encode(),
        "obsidian.svg": obsidian_ink(obsidian_canvas(ink)),
        "obsidian-tldraw.svg": obsidian_ink({"document": tldraw_store(board)}, tag="tldraw"),
        "scene.png": png_with(scene),
        "scene.svg": svg_with(scene),
        "a.docx": word(f"<p>{word_ink('ink', *low, *high - low)}</p>", {"ink": traces}),
        "reply.txt": onenote_reply(traces),
        "flattened.pdf": pdf_exports.pdf(
            pdf_exports.painted(list(map(np.array, ink)), 1, "stroked"), size=(200, 100)
        ),
        "a.rnote": rnote([(rnote_brush(points), n, {"user_layer": 0}) for n, points in enumerate(ink)]),
        "a.rm": page,
        "a.rmdoc": zipped({"/n.content": '{"pages": ["p"]}', "/n/p.rm": page}),
        "a.pdf": pdf({"InkList": [[value for x, y in points for value in (x, 100 - y)] for points in ink]}),
        "a.pptx": powerpoint('<contentPart r:id="ink"/>', {"ink": traces}),
        "a.json": json.dumps([[{"x": x, "y": y} for x, y in points] for points in ink]).encode(),
        "a.ndjson": json.dumps(
            {"word": "cat", "drawing": [list(zip(*points, strict=True)) for points in ink]}
        ).encode(),
        "a.csv": f"stroke,x,y\n{rows}".encode(),
    }
