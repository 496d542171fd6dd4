"""A user's column as a model remembers it, and the coded matrix in which rows travel.

The coded matrix has a float column for each variable: the number in the variable's unit, or the position of the
category. NaN is a blank, and -1 in a category's column is a category that the model has not seen.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pavelab.errors import PavelabError
from pavelab.forms.base import Record
from pavelab.quantities import Quantity, lookup, match_name
from pavelab.tables import Column, Table, category_key

UNSEEN = -1


class Variable(Record):
    name: str
    label: str
    unit: str | None = None
    categories: tuple[str, ...] | None = None
    quantity_key: str | None = None
    sieve_mm: float | None = None

    @classmethod
    def of(cls, table: Table, column: Column, rows: np.ndarray, as_category: bool = False) -> "Variable":
        """What those rows of the table hold in that column."""
        categories = None
        if as_category or column.kind == "category":
            categories = tuple(sorted({text for text in table.categories(column.name)[rows] if text is not None}))
        return cls(
            name=column.name,
            label=column.label,
            unit=column.unit,
            categories=categories,
            quantity_key=column.quantity.key if column.quantity else None,
            sieve_mm=column.sieve_mm,
        )

    @property
    def quantity(self) -> Quantity | None:
        return lookup(self.quantity_key) if self.quantity_key else None

    def code(self, table: Table, name: str) -> np.ndarray:
        """The table's column `name` as this variable: converted to its unit, or as its category codes."""
        if self.categories is None:
            return table.numbers(name, self.unit if table.column(name).unit else None)
        positions, texts = pd.factorize(table.categories(name))
        known = {category_key(category): code for code, category in enumerate(self.categories)}
        return np.array([*(known.get(category_key(text), UNSEEN) for text in texts), np.nan])[positions]

    def decode(self, codes: np.ndarray) -> np.ndarray:
        if self.categories is None:
            return codes
        return np.array([*self.categories, None], dtype=object)[np.nan_to_num(codes, nan=UNSEEN).astype(int)]


def position_of(name: str, variables: Sequence[Variable], role: str = "input") -> int:
    """Which variable a user means by `name`: in any letter case, with or without its unit."""
    names = [variable.name for variable in variables]
    found = match_name(name, names)
    if found is None:
        raise PavelabError(f"The model has no {role} {name!r}. It has: {', '.join(names)}.")
    return names.index(found)


def matching_columns(table: Table, variables: Sequence[Variable]) -> list[str | None]:
    """The table's column for each variable, or None. No column stands for two variables."""
    names = [column.name for column in table.columns]
    others = [name for name in names if name not in {variable.name for variable in variables}]
    found: list[str | None] = []
    for variable in variables:
        if variable.name in names:
            found.append(variable.name)
            continue
        found.append(match_name(variable.name, others) or match_name(variable.label, others))
        if found[-1] is not None and found.count(found[-1]) > 1:
            twin = variables[found.index(found[-1])].name
            raise PavelabError(f"Column {found[-1]!r} could be {twin!r} or {variable.name!r}. Give it its full name.")
    return found


def encode(table: Table, variables: Sequence[Variable]) -> np.ndarray:
    """The coded matrix of a table whose columns may stand in any order and in other units."""
    names = matching_columns(table, variables)
    if absent := [repr(variable.name) for variable, name in zip(variables, names, strict=True) if name is None]:
        raise PavelabError(
            f"{table.origin} has no column {', '.join(absent)}, which the model needs. "
            'Add it, or give one value for all rows with --set "COLUMN=VALUE".'
        )
    return np.column_stack([variable.code(table, str(name)) for variable, name in zip(variables, names, strict=True)])


def decode(coded: np.ndarray, variables: Sequence[Variable]) -> pd.DataFrame:
    """A coded matrix in the user's own columns."""
    return pd.DataFrame({variable.name: variable.decode(coded[:, j]) for j, variable in enumerate(variables)})
