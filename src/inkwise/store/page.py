"""The page that the stages share, and the edit that they are bringing it up to date with."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from inkwise.analysis import GROUP_TYPES, GroupType
from inkwise.graph.network import GraphNetwork
from inkwise.ink import Kind, Picture, Stroke, TypedText
from inkwise.store.corrections import Corrections
from inkwise.store.layers import Found, Layer, Link

WORTH_TELLING = 0.02  # a smaller change of confidence is not kept, so clients hear of few

Verdict: TypeAlias = tuple[Kind, float]  # with the confidence in it


@dataclass(slots=True)
class Edit:
    """What became of the strokes. What became of the groups is in the journal of each layer."""

    added: Mapping[int, Stroke] = field(default_factory=dict)
    removed: set[int] = field(default_factory=set)  # a replaced stroke is both added and removed
    corrected: set[int] = field(default_factory=set)  # strokes whose corrections changed
    is_correction: bool = False  # even if only of strokes that it removes
    flipped: set[int] = field(default_factory=set)  # the added strokes, and those now of the other kind
    verdicts_before: dict[int, Verdict | None] = field(default_factory=dict)  # of strokes with a new one

    @property
    def edited(self) -> set[int]:
        """The strokes whose groups must be redone, whatever the networks say."""
        return self.flipped.union(self.removed, self.corrected)


class PageState:
    """Strokes are known by key, a number that grows in drawing order."""

    def __init__(self, network: GraphNetwork, corrections: Corrections) -> None:
        self.network, self.graph, self.outlines = network, network.graph, network.graph.outlines
        self.corrections = corrections
        self.strokes: dict[int, Stroke] = {}
        self.insets: Sequence[TypedText | Picture] = ()
        self.kinds: dict[int, Kind] = {}
        self.confidence: dict[int, float] = {}
        self.settled: dict[int, float] = {}  # the chance of text, where the user, file or method has fixed it
        self.layers: dict[GroupType, Layer] = {}
        for type in GROUP_TYPES:
            self.layers[type] = Layer(type, self.outlines, corrections, self.layers)
        self.words, self.lines, self.blocks = (self.layers[type] for type in ("word", "line", "block"))
        self.objects, self.figures = self.layers["object"], self.layers["figure"]
        self._edit = Edit()
        self._are_kinds_given = False

    def follow(self, link: Link) -> Found | None:
        return self.layers[link.type].get(link.stroke)

    def text_among(self, keys: Iterable[int]) -> set[int]:
        kinds = self.kinds
        return {key for key in keys if kinds.get(key) == "text"}

    def set_kinds(self, keys: Iterable[int], chances_of_text: Iterable[float]) -> None:
        """Strokes that are `settled` keep their kind. Any stage before the objects may call it."""
        if self._are_kinds_given:
            return
        for key, chance in zip(keys, chances_of_text, strict=True):
            chance = self.settled.get(key, chance)
            kind, confidence = kind_for(chance), round(max(chance, 1 - chance), 3)
            before = self._before(key)
            is_slight = before and before[0] == kind and abs(before[1] - confidence) < WORTH_TELLING
            if before and is_slight and key not in self._edit.corrected:
                confidence = before[1]
            self._set_verdict(key, (kind, confidence), before)

    def begin(self, edit: Edit, verdicts: Mapping[int, Verdict] | None = None) -> None:
        """Takes in an edit's strokes. With `verdicts`, those are the only kinds that it changes."""
        self._edit, self._are_kinds_given = edit, verdicts is not None
        for key in edit.removed:
            edit.verdicts_before[key] = self.kinds.pop(key), self.confidence.pop(key)
            del self.strokes[key]
        self.strokes |= edit.added
        self.outlines.trace_strokes(edit.added)
        corrections, replaced = self.corrections, edit.removed & edit.added.keys()
        edit.corrected, edit.is_correction = (
            self.strokes.keys() & corrections.touched,
            bool(corrections.touched),
        )
        for type, layer in self.layers.items():
            layer.begin(replaced.union(corrections.outdated.get(type, ())))
        corrections.touched, corrections.outdated = set(), {}
        for key, verdict in (verdicts or {}).items():
            self._set_verdict(key, verdict, self._before(key))

    def _before(self, key: int) -> Verdict | None:
        if key in self._edit.added:
            return None
        return self._edit.verdicts_before.get(key) or (self.kinds[key], self.confidence[key])

    def _set_verdict(self, key: int, verdict: Verdict, before: Verdict | None) -> None:
        edit = self._edit
        self.kinds[key], self.confidence[key] = verdict
        if verdict == before:
            edit.verdicts_before.pop(key, None)
        else:
            edit.verdicts_before.setdefault(key, before)
        if before is None or before[0] != verdict[0]:
            edit.flipped.add(key)
        else:
            edit.flipped.discard(key)


def kind_for(chance_of_text: float) -> Kind:
    return "text" if chance_of_text > 0.5 else "drawing"
