from pathlib import Path
from typing import Annotated

import typer

from pavelab.cli import options
from pavelab.cli.output import deliver, print_json
from pavelab.errors import PavelabError


def command(
    name: Annotated[str | None, typer.Argument(metavar="NAME", help="A preset to print.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="Copy it to this file.")] = None,
    as_json: options.Json = False,
) -> None:
    """List the shipped specifications, or copy one to edit.

    Example: pavelab specs ms2-medium -o my-spec.toml
    """
    from pavelab.files import write_files
    from pavelab.lab.specification import load_specification, preset_names, preset_text
    from pavelab.reports.specification import presets_document

    if name is None:
        if output:
            raise PavelabError(f"Name the preset to copy: {', '.join(preset_names())}.")
        presets = {preset: load_specification(preset) for preset in preset_names()}
        summary = {"presets": {preset: spec.model_dump(mode="json") for preset, spec in presets.items()}}
        deliver(presets_document(presets), summary, folder=None, as_json=as_json, inputs=[])
        return
    text = preset_text(name)
    if output:
        if output.exists():
            raise PavelabError(f"{output} exists, and may hold your edits. Move it, or give another name.")
        write_files({output: text.encode()})
    if as_json:
        print_json(load_specification(name).model_dump(mode="json") | {"files": [output] if output else []})
    else:
        typer.echo(f"Wrote {output}" if output else text)
