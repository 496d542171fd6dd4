"""Descriptive statistics of a table."""

import pandas as pd

from pavelab.tables.table import Table


def describe(table: Table) -> pd.DataFrame:
    """Count, mean, SD, min, median, max, skewness and kurtosis of each numeric column, indexed by its name.

    SD, skewness and (excess) kurtosis are the sample ones, as Excel's STDEV.S, SKEW and KURT give them.
    """
    numbers = table.frame[[column.name for column in table.columns if column.kind == "number"]].astype(float)
    varies = numbers.max() > numbers.min()
    return pd.DataFrame(
        {
            "count": numbers.count(),
            "mean": numbers.mean(),
            "sd": numbers.std(),
            "min": numbers.min(),
            "median": numbers.median(),
            "max": numbers.max(),
            "skewness": numbers.skew().where(varies),
            "kurtosis": numbers.kurt().where(varies),
        }
    )
