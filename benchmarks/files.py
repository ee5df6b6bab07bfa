"""Each reader and writer, without the analysis, on the samples with the fewest and the most strokes."""

import csv
from collections import defaultdict
from pathlib import Path

import inkwise
from benchmarks.harness import Bench, timed
from inkwise import render
from inkwise.formats import EXPORT_ENDINGS, export
from inkwise.formats.cuttings import cuttings
from inkwise.formats.splitting import split
from inkwise.formats.table import FORMATS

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


def _samples(bench: Bench) -> dict[str, list[tuple[int, Path]]]:
    """The files with ink of each format, in order of their strokes."""
    samples = defaultdict(list)
    files = sorted(bench.data.glob("files/*/*"))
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
