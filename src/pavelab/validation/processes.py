"""This machine's worker processes, which stay for the next job. It imports little, so that they can start early."""

import gc
import os
import signal
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Executor
from contextlib import suppress
from importlib import import_module

import psutil
from joblib import effective_n_jobs
from joblib.externals.loky import ProcessPoolExecutor

_IDLE_SECONDS = 300
_ONE_THREAD = {f"{name}_THREADS": "1" for name in ("OMP_NUM", "OPENBLAS_NUM", "MKL_NUM", "VECLIB_MAXIMUM")}

# For each process, the executor that it belongs to.
_running: list[ProcessPoolExecutor] = []


def spare_cores() -> int:
    """All but one; and none where no process may be started, as in a worker of `multiprocessing`."""
    return effective_n_jobs(-1) - 1


def processes(count: int, imports: Sequence[str] = ()) -> list[Executor]:
    """An executor for each of that many processes. Those that have to be started begin with these `imports`."""
    if (missing := count - len(_running)) > 0:
        # Unlike those of `multiprocessing`, loky's workers need no main guard, and can run a notebook's functions.
        executor = ProcessPoolExecutor(
            missing, timeout=_IDLE_SECONDS, initializer=_prepare, initargs=(os.getpid(), imports), env=_ONE_THREAD
        )
        executor.submit(int)  # it starts them with its first task
        _running.extend([executor] * missing)
    return [*_running[:count]]


def end_processes() -> None:
    """At once, whatever they are doing."""
    while _running:
        _running.pop().shutdown(kill_workers=True)


def _prepare(parent: int, imports: Sequence[str]) -> None:
    _end_with(parent)
    gc.set_threshold(200_000)  # as for the command itself
    for name in imports:
        import_module(name)


def _end_with(parent: int) -> None:
    """Run in each worker: leave Ctrl-C to the parent, and end if the parent is killed before it can end its workers."""

    def watch() -> None:
        # Not `os.getppid`: on Windows it never changes, and a launcher may stand between the two.
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
