"""The HTML report: one file with nothing to fetch."""

from base64 import b64encode
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path

from inkwise.analysis import Analysis
from inkwise.formats.output import PICTURE_MARK
from inkwise.ink import TypedText
from inkwise.render.colours import paper_of
from inkwise.render.overview import OBJECT_COLOURS, OUTLINES, TEXT_COLOUR, overview
from inkwise.render.summary import contents
from inkwise.render.svg import encode_svg, escape

_LAYERS = {"handwriting": TEXT_COLOUR, "drawing": OBJECT_COLOURS[0], "names": OBJECT_COLOURS[1]}
_SHOWN = (*_LAYERS, "figures")
_LAYERS |= {f"{name}s": colour for name, (colour, _) in OUTLINES.items()}
_SWITCHES = "\n".join(
    f'<label><input type="checkbox" id="{name}" style="accent-color: {colour}"'
    f"{' checked' * (name in _SHOWN)}>{name.capitalize()}</label>"
    for name, colour in _LAYERS.items()
)
_RULES = "\n".join(f"body:has(#{name}:not(:checked)) .{name} {{ visibility: hidden }}" for name in _LAYERS)
_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
_SCRIPT_DIGEST = b64encode(sha256(_SCRIPT.encode()).digest()).decode()  # no other script may run


def page_head(title: str, header: str = "") -> str:
    """The start of an HTML file, to be followed by sections. `header` is HTML."""
    return f"""<!doctype html>
<html {PICTURE_MARK} lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'; img-src data:;
  script-src 'sha256-{_SCRIPT_DIGEST}'">
<title>{escape(title)}</title>
<style>
body {{ margin: 0; background: #f3f5f8; color: {TEXT_COLOUR}; font: 15px/1.4 system-ui, sans-serif }}
header {{ position: sticky; top: 0; z-index: 1; display: flex; flex-wrap: wrap; align-items: center;
  gap: 6px 18px; padding: 12px 24px; background: #fff; box-shadow: 0 1px 4px #0002 }}
h1 {{ margin: 0 12px 0 0; font-size: inherit }}
label {{ display: flex; gap: 4px; cursor: pointer }}
input[type=search] {{ padding: 4px 8px; font: inherit }}
section {{ max-width: 1200px; margin: 28px auto; padding: 0 24px;
  content-visibility: auto; contain-intrinsic-size: auto 900px }}
h2 {{ margin: 0; font-size: 17px; overflow-wrap: anywhere }}
p, details {{ margin: 2px 0 10px; color: #64748b }}
svg {{ max-width: 100%; height: auto; border: 1px solid #d9dee5; border-radius: 6px }}
.objects rect, .lines rect {{ pointer-events: all }}
.objects rect:hover {{ visibility: visible; fill: #1c7ed614; stroke: #1c7ed6 }}
.match rect {{ visibility: visible; fill: #ffd43b59; stroke: #f59f00 }}
li.match {{ background: #ffd43b59; color: {TEXT_COLOUR} }}
{_RULES}
</style>
<header><h1>{escape(title)}</h1>{header}</header>
"""


HEAD = page_head(
    "inkwise report",
    f'<input type="search" placeholder="Search" aria-label="Search">\n{_SWITCHES}\n<output></output>',
)
TAIL = f"<script>{_SCRIPT}</script>\n</html>\n"


def to_html(analyses: Iterable[Analysis]) -> str:
    """Every page's ink, with a search box, layers to switch, and names and text on hover."""
    return HEAD + "".join(map(section, analyses)) + TAIL


def section(analysis: Analysis, name: str | None = None) -> str:
    """One page of the report, to go between HEAD and TAIL."""
    page, result = analysis.page, analysis.to_dict()
    name = name or page.source
    heading = escape(f"{name}, page {page.number}" if name else f"Page {page.number}")
    summary = "<br>".join(map(escape, contents(result)))
    typed = (inset.text for inset in page.insets if isinstance(inset, TypedText))
    rows = "".join(f"<li>{escape(line.text)}</li>" for line in analysis.lines if line.text)
    rows += "".join(f'<li class="typed">{escape(text)}</li>' for text in typed)
    transcript = f"<details><summary>Text</summary><ul>{rows}</ul></details>" if rows else ""
    picture = ""
    if page.strokes:
        picture = encode_svg(overview(page.strokes, result, outlines=True, paper=paper_of(page)))
    unread = ' class="unread"' * any(line.confidence is None for line in analysis.lines)
    return f"<section{unread}><h2>{heading}</h2><p>{summary}</p>{transcript}\n{picture}</section>\n"
