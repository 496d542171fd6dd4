"""What a command leaves behind: its files, and a few lines on the terminal or one JSON object."""

import json
import math
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pavelab.reports.document import Document, Grid

_COLOURS = {"good": "green", "warning": "yellow", "bad": "red", "neutral": "cyan"}


def deliver(
    document: "Document",
    summary: Mapping[str, Any],
    *,
    folder: Path | None,
    as_json: bool,
    inputs: Iterable[Path | None],
    name: str | None = None,
    figures: str | None = None,
    extra_files: Mapping[Path, bytes] | None = None,
) -> None:
    """Write the document into `folder` (None writes nothing), then print its brief blocks or, as JSON, `summary`."""
    from pavelab.files import write_files

    files = dict(extra_files or {})
    if folder is not None:
        from pavelab.reports.folder import report_files

        files |= report_files(document, folder, name, figures)
    write_files(files, inputs)
    if as_json:
        print_json({**summary, "files": [str(path) for path in files]})
        return
    show(document)
    for path in dict.fromkeys(path.parent if path.parent.name == "figures" else path for path in files):
        sys.stdout.write(f"Wrote {printable(str(path))}\n")


def print_json(summary: Mapping[str, Any]) -> None:
    sys.stdout.write(json.dumps(_plain(summary), indent=2, allow_nan=False) + "\n")


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value if isinstance(value, str | int | float | None) else str(value)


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
