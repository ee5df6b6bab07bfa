"""`inkwise evaluate`."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from inkwise.cli import options
from inkwise.cli.console import note, say
from inkwise.errors import InkError

if TYPE_CHECKING:
    from inkwise.evaluation.trial import Totals
    from inkwise.settings import Settings

REPORT_VERSION = 1


@options.with_settings(without=("method", "option"))
def evaluate(
    settings: "Settings",
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PAGES...", help="Labelled pages, Quick, Draw! packs, or folders of them."),
    ],
    split: Annotated[
        str | None, typer.Option(metavar="NAME", help="Score only this split, such as test.")
    ] = None,
    limit: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Score only the first N pages of each file or pack."),
    ] = None,
    results: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Score these results (JSON Lines) instead of a method."),
    ] = None,
    recogniser: Annotated[
        bool, typer.Option("--recogniser", help="Score the recogniser alone, on the true objects.")
    ] = False,
    stress: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="Also score changed pages: shift, shrink, enlarge, no-time, thin, tilt, shuffle, put-off, "
            "or all. May be repeated.",
        ),
    ] = None,
    live: Annotated[bool, typer.Option("--live", help="Also score strokes added one at a time.")] = False,
    as_json: options.AsJson = False,
    writers: Annotated[int, typer.Option(min=0, metavar="N", help="List each set's N weakest writers.")] = 10,
    sheet: Annotated[
        Path | None,
        typer.Option("--sheet", "-o", metavar="OUT", help="Draw the worst pages in a .png or .svg."),
    ] = None,
    worst: Annotated[int, typer.Option(min=1, max=60, metavar="N", help="Pages on the sheet.")] = 9,
    worst_by: Annotated[
        str | None, typer.Option(metavar="MEASURE", help="Choose them by this measure.")
    ] = None,
    force: options.Force = False,
    methods: Annotated[
        list[str] | None,
        typer.Option(
            "--method", metavar="NAME", help="default, paper, or a paper's variant. May be repeated."
        ),
    ] = None,
    option: options.Options = None,
    jobs: options.Jobs = None,
) -> None:
    """Score a method on labelled pages, or several side by side."""
    from inkwise import render
    from inkwise.cli.progress import tracked
    from inkwise.evaluation.reading import score_search
    from inkwise.evaluation.sets import cases, with_results
    from inkwise.evaluation.stress import STRESSES
    from inkwise.evaluation.trial import PLAIN, Totals, Trial
    from inkwise.evaluation.worst import WorstPages
    from inkwise.formats.output import Outputs
    from inkwise.workers.pool import Pool, cores

    methods = list(dict.fromkeys(methods or ["default"]))
    is_steered = bool(stress or live or settings.get("only") or option or methods != ["default"])
    if bool(results) + recogniser + is_steered > 1:
        raise InkError("--results and --recogniser run no method, so they go with no option that steers one")
    outputs = Outputs([*paths, results], force)
    if sheet:
        options.ending(sheet, render.SUFFIXES)
        outputs.check(sheet)
    stresses = list(STRESSES if stress and "all" in stress else dict.fromkeys(stress or ()))
    trials = {}
    for method in methods:
        own_options = None if method == "default" and len(methods) > 1 else option
        own = options.settings(method, option=own_options)
        chosen = settings | {"method": method, "options": own.get("options", {})}
        trials[method] = Trial(chosen, stresses, live, recogniser)

    sets: defaultdict[str, defaultdict[str, Totals]] = defaultdict(lambda: defaultdict(Totals))
    pooled, worst_pages = {method: Totals() for method in methods}, WorstPages(worst, worst_by)
    jobs = 1 if results else jobs or cores()
    with Pool(jobs) if jobs > 1 else nullcontext() as executor:
        for method, trial in trials.items():
            pages = (
                with_results(cases(paths, split, limit), results) if results else cases(paths, split, limit)
            )
            searchable = defaultdict(list)
            for case, scored in tracked(trial.run(pages, executor), "pages"):
                sets[case.set][method].add(scored, case.page.meta.get("writer"))
                pooled[method].add(scored)
                if method == methods[0]:
                    worst_pages.add(case, scored.result, scored.scores[PLAIN])
                if scored.searchable:
                    searchable[case.set].append(scored.searchable)
            for name, read in searchable.items():
                score = score_search(read)
                sets[name][method].variants[PLAIN].add(score)
                pooled[method].variants[PLAIN].add(score)
    if not pooled[methods[0]].variants[PLAIN].measures:
        raise InkError(f"found no labelled pages{f' in the split {split!r}' if split else ''} to score")

    if as_json:
        for method, totals in pooled.items():
            scored_by = str(results) if results else "recogniser" if recogniser else method
            report = {
                "version": REPORT_VERSION,
                "method": scored_by,
                "split": split,
                "pooled": totals.to_dict(),
            }
            print(
                json.dumps(report | {"sets": {name: each[method].to_dict() for name, each in sets.items()}})
            )
    else:
        for name, by_method in [*sets.items(), *[("All sets, pooled", pooled)] * (len(sets) > 1)]:
            _print_set(name, by_method)
            _print_writers(by_method[methods[0]], writers)
    if sheet:
        outputs.write(sheet, render.encode(worst_pages.sheet(), sheet.suffix))
        note(f"Wrote {sheet}")


def _print_set(name: str, by_method: Mapping[str, "Totals"]) -> None:
    from inkwise.evaluation.score import MEASURES
    from inkwise.evaluation.trial import PLAIN
    from inkwise.render.summary import counted

    plain = next(iter(by_method.values())).variants[PLAIN]
    say(f"{name}: {counted(plain.pages, 'page')}, {counted(plain.strokes, 'stroke')}")
    columns: list[tuple[str, dict[str, str]]] = []
    for method, totals in by_method.items():
        for variant, score in totals.variants.items():
            title = variant if len(by_method) == 1 else method if variant == PLAIN else f"{method}, {variant}"
            columns.append((title, {measure: _figure(value) for measure, value in score.measures.items()}))
            if variant == PLAIN and (bounds := totals.intervals):
                spans = {measure: f"{low:.3f} to {high:.3f}" for measure, (low, high) in bounds.items()}
                columns.append(("95% over writers", spans))
    rows = [[measure, *(cells.get(measure, "") for _, cells in columns)] for measure in MEASURES]
    titles = ["", *(title for title, _ in columns)]
    _print_table([titles] * (len(columns) > 1) + [row for row in rows if any(row[1:])])


def _print_writers(totals: "Totals", count: int) -> None:
    from inkwise.evaluation.trial import PLAIN

    if not count or len(totals.writers) < 2:
        return
    measures = totals.variants[PLAIN].headline
    headlines = {writer: score.headline for writer, score in totals.writers.items() if score.headline}
    weakest = sorted(headlines, key=lambda w: sum(headlines[w].values()) / len(headlines[w]))[:count]
    title = "writer" if len(headlines) <= count else f"weakest of {len(headlines):,} writers"
    rows = [
        [writer, str(totals.writers[writer].pages), *(_figure(headlines[writer].get(m)) for m in measures)]
        for writer in weakest
    ]
    _print_table([[title, "pages", *measures], *rows])


def _figure(value: float | None) -> str:
    return "" if value is None else f"{value:.4f}"


def _print_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for first, *rest in rows:
        say("  ".join(["", first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]).rstrip())
    say("")
