"""Choosing the features from the training rows alone."""

from collections.abc import Sequence

import numpy as np

from pavelab.fitting.engineering import engineered
from pavelab.fitting.predictor import Feature, Features
from pavelab.fitting.variables import Variable


def learn_features(inputs: Sequence[Variable], X: np.ndarray, *, engineer: bool, raw: bool) -> Features:
    """Numbers with blanks filled, and a column for each category; with `raw`, blanks and codes as they are.

    With `engineer`, add what a materials engineer would work out, in place of the inputs that it restates.
    """
    blank = np.isnan(X)
    medians = np.array(
        [np.median(values[~gaps]) if not gaps.all() else 0 for values, gaps in zip(X.T, blank.T, strict=True)]
    )
    columns, replaced = engineered(inputs, np.where(blank, medians, X)) if engineer else ([], set())
    plain, gaps_marked = [], set()
    for j, variable in enumerate(inputs):
        if variable.categories is None:
            plain += [] if j in replaced else [Feature(name=variable.name, kind="value", input=j)]
            # A grading that was not reported is one fact, not one for each sieve.
            if blank[:, j].any() and not raw and blank[:, j].tobytes() not in gaps_marked:
                gaps_marked.add(blank[:, j].tobytes())
                plain.append(Feature(name=f"{variable.name} is blank", kind="blank", input=j))
        elif raw:
            plain.append(Feature(name=variable.name, kind="code", input=j, levels=variable.categories))
        else:
            codes = np.unique(X[~blank[:, j], j]).astype(int).tolist() or [0]
            if len(codes) == 2 and not blank[:, j].any():
                codes = codes[1:]
            plain += [
                Feature(name=f"{variable.name} is {variable.categories[code]}", kind="is", input=j, code=code)
                for code in codes
            ]
    stays_blank = [raw or variable.categories is not None for variable in inputs]
    return Features(fill=np.where(stays_blank, np.nan, medians), columns=(*plain, *columns))
