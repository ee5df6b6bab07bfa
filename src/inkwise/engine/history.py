"""What the last edits changed, so that undoing an erasure gives exactly the page as it was.

Analysing the same ink again would not: an edit stops spreading where the network barely moves, so a live
result depends a little on the way to it.
"""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from inkwise.analysis import GroupType
from inkwise.ink import Stroke
from inkwise.store.layers import Found, Link
from inkwise.store.page import Edit, PageState, Verdict

STEPS = 256  # an eraser may send each stroke as an edit, and all come back as one


@dataclass(frozen=True, slots=True)
class Step:
    """What one edit replaced."""

    strokes: Mapping[int, Stroke | None]  # None for one that was not there
    verdicts: Mapping[int, Verdict | None]
    groups: Mapping[
        GroupType, tuple[dict[int, Found], list[int]]
    ]  # those lost, and the first strokes of those found
    ids: Mapping[Link, str]


class History:
    def __init__(self) -> None:
        self._steps: deque[Step] = deque(maxlen=STEPS)

    def record(
        self, page: PageState, edit: Edit, strokes: Mapping[int, Stroke | None], ids: Mapping[Link, str]
    ) -> None:
        """Keeps the journals of the edit, which replaced `strokes` and groups with those `ids`."""
        groups = {type: (layer.lost, list(layer.found)) for type, layer in page.layers.items()}
        is_erasure = not edit.removed <= edit.added.keys()
        is_idle = not strokes and not any(lost or found for lost, found in groups.values())
        if edit.is_correction:
            self._steps.clear()  # no earlier result honours the corrections as they now are
        elif not is_idle and (self._steps or is_erasure):
            self._steps.append(Step(strokes, edit.verdicts_before, groups, ids))

    def take_undone(self, page: PageState, edit: Edit) -> list[Step]:
        """If the edit gives the page the ink that it had earlier, the steps since then, latest first."""
        wanted: dict[int, Stroke | None] = dict.fromkeys(edit.removed) | dict(edit.added)
        differing = {key for key, stroke in wanted.items() if not _is_same(stroke, page.strokes.get(key))}
        for count, step in enumerate(reversed(self._steps), 1):
            for key, stroke in step.strokes.items():
                is_same = _is_same(stroke, wanted.get(key, page.strokes.get(key)))
                (differing.discard if is_same else differing.add)(key)
            if not differing:
                return [self._steps.pop() for _ in range(count)]
        return []


def verdicts_before(steps: list[Step], page: PageState, edit: Edit) -> dict[int, Verdict]:
    """The earlier kinds of the strokes that the steps or the edit changed."""
    verdicts: dict[int, Verdict | None] = {
        key: (page.kinds[key], page.confidence[key]) for key in edit.removed
    }
    for step in steps:
        verdicts |= step.verdicts
    return {key: verdict for key, verdict in verdicts.items() if verdict}


def revert_groups(steps: list[Step], page: PageState) -> dict[Link, str]:
    """Takes back the current edit's groups, and then the steps'. Returns the ids that groups had before."""
    for type, layer in page.layers.items():
        layer.revert(layer.lost, layer.found)
        for step in steps:
            layer.revert(*step.groups[type])
    return {link: group_id for step in steps for link, group_id in step.ids.items()}


def _is_same(one: Stroke | None, other: Stroke | None) -> bool:
    if one is None or other is None:
        return one is other
    return one.is_shape == other.is_shape and np.array_equal(one.points, other.points)
