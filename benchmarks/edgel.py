"""The Edgel Index: building it, searching it, and how much of an exact scan a search finds."""

import json
import time

from benchmarks.harness import Bench, percentile, timed
from inkwise.knowledge.edgel import EdgelIndex
from inkwise.training.quickdraw import QuickDraw

BEST = 20


def run(bench: Bench) -> None:
    """Builds from a tenth of the training drawings, or with --full from all. --index is searched if given."""
    packs, folder = bench.data / "data/trainable/quickdraw", bench.scratch / "index"
    per_class = 5 if bench.quick else 2700 if bench.full else 270
    built = bench.command("index", "build", packs, "--limit", per_class, "-o", folder)
    drawings = f"{len(EdgelIndex.open(folder)):,} drawings"
    bench.report(f"index build, {drawings}", built.seconds, "s", "≤ 900 for 912,600")
    bench.report("  peak memory", built.peak_mb, "MB", "≤ 1,500")

    folder = bench.index or folder
    index, doodles = EdgelIndex.open(folder), QuickDraw(packs, "test")
    labels = range(0, len(doodles.classes), 50 if bench.quick else 1)
    queries = [doodles.drawing(label, 0) for label in labels]
    index.search(queries[0])
    seconds = [timed(index.search, query, BEST) for query in queries]
    bench.report(f"search of {len(index):,} drawings, median", 1000 * percentile(seconds, 50), "ms", "≤ 100")
    bench.report("  95th percentile", 1000 * percentile(seconds, 95), "ms")
    bench.report("  on disk", sum(file.stat().st_size for file in folder.iterdir()) / 1e6, "MB", "≤ 1,500")
    words = index.distributions(queries).argmax(axis=1)
    right = sum(
        index.words[word] == doodles.classes[label] for word, label in zip(words, labels, strict=True)
    )
    bench.report("  best word is the query's class", 100 * right / len(queries), "%")

    checked, start = queries[:: 12 if bench.full or not bench.index else 85], time.perf_counter()
    exact = [set(index.search(query, BEST, exact=True)) for query in checked]
    bench.report("exact scan, mean", 1000 * (time.perf_counter() - start) / len(checked), "ms")
    found = sum(len(best.intersection(index.search(q, BEST))) for q, best in zip(checked, exact, strict=True))
    share = 100 * found / sum(map(len, exact))
    bench.report(f"  its best {BEST} that a search finds, {len(checked)} queries", share, "%", "≥ 90")

    (sketch := bench.scratch / "sketch.json").write_text(json.dumps([line.tolist() for line in queries[0]]))
    searched = bench.command("index", "search", folder, sketch)
    bench.report("index search, from start to exit", searched.seconds, "s")
    bench.report("  peak memory", searched.peak_mb, "MB", "≤ 1,500")
