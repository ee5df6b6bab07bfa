"""The search for each method's best parameters, on training scenes."""

from collections.abc import Callable, Mapping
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
    "pause": (100, 200, 350, 500, 750, 1000, 1500),
    "jump": (0.5, 0.75, 1, 1.25, 1.5, 2, 2.5, 3, 4),
}
START = {"k": 10, "lambda": 0, "sigma": 30, "beta": 4, "smoothing": 0.01, "threshold": 0.45}


def tuned(lab: Lab, line: Line, trials: Trials) -> Line:
    """The line with the options that find the most exact objects."""
    start = {name: START[name] for name in METHODS[line.method]}
    best = climb(start, lambda options: lab.exact_objects(replace(line, options=options), trials))
    return replace(line, options=best)


def climb(start: Mapping[str, float], score: Callable[[Mapping[str, float]], float]) -> Mapping[str, float]:
    """Climbs each parameter's ladder in turn, looking two rungs either way, until no step gains."""

    def along(options: Mapping[str, float], name: str) -> Mapping[str, float]:
        rung = LADDERS[name].index(options[name])
        near = [{**options, name: value} for value in LADDERS[name][max(rung - 2, 0) : rung + 3]]
        best = max([options, *near], key=score)
        return options if best is options else along(best, name)

    while (better := reduce(along, start, start)) is not start:
        start = better
    return start


def spelled(line: Line) -> str:
    return ", ".join(f"{name} {value:g}" for name, value in line.options.items())
