from pathlib import Path
from typing import Annotated, Literal

import typer

from pavelab.cli import options
from pavelab.cli.output import deliver, progress_bar
from pavelab.cli.workers import Jobs, Scheduler, option_words, resumable


def command(
    file: options.File,
    targets: options.Targets,
    models: options.Models = None,
    scheme: Annotated[
        Literal["monte-carlo", "holdout", "three-way", "k-fold"], typer.Option(help="How the mixes are split.")
    ] = "monte-carlo",
    runs: Annotated[int | None, typer.Option(metavar="N", help="Random splits: 1000, or 1 for three-way.")] = None,
    test_share: Annotated[
        float | None, typer.Option(metavar="SHARE", help="Of the mixes: 0.3, or 0.15 for three-way.")
    ] = None,
    validation_share: Annotated[float | None, typer.Option(metavar="SHARE", help="For three-way: 0.15.")] = None,
    folds: Annotated[int | None, typer.Option(metavar="K", help="For k-fold: 10.")] = None,
    repeats: Annotated[int | None, typer.Option(metavar="N", help="For k-fold: 10.")] = None,
    hold_out: Annotated[Literal["mix", "source"], typer.Option(help="What a split keeps whole.")] = "mix",
    search: Annotated[
        Literal["grid", "random"] | None, typer.Option(help="Tune each model inside each training part.")
    ] = None,
    trials: Annotated[int, typer.Option(min=1, metavar="N", help="Settings that a random search tries.")] = 10,
    tolerance: Annotated[
        float | None, typer.Option(min=0, metavar="X", help="Report the share of errors within ±X.")
    ] = None,
    inputs: options.Inputs = None,
    ignore: options.Ignore = None,
    group: options.Group = None,
    source: options.Source = None,
    control: options.Controls = None,
    features: options.Features = None,
    sheet: options.Sheet = None,
    header_row: options.HeaderRow = None,
    units: options.Units = None,
    decimal: options.Decimal = None,
    seed: options.Seed = 0,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    folder: options.Folder = Path("pavelab-out"),
    figures: options.Figures = None,
    as_json: options.Json = False,
) -> None:
    """Compare models on the same splits, which never divide a mix.

    Writes validate.html and validate.xlsx, with every run. The models are auto and linear unless you name others;
    a list, as in "svr:C=[1,10,100]", is searched inside each split. If it is interrupted, the same command resumes.

    Example: pavelab validate examples/sma.csv -t "MS (kN)" --model svr --model gp --runs 200
    """
    from pavelab.files import refuse_overwriting
    from pavelab.fitting.comparison import compare
    from pavelab.fitting.prepare import prepare
    from pavelab.reports.commands import command_line
    from pavelab.reports.validation import comparison_document, comparison_summary
    from pavelab.validation import splits

    assert folder is not None
    refuse_overwriting([folder / "validate.html", folder / "validate.xlsx"], [file])
    chosen = splits.scheme(
        scheme, runs=runs, test_share=test_share, validation_share=validation_share, folds=folds, repeats=repeats
    )
    table = options.read_table(file, sheet, header_row, units, decimal)
    data = prepare(table, targets, inputs, ignore=ignore, group=group, source=source, control=control)
    words = option_words(target=targets, model=models, input=inputs, ignore=ignore, control=control, group=group)
    words += option_words(source=source, sheet=sheet, header_row=header_row, unit=units, decimal=decimal)
    words += option_words(features=features, scheme=scheme, **chosen.settings, hold_out=hold_out, search=search)
    words += option_words(trials=trials if search == "random" else None, tolerance=tolerance, seed=seed)
    with resumable(folder, jobs, scheduler) as workers:
        with progress_bar() as progress:
            comparison = compare(
                data,
                models,
                chosen,
                hold_out=hold_out,
                search=search,
                trials=trials,
                features=features,
                seed=seed,
                workers=workers,
                progress=progress,
            )
        deliver(
            comparison_document(comparison, command_line("validate", file, *words), tolerance),
            comparison_summary(comparison) | {"resumed_fits": workers.resumed},
            folder=folder,
            as_json=as_json,
            inputs=[file],
            name="validate",
            figures=figures,
        )
