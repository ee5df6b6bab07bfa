"""Lets a user's index regroup strokes into its symbols."""

from collections.abc import Callable

from inkwise.geometry.arrays import Floats, Keys
from inkwise.graph.clustering import Part
from inkwise.stages.objects.candidates import Candidates, best_cut

CUTTING_MARGIN = 0.25  # parts of one thing often look like another, so cutting one out takes a close match
LEAD = 0.06  # a match must be this much better than those of the objects that it would undo
WORTH = 12.0  # in objects, of each stroke of a match, for each unit of margin


def steered(
    candidates: Candidates,
    scores: list[float],
    most_strokes: int,
    ranks: Keys,
    match: Callable[[list[Part]], Floats],
) -> list[Part]:
    """The best cut, once runs of consecutive strokes that match the index well have their due.

    `match` gives each part's margin and word. A match is worth more with each stroke, or a symbol would lose
    to its pieces, which each score as an object.
    """
    runs, parts, scores = list(candidates.runs), list(candidates.parts), list(scores)
    chosen = [parts[number] for number in best_cut(runs, scores)]
    short = candidates.short_runs(most_strokes)
    symbols = {part: run for run, part in short if ranks[part[-1]] - ranks[part[0]] < len(part)}
    asked = list(dict.fromkeys([*symbols, *chosen]))
    matches = dict(zip(asked, match(asked).tolist(), strict=True))
    owners = {key: part for part in chosen for key in part}
    for part, run in symbols.items():
        margin, word = matches[part]
        undone = {owners[key] for key in part} - {part}
        if margin < (CUTTING_MARGIN if sum(map(len, undone)) > len(part) else 0):
            continue
        # A lone stroke of a symbol may look just like a simpler word, such as a wire. That is no objection.
        rivals = [matches[other][0] for other in undone if len(other) > 1 or matches[other][1] == word]
        if margin > max(rivals, default=-1) + LEAD:
            runs.append(run)
            parts.append(part)
            scores.append(1 + WORTH * margin * (len(part) - 1))
    return [parts[number] for number in best_cut(runs, scores)]
