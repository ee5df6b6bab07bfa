"""Finding drawings by name."""

from collections.abc import Iterable
from difflib import get_close_matches

from inkwise.analysis import Analysis, Group
from inkwise.errors import InkError
from inkwise.knowledge.aliases import canonical


def matches(analysis: Analysis, name: str, least: float) -> list[tuple[Group[int], float]]:
    """The objects that have that name with at least that probability, each with the probability."""
    return [
        (group, probability)
        for group in analysis.objects
        for alternative, probability in group.alternatives
        if probability >= least and canonical(alternative) == canonical(name)
    ]


def known_name(word: str, names: Iterable[str]) -> str:
    """The name that a word stands for, in any case or alias. Raises an InkError that lists the nearest."""
    by_key = {name.casefold(): name for name in names}
    key = canonical(word).casefold()
    if key in by_key:
        return by_key[key]
    related = [other for other in by_key if set(key.split()) & set(other.split())]
    alike = get_close_matches(key, by_key, 5) or get_close_matches(key, by_key, 3, cutoff=0)
    nearest = [by_key[other] for other in dict.fromkeys(related[:3] + alike)]
    raise InkError(f"{word!r} is not a known name; the nearest are {', '.join(nearest[:5])}")
