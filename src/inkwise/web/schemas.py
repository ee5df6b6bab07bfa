"""What OpenAPI says about bodies. Workers parse and write them, so these models only describe."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from inkwise.analysis import Category, GroupType
from inkwise.ink import Box, Kind


class Stroke(BaseModel):
    """One trace from pen down to pen up, in any units, with y running down."""

    x: list[float]
    y: list[float]
    t: list[float] | None = Field(None, description="Milliseconds, one a point")
    pressure: list[float] | None = Field(None, description="0 to 1, one a point")
    width: float | None = None
    colour: str | None = Field(None, description="#rrggbb")
    shape: bool = Field(False, description="Made with a shape tool, so certainly drawing")


class Page(BaseModel):
    model_config = ConfigDict(extra="allow")

    strokes: list[Stroke]


class Document(BaseModel):
    name: str
    digest: str = Field(description="The same for files with the same pages")
    pages: list[Page]


class Group(BaseModel):
    """`strokes` index the page's strokes; `parent`, `from`, `to` and `label_of` index the result's groups."""

    type: GroupType
    strokes: list[int]
    box: Box
    parent: int | None = None
    label_of: int | None = None
    baseline: Box | None = None
    category: Category | None = None
    name: str | None = Field(None, description="Null when unsure")
    confidence: float | None = None
    alternatives: list[tuple[str, float]] = []
    geometry: dict[str, Any] | None = None
    from_: int | None = Field(None, alias="from")
    to: int | None = None


class Result(BaseModel):
    version: int
    source: str | None
    page: int = Field(description="Counts from 1")
    kinds: list[Kind]
    confidence: list[float]
    groups: list[Group]


class Error(BaseModel):
    detail: str


_FILE = {"type": "string", "format": "binary"}
BODY = {
    "requestBody": {
        "required": True,
        "content": {
            "application/json": {
                "schema": {"$ref": "#/components/schemas/Page"},
                "example": {"strokes": [{"x": [0, 90, 90, 0, 0], "y": [0, 0, 60, 60, 0]}]},
            },
            "application/octet-stream": {"schema": _FILE},
            "multipart/form-data": {"schema": {"type": "object", "properties": {"file": _FILE}}},
        },
    }
}
ERRORS: dict[int | str, dict[str, Any]] = {
    403: {"model": Error, "description": "The Host or Origin is not allowed"},
    413: {"model": Error, "description": "The body is too large"},
    422: {"model": Error, "description": "The ink or a parameter cannot be used"},
    503: {"model": Error, "description": "Too many requests are waiting"},
}
