from pathlib import Path
from typing import Annotated

import typer

from pavelab.cli import lab_options, options
from pavelab.cli.output import deliver


def command(
    file: options.File,
    spec: lab_options.OptionalSpec = None,
    require: lab_options.Require = None,
    age: Annotated[
        float | None, typer.Option(metavar="DAYS", help="The age to judge at; else the specification's, or 28.")
    ] = None,
    fc: Annotated[float | None, typer.Option(metavar="MPA", help="The specified compressive strength.")] = None,
    sd: Annotated[
        float | None, typer.Option(metavar="MPA", help="The plant's standard deviation over 30 or more tests.")
    ] = None,
    strength_unit: Annotated[str | None, typer.Option(metavar="UNIT", help="MPa or psi.")] = None,
    mix: Annotated[str | None, typer.Option(metavar="COL", help="The column naming each row's mix.")] = None,
    air: Annotated[float, typer.Option(metavar="PCT", help="Batch sheet: the air content.")] = 0,
    volume: Annotated[float | None, typer.Option(metavar="M3", help="Batch sheet: the volume to weigh out.")] = None,
    sheet: options.Sheet = None,
    header_row: options.HeaderRow = None,
    units: options.Units = None,
    decimal: options.Decimal = None,
    folder: options.Folder = Path("pavelab-out"),
    figures: options.Figures = None,
    as_json: options.Json = False,
) -> None:
    """Work out concrete or RCC strengths, a Proctor curve or a batch's volume.

    The sheet's columns decide which: see concrete.csv, proctor.csv and batch.csv in the examples.

    Example: pavelab concrete examples/concrete.csv --spec rcc-example
    """
    from pavelab.reports.concrete import concrete_document
    from pavelab.worksheets.concrete import ConcreteOptions, work_concrete

    given = ConcreteOptions(
        spec=spec,
        require=require or (),
        age=age,
        fc=fc,
        sd=sd,
        strength_unit=strength_unit,
        mix=mix,
        air=air,
        volume=volume,
    )
    result = work_concrete(options.read_table(file, sheet, header_row, units, decimal), given)
    deliver(
        concrete_document(result),
        result.summary(),
        folder=folder,
        as_json=as_json,
        inputs=[file],
        name=f"concrete-{result.kind}",
        figures=figures,
    )
