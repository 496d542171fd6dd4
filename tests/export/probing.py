"""Mixes on which an export is most likely to differ from its model, and the measure of the difference."""

import numpy as np
import pandas as pd

from pavelab.export.leaves import leaf_rules
from pavelab.fitting.variables import decode
from pavelab.forms.blend import Blend
from pavelab.forms.rules import Rules
from pavelab.forms.trees import TreeEnsemble


def _paths(form, features):
    """For each leaf or rule, the (input, threshold) pairs on the way to it."""
    if isinstance(form, Blend):
        for part in form.parts:
            yield from _paths(part.form, features if part.columns is None else [features[j] for j in part.columns])
    elif isinstance(form, Rules | TreeEnsemble):
        for rule in form.rules if isinstance(form, Rules) else leaf_rules(form):
            yield [
                (features[condition.column].input, bound)
                for condition in rule.conditions
                for bound in (condition.above, condition.up_to)
                if bound is not None and features[condition.column].kind == "value"
            ]


def on_thresholds(model, count, rng):
    """Coded rows in threes: on a threshold at which the prediction jumps, one bit below it and one bit above."""
    predictor, X = model.fits[0].predictor, model.data.X
    splits = sorted({split for path in _paths(predictor.form, predictor.features.columns) for split in path})
    found = []
    for position in rng.permutation(len(splits))[:count]:
        column, threshold = splits[position]
        rows = np.repeat(X[None, :200], 3, axis=0)
        rows[:, :, column] = [[np.nextafter(threshold, -np.inf)], [threshold], [np.nextafter(threshold, np.inf)]]
        found += list(rows[:, np.argmax(np.abs(predictor.predict(rows[2]) - predictor.predict(rows[1])))])
    return np.array(found).reshape(-1, X.shape[1])


def probing_mixes(model, each=4):
    """Tested mixes, crosses of them, mixes beyond them, blanks, unseen categories and thresholds."""
    rng, X = np.random.default_rng(0), model.data.X
    tested = X[rng.choice(len(X), each)]
    crossed = np.column_stack([rng.choice(values, 2 * each) for values in X.T])
    numeric = np.array([variable.categories is None for variable in model.inputs])
    crossed[each:, numeric] *= rng.uniform(0.8, 1.2, (each, numeric.sum()))
    blank = X[rng.choice(len(X), each)]
    blank[np.arange(each), rng.permutation(max(each, X.shape[1]))[:each] % X.shape[1]] = np.nan
    mixes = decode(np.vstack([tested, crossed, blank, on_thresholds(model, each, rng)]), model.inputs)
    categories = [variable.name for variable in model.inputs if variable.categories][:each]
    unseen = [mixes.iloc[[0]].assign(**{name: "never seen"}) for name in categories]
    return pd.concat([mixes, *unseen], ignore_index=True)


def worst_difference(found, expected):
    """The largest relative difference in any number; infinite if only one side is blank."""
    worst = 0.0
    for name in expected.columns[:-1]:
        ours, theirs = np.asarray(found[name], dtype=float)[: len(expected)], expected[name].to_numpy()
        if not np.array_equal(np.isnan(ours), np.isnan(theirs)):
            return np.inf
        gaps = np.abs(ours - theirs) / np.maximum(np.abs(theirs), 1e-300)
        worst = max(worst, np.nanmax(gaps, initial=0))
    return float(worst)
