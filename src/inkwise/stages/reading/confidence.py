"""How likely each word of a line is to be read right: a logistic regression on the ink and the language."""

import math
import re
from collections.abc import Sequence

import numpy as np

from inkwise.stages.reading.ctc import Matrix
from inkwise.stages.reading.folding import is_unspaced
from inkwise.stages.reading.lexicon import Lexicon

# One for each column of `evidence`. `python -m inkwise.training.confidence` fits them.
WEIGHTS = (2.7, 0.46, 1.24, -1.34, -0.95, -1.85, 1.06, -0.73, 0.5, 0.69, -2.22, -0.69, -0.1, 0.3)
MOST_FRAMES = 3.5  # that a letter, or the space on either side of a word, can account for


def confidences(words: Sequence[str], costs: Sequence[Matrix], lexicon: Lexicon) -> list[float]:
    """From the words in plain letters, and the cost in nats of each frame that is nearest to each."""
    if not words:
        return []
    chances = 0.5 + np.tanh(evidence(words, costs, lexicon) @ WEIGHTS / 2) / 2
    # A model may pass over ink in silence, as over all of a formula but its equals sign.
    covered = [
        min(MOST_FRAMES * (_size(word) + 2) / len(own), 1) for word, own in zip(words, costs, strict=True)
    ]
    return [float(chance * share**4) for chance, share in zip(chances, covered, strict=True)]


def evidence(words: Sequence[str], costs: Sequence[Matrix], lexicon: Lexicon) -> Matrix:
    """A row for each word. The line's own columns tell formulas, scrawl and other scripts from prose."""
    size = np.array(list(map(_size, words)))
    letters = np.array([sum(map(str.isalpha, word)) / len(word) for word in words])
    digits = np.array([sum(map(str.isdigit, word)) / len(word) for word in words])
    cost, worst = np.array([(own.sum(), own.max()) for own in costs]).T
    frames = np.array([len(own) for own in costs])
    strangeness = np.array([_strangeness(word, lexicon) for word in words])
    columns = (
        *(1, np.log(size), letters, digits, (letters > 0) & (digits > 0)),
        *(np.log1p(cost), np.log1p(cost / size), np.log1p(worst), np.log(frames / size)),
        *(np.log1p(strangeness), np.log1p(strangeness / size)),
        *(
            math.log1p(cost.sum() / size.sum()),
            math.log1p(strangeness.sum() / size.sum()),
            math.log(size.mean()),
        ),
    )
    return np.column_stack(np.broadcast_arrays(*columns))


def _size(word: str) -> int:
    return len(word) + 2 * sum(map(is_unspaced, word))


def _strangeness(word: str, lexicon: Lexicon) -> float:
    """What the language charges for it, in nats."""
    spelt = sum(math.log(lexicon.share(part)) for part in re.findall(f"[{lexicon.letters}]+", word))
    return -spelt - sum(math.log(lexicon.unspaced.get(sign, 1e-7)) / 2 for sign in filter(is_unspaced, word))
