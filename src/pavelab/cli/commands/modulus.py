from pathlib import Path
from typing import Annotated, Literal

import typer

from pavelab.cli import options
from pavelab.cli.output import deliver
from pavelab.errors import PavelabError


def command(
    file: Annotated[Path | None, typer.Argument(metavar="FILE", help="A sheet with a load sequence a row.")] = None,
    stress_unit: Annotated[str | None, typer.Option(metavar="UNIT", help="kPa, MPa or psi.")] = None,
    modulus_unit: Annotated[str | None, typer.Option(metavar="UNIT", help="MPa, kPa, psi or ksi.")] = None,
    method: Annotated[
        Literal["log-linear", "nonlinear"], typer.Option(help="Least squares on log Mr, or on Mr itself.")
    ] = "log-linear",
    design_stress: Annotated[
        tuple[float, float] | None, typer.Option(metavar="S3 SD", help="Confining and deviator stress, in kPa.")
    ] = None,
    specimen: Annotated[str | None, typer.Option(metavar="COL", help="The column naming each specimen.")] = None,
    sequences: Annotated[
        Literal["base", "subgrade"] | None, typer.Option(help="With no FILE: write the T 307 schedule to fill in.")
    ] = None,
    sheet: options.Sheet = None,
    header_row: options.HeaderRow = None,
    units: options.Units = None,
    decimal: options.Decimal = None,
    folder: options.Folder = Path("pavelab-out"),
    figures: options.Figures = None,
    as_json: options.Json = False,
) -> None:
    """Fit resilient modulus models to a triaxial test (AASHTO T 307).

    Gives k1, k2 and k3 of each specimen as Pavement ME takes them, and Mr at a design stress.

    Example: pavelab modulus examples/modulus.csv --design-stress 35 103
    """
    from pavelab.lab.modulus import Material
    from pavelab.lab.modulus_fit import Method
    from pavelab.reports.modulus import modulus_document, sequences_document
    from pavelab.worksheets.modulus import ModulusOptions, sequence_sheet, work_modulus
    from pavelab.worksheets.sheet import records

    if sequences and not file:
        schedule, name = sequence_sheet(Material(sequences)), f"t307-{sequences}"
        if folder and (folder / f"{name}.xlsx").exists():
            raise PavelabError(f"{folder / name}.xlsx exists, and may hold your readings. Move it, or give another -o.")
        document, summary = sequences_document(sequences, schedule), {"sequences": records(schedule)}
    elif file and not sequences:
        given = ModulusOptions(
            stress_unit=stress_unit,
            modulus_unit=modulus_unit,
            method=Method(method),
            design_stress=design_stress,
            specimen=specimen,
        )
        result = work_modulus(options.read_table(file, sheet, header_row, units, decimal), given)
        document, summary, name = modulus_document(result), result.summary(), "modulus"
    else:
        raise PavelabError("Give either a FILE to fit or, for a sheet to fill in, --sequences base or subgrade.")
    deliver(document, summary, folder=folder, as_json=as_json, inputs=[file], name=name, figures=figures)
