"""From a table and the user's choices to a dataset. `pavelab.columns` settles each choice that is left open."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pandas as pd

from pavelab.columns import Decision, Interpretation, find_column, identify, interpret
from pavelab.columns.columns_file import ColumnRecord
from pavelab.errors import PavelabError
from pavelab.fitting.carried import carried_columns
from pavelab.fitting.dataset import Control, Dataset, Target
from pavelab.fitting.inputs import choose_inputs
from pavelab.fitting.remarks import cautions_on_cells, remarks_on_reading
from pavelab.fitting.variables import Variable
from pavelab.models.threads import one_blas_thread
from pavelab.quantities import names_like
from pavelab.tables import Column, Table, stack_ages
from pavelab.tables.dates import days

Names = str | Sequence[str]
LEAST_MIXES = 3
MOST_ROWS = 250_000
MOST_INPUTS = 500


def as_list(names: Names | None) -> list[str]:
    if names is None:
        return []
    return [str(names)] if np.isscalar(names) else list(dict.fromkeys(map(str, names)))


def prepare(
    table: Table,
    target: Names,
    inputs: Names | None = None,
    *,
    ignore: Names | None = None,
    group: str | None = None,
    source: str | None = None,
    control: Names | None = None,
) -> Dataset:
    """Settle the role of each column. The arguments are those of `pavelab.fit`."""
    table = identify(table)
    for name in as_list(target):
        if not names_like(name, list(table.frame)):
            table = stack_ages(table, name) or table
    measured, asked = _columns(table, target), _columns(table, inputs)
    targets, Y = _targets(table, measured, _columns(table, control))
    rows = np.flatnonzero(~np.isnan(Y).all(axis=1))
    Y = Y[rows]
    _check_size(len(rows), len(asked or table.columns))
    _check_results(targets, Y)
    for column in set(asked) & set(measured):
        raise PavelabError(f"{column.name!r} cannot be both a target and an input. Drop it from `inputs`.")

    settled = _settled(table, _columns(table, ignore), _columns(table, control), group, source)
    with one_blas_thread():
        found = interpret(
            table,
            {column.name: values for column, values in zip(measured, Y.T, strict=True)},
            rows,
            inputs=[column.name for column in asked],
            settled=settled,
            mixes=_given_mixes(table, group, rows),
            find_source=source is None,
        )
    chosen = choose_inputs(table, rows, found, asked, measured)
    source_variable, sources = _sources(table, found.having("source"), rows, found.mixes)
    _check_enough(targets, Y, found.mixes, sources)
    used = {variable.name for variable in chosen.variables} | {column.name for column in measured}
    return Dataset(
        origin=table.origin,
        headers=tuple(table.frame),
        inputs=chosen.variables,
        targets=tuple(targets),
        X=np.column_stack([variable.code(table, variable.name)[rows] for variable in chosen.variables]),
        Y=Y,
        groups=found.mixes,
        grouping=found.grouping,
        mix_names=_mix_names(table, found.having("mix"), rows, found.mixes),
        series=found.series,
        source=source_variable,
        sources=sources,
        dates=_dates(table, found.having("date"), rows),
        rows=rows,
        places=tuple(tuple(table.cells(column.name, rows)) for column in measured),
        constants=chosen.constants,
        columns=_records(table, found),
        left_out=chosen.left_out,
        remarks=remarks_on_reading(table, len(rows), chosen.variables, used, found.overruled),
        cautions=(*cautions_on_cells(table, rows, used), *found.cautions),
        doubted=tuple(name for name, decision in found.decisions.items() if not decision.sure),
        carried=carried_columns(table, rows, used | {target.name for target in targets}),
    )


def _columns(table: Table, names: Names | None) -> list[Column]:
    return list(dict.fromkeys(find_column(table, name) for name in as_list(names)))


def _named(table: Table, name: str | None) -> Column | None:
    """The column for an option that may also be "none"."""
    return None if name is None or (name.lower() == "none" and name not in table.frame) else find_column(table, name)


def _settled(
    table: Table, ignored: list[Column], controls: list[Column], group: str | None, source: str | None
) -> dict[str, Decision]:
    settled = {column.name: Decision("ignore", "ignored, as asked") for column in ignored}
    settled |= {column.name: Decision("result", "the control mix's result") for column in controls}
    if column := _named(table, group):
        settled[column.name] = Decision("mix", "names the mix")
    if column := _named(table, source):
        settled[column.name] = Decision("source", "names the source")
    return settled


def _given_mixes(table: Table, group: str | None, rows: np.ndarray) -> tuple[np.ndarray, str | None] | None:
    if group is None:
        return None
    if (column := _named(table, group)) is None:
        return np.arange(len(rows)), None
    groups = pd.factorize(table.categories(column.name)[rows])[0]
    if np.any(groups < 0):
        cell = table.cell(int(rows[np.argmin(groups)]), column.name)
        raise PavelabError(
            f"{cell} is blank, so that row's mix is unknown. Fill it in, or leave out `group`.", cells=[cell]
        )
    return groups, column.name


def _targets(table: Table, measured: list[Column], controls: list[Column]) -> tuple[list[Target], np.ndarray]:
    if not measured:
        raise PavelabError("Name the column to predict, with `target`.")
    if controls and len(controls) != len(measured):
        raise PavelabError("Give one `control` for each `target`, in the same order.")
    every_row = np.arange(len(table.frame))
    targets, values = [], []
    for position, column in enumerate(measured):
        if column.kind != "number":
            raise PavelabError(f"{column.name!r} holds text, and pavelab predicts numbers. Choose another target.")
        variable, results = Variable.of(table, column, every_row), table.numbers(column.name)
        target = Target(**dict(variable))
        if controls:
            reference = Variable.of(table, controls[position], every_row)
            reference = reference.model_copy(update={"unit": variable.unit or reference.unit})
            control = Control(measured=variable, control=reference)
            results = results / control.values(table, reference.name) - 1
            name = f"{variable.name} change from control"
            target = Target(name=name, label=name, control=control)
        targets.append(target)
        values.append(results)
    return targets, np.column_stack(values)


def _sources(
    table: Table, names: list[str], rows: np.ndarray, groups: np.ndarray
) -> tuple[Variable | None, np.ndarray | None]:
    """Rows whose source is blank count as one more source."""
    if not names:
        return None, None
    variable = Variable.of(table, table.column(names[0]), rows, as_category=True)
    codes = np.nan_to_num(variable.code(table, variable.name)[rows], nan=len(variable.categories or ())).astype(int)
    # A mix that two sources share stays with the first, or it would cross a split.
    return variable, codes[np.unique(groups, return_index=True)[1]][groups]


def _mix_names(table: Table, columns: list[str], rows: np.ndarray, groups: np.ndarray) -> tuple[str, ...]:
    firsts = rows[np.unique(groups, return_index=True)[1]]
    every = (tuple(table.categories(column)[firsts]) for column in columns)
    return next((names for names in every if len(set(names) - {None}) == len(firsts)), ())


def _dates(table: Table, names: list[str], rows: np.ndarray) -> np.ndarray | None:
    for name in names:
        with suppress(PavelabError):  # a fit needs no dates, so one that cannot be read does not stop it
            return days(table, name)[rows]
    return None


def _records(table: Table, found: Interpretation) -> tuple[ColumnRecord, ...]:
    decided = [(column, found.decisions[column.name]) for column in table.columns if not column.added]
    return tuple(
        ColumnRecord(c.name, c.quantity.key if c.quantity else None, c.unit, d.role, d.reason) for c, d in decided
    )


def _check_size(rows: int, inputs: int) -> None:
    if rows > MOST_ROWS:
        raise PavelabError(f"The table has {rows:,} results, and a fit takes at most {MOST_ROWS:,}. Fit a part of it.")
    if inputs > MOST_INPUTS + 1:
        raise PavelabError(
            f"The table has {inputs:,} columns, and a fit takes at most {MOST_INPUTS} inputs. Choose with `inputs`."
        )


def _check_results(targets: list[Target], Y: np.ndarray) -> None:
    for target, values in zip(targets, Y.T, strict=True):
        if np.isnan(values).all():
            raise PavelabError(f"{target.name!r} is empty, so there is nothing to learn from.")
        if pd.Series(values).nunique() == 1 and len(values) > 1:
            raise PavelabError(f"{target.name!r} is the same in every row, so there is nothing to predict.")


def _check_enough(targets: list[Target], Y: np.ndarray, groups: np.ndarray, sources: np.ndarray | None) -> None:
    for target, values in zip(targets, Y.T, strict=True):
        measured = ~np.isnan(values)
        mixes = len(np.unique(groups[measured]))
        if mixes < LEAST_MIXES:
            raise PavelabError(
                f"{target.name!r} has results for only {mixes} mixes, and telling a model's error takes at least "
                f"{LEAST_MIXES}. Test more mixes or, if the rows are mixes of their own, say so with `group`."
            )
        if sources is not None and len(np.unique(sources[measured])) < 2:
            raise PavelabError(f"All results for {target.name!r} come from one source. Give `source='none'`.")
