"""What the long-running commands share: where their fits run, resuming, and the words that repeat them."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from pavelab.validation.parallel import Workers

Jobs = Annotated[int | None, typer.Option("--jobs", min=1, metavar="N", help="Processes. By default one a core.")]
Scheduler = Annotated[
    str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Send the data and the fits to this Dask cluster.")
]

_INTERRUPTED = 130


@contextmanager
def resumable(folder: Path, jobs: int | None, scheduler: str | None) -> Iterator["Workers"]:
    """Workers whose finished fits stay in the output folder until the results are written."""
    from pavelab.validation.checkpoint import Checkpoint
    from pavelab.validation.parallel import Workers

    try:
        with Checkpoint(folder / "unfinished-runs") as checkpoint:
            yield Workers(jobs, scheduler, checkpoint)
    except KeyboardInterrupt:
        sys.stderr.write("Interrupted. Run the same command again to go on from here.\n")
        raise typer.Exit(_INTERRUPTED) from None
    if checkpoint.resumed:
        sys.stderr.write(f"Resumed: {checkpoint.resumed} fits were done before.\n")


def option_words(**values: object) -> list[str]:
    """The options that were given, as they are typed: `test_share=0.3` is --test-share 0.3, and a list repeats one."""
    from pavelab.reports.commands import repeated
    from pavelab.validation.splits import option_name

    lists = {option_name(name): value if isinstance(value, list) else [value] for name, value in values.items()}
    return [word for option, given in lists.items() for word in repeated(option, given)]
