from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from pavelab.cli import options
from pavelab.cli.declared import with_options
from pavelab.cli.output import deliver, progress_bar
from pavelab.cli.workers import Jobs, Scheduler, resumable
from pavelab.options import flag
from pavelab.reading import ReadingOptions


@with_options(ReadingOptions)
def command(
    *,
    study: Annotated[
        Literal["marshall", "sma", "rcc", "modulus", "plastic"],
        typer.Argument(metavar="STUDY", help="marshall, sma, rcc, modulus or plastic."),
    ],
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="Your own data to run the study on.")] = None,
    runs: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Splits under the paper's protocol; for plastic, repeats of ten folds."),
    ] = None,
    group: options.Group = None,
    source: options.Source = None,
    given: dict[str, Any],
    stress_unit: Annotated[str | None, typer.Option(metavar="U", help="For modulus, if the headers lack it.")] = None,
    modulus_unit: Annotated[str | None, typer.Option(metavar="U", help="For modulus, if the header lacks it.")] = None,
    seed: options.Seed = 0,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    folder: options.Folder = Path("pavelab-out"),
    figures: options.Figures = None,
    as_json: options.Json = False,
) -> None:
    """Run a paper's study: its figures, ours under its protocol, and ours under sound validation.

    Writes reproduce-STUDY.html and reproduce-STUDY.xlsx. Without a FILE, sma runs on the paper's table and the other
    studies on simulated data. If it is interrupted, the same command resumes.

    Example: pavelab reproduce sma --runs 100
    """
    from pavelab.files import refuse_overwriting
    from pavelab.reports.commands import command_line, repeated

    assert folder is not None
    name = f"reproduce-{study}"
    refuse_overwriting([folder / f"{name}.html", folder / f"{name}.xlsx"], [file])
    read_as = ReadingOptions.of(**given)
    reading = {name: value for name, value in vars(read_as).items() if name != "sheet"}
    chosen = {"runs": runs, "group": group, "source": source, "seed": seed}
    chosen |= {"stress_unit": stress_unit, "modulus_unit": modulus_unit}
    words = [word for option, value in chosen.items() for word in repeated(flag(option), [value])] + read_as.arguments()
    with resumable(folder, jobs, scheduler, [f"pavelab.studies.{study}"]) as workers:
        from pavelab.studies.reproduce import reproduce, study_document, study_summary

        with progress_bar() as progress:
            result = reproduce(
                study, file, sheet=read_as.sheet, reading=reading, workers=workers, progress=progress, **chosen
            )
        document = study_document(result, command_line("reproduce", study, *([file] if file else []), *words))
        deliver(
            document,
            study_summary(result),
            folder=folder,
            as_json=as_json,
            inputs=[file],
            name=name,
            figures=figures,
            workers=workers,
        )
