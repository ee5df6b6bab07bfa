"""Recovers the pen's path from the outlines of Stylus Labs Write, whose vertices say where it ran."""

import numpy as np

from inkwise.ink import Points


def of_flat_pen(ring: Points) -> Points:
    """Write's flat pen runs down one side of the stroke and back up the other, vertex for vertex."""
    return ((ring + ring[::-1]) / 2)[: (len(ring) + 1) // 2]


def of_stamps(rings: list[Points]) -> Points:
    """Write's round and chisel pens stamp a closed outline for each step, whose last side is that step."""
    centres = np.array([ring.min(axis=0) + ring.max(axis=0) for ring in rings]) / 2
    steps = np.array([ring[-2] - ring[0] for ring in rings])
    return np.vstack((centres[0] - steps[0] / 2, centres + steps / 2))
