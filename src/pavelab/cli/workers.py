"""What the long-running commands share: where their fits run, and resuming."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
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
def resumable(
    folder: Path, jobs: int | None, scheduler: str | None, imports: Sequence[str] = ()
) -> Iterator["Workers"]:
    """Workers whose finished fits stay in the output folder until the results are written.

    Enter it before importing anything slow. A worker starts at once, and it and this process do the `imports` side
    by side, so that neither waits for the other later.
    """
    from pavelab.validation.processes import end_processes, processes, spare_cores

    helpers = 0 if jobs or scheduler else min(1, spare_cores())
    try:
        processes(jobs if jobs and jobs > 1 and not scheduler else helpers, imports)
        for name in imports:
            import_module(name)
        from pavelab.validation.checkpoint import Checkpoint
        from pavelab.validation.parallel import Workers

        with Checkpoint(folder / "unfinished-runs") as checkpoint:
            yield Workers(jobs, scheduler, checkpoint, helpers)
    except KeyboardInterrupt:
        sys.stderr.write("Interrupted. Run the same command again to go on from here.\n")
        raise typer.Exit(_INTERRUPTED) from None
    finally:
        end_processes()
    if checkpoint.resumed:
        sys.stderr.write(f"Resumed: {checkpoint.resumed} fits were done before.\n")
