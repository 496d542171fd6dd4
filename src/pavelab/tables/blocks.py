"""Values written once for a block of rows: a merged cell, a ditto mark, or a mix's label on its first row only."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from pavelab.quantities import Quantity
from pavelab.tables.cells import Kind
from pavelab.tables.grid import Merge

_DITTO = ['"', "''", "〃", "”", "-do-", "ditto"]


def merge_sources(merges: Sequence[Merge], rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """For each cell of the records, the sheet row that holds its value: its own, or the top of its merge."""
    sources = np.repeat(rows[:, None], len(columns), axis=1)
    positions = {int(column): position for position, column in enumerate(columns)}
    for merge in merges:
        first, end = np.searchsorted(rows, [merge.top, merge.bottom + 1])
        if merge.left in positions and first < end and rows[first] == merge.top:
            sources[first:end, positions[merge.left]] = merge.top
    return sources


def block_sources(cells: np.ndarray, kinds: np.ndarray, quantities: Sequence[Quantity | None]) -> np.ndarray:
    """For each cell of the records, the record that holds its value.

    A blank takes the value above it only where a key column shows the blocks. Results are never filled in.
    """
    positions = np.arange(len(cells))
    sources = np.repeat(positions[:, None], cells.shape[1], axis=1)
    filled = kinds != Kind.BLANK
    keys = [quantity.key if quantity else None for quantity in quantities]
    for column in np.flatnonzero((kinds == Kind.TEXT).any(axis=0)):
        sources[:, column] = np.maximum.accumulate(np.where(np.isin(cells[:, column], _DITTO), 0, positions))
    fillable = [
        column
        for column, quantity in enumerate(quantities)
        if quantity is None
        or quantity.stage in ("batching", "condition")
        or quantity.key in ("mix_id", "source", "date")
    ]
    first = next((column for column, key in enumerate(keys) if key not in ("row_id", "replicate")), None)
    labels = [column for column, key in enumerate(keys) if key in ("mix_id", "source")]
    if keys[0] == "row_id" and not filled[:, 0].all():  # a number for each mix, not for each row
        labels, fillable = [0, *labels], [0, *fillable]
    done: set[int] = set()
    for key in sorted({*labels, *([first] if first in fillable else [])}, key=lambda column: filled[:, column].sum()):
        starts = filled[:, key]
        is_label = key in labels or (kinds[starts, key] == Kind.TEXT).all()
        if not _shows_blocks(starts, is_label, key in labels):
            continue
        block_start = np.maximum.accumulate(np.where(starts, positions, 0))
        for column in set(fillable) - done:
            if filled[:, column].any() and not (filled[:, column] & ~starts).any():
                sources[:, column] = block_start
                done.add(column)
    return sources


def _shows_blocks(starts: np.ndarray, is_text: bool, is_known_label: bool) -> bool:
    """Whether the blanks of a column are too regular to be missing values."""
    if not starts[0] or starts.all():
        return False
    lengths = np.diff([*np.flatnonzero(starts), len(starts)])
    if is_known_label:
        return bool((lengths > 1).mean() >= 0.5)
    if len(lengths) < 2 or lengths.min() < 2:
        return False
    return is_text or Counter(lengths.tolist()).most_common(1)[0][1] >= 2 / 3 * len(lengths)
