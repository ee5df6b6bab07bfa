"""Clean shapes and exported diagrams: how right they are, and how long they take."""

from collections import Counter
from statistics import mean

import shapely

import inkwise
from benchmarks.harness import Bench, percentile, timed
from inkwise import Analysis
from inkwise.evaluation.measures import score_page
from inkwise.formats.diagrams import export
from inkwise.formats.diagrams.cleaning import Form, clean_forms
from inkwise.formats.diagrams.graph import Label, Node, diagrams_in
from inkwise.formats.pages import iter_pages
from inkwise.ink import Box, union_box
from inkwise.training.quickdraw import QuickDraw

DOODLES = {"line": "line", "circle": "ellipse", "square": "rectangle"}
DOODLES |= {name: name for name in ("triangle", "hexagon", "star")}
SYMBOLS = {
    "process": ("rectangle",),
    "decision": ("diamond",),
    "data": ("parallelogram",),
    "terminator": ("ellipse", "rounded rectangle"),
    "connection": ("ellipse",),
}


def run(bench: Bench) -> None:
    _doodles(bench)
    _flowcharts(bench)
    _circuits(bench)


def _doodles(bench: Bench) -> None:
    doodles = QuickDraw(bench.data / "data/trainable/quickdraw", "test")
    right: dict[str, list[bool]] = {}
    seconds: list[float] = []
    for label, name in enumerate(doodles.classes):
        count = (300 if name in DOODLES else 20) // (20 if bench.quick else 1)
        drawings = [doodles.drawing(label, number) for number in range(count)]
        shapes = [inkwise.fit_shape(drawing) for drawing in drawings]
        right.setdefault(name if name in DOODLES else "", []).extend(
            (shape and shape.name) == DOODLES.get(name) for shape in shapes
        )
        seconds += [timed(inkwise.fit_shape, drawing) for drawing in drawings[: count // 5]]
    bench.report("fit_shape: other doodles left alone", 100 * mean(right.pop("")), "%")
    bench.report("  shapes right", 100 * mean(map(mean, right.values())), "%")
    for name, answers in right.items():
        bench.report(f"    {name}", 100 * mean(answers), "%")
    for rank in (50, 95):
        bench.report(f"  {rank}th percentile", 1000 * percentile(seconds, rank), "ms")


def _analysed(bench: Bench, name: str) -> list[Analysis]:
    pages = [
        page for page in iter_pages(bench.data / f"data/{name}.jsonl.gz") if page.meta["split"] == "test"
    ]
    return [inkwise.analyze(page) for page in pages[: 5 if bench.quick else None]]


def _flowcharts(bench: Bench) -> None:
    analyses = _analysed(bench, "measure-only/flowcharts")
    exact = [score_page(each.page, each.to_dict()).measures["exact_objects"] for each in analyses]
    faults = list(map(graph_faults, analyses))
    bench.report("flowcharts: exact shapes and arrows", 100 * mean(exact), "%")
    bench.report("  graphs wholly right", 100 * mean(each <= {"label"} for each in faults), "%")
    bench.report("  with every label in its place too", 100 * mean(not each for each in faults), "%")
    for format in ("mermaid", "drawio", "excalidraw"):
        bench.report(
            f"  export as {format}, a chart", 1000 * timed(export, analyses, format) / len(analyses), "ms"
        )
    forms: list[Form] = []
    seconds = timed(forms.extend, (form for each in analyses for form in clean_forms(each)))
    bench.report(
        "  objects that tidy makes clean", 100 * len(forms) / sum(len(a.objects) for a in analyses), "%"
    )
    bench.report("  choosing them, a chart", 1000 * seconds / len(analyses), "ms")


def _circuits(bench: Bench) -> None:
    are_arrows: list[bool] = []
    for analysis in _analysed(bench, "trainable/logic-gates"):
        wires = {n for group in analysis.page.groups if group.get("name") == "Wire" for n in group["strokes"]}
        are_arrows += [
            each.name == "arrow" for each in analysis.objects if not wires.isdisjoint(each.strokes)
        ]
    bench.report("logic-gates: wires called arrow", 100 * mean(are_arrows), "%")


def graph_faults(analysis: Analysis) -> set[str]:
    """How the exported graph differs from the true one: in a `node`, a `shape`, an `edge` or a `label`."""
    page, diagrams = analysis.page, diagrams_in(analysis)
    boxes = [union_box(page.strokes[number].box for number in group["strokes"]) for group in page.groups]
    symbols = [index for index, group in enumerate(page.groups) if group.get("name") in SYMBOLS]
    links = [edge for diagram in diagrams for edge in diagram.links]
    linked = {node for edge in links for node in (edge.source, edge.target)}
    true_of: dict[Node | None, int | None] = {
        node: next((index for index in symbols if _overlap(node.box, boxes[index]) > 0.5), None)
        for diagram in diagrams
        for node in diagram.nodes
        if node.geometry or node in linked
    }
    arrows = {
        index: (group["from"], group["to"])
        for index, group in enumerate(page.groups)
        if group.get("name") == "arrow" and group.get("to") is not None
    }
    ends = [(true_of[edge.source], true_of[edge.target]) for edge in links]
    labels = [(node.label, index) for node, index in true_of.items() if node and node.label]
    labels += [(edge.label, pair) for edge, pair in zip(links, ends, strict=True) if edge.label]
    placed = [
        any(
            owner == arrows.get(group["label_of"], group["label_of"]) and _shows(label, box)
            for label, owner in labels
        )
        for group, box in zip(page.groups, boxes, strict=True)
        if group.get("label_of") is not None
    ]
    checks = {
        "node": Counter(true_of.values()) == Counter(symbols) and len(diagrams) == 1,
        "shape": all(
            node.name in SYMBOLS[page.groups[index]["name"]]
            for node, index in true_of.items()
            if index is not None
        ),
        "edge": Counter(ends) == Counter(arrows.values())
        and all(edge.heads == (False, True) for edge in links),
        "label": all(placed),
    }
    return {fault for fault, is_right in checks.items() if not is_right}


def _overlap(a: Box, b: Box) -> float:
    first, second = shapely.box(*a), shapely.box(*b)
    return first.intersection(second).area / (first.union(second).area or 1)


def _shows(label: Label, box: Box) -> bool:
    return shapely.box(*label.box).intersection(shapely.box(*box)).area >= 0.5 * shapely.box(*box).area
