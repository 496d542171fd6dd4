"""Which rows are specimens of one mix."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pavelab.errors import PavelabError
from pavelab.fitting.roles import looks_like_age, replicate_runs, stage
from pavelab.tables import Column, Table

_MOST_REPLICATES = 12


def named_mixes(table: Table, column: Column, rows: np.ndarray) -> tuple[np.ndarray, str]:
    """Each row's mix, as the user's own column gives it, and a sentence that says so."""
    groups = pd.factorize(table.categories(column.name)[rows])[0]
    if np.any(groups < 0):
        cell = table.cell(int(rows[np.argmin(groups)]), column.name)
        raise PavelabError(f"{cell} is blank, so that row's mix is unknown. Fill it in, or leave out --group.")
    return groups, f"Rows with the same {column.name} are one mix."


def find_mixes(
    table: Table, described_by: Sequence[Column], rows: np.ndarray, sources: np.ndarray | None
) -> tuple[np.ndarray, str]:
    """Each row's mix, and a sentence that says how it was found.

    Rows are one mix if they share a recipe or a mix's name. Joining too many only makes the reported error cautious;
    joining too few makes it a lie.
    """
    frame = table.frame.iloc[rows]
    recipe = [column for column in described_by if not _differs_within_a_mix(table, column)]
    recipe = _without_specimen_readings(frame, recipe)
    keys, ways = [_same_values(frame, recipe)], ["the same recipe"]
    if free := [column.name for column in described_by if column not in recipe]:
        ways[0] += f" (whatever their {', '.join(free)})"
    if not recipe:
        keys, ways = [], []
    for column in table.find("mix_id"):
        names = pd.factorize(table.categories(column.name)[rows])[0]
        names = np.where(names < 0, len(rows) + np.arange(len(rows)), names)
        keys.append(names if sources is None else names * (sources.max() + 1) + sources)
        ways.append(f"the same {column.name}")
    if (runs := replicate_runs(table)) is not None:
        keys.append(runs[rows])
        ways.append("one run of replicate numbers")
    groups = _joined(keys, len(rows))
    if groups.max() > 0:
        return groups, f"Rows with {' or '.join(ways)} are one mix."
    return _same_values(frame, described_by), (
        "All rows seem to be one mix, so each test condition stands in for a mix: "
        "the error holds for this material only."
    )


def _differs_within_a_mix(table: Table, column: Column) -> bool:
    return stage(column) in ("condition", "compaction") if column.quantity else looks_like_age(table, column)


def _without_specimen_readings(frame: pd.DataFrame, recipe: list[Column]) -> list[Column]:
    """Drop what was measured on each specimen: columns that never repeat, among others that repeat in short runs."""
    readings = [
        column
        for column in recipe
        if column.kind == "number"
        and (column.quantity is None or column.quantity.key in ("pbe", "pba", "gmm", "gse", "moisture_content"))
        and frame[column.name].nunique() > 0.7 * len(frame)
    ]
    rest = [column for column in recipe if column not in readings]
    if not readings or len(rest) < 2:
        return recipe
    mixes = _same_values(frame, rest).max() + 1
    return rest if mixes >= 10 and 1.5 <= len(frame) / mixes <= _MOST_REPLICATES else recipe


def _same_values(frame: pd.DataFrame, columns: Sequence[Column]) -> np.ndarray:
    if not columns:
        return np.zeros(len(frame), dtype=int)
    # Rounded, so that a value and the same value from a formula are not two mixes.
    values = frame[[column.name for column in columns]].round(9)
    return values.groupby(list(values.columns), dropna=False, sort=False).ngroup().to_numpy()


def _joined(keys: Sequence[np.ndarray], rows: int) -> np.ndarray:
    """Rows that share any key, directly or through other rows."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    if not keys:
        return np.zeros(rows, dtype=int)
    firsts = [first[key] for _, first, key in (np.unique(key, return_index=True, return_inverse=True) for key in keys)]
    links = (np.tile(np.arange(rows), len(keys)), np.concatenate(firsts))
    return connected_components(coo_array((np.ones(len(links[0])), links), shape=(rows, rows)), directed=False)[1]
