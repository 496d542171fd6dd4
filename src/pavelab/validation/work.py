"""Work that is cut into numbered tasks, as a worker runs it here or on a cluster."""

from collections.abc import Callable, Generator
from typing import Any

from pavelab.models.threads import one_blas_thread

Work = Callable[[int], Any]
Finished = Generator[tuple[int, Any], None, None]


def run_batch(work: Work, tasks: list[int]) -> list[tuple[int, Any]]:
    with one_blas_thread():
        return [(task, work(task)) for task in tasks]
