"""Columns that give the target away, told by their values since the glossary does not know their names."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pavelab.tables import Column, Table

_COPY_CORRELATION = 0.975
_IDENTITY_SHARE_UNEXPLAINED = 1e-3
_LEAST_ROWS = 8
_MOST_ROWS = 2000


def giveaways(
    table: Table, rows: np.ndarray, target: Column, values: np.ndarray, suspects: Sequence[Column]
) -> dict[str, str]:
    """The suspects that are a copy of the target, a class of it, or a figure worked out from it, with the evidence."""
    sample = np.flatnonzero(~np.isnan(values))
    sample = sample[:: 1 + len(sample) // _MOST_ROWS]
    frame, y = table.frame.iloc[rows[sample]], values[sample]
    found = {}
    for column in suspects:
        check = _copy if column.kind == "number" else _classes
        if evidence := check(frame[column.name], y):
            found[column.name] = f"gives {target.name} away: {evidence}"

    numeric = [column.name for column in suspects if column.kind == "number" and column.name not in found]
    partners = [column for column in table.columns if column.kind == "number" and column != target]
    numbers = {column.name: frame[column.name].to_numpy(float) for column in partners if column.name not in found}
    worked_out = {}
    for name in numeric:
        for partner in numbers.keys() - {name}:
            if _identity(y, numbers[name], numbers[partner]):
                worked_out[name] = f"gives {target.name} away: with {partner}, it fixes the result exactly"
    causes = [column for column in partners if column.quantity and column.quantity.stage not in ("label", "result")]
    # Where nothing else is left to explain the result, the identity is the law that the user is looking for.
    return found | worked_out if causes or len(worked_out) < len(numeric) else found


def _copy(column: pd.Series, y: np.ndarray) -> str | None:
    filled = column.notna().to_numpy()
    pair = pd.DataFrame({"x": column.to_numpy(float)[filled], "y": y[filled]})
    if len(pair) < _LEAST_ROWS or pair.nunique().min() < _LEAST_ROWS:
        return None
    correlation = max(abs(pair.corr(method).iloc[0, 1]) for method in ("pearson", "spearman"))
    return f"their correlation is {correlation:.3f}" if correlation >= _COPY_CORRELATION else None


def _classes(column: pd.Series, y: np.ndarray) -> str | None:
    """A class read off the result cuts it into ranges that touch; a material that matters overlaps or leaves a gap."""
    ranges = pd.Series(y).groupby(column.to_numpy()).agg(["min", "max", "size"]).sort_values("min")
    if len(ranges) < 2 or ranges["size"].sum() < 20 or ranges["size"].median() < 4:
        return None
    gaps = ranges["min"].to_numpy()[1:] - ranges["max"].to_numpy()[:-1]
    touching = np.all(gaps >= 0) and np.all(gaps < 0.1 * np.ptp(y))
    return "each of its values is one range of the result" if touching else None


def _identity(y: np.ndarray, a: np.ndarray, b: np.ndarray) -> bool:
    """Whether y is a sum or a product of powers of a and b, and needs both."""
    with np.errstate(all="ignore"):
        plain = np.column_stack([a, b, y])
        for values in (plain, np.log(plain)):
            usable = values[np.isfinite(values).all(axis=1)]
            if len(usable) < _LEAST_ROWS:
                continue
            (_, ab, ay), (_, _, by) = np.corrcoef(usable.T)[:2]
            unexplained = 1 - (ay**2 + by**2 - 2 * ay * by * ab) / (1 - ab**2)
            if ab**2 < 0.9999 and unexplained < min(_IDENTITY_SHARE_UNEXPLAINED, 0.02 * (1 - max(ay**2, by**2))):
                return True
    return False
