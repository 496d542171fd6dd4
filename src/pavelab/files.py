"""Writing results so that a failure never damages what was there before."""

import os
import secrets
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from pavelab.errors import PavelabError

PathLike = str | os.PathLike[str]


def refuse_overwriting(outputs: Iterable[PathLike], inputs: Iterable[PathLike | None]) -> None:
    """Raise if one of the outputs is one of the inputs, under whatever name."""
    given = [Path(path) for path in inputs if path is not None and Path(path).exists()]
    for output in map(Path, outputs):
        if output.exists() and any(output.samefile(path) for path in given):
            raise PavelabError(f"{output} is one of this command's inputs. Choose another place with -o.")


def write_files(contents: Mapping[Path, bytes], inputs: Iterable[PathLike | None] = ()) -> None:
    """Write the files whole, or leave the earlier ones as they were.

    Nothing is moved into place until every file is on disk, so a model never stands beside an older run's report.
    """
    refuse_overwriting(contents, inputs)
    drafts = {path: path.with_name(f".{secrets.token_hex(6)}.part") for path in contents}
    path = None
    try:
        for path, data in contents.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            if path.exists():
                path.open("ab").close()  # fails now, not midway, where Excel holds the file
            with drafts[path].open("xb") as draft:
                draft.write(data)
                draft.flush()
                os.fsync(draft.fileno())
        for path, written in drafts.items():
            written.replace(path)
    except OSError as error:
        remedy = " If it is open in Excel, close it." if isinstance(error, PermissionError) else ""
        raise PavelabError(f"Cannot write {path}: {error.strerror}.{remedy}") from error
    finally:
        for written in drafts.values():
            with suppress(OSError):
                written.unlink()
