"""Imports run one way, as docs/architecture.md lays out."""

import ast
import re
from pathlib import Path

import inkwise

ROOT = Path(inkwise.__file__).parent
# A part may import only from its own row and those below.
ROWS = [
    ["__main__", "__init__"],
    ["cli"],
    ["web"],
    ["training", "evaluation"],
    ["workers", "example"],
    ["search"],
    ["batch"],
    ["formats", "render"],
    ["analyzer"],
    ["engine"],
    ["papers"],
    ["stages"],
    ["knowledge", "store"],
    ["graph"],
    ["geometry", "weights"],
    ["analysis", "settings"],
    ["ink"],
    ["errors"],
]
ROW_OF = {part: number for number, row in enumerate(ROWS) for part in row}
ALLOWED = {("analysis", "render")}  # only when Jupyter asks for a picture


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_imports_run_one_way():
    upwards = set()
    for path in ROOT.rglob("*.py"):
        own = path.relative_to(ROOT).parts[0].removesuffix(".py")
        for name in imports(path):
            package, part, *_ = f"{name}.".split(".")
            if package == "inkwise":
                part = part if part in ROW_OF else "analyzer"  # a name of the public API
                if ROW_OF[part] < ROW_OF[own] and (own, part) not in ALLOWED:
                    upwards.add(f"{path.relative_to(ROOT)} imports {name}")
    assert not upwards, "\n".join(sorted(upwards))


def test_the_architecture_shows_every_folder():
    text = (Path(__file__).parents[2] / "docs" / "architecture.md").read_text(encoding="utf-8")
    folders = {path.parent.name for path in ROOT.glob("*/__init__.py")}
    assert folders <= set(re.findall(r"`(\w+)/", text))
