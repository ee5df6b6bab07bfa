"""The app's own shapes and bound arrows in the user's own tldraw document."""

import cmath
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count
from typing import Any

import numpy as np

from inkwise.errors import InkError
from inkwise.formats import plane
from inkwise.formats.diagrams.cleaning import End, Form, Job, Link
from inkwise.formats.faults import place
from inkwise.formats.nesting import indices_after
from inkwise.formats.source import Source, encode_json
from inkwise.formats.tldraw import document, shapes, snapshot
from inkwise.formats.tldraw.document import Store
from inkwise.formats.tldraw.records import MAX_POINTS, Schema, geo_for
from inkwise.formats.tldraw.shapes import Record
from inkwise.geometry.polylines import as_path
from inkwise.ink import Stroke
from inkwise.stages.objects.fitting.plane import Path, as_rows, even, gaps_to, length, simplified, unit

BENT = 0.03  # of its length: a curve that is nearer than this to an arc becomes one
INSIDE = 0.15  # of a shape's shorter side: how far in an arrow aims, so that it meets the outline


def tidy(source: Source, job: Job) -> bytes:
    if "records" in source.json:
        records = tidied_records(document.records_of(source), source.json.get("schema"), job)
        saved = source.json | {"records": records}
    else:
        saved = tidied_snapshot(source.json, job)
    return encode_json(saved, indent=2 if "\n" in source.head.strip() else 0)


def tidied_snapshot(saved: Any, job: Job) -> Any:
    records = tidied_records(snapshot.records(saved), snapshot.schema(saved), job)
    copy = snapshot.with_store(saved, {record["id"]: record for record in records})
    if job.taken and "previewUri" in copy:  # Obsidian Ink's picture of the ink
        copy["meta"] = copy.get("meta", {}) | {"previewIsOutdated": True}
    return copy


def tidied_records(records: list[Record], schema: Any, job: Job) -> list[Record]:
    tidier = _Tidier(Store(Source(b"", ""), records))
    for page in range(len(job.analyses)):
        for form in job.take(page, tidier.may_go):
            tidier.put(form, Schema.of(schema or {}))
    return [each for record in records for each in tidier.made.get(record.get("id"), [record])]


class _Tidier:
    def __init__(self, store: Store) -> None:
        self.made: dict[str | None, list[Record]] = {}  # in the place of each record that goes
        self._store, children = store, store.children()
        walked = [shape for page in store.pages for shape in store.walk(page["id"], children)]
        self._longest = max((len(str(shape.get("index"))) for shape in walked), default=0)
        self._texts: dict[object, str] = {}
        for text in (shape for shape in walked if shape.get("type") == "text"):
            with suppress(InkError), place("a damaged shape, which shows nowhere"):
                self._texts.update((inset, text["id"]) for inset in document.insets_of(store, text))
        ends = (shape.get("props", {}).get(end) for shape in walked for end in ("start", "end"))
        self._bound = {record.get("toId") for record in store.records.values()}
        self._bound.update(end.get("boundShapeId") for end in ends if isinstance(end, dict))

    def may_go(self, ink: Sequence[Stroke]) -> bool:
        """Whether they are alike, and the user has neither locked any nor bound an arrow to it."""
        pens = [self._store.records[stroke.element] for stroke in ink]
        styles = {(pen["parentId"], pen.get("opacity"), pen["props"].get("dash")) for pen in pens}
        return len(styles) == 1 and not any(pen.get("isLocked") or pen["id"] in self._bound for pen in pens)

    def put(self, form: Form, schema: Schema) -> None:
        """The first new shape has the first stroke's id."""
        pen = self._store.records[form.ink[0].element]
        self.made |= {stroke.element: [] for stroke in form.ink}
        made = self.made[pen["id"]]
        blanks = (
            pen | {"id": f"{pen['id']}-part{number}" if number else pen["id"], "index": index}
            for number, index in zip(count(), indices_after(pen.get("index"), self._longest))
        )
        if form.frame and (found := geo_for(form.group.name or "", form.frame)):
            geo, frame = found
            corner = frame.centre - complex(frame.width, frame.height) / 2 * cmath.exp(1j * frame.angle)
            props = schema.geo(pen["props"], geo, round(frame.width, 2), round(frame.height, 2))
            made.append(self._placed(next(blanks), "geo", props, corner, frame.angle))
        elif form.frame:
            made.append(self._line(next(blanks), as_path(form.lines[0]), False, schema))
        for link in form.links:
            for part in self._parts(link, schema):
                made += self._connector(next(blanks), part, schema)

    def _parts(self, link: Link, schema: Schema) -> Iterator[Link]:
        """An arrow is straight, an arc or an elbow. Any other path is a line, with arrows for its ends."""
        path = link.path
        is_bound = [self._holder(end) is not None for end in link.ends]
        if (
            len(path) == 2
            or _bend(link) is not None
            or (schema.has_elbows and all(is_bound) and _elbow(link))
        ):
            yield link
            return
        if link.is_curved:
            path = even(path, min(len(path), MAX_POINTS // 4) + 2)
        first, last = (int(is_bound[end] or link.has_heads[end]) for end in (0, 1))
        if first:
            yield Link(path[:2], (link.heads[0], None), False, (link.ends[0], None))
        if len(middle := path[first : len(path) - last]) > 1:
            yield Link(middle, (None, None), link.is_curved, (None, None))
        if last:
            yield Link(path[-2:], (None, link.heads[1]), False, (None, link.ends[1]))

    def _connector(self, blank: Record, link: Link, schema: Schema) -> Iterator[Record]:
        holders, path = [self._holder(end) for end in link.ends], link.path
        if not any(link.has_heads) and not any(holders):
            yield self._line(blank, path, link.is_curved, schema)
            return
        span = complex(path[-1] - path[0])
        props = schema.arrow(blank["props"], span, link.has_heads, _bend(link) or 0, _elbow(link))
        yield (arrow := self._placed(blank, "arrow", props, complex(path[0]), 0))
        for terminal, holder, inwards in zip(("start", "end"), holders, (path[::-1], path), strict=True):
            if holder:
                depth = 0 if _elbow(link) else INSIDE
                yield from schema.bind(arrow, terminal, holder["id"], self._anchor(holder, inwards, depth))

    def _holder(self, end: End) -> Record | None:
        name = end.element if isinstance(end, Stroke) else self._texts.get(end)
        shape = (
            next(iter(self.made[name]), None) if name in self.made else self._store.records.get(name or "")
        )
        return shape if shape and shape["type"] in ("geo", "line", "text") else None

    def _anchor(self, holder: Record, path: Path, depth: float) -> complex:
        """Where in the holder's box the path aims, as shares of that."""
        if holder["type"] == "text":  # whose size only the app knows
            return 0.5 + 0.5j
        to_local = plane.inverse(self._store.placements[holder["parentId"]] @ shapes.placement(holder))
        before, tip = as_path(plane.apply(to_local, as_rows(path[-2:])))
        x0, y0, x1, y1 = plane.box_of(shapes.outline(holder))
        aim = tip + depth * min(x1 - x0, y1 - y0) * unit(tip - before)
        x, y = np.clip([(aim.real - x0) / (x1 - x0 or 1), (aim.imag - y0) / (y1 - y0 or 1)], 0, 1)
        return complex(x, y)

    def _line(self, blank: Record, path: Path, is_curved: bool, schema: Schema) -> Record:
        if is_curved or len(path) > MAX_POINTS:
            path = even(path, min(len(simplified(path, 0.002 * length(path))) + 2, MAX_POINTS))
        props = schema.line(blank["props"], path - path[0], is_curved)
        return self._placed(blank, "line", props, complex(path[0]), 0)

    def _placed(self, blank: Record, type: str, props: Record, origin: complex, angle: float) -> Record:
        """`origin` and `angle` are on the page, and a record has them within its parent."""
        to_parent = plane.inverse(self._store.placements[blank["parentId"]])
        x, y = plane.apply(to_parent, (origin.real, origin.imag)).round(2).tolist()
        rotation = round(angle + cmath.phase(complex(*to_parent[:2, 0])), 9) % cmath.tau
        return blank | {"type": type, "x": x, "y": y, "rotation": rotation, "props": props}


def _bend(link: Link) -> float | None:
    """How far the middle of a curve lies to one side, if it is much like an arc."""
    start, middle, end = even(link.path, 3).tolist()
    if not link.is_curved or abs(end - start) < 0.5 * length(link.path):
        return None
    bend = ((middle - start) / (end - start)).imag * abs(end - start)
    sweep = 4 * np.arctan(2 * bend / abs(end - start)) or 1e-9
    along = np.exp(-1j * sweep * np.linspace(0, 1, 17)) - 1
    arc = start + (end - start) * along / along[-1]
    return bend if gaps_to(arc, link.path).max() < BENT * length(link.path) else None


def _elbow(link: Link) -> float | None:
    """Where the middle leg of an L or a Z lies, from 0 to 1. The app would route any other its own way."""
    legs = np.diff(link.path)
    is_square = np.minimum(np.abs(legs.real), np.abs(legs.imag)).max() < 0.01 * length(link.path)
    if link.is_curved or not is_square or len(legs) not in (2, 3):
        return None
    if len(legs) == 2:
        return 0.5
    share = float(abs(legs[0]) / (abs(legs[0]) + abs(legs[2])))
    return round(min(max(share, 0.01), 0.99), 3) if (legs[0] / legs[2]).real > 0 else None
