"""The 99th percentile of the same edits on a small canvas and on a full one."""

from collections import defaultdict

import inkwise
from benchmarks.harness import METHODS, Bench, percentile, timed, warm_up
from inkwise.ink import Stroke


def run(bench: Bench) -> None:
    small, large, edits = (100, 400, 10) if bench.quick else (500, 20_000, 500 if bench.full else 100)
    strokes = bench.canvas(large)
    chosen = range(0, small, small // edits)
    times = {
        (method, size): _edit_times(strokes[:size], chosen, method)
        for method in METHODS
        for size in (small, large)
    }
    for verb in ("add", "remove", "replace"):
        for size in (small, large):
            ours, paper = (times[method, size][verb] for method in METHODS)
            bench.report(f"{verb}, {size:,} strokes", ours, "ms", paper=paper)
        growth = times["default", large][verb] / times["default", small][verb]
        bench.report(f"{verb}, {large:,} against {small:,}", growth, "times", "≤ 2")


def _edit_times(strokes: list[Stroke], chosen: range, method: str) -> dict[str, float]:
    warm_up(method=method)
    live = inkwise.Analyzer(method=method)
    ids = live.edit(add=strokes).added
    times = defaultdict(list)
    for n in chosen:
        times["replace"].append(timed(live.replace, ids[n], strokes[n].points + 0.2))
        times["remove"].append(timed(live.remove, ids[n]))
        times["add"].append(timed(live.add, strokes[n].points))
    return {verb: 1000 * percentile(seconds, 99) for verb, seconds in times.items()}
