from pathlib import Path
from typing import Annotated

import typer

from pavelab.cli import options
from pavelab.cli.output import deliver, progress_bar


def command(
    model_file: options.ModelFile,
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="Mixes to explain one by one.")] = None,
    targets: Annotated[
        list[str] | None, typer.Option("--target", "-t", metavar="COL", help="Explain just this target. Repeatable.")
    ] = None,
    settings: options.Settings = None,
    rows: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="How many tested rows get SHAP values, if not the usual.")
    ] = None,
    drop: Annotated[int, typer.Option(min=0, metavar="N", help="Drop the N weakest inputs in turn, and refit.")] = 0,
    sheet: options.Sheet = None,
    header_row: options.HeaderRow = None,
    units: options.Units = None,
    decimal: options.Decimal = None,
    seed: options.Seed = 0,
    folder: options.Folder = None,
    figures: options.Figures = None,
    as_json: options.Json = False,
) -> None:
    """Show what drives a model: SHAP values, curves, sensitivities, and its equation or rules.

    Writes explain.html and explain.xlsx, beside the model unless -o names a folder. --set holds an input at a value
    in the curves, and explains that mix.

    Example: pavelab explain out/model.pavelab --figures png
    """
    from pavelab.explain import explain
    from pavelab.fitting.model import load
    from pavelab.reports.explanation import explanation_document, explanation_summary

    model = load(model_file)
    with progress_bar() as progress:
        explanation = explain(
            model,
            targets,
            mixes=file and options.read_table(file, sheet, header_row, units, decimal),
            settings=options.pairs(settings, "--set"),
            rows=rows,
            drop=drop,
            seed=seed,
            progress=progress,
        )
    deliver(
        explanation_document(explanation),
        explanation_summary(explanation),
        folder=folder or model_file.parent,
        as_json=as_json,
        inputs=[model_file, file, Path(model.recipe.file or model_file)],
        name="explain",
        figures=figures,
    )
