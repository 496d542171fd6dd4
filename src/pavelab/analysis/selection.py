"""The plastic paper's forward selection: inputs join an XGBoost model in order of their correlation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pavelab.errors import PavelabError
from pavelab.models.folds import folds_by_mix, sample_of_mixes
from pavelab.models.registry import make_learner
from pavelab.progress import Progress

_LEARNER = "xgboost:n_estimators=80,learning_rate=0.15,subsample=1,colsample_bynode=1"
_MOST_ROWS = 3000


@dataclass(frozen=True)
class Selection:
    """`steps` has a row for each step: what was `added`, its `correlation`, and the held-out `mse` with it in.

    `chosen` names the steps up to the least error, and `columns` the columns that they stand for.
    """

    steps: pd.DataFrame
    chosen: list[str]
    columns: list[str]


def forward_selection(
    inputs: pd.DataFrame,
    target: ArrayLike,
    groups: ArrayLike | None = None,
    *,
    families: Mapping[str, Sequence[str]] | None = None,
    folds: int = 5,
    seed: int = 0,
    progress: Progress | None = None,
) -> Selection:
    """Add the inputs one at a time, most correlated first, and score each set on the same folds.

    `groups` names each row's mix, which no fold divides; without it each row is its own. The columns of a family,
    such as {"gradation": [...]}, join together, at the place of their strongest member. A text column joins as one
    column for each category. The least error is flattered by being picked: it is no estimate of accuracy.
    """
    y = np.asarray(target, dtype=float)
    mixes = np.arange(len(y)) if groups is None else pd.factorize(np.asarray(groups), use_na_sentinel=False)[0]
    rng, rows = np.random.default_rng(seed), np.flatnonzero(~np.isnan(y))
    if len(np.unique(mixes[rows])) < 2:
        raise PavelabError("Forward selection needs results for at least two mixes.")
    rows = rows[sample_of_mixes(mixes[rows], _MOST_ROWS, rng)]
    inputs, y, splits = inputs.iloc[rows], y[rows], folds_by_mix(mixes[rows], folds, rng)

    members = {name: list(columns) for name, columns in (families or {}).items()}
    members |= {name: [name] for name in inputs.columns if not any(name in family for family in members.values())}
    blocks = {name: pd.get_dummies(inputs[columns]).to_numpy(float) for name, columns in members.items()}
    strength = {name: _strongest_correlation(block, y) for name, block in blocks.items()}
    order = sorted(blocks, key=lambda name: -abs(strength[name]))

    errors = []
    for count, name in enumerate(order, 1):
        if progress:
            progress((count - 1) / len(order), f"adding {name}")
        X, predicted = np.column_stack([blocks[added] for added in order[:count]]), np.empty(len(y))
        for training, held_out in splits:
            filled = np.where(np.isnan(X), pd.DataFrame(X[training]).median().fillna(0), X)
            learner = make_learner(_LEARNER, seed).fit(filled[training], y[training])
            predicted[held_out] = learner.predict(filled[held_out])
        errors.append(float(np.mean((y - predicted) ** 2)))
    chosen = order[: int(np.argmin(errors)) + 1]
    steps = pd.DataFrame({"added": order, "correlation": [strength[name] for name in order], "mse": errors})
    return Selection(steps, chosen, [column for name in chosen for column in members[name]])


def _strongest_correlation(block: np.ndarray, y: np.ndarray) -> float:
    with_target = pd.DataFrame(np.column_stack([block, y])).corr().fillna(0).to_numpy()[-1, :-1]
    return float(max(with_target, key=abs, default=0.0))
