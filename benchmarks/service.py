"""`inkwise draw`: HTTP, the WebSocket, many clients, and pen-up to recoloured ink in Chromium."""

import json
import random
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import httpx
import numpy as np

from benchmarks.harness import Bench, percentile, timed
from benchmarks.rig import CHROMIUM, Canvas, Server, chromium, reader_options
from inkwise.formats.pages import page_to_dict
from inkwise.ink import Page

ALL_CORES = True
CLIENTS, PAUSE = 20, 0.5  # seconds between one client's strokes
WORD_STROKES = 4  # after which the pen rests for long enough that reading has begun
REST_MS, STROKE_MS = (550, 1000), 150

Ink = dict[str, Any]

# From the pointer event's own time to the first task after the frame that painted the reply.
STOPWATCH = """void addEventListener("pointerup", ({timeStamp}) => {
  const expected = sheet.strokes.size;
  window.lap = new Promise((resolve) => {
    const afterPaint = () => scheduler.postTask(() => resolve(performance.now() - timeStamp));
    window.onAnalysed = () => mirror.kinds.size === expected && requestAnimationFrame(afterPaint);
  });
}, void analysed.on(() => window.onAnalysed?.()))"""


def run(bench: Bench) -> None:
    size, drawn, each = (200, 10, 3) if bench.quick else (2000, 100, 20)
    strokes = page_to_dict(Page(bench.canvas(5 * size)))["strokes"]
    page, more = strokes[:size], strokes[size : size + drawn]
    with (
        Server(*reader_options()) as server,
        httpx.Client(base_url=server.url, timeout=None, trust_env=False) as http,
    ):

        def post(body: bytes) -> None:
            http.post("/analyze", content=body).raise_for_status()

        small, large, huge = (json.dumps({"strokes": strokes[:n]}).encode() for n in (50, size, 5 * size))
        post(small)
        bench.report(
            "POST /analyze, 50 strokes", 1000 * percentile([timed(post, small) for _ in range(9)], 50), "ms"
        )
        bench.report(f"POST /analyze, {size:,} strokes", 1000 * timed(post, large), "ms")
        with server.connect() as socket:
            bench.report(f"WebSocket, loading {size:,} strokes", _add(socket, page), "ms")
            _report(bench, f"WebSocket, a stroke on {size:,}", [_add(socket, [ink]) for ink in more])
        with server.connect() as pen, server.connect() as other, ThreadPoolExecutor() as pool:
            _add(pen, page)
            loads = [pool.submit(post, huge), pool.submit(_add, other, strokes)]
            times = [_add(pen, [ink]) for ink in more if not all(load.done() for load in loads)]
            _report(bench, f"  while two others send {5 * size:,} each", times)
            for load in loads:
                load.result()
        _crowd(bench, server, strokes, each)
        if CHROMIUM:
            _pen_up(bench, server, page, more)
        else:
            print("  pen-up to recoloured ink: not measured, for want of chromium on PATH")


def _report(bench: Bench, what: str, times: Sequence[float], target: str = "") -> None:
    bench.report(f"{what}, median", percentile(times, 50), "ms")
    bench.report(f"{what}, 95th percentile", percentile(times, 95), "ms", target)


def _ask(socket: Any, **message: object) -> dict[str, Any]:
    socket.send(json.dumps(message))
    reply = json.loads(socket.recv())
    if reply["type"] == "error":
        raise RuntimeError(reply["message"])
    return reply


def _add(socket: Any, strokes: list[Ink]) -> float:
    return 1000 * timed(_ask, socket, type="edit", add=strokes)


def _crowd(bench: Bench, server: Server, strokes: list[Ink], each: int) -> None:
    def client(number: int) -> tuple[list[float], int]:
        times = []
        with server.connect() as socket:
            _ask(socket, type="open")
            start = time.monotonic() + PAUSE * number / CLIENTS
            for step, ink in enumerate(strokes[number * each :][:each]):
                time.sleep(max(0, start + step * PAUSE - time.monotonic()))
                times.append(_add(socket, [ink]))
            return times, len(_ask(socket, type="snapshot")["kinds"])

    with ThreadPoolExecutor(CLIENTS) as pool:
        runs = [pool.submit(client, number) for number in range(CLIENTS)]
    finished = [run.result() for run in runs if not run.exception()]
    what = f"{CLIENTS} clients at {1 / PAUSE:g} strokes a second"
    _report(bench, what, [ms for times, _ in finished for ms in times])
    bench.report(f"{what}, errors", CLIENTS - len(finished), "clients", "0")
    bench.report(f"{what}, lost", CLIENTS * each - sum(kept for _, kept in finished), "strokes", "0")


def _pen_up(bench: Bench, server: Server, page: list[Ink], more: list[Ink]) -> None:
    """Writes on a page that has just been opened, so that every rest finds lines to read."""
    path = bench.scratch / "page.jsonl"
    path.write_text(json.dumps({"strokes": page}))
    times, rests = [], random.Random(0)
    with chromium() as browser:
        canvas = Canvas(browser.new_page(viewport={"width": 1280, "height": 800}), server.url)
        canvas.evaluate("prefer({scratchOut: false})")  # every stroke is to stay
        canvas.open(path)
        canvas.evaluate(STOPWATCH)
        for number, ink in enumerate(more):
            points = np.column_stack([ink["x"], ink["y"]])[:: 1 + len(ink["x"]) // 6].tolist()
            x, y = canvas.to_window(points)[0]
            if not times or not (200 < x < 1000 and 200 < y < 600):
                canvas.evaluate(
                    "camera.moveTo({x: argument[0], y: argument[1], zoom: camera.natural})", points[0]
                )
                canvas.page.wait_for_timeout(300)
            trail = canvas.to_window(points)
            if number % WORD_STROKES == 0:
                canvas.page.wait_for_timeout(rests.uniform(*REST_MS))
            if np.ptp(trail, axis=0).max() > 8:  # less could be a tap
                times.append(_stroke(canvas, trail))
        read = canvas.evaluate("mirror.ofType('line').filter((line) => 'confidence' in line).length")
    _report(bench, f"pen-up to recoloured ink on {len(page):,} strokes", times, "≤ 50")
    bench.report("  lines read meanwhile", read, "lines")


def _stroke(canvas: Canvas, trail: list[tuple[float, float]]) -> float:
    """Draws as a quick hand would, and gives the milliseconds from pen-up to the new colours."""
    mouse = canvas.page.mouse
    mouse.move(*trail[0])
    end = time.monotonic() + STROKE_MS / 1000
    mouse.down()
    for point in trail[1:]:
        mouse.move(*point)
    time.sleep(max(0, end - time.monotonic()))
    mouse.up()
    return canvas.page.evaluate("lap")
