"""The plastic paper's steps from a raw table to a numeric one.

Filling and scaling learn from rows. Give the training rows as `learn_from` to keep test rows out of what is learned.
"""

import warnings

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.exceptions import ConvergenceWarning

from pavelab.errors import PavelabError

with warnings.catch_warnings(action="ignore"):  # needed up to scikit-learn 1.9, and warned against after it
    from sklearn.experimental import enable_iterative_imputer  # noqa: F401
    from sklearn.impute import IterativeImputer

_MOST_ROWS_A_TREE = 2000


def impute(
    frame: pd.DataFrame, learn_from: pd.DataFrame | None = None, *, trees: int = 10, rounds: int = 4, seed: int = 0
) -> pd.DataFrame:
    """The frame with each numeric blank estimated from the other numeric columns by extra trees, in turn.

    A filled value lies within its column's range. Leave the target out, or the inputs will give it away.
    """
    known = (frame if learn_from is None else learn_from).select_dtypes("number").dropna(axis=1, how="all")
    names, filled = known.columns, frame.copy()
    if not frame[names].isna().to_numpy().any():
        return filled
    sample = {"bootstrap": True, "max_samples": _MOST_ROWS_A_TREE} if known.count().min() > _MOST_ROWS_A_TREE else {}
    imputer = IterativeImputer(
        ExtraTreesRegressor(trees, random_state=seed, **sample),
        max_iter=rounds,
        initial_strategy="median",
        skip_complete=True,
        random_state=seed,
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # random trees never settle, and need not
        values = imputer.fit_transform(known.to_numpy(float))
    filled[names] = values if learn_from is None else imputer.transform(frame[names].to_numpy(float))
    return filled


def min_max_scale(frame: pd.DataFrame, learn_from: pd.DataFrame | None = None) -> pd.DataFrame:
    """The frame with each numeric column as (x - min) / (max - min). A constant column becomes 0."""
    known = (frame if learn_from is None else learn_from).select_dtypes("number")
    width = known.max() - known.min()
    scaled = frame.copy()
    scaled[known.columns] = (frame[known.columns] - known.min()) / width.where(width > 0, 1)
    return scaled


def type_by_content(types: pd.Series, content: pd.Series) -> pd.DataFrame:
    """A column for each type, named "<content> × <type>": the content where the row has that type, else 0.

    A row that has some content of no stated type is blank throughout.

    >>> type_by_content(pd.Series(["PE", "PET"]), pd.Series([4.0, 6.0], name="Dose")).to_dict("list")
    {'Dose × PE': [4.0, 0.0], 'Dose × PET': [0.0, 6.0]}
    """
    unknown = types.isna() & (content != 0)
    return pd.DataFrame(
        {
            f"{content.name} × {kind}": content.astype(float).where(types == kind, 0.0).mask(unknown)
            for kind in sorted(types.dropna().unique())
        },
        index=content.index,
    )


def dosage_by_binder(dosage: ArrayLike, pb: ArrayLike, exact: bool = True) -> np.ndarray:
    """A dosage in % of the aggregate's weight as % of the binder's, for a binder content `pb` in % of the mix.

    The plastic paper takes the aggregate for the whole mix (`exact=False`), which is about 5 % high.

    >>> float(dosage_by_binder(1, 5)), float(dosage_by_binder(1, 5, exact=False))
    (19.0, 20.0)
    """
    binder = np.asarray(pb, dtype=float)
    if np.any((binder <= 0) | (binder >= 100)):
        raise PavelabError("A dosage by binder weight needs binder contents above 0 and below 100 %.")
    return np.asarray(dosage, dtype=float) * (100 - binder if exact else 100) / binder
