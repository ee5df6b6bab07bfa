"""The 99th percentile of the same edits on a small canvas and on a full one."""

from collections import defaultdict

import inkwise
from benchmarks.harness import Bench, percentile, timed
from inkwise.ink import Stroke
from inkwise.workers.warming import warm_up


def run(bench: Bench) -> None:
    small, large, edits = (100, 400, 10) if bench.quick else (500, 20_000, 100)
    chosen = range(0, small, small // edits)
    for ink in ("notes", "scenes", "hatching"):
        strokes = bench.canvas(large, ink)
        ours = {size: _edit_times(strokes[:size], chosen, "default") for size in (small, large)}
        # Their edits grow with the canvas, to minutes in all on the large one.
        sizes = (small, large)[: 1 + bench.full] if ink != "hatching" else ()
        papers = {size: _edit_times(strokes[:size], chosen, "paper") for size in sizes}
        for verb in ("add", "remove", "replace"):
            for size in (small, large):
                what, paper = f"{ink}, {verb}, {size:,} strokes", papers.get(size, {}).get(verb)
                bench.report(what, ours[size][verb], "ms", paper=paper)
            ratio = ours[large][verb] / ours[small][verb]
            bench.report(f"{ink}, {verb}, {large:,} against {small:,}", ratio, "times", "≤ 2")


def _edit_times(strokes: list[Stroke], chosen: range, method: str) -> dict[str, float]:
    warm_up({"method": method})
    live = inkwise.Analyzer(method=method)
    ids = live.edit(add=strokes).added
    times = defaultdict(list)
    for n in chosen:
        times["replace"].append(timed(live.replace, ids[n], strokes[n].points + 0.2))
        times["remove"].append(timed(live.remove, ids[n]))
        times["add"].append(timed(live.add, strokes[n].points))
    return {verb: 1000 * percentile(seconds, 99) for verb, seconds in times.items()}
