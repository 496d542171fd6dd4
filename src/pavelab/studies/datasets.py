"""Finding a paper's columns in a user's table, and cutting a dataset down to them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pavelab.errors import PavelabError
from pavelab.fitting.dataset import Dataset, Target
from pavelab.quantities import lookup
from pavelab.tables import Column, Table


def measured_columns(table: Table, keys: Sequence[str], required: bool = True) -> dict[str, Column]:
    """The first filled column, other than a control's, for each of these glossary quantities that the table has."""
    found = {}
    for key in keys:
        if columns := [c for c in table.find(key) if not c.control and table.frame[c.name].notna().any()]:
            found[key] = columns[0]
    if required and not found:
        wanted = ", ".join(repr(lookup(key).name) for key in keys)
        present = ", ".join(repr(column.name) for column in table.columns[:30])
        raise PavelabError(f"{table.origin} has none of the columns {wanted}. Head one so. Its columns are {present}.")
    return found


def unit_remarks(targets: Sequence[Target], units: Sequence[str]) -> list[str]:
    return [
        f'{target.name} has no unit, and is taken to be in {unit}. If it is not, give --unit "{target.name}=UNIT".'
        for target, unit in zip(targets, units, strict=True)
        if target.unit is None
    ]


def with_inputs(data: Dataset, names: Sequence[str]) -> Dataset:
    kept = [position for position, variable in enumerate(data.inputs) if variable.name in names]
    return data.model_copy(update={"inputs": tuple(data.inputs[j] for j in kept), "X": data.X[:, kept]})


def input_frame(data: Dataset) -> pd.DataFrame:
    return data.frame().iloc[:, : len(data.inputs)]


def with_target(data: Dataset, position: int) -> Dataset:
    one = slice(position, position + 1)
    return data.model_copy(update={"targets": data.targets[one], "Y": data.Y[:, one], "places": data.places[one]})


def with_rows(data: Dataset, rows: np.ndarray) -> Dataset:
    arrays = {name: getattr(data, name) for name in ("X", "Y", "groups", "sources", "rows")}
    places = tuple(tuple(cells[row] for row in rows) for cells in data.places)
    kept = {name: values[rows] for name, values in arrays.items() if values is not None}
    return data.model_copy(update={**kept, "places": places})
