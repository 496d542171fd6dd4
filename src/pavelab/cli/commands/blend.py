from pathlib import Path
from typing import Annotated, Literal

import typer

from pavelab.cli import lab_options, options
from pavelab.cli.output import deliver


def command(
    file: options.File,
    spec: lab_options.Spec,
    nmas: lab_options.Nmas = None,
    objective: Annotated[
        Literal["target", "cost"], typer.Option(help="Nearest the target (by default the band's middle), or cheapest.")
    ] = "target",
    lock: Annotated[list[str] | None, typer.Option(metavar='"NAME=PCT"', help="Fix a share. Repeatable.")] = None,
    cap: Annotated[list[str] | None, typer.Option(metavar='"NAME=PCT"', help="Limit a share. Repeatable.")] = None,
    cost: Annotated[list[str] | None, typer.Option(metavar='"NAME=PRICE"', help="Price by mass. Repeatable.")] = None,
    smallest_share: Annotated[float, typer.Option(metavar="PCT", help="Use none of a stockpile, or this much.")] = 0,
    whole: Annotated[bool, typer.Option("--whole/--fractions", help="Shares in whole percents, or not.")] = True,
    gradings: Annotated[
        Literal["passing", "retained-mass", "retained-percent"] | None,
        typer.Option(help="What the figures are, if the headers are silent."),
    ] = None,
    sheet: options.Sheet = None,
    header_row: options.HeaderRow = None,
    units: options.Units = None,
    decimal: options.Decimal = None,
    folder: options.Folder = Path("pavelab-out"),
    figures: options.Figures = None,
    as_json: options.Json = False,
) -> None:
    """Find stockpile shares that fit a grading band.

    If none do, it names the sieve to blame.

    Example: pavelab blend examples/blend.csv --spec ms2-heavy --nmas 12.5
    """
    from pavelab.reports.blend import blend_document
    from pavelab.worksheets.blend import BlendOptions, work_blend

    given = BlendOptions(
        spec=spec,
        nmas=nmas,
        objective=objective,
        lock=lab_options.figures_by_name(lock, "--lock"),
        cap=lab_options.figures_by_name(cap, "--cap"),
        cost=lab_options.figures_by_name(cost, "--cost"),
        smallest_share=smallest_share,
        whole=whole,
        gradings=gradings,
    )
    result = work_blend(options.read_table(file, sheet, header_row, units, decimal), given)
    deliver(
        blend_document(result),
        result.summary(),
        folder=folder,
        as_json=as_json,
        inputs=[file, Path(spec)],
        name="blend",
        figures=figures,
    )
