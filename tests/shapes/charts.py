"""A small chart as ink, as an analysis that needs no model, and in each app's file."""

import json

import numpy as np

import inkwise
from inkwise import Correction, Page, Stroke
from tests.formats import samples as make
from tests.shapes.hands import arrow, box, ring, rough

ZIGZAG = np.array([(0, 0), (3, 12), (6, 0), (9, 12), (12, 0), (15, 12), (18, 0)])
OBJECTS = [
    [ring(60, (70, 30), centre=(200, 60))],
    [[(200, 170), (290, 220), (200, 270)], [(200, 170), (110, 220), (200, 270)]],
    [box(400, 185, 540, 255)],
    [[(150, 360), (290, 360), (260, 420), (120, 420), (150, 360)]],
    arrow((200, 96), (200, 164)),
    arrow((296, 220), (394, 220)),
    arrow((200, 276), (200, 354)),
    arrow((470, 180), (470, 60), (277, 60)),
]
WORDS = {"start": (180, 54), "rain?": (180, 214), "rest": (450, 214), "water": (185, 384), "yes": (320, 196)}
EDGES = [("start", "rain?"), ("rain?", "rest"), ("rain?", "water"), ("rest", "start")]


def page_of(objects=OBJECTS, words=WORDS):
    """Corrections say what is writing and what is one object, so that no network's whim matters."""
    strokes, corrections = [], []
    for lines in objects:
        numbers = tuple(range(len(strokes), len(strokes) + len(lines)))
        strokes += [rough(line, number).round(2) for number, line in zip(numbers, lines, strict=True)]
        corrections += [Correction(numbers, "drawing"), Correction(numbers, type="object")]
    for text, corner in words.items():
        numbers = (len(strokes), len(strokes) + 1)
        strokes += [ZIGZAG + corner, ZIGZAG + corner + (21, 0)]
        corrections += [Correction(numbers, "text"), Correction(numbers, type="line", text=text)]
    return Page(list(map(Stroke, strokes)), corrections=corrections)


def analysis_of(objects=OBJECTS, words=WORDS):
    return inkwise.analyze(page_of(objects, words))


def analyze_chart(page):
    """For the chart read from a file, in which more may follow it."""
    page.corrections = page_of().corrections
    return inkwise.analyze(page)


INK = [stroke.points.tolist() for stroke in page_of().strokes]
TLDRAW_RELEASES = {  # the versions of geo, line, arrow and draw shapes, and of an arrow's binding
    "2.0": (8, 4, 3, 1, None),
    "2.4": (9, 5, 5, 2, 0),
    "3.13": (10, 5, 6, 2, 1),
    "4.0": (11, 5, 8, 2, 1),
}


def tldraw(ink=INK, release="4.0", more=(), **fields):
    *versions, binding = TLDRAW_RELEASES[release]
    types = ("geo", "line", "arrow", "draw")
    sequences = {f"com.tldraw.shape.{type}": version for type, version in zip(types, versions, strict=True)}
    sequences |= {"com.tldraw.store": 4, "com.tldraw.shape": 4, "com.tldraw.page": 1}
    sequences |= {} if binding is None else {"com.tldraw.binding.arrow": binding}
    style = {"color": "blue", "fill": "none", "dash": "draw", "size": "s", "isComplete": True}
    style |= {"isClosed": False, "isPen": False} | ({"scale": 1} if versions[3] > 1 else {})
    fields = {"isLocked": False, "opacity": 1} | fields
    pens = [
        make.tldraw_shape(n, f"a1{n:03}1", props=make.tldraw_pen(points) | style, **fields)
        for n, points in enumerate(ink)
    ]
    page = {"id": "page:p", "typeName": "page", "index": "a1", "name": "Page", "meta": {}}
    schema = {"schemaVersion": 2, "sequences": sequences}
    return {"tldrawFileFormatVersion": 1, "schema": schema, "records": [page, *pens, *more]}


def files(ink=INK):
    """By name, in each format that can be tidied."""
    found = make.every_format(ink) | {"a.tldr": json.dumps(tldraw(ink)).encode()}
    document = tldraw(ink)
    snapshot = {
        "store": {record["id"]: record for record in document["records"]},
        "schema": document["schema"],
    }
    canvas = {"strokes": [{"points": [[x, y, 0.5] for x, y in line], "style": {"size": 2}} for line in ink]}
    paths = "".join(f'<path d="M{make.spell(line, "L")}"/>' for line in ink)
    names = ("a.xopp", "a.inkml", "a.svg", "a.excalidraw", "a.excalidraw.md", "a.tldr", "a.rnote")
    return {name: found[name] for name in names} | {
        "snapshot.json": json.dumps({"document": snapshot}).encode(),
        "obsidian.svg": make.svg(
            f"<metadata><ink-canvas>{json.dumps(canvas)}</ink-canvas></metadata>{paths}"
        ),
        "older.svg": make.svg(f"<metadata><tldraw>{json.dumps({'document': snapshot})}</tldraw></metadata>"),
    }
