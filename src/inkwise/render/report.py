"""The HTML report: one file with no script and nothing to fetch."""

from collections.abc import Iterable

from inkwise.analysis import Analysis
from inkwise.formats.output import PICTURE_MARK
from inkwise.render.overview import OBJECT_COLOURS, OUTLINES, TEXT_COLOUR, overview
from inkwise.render.summary import contents
from inkwise.render.svg import encode_svg, escape

_SHOWN = {"handwriting": TEXT_COLOUR, "drawing": OBJECT_COLOURS[0], "names": OBJECT_COLOURS[1]}
_HIDDEN = {f"{name}s": colour for name, (colour, _) in reversed(OUTLINES.items())} | {"objects": "#868e96"}
_SWITCHES = "\n".join(
    f'<label><input type="checkbox" id="{name}" style="accent-color: {colour}"'
    f"{' checked' * (name in _SHOWN)}>{name.capitalize()}</label>"
    for name, colour in (_SHOWN | _HIDDEN).items()
)
_RULES = "\n".join(
    f"body:has(#{name}:not(:checked)) .{name} {{ visibility: hidden }}" for name in _SHOWN | _HIDDEN
)

HEAD = f"""<!doctype html>
<html {PICTURE_MARK} lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>inkwise report</title>
<style>
body {{ margin: 0; background: #f3f5f8; color: {TEXT_COLOUR}; font: 15px/1.4 system-ui, sans-serif }}
header {{ position: sticky; top: 0; z-index: 1; display: flex; flex-wrap: wrap; gap: 6px 18px;
  padding: 12px 24px; background: #fff; box-shadow: 0 1px 4px #0002 }}
h1 {{ margin: 0 12px 0 0; font-size: inherit }}
label {{ display: flex; gap: 4px; cursor: pointer }}
section {{ max-width: 1200px; margin: 28px auto; padding: 0 24px;
  content-visibility: auto; contain-intrinsic-size: auto 900px }}
h2 {{ margin: 0; font-size: 17px; overflow-wrap: anywhere }}
p {{ margin: 2px 0 10px; color: #64748b }}
svg {{ max-width: 100%; height: auto; border: 1px solid #d9dee5; border-radius: 6px }}
.objects rect {{ pointer-events: all }}
.objects rect:hover {{ visibility: visible; fill: #1c7ed614; stroke: #1c7ed6 }}
{_RULES}
</style>
<header><h1>inkwise</h1>
{_SWITCHES}
</header>
"""
TAIL = "</html>\n"


def to_html(analyses: Iterable[Analysis]) -> str:
    """Every page's ink, with layers to switch and names on hover."""
    return HEAD + "".join(map(section, analyses)) + TAIL


def section(analysis: Analysis) -> str:
    """One page of the report, to go between HEAD and TAIL."""
    page, result = analysis.page, analysis.to_dict()
    heading = f"{page.source}, page {page.number}" if page.source else f"Page {page.number}"
    picture = encode_svg(overview(page.strokes, result, outlines=True)) if page.strokes else ""
    summary = "<br>".join(map(escape, contents(result)))
    return f"<section><h2>{escape(heading)}</h2><p>{summary}</p>\n{picture}</section>\n"
