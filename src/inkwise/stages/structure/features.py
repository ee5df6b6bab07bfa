"""What the structure network sees: units as whole shapes, and what the stroke network says of them.

Lengths are in letters of the writing nearby, and are taken along and across a line, however it is turned.
Weights name the columns that they take, so a column may be added but never changed or taken away.
"""

import math
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from inkwise.analysis import FIGURE_NAMES, ROLES
from inkwise.geometry.arrays import Floats, Keys, Narrow, make_room
from inkwise.geometry.compiled import compiled
from inkwise.graph.features import EDGE_COLUMNS, NODE_COLUMNS, PIN_COLUMNS, Features, squashed, surroundings
from inkwise.graph.neighbours import NEIGHBOURS, NeighbourGraph
from inkwise.graph.outlines import TINY
from inkwise.ink import Points
from inkwise.stages.labels import MARKS
from inkwise.stages.structure.units import CLOUD, UnitEdit, Units

DRAFTED = ("mark", "figure", "thing", "bullet", *MARKS, *ROLES, *FIGURE_NAMES)  # logits of a stroke
LINKS = ("line", "figure", "object", "block")
SUREST = 9.0  # no logit counts for more
OWN_COLUMNS = (
    *(f"mean_{name}" for name in DRAFTED),
    *("mean_text", "least_text", "most_text", "bullet_at_left"),
    *("strokes", "letter", "length", "thickness", "slope", "upright"),
)


class Lie(IntEnum):
    """The columns for how another unit lies to this one."""

    INK_GAP = 0
    GAP_ALONG = 1
    GAP_ACROSS = 2
    MIDDLES_ALONG = 3
    MIDDLES_ACROSS = 4
    ENDS_ACROSS = 5  # between the parts of the two that face each other
    STARTS = 6
    STOPS = 7
    TOPS = 8
    BOTTOMS = 9
    LETTER_RATIO = 10
    TURN = 11
    STROKES_BETWEEN = 12


LINK_COLUMNS = (
    *(column.name.lower() for column in Lie),
    "links",
    *(f"{pooling}_{level}" for pooling in ("mean", "most") for level in LINKS),
)
X, Y, COSINE, SINE, LENGTH, THICKNESS, LETTER, FIRST, LAST = range(9)  # the columns of `frames`


class UnitFeatures:
    def __init__(self, units: Units) -> None:
        self._units = units
        self._frames: NDArray[np.float64] = np.zeros((0, LAST + 1))
        self._is_written: NDArray[np.bool_] = np.zeros(0, np.bool_)
        columns = (*NODE_COLUMNS[: -len(PIN_COLUMNS)], *OWN_COLUMNS, *PIN_COLUMNS)
        self.features = Features(columns, (*EDGE_COLUMNS, *LINK_COLUMNS), self._of)

    def update(self, edit: UnitEdit) -> None:
        """Takes the measure of new units."""
        if not edit.added:
            return
        units, keys = self._units, np.array(edit.added, np.int64)
        make_room(self, ("_frames", "_is_written"), len(units.clouds))
        members, counts = units.members(keys)
        starts, cloud = counts.cumsum() - counts, units.clouds[keys]
        middle = cloud.mean(axis=1)
        path = (cloud - middle[:, None]).view(np.complex128)[..., 0]
        spread = np.square(path).sum(axis=1)
        is_long = np.abs(spread) > 0.75 * np.square(np.abs(path)).sum(axis=1)
        direction = np.exp(0.5j * np.angle(spread) * (is_long & (counts > 3)))
        path = path * direction.conj()[:, None]
        sizes = units.strokes.graph.outlines.sizes[members]
        letters = np.square(np.add.reduceat(np.sqrt(sizes), starts) / counts) + TINY
        extent = np.ptp(path.real, axis=1), np.ptp(path.imag, axis=1)
        ends = members[starts], members[starts + counts - 1]
        self._frames[keys] = np.column_stack(
            [middle, direction.real, direction.imag, *extent, letters, *ends]
        )
        self._is_written[keys] = (np.add.reduceat(units.drafts[members], starts) > 0) & (counts > 1)

    def _of(self, graph: NeighbourGraph, keys: Keys) -> tuple[Floats, Floats]:
        units, network, frames = self._units, self._units.strokes, self._frames[keys]
        members, counts = units.members(keys)
        starts, owners = counts.cumsum() - counts, np.arange(len(keys)).repeat(counts)
        scales = self._scales(graph, keys)

        text = units.drafts[members].clip(-SUREST, SUREST)
        drafted = np.column_stack([network.rows(DRAFTED, members).clip(-SUREST, SUREST), text])
        leftmost = np.lexsort((network.graph.outlines.boxes[members, 0], owners))[starts]
        logits = [
            np.add.reduceat(drafted, starts) / counts[:, None],
            *(limit.reduceat(text, starts) for limit in (np.minimum, np.maximum)),
            drafted[leftmost, DRAFTED.index("bullet")],
        ]
        lengths = np.arcsinh(2 * frames[:, [LETTER, LENGTH, THICKNESS]] / scales[:, None]).clip(max=8)
        own = [np.column_stack(logits) / 4, np.log(counts), lengths, 3 * frames[:, SINE] * frames[:, COSINE]]

        lies = np.zeros((len(keys), NEIGHBOURS, len(Lie)), np.float32)
        _describe_lies(keys, graph.neighbours, units.clouds, self._frames, network.graph.ranks, scales, lies)
        sums = np.zeros((len(keys), NEIGHBOURS, 1 + len(LINKS)), np.float32)
        best = np.full((len(keys), NEIGHBOURS, len(LINKS)), -SUREST, np.float32)
        links = np.stack([network.edge(level, members) for level in LINKS], axis=2).clip(-SUREST, SUREST)
        _pool_links(
            owners,
            units.of.take(network.graph.neighbours[members]),
            graph.neighbours[keys],
            links,
            sums,
            best,
        )
        number = sums[..., :1]
        pooled = np.log1p(number), sums[..., 1:] / np.maximum(number, 1) / 4, best * (number > 0) / 4

        nodes, edges = surroundings(graph, keys)
        return (
            np.column_stack([nodes, *own, np.square(frames[:, SINE])]).astype(np.float32),
            np.concatenate([edges, squashed(lies), *pooled], axis=2),
        )

    def _scales(self, graph: NeighbourGraph, keys: Keys) -> NDArray[np.float64]:
        """The size of a letter near each unit; of a stroke, where there is no writing."""
        around = np.column_stack([keys, graph.neighbours[keys]])
        letters = self._frames[around, LETTER]
        weights = self._is_written[around] + 0.02
        weights[:, 0] *= 3
        scales: NDArray[np.float64] = np.square(
            (np.sqrt(letters) * weights).sum(axis=1) / weights.sum(axis=1)
        )
        return scales


@compiled
def _pool_links(
    owners: Keys, others: Narrow, neighbours: Narrow, links: Floats, sums: Floats, best: Floats
) -> None:
    """Counts and adds up the links from each unit's strokes to each of its neighbours, and keeps the best."""
    for member in range(len(owners)):
        row = owners[member]
        for link in range(NEIGHBOURS):
            for slot in range(NEIGHBOURS):
                if neighbours[row, slot] == others[member, link]:
                    sums[row, slot, 0] += 1
                    for level in range(links.shape[2]):
                        sums[row, slot, 1 + level] += links[member, link, level]
                        best[row, slot, level] = max(best[row, slot, level], links[member, link, level])
                    break


@compiled
def _describe_lies(
    keys: Keys,
    neighbours: Narrow,
    clouds: Points,
    frames: NDArray[np.float64],
    ranks: Keys,
    scales: NDArray[np.float64],
    lies: Floats,
) -> None:
    for row in range(len(keys)):
        i, scale = keys[row], scales[row] / 2
        for slot in range(NEIGHBOURS):
            j, out = neighbours[i, slot] + 0, lies[row, slot]
            if j == i:
                continue
            longer = i if frames[i, LENGTH] >= frames[j, LENGTH] else j
            cosine, sine = frames[longer, COSINE], frames[longer, SINE]
            least = math.inf
            for a in range(0, CLOUD, 2):
                for b in range(CLOUD):
                    dx, dy = clouds[j, b, 0] - clouds[i, a, 0], clouds[j, b, 1] - clouds[i, a, 1]
                    least = min(least, dx * dx + dy * dy)
            out[Lie.INK_GAP.value] = math.sqrt(least) / scale
            start_i = stop_i = top_i = bottom_i = start = stop = top = bottom = 0.0
            for side in range(2):
                one, other = (i, j) if side == 0 else (j, i)
                start_i, stop_i, top_i, bottom_i = start, stop, top, bottom
                start = top = math.inf
                stop = bottom = -math.inf
                facing = weight = 0.0
                toward = (frames[other, X] - frames[i, X]) * cosine + (frames[other, Y] - frames[i, Y]) * sine
                own = (frames[one, X] - frames[i, X]) * cosine + (frames[one, Y] - frames[i, Y]) * sine
                toward = min(max(toward, own - frames[one, LENGTH] / 2), own + frames[one, LENGTH] / 2)
                for a in range(CLOUD):
                    dx, dy = clouds[one, a, 0] - frames[i, X], clouds[one, a, 1] - frames[i, Y]
                    along, across = (dx * cosine + dy * sine) / scale, (dy * cosine - dx * sine) / scale
                    start, stop = min(start, along), max(stop, along)
                    top, bottom = min(top, across), max(bottom, across)
                    nearness = 1 / (9 + (along - toward / scale) ** 2) ** 2
                    facing, weight = facing + nearness * across, weight + nearness
                out[Lie.ENDS_ACROSS.value] += (2 * side - 1) * facing / (weight + 1e-300)
            out[Lie.GAP_ALONG.value] = max(start - stop_i, start_i - stop)
            out[Lie.GAP_ACROSS.value] = max(top - bottom_i, top_i - bottom)
            out[Lie.MIDDLES_ALONG.value] = (start + stop - start_i - stop_i) / 8
            out[Lie.MIDDLES_ACROSS.value] = (top + bottom - top_i - bottom_i) / 2
            out[Lie.STARTS.value], out[Lie.STOPS.value] = start - start_i, stop - stop_i
            out[Lie.TOPS.value], out[Lie.BOTTOMS.value] = top - top_i, bottom - bottom_i
            out[Lie.LETTER_RATIO.value] = (frames[j, LETTER] - frames[i, LETTER]) / scale
            out[Lie.TURN.value] = 6 * abs(
                frames[i, COSINE] * frames[j, SINE] - frames[i, SINE] * frames[j, COSINE]
            )
            first_i, last_i = ranks[int(frames[i, FIRST])], ranks[int(frames[i, LAST])]
            first_j, last_j = ranks[int(frames[j, FIRST])], ranks[int(frames[j, LAST])]
            between = max(first_j - last_i, first_i - last_j)
            out[Lie.STROKES_BETWEEN.value] = 8.0 * between / (abs(between) + 4.0) / 3
