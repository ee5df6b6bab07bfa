"""Reading and writing XML."""

import re
from typing import Any, TypeAlias

from lxml import etree

from inkwise.formats.faults import MAX_STROKE_TEXT, MAX_TAGS, check_limit

Element: TypeAlias = etree._Element

RANKS = "data-inkwise-ranks"

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_CONTROL = re.compile(rb"[\x01-\x08\x0b\x0c\x0e-\x1f]|&#x0*(1?[0-9a-fA-F]);|&#0*([12]?[0-9]|3[01]);")
_FIRST_STAND_IN, _STAND_IN = 0x10FF00, re.compile("[\U0010ff00-\U0010ff1f]")  # for private use
_HEAD = 500  # bytes, within which the root starts


class _Nothing(etree.Resolver):
    def resolve(self, system_url: str | None, public_id: str | None, context: Any, /) -> Any:
        return self.resolve_string("", context)


def parse(data: bytes) -> Element:
    """Entities declared in the file are expanded within libxml2's bounds; nothing outside it is ever read."""
    check_limit(data.count(b"<"), MAX_TAGS, "XML tags a file")
    # Research sets have ids that are numbers. Not checking ids makes libxml2 ask for any external DTD.
    parser = etree.XMLParser(
        no_network=True, resolve_entities="internal", huge_tree=True, strip_cdata=False, collect_ids=False
    )
    parser.resolvers.add(_Nothing())
    if b"<xournal" in data[:_HEAD]:
        data = _CONTROL.sub(_stand_in, data)
    return etree.fromstring(data.lstrip(b" \t\r\n"), parser)


def serialise(root: Element) -> bytes:
    data = etree.tostring(root.getroottree(), xml_declaration=True, encoding="UTF-8") + b"\n"
    return with_controls(data.decode()).encode() if root.tag == "xournal" else data


def with_controls(text: str) -> str:
    """Xournal++ saves pasted control characters, which XML forbids. `parse` puts others in their place."""
    return _STAND_IN.sub(lambda found: chr(ord(found[0]) - _FIRST_STAND_IN), text)


def _stand_in(control: re.Match[bytes]) -> bytes:
    code = int(control[1], 16) if control[1] else int(control[2]) if control[2] else control[0][0]
    return control[0] if chr(code) in "\t\n\r" else chr(_FIRST_STAND_IN + code).encode()


def local_name(element: Element) -> str:
    """The tag without its namespace; empty for a comment."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def content(element: Element) -> str:
    """An element's text, with any comments in it left out."""
    text = "".join(element.itertext()) if len(element) else element.text or ""
    check_limit(len(text), MAX_STROKE_TEXT, "characters an element")
    return text


def add(parent: Element, tag: str, /, text: str | None = None, **attributes: str) -> Element:
    """Appends a child in the parent's namespace, on a line of its own."""
    child = etree.SubElement(parent, etree.QName(etree.QName(parent).namespace, tag), attributes)
    child.text, child.tail = text and clean(text), "\n"
    return child


def clean(text: str, stand_in: str = "") -> str:
    """With `stand_in` for each character that XML cannot hold."""
    return _NOT_XML.sub(stand_in, text)


def remove(element: Element) -> None:
    if (parent := element.getparent()) is not None:
        parent.remove(element)


def note_ranks(container: Element, ranks: list[int]) -> None:
    """Notes the drawing order of the strokes in a layer or group of ours, which leaves them untouched."""
    container.set(RANKS, " ".join(map(str, ranks)))


def noted_ranks(page: Element, *tags: str) -> dict[Element, int]:
    """What `note_ranks` noted, where no stroke has come or gone since."""
    found: dict[Element, int] = {}
    for container in page.iterfind(f".//*[@{RANKS}]"):
        strokes, ranks = list(container.iter(*tags)), re.findall(r"-?\d{1,9}", container.attrib[RANKS])
        if len(strokes) == len(ranks):
            found.update(zip(strokes, map(int, ranks), strict=True))
    return found


def keep_ranks(page: Element, ranks: dict[Element, int], *tags: str) -> None:
    """Notes again what `noted_ranks` gave, once some of the strokes have gone."""
    for container in page.iterfind(f".//*[@{RANKS}]"):
        if all(stroke in ranks for stroke in container.iter(*tags)):
            note_ranks(container, [ranks[stroke] for stroke in container.iter(*tags)])
