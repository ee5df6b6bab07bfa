"""Retakes the README's picture: python -m benchmarks.screenshot"""

from pathlib import Path

from benchmarks.rig import Canvas, Server, chromium, reader_options

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "canvas.png"

if __name__ == "__main__":
    with Server(*reader_options()) as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1200, "height": 760}, device_scale_factor=1.5)
        canvas = Canvas(page, server.url)
        canvas.show_example()
        canvas.rest()
        page.mouse.move(0, 0)
        page.screenshot(path=PICTURE)
