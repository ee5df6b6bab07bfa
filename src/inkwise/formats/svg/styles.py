"""CSS in SVG: the style that each element is given, and keeping it when the element moves."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any, TypeAlias

from inkwise.formats import markup
from inkwise.formats.markup import Element

Style: TypeAlias = dict[str, str]
Rules: TypeAlias = dict[Element, tuple[str, ...]]  # the bodies of those that match, weakest first

_ATTRIBUTES = re.compile("(fill|stroke)(-opacity|-width|-rule)?|opacity|color|display|visibility|font-size")
_IMPORTANT = re.compile(r"\s*!\s*important$", re.I)
_INITIAL = {  # of the properties that are not inherited
    "opacity": "1", "display": "inline", "mix-blend-mode": "normal",
    **dict.fromkeys(("transform", "filter", "mask", "clip-path", "vector-effect", "animation"), "none"),
}  # fmt: skip


def matching_rules(root: Element) -> Rules:
    """The rules of the file's style sheets, for each element that has any."""
    if not (sheets := [markup.content(style) for style in root.iter("{*}style")]):
        return {}
    import cssselect2
    import tinycss2

    matcher = cssselect2.Matcher()
    for rule in (rule for sheet in sheets for rule in _rules(tinycss2.parse_stylesheet(sheet))):
        with suppress(cssselect2.SelectorError):  # viewers pass over such a rule too
            for selector in cssselect2.compile_selector_list(rule.prelude):
                matcher.add_selector(selector, tinycss2.serialize(rule.content))
    return {
        wrapper.etree_element: bodies
        for wrapper in cssselect2.ElementWrapper.from_xml_root(root).iter_subtree()
        if (bodies := tuple(body for *_, pseudo, body in matcher.match(wrapper) if not pseudo))
    }


def own_style(element: Element, rules: Rules) -> Style:
    """What the element's attributes, its rules and its `style` say, without what it inherits."""
    style = {name: value.strip() for name, value in element.items() if _ATTRIBUTES.fullmatch(name)}
    return style | _cascade((*rules.get(element, ()), element.get("style", "")))


def keep_styles(root: Element, before: Rules) -> None:
    """Undoes inline any change in the rules that match: `svg > path`, for one, does not inside a group."""
    after = matching_rules(root)
    for element in before.keys() | after.keys():
        if before.get(element) == after.get(element):
            continue
        inline = element.get("style", "")
        old, new = (_cascade((*rules.get(element, ()), inline)) for rules in (before, after))
        weight = " !important" * any("important" in body for body in after.get(element, ()))
        undone = [
            f"{name}:{old.get(name) or element.get(name) or _INITIAL.get(name, 'inherit')}{weight}"
            for name in sorted(old | new)
            if old.get(name) != new.get(name)
        ]
        if undone:
            element.set("style", ";".join(filter(None, (inline.rstrip("; "), *undone))))


def _rules(nodes: list[Any]) -> Iterator[Any]:
    import tinycss2

    for node in nodes:
        if node.type == "qualified-rule":
            yield node
        elif node.type == "at-rule" and node.content:
            condition = node.lower_at_keyword, tinycss2.serialize(node.prelude).strip()
            if condition in (("media", "all"), ("media", "screen")):
                yield from _rules(tinycss2.parse_rule_list(node.content))


@lru_cache(maxsize=1024)
def _cascade(bodies: tuple[str, ...]) -> Style:
    normal: Style = {}
    important: Style = {}
    for declaration in re.sub(r"/\*.*?(\*/|$)", "", ";".join(bodies), flags=re.S).split(";"):
        name, _, value = map(str.strip, declaration.partition(":"))
        if value:
            plain = _IMPORTANT.sub("", value) if "!" in value else value
            (normal if plain == value else important)[name] = plain
    return normal | important
