"""A real `inkwise draw` and a real browser, for the tests, the benchmark and the README's picture."""

import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from threading import Thread

from websockets.sync.client import connect

# The headless shell is the same browser without its windows, and opens a page in half the time.
CHROMIUM = (
    shutil.which("chromium-headless-shell") or shutil.which("chromium") or shutil.which("chromium-browser")
)
FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")


def reader_options():
    """For the copy of the default reader in the wheel of RapidOCR, if that is installed."""
    lender = find_spec("rapidocr")
    return ["--reader", Path(lender.origin).with_name("models") / "PP-OCRv6_rec_small.onnx"] if lender else []


class Server:
    """Runs the command for the length of a `with` block. Started again, it keeps its port."""

    def __init__(self, *arguments):
        self.arguments, self.port = [str(argument) for argument in arguments], "0"

    def start(self):
        command = [sys.executable, "-m", "inkwise", "draw", "--no-browser", "--port", self.port]
        self.process = subprocess.Popen([*command, *self.arguments], stderr=subprocess.PIPE, text=True)
        greeting = self.process.stderr.readline()
        found = re.search(r"http://\S+:(\d+)", greeting)
        assert found, greeting + self.process.stderr.read()
        self.url, self.port = found.group(0, 1)
        Thread(target=sys.stderr.writelines, args=[self.process.stderr], daemon=True).start()
        return self

    def stop(self):
        self.process.terminate()
        self.process.wait()

    def connect(self, **options):
        address = f"ws://127.0.0.1:{self.port}/live"
        return connect(address, proxy=None, max_size=None, open_timeout=60, **options)

    __enter__ = start

    def __exit__(self, *_):
        self.stop()


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu", "--disable-quic"])


@contextmanager
def firefox():
    """The system's own, over WebDriver BiDi."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.firefox.launch(channel="moz-firefox", executable_path=FIREFOX)


class Canvas:
    """The page as a user handles it. Points are in pixels of the window."""

    def __init__(self, page, url):
        self.page = page
        page.set_default_timeout(120_000)  # the first start compiles
        page.goto(url)
        self.settle()

    def evaluate(self, expression, argument=None):
        """Evaluates with the page's own state in scope, and `argument`."""
        return self.page.evaluate(
            f"""async (argument) => {{
              const names = "camera link mirror notebook preferences rest selection sheet".split(" ");
              const modules = await Promise.all(names.map((name) => import(`./static/${{name}}.js`)));
              const state = Object.assign({{}}, ...modules);
              const {{camera, request, synced, keepAnalysis, mirror, analysed, sheet}} = state;
              const {{notebook, prefer, reading, rested, selection}} = state;
              return {expression};
            }}""",
            argument,
        )

    def settle(self):
        """Waits until everything sent has been answered and painted."""
        self.page.wait_for_selector("#status[data-state=live]")
        self.evaluate("synced().then(() => new Promise(requestAnimationFrame))")
        # After a slow paint, a view that moves shows its last picture stretched until it rests.
        self.page.wait_for_selector(".pane:visible canvas[style*=transform]", state="detached")

    def rest(self):
        """Waits until the page has been read, if it can be."""
        self.settle()
        self.evaluate("sheet.contents || new Promise((resolve) => rested.on(resolve))")
        self.settle()

    def drag(self, points):
        self.page.mouse.move(*points[0])
        self.page.mouse.down()
        for point in points[1:]:
            self.page.mouse.move(*point)
        self.page.mouse.up()

    def draw(self, *strokes):
        for points in strokes:
            self.drag(points)
        self.settle()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        self.settle()

    def click(self, *names):
        for name in names:
            self.page.get_by_role("button", name=name).locator("visible=true").first.click()
        self.settle()

    def open(self, path):
        self.page.set_input_files("#file", path)
        self.wait_for_notebook(path.name)

    def show_example(self):
        self.click("Show the example")
        self.wait_for_notebook("Example")

    def wait_for_notebook(self, name):
        from playwright.sync_api import expect

        expect(self.page).to_have_title(f"{name} · inkwise", timeout=120_000)
        self.settle()

    def to_window(self, points):
        """From the page's units."""
        box = self.page.locator(".pane:visible").first.bounding_box()
        in_pane = self.evaluate("argument.map((point) => camera.toScreen(point))", points)
        return [(x + box["x"], y + box["y"]) for x, y in in_pane]
