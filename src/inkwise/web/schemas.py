"""What OpenAPI says about bodies. Workers parse and write them, so these models only describe."""

from dataclasses import MISSING, fields
from typing import Any, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, create_model

from inkwise import analysis
from inkwise.ink import Kind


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
    passed_over: str | None = Field(description="What was damaged in the file, and left out")
    pages: list[Page] = Field(description="Each with its `insets`: typed text and pictures")


def _group_model() -> Any:
    """From the fields of `analysis.Group`, with indices for its references."""
    hints = get_type_hints(analysis.Group)
    described: dict[str, Any] = {}
    for field in fields(analysis.Group):
        if key := analysis.JSON_NAMES.get(field.name):
            default: Any = ... if field.default is MISSING else field.default
            details = Field(default, alias=key, description=field.metadata.get("meaning"))
            described[field.name] = (_with_indices(hints[field.name]), details)
    return create_model("Group", __doc__=analysis.Group.__doc__, **described)


def _with_indices(hint: Any) -> Any:
    return hint[int] if getattr(hint, "__parameters__", ()) else hint


Group = _group_model()


class Result(BaseModel):
    version: int
    source: str | None
    page: int = Field(description="Counts from 1")
    kinds: list[Kind]
    confidence: list[float]
    groups: list[Group]  # type: ignore[valid-type]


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
