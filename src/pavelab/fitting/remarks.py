"""What the user should know of how a table was read for a fit."""

from collections.abc import Mapping, Sequence, Set

import numpy as np

from pavelab.fitting.variables import Variable
from pavelab.tables import Note, Table
from pavelab.tables.grid import listed

BLANK_IS_NONE = "A blank is read as none of the ingredient in"
_MOST_CAUTIONS = 3


def _is_alarming(note: Note, rows: Set[int], used: Set[str]) -> bool:
    return note.kind in ("impossible", "outlier") and any(row in rows and name in used for row, name in note.cells)


def cautions_on_cells(table: Table, rows: np.ndarray, used: Set[str]) -> list[str]:
    """One wrong cell can spoil a model, so those that cannot be right stand beside the verdict."""
    fitted = set(rows.tolist())
    messages = [note.message for note in table.notes if _is_alarming(note, fitted, used)]
    more = f" {len(messages) - _MOST_CAUTIONS} more columns have such cells." * (len(messages) > _MOST_CAUTIONS)
    cells = f"Check these cells, which were used as they stand. {' '.join(messages[:_MOST_CAUTIONS])}{more}"
    absent = [note.message for note in table.notes if note.kind == "absent" and note.cells[0][1] in used]
    return [cells, *absent] if messages else absent


def remarks_on_reading(
    table: Table, rows: int, inputs: Sequence[Variable], used: Set[str], overruled: Mapping[str, str]
) -> tuple[str, ...]:
    remarks = [f"{name} is an input as asked, but would be left out ({why})." for name, why in overruled.items()]
    if unmeasured := len(table.frame) - rows:
        has, is_ = ("row has", "is") if unmeasured == 1 else ("rows have", "are")
        remarks.append(f"{unmeasured} {has} no result to learn from, and {is_} left out.")
    none = [v.name for v in inputs if v.blank_is_zero and table.frame[v.name].isna().any()]
    if none:
        remarks.append(f"{BLANK_IS_NONE} {listed([repr(name) for name in none])}.")
    notes = [note for note in table.notes if not note.cells or used & {name for _, name in note.cells}]
    missing = [note for note in notes if note.kind == "missing" and note.cells[0][1] not in none]
    notes = [note for note in notes if note.kind not in ("missing", "absent")] + missing * (len(missing) <= 3)
    if len(missing) > 3:
        count = sum(len(note.cells) for note in missing)
        remarks.append(f"{count} cells in {len(missing)} columns are read as missing. `pavelab inspect` lists them.")
    return (*remarks, *(note.message for note in notes))
