"""Which columns may be inputs."""

from collections.abc import Sequence

import numpy as np

from pavelab.fitting.leaks import giveaways
from pavelab.tables import Column, Table

MAX_CATEGORIES = 200
_LEAST_FILLED_SHARE = 0.1
_TEST_AGES = (0.5, 1, 2, 3, 4, 5, 7, 14, 21, 28, 56, 60, 90, 91, 100, 120, 180, 270, 360, 365)


def stage(column: Column) -> str | None:
    return column.quantity.stage if column.quantity else None


def is_ingredient(column: Column) -> bool:
    """Whether the glossary knows the column as part of a mix's recipe."""
    return stage(column) == "batching" and _by_meaning(column, after_compaction=False) is None


def reasons_to_leave_out(
    table: Table, candidates: Sequence[Column], targets: dict[Column, np.ndarray], rows: np.ndarray
) -> dict[str, str]:
    """For each candidate that a careful engineer would not use to predict these targets, why not."""
    after_compaction = any(stage(target) == "compaction" for target in targets)
    reasons = {}
    for column in candidates:
        reason = _by_meaning(column, after_compaction) or _by_values(table, column, rows)
        if reason:
            reasons[column.name] = reason
    strangers = [column for column in candidates if column.quantity is None and column.name not in reasons]
    if (runs := replicate_runs(table)) is not None:
        for column in strangers:
            values = table.frame[column.name].groupby(runs)
            if (values.nunique() > 1).sum() > (values.count() > 1).sum() / 2 and not looks_like_age(table, column):
                reasons[column.name] = "differs between replicates, so it was measured on the specimen"
    for target, values in targets.items():
        reasons = giveaways(table, rows, target, values, strangers) | reasons
    return reasons


def _by_meaning(column: Column, after_compaction: bool) -> str | None:
    if stage(column) == "label":
        return "a label, not a property of the mix"
    if stage(column) == "result" or (after_compaction and stage(column) == "compaction"):
        return "a test result, not known before the test"
    if column.quantity and column.quantity.family == "footprint":
        return "worked out from the mix, and no cause of its properties"
    return None


def uninformative(table: Table, column: Column, rows: np.ndarray) -> str | None:
    """Why no model could learn from this column, if so."""
    values = table.frame[column.name].iloc[rows]
    if values.isna().all():
        return "empty"
    # One dose or a blank is how many sheets say "with or without".
    with_or_without = values.isna().mean() >= _LEAST_FILLED_SHARE and not (values == 0).any()
    return "the same in every row that has it" if values.nunique() == 1 and not with_or_without else None


def _by_values(table: Table, column: Column, rows: np.ndarray) -> str | None:
    if reason := uninformative(table, column, rows):
        return reason
    values = table.frame[column.name].iloc[rows].dropna()
    distinct = values.nunique()
    if len(values) < _LEAST_FILLED_SHARE * len(rows):
        return f"filled in only {len(values)} of {len(rows)} rows"
    if column.kind == "category":
        labels_rows = distinct > MAX_CATEGORIES or (distinct > 0.6 * len(values) and distinct > 5)
        return f"a label: {distinct} different texts in {len(values)} rows" if labels_rows else None
    if column.quantity is None and column.unit is None and _counts_rows(table.frame[column.name].dropna().to_numpy()):
        return "a row number"
    return None


def _counts_rows(values: np.ndarray) -> bool:
    """Whole numbers that never repeat and mostly follow each other, in whatever order the sheet is sorted."""
    steps = np.diff(np.sort(values))
    return len(values) > 5 and bool(np.all(values % 1 == 0) and np.all(steps > 0) and np.mean(steps == 1) > 0.7)


def replicate_runs(table: Table) -> np.ndarray | None:
    """For each row, which run of rising replicate numbers (1, 2, 3, 1, 2...) it is in; None without such a column."""
    for column in table.find("replicate"):
        if column.kind == "number":
            numbers = table.frame[column.name].to_numpy()
            runs = np.cumsum(~(np.diff(numbers, prepend=np.inf) > 0)) - 1
            if 2 <= runs[-1] < 0.8 * len(runs):
                return runs
    return None


def looks_like_age(table: Table, column: Column) -> bool:
    values = table.frame[column.name].dropna()
    return column.kind == "number" and bool((values == 28).any() and values.isin(_TEST_AGES).mean() > 0.9)
