from pathlib import Path
from typing import Annotated, Literal

import typer

from pavelab.cli import lab_options, options
from pavelab.cli.output import deliver


def command(
    file: options.File,
    spec: lab_options.Spec,
    gb: Annotated[float, typer.Option(metavar="G", help="Specific gravity of the binder.")],
    gsb: Annotated[float | None, typer.Option(metavar="G", help="Bulk specific gravity of the aggregate.")] = None,
    gmm: Annotated[float | None, typer.Option(metavar="G", help="Maximum gravity, if the sheet has none.")] = None,
    gmm_at: Annotated[
        float | None, typer.Option(metavar="PB", help="Binder content of --gmm, as on the sheet.")
    ] = None,
    gse: Annotated[float | None, typer.Option(metavar="G", help="Effective gravity, in place of --gmm.")] = None,
    nmas: lab_options.Nmas = None,
    binder_basis: Annotated[
        Literal["mix", "aggregate"] | None,
        typer.Option(help="What binder is a percentage of, if the header is silent."),
    ] = None,
    stability: Annotated[
        Literal["measured", "corrected"] | None,
        typer.Option(help="Whether stability is already corrected for specimen size, if the header is silent."),
    ] = None,
    stability_unit: Annotated[str | None, typer.Option(metavar="UNIT", help="kN, N, kgf or lbf.")] = None,
    flow_unit: Annotated[str | None, typer.Option(metavar="UNIT", help='mm, "0.25 mm" or "0.01 in".')] = None,
    ring_constant: Annotated[
        float | None, typer.Option(metavar="LOAD", help="Load for one division of the ring, in --stability-unit.")
    ] = None,
    rule: Annotated[
        Literal["design-voids", "three-point", "four-point", "five-point", "window-midpoint"] | None,
        typer.Option(help="How to choose the optimum, in place of the specification's rule."),
    ] = None,
    curve: Annotated[Literal["quadratic", "piecewise"], typer.Option(help="The curves' shape.")] = "quadratic",
    binder: Annotated[
        float | None, typer.Option(metavar="PB", help="Check the limits at this binder content, as on the sheet.")
    ] = None,
    blend: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A blend sheet with a Share row: gives Gsb and the grading.")
    ] = None,
    p200: Annotated[float | None, typer.Option(metavar="PCT", help="Passing 0.075 mm, for the dust ratio.")] = None,
    gca: Annotated[float | None, typer.Option(metavar="G", help="SMA: bulk gravity of the coarse aggregate.")] = None,
    rodded_density: Annotated[float | None, typer.Option(metavar="KG/M3", help="SMA: its dry-rodded density.")] = None,
    coarse: Annotated[float | None, typer.Option(metavar="PCT", help="SMA: retained on the breakpoint sieve.")] = None,
    draindown: Annotated[float | None, typer.Option(metavar="PCT", help="Draindown at the design content.")] = None,
    draindown_masses: Annotated[
        tuple[float, float] | None, typer.Option(metavar="DRAINED SAMPLE", help="Or the two masses that give it.")
    ] = None,
    tsr: Annotated[float | None, typer.Option(metavar="PCT", help="TSR at the design content.")] = None,
    details: Annotated[
        list[str] | None, typer.Option("--detail", metavar='"LABEL=TEXT"', help="A line for the report. Repeatable.")
    ] = None,
    sheet: options.Sheet = None,
    header_row: options.HeaderRow = None,
    units: options.Units = None,
    decimal: options.Decimal = None,
    folder: options.Folder = Path("pavelab-out"),
    figures: options.Figures = None,
    as_json: options.Json = False,
) -> None:
    """Design an asphalt mix from Marshall or gyratory specimens.

    Gives the volumetrics, the optimum binder content, the passing window and a job-mix report.

    Example: pavelab marshall examples/marshall.csv --gsb 2.66 --gb 1.03 --nmas 12.5 --spec ms2-heavy
    """
    from pavelab.lab.curves import CurveShape
    from pavelab.lab.optimum import Rule
    from pavelab.reports.marshall import marshall_document
    from pavelab.tables import read
    from pavelab.worksheets.marshall import MarshallOptions, work_marshall

    given = MarshallOptions(
        spec=spec,
        gb=gb,
        gsb=gsb,
        gmm=gmm,
        gmm_at=gmm_at,
        gse=gse,
        nmas=nmas,
        binder_basis=binder_basis,
        stability=stability,
        stability_unit=stability_unit,
        flow_unit=flow_unit,
        ring_constant=ring_constant,
        rule=Rule(rule) if rule else None,
        curve=CurveShape(curve),
        binder=binder,
        blend=read(blend, decimal=decimal) if blend else None,
        p200=p200,
        gca=gca,
        rodded_density=rodded_density,
        coarse=coarse,
        draindown=draindown,
        draindown_masses=draindown_masses,
        tsr=tsr,
        details=options.pairs(details, "--detail"),
    )
    result = work_marshall(options.read_table(file, sheet, header_row, units, decimal), given)
    deliver(
        marshall_document(result),
        result.summary(),
        folder=folder,
        as_json=as_json,
        inputs=[file, blend, Path(spec)],
        name="marshall",
        figures=figures,
    )
