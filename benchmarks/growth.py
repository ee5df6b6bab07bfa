"""Time and peak memory for ten times the strokes on one canvas, each in a fresh process."""

import sys
from pathlib import Path

import msgspec

import inkwise
from benchmarks.harness import Bench, timed
from inkwise.formats.pages import page_to_dict
from inkwise.ink import Page, Stroke
from inkwise.workers.warming import warm_up

COMMAND = "inkwise analyze"
RUNS = (("notes", "analyze"), ("hatching", "analyze"), ("notes", COMMAND), ("notes", "Analyzer"))


def run(bench: Bench) -> None:
    most = 1000 if bench.quick else 200_000
    for ink, way in RUNS:
        few, many = (_measure(bench, ink, strokes, way, "default") for strokes in (most // 10, most))
        # Sun et al.'s clues take minutes on one object of thousands of strokes.
        paper = (None, None) if ink == "hatching" else _measure(bench, ink, most // 10, way, "paper")
        for n, (what, unit, target) in enumerate((("time", "s", ""), ("memory", "MB", "≤ 1,000"))):
            title = f"{ink}, `{way}`, {what}"
            bench.report(f"{title}, {most // 10:,} strokes", few[n], unit, paper=paper[n])
            bench.report(f"{title}, {most:,} strokes", many[n], unit, target)
            bench.report(f"{title} for ten times the strokes", many[n] / few[n], "times", "≤ 12")


def _measure(bench: Bench, ink: str, strokes: int, way: str, method: str) -> tuple[float, float]:
    if way == COMMAND:
        page = Page([Stroke(stroke.points.round(3)) for stroke in bench.canvas(strokes, ink)])
        (path := bench.scratch / "page.json").write_bytes(msgspec.json.encode(page_to_dict(page)))
        usage = bench.command("analyze", path, "--json", "--method", method)
        return usage.seconds, usage.peak_mb
    usage = bench.python("-m", __name__, bench.data, ink, strokes, way, method)
    return float(usage.output), usage.peak_mb


def _time_once(data: str, ink: str, count: str, way: str, method: str) -> float:
    strokes = Bench(Path(data), Path()).canvas(int(count), ink)
    warm_up({"method": method})
    if way == "Analyzer":
        return timed(inkwise.Analyzer(method=method).edit, add=strokes)
    return timed(inkwise.analyze, strokes, method=method)


if __name__ == "__main__":
    print(_time_once(*sys.argv[1:]))
