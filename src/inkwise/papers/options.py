"""The papers' variants by name, and their parameters."""

from collections.abc import Mapping
from typing import Annotated, Literal, TypeAlias

import msgspec

from inkwise.errors import InkError

Amount: TypeAlias = Annotated[float, msgspec.Meta(ge=0, le=1e18)]
Positive: TypeAlias = Annotated[float, msgspec.Meta(gt=0, le=1e18)]
Share: TypeAlias = Annotated[float, msgspec.Meta(ge=0, le=1)]
Simplifier: TypeAlias = Literal["radial-distance", "douglas-peucker"]


class Options(msgspec.Struct, frozen=True, rename={"lambda_": "lambda"}):
    """Lengths are in pixels of a panel whose side is 1,000."""

    simplifier: Simplifier = "radial-distance"
    tolerance: Share | None = None  # of a stroke's diagonal; by default, what suits the simplifier
    pause: Amount = 500  # milliseconds
    jump: Amount | None = None  # in typical strokes; by default, what the SVM learnt with
    panel: Positive | None = None  # the panel's side in the page's units; by default, fitted to the ink
    k: Amount = 15
    lambda_: Amount = 0
    sigma: Positive = 30
    beta: Amount = 0.3
    smoothing: Annotated[float, msgspec.Meta(gt=0, le=1)] = 0.01
    threshold: Share = 0.5


SEMANTIC = ("paper", "published", "semantic", "semantic-c")  # the methods that ask a knowledge base

_EVERYWHERE = ("simplifier", "tolerance", "pause", "jump", "panel")
_SEMANTIC = {"k": 3, "lambda": 0, "beta": 16, "smoothing": 0.01, "threshold": 0.15}

PUBLISHED = {"k": 15, "beta": 0.3}  # the only values that Sun et al. give

# Each variant's own parameters. All but the published ones are tuned on the training scenes of FrISS.
METHODS: dict[str, dict[str, float]] = {
    "paper": _SEMANTIC,
    "published": {**PUBLISHED, "lambda": 10, "smoothing": 0.01, "threshold": 0.5},
    "semantic": _SEMANTIC,
    "semantic-c": {"k": 3, "lambda": 0, "beta": 8, "smoothing": 0.001},
    "proximity": {"k": 3, "lambda": 0},
    "proximity-corr": {"k": 3},
    "megis": {"k": 6},
    "ncut": {"sigma": 30},
}


def resolve(method: str, given: Mapping[str, float | str] | None = None) -> Options:
    """The method's parameters, with the given ones in their place. Raises InkError for what it cannot use."""
    if method not in METHODS:
        raise InkError(f"there is no method {method!r}; choose from default, {', '.join(METHODS)}")
    values: dict[str, float | str] = dict(METHODS[method])
    allowed = [*values, *_EVERYWHERE]
    for name, value in (given or {}).items():
        if name not in allowed:
            raise InkError(f"method {method!r} has no option {name!r}; choose from {', '.join(allowed)}")
        values[name] = value.item() if hasattr(value, "item") else value  # a NumPy number, from a sweep
        try:
            msgspec.convert({name: values[name]}, Options)
        except msgspec.ValidationError as error:
            rule = str(error).partition(" - at ")[0].replace("`", "").lower()
            rule = "choose radial-distance or douglas-peucker" if name == "simplifier" else rule
            raise InkError(f"option {name} cannot be {value!r}: {rule}") from None
    return msgspec.convert(values, Options)
