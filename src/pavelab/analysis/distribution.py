"""How each column's values are spread, and whether there are enough of them."""

from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from pavelab.analysis.association import varying_numbers

_MOST_BINS = 30


def histograms(frame: pd.DataFrame) -> pd.DataFrame:
    """A row for each bin of each numeric column that varies: `column`, `from`, `to` and `count`."""
    rows = []
    for name, values in varying_numbers(frame).items():
        bins = min(_MOST_BINS, int(np.ceil(2 * values.count() ** (1 / 3))))  # Rice's rule, which no outlier upsets
        counts, edges = np.histogram(values.dropna(), bins)
        rows += [(name, *entry) for entry in zip(edges[:-1], edges[1:], counts, strict=True)]
    return pd.DataFrame(rows, columns=["column", "from", "to", "count"])


def iqr_outliers(frame: pd.DataFrame, factor: float = 1.5) -> pd.DataFrame:
    """The values more than `factor` interquartile ranges beyond a quartile: `row` (position), `column`, `value`,
    and the fences `low` and `high`. Quartiles are those of Excel's QUARTILE.INC.

    A column with two values has no outliers, nor has one whose quartiles are equal, such as a rare additive.

    >>> iqr_outliers(pd.DataFrame({"MS": [9, 10, 11, 12, 30]})).values.tolist()
    [[4, 'MS', 30.0, 7.0, 15.0]]
    """
    rows = []
    for name, values in varying_numbers(frame).items():
        first, third = values.quantile([0.25, 0.75])
        low, high = first - factor * (third - first), third + factor * (third - first)
        beyond = (
            np.flatnonzero((values < low) | (values > high)).tolist() if third > first and values.nunique() > 2 else []
        )
        rows += [(row, name, values.iloc[row], low, high) for row in beyond]
    return pd.DataFrame(rows, columns=["row", "column", "value", "low", "high"])


class RowsPerInput(NamedTuple):
    ratio: float
    verdict: Literal["too few", "acceptable", "ample"]


def rows_per_input(rows: int, inputs: int) -> RowsPerInput:
    """The check that the Marshall paper uses: at least 3 rows for each input, and better more than 5.

    >>> rows_per_input(52, 8)
    RowsPerInput(ratio=6.5, verdict='ample')
    """
    ratio = rows / inputs
    return RowsPerInput(ratio, "ample" if ratio > 5 else "acceptable" if ratio >= 3 else "too few")
