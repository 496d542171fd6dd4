"""The command that repeats a result."""

import os
import shlex
import subprocess
from collections.abc import Iterable

from pavelab.fitting.model import Recipe


def command_line(*words: object) -> str:
    """`pavelab` and its arguments, quoted for this machine's shell so that a column's name stays a name."""
    arguments = ["pavelab", *map(str, words)]
    return subprocess.list2cmdline(arguments) if os.name == "nt" else shlex.join(arguments)


def repeated(option: str, values: Iterable[object]) -> list[str]:
    """The option before each of the values that is not None."""
    return [word for value in values if value is not None for word in (option, str(value))]


def fit_command(recipe: Recipe) -> str:
    return command_line(
        "fit",
        recipe.file or "FILE",
        *(word for option in recipe.reading for word in option),
        *repeated("-t", recipe.targets),
        *repeated("--input", recipe.inputs),
        *repeated("--ignore", recipe.ignore),
        *repeated("--control", recipe.controls),
        *repeated("--group", [recipe.group]),
        *repeated("--source", [recipe.source]),
        *repeated("--model", recipe.models),
        *repeated("--features", [recipe.features]),
        "--seed",
        recipe.seed,
    )
