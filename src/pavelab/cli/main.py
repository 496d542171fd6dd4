"""Finds the commands, and turns a user's mistake into a message."""

import atexit
import gc
import os
import pkgutil
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from pavelab.cli import commands
from pavelab.errors import PavelabError


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"pavelab {version('pavelab')}")
        raise typer.Exit


def _overview(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """From a lab's spreadsheet to a validated model, predictions with intervals and a mix that should pass.

    Example: pavelab fit examples/sma.csv -t "MS (kN)" -o out
    """


def build_app() -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback()(_overview)
    for module in pkgutil.iter_modules(commands.__path__):
        app.command(module.name)(import_module(f"{commands.__name__}.{module.name}").command)
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    # Lab tables are small: one BLAS thread a fit is quicker, and the folds run side by side.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make a million objects that all stay, and by default the collector searches them over and over.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    # The lasso hides this itself, as it concerns only penalties too weak to be chosen, but cannot across threads.
    warnings.filterwarnings("ignore", "Objective did not converge")
    try:
        build_app()(args=arguments, prog_name="pavelab")
    except PavelabError as error:
        from pavelab.cli.output import printable

        typer.echo(f"Error: {printable(str(error))}", err=True)
        sys.exit(2)
