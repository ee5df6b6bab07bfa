"""Clean shapes in the user's own Xournal++ file. They are strokes, as those of the app's shape tools are."""

from collections.abc import Sequence
from functools import partial

from inkwise.formats import markup
from inkwise.formats.diagrams.cleaning import Job
from inkwise.formats.markup import Element
from inkwise.formats.source import Source
from inkwise.formats.values import spell
from inkwise.formats.xournal import reader as xournal
from inkwise.formats.xournal.writer import saved
from inkwise.ink import Stroke

_LOOKS = ("tool", "style", "fill")


def tidy(source: Source, job: Job) -> bytes:
    for number, page in enumerate(source.parsed(xournal.root_of).iterfind("page")):
        elements, ranks = page.findall("layer/stroke"), markup.noted_ranks(page, "stroke")
        for form in job.take(number, partial(_may_go, elements)):
            for stroke, clean in form.replacements:
                element = elements[stroke.element]
                if clean is None:
                    markup.remove(element)
                    continue
                element[:], element.text = [], spell(clean.points.round(4))
                element.attrib.pop("pressures", "")
                element.attrib.update({"width": f"{clean.width or 1:.4g}", xournal.SHAPE: "true"})
        markup.keep_ranks(page, ranks, "stroke")
    return saved(source, job.folder)


def _may_go(elements: Sequence[Element], ink: Sequence[Stroke]) -> bool:
    own = {elements[stroke.element] for stroke in ink}
    styles = {(element.getparent(), *map(element.get, _LOOKS)) for element in own}
    return len(own) == len(ink) and len(styles) == 1
