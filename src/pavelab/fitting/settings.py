"""Values that the user types for a column, as with `--set "Age=28"`."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from pavelab.errors import PavelabError
from pavelab.fitting.variables import Variable, matching_columns, position_of
from pavelab.tables import Table, read


def coded_setting(name: str, value: Any, variables: Sequence[Variable]) -> tuple[int, float]:
    """Which variable is meant, and the value's code. The name may carry another unit: "Age (h)"."""
    position = position_of(name, variables)
    table = read(pd.DataFrame({name: [value]}))
    try:
        return position, float(variables[position].code(table, table.columns[0].name)[0])
    except PavelabError as error:
        raise PavelabError(f"Cannot set {variables[position].name} to {value!r}: {error}") from error


def with_settings(table: Table | None, settings: Mapping[str, Any], variables: Sequence[Variable]) -> Table:
    """The table with each setting in every row, in place of the column if it has one. With no table, one row."""
    if table is not None and not settings:
        return table
    values = {}
    for name, value in settings.items():
        position, code = coded_setting(name, value, variables)
        values[variables[position].name] = code if variables[position].categories is None else value
    if table is None:
        return read(pd.DataFrame({name: [value] for name, value in values.items()}))
    # Read through the variables first, so that a bad cell is named by its place in the user's own sheet.
    for variable, column in zip(variables, matching_columns(table, variables), strict=True):
        if column is not None and variable.name not in values:
            numeric = variable.categories is None
            values[variable.name] = variable.code(table, column) if numeric else table.categories(column)
    return read(pd.DataFrame(values, index=table.frame.index))
