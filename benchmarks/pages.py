"""`inkwise.analyze` on whole pages."""

import inkwise
from benchmarks.harness import METHODS, Bench, timed, up_to
from inkwise.workers.warming import warm_up

# Slides that are in no labelled set, so that nothing was tuned to them.
UNLABELLED = "files/inkml/sac__Whiteboard.inkparts.pptx"


def run(bench: Bench) -> None:
    share = 0.05 if bench.quick else 5 if bench.full else 1
    inputs = {
        "notes": (up_to(int(5000 * share), bench.pages("strangers")[::7]), "≥ 8,000"),
        "whiteboard slides": (
            up_to(int(1500 * share), inkwise.read(bench.data / UNLABELLED).pages),
            "≥ 3,000",
        ),
        "scenes": (up_to(int(600 * share), bench.pages("scenes-friss", "train")[::7]), ""),
    }
    for method in METHODS:
        warm_up({"method": method})
    for name, (pages, target) in inputs.items():
        strokes = sum(len(page.strokes) for page in pages)
        ours, paper = (
            strokes / sum(timed(inkwise.analyze, page, method=method) for page in pages) for method in METHODS
        )
        bench.report(f"{name}, {strokes:,} strokes on {len(pages)} pages", ours, "strokes/s", target, paper)
