"""The options that the lab's worksheet commands share."""

from collections.abc import Sequence
from typing import Annotated

import typer

from pavelab.cli.options import pairs
from pavelab.errors import PavelabError

_SPEC = typer.Option("--spec", metavar="NAME|FILE", help="A preset (see `pavelab specs`) or your own TOML file.")
Spec = Annotated[str, _SPEC]
OptionalSpec = Annotated[str | None, _SPEC]
Require = Annotated[
    list[str] | None, typer.Option("--require", metavar='"X >= VALUE UNIT"', help="A limit of your own. Repeatable.")
]
Nmas = Annotated[float | None, typer.Option("--nmas", metavar="MM", help="Nominal maximum aggregate size.")]


def figures_by_name(written: Sequence[str] | None, option: str) -> dict[str, float]:
    """The NAME=NUMBER arguments of an option."""
    found = {}
    for name, text in pairs(written, option).items():
        try:
            found[name] = float(text.removesuffix("%"))
        except ValueError:
            raise PavelabError(f'{option} "{name}={text}" needs a number after the equals sign.') from None
    return found
