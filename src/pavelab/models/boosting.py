"""Gradient-boosted trees by XGBoost's algorithm.

They are grown here, since on a lab's table the library's set-up for each round takes several times as long as its tree.
"""

import math

import numpy as np

from pavelab.forms.trees import TreeEnsemble
from pavelab.models.base import FormRegressor, centre_and_spread
from pavelab.models.parameters import require_number
from pavelab.models.tree_growing import BINNED, BINS, Growth, draws_without_repeats, grow_trees
from pavelab.models.tree_nodes import ensemble_of

_XGBOOST_DEFAULTS = {
    "n_estimators": 100,
    "learning_rate": 0.3,
    "max_depth": 6,
    "min_child_weight": 1,
    "subsample": 1,
    "colsample_bynode": 1,
    "reg_lambda": 1,
}


class BoostingRegressor(FormRegressor):
    """XGBoost's algorithm (Chen and Guestrin, 2016), with small steps and shallow trees to suit lab-sized data.

    The parameters mean what they do in XGBoost, and None is XGBoost's default. The target is standardised first.
    Without sampling, and up to 256 values an input, the trees part the tested values as the library's do. But a cut
    lies midway between two values, where the library's is at the upper one and so takes 27 days for 7.
    """

    def __init__(
        self,
        n_estimators: int = 300,
        learning_rate: float = 0.06,
        max_depth: int = 4,
        min_child_weight: float = 2,
        subsample: float = 0.7,
        colsample_bynode: float = 0.5,
        reg_lambda: float = 1.0,
        random_state: int | None = 0,
    ) -> None:
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate
        self.max_depth = max_depth
        self.min_child_weight = min_child_weight
        self.subsample = subsample
        self.colsample_bynode = colsample_bynode
        self.reg_lambda = reg_lambda
        self.random_state = random_state

    def _fit_form(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> TreeEnsemble:
        given = {name: getattr(self, name) for name in _XGBOOST_DEFAULTS}
        settings = _XGBOOST_DEFAULTS | {name: value for name, value in given.items() if value is not None}
        require_number("n_estimators", settings["n_estimators"], 1, whole=True)
        require_number("learning_rate", settings["learning_rate"], 1e-12)
        require_number("max_depth", settings["max_depth"], 0, whole=True)
        for name in ("min_child_weight", "reg_lambda"):
            require_number(name, settings[name], 0)
        for name in ("subsample", "colsample_bynode"):
            require_number(name, settings[name], 1e-12, 1)
        growth = Growth(
            cuts=BINNED,
            features=max(1, int(settings["colsample_bynode"] * X.shape[1])),
            max_depth=int(settings["max_depth"]) or len(y),
            least_rows=max(1, math.ceil(settings["min_child_weight"])),
            step=settings["learning_rate"],
            penalty=settings["reg_lambda"],
        )
        rng, (mean, spread) = np.random.default_rng(self.random_state), centre_and_spread(y)
        draws = draws_without_repeats(len(y), settings["subsample"], int(settings["n_estimators"]), rng)
        bins, tops = _binned(X)
        trees, _ = grow_trees(bins, (y - mean) / spread, np.arange(len(y)), draws, growth, rng)
        trees = trees._replace(threshold=tops[trees.feature.astype(int), trees.threshold.astype(int)].astype(float))
        return ensemble_of(trees, float(spread), float(mean))


def _binned(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's bin, and where each input's bins end. One starts at every tested value, or at quantiles of many."""
    columns = X.T.astype(np.float32)
    bins, tops = np.empty_like(columns), np.zeros((len(columns), BINS), np.float32)
    for j, ordered in enumerate(np.sort(columns)):
        starts = np.unique(ordered)
        if len(starts) > BINS:
            starts = np.unique(ordered[np.arange(BINS) * len(ordered) // BINS])
        bins[j], above = starts.searchsorted(columns[j], "right") - 1, starts[1:]
        below = ordered[ordered.searchsorted(above) - 1]
        tops[j, : len(above)] = np.minimum(below / 2 + above / 2, np.nextafter(above, np.float32(-np.inf)))
    return bins.T, tops
