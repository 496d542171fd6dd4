"""One job's tasks, shared out among this machine's processes as each becomes free."""

import pickle
import threading
import time
from collections import deque
from collections.abc import Iterable
from concurrent.futures import BrokenExecutor, Executor
from contextlib import suppress
from functools import lru_cache
from queue import Empty, SimpleQueue
from typing import Any

import cloudpickle

from pavelab.errors import PavelabError
from pavelab.validation.processes import processes
from pavelab.validation.work import Finished, Work, run_batch

_BATCH_SECONDS = 0.25  # long beside the journey to a worker and back, and short beside anyone's patience


class Sharing:
    """`left` counts the tasks whose results have not been handed over. `workers` is how many processes take part."""

    def __init__(self, work: Work, tasks: Iterable[int]) -> None:
        self._work, self._waiting = work, deque(tasks)
        self._returned: SimpleQueue[list[tuple[int, Any]] | BaseException] = SimpleQueue()
        self.left, self.workers = len(self._waiting), 0

    def enlist(self, workers: int) -> None:
        """Have that many worker processes take part. Each joins in once it has imported what the work needs."""
        if new := processes(workers)[self.workers :]:
            pickled, self.workers = cloudpickle.dumps(self._work), workers
            for executor in new:
                threading.Thread(target=self._supply, args=(executor, pickled), daemon=True).start()

    def step(self, *, here: bool) -> Finished:
        """Do a task `here` if one is waiting, or else wait for the workers. Then hand over all that has finished."""
        own = self._take(1) if here else []
        if own:
            self._returned.put([(own[0], self._work(own[0]))])
        with suppress(Empty):
            while self.left:
                # In short waits, since on Windows Ctrl-C does not end one.
                returned = self._returned.get(block=not own, timeout=_BATCH_SECONDS)
                if isinstance(returned, BrokenExecutor):
                    raise PavelabError(
                        "A worker process was killed, perhaps for want of memory. "
                        "Run the same command again to go on from here, with fewer `jobs` if it recurs."
                    ) from returned
                if isinstance(returned, BaseException):
                    raise returned
                self.left -= len(returned)
                yield from returned

    def _take(self, count: int) -> list[int]:
        taken: list[int] = []
        with suppress(IndexError):
            while len(taken) < count:
                taken.append(self._waiting.popleft())
        return taken

    def _supply(self, executor: Executor, pickled: bytes) -> None:
        """Keep one worker busy. Its batches shrink towards the end, so that all finish together."""
        try:
            executor.submit(_run_pickled, pickled, []).result()
            size = 1
            while batch := self._take(size):
                start = time.perf_counter()
                self._returned.put(executor.submit(_run_pickled, pickled, batch).result())
                in_time = int(size * _BATCH_SECONDS / (time.perf_counter() - start))
                size = max(1, min(8 * size, in_time, len(self._waiting) // (2 * self.workers + 1)))
        except BaseException as error:
            self._returned.put(error)


_unpickled = lru_cache(maxsize=1)(pickle.loads)


def _run_pickled(pickled: bytes, tasks: list[int]) -> list[tuple[int, Any]]:
    return run_batch(_unpickled(pickled), tasks)
