"""Files that the user brings: kept under the app's own names, and read as the commands read them."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from pavelab.app.state import Kind, Limits, Roles, State, Upload
from pavelab.app.workspace import CELLS_FILE, MODEL_FILE, Work, Workspace, next_numbered
from pavelab.errors import PavelabError
from pavelab.examples import example_path
from pavelab.files import write_files
from pavelab.fitting.model import load
from pavelab.reports.commands import repeated
from pavelab.tables import Table, read

_ENDINGS = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".pavelab")
_MENDABLE = re.compile(r"--(sheet|header-row|decimal|unit)\b")
_EXAMPLE_CHOICES: dict[Kind, tuple[str | None, dict[str, float | str]]] = {
    "marshall": ("ms2-heavy", {"gsb": 2.66, "gb": 1.03, "nmas": 12.5}),
    "blend": ("ms2-heavy", {"nmas": 12.5}),
    "tsr": (None, {"least_tsr": 80}),
    "modulus": (None, {"confining": 35, "deviator": 103}),
}


def stored_as(stem: str, name: str) -> Upload:
    ending = next((ending for ending in _ENDINGS if name.lower().endswith(ending)), ".dat")
    return Upload(name=name, file=stem + ending)


@contextmanager
def called(name: str, path: Path) -> Iterator[None]:
    """Errors name the file as the user knows it."""
    try:
        yield
    except PavelabError as error:
        raise PavelabError(str(error).replace(str(path), path.name).replace(path.name, name)) from error


def read_upload(folder: Path, upload: Upload) -> Table:
    path = folder / upload.file
    with called(upload.name, path):
        table = read(path, **upload.reading.model_dump())
    return replace(table, origin=table.origin.replace(path.name, upload.name, 1))


def reading_words(upload: Upload) -> list[str]:
    """The options with which a command reads the file in the same way."""
    reading = upload.reading
    return [
        *repeated("--sheet", [reading.sheet]),
        *repeated("--header-row", [reading.header_row]),
        *repeated("--unit", [f"{name}={unit}" for name, unit in reading.units.items()]),
        *repeated("--decimal", [reading.decimal]),
    ]


@contextmanager
def on_trial(upload: Upload, content: bytes) -> Iterator[Path]:
    """A scratch folder with the file in it, so that a bad file never touches the user's work."""
    with TemporaryDirectory(prefix="pavelab-") as scratch:
        write_files({Path(scratch, upload.file): content})
        yield Path(scratch)


def _try_table(upload: Upload, content: bytes) -> Table | None:
    """None for a file that may yet be read, once the user has chosen its sheet or the like."""
    with on_trial(upload, content) as folder:
        try:
            return read_upload(folder, upload)
        except PavelabError as error:
            if _MENDABLE.search(str(error)):
                return None
            raise


def open_file(workspace: Workspace, name: str, content: bytes) -> Work:
    """New work from a table, or from a model saved earlier."""
    upload = stored_as("data", name)
    if upload.file.endswith(".pavelab"):
        with on_trial(upload, content) as folder, called(name, folder / upload.file):
            load(folder / upload.file)
        return workspace.create(State(kind="model", title=name), {f"fit-1/{MODEL_FILE}": content})
    table = _try_table(upload, content)
    roles = Roles(targets=likely_targets(table) if table else [])
    return workspace.create(State(kind="model", title=name, data=upload, roles=roles), {upload.file: content})


def likely_targets(table: Table) -> list[str]:
    """The first test results in the table, as a start that the user can change."""
    results = (c for c in table.columns if c.kind == "number" and c.quantity and c.quantity.stage == "result")
    return [column.name for column in results if not column.control][:2]


def open_example(workspace: Workspace, name: str) -> Work:
    return open_file(workspace, name, example_path(name).read_bytes())


def open_worksheet(workspace: Workspace, kind: Kind, title: str, example: bool) -> Work:
    """The example with its options, or its headers alone: no figure of the example may stray into a lab's sheet."""
    rows = list(csv.reader(example_path(f"{kind}.csv").read_text("utf-8").splitlines()))
    cells = io.StringIO()
    csv.writer(cells, "excel-tab").writerows(rows if example else rows[:1])
    spec, options = _EXAMPLE_CHOICES[kind] if example else (None, {})
    state = State(kind=kind, title=title + " example" * example, limits=Limits(spec=spec), options=options)
    return workspace.create(state, {CELLS_FILE: cells.getvalue().encode()})


def add_table(work: Work, section: Literal["data", "new_mixes"], name: str, content: bytes) -> None:
    """Use another file from now on. The earlier one stays, for the commands that name it."""
    upload = stored_as(next_numbered(work.folder, section.replace("_", "-")).name, name)
    earlier = getattr(work.state, section)
    if earlier and earlier.name == name:  # the same sheet, corrected
        upload = upload.model_copy(update={"reading": earlier.reading})
    _try_table(upload, content)
    write_files({work.folder / upload.file: content})
    work.update(**{section: upload})
