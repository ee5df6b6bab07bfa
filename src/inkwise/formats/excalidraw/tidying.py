"""The app's own shapes and bound arrows in the user's own Excalidraw scene."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from zlib import crc32

from inkwise.errors import InkError
from inkwise.formats.diagrams.cleaning import End, Form, Job
from inkwise.formats.excalidraw import elements
from inkwise.formats.excalidraw import scene as excalidraw
from inkwise.formats.excalidraw.scene import Element
from inkwise.formats.excalidraw.writer import own_groups
from inkwise.formats.faults import place
from inkwise.formats.nesting import indices_after
from inkwise.formats.source import Source, encode_json
from inkwise.ink import Picture, Stroke, TypedText

_LOOKS = ("strokeColor", "backgroundColor", "fillStyle", "opacity", "frameId", "link")
_KEPT = (*_LOOKS, "groupIds", "customData", "updated", "version")
_BINDABLE = ("rectangle", "ellipse", "diamond")


def tidy(source: Source, job: Job) -> bytes:
    scene = source.parsed(excalidraw.scene_of)
    old = {n: element for n, element in enumerate(scene["elements"]) if isinstance(element, dict)}
    forms = job.take(0, lambda ink: _may_go([old[stroke.element] for stroke in ink]))
    ends = {end for form in forms for link in form.links for end in link.ends}
    holders = _own_holders(old, ends)
    new = {number: [dict(old[number])] for number in holders.values()}
    bound = {end: new[number][0] for end, number in holders.items()}
    for form in forms:
        new |= {stroke.element: [] for stroke in form.ink}
        new[form.ink[0].element] = made = _made(form, old[form.ink[0].element], form.ink[0] in ends, bound)
        if form.frame:
            bound[form.ink[0]] = made[0]
    longest = max((len(str(element.get("index"))) for element in old.values()), default=0)
    for number, made in new.items():
        for element, index in zip(made, indices_after(old[number].get("index"), longest), strict=False):
            element |= {"index": index} if index else {}
            element["version"] = (element.get("version") or 0) + 1  # or a collaborator's copy would win
            element["versionNonce"] = crc32(encode_json(element)) >> 1
    stacked = [each for n, element in enumerate(scene["elements"]) for each in new.get(n, [element])]
    return excalidraw.with_scene(source, scene | {"elements": stacked})


def _may_go(pens: Sequence[Element]) -> bool:
    """Whether they are alike, and the user has neither locked nor linked any."""
    styles = {(*map(pen.get, _LOOKS), *own_groups(pen)) for pen in pens}
    return len(styles) == 1 and not any(pen.get("locked") or pen.get("boundElements") for pen in pens)


def _own_holders(old: dict[int, Element], ends: set[End]) -> dict[End, int]:
    """Where in the scene the user's own shapes and texts are that connectors end on."""
    texts = {
        inset: number
        for number, element in old.items()
        if element.get("type") == "text" and not (element.get("isDeleted") or element.get("containerId"))
        for inset in _typed(element)
    }
    shapes = {
        end: end.element for end in ends if isinstance(end, Stroke) and old[end.element]["type"] in _BINDABLE
    }
    return {end: number for end, number in (*texts.items(), *shapes.items()) if end in ends}


def _typed(element: Element) -> Iterable[TypedText | Picture]:
    with suppress(InkError), place("a damaged element, which shows nowhere"):
        return excalidraw.insets_of(element, {})
    return []


def _made(form: Form, pen: Element, is_bound: bool, holders: dict[End, Element]) -> list[Element]:
    """The first has the pen stroke's id, so that links to it hold."""
    style = {name: pen[name] for name in _KEPT if name in pen}
    style["strokeWidth"] = 2 * (pen.get("strokeWidth") or 1)  # the app draws a pen's line wider
    if form.frame:
        return elements.shape(pen["id"], form.group.name or "", form.frame, style, is_bound)
    return [
        elements.connector(
            f"{pen['id']}-branch{number}" if number else pen["id"],
            link.path,
            link.has_heads,
            link.is_curved,
            [holders.get(end) for end in link.ends],
            style,
        )
        for number, link in enumerate(form.links)
    ]
