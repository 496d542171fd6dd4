from pathlib import Path
from typing import Annotated

import typer

from pavelab.cli import options
from pavelab.cli.output import deliver, progress_bar

_Many = list[str] | None


def command(
    file: options.File,
    targets: Annotated[
        _Many, typer.Option("--target", "-t", metavar="COL", help="A result to select inputs for. Repeatable.")
    ] = None,
    inputs: options.Inputs = None,
    ignore: options.Ignore = None,
    group: options.Group = None,
    by_type: Annotated[
        _Many, typer.Option(metavar='"CONTENT=TYPE"', help="Prepare a column of this content for each type.")
    ] = None,
    by_binder: Annotated[
        _Many, typer.Option(metavar='"DOSAGE=BINDER"', help="Prepare a dosage by aggregate weight as one by binder.")
    ] = None,
    standardise: Annotated[bool, typer.Option(help="Whether to standardise the inputs for the components.")] = True,
    sheet: options.Sheet = None,
    header_row: options.HeaderRow = None,
    units: options.Units = None,
    decimal: options.Decimal = None,
    seed: options.Seed = 0,
    folder: options.Folder = Path("pavelab-out"),
    figures: options.Figures = None,
    as_json: options.Json = False,
) -> None:
    """Analyse the data: statistics, correlations, identities, PCA, outliers and input selection.

    Writes analysis.html and analysis.xlsx.

    Example: pavelab analyse examples/sma.csv -t "MS (kN)" -o out
    """
    from pavelab.reports.analysis import analyse, analysis_document, analysis_summary

    table = options.read_table(file, sheet, header_row, units, decimal)
    with progress_bar() as progress:
        result = analyse(
            table,
            targets,
            inputs,
            ignore=ignore,
            group=group,
            by_type=options.pairs(by_type, "--by-type"),
            by_binder=options.pairs(by_binder, "--by-binder"),
            standardise=standardise,
            seed=seed,
            progress=progress,
        )
    deliver(
        analysis_document(result),
        analysis_summary(result),
        folder=folder,
        as_json=as_json,
        inputs=[file],
        name="analysis",
        figures=figures,
    )
