"""Where the example sheets are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent


def example_path(name: str = "") -> Path:
    """A shipped example sheet or, with no name, their folder."""
    installed = _PACKAGE / "example_sheets"
    return (installed if installed.is_dir() else _PACKAGE.parents[1] / "examples") / name
