from pathlib import Path
from typing import Annotated

import typer

from pavelab.cli import options
from pavelab.cli.output import print_json, printable


def command(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", help="Where to put them.")] = Path("examples"),
    as_json: options.Json = False,
) -> None:
    """Copy the example sheets, which double as templates.

    A file that is already there is left as it is.

    Example: pavelab examples
    """
    from pavelab.examples import copy_examples

    copied = copy_examples(folder)
    if as_json:
        print_json({"files": copied})
    else:
        typer.echo(f"Copied {len(copied)} example sheets to {printable(str(folder))}")
