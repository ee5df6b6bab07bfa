"""`inkwise evaluate`."""

import json
from collections import defaultdict
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from inkwise.cli import options
from inkwise.cli.console import note, say
from inkwise.errors import InkError
from inkwise.render.summary import counted

if TYPE_CHECKING:
    from inkwise.evaluation.trial import Totals

REPORT_VERSION = 1


def evaluate(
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
    only: options.Only = None,
    method: options.Method = "default",
    option: options.Options = None,
    index: options.Index = None,
    weights: options.Weights = None,
    jobs: options.Jobs = None,
) -> None:
    """Score a method on labelled pages."""
    from inkwise import render
    from inkwise.cli.progress import tracked
    from inkwise.evaluation.sets import cases, with_results
    from inkwise.evaluation.stress import STRESSES
    from inkwise.evaluation.trial import PLAIN, Totals, Trial
    from inkwise.evaluation.worst import WorstPages
    from inkwise.formats.output import refuse_existing, write_whole
    from inkwise.workers.pool import Pool, cores

    if bool(results) + recogniser + bool(stress or live or only or option or method != "default") > 1:
        raise InkError("--results and --recogniser run no method, so they go with no option that steers one")
    if sheet:
        options.ending(sheet, render.SUFFIXES)
        refuse_existing(sheet, force)
    stresses = list(STRESSES if stress and "all" in stress else dict.fromkeys(stress or ()))
    trial = Trial(options.settings(method, only, option, index, weights), stresses, live, recogniser)
    pages = with_results(cases(paths, split, limit), results) if results else cases(paths, split, limit)
    sets: defaultdict[str, Totals] = defaultdict(Totals)
    pooled, worst_pages = Totals(), WorstPages(worst, worst_by)
    jobs = 1 if results else jobs or cores()
    with Pool(jobs) if jobs > 1 else nullcontext() as executor:
        for case, scored in tracked(trial.run(pages, executor), "pages"):
            sets[case.set].add(scored, case.page.meta.get("writer"))
            pooled.add(scored)
            worst_pages.add(case, scored.result, scored.scores[PLAIN])
    if not pooled.variants[PLAIN].measures:
        raise InkError(f"found no labelled pages{f' in the split {split!r}' if split else ''} to score")

    if as_json:
        scored_by = str(results) if results else "recogniser" if recogniser else method
        report = {"version": REPORT_VERSION, "method": scored_by, "split": split, "pooled": pooled.to_dict()}
        print(json.dumps(report | {"sets": {name: totals.to_dict() for name, totals in sets.items()}}))
    else:
        for name, totals in [*sets.items(), *[("All sets, pooled", pooled)] * (len(sets) > 1)]:
            _print_set(name, totals, writers)
    if sheet:
        write_whole(sheet, render.encode(worst_pages.sheet(), sheet.suffix), force)
        note(f"Wrote {sheet}")


def _print_set(name: str, totals: "Totals", writers: int) -> None:
    from inkwise.evaluation.measures import MEASURES
    from inkwise.evaluation.trial import PLAIN

    plain = totals.variants[PLAIN]
    say(f"{name}: {counted(plain.pages, 'page')}, {counted(plain.strokes, 'stroke')}")
    columns = [score.measures for score in totals.variants.values()]
    rows = [[measure, *(_figure(column.get(measure)) for column in columns)] for measure in MEASURES]
    _print_table([["", *totals.variants]] * (len(columns) > 1) + [row for row in rows if any(row[1:])])
    if writers and len(totals.writers) > 1:
        headlines = {writer: score.headline for writer, score in totals.writers.items() if score.headline}
        weakest = sorted(headlines, key=lambda w: sum(headlines[w].values()) / len(headlines[w]))[:writers]
        title = "writer" if len(headlines) <= writers else f"weakest of {len(headlines):,} writers"
        rows = [
            [
                writer,
                str(totals.writers[writer].pages),
                *(_figure(headlines[writer].get(m)) for m in plain.headline),
            ]
            for writer in weakest
        ]
        _print_table([[title, "pages", *plain.headline], *rows])


def _figure(value: float | None) -> str:
    return "" if value is None else f"{value:.4f}"


def _print_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for first, *rest in rows:
        say("  ".join(["", first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]).rstrip())
    say("")
