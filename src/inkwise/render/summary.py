"""A result in words."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

MOST_NAMES = 12


def contents(result: Mapping[str, Any]) -> list[str]:
    """A line each on the page's handwriting, its drawing and its objects' names, where it has them."""
    strokes = Counter(result["kinds"])
    groups = Counter(group["type"] for group in result["groups"])
    lines = []
    for kind, title, types in (
        ("text", "handwriting", ("word", "line", "block")),
        ("drawing", "drawing", ("object", "figure")),
    ):
        if strokes[kind]:
            parts = ", ".join(counted(groups[name], name) for name in types)
            lines.append(f"{title}: {counted(strokes[kind], 'stroke')} in {parts}")
    if groups["object"]:
        lines.append(f"objects: {_names([group for group in result['groups'] if group['type'] == 'object'])}")
    return lines or ["no ink"]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _names(objects: list[Mapping[str, Any]]) -> str:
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
