"""The papers' experiments, by name. They need the `train` extra."""

from collections.abc import Iterator, Sequence

from inkwise.errors import InkError
from inkwise.evaluation.experiments import avola, sun, vocabulary
from inkwise.evaluation.experiments.lab import Lab
from inkwise.evaluation.experiments.own_pages import Tuned, tune
from inkwise.evaluation.experiments.table import Table
from inkwise.formats.output import write_whole

__all__ = ["Lab", "Tuned", "run", "tune"]

ON_DRAWINGS = {
    experiment.__name__: experiment
    for experiment in (
        sun.entropy,
        sun.strokes,
        sun.tuning,
        sun.k,
        sun.alpha,
        sun.objects,
        sun.noise,
        sun.cost,
    )
}
ON_PAGES = {
    "scenes": sun.real_scenes,
    "kinds": avola.kinds,
    "features": avola.features,
    "vocabulary": vocabulary.vocabulary,
}


def run(lab: Lab, names: Sequence[str] = ()) -> Iterator[Table]:
    """Runs those named, or all that have their data. Each writes NAME.md and its plots."""
    possible = (ON_DRAWINGS if lab.quickdraw else {}) | (ON_PAGES if lab.data else {})
    for name in names:
        if name not in ON_DRAWINGS | ON_PAGES:
            raise InkError(
                f"there is no experiment {name!r}; choose from {', '.join(ON_DRAWINGS | ON_PAGES)}"
            )
        if name not in possible:
            raise InkError(f"experiment {name!r} needs {'--data' if name in ON_PAGES else '--quickdraw'}")
    if not possible:
        raise InkError("the experiments need --quickdraw, --data or both")
    for name in names or possible:
        tables = list(possible[name](lab))
        write_whole(lab.out / f"{name}.md", "\n".join(t.to_markdown() for t in tables).encode(), force=True)
        for table in tables:
            if table.axes:
                write_whole(lab.out / f"{table.name}.png", table.to_png(), force=True)
        yield from tables
