"""Numbered tasks on this machine's cores or on a Dask cluster. Where a task runs never changes its result."""

import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass, replace
from typing import Any

from joblib import effective_n_jobs

from pavelab.errors import PavelabError
from pavelab.models.threads import one_blas_thread
from pavelab.progress import Progress
from pavelab.validation.checkpoint import Checkpoint
from pavelab.validation.cluster import on_cluster
from pavelab.validation.processes import end_processes, spare_cores
from pavelab.validation.sharing import Sharing
from pavelab.validation.work import Finished, Work

# A worker takes a second or two to import its libraries, so a short job is done sooner without any.
_TRIAL_SECONDS = 0.5
_WORTH_WORKERS_SECONDS = 3.0


@dataclass(frozen=True)
class Workers:
    """`jobs` worker processes, or the Dask scheduler at that address.

    With neither, this process does the tasks. It has that many `helpers` from the start, and one on every other core
    if the job proves long.
    """

    jobs: int | None = None
    scheduler: str | None = None
    checkpoint: Checkpoint | None = None
    helpers: int = 0

    @property
    def resumed(self) -> int:
        return self.checkpoint.resumed if self.checkpoint else 0

    def run(self, work: Work, count: int, progress: Progress | None = None) -> list[Any]:
        """work(0) to work(count - 1). To be saved in a checkpoint, a result must be plain JSON data."""
        if self.jobs is not None and (self.jobs < 1 or self.scheduler is not None):
            raise PavelabError("`jobs` is 1 or more, and does not go with `scheduler`, whose workers do the work.")
        saved: AbstractContextManager[dict[int, Any]] = (
            self.checkpoint.job(work) if self.checkpoint else nullcontext({})
        )
        with saved as results:
            tasks = [task for task in range(count) if task not in results]
            start, found_done = time.monotonic(), len(results)
            with closing(self._finished(work, tasks)) as finished:
                for done, (task, result) in enumerate(finished, 1):
                    results[task] = result
                    if progress:
                        minutes = (time.monotonic() - start) * (len(tasks) - done) / done / 60
                        left = f", about {minutes:.0f} min left" if minutes > 1.5 and done > 10 else ""
                        progress((found_done + done) / count, f"{found_done + done} of {count} fits{left}")
            return [results[task] for task in range(count)]

    def side_by_side(self, steps: Sequence[Callable[[], Any]], progress: Progress | None = None) -> list[Any]:
        """What each step returns. It need not be plain data, as none is saved."""
        return replace(self, checkpoint=None).run(lambda number: steps[number](), len(steps), progress)

    def _finished(self, work: Work, tasks: list[int]) -> Finished:
        if self.scheduler is not None:
            yield from on_cluster(work, tasks, self.scheduler)
            return
        sharing, start, on_trial = Sharing(work, tasks), time.monotonic(), self.jobs is None
        jobs = effective_n_jobs(self.jobs or 1) if len(tasks) > 1 else 1
        try:
            sharing.enlist(jobs if jobs > 1 else self.helpers)
            with one_blas_thread():
                while sharing.left:
                    yield from sharing.step(here=jobs == 1)
                    spent, left = time.monotonic() - start, sharing.left
                    is_long = spent > _TRIAL_SECONDS and spent * left > _WORTH_WORKERS_SECONDS * (len(tasks) - left)
                    if on_trial and is_long and left > 1:
                        sharing.enlist(spare_cores())
                        on_trial = False
        finally:
            if sharing.left and sharing.workers:
                end_processes()
