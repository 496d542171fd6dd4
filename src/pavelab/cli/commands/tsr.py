from pathlib import Path
from typing import Annotated

import typer

from pavelab.cli import lab_options, options
from pavelab.cli.output import deliver


def command(
    file: options.File,
    spec: lab_options.OptionalSpec = None,
    require: lab_options.Require = None,
    gmm: Annotated[float | None, typer.Option(metavar="G", help="Maximum gravity, for voids and saturation.")] = None,
    diameter: Annotated[float | None, typer.Option(metavar="MM", help="Diameter, if the sheet has none.")] = None,
    level: Annotated[float, typer.Option(metavar="SHARE", help="Confidence level of the interval.")] = 0.9,
    sheet: options.Sheet = None,
    header_row: options.HeaderRow = None,
    units: options.Units = None,
    decimal: options.Decimal = None,
    folder: options.Folder = Path("pavelab-out"),
    figures: options.Figures = None,
    as_json: options.Json = False,
) -> None:
    """Work out the tensile strength ratio (AASHTO T 283), with an interval.

    Example: pavelab tsr examples/tsr.csv --require "TSR >= 80 %"
    """
    from pavelab.reports.tsr import tsr_document
    from pavelab.worksheets.tsr import TsrOptions, work_tsr

    given = TsrOptions(spec=spec, require=require or (), gmm=gmm, diameter=diameter, level=level)
    result = work_tsr(options.read_table(file, sheet, header_row, units, decimal), given)
    deliver(
        tsr_document(result),
        result.summary(),
        folder=folder,
        as_json=as_json,
        inputs=[file],
        name="tsr",
        figures=figures,
    )
