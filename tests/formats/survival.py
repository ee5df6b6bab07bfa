"""What must be the same before and after a write-back."""

from collections import Counter

from inkwise.formats import markup, read
from inkwise.formats.excalidraw import scene as excalidraw
from inkwise.formats.source import Source
from inkwise.formats.xournal import reader as xournal


def strokes(path):
    return [
        [
            (s.points.tobytes(), s.pressure is None or s.pressure.tobytes(), s.width, s.colour, s.is_shape)
            for s in page.strokes
        ]
        for page in read(path).pages
    ]


def scene(path):
    return excalidraw.scene_of(Source.open(path))


def parts(path):
    """Every element of the file, without the fields that say how it is grouped."""
    source, format = Source.open(path), read(path).format
    if format == "excalidraw":
        whole = scene(path)
        ours = ("groupIds", "customData", "index", "version", "versionNonce")
        elements = [{key: value for key, value in e.items() if key not in ours} for e in whole["elements"]]
        own = [(e["id"], g) for e in whole["elements"] for g in e.get("groupIds", ()) if "inkwise" not in g]
        return Counter(map(str, [*elements, *own, whole | {"elements": None}]))
    if format == "tldraw":
        records = [record | {"parentId": None, "meta": None} for record in source.json["records"]]
        return Counter(map(str, [*records, source.json | {"records": None}]))
    root = xournal.root_of(source) if format == "xournal" else source.xml
    return Counter(
        (
            e.tag,
            *(item for item in e.items() if markup.local_name(e) != "trace" or "id" not in item[0]),
            (e.text or "").strip(),
        )
        for e in root.iter()
        if markup.RANKS not in e.attrib and (e.tag != "layer" or e.attrib)  # not ours, nor left empty
    )


def assert_survives(before, after):
    assert strokes(after) == strokes(before)
    assert not parts(before) - parts(after)
