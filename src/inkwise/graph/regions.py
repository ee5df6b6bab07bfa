"""How much an edit regroups: every group that it reaches, but of a large one only the near end."""

from collections.abc import Callable, Set

from inkwise.graph.clustering import Part
from inkwise.graph.neighbours import NeighbourGraph

LARGE = 300  # strokes; a group of more would take over a frame to redo


def thinned(part: Part) -> Part:
    """The part, or an even sample that stands for it if it is large."""
    return part[:: (len(part) - 1) // LARGE + 1]


def regroup(
    seeds: set[int],
    loosened: set[int],
    graph: NeighbourGraph,
    holding: Callable[[set[int]], list[Part]],
    find: Callable[[set[int]], list[Part]],
    close: Callable[[set[int]], set[int]] = set,
    tied: Set[int] = frozenset(),
) -> tuple[set[int], list[Part]]:
    """The strokes that were regrouped, and the parts that take the place of every part that held one.

    The `seeds` are the strokes that were edited or whose edges moved. The `loosened` ones may have been held
    together by what the edit took away: if they fall apart, or away, a large group is redone whole.
    `holding` tells the groups as they were, `find` groups some strokes anew, and `close` adds the rest of the
    smaller groups that strokes are in.
    """
    seeds = close(seeds)
    held = [part for part in holding(seeds) if not seeds.issuperset(part)]
    large = [set(part) for part in held if len(part) > LARGE]
    if large and not (tied and any(not tied.isdisjoint(keys) for keys in (seeds, *held))):
        beside = graph.beside(seeds)
        margin = close(set().union(*(keys.intersection(beside) for keys in large)) - seeds) - seeds
        region = seeds.union(margin, *(part for part in held if len(part) <= LARGE))
        parts = find(region)
        sides = [loosened.intersection(part) for part in parts if not margin.isdisjoint(part)]
        is_cut = any(sum(not keys.isdisjoint(side) for side in sides) > 1 for keys in large)
        if not loosened or (sides and not is_cut):
            return region, _grafted(parts, [keys - seeds for keys in large], margin)
    beyond = set().union(*held) - seeds
    region = seeds | close(beyond)
    return region, find(region)


def _grafted(parts: list[Part], rests: list[set[int]], margin: set[int]) -> list[Part]:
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
