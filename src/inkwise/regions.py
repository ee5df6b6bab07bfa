"""How much an edit regroups: every group that it reaches, but of a large one only the near end."""

from collections.abc import Callable, Collection, Set

from inkwise.geometry.clustering import Part, distinct
from inkwise.geometry.neighbours import NeighbourGraph

LARGE = 300  # strokes; a group of more would take over a frame to redo


def thinned(part: Part) -> Part:
    """The part, or an even sample that stands for it if it is large."""
    return part[:: (len(part) - 1) // LARGE + 1]


def regroup(
    seeds: set[int],
    loosened: set[int],
    graph: NeighbourGraph,
    part_of: Callable[[int], Part | None],
    find: Callable[[set[int]], list[Part]],
    close: Callable[[set[int]], set[int]] = set,
    tied: Set[int] = frozenset(),
) -> tuple[set[int], list[Part]]:
    """The strokes that were regrouped, and the parts that take the place of every part that held one.

    The `seeds` are the strokes that were edited or whose edges moved. The `loosened` ones may have been held
    together by what the edit took away: if they fall apart, a large group is redone whole after all.
    `part_of` tells the groups as they were, `find` groups some strokes anew, and `close` adds the rest of the
    smaller groups that strokes are in.
    """
    seeds = close(seeds)
    held = distinct(map(part_of, seeds))
    large = {part[0]: part for part in held if len(part) > LARGE}
    if large and not (tied and any(not tied.isdisjoint(keys) for keys in (seeds, *held))):
        near = seeds.union(close(_members(graph.beside(seeds), large, part_of).keys() - seeds))
        hosts = _members(near, large, part_of)
        region = near.union(*(part for part in held if part[0] not in large))
        parts = find(region)
        margin = hosts.keys() - seeds
        sides = [
            {hosts.get(key) for key in loosened.intersection(part)}
            for part in parts
            if not margin.isdisjoint(part)
        ]
        if all(sum(first in side for side in sides) < 2 for first in large):
            return region, _grafted(parts, large, {key: hosts[key] for key in margin}, seeds)
    region = close(seeds.union(*held))
    return region, find(region)


def _members(
    keys: Collection[int], large: dict[int, Part], part_of: Callable[[int], Part | None]
) -> dict[int, int]:
    """Those of the keys that are in a large part, each with its part's first key."""
    return {key: part[0] for key in keys if (part := part_of(key)) and part[0] in large}


def _grafted(
    parts: list[Part], large: dict[int, Part], margin: dict[int, int], seeds: set[int]
) -> list[Part]:
    """The parts, each joined to what is left of the large ones whose margin it reaches."""
    grown = {first: set(part) - seeds for first, part in large.items()}
    free = []
    for part in parts:
        if reached := {
            id(grown[first]): grown[first] for first in map(margin.__getitem__, margin.keys() & part)
        }:
            joined, *others = reached.values()
            joined.update(part, *others)
            grown |= {first: joined for first, keys in grown.items() if id(keys) in reached}
        else:
            free.append(part)
    return free + [
        tuple(sorted(keys)) for keys in {id(keys): keys for keys in grown.values() if keys}.values()
    ]
