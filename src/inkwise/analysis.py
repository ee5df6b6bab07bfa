"""The results: an analysis of a page, its groups, and the change that one live edit makes.

`GROUP_TYPES` and the fields of `Group` are the one table that the store, ids, JSON and OpenAPI all follow.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Generic, Literal, TypeAlias, TypeVar, get_args

from inkwise.ink import Box, Kind, Page

RESULT_VERSION = 1

GroupType: TypeAlias = Literal["word", "line", "block", "object", "figure"]
Category: TypeAlias = Literal["thing", "shape", "connector", "mark"]
Role: TypeAlias = Literal["heading", "item", "formula"]
Alternatives: TypeAlias = tuple[tuple[str, float], ...]
Ref = TypeVar("Ref", int, str)

ROLES: tuple[Role, ...] = get_args(Role)
MARK_NAMES = ("underline", "ring", "brace", "strike", "scribble", "tick")
FIGURE_NAMES = ("diagram", "plot", "table", "circuit", "geometry", "chemistry", "picture")


@dataclass(frozen=True, slots=True)
class TypeRules:
    kind: Kind | None  # every stroke of this kind is in one such group; None if strokes of any kind may be
    parent: GroupType | None = None
    holds: tuple[GroupType, ...] = ()  # the smaller groups, which never straddle its border
    made_of: tuple[GroupType, ...] = ()  # those of them that are found before it
    correctable: tuple[str, ...] = ()  # the fields that the user may set


GROUP_TYPES: dict[GroupType, TypeRules] = {
    "word": TypeRules("text", parent="line"),
    "line": TypeRules("text", parent="block", holds=("word",), correctable=("role", "text", "cell")),
    "block": TypeRules("text", holds=("word", "line"), made_of=("line",)),
    "object": TypeRules("drawing", parent="figure", correctable=("name",)),
    "figure": TypeRules(
        None,
        holds=("word", "line", "object"),
        made_of=("line", "object"),
        correctable=("name", "rows", "columns"),
    ),
}


def _about(meaning: str, **facts: object) -> dict[str, object]:
    """A field's metadata. A `link` refers to other groups, and `json` is a name that differs in JSON."""
    return {"meaning": meaning, **facts}


@dataclass(frozen=True, slots=True)
class Group(Generic[Ref]):
    """Strokes that belong together. An Analysis refers to strokes and groups by index, a Change by id."""

    type: GroupType
    strokes: tuple[Ref, ...]
    box: Box = field(metadata=_about("x0, y0, x1, y1"))
    id: str | None = field(default=None, metadata=_about("Of live groups only"))
    parent: Ref | None = field(
        default=None, metadata=_about("A word's line, a line's block, an object's figure")
    )
    baseline: Box | None = field(default=None, metadata=_about("A line's, from (x0, y0) to (x1, y1)"))
    category: Category | None = field(default=None, metadata=_about("An object's"))
    name: str | None = field(default=None, metadata=_about("An object's or a figure's; null when unsure"))
    confidence: float | None = field(default=None, metadata=_about("In the best name, or in the text"))
    alternatives: Alternatives = field(default=(), metadata=_about("The best names, with probabilities"))
    geometry: Mapping[str, Any] | None = field(
        default=None, metadata=_about("Of a shape or connector; `points` traces its clean form")
    )
    from_: Ref | None = field(default=None, metadata=_about("At a connector's tail", link=True, json="from"))
    to: Ref | None = field(default=None, metadata=_about("At a connector's head", link=True))
    label_of: Ref | None = field(
        default=None, metadata=_about("The shape or connector that a block labels", link=True)
    )
    text: str | None = field(default=None, metadata=_about("Of a line or word once read; null if unreadable"))
    role: Role | None = field(default=None, metadata=_about("A line's, unless it is plain text"))
    cell: tuple[int, int] | None = field(
        default=None, metadata=_about("A line's row and column in its table, from 0")
    )
    rows: int | None = field(default=None, metadata=_about("A table's"))
    columns: int | None = field(default=None, metadata=_about("A table's"))
    targets: tuple[Ref, ...] = field(
        default=(), metadata=_about("The words, lines or objects that a mark marks", link=True)
    )
    # The reader's other guesses for a line, which search uses.
    lattice: bytes | None = field(default=None, repr=False, compare=False, metadata={"json": None})

    def to_dict(self) -> dict[str, Any]:
        """The fields that have a value, and those whose null says something: unsure, loose or unreadable."""
        always: tuple[str, ...] = ()
        if self.type == "object":
            always = ("category", "name", "confidence", "alternatives", *_ALWAYS.get(self.category, ()))
        elif self.confidence is not None:
            always = ("text",) if GROUP_TYPES[self.type].kind == "text" else ("name",)
        result = {}
        for name, key in JSON_NAMES.items():
            value = getattr(self, name)
            if (value is not None and value != ()) or name in always:
                result[key] = list(value) if isinstance(value, tuple) else value
        if self.alternatives:
            result["alternatives"] = [list(alternative) for alternative in self.alternatives]
        return result


_ALWAYS: dict[Category | None, tuple[str, ...]] = {"connector": ("from_", "to"), "mark": ("targets",)}
JSON_NAMES: dict[str, str] = {f.name: key for f in fields(Group) if (key := f.metadata.get("json", f.name))}
LINK_FIELDS = tuple(f.name for f in fields(Group) if f.metadata.get("link"))


@dataclass(frozen=True, slots=True)
class Analysis:
    """What a page holds. Text groups come in reading order, objects and figures in drawing order."""

    page: Page = field(repr=False, compare=False)
    kinds: list[Kind]
    confidence: list[float]  # in each stroke's kind
    groups: list[Group[int]]
    stroke_ids: list[str] | None = None  # live strokes only

    @property
    def words(self) -> list[Group[int]]:
        return self._of("word")

    @property
    def lines(self) -> list[Group[int]]:
        return self._of("line")

    @property
    def blocks(self) -> list[Group[int]]:
        return self._of("block")

    @property
    def objects(self) -> list[Group[int]]:
        return self._of("object")

    @property
    def figures(self) -> list[Group[int]]:
        return self._of("figure")

    def to_dict(self) -> dict[str, Any]:
        result: dict[str, Any] = {"version": RESULT_VERSION, "source": self.page.source}
        result |= {"page": self.page.number, "kinds": list(self.kinds), "confidence": list(self.confidence)}
        result["groups"] = [group.to_dict() for group in self.groups]
        if "id" in self.page.meta:
            result["id"] = self.page.meta["id"]
        if self.stroke_ids is not None:
            result["stroke_ids"] = list(self.stroke_ids)
        return result

    def _of(self, wanted: GroupType) -> list[Group[int]]:
        return [group for group in self.groups if group.type == wanted]

    def _repr_svg_(self) -> str:
        from inkwise.render import to_svg

        return to_svg(self)


@dataclass(frozen=True, slots=True)
class Change:
    """What one edit changed. Applying every change in turn mirrors the analyzer's state."""

    added: tuple[str, ...] = ()  # the new strokes' ids, in the order given
    kinds: dict[str, Kind] = field(default_factory=dict)
    confidence: dict[str, float] = field(default_factory=dict)  # for the strokes in `kinds`
    groups: dict[str, Group[str]] = field(default_factory=dict)  # new or changed, whole
    removed_strokes: tuple[str, ...] = ()
    removed_groups: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {
            "added": list(self.added),
            "kinds": dict(self.kinds),
            "confidence": dict(self.confidence),
            "groups": {group_id: group.to_dict() for group_id, group in self.groups.items()},
            "removed_strokes": list(self.removed_strokes),
            "removed_groups": list(self.removed_groups),
        }
