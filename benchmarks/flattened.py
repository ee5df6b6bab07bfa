"""Handwriting flattened into a PDF, in each app's manner: the time to read it, and what is lost."""

import shutil
import subprocess
from collections import Counter
from dataclasses import replace
from itertools import groupby, product
from pathlib import Path
from typing import Any

import numpy as np
import shapely

import inkwise
from benchmarks import pdf_exports
from benchmarks.harness import Bench, timed
from inkwise.evaluation.measures import comparable_groups
from inkwise.evaluation.reading import SHORTEST_WORD, of_length, true_words
from inkwise.formats import NotInk, markup, read_bytes
from inkwise.formats.erasing import line
from inkwise.formats.source import Source
from inkwise.geometry.polylines import bounds, resample
from inkwise.ink import Page
from inkwise.stages.reading.folding import fold

LETTER = 8  # points: the size of a typical stroke
MARGIN = 40


def run(bench: Bench) -> None:
    strokes = 50 if bench.quick else 800
    page = on_paper(Page(bench.canvas(strokes)))
    for manner in pdf_exports.MANNERS:
        data = flatten(page, manner)
        read_bytes(data, "first.pdf")
        bench.report(f"read {strokes} strokes, {manner}", timed(read_bytes, data, "a.pdf"), "s", "≤ 0.5")
    for path in sorted(bench.data.glob("files/flattened/*.pdf"))[:: 8 if bench.quick else 1]:
        if not path.name.startswith("printed"):
            count = sum(len(page.strokes) for page in inkwise.read(path).pages)
            bench.report(f"{path.name}, for each 800 strokes", timed(inkwise.read, path) * 800 / count, "s")

    notebooks = [path for path in sorted(bench.data.glob("files/xournal/*")) if "xournalpp" not in path.name]
    for style, ending in product(("lined", "graph"), (".pdf", ".svg")) if shutil.which("xournalpp") else ():
        chosen = notebooks[-1:] if bench.quick else notebooks
        true, read, alike = np.array([round_trip(path, style, ending, bench.scratch) for path in chosen]).T
        what = f"Xournal++ {ending} on {style} paper"
        bench.report(f"{what}: worst error in strokes", 100 * np.abs(read / true - 1).max(), "%", "≤ 3")
        bench.report(f"{what}: same kind", 100 * alike.sum() / true.sum(), "%", "≥ 99")

    pieces = bench.pages("strangers")[:: 80 if bench.quick else 1 if bench.full else 4]
    for manner, falls in losses(pieces, list(pdf_exports.MANNERS), not bench.quick).items():
        for measure, fall in falls.items():
            bench.report(f"{manner}: fall in {measure} on {len(pieces)} pieces", 100 * fall, "points")


def round_trip(notes: Path, style: str, ending: str, scratch: Path) -> tuple[int, int, int]:
    """Has Xournal++ export a first page on that paper. Counts its strokes, those read, and those alike."""
    root = Source.open(notes).xml
    for page in root.findall("page")[1:]:
        root.remove(page)
    background = root.find("page/background")
    colour = background.get("color", "white")
    background.attrib.clear()
    background.attrib.update({"type": "solid", "color": colour, "style": style})
    own, export = scratch / "notes.xopp", scratch / f"export{ending}"
    own.write_bytes(markup.serialise(root))
    option = "--create-pdf" if ending == ".pdf" else "--create-img"
    subprocess.run(["xournalpp", own, f"{option}={export}"], check=True, capture_output=True)
    (original,), (page,) = inkwise.read(own).pages, inkwise.read(export).pages
    kinds = _for_true_strokes(original, page, inkwise.analyze(page).to_dict())["kinds"]
    alike = sum(a == b for a, b in zip(inkwise.analyze(original).kinds, kinds, strict=True))
    return len(original.strokes), len(page.strokes), alike


def losses(pieces: list[Page], manners: list[str], read: bool = True) -> dict[str, dict[str, float]]:
    """By how much each measure is lower on the PDFs than on the pieces themselves."""
    right: dict[str, Counter[str]] = {manner: Counter() for manner in ("", *manners)}
    total: Counter[str] = Counter()
    for piece in map(on_paper, pieces):
        for manner, counts in right.items():
            page = _read_back(piece, manner) if manner else Page(piece.strokes)
            is_read = read and bool(of_length(true_words(piece), SHORTEST_WORD))
            result = _for_true_strokes(piece, page, inkwise.analyze(page, read=is_read).to_dict())
            for measure, outcomes in _outcomes(piece, result).items():
                counts[measure] += sum(outcomes)
                total[measure] += len(outcomes) * (not manner)
    return {
        manner: {
            measure: (right[""][measure] - right[manner][measure]) / n for measure, n in total.items() if n
        }
        for manner in manners
    }


def on_paper(piece: Page) -> Page:
    """The piece at the size of handwriting, on a sheet."""
    lines = [stroke.points for stroke in piece.strokes]
    scale = LETTER / np.median([np.ptp(points, axis=0).max() for points in lines])
    low, high = bounds(lines)
    strokes = [
        replace(
            stroke, points=(stroke.points - low) * scale + MARGIN, width=stroke.width and stroke.width * scale
        )
        for stroke in piece.strokes
    ]
    return replace(
        piece, strokes=strokes, size=tuple(np.maximum((high - low) * scale + 2 * MARGIN, 600).round())
    )


def flatten(page: Page, manner: str) -> bytes:
    width = float(np.clip(np.median([stroke.width or 1 for stroke in page.strokes]), 0.6, 1.3))
    content = []
    for colour, strokes in groupby(page.strokes, lambda stroke: stroke.colour or "#000000"):
        parts = np.frombuffer(bytes.fromhex(colour[1:]), np.uint8) / 255
        paint = " ".join(
            f"{part:.3f}" for part in (1 - parts if parts.min() > 0.8 else parts)
        )  # it must show
        content += [f"{paint} rg {paint} RG", pdf_exports.painted([s.points for s in strokes], width, manner)]
    return pdf_exports.pdf("\n".join(content), size=page.size)


def _read_back(piece: Page, manner: str) -> Page:
    try:
        return read_bytes(flatten(piece, manner), "a.pdf").pages[0]
    except NotInk:  # all of its strokes count as wrong
        return Page([])


def _for_true_strokes(piece: Page, page: Page, result: dict[str, Any]) -> dict[str, Any]:
    """The result for the piece's own strokes: each goes with the stroke that runs along most of it."""
    curves = np.array([line(stroke.points) for stroke in page.strokes], object)
    tree, stands_for = shapely.STRtree(curves), []
    for index, stroke in enumerate(piece.strokes):
        samples = shapely.points(resample(stroke.points, 9))
        near = np.unique(tree.query(samples, "dwithin", LETTER / 4)[1])
        distances = np.minimum(shapely.distance(curves[near, None], samples), LETTER / 4).sum(axis=1)
        is_same = page.strokes is piece.strokes
        stands_for.append(index if is_same else int(near[distances.argmin()]) if len(near) else None)
    groups = [
        group | {"strokes": [true for true, found in enumerate(stands_for) if found in members]}
        for group in result["groups"]
        for members in [set(group["strokes"])]
    ]
    return {
        "kinds": [None if found is None else result["kinds"][found] for found in stands_for],
        "groups": groups,
    }


def _outcomes(piece: Page, result: dict[str, Any]) -> dict[str, list[bool]]:
    kinds = zip(piece.strokes, piece.kinds, result["kinds"], strict=True)
    true, found = comparable_groups(piece, result, "line")
    read = fold(
        " ".join(group.get("text") or "" for group in result["groups"] if group["type"] == "line")
    ).split()
    return {
        "word recall": [word in read for word in of_length(true_words(piece), SHORTEST_WORD)],
        "accuracy": [kind == given for stroke, kind, given in kinds if kind and not stroke.is_shape],
        "exact lines": [strokes in found.values() for strokes in true.values()],
    }
