"""Retakes the README's pictures: python -m benchmarks.screenshot"""

from pathlib import Path

from benchmarks.rig import Canvas, Server, chromium, reader_options

IMAGES = Path(__file__).parents[1] / "docs" / "images"

if __name__ == "__main__":
    with Server(*reader_options()) as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1200, "height": 760}, device_scale_factor=1.5)
        canvas = Canvas(page, server.url)
        canvas.show_example()
        canvas.rest()
        page.mouse.move(0, 0)
        page.screenshot(path=IMAGES / "canvas.png")
        page.set_viewport_size({"width": 1400, "height": 760})
        canvas.press("5")
        page.wait_for_selector("#markdown article p")
        canvas.press("0")
        page.screenshot(path=IMAGES / "markdown.png")
