"""Each reader and writer, without the analysis, on the samples with the fewest and the most strokes."""

import csv
from collections import defaultdict
from itertools import cycle
from pathlib import Path

import numpy as np

import inkwise
from benchmarks.harness import Bench, timed
from inkwise import render
from inkwise.formats import EXPORT_ENDINGS, export
from inkwise.formats.cuttings import cuttings
from inkwise.formats.splitting import split
from inkwise.formats.table import FORMATS
from inkwise.formats.values import spell

REWRITTEN = {format.name for format in FORMATS if format.rewrites}


def run(bench: Bench) -> None:
    for name, samples in _samples(bench).items():
        for strokes, path in dict.fromkeys(samples[:1] if bench.quick else (samples[0], samples[-1])):
            pages = inkwise.read(path).pages
            bench.report(f"read {name}, {strokes:,} strokes", 1000 * timed(inkwise.read, path), "ms")
            if name in REWRITTEN:
                analyses = [inkwise.analyze(page) for page in pages]
                out = bench.scratch / f"out{path.suffix}"
                seconds = timed(
                    split, path, out, lambda page, done=analyses: done[page.number - 1], force=True
                )
                bench.report("  read and write back", 1000 * seconds, "ms")
        reading = bench.python("-c", "import inkwise, sys; inkwise.read(sys.argv[1])", path)
        bench.report("  peak memory of a process that reads it", reading.peak_mb, "MB")

    for tool in ("eraser", "highlighter"):
        for count in (50,) if bench.quick else (400, 4000):
            path = _in_one_spot(bench, tool, count)
            bench.report(f"read {count:,} strokes, each under {tool}", 1000 * timed(inkwise.read, path), "ms")
            seconds = timed(split, path, bench.scratch / "out.xopp", _all_text, force=True)
            bench.report("  read and write back", 1000 * seconds, "ms")

    writers = {f"export {ending}": lambda a, ending=ending: export([a], ending) for ending in EXPORT_ENDINGS}
    writers |= {
        "SVG picture": render.to_svg,
        "PNG picture": render.to_png,
        "report": lambda a: render.to_html([a]),
        "figures as SVG": lambda a: list(cuttings(a, "figure", ".svg")),
        "lines as PNG": lambda a: list(cuttings(a, "line", ".png")),
    }
    sizes = (50,) if bench.quick else (100, 3000, 30_000) if bench.full else (100, 3000)
    analyses = [inkwise.analyze(bench.canvas(strokes)) for strokes in sizes]
    for name, write in writers.items():
        write(analyses[0])
        for analysis in analyses:
            bench.report(f"{name}, {len(analysis.kinds):,} strokes", 1000 * timed(write, analysis), "ms")


def _in_one_spot(bench: Bench, tool: str, count: int) -> Path:
    """A Xournal++ page on which a pen and another tool take turns."""
    random = np.random.default_rng(0)
    walks = random.uniform(150, 250, (2 * count, 1, 2)) + random.normal(0, 4, (2 * count, 30, 2)).cumsum(
        axis=1
    )
    strokes = "".join(
        f'<stroke tool="{name}" width="{width}">{spell(walk.round(1))}</stroke>'
        for walk, (name, width) in zip(walks, cycle([("pen", 1.4), (tool, 8.5)]))
    )
    path = bench.scratch / "spot.xopp"
    path.write_text(f'<xournal><page width="595" height="842"><layer>{strokes}</layer></page></xournal>')
    return path


def _all_text(page: inkwise.Page) -> inkwise.Analysis:
    return inkwise.Analysis(page, ["text"] * len(page.strokes), [1.0] * len(page.strokes), [])


def _samples(bench: Bench) -> dict[str, list[tuple[int, Path]]]:
    """The files with ink of each format, in order of their strokes."""
    samples = defaultdict(list)
    with (bench.data / "files" / "MANIFEST.tsv").open() as manifest:
        files = sorted(
            bench.data / "files" / row["local_file"] for row in csv.DictReader(manifest, delimiter="\t")
        )
    for path in [*files[:: 8 if bench.quick else 1], _as_csv(bench, 100), _as_csv(bench, 3000)]:
        document = inkwise.read(path)
        if strokes := sum(len(page.strokes) for page in document.pages):
            samples[document.format].append((strokes, path))
    return {name: sorted(found) for name, found in samples.items()}


def _as_csv(bench: Bench, strokes: int) -> Path:
    path = bench.scratch / f"{strokes}.csv"
    rows = (
        (n, x, y)
        for n, stroke in enumerate(bench.canvas(strokes))
        for x, y in stroke.points.round(3).tolist()
    )
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("stroke", "x", "y"), *rows])
    return path
