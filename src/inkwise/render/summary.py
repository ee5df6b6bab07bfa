"""A result in words."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

Fields: TypeAlias = Mapping[str, Any]  # a result or one of its groups, as JSON has it

MOST_NAMES = 12


def contents(result: Fields) -> list[str]:
    """A line each on the page's figures, marks, objects, handwriting and drawing, where it has them."""
    groups = result["groups"]
    strokes, types = Counter[str](result["kinds"]), Counter(group["type"] for group in groups)
    roles = Counter(group["role"] for group in groups if group.get("role"))
    parts = {
        "figures": _tally(figure_name(group) for group in groups if group["type"] == "figure"),
        "marks": _tally(group.get("name") or "mark" for group in groups if group.get("category") == "mark"),
        "objects": _names(notable_objects(result)),
    }
    for kind, title, names in (
        ("text", "handwriting", ("word", "line", "block")),
        ("drawing", "drawing", ("object", "figure")),
    ):
        if strokes[kind]:
            parts[title] = f"{counted(strokes[kind], 'stroke')} in "
            parts[title] += ", ".join(counted(types[name], name) for name in names)
    if roles and "handwriting" in parts:
        parts["handwriting"] += f" ({', '.join(counted(n, role) for role, n in roles.items())})"
    return [f"{title}: {part}" for title, part in parts.items() if part] or ["no ink"]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def figure_name(figure: Fields) -> str:
    name: str = figure.get("name") or "figure"
    return f"{name} of {figure['rows']} by {figure['columns']}" if figure.get("rows") else name


def notable_objects(result: Fields) -> list[Fields]:
    """The objects, marks apart, whose names tell something.

    Among handwriting, that leaves out the boxes and arrows that make up a figure, bare lines and guesses.
    """
    kinds = Counter(result.get("kinds") or ())
    groups = result.get("groups", ())
    objects = [group for group in groups if group["type"] == "object" and group.get("category") != "mark"]
    if kinds["text"] <= kinds["drawing"]:
        return objects
    in_figures = {stroke for group in groups if group["type"] == "figure" for stroke in group["strokes"]}
    return [
        group
        for group in objects
        if group.get("name") not in (None, "line")
        and (group.get("category") not in ("shape", "connector") or in_figures.isdisjoint(group["strokes"]))
    ]


def _tally(names: Iterable[str]) -> str:
    return ", ".join(f"{name} ×{n}" if n > 1 else name for name, n in Counter(names).most_common())


def _names(objects: list[Fields]) -> str:
    # Things come first: they say more about a page than its lines and boxes do.
    named = sorted(
        (group for group in objects if group["name"]),
        key=lambda group: (group["category"] != "thing", -group["confidence"]),
    )
    confidence = {group["name"]: group["confidence"] for group in named}
    counts = list(Counter(group["name"] for group in named).items())
    parts = [f"{name} ×{n}" if n > 1 else f"{name} {confidence[name]:.0%}" for name, n in counts[:MOST_NAMES]]
    rest = {"more": sum(n for _, n in counts[MOST_NAMES:]), "unnamed": len(objects) - len(named)}
    return ", ".join(parts + [f"{n} {word}" for word, n in rest.items() if n])
