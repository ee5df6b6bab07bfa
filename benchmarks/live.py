"""`Analyzer.add`, stroke by stroke, on real notes and real scenes."""

from typing import Any

import inkwise
from benchmarks.harness import Bench, percentile, timed, up_to
from inkwise.ink import Page
from inkwise.workers.warming import warm_up


def run(bench: Bench) -> None:
    share = 0.05 if bench.quick else 5 if bench.full else 1
    inputs = {
        "notes": up_to(int(2000 * share), bench.pages("strangers")[::17]),
        "scenes": up_to(int(300 * share), bench.pages("scenes-friss", "train")[::7]),
    }
    for name, pages in inputs.items():
        ours = _add_times(pages)
        rivals = {"": _add_times(pages, method="paper")}
        if bench.index and name == "scenes":
            rivals[" (paper: Semantic over the index)"] = _add_times(
                pages, method="paper", only="drawing", index=bench.index
            )
        for remark, theirs in rivals.items():
            for title, rank, target in (("median", 50, "≤ 3"), ("99th percentile", 99, "≤ 10")):
                what = f"{name}, {title}{remark}"
                bench.report(what, percentile(ours, rank), "ms", target, percentile(theirs, rank))


def _add_times(pages: list[Page], **settings: Any) -> list[float]:
    warm_up(settings)
    times = []
    for page in pages:
        live = inkwise.Analyzer(**settings)
        times += [1000 * timed(live.add, stroke.points) for stroke in page.strokes]
    return times
