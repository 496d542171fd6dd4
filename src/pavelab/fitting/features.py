"""Choosing the features from the training rows alone."""

from collections.abc import Collection, Sequence

import numpy as np

from pavelab.fitting.category_words import UNSEEN
from pavelab.fitting.engineering import engineered
from pavelab.fitting.lookup import Inputs
from pavelab.fitting.predictor import Feature, Features
from pavelab.fitting.priors.base import held
from pavelab.fitting.variables import Variable
from pavelab.forms.expression import Term

_MARGIN = 0.5  # of a feature's tested range: far enough to try the next dose, and no further


def fill_values(inputs: Sequence[Variable], X: np.ndarray) -> np.ndarray:
    """What a blank counts as: none of an ingredient that mixes go without, else the median. Categories stay blank."""
    # Blanks sort last, so one sort gives every median. np.nanmedian takes longer than a small fit.
    ordered, given, columns = np.sort(X, axis=0), np.count_nonzero(~np.isnan(X), axis=0), np.arange(X.shape[1])
    fill = np.where(given, (ordered[(given - 1) // 2, columns] + ordered[given // 2, columns]) / 2, 0)
    for j, variable in enumerate(inputs):
        if variable.categories is not None:
            fill[j] = UNSEEN if variable.kind_of else np.nan
        elif variable.blank_is_zero:
            fill[j] = 0
    return fill


def held_near_the_data(features: Features, X: np.ndarray, spoken_for: Collection[int] = ()) -> Features:
    """Each feature stops a little outside its tested range; and at its edge if a law takes over for its inputs.

    A slope that was learned over a hair's breadth of an input is mostly noise, and must not be followed for miles.
    """
    columns = []
    for feature, values in zip(features.columns, features.matrix(X).T, strict=True):
        if feature.kind in ("value", "formula"):
            term = Term(feature.formula.steps) if feature.formula else Term.input(feature.input)
            room = 0 if set(term.expression().inputs) <= set(spoken_for) else _MARGIN * np.ptp(values)
            formula = held(term, values.min() - room, values.max() + room).expression()
            columns.append(Feature(name=feature.name, kind="formula", formula=formula))
        else:
            columns.append(feature)
    return Features(fill=features.fill, columns=tuple(columns))


def learn_features(inputs: Sequence[Variable], X: np.ndarray, *, engineer: bool, raw: bool) -> Features:
    """Numbers with blanks filled, and a column for each category; with `raw`, blanks and codes as they are.

    With `engineer`, add what a materials engineer would work out, in place of the inputs that it restates.
    """
    blank, fill = np.isnan(X), fill_values(inputs, X)
    columns, replaced = engineered(Inputs(inputs, np.where(blank, fill, X))) if engineer else ([], set())
    plain, gaps_marked, has_blanks = [], set(), blank.any(axis=0).tolist()
    for j, variable in enumerate(inputs):
        if variable.categories is None:
            plain += [] if j in replaced else [Feature(name=variable.name, kind="value", input=j)]
            # A grading that was not reported is one fact, not one for each sieve.
            if has_blanks[j] and not raw and blank[:, j].tobytes() not in gaps_marked:
                gaps_marked.add(blank[:, j].tobytes())
                plain.append(Feature(name=f"{variable.name} is blank", kind="blank", input=j))
        elif raw:
            plain.append(Feature(name=variable.name, kind="code", input=j, levels=variable.categories))
        else:
            codes = np.unique(X[~blank[:, j], j]).astype(int).tolist() or [0]
            if len(codes) == 2 and not has_blanks[j]:
                codes = codes[1:]
            # A name that was tested once is known by its words, and what is left is that one test's scatter.
            worded = {code for column in columns if column.input == j for code in column.codes}
            codes = [code for code in codes if code not in worded or np.count_nonzero(X[:, j] == code) > 1]
            plain += [
                Feature(name=f"{variable.name} is {variable.categories[code]}", kind="is", input=j, code=code)
                for code in codes
            ]
    stays_blank = [raw and not (variable.blank_is_zero or variable.kind_of) for variable in inputs]
    return Features(fill=np.where(stays_blank, np.nan, fill), columns=(*plain, *columns))
