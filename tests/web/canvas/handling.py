"""Ink to draw, and ways to handle the canvas and to see what it shows."""

import json
import math

import numpy as np
import pytest

from inkwise.example import example_page

expect = pytest.importorskip("playwright.sync_api").expect

BLUE, UNANALYSED = "#1f4fd8", "#2b2f3a"
BOX = [
    (100, 200),
    (190, 202),
    (280, 200),
    (281, 260),
    (280, 320),
    (190, 318),
    (100, 320),
    (102, 260),
    (100, 200),
]
RING = [
    (520 + 60 * math.cos(step * math.pi / 10), 260 + 60 * math.sin(step * math.pi / 10)) for step in range(21)
]
LATER = [(150, 480), (200, 420), (250, 480), (150, 480)]

# Counts the messages sent, and holds them back while the test says so, as a slow or frozen service would.
WIRE = """() => {
  const send = WebSocket.prototype.send;
  window.wire = {sent: [], held: null};
  WebSocket.prototype.send = function (text) {
    wire.sent.push(JSON.parse(text).type);
    if (wire.held) wire.held.push(() => send.call(this, text));
    else send.call(this, text);
  };
  wire.hold = () => void (wire.held = []);
  wire.release = () => [wire.held, (wire.held = null)][0].forEach((deliver) => deliver());
}"""


def from_example(corner, height, type, **fields):
    """The strokes of the example's largest group of that sort, at that corner and of that height."""
    page = example_page()
    fitting = [group for group in page.groups if group["type"] == type and fields.items() <= group.items()]
    largest = max(fitting, key=lambda group: len(group["strokes"]))
    paths = [page.strokes[index].points for index in largest["strokes"]]
    points = np.concatenate(paths)
    scale = height / np.ptp(points[:, 1])
    return [((path - points.min(axis=0)) * scale + corner).tolist() for path in paths]


def zigzag(left, top, right, bottom):
    return [(left + step * (right - left) / 14, bottom if step % 2 else top) for step in range(15)]


def sparse(strokes):
    """With few enough points to draw them with the pointer."""
    return [[*points[: -1 : 1 + len(points) // 12], points[-1]] for points in strokes]


def put(canvas, *strokes, kind=None):
    """Adds strokes as one edit, without the pointer. Points are in pixels of the window."""
    box = canvas.page.locator(".pane:visible").first.bounding_box()
    canvas.evaluate(
        """sheet.edit({put: argument[0].map((points) => {
          const [x, y] = [0, 1].map((axis) => points.map((point) => camera.toPage(point)[axis]));
          return {key: `t${Math.random()}`, ink: {x, y, width: sheet.pen}, ...argument[1]};
        })})""",
        [
            [[[x - box["x"], y - box["y"]] for x, y in points] for points in strokes],
            {"said": {"kind": kind}} if kind else {},
        ],
    )
    canvas.settle()


def notes_file(path, *pages):
    path.write_text("".join(json.dumps({"strokes": strokes}) + "\n" for strokes in pages))
    return path


def colour(canvas, point, layer=0):
    """Of the most opaque pixel around a point of the window; None on bare paper. Layer 1 has the labels."""
    pixels = (
        canvas.page.locator(".pane:visible canvas")
        .nth(layer)
        .evaluate(
            """(ink, [x, y]) => {
          const {left, top} = ink.getBoundingClientRect();
          return [...ink.getContext("2d").getImageData(x - left - 2, y - top - 2, 5, 5).data];
        }""",
            list(point),
        )
    )
    *rgb, alpha = max(zip(*[iter(pixels)] * 4, strict=True), key=lambda pixel: pixel[3])
    return f"#{bytes(rgb).hex()}" if alpha else None


def written(canvas):
    """The texts that the canvas paints when it paints everything, each with its left and right edge."""
    return canvas.evaluate("""(async () => {
      const [texts, {prototype}] = [new Map(), CanvasRenderingContext2D];
      const fillText = prototype.fillText;
      prototype.fillText = function (text, x, ...rest) {
        texts.set(text, [x, x + this.measureText(text).width]);
        fillText.call(this, text, x, ...rest);
      };
      camera.moveTo(camera);
      do await new Promise(requestAnimationFrame);
      while (document.querySelector(".pane:not([hidden]) canvas[style*=transform]"));
      prototype.fillText = fillText;
      return Object.fromEntries(texts);
    })()""")


def look(canvas):
    """All that decides what is on screen."""
    return canvas.evaluate("""[
      sheet.all.map(({key}) => [key, mirror.colour(key)]),
      [...mirror.groups.values()]
        .map(({type, strokes, name, text}) => String([type, strokes, name, text])).sort(),
      [camera.x, camera.y, camera.zoom],
    ]""")


def strokes(canvas):
    return canvas.evaluate("sheet.all.map(({ink}) => ink)")


def groups(canvas, level):
    return canvas.evaluate("mirror.ofType(argument)", level)


def names(canvas):
    return sorted(str(group["name"]) for group in groups(canvas, "object"))


def place_of(canvas, group):
    """A point of the window on the group's ink."""
    point = canvas.evaluate(
        "(({x, y}) => [x[0], y[0]])(sheet.strokes.get(argument).ink)", group["strokes"][0]
    )
    return canvas.to_window([point])[0]


def until(canvas, condition):
    """Waits for an expression on the page's own state to hold."""
    canvas.evaluate(f"""(async () => {{
      for (const limit = performance.now() + 120000; !({condition}); await new Promise(requestAnimationFrame))
        if (performance.now() > limit) throw new Error("the condition never held");
    }})()""")
    canvas.settle()


def tap(canvas, point):
    canvas.page.keyboard.press("v")
    canvas.page.mouse.click(*point)
    canvas.press("p")


def rename(canvas, point, name):
    tap(canvas, point)
    canvas.page.fill("#name", name)
    canvas.press("Enter", "Escape")


def reload(canvas):
    canvas.page.reload()
    canvas.settle()


def saved(download, folder):
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def exported(canvas, choice, folder, all_pages=False):
    with canvas.page.expect_download() as download:
        canvas.click("Export")
        if all_pages:
            canvas.page.get_by_label("All pages", exact=True).check()
        canvas.click(choice)
    return saved(download, folder)
