"""Room for text, which follows the font's size and not the figure's."""

from collections.abc import Collection
from textwrap import fill

import matplotlib as mpl

_LETTER = 0.6  # of the font's size: a letter's mean width in the widest of the usual fonts


def letters_in(inches: float) -> int:
    return max(1, int(72 * inches / (_LETTER * mpl.rcParams["font.size"])))


def wrapped(text: str, inches: float) -> str:
    return fill(text, letters_in(inches))


def legend_columns(labels: Collection[str], inches: float) -> int:
    """As many as fit. A key and its gaps take the room of five letters."""
    return max(1, letters_in(inches) // (5 + max(map(len, labels))))
