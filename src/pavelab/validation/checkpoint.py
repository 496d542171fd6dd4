"""Finished tasks on disk, so that an interrupted job goes on where it stopped."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self

import joblib

from pavelab.files import PathLike, write_files

_SECONDS_BETWEEN_SAVES = 2.0


@cache
def _versions() -> list[str]:
    return [version(name) for name in ("pavelab", "numpy", "scikit-learn")]


class Checkpoint:
    """A folder of JSON files. As a context manager, it removes the files of its own jobs if all ends well.

    `resumed` counts the tasks that were found done.
    """

    def __init__(self, folder: PathLike) -> None:
        self.folder = Path(folder)
        self.resumed = 0
        self._keys: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *details: object) -> None:
        if failure is None:
            with suppress(OSError):  # another job's files are still there
                for path in [path for key in self._keys for path in self._files(key)]:
                    path.unlink()
                self.folder.rmdir()

    @contextmanager
    def job(self, work: object) -> Iterator["SavedResults"]:
        """The results of exactly this work: other data, settings or library versions are another job."""
        key = joblib.hash((work, _versions()), "sha1")
        self._keys.add(key)
        results = SavedResults(self.folder, key)
        for path in self._files(key):
            with suppress(OSError, ValueError, TypeError):  # what is damaged is done again
                results.update({int(task): result for task, result in json.loads(path.read_bytes())})
        self.resumed += len(results)
        try:
            yield results
        finally:
            results.save()

    def _files(self, key: str) -> list[Path]:
        return sorted(self.folder.glob(f"{key}-*.json"))


class SavedResults(dict[int, Any]):
    """Results by task. Those that are set go to disk every few seconds."""

    def __init__(self, folder: Path, key: str) -> None:
        self._stem = folder / key
        self._unsaved: list[tuple[int, Any]] = []
        self._saved_at = time.monotonic()

    def __setitem__(self, task: int, result: Any) -> None:
        super().__setitem__(task, result)
        self._unsaved.append((task, result))
        if time.monotonic() - self._saved_at > _SECONDS_BETWEEN_SAVES:
            self.save()

    def save(self) -> None:
        if self._unsaved:
            write_files({Path(f"{self._stem}-{self._unsaved[0][0]}.json"): json.dumps(self._unsaved).encode()})
        self._unsaved, self._saved_at = [], time.monotonic()
