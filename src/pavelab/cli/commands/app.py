from pathlib import Path
from typing import Annotated

import typer


def command(
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, metavar="N", help="The port. By default 8765 or, if that is taken, a free one."),
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open the browser.")] = False,
    folder: Annotated[Path, typer.Option(metavar="DIR", help="The folder that keeps the work.")] = Path(
        "~/pavelab-work"
    ),
) -> None:
    """Do the whole job in a browser.

    The app needs no network and answers this computer only. Ctrl+C stops it.

    Example: pavelab app --folder bridge-road
    """
    from pavelab.app.server import serve
    from pavelab.cli.output import printable

    def announce(address: str, kept_in: Path) -> None:
        typer.echo(f"pavelab is at {address}\nYour work is kept in {printable(str(kept_in))}\nPress Ctrl+C to stop.")

    serve(folder, port, open_browser=not no_browser, announce=announce)
