"""Tasks on the Dask cluster that the user names. Nothing here starts a cluster or looks for one."""

from concurrent.futures import CancelledError
from importlib.metadata import PackageNotFoundError, version
from typing import Any

from pavelab.errors import PavelabError, mention
from pavelab.validation.work import Finished, Work, run_batch

_PATIENCE_SECONDS = 15
_BATCHES_A_WORKER = 16
_LARGEST_BATCH = 50


def on_cluster(work: Work, tasks: list[int], address: str) -> Finished:
    """Each task's number and result, as they finish. The scheduler gives a lost worker's tasks to the others."""
    try:
        from distributed import KilledWorker, as_completed
    except ImportError as error:
        raise PavelabError("`scheduler` needs Dask. Install it with: pip install 'pavelab[cluster]'") from error

    with _connect(address) as client:
        size = min(_LARGEST_BATCH, 1 + len(tasks) // (_BATCHES_A_WORKER * _count_workers(client, address)))
        # A task's result can be made again when its worker is lost; data that were scattered cannot.
        shared = client.submit(list, [work], pure=False)
        batches = [tasks[start : start + size] for start in range(0, len(tasks), size)]
        futures = [client.submit(_run_shared, shared, batch, pure=False) for batch in batches]
        try:
            for future in as_completed(futures, loop=client.loop):
                yield from future.result()
        except (KilledWorker, OSError, CancelledError) as error:
            raise PavelabError(
                f"The cluster at {address} lost the job ({error}). Run the same command again to go on from here."
            ) from error


def _run_shared(shared: list[Work], tasks: list[int]) -> list[tuple[int, Any]]:
    return run_batch(shared[0], tasks)


def _connect(address: str) -> Any:
    from distributed import Client

    remedy = "Give the address that `dask scheduler` prints, such as tcp://HOST:8786."
    if not address.rpartition("://")[2].partition(":")[0].strip():
        raise PavelabError(f"{mention('scheduler', address)} names no host. {remedy}")
    try:
        return Client(address, timeout=_PATIENCE_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise PavelabError(f"No Dask scheduler answers at {address}. {remedy}") from error


def _count_workers(client: Any, address: str) -> int:
    """Waits for the first, and refuses any whose pavelab could give other numbers."""
    try:
        client.wait_for_workers(1, timeout=_PATIENCE_SECONDS)
    except TimeoutError as error:
        raise PavelabError(f"The scheduler has no workers. Start some with: dask worker {address}") from error
    versions = client.run(version, "pavelab", on_error="return")
    for worker, theirs in versions.items():
        if isinstance(theirs, PackageNotFoundError) or (isinstance(theirs, str) and theirs != version("pavelab")):
            raise PavelabError(f"The worker at {worker} lacks pavelab {version('pavelab')}. Install it there.")
    return max(1, len(versions))
