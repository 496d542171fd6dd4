from pathlib import Path
from typing import Annotated

import typer

from pavelab.cli import options
from pavelab.cli.output import deliver, progress_bar

_Many = list[str] | None


def command(
    model_file: options.ModelFile,
    spec: Annotated[str | None, typer.Option(metavar="NAME|FILE", help="A preset, or your own specification.")] = None,
    require: Annotated[_Many, typer.Option(metavar='"COL >= VALUE"', help="A limit or a bound. Repeatable.")] = None,
    settings: options.Settings = None,
    maximize: Annotated[
        _Many, typer.Option(metavar="GOAL", help="A column, or a ratio such as strength/cement. Repeatable.")
    ] = None,
    minimize: Annotated[_Many, typer.Option(metavar="GOAL", help="The same, or cost or co2. Repeatable.")] = None,
    prices: Annotated[
        _Many, typer.Option("--price", metavar='"COL=VALUE"', help="The cost of one unit of a column. Repeatable.")
    ] = None,
    co2: Annotated[
        _Many, typer.Option("--co2", metavar='"COL=VALUE"', help="The CO2 of one unit of a column. Repeatable.")
    ] = None,
    trials: Annotated[int, typer.Option(min=0, metavar="N", help="Choose N lab trials, as a sheet to fill in.")] = 0,
    candidates: Annotated[Path | None, typer.Option(metavar="FILE", help="Choose among these mixes only.")] = None,
    chance: Annotated[float, typer.Option(help="The probability of passing needed before goals count.")] = 0.9,
    count: Annotated[int, typer.Option(min=1, metavar="N", help="How many different mixes to propose.")] = 5,
    nmas: Annotated[float | None, typer.Option(metavar="MM", help="The nominal maximum aggregate size.")] = None,
    sheet: options.Sheet = None,
    header_row: options.HeaderRow = None,
    units: options.Units = None,
    decimal: options.Decimal = None,
    seed: options.Seed = 0,
    folder: options.Folder = None,
    figures: options.Figures = None,
    as_json: options.Json = False,
) -> None:
    """Find the mixes most likely to meet a specification, and the next ones to test.

    Writes design.html, design.xlsx and, with --trials, a new trials.xlsx, beside the model unless -o names a folder.

    Example: pavelab design out/model.pavelab --require "MS >= 8" --require "2 <= MF <= 4" --minimize bitumen
    """
    from pavelab.design import design
    from pavelab.fitting.model import load
    from pavelab.reports.design import design_document, design_summary, trial_sheet_file

    model, folder = load(model_file), folder or model_file.parent
    with progress_bar() as progress:
        result = design(
            model,
            spec,
            require,
            settings=options.pairs(settings, "--set"),
            maximize=maximize,
            minimize=minimize,
            prices=options.pairs(prices, "--price"),
            co2=options.pairs(co2, "--co2"),
            trials=trials,
            candidates=candidates and options.read_table(candidates, sheet, header_row, units, decimal),
            chance=chance,
            count=count,
            nmas=nmas,
            seed=seed,
            progress=progress,
        )
    deliver(
        design_document(result, count),
        design_summary(result),
        folder=folder,
        as_json=as_json,
        inputs=[model_file, candidates, *(Path(name) for name in (spec, model.recipe.file) if name)],
        name="design",
        figures=figures,
        extra_files=trial_sheet_file(result, folder),
    )
