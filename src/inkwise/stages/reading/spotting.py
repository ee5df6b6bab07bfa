"""Lattices: the letters that a line may hold, in a few hundred bytes, and the search for a phrase in them.

A lattice is a row of slots along the line. Each has a few letters, and the cost of taking one of them or none
where the transcript has its own. So a word is found even where the transcript got it wrong.
Searching imports this, so it needs NumPy alone.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from inkwise.stages.reading.folding import fold

__all__ = ["LIKELY", "fold", "spot"]

LIKELY = 0.5  # a line with at least this probability is a hit
CHOICES = 5
SLOT = np.dtype([("skip", "u1"), ("letters", "<u2", CHOICES), ("costs", "u1", CHOICES)])
UNIT = 0.1  # nats for each step of a stored cost
UNSEEN = 12.0  # the cost of a letter that is not among a slot's, and the most that any costs
MISSING = 12.0  # of a letter that has no slot
# A phrase is as likely as not at the cost of FREE + FREE_A_LETTER for each letter over SHORT.
FREE, FREE_A_LETTER, SHORT, MOST_FREE = 1.0, 1.25, 3, 20.0
SOFTNESS = 1.5


def lattice(letters: Sequence[str], costs: NDArray[np.float64], skips: NDArray[np.float64]) -> bytes:
    """From the cost of each letter (a column) in each slot (a row), and of passing each slot by."""
    best = np.argsort(costs, axis=1)[:, :CHOICES]
    slots = np.zeros(len(costs), SLOT)
    slots["skip"] = _steps(skips)
    slots["letters"][:, : best.shape[1]] = _codes("".join(letters))[best]
    slots["costs"][:, : best.shape[1]] = _steps(np.take_along_axis(costs, best, axis=1))
    return slots.tobytes()


def certain(text: str) -> bytes:
    """The lattice of a text that is not in doubt."""
    codes = _codes(fold(text).replace(" ", ""))
    slots = np.zeros(len(codes), SLOT)
    slots["skip"], slots["letters"][:, 0] = 255, codes
    slots["costs"][:, 1:] = 255
    return slots.tobytes()


def spot(phrase: str, lattices: Sequence[bytes]) -> NDArray[np.float64]:
    """For each line, the probability that it holds the phrase, whatever its case, accents and spaces."""
    codes = _codes(fold(phrase).replace(" ", ""))
    if not len(codes) or not lattices:
        return np.zeros(len(lattices))
    free = min(FREE + FREE_A_LETTER * max(len(codes) - SHORT, 0), MOST_FREE)
    excess = (least_costs(codes, lattices) - free) / SOFTNESS
    return np.asarray(1 / (1 + np.exp(excess.clip(max=50))))


def least_costs(codes: NDArray[np.uint16], lattices: Sequence[bytes]) -> NDArray[np.float64]:
    """The cheapest way to spell the letters in each lattice, found for all lattices at once."""
    edge = np.zeros(1, SLOT).tobytes()  # a slot before each line, too dear to pass or take
    slots = np.frombuffer(edge + edge.join(lattices), SLOT)
    edges = np.cumsum([0, *(len(lattice) // SLOT.itemsize + 1 for lattice in lattices[:-1])])
    letters, costs = np.ascontiguousarray(slots["letters"]).ravel(), slots["costs"]
    skips = slots["skip"].astype(np.int64)
    unseen = np.where(costs[:, 1] == 255, 1000, round(UNSEEN / UNIT))
    missing = np.where(costs[:, 1] == 255, 1000, round(MISSING / UNIT))
    skips[slots["skip"] == 255] = skips[edges] = unseen[edges] = 1000
    missing[edges] = missing[np.minimum(edges + 1, len(slots) - 1)]
    passed = skips.cumsum()
    spent = np.zeros(len(slots), np.int64)  # on the letters so far, by the end of each slot
    for code in codes:
        taken = unseen.copy()
        rows, choices = np.divmod(np.flatnonzero(letters == code), CHOICES)
        taken[rows] = costs[rows, choices]
        taken[1:] += spent[:-1]
        np.minimum(taken, spent + missing, out=taken)
        taken -= passed
        spent = np.minimum.accumulate(taken) + passed
    return np.minimum.reduceat(spent, edges) * UNIT


def _codes(letters: str) -> NDArray[np.uint16]:
    return np.array([ord(letter) & 0xFFFF for letter in letters], np.uint16)


def _steps(costs: NDArray[np.float64]) -> NDArray[np.uint8]:
    return np.asarray((costs.clip(0, UNSEEN) / UNIT).round(), np.uint8)
