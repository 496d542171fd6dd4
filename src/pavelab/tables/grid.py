"""A sheet as a rectangle of cells, before any table is found in it."""

import math
from typing import Any


def address(sheet: str | None, row: int, column: int) -> str:
    """A cell as Excel names it, from a row and a column counted from 0.

    >>> address("Sheet1", 6, 2), address(None, 0, 27)
    ('Sheet1!C7', 'AB1')
    """
    letters, rest = "", int(column) + 1
    while rest:
        rest, letter = divmod(rest - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"{sheet}!{letters}{row + 1}" if sheet else f"{letters}{row + 1}"


def text_of(cell: Any) -> str | None:
    """A cell as text with single spaces, or None if it is blank."""
    if isinstance(cell, float):
        return None if math.isnan(cell) else f"{cell:.15g}"
    return None if cell is None else " ".join(str(cell).split()) or None
