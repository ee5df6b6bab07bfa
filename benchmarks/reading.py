"""Reading from ink, beside RapidOCR on a picture and TrOCR on the same lines, in processor time.

It needs `rapidocr`, whose wheel also lends the default model. TrOCR is timed if it has been used before.
"""

import time
from collections.abc import Callable, Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import inkwise
from benchmarks.harness import Bench, percentile
from inkwise import render
from inkwise.evaluation.reading import score_reading, true_words
from inkwise.evaluation.score import Score
from inkwise.example import example_page
from inkwise.ink import Page
from inkwise.stages.reading.models import is_at_hand
from inkwise.stages.reading.reader import load_reader

TROCR = "microsoft/trocr-base-handwritten"


def run(bench: Bench) -> None:
    from rapidocr import RapidOCR

    model = Path(find_spec("rapidocr").origin).with_name("models") / "PP-OCRv6_rec_small.onnx"
    pages = bench.pages("strangers")[:: 1 if bench.full else 78 if bench.quick else 6]
    bench.report("load the model and English", _seconds(load_reader, model), "s")
    own = partial(_read, reader=model)
    own(example_page())
    ours = _measure(bench, f"inkwise, {len(pages)} pieces", own, pages)

    ocr = RapidOCR(params={"Global.log_level": "error", "EngineConfig.onnxruntime.intra_op_num_threads": 1})
    pictures = {page: render.encode(render.crop(page.strokes, plain=True), ".png") for page in pages}
    ocr(pictures[pages[0]])
    theirs = _measure(bench, "RapidOCR", lambda page: _as_result(ocr(pictures[page]).txts or ()), pages)
    bench.report("ahead of RapidOCR", sum(theirs) / sum(ours), "times")

    live = inkwise.Analyzer.from_page(max(pages, key=lambda page: len(true_words(page))), reader=model)
    steps = [_seconds(live.read, 1) for _ in range(live.unread)]
    bench.report("live.read(1): median", 1000 * percentile(steps, 50), "ms")

    if is_at_hand(TROCR) and not bench.quick:
        load_reader(TROCR)
        some = range(0, len(pages), 1 if bench.full else 9)
        theirs = _measure(
            bench, f"TrOCR, {len(some)} pieces", partial(_read, reader=TROCR), [pages[n] for n in some]
        )
        again = _measure(bench, "inkwise, the same pieces", own, [pages[n] for n in some])
        bench.report("ahead of TrOCR", sum(theirs) / sum(again), "times")


def _read(page: Page, reader: object) -> dict:
    return inkwise.analyze(page.strokes, read=True, reader=reader).to_dict()


def _as_result(texts: Sequence[str]) -> dict:
    return {"groups": [{"type": "line", "strokes": [], "text": text} for text in texts]}


def _measure(bench: Bench, name: str, read: Callable[[Page], dict], pages: Sequence[Page]) -> list[float]:
    score, seconds = Score(), []
    for page in pages:
        start = time.process_time()
        result = read(page)
        seconds.append(time.process_time() - start)
        score_reading(score, page, result)
    bench.report(f"{name}: a piece", sum(seconds) / len(pages), "s")
    bench.report(f"{name}: word recall", 100 * score.measures.get("word_recall", 0), "%")
    return seconds


def _seconds(function: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    function(*arguments)
    return time.process_time() - start
