"""Time and peak memory of `analyze` for ten times the strokes on one canvas, each in a fresh process."""

import math
import sys
from pathlib import Path

import numpy as np

import inkwise
from benchmarks.harness import Bench, timed
from inkwise.ink import Stroke
from inkwise.web.jobs import warm_up


def run(bench: Bench) -> None:
    for ink, most in (("notes", 200_000), ("hatching", 200_000 if bench.full else 20_000)):
        most = 1000 if bench.quick else most
        few, many = (_measure(bench, ink, strokes, "default") for strokes in (most // 10, most))
        paper = _measure(bench, ink, most // 10, "paper")
        for n, (what, unit, target) in enumerate((("time", "s", ""), ("memory", "MB", "≤ 1,000"))):
            bench.report(f"{ink}, {what}, {most // 10:,} strokes", few[n], unit, paper=paper[n])
            bench.report(f"{ink}, {what}, {most:,} strokes", many[n], unit, target)
            bench.report(f"{ink}, {what} for ten times the strokes", many[n] / few[n], "times", "≤ 12")


def _measure(bench: Bench, ink: str, strokes: int, method: str) -> tuple[float, float]:
    usage = bench.python("-m", __name__, bench.data, ink, strokes, method)
    return float(usage.output), usage.peak_mb


def _hatching(strokes: int) -> list[Stroke]:
    """One solid patch of cross-hatching, in which every stroke crosses dozens of others."""
    rng = np.random.default_rng(0)
    patches = math.ceil(math.sqrt(strokes / 50))
    along = np.linspace(0, 40, 12)[:, None]
    lines = []
    for n in range(strokes):
        patch, line = divmod(n, 50)
        start = np.multiply(divmod(patch, patches), 30) + np.array([line % 25 * 1.2 + 30 * (line >= 25), 0])
        direction = (0.6 if line < 25 else -0.6, 0.8)
        lines.append(Stroke(start + along * direction + rng.normal(0, 0.15, (12, 2))))
    return lines


def _time_once(data: str, ink: str, count: str, method: str) -> float:
    strokes = Bench(Path(data), Path()).canvas(int(count)) if ink == "notes" else _hatching(int(count))
    warm_up({"method": method})
    return timed(inkwise.analyze, strokes, method=method)


if __name__ == "__main__":
    print(_time_once(*sys.argv[1:]))
