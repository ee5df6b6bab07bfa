"""The results: an analysis of a page, its groups, and the change that one live edit makes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeAlias, TypeVar

from inkwise.ink import Box, Kind, Page

RESULT_VERSION = 1

GroupType: TypeAlias = Literal["word", "line", "block", "object", "figure"]
Category: TypeAlias = Literal["thing", "shape", "connector", "mark"]
Role: TypeAlias = Literal["heading", "item", "formula"]
Alternatives: TypeAlias = tuple[tuple[str, float], ...]
Ref = TypeVar("Ref", int, str)


@dataclass(frozen=True, slots=True)
class Group(Generic[Ref]):
    """Strokes that belong together. An Analysis refers to strokes and groups by index, a Change by id."""

    type: GroupType
    strokes: tuple[Ref, ...]
    box: Box
    id: str | None = None  # live groups only
    parent: Ref | None = None  # a word's line, a line's block, an object's figure
    baseline: Box | None = None  # a line's, from (x0, y0) to (x1, y1)
    category: Category | None = None
    name: str | None = None  # None when unsure
    confidence: float | None = None  # of the best alternative
    alternatives: Alternatives = ()
    geometry: Mapping[str, Any] | None = None  # of a shape or connector; `points` traces its clean form
    from_: Ref | None = None
    to: Ref | None = None
    label_of: Ref | None = None  # the shape or connector that a block labels
    text: str | None = None  # of a line or word, once read
    role: Role | None = None  # a line's; None for plain text
    cell: tuple[int, int] | None = None  # a line's row and column in its table, from 0
    rows: int | None = None  # a table's
    columns: int | None = None
    targets: tuple[Ref, ...] = ()  # the words, lines or objects that a mark marks

    def to_dict(self) -> dict[str, Any]:
        fields: dict[str, Any] = {"id": self.id, "type": self.type, "strokes": list(self.strokes)}
        fields |= {"box": list(self.box), "parent": self.parent, "label_of": self.label_of}
        fields["baseline"] = self.baseline and list(self.baseline)
        fields["geometry"] = self.geometry
        fields = {key: value for key, value in fields.items() if value is not None}
        if self.type == "object":
            fields |= {"category": self.category, "name": self.name, "confidence": self.confidence}
            fields["alternatives"] = [list(alternative) for alternative in self.alternatives]
        if self.category == "connector":
            fields |= {"from": self.from_, "to": self.to}
        return fields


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
