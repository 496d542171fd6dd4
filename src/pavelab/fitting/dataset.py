"""The rows that a model is fitted on, with the role of each column settled."""

from collections.abc import Sequence
from typing import Self

import numpy as np
import pandas as pd
from pydantic import Field

from pavelab.columns.columns_file import ColumnRecord
from pavelab.errors import PavelabError
from pavelab.fitting.carried import Carried
from pavelab.fitting.variables import Variable, decode, position_of
from pavelab.forms.base import Floats, Integers, Record
from pavelab.tables import Table


class Control(Record):
    """Marks a target that is measured / control - 1."""

    measured: Variable
    control: Variable

    def values(self, table: Table, name: str) -> np.ndarray:
        """The control's results in that column of a table, in the unit of the measured ones."""
        values = self.control.code(table, name)
        for row in np.flatnonzero(values <= 0):
            raise PavelabError(f"{table.cell(int(row), name)}: a control mix's result must be above zero.")
        return values


class Target(Variable):
    control: Control | None = None


class Constant(Record):
    """A part of the recipe, or a condition, that was the same in every row. `code` is its value, coded."""

    variable: Variable
    code: float


class Dataset(Record):
    """`X` is the coded matrix of `inputs`. `Y` has a column for each target, with NaN where it was not measured.

    `groups` numbers each row's mix, and `sources` holds its code among the categories of `source`.
    `series` numbers each row's series: one blend at several doses. `dates` gives its date, in days since 1970.
    `rows` gives each row's position in the table, and `places` gives, for each target, the cell of each row.
    `headers` lists all of the table's columns in order, and `columns` says what each was taken for.
    `left_out` maps each unused column to the reason, and `remarks` lists what else the user should know.
    `cautions` are what must stand beside the verdict, and `doubted` names the columns whose role is not sure.
    `mix_names` has the table's own name for each number in `groups`, if it names every mix apart. It is not saved.
    """

    origin: str
    headers: tuple[str, ...]
    inputs: tuple[Variable, ...]
    targets: tuple[Target, ...]
    X: Floats
    Y: Floats
    groups: Integers
    grouping: str
    source: Variable | None
    sources: Integers | None
    rows: Integers
    places: tuple[tuple[str, ...], ...]
    left_out: dict[str, str]
    remarks: tuple[str, ...]
    series: Integers | None = None
    dates: Floats | None = None
    constants: tuple[Constant, ...] = ()
    columns: tuple[ColumnRecord, ...] = ()
    cautions: tuple[str, ...] = ()
    doubted: tuple[str, ...] = ()
    carried: tuple[Carried, ...] = ()
    mix_names: tuple[str, ...] = Field((), exclude=True)

    @property
    def mixes(self) -> int:
        return len(np.unique(self.groups))

    def target_position(self, name: str | None) -> int:
        """The column of `Y` that a user means. With no name, the first."""
        return 0 if name is None else position_of(name, self.targets, "target")

    def measured_rows(self, target: int) -> np.ndarray:
        return np.flatnonzero(~np.isnan(self.Y[:, target]))

    def frame(self) -> pd.DataFrame:
        """The inputs and targets, in the user's own columns."""
        return decode(np.column_stack([self.X, self.Y]), (*self.inputs, *self.targets))

    def input_frame(self) -> pd.DataFrame:
        return decode(self.X, self.inputs)

    def with_inputs(self, names: Sequence[str]) -> Self:
        kept = [position for position, variable in enumerate(self.inputs) if variable.name in names]
        return self.model_copy(update={"inputs": tuple(self.inputs[j] for j in kept), "X": self.X[:, kept]})

    def with_target(self, position: int) -> Self:
        one = slice(position, position + 1)
        return self.model_copy(update={"targets": self.targets[one], "Y": self.Y[:, one], "places": self.places[one]})

    def with_rows(self, rows: np.ndarray) -> Self:
        arrays = {name: getattr(self, name) for name in ("X", "Y", "groups", "sources", "rows", "series", "dates")}
        places = tuple(tuple(cells[row] for row in rows) for cells in self.places)
        kept = {name: values[rows] for name, values in arrays.items() if values is not None}
        carried = tuple(column.model_copy(update={"values": column.values[rows]}) for column in self.carried)
        return self.model_copy(update={**kept, "places": places, "carried": carried})
