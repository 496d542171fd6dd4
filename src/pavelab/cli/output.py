"""What a command leaves behind: its files, and a few lines on the terminal or one JSON object."""

import json
import re
import signal
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pavelab.errors import reword
from pavelab.files import PathLike, write_results
from pavelab.options import flag, typed
from pavelab.results import Result, plain

if TYPE_CHECKING:
    from pavelab.reports.document import Document, Grid
    from pavelab.validation.parallel import Workers

# A request to end, a terminal that is closed, and Ctrl+Break on Windows.
_ENDINGS = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP", "SIGBREAK")]
_COLOURS = {"good": "green", "warning": "yellow", "bad": "red", "neutral": "cyan"}


def worded(text: str) -> str:
    """A message with its options as they are typed after a command."""
    return reword(text, _as_typed)


def _as_typed(name: str, value: Any) -> str:
    if isinstance(value, Mapping):
        return " ".join(f'{flag(name)} "{key}={typed(item)}"' for key, item in value.items())
    if value is False:
        return flag(f"no_{name}")
    values = [] if value is None or value is True else value if isinstance(value, list | tuple) else [value]
    words = [word if re.fullmatch(r"[\w.-]+", word) else f'"{word}"' for word in map(typed, values)]
    repeated = isinstance(value, list) and words
    return " ".join([f"{flag(name)} {word}" for word in words] if repeated else [flag(name), *words])


def deliver_result(
    result: Result,
    *,
    folder: Path | None,
    as_json: bool,
    figures: str | None = None,
    workers: "Workers | None" = None,
    **more: Any,
) -> None:
    """`deliver` a result with the files that its own `save` writes. `more` joins its JSON."""
    deliver(
        result.report(),
        result.to_dict() | more if as_json else {},
        folder=folder,
        as_json=as_json,
        inputs=result._inputs(),
        name=result._name(),
        figures=figures,
        extra_files=result._other_files(folder) if folder else None,
        workers=workers,
    )


def deliver(
    document: "Document",
    summary: Mapping[str, Any],
    *,
    folder: Path | None,
    as_json: bool,
    inputs: Iterable[PathLike | None],
    name: str | None = None,
    figures: str | None = None,
    extra_files: Mapping[Path, bytes] | None = None,
    workers: "Workers | None" = None,
) -> None:
    """Write the document into `folder` (None writes nothing), then print its brief blocks or, as JSON, `summary`."""
    document = document.worded(worded)
    with _unwinding_if_terminated():
        if folder is None:
            files, earlier = list(extra_files or {}), write_results(extra_files or {}, inputs)
        else:
            from pavelab.reports.folder import save_report

            files, earlier = save_report(document, folder, name, figures, extra_files, inputs, workers)
    if as_json:
        print_json({**summary, "files": files, "earlier": earlier})
        return
    show(document)
    # Files in a subfolder, such as figures/, are shown as that folder.
    inner = {path: folder / path.relative_to(folder).parts[0] for path in files if folder and folder in path.parents}
    for path in dict.fromkeys(inner.get(path, path) for path in files):
        sys.stdout.write(f"Wrote {printable(str(path))}\n")
    if earlier:
        sys.stdout.write(f"The earlier results are kept in {printable(str(earlier))}\n")


@contextmanager
def _unwinding_if_terminated() -> Iterator[None]:
    """Python's default is to stop on the spot, which would leave drafts and half-moved results behind."""
    endings = [number for number in _ENDINGS if signal.getsignal(number) == signal.SIG_DFL]  # nohup ignores one
    for number in endings:
        signal.signal(number, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        for number in endings:
            signal.signal(number, signal.SIG_DFL)


def print_json(summary: Mapping[str, Any]) -> None:
    sys.stdout.write(json.dumps(plain(summary, worded), indent=2, allow_nan=False) + "\n")


def printable(text: str) -> str:
    """Text from a sheet, without the control characters that would act on a terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "?", text)


def show(document: "Document") -> None:
    """Print the verdicts, and the blocks marked brief."""
    from rich.console import Console

    from pavelab.reports.document import Bullets, Code, Facts, Grid, Paragraph, Verdict

    # In a pipe nothing is wrapped or cut, so that messages can be searched for.
    console = Console(markup=False, highlight=False, emoji=False, width=None if sys.stdout.isatty() else 1000)

    def say(text: str, style: str = "") -> None:
        if text:
            console.print(printable(text), style=style)

    for block in document.blocks:
        if not (isinstance(block, Verdict) or getattr(block, "brief", False)):
            continue
        say(getattr(block, "title", ""), "bold")
        match block:
            case Verdict():
                say(block.text, f"bold {_COLOURS[block.tone]}")
                say(block.detail)
            case Paragraph() | Code():
                say(block.text)
            case Bullets():
                say("\n".join(f"- {item}" for item in block.items))
            case Facts():
                say("\n".join(f"  {label}: {value}" for label, value in block.values.items()))
            case Grid():
                console.print(_terminal_table(block))
                hidden = len(block.frame) - block.shown_rows
                say(f"and {hidden} more rows" if hidden > 0 else "")
                say(block.note, "dim")
        console.print()


def _terminal_table(grid: "Grid") -> Any:
    from rich import box
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name, numeric in zip(grid.frame.columns, grid.numeric_columns(), strict=True):
        table.add_column(printable(str(name)), justify="right" if numeric else "left", overflow="fold")
    for row in grid.text_rows():
        table.add_row(*map(printable, row))
    return table


@contextmanager
def progress_bar() -> Iterator[Callable[[float, str], None]]:
    """A `progress(share done, what is being done)` callback that draws on standard error, if that is a terminal."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = (BarColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False))
    with Progress(*columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task("Starting", total=1)
        yield lambda done, doing: bar.update(task, completed=done, description=printable(doing))
