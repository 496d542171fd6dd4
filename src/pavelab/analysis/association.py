"""How columns go together: correlation, collinearity and cosine amplitude."""

from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

_LEAST_PAIRS = 3
_NOTHING_UNEXPLAINED = 1e-10


def varying_numbers(frame: pd.DataFrame) -> pd.DataFrame:
    """The numeric columns that hold more than one value."""
    numbers = frame.select_dtypes(["number", "bool"]).astype(float)
    return numbers.loc[:, numbers.max() > numbers.min()]


def correlations(frame: pd.DataFrame, method: Literal["pearson", "spearman"] = "pearson") -> pd.DataFrame:
    """The correlation matrix of the numeric columns that vary. Each pair uses the rows that have both."""
    return varying_numbers(frame).corr(method, min_periods=_LEAST_PAIRS)


def variance_inflation(frame: pd.DataFrame) -> pd.Series:
    """1 / (1 - R²) of each numeric column on all the others: infinite where they fix it exactly.

    A blank counts as its column's mean. With no more distinct rows than columns, nothing can be said: NaN.
    """
    numbers = varying_numbers(frame)
    standard = ((numbers - numbers.mean()) / numbers.std()).fillna(0).to_numpy()
    factors = pd.Series(np.nan, index=numbers.columns, name="VIF")
    if len(np.unique(standard, axis=0)) <= standard.shape[1]:
        return factors
    for position, own in enumerate(standard.T):
        others = np.delete(standard, position, axis=1)
        unexplained = np.sum((own - others @ np.linalg.lstsq(others, own)[0]) ** 2) / np.sum(own**2)
        factors.iloc[position] = 1 / unexplained if unexplained > _NOTHING_UNEXPLAINED else np.inf
    return factors


def cosine_amplitude(inputs: pd.DataFrame, target: ArrayLike) -> pd.Series:
    """The strength ratio |Σxy| / √(Σx² Σy²) of each numeric input, over the rows that have both.

    Nothing is centred, so any two positive columns score near 1, related or not.

    >>> float(cosine_amplitude(pd.DataFrame({"x": [3, 4]}), [4, 3])["x"])
    0.96
    """
    numbers, y = varying_numbers(inputs), np.asarray(target, dtype=float)[:, None]
    both = numbers.notna().to_numpy(bool) & ~np.isnan(y)
    x, y = np.where(both, numbers.to_numpy(float), 0), np.where(both, y, 0)
    lengths = np.sqrt(np.sum(x**2, axis=0) * np.sum(y**2, axis=0))
    ratios = np.abs(np.sum(x * y, axis=0)) / np.where(lengths > 0, lengths, np.nan)
    return pd.Series(ratios, index=numbers.columns, name="Cosine amplitude")
