"""How much an edit regroups: every group that it reaches, but of a large one only the near end."""

from typing import Protocol

from inkwise.graph.clustering import Part
from inkwise.graph.neighbours import NeighbourGraph

LARGE = 300  # strokes; a group of more would take over a frame to redo


def thinned(part: Part) -> Part:
    """The part, or an even sample that stands for it if it is large."""
    return part[:: (len(part) - 1) // LARGE + 1]


class Level(Protocol):
    """One type of group, as `regroup` needs to know it."""

    def parts_holding(self, strokes: set[int]) -> list[Part]:
        """The groups that held any of the strokes before the edit."""

    def whole_units(self, strokes: set[int]) -> set[int]:
        """The strokes with the rest of the smaller groups that they are in, which must stay whole."""

    def find_parts(self, region: set[int]) -> list[Part]:
        """Groups the strokes afresh."""


def regroup(
    level: Level, graph: NeighbourGraph, seeds: set[int], loosened: set[int]
) -> tuple[set[int], list[Part]]:
    """The strokes that were regrouped, and the parts that take the place of every group that held one.

    The `seeds` are the strokes that were edited or whose links changed. The `loosened` ones may have been
    held together by what the edit took away.
    """
    seeds = level.whole_units(seeds)
    reached = [part for part in level.parts_holding(seeds) if not seeds.issuperset(part)]
    is_large = any(len(part) > LARGE for part in reached)
    if is_large and (result := _regroup_near_end(level, graph, seeds, loosened, reached)):
        return result
    region = seeds | level.whole_units(set().union(*reached) - seeds)
    return region, level.find_parts(region)


def _regroup_near_end(
    level: Level, graph: NeighbourGraph, seeds: set[int], loosened: set[int], reached: list[Part]
) -> tuple[set[int], list[Part]] | None:
    """Regroups only a margin of each large group. None if the edit may have cut one, or erased its end."""
    large = [set(part) for part in reached if len(part) > LARGE]
    small = [part for part in reached if len(part) <= LARGE]
    beside = graph.beside(seeds)
    margin = set().union(*(group.intersection(beside) for group in large))
    margin = level.whole_units(margin - seeds) - seeds
    region = seeds.union(margin, *small)
    parts = level.find_parts(region)
    if loosened:
        sides = [loosened.intersection(part) for part in parts if not margin.isdisjoint(part)]
        is_cut = any(sum(not group.isdisjoint(side) for side in sides) > 1 for group in large)
        if is_cut or not sides:
            return None
    return region, _joined_to_rests(parts, [group - seeds for group in large], margin)


def _joined_to_rests(parts: list[Part], rests: list[set[int]], margin: set[int]) -> list[Part]:
    """The parts, each joined to those rests of large groups that it shares some of the margin with."""
    free = []
    for part in parts:
        shared = margin.intersection(part)
        if reached := [rest for rest in rests if not rest.isdisjoint(shared)]:
            reached[0].update(part, *reached[1:])
            for rest in reached[1:]:
                rest.clear()
        else:
            free.append(part)
    return free + [tuple(sorted(rest)) for rest in rests if rest]
