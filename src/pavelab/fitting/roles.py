"""Which columns may be inputs."""

from collections.abc import Sequence

import numpy as np

from pavelab.fitting.leaks import giveaways
from pavelab.tables import Column, Table

MAX_CATEGORIES = 200
_LEAST_FILLED_SHARE = 0.1


def stage(column: Column) -> str | None:
    return column.quantity.stage if column.quantity else None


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
    distinct = table.frame[column.name].iloc[rows].nunique()
    return {0: "empty", 1: "the same in every row that has it"}.get(distinct)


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
