"""Our nested groups in an SVG."""

from dataclasses import replace

from inkwise.analysis import Analysis, Group
from inkwise.formats import markup
from inkwise.formats.markup import Element
from inkwise.formats.nesting import GROUP_LABELS, LEVELS, MARK, Member, Node, group_labels, nest, shared_path
from inkwise.formats.stacking import Item
from inkwise.formats.svg.marks import DRAWN
from inkwise.formats.svg.styles import Rules

GROUP_TYPE = f"data-{MARK}"

_LABELS = {GROUP_TYPE, markup.RANKS, "class", *(f"data-{name}" for name in GROUP_LABELS)}
_SAID_OF_PARENT = ("title", "desc", "metadata", "set", "animate", "animateTransform", "animateMotion")


def ungroup(page: Element, rules: Rules) -> None:
    """Takes out the groups of an earlier run, but not those that the user has since added to or styled."""
    for group in page.findall(f".//*[@{GROUP_TYPE}]"):
        group.attrib.pop(markup.RANKS, "")
        is_bare = set(group.attrib) <= _LABELS and group.get("class") == f"{MARK}-{group.get(GROUP_TYPE)}"
        if is_bare and group not in rules and not any(markup.local_name(c) in _SAID_OF_PARENT for c in group):
            for child in list(group):
                group.addprevious(child)
            markup.remove(group)


def regroup(
    page: Element, ink: dict[Element, Member], items: dict[Element, Item], analysis: Analysis
) -> None:
    """Gathers the ink into its groups. Elements stay under their parents, which may style or move them."""
    stands_for = {kept: _kept_path(kept, ink, analysis) for kept in page.iterfind(f".//*[@{GROUP_TYPE}]")}

    def item(element: Element, depth: int) -> Item:
        own = items.get(element) or Item.holding(element, filter(None, map(items.get, element.iter())))
        path = own.path
        if element in stands_for:
            path = tuple(n for n in stands_for[element] if analysis.groups[n].type != element.get(GROUP_TYPE))
        return replace(own, path=path[depth:])

    def attach(parent: Element, child: Node | Item) -> None:
        if isinstance(child, Item):
            parent.append(child.element)
            return
        group = analysis.groups[child.key]
        element = markup.add(parent, "g", "\n", **{GROUP_TYPE: group.type, "class": f"{MARK}-{group.type}"})
        _label(element, group)
        for grandchild in child.children:
            attach(element, grandchild)

    for parent in dict.fromkeys(element.getparent() for element in (*ink, *stands_for)):
        if parent is not None:
            path = stands_for.get(parent, ())
            if path and analysis.groups[path[-1]].type == parent.get(GROUP_TYPE):
                _label(parent, analysis.groups[path[-1]])
            for child in nest([item(element, len(path)) for element in parent]):
                attach(parent, child)
    for group in page.iterfind(f".//*[@{GROUP_TYPE}]"):
        if (parent := group.getparent()) is not None and GROUP_TYPE not in parent.attrib:
            markup.note_ranks(group, [ink[e].rank if e in ink else -1 for e in group.iter(*DRAWN)])


def _kept_path(kept: Element, ink: dict[Element, Member], analysis: Analysis) -> tuple[int, ...]:
    """The groups that hold all the ink of a group that the user added to, down to its own level."""
    level = kept.get(GROUP_TYPE, "")
    levels = LEVELS[: LEVELS.index(level) + 1] if level in LEVELS else ()
    path = shared_path([ink[element].path for element in kept.iter() if element in ink])
    return tuple(index for index in path if analysis.groups[index].type in levels)


def _label(element: Element, group: Group[int]) -> None:
    for name, value in group_labels(group).items():
        element.set(f"data-{name}", element.get(f"data-{name}") or markup.clean(value))
