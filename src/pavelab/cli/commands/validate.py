from pathlib import Path
from typing import Any

from pavelab.cli import options
from pavelab.cli.declared import with_options
from pavelab.cli.output import deliver_result, progress_bar
from pavelab.cli.workers import Jobs, Scheduler, resumable
from pavelab.fitting.options import ValidateOptions


@with_options(ValidateOptions)
def command(
    file: options.File,
    given: dict[str, Any],
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    folder: options.Folder = Path("pavelab-out"),
    figures: options.Figures = None,
    as_json: options.Json = False,
) -> None:
    """Compare models on the same splits, which never divide a mix.

    Writes validate.html and validate.xlsx, with every run. The models are auto and linear unless you name others;
    a list, as in "svr:C=[1,10,100]", is searched inside each split. If it is interrupted, the same command resumes.

    Example: pavelab validate examples/sma.csv -t "MS (kN)" --model svr --model gp --runs 200
    """
    from pavelab.files import refuse_overwriting

    assert folder is not None
    edited = ("paper/paper.tex", "paper/methods.tex", "paper/paper.docx") if given.get("paper") else ()
    refuse_overwriting([folder / name for name in ("validate.html", "validate.xlsx", *edited)], [file])
    with resumable(folder, jobs, scheduler, ["pavelab.fitting.validate", "pavelab.reports.validation"]) as workers:
        from pavelab.fitting.validate import validate

        with progress_bar() as progress:
            comparison = validate(file, given.pop("target", ()), **given, workers=workers, progress=progress)
        deliver_result(
            comparison, folder=folder, as_json=as_json, figures=figures, workers=workers, resumed_fits=workers.resumed
        )
