"""Connectionist temporal classification: how probable a text is, given a model's frames, and where it lies.

Frames are rows of probabilities whose column 0 is the blank. A text is its columns, called labels.
"""

import numpy as np
from numpy.typing import NDArray

from inkwise.geometry.compiled import compiled

Matrix = NDArray[np.float64]
Labels = NDArray[np.int64]


def align(frames: Matrix, labels: Labels) -> Labels:
    """The likeliest path for the text. State 2n + 1 is label n, and even states are the blanks between."""
    scores = np.full((len(frames) + 1, 2 * len(labels) + 1), -np.inf)
    states = np.zeros(len(frames), np.int64)
    columns = np.zeros(scores.shape[1], np.int64)
    columns[1::2] = labels
    _viterbi(np.log(frames + 1e-30), columns, scores, np.zeros(scores.shape, np.int8), states)
    return states


@compiled
def extend(frames: Matrix, labels: Labels, entries: Matrix, on_label: Matrix, on_blank: Matrix) -> None:
    """The forward recursion, for prefixes that each grow by one label.

    Column t of `entries` is the probability that the old prefix lets the label start after t frames. The
    results are those of the new prefix after t frames, ending on its label and on a blank.
    """
    for n in range(len(labels)):
        for t in range(len(frames)):
            on_label[n, t + 1] = (on_label[n, t] + entries[n, t]) * frames[t, labels[n]]
            on_blank[n, t + 1] = (on_blank[n, t] + on_label[n, t]) * frames[t, 0]


@compiled
def _viterbi(logs: Matrix, columns: Labels, scores: Matrix, steps: NDArray[np.int8], states: Labels) -> None:
    scores[0, 0] = 0
    for t in range(len(logs)):
        for state in range(len(columns)):
            step = 0
            if state >= 1 and scores[t, state - 1] > scores[t, state]:
                step = 1
            may_skip = state >= 2 and columns[state] != columns[state - 2]
            if may_skip and scores[t, state - 2] > scores[t, state - step]:
                step = 2
            scores[t + 1, state] = scores[t, state - step] + logs[t, columns[state]]
            steps[t + 1, state] = step
    state = len(columns) - 1
    if state and scores[-1, state - 1] > scores[-1, state]:
        state -= 1
    for t in range(len(logs) - 1, -1, -1):
        states[t] = state
        state -= steps[t + 1, state]
