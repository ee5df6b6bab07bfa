"""What SVG's `use` elements show, as ordinary elements."""

from copy import deepcopy
from functools import cached_property

from lxml import etree

from inkwise.errors import InkError
from inkwise.formats import markup
from inkwise.formats.faults import MAX_BYTES, MAX_STROKES, check_limit
from inkwise.formats.markup import Element
from inkwise.formats.svg.paths import length
from inkwise.formats.svg.styles import Rules

LINES = ("path", "polyline", "line", "polygon", "rect", "circle", "ellipse")


class Clones:
    """Copies count against the limits, since a few nested `use` elements can stand for billions."""

    def __init__(self, root: Element, rules: Rules) -> None:
        self._root, self._rules = root, rules
        self._sizes: dict[Element, tuple[int, int] | None] = {}
        self._copied: set[Element] = set()  # `use` elements in copies, which were counted with those
        self._elements = self._bytes = 0

    def target(self, use: Element) -> Element | None:
        """What `use` shows, if that is in this file and has lines."""
        target = self._by_link.get(link(use))
        return None if target is None or self._size(target) == (0, 0) else target

    def group(self, use: Element, target: Element) -> Element:
        """A new group that shows the same as `use`."""
        if use not in self._copied:
            elements, size = self._size(target)
            self._elements, self._bytes = self._elements + elements, self._bytes + size
            check_limit(self._elements, MAX_STROKES, "elements that `use` repeats")
            check_limit(self._bytes, MAX_BYTES, "bytes a file, unpacked")
        group, copy = deepcopy(use), deepcopy(target)
        own = {name: str(group.attrib.pop(name)) for name in use.attrib if _is_placing(name)}
        x, y = length(own.get("x")), length(own.get("y"))
        group.tag = etree.QName(etree.QName(use).namespace, "g").text
        group.set("transform", f"{use.get('transform', '')} translate({x} {y})".lstrip())
        if markup.local_name(copy) in ("symbol", "svg"):
            copy.tag = etree.QName(etree.QName(use).namespace, "svg").text
            copy.attrib.update({name: own[name] for name in ("width", "height") if name in own})
        for element, original in ((group, use), *zip(copy.iter("{*}*"), target.iter("{*}*"), strict=True)):
            if original in self._rules:  # rules match the original, where that stands
                self._rules[element] = self._rules[original]
            if element is not group:
                element.attrib.pop("id", "")
        self._copied.update(copy.iter("{*}use"))
        group.append(copy)
        return group

    @cached_property
    def _by_link(self) -> dict[str | None, Element]:
        return {f"#{element.get('id')}": element for element in reversed(self._root.findall(".//*[@id]"))}

    def _size(self, target: Element) -> tuple[int, int]:
        """The elements and bytes of a full copy; none if it would have no lines."""
        if target not in self._sizes:
            self._sizes[target] = None
            inner = [self._by_link.get(link(use)) for use in target.iter("{*}use")]
            sizes = [self._size(shown) for shown in inner if shown is not None]
            tags = [markup.local_name(element) for element in target.iter()]
            if any(map(any, sizes)) or not set(tags).isdisjoint(LINES):
                sizes.append((len(tags), len(etree.tostring(target))))
            self._sizes[target] = sum(count for count, _ in sizes), sum(size for _, size in sizes)
        if (known := self._sizes[target]) is None:
            raise InkError(f"line {target.sourceline}: an element shows itself through `use`")
        return known


def link(element: Element) -> str | None:
    return next((value for key, value in element.items() if key.endswith("href")), None)


def _is_placing(name: str) -> bool:
    return name in ("x", "y", "width", "height") or name.endswith("href")
