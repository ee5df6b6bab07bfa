"""The one table of names that mean the same, for naming, searching and scoring."""

ALIASES = {
    "yoga": "person",
    "stick figure": "person",
    "square": "rectangle",
    "box": "rectangle",
    "circle": "ellipse",
    "oval": "ellipse",
    "process": "rectangle",
    "decision": "diamond",
    "data": "parallelogram",
    "terminator": "ellipse",
    "connection": "ellipse",
}


def canonical(name: str) -> str:
    name = " ".join(name.split())
    return ALIASES.get(name.casefold(), name)
