"""The search for each method's best parameters, on training scenes."""

from dataclasses import replace
from functools import reduce

from inkwise.evaluation.experiments.lab import Lab, Line, Trials
from inkwise.papers.options import METHODS

LADDERS: dict[str, tuple[float, ...]] = {
    "k": (0.5, 1, 2, 3, 4, 6, 10, 15, 25, 40, 60, 100),
    "lambda": (0, 3, 10, 30, 100, 300),
    "sigma": (3, 5, 10, 15, 20, 30, 50, 80, 120, 200, 300),
    "beta": (0.1, 0.3, 2, 4, 8, 16, 32),
    "smoothing": (0.001, 0.01, 0.3, 0.7),
    "threshold": (0.15, 0.3, 0.45, 0.6, 0.75, 0.9),
}
START = {"k": 10, "lambda": 0, "sigma": 30, "beta": 4, "smoothing": 0.01, "threshold": 0.45}


def tuned(lab: Lab, line: Line, trials: Trials) -> Line:
    """Climbs each parameter's ladder in turn, looking two rungs either way, until no step gains accuracy."""

    def climb(start: Line, name: str) -> Line:
        rung = LADDERS[name].index(start.options[name])
        values = LADDERS[name][max(rung - 2, 0) : rung + 3]
        near = [replace(start, options={**start.options, name: value}) for value in values]
        best = max([start, *near], key=lambda tried: lab.exact_objects(tried, trials))
        return start if best is start else climb(best, name)

    best = replace(line, options={name: START[name] for name in METHODS[line.method]})
    while (better := reduce(climb, best.options, best)) is not best:
        best = better
    return best


def spelled(line: Line) -> str:
    return ", ".join(f"{name} {value:g}" for name, value in line.options.items())
