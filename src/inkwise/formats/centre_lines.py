"""Recovers the pen's path from ink that was saved as a filled outline."""

from statistics import median

import numpy as np

from inkwise.geometry.polylines import arc_lengths
from inkwise.ink import Points


def of_flat_pen(ring: Points) -> Points:
    """Write's flat pen runs down one side of the stroke and back up the other, vertex for vertex."""
    return ((ring + ring[::-1]) / 2)[: (len(ring) + 1) // 2]


def of_stamps(rings: list[Points]) -> Points:
    """Write's round and chisel pens stamp a closed outline for each step, whose last side is that step."""
    centres = np.array([ring.min(axis=0) + ring.max(axis=0) for ring in rings]) / 2
    steps = np.array([ring[-2] - ring[0] for ring in rings])
    return np.vstack((centres[0] - steps[0] / 2, centres + steps / 2))


def of_outlines(rings: list[Points]) -> list[tuple[Points, float]]:
    """Lines and their widths from any app's outlines. Touching pieces join. A lone blob gives none."""
    folded = [_fold(ring) for ring in rings]
    width = median(width for _, width in folded)
    is_stubby = [arc_lengths(line)[-1] < 2 * own for line, own in folded]
    if is_stubby == [True]:
        return []
    chains: list[list[Points]] = []
    for index, (line, own) in enumerate(folded):
        if is_stubby[index]:  # it may as well have folded crosswise
            line = line.mean(axis=0, keepdims=True)
        if not index or np.hypot(*(rings[index - 1] - rings[index][0]).T).min() > max(own, width):
            chains.append([line])
            continue
        last = chains[-1][-1]
        gaps = np.linalg.norm(last[[-1, 0], None] - line[[0, -1]], axis=2)[: 1 + (len(chains[-1]) == 1)]
        turn_last, turn_this = np.unravel_index(gaps.argmin(), gaps.shape)
        chains[-1][-1:] = [last[::-1] if turn_last else last, line[::-1] if turn_this else line]
    return [(np.vstack(chain), width) for chain in chains]


def _fold(ring: Points) -> tuple[Points, float]:
    """Folds an outline in two where its halves match best, and averages them."""
    count = 2 * min(max(len(ring), 12), 1000)
    points = _in_step(np.vstack((ring, ring[:1])), count)
    # The halves are closest where the outline's circular convolution with itself peaks.
    spectrum = np.fft.rfft(points - points.mean(axis=0), axis=0)
    tip = int(np.fft.irfft((spectrum**2).sum(axis=1)).argmax()) // 2
    tip += count // 2 * (tip > count // 4)  # the end nearer to where the outline starts
    steps = np.arange(count // 2 + 1)
    side, other = points[(tip + steps) % count], points[(tip - steps) % count]
    # Where the width varies one side still outruns the other, so a point looks about for its partner.
    window = np.minimum(np.maximum(steps[:, None] + np.arange(-6, 7), 0), steps[-1])
    distances = np.sqrt((other[:, 0][window] - side[:, :1]) ** 2 + (other[:, 1][window] - side[:, 1:]) ** 2)
    middle = (side + other[window[steps, distances.argmin(axis=1)]]) / 2
    return middle, median(distances.min(axis=1).tolist())


def _in_step(closed: Points, count: int) -> Points:
    """Points round an outline, evenly spaced as the pen went: a bend is longer on its outside."""
    closed = closed[np.append(True, (closed[1:] != closed[:-1]).any(axis=1))]
    progress = arc_lengths(closed)
    if progress[-1] > 0:
        (x, y), (dx, dy) = (closed[:-1] - closed[0]).T, (closed[1:] - closed[:-1]).T
        half_width = (x @ dy - y @ dx) / 2 / progress[-1]  # signed, as the area is
        heading = np.unwrap(np.arctan2(dy, dx))
        progress[1:] -= half_width * (heading - heading[0])
    progress = np.maximum.accumulate(progress)
    wanted = np.arange(count) * (progress[-1] / count)
    return np.column_stack([np.interp(wanted, progress, values) for values in closed.T])
