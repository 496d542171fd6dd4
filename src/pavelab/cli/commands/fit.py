from pathlib import Path

from pavelab.cli import options
from pavelab.cli.output import deliver, progress_bar


def command(
    file: options.File,
    targets: options.Targets,
    inputs: options.Inputs = None,
    ignore: options.Ignore = None,
    group: options.Group = None,
    source: options.Source = None,
    control: options.Controls = None,
    models: options.Models = None,
    features: options.Features = None,
    sheet: options.Sheet = None,
    header_row: options.HeaderRow = None,
    units: options.Units = None,
    decimal: options.Decimal = None,
    seed: options.Seed = 0,
    folder: options.Folder = Path("pavelab-out"),
    figures: options.Figures = None,
    as_json: options.Json = False,
) -> None:
    """Fit a model, and measure its error on mixes it has not seen.

    Writes model.pavelab, report.html and results.xlsx. `--model all` tries every model.

    Example: pavelab fit examples/sma.csv -t "MS (kN)" -t "MF (mm)" -o out
    """
    from pavelab.files import refuse_overwriting
    from pavelab.fitting.fit import fit
    from pavelab.reports.model import model_document, model_summary

    assert folder is not None
    refuse_overwriting([folder / name for name in ("model.pavelab", "report.html", "results.xlsx")], [file])
    table = options.read_table(file, sheet, header_row, units, decimal)
    with progress_bar() as progress:
        model = fit(
            table,
            targets,
            inputs,
            group,
            ignore=ignore,
            source=source,
            control=control,
            model=models,
            features=features,
            seed=seed,
            progress=progress,
        )
    deliver(
        model_document(model),
        model_summary(model),
        folder=folder,
        as_json=as_json,
        inputs=[file],
        figures=figures,
        extra_files={folder / "model.pavelab": model.to_bytes()},
    )
