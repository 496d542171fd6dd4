"""Inputs as the rule learners get them: NaN where a value is missing, and categories as codes."""

from collections.abc import Sequence

import numpy as np

from pavelab.errors import PavelabError


def category_columns(X: np.ndarray, categorical_features: Sequence[int] | None) -> list[int]:
    """The columns that hold categories, once it is checked that they hold codes."""
    if categorical_features is None:
        return []
    listed = np.atleast_1d(categorical_features).tolist()
    if not all(type(column) is int and 0 <= column < X.shape[1] for column in listed):
        raise PavelabError(
            f"categorical_features lists columns by number, from 0 to {X.shape[1] - 1}, not {categorical_features!r}."
        )
    for column in listed:
        codes = X[~np.isnan(X[:, column]), column]
        if np.any(codes < 0) or np.any(codes % 1):
            raise PavelabError(f"Column {column} is listed in categorical_features, so it must hold codes: 0, 1, 2...")
    return sorted(set(listed))


def commonest(codes: np.ndarray) -> float:
    """The code that occurs most often, or 0 if all are missing."""
    seen, counts = np.unique(codes[~np.isnan(codes)], return_counts=True)
    return float(seen[counts.argmax()]) if len(seen) else 0.0
