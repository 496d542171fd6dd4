"""A regression tree and forests of them."""

import numpy as np

from pavelab.forms.trees import TreeEnsemble
from pavelab.models.base import FormRegressor
from pavelab.models.folds import folds_by_mix
from pavelab.models.parameters import require_number
from pavelab.models.tree_growing import BEST, RANDOM, Growth, draws_without_repeats, grow_trees
from pavelab.models.tree_nodes import Nodes, ensemble_of

_MOST_LEAVES = 2000
_DEPTHS = (2, 3, 4, 6, 8, 12)


class TreeRegressor(FormRegressor):
    """One regression tree (CART). Without `max_depth`, the depth is chosen on held-out mixes."""

    def __init__(self, max_depth: int | None = None, min_samples_leaf: int = 2, random_state: int | None = 0) -> None:
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.random_state = random_state

    def _fit_form(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> TreeEnsemble:
        require_number("max_depth", 1 if self.max_depth is None else self.max_depth, 1, whole=True)
        require_number("min_samples_leaf", self.min_samples_leaf, 1, whole=True)
        rng, mixes = np.random.default_rng(self.random_state), np.arange(groups.max() + 1)

        def grow(draws: list[np.ndarray], depth: int) -> tuple[Nodes, np.ndarray]:
            growth = Growth(BEST, X.shape[1], depth, self.min_samples_leaf)
            return grow_trees(X, y, groups, np.array(draws), growth, rng)

        self.depth_ = self.max_depth or _DEPTHS[0]
        if self.max_depth is None and groups.any():
            folds = [np.bincount(training, minlength=len(mixes)) for training, _ in folds_by_mix(mixes, 5, rng)]
            self.depth_ = min(_DEPTHS, key=lambda depth: np.sum((grow(folds, depth)[1] - y) ** 2))
        return ensemble_of(grow([np.ones_like(mixes)], self.depth_)[0], 1)


class ForestRegressor(FormRegressor):
    """A random forest or, with `extra`, extremely randomised trees (Geurts, Ernst and Wehenkel, 2006).

    Parameters
    ----------
    n_estimators, max_features, max_depth, min_samples_leaf
        As in scikit-learn, but `max_features` is always a share.
        On large data, leaves hold more rows so that a tree has about 2,000 of them at most.
    extra : bool
        Random cuts on all rows, in place of the best cuts on a resample of the mixes.
    mix_share : float
        For extra trees, the share of the mixes that each tree learns from.

    Attributes
    ----------
    out_of_bag_ : array
        Each row's prediction by the trees that did not draw its mix; NaN if all did.
    """

    def __init__(
        self,
        n_estimators: int = 200,
        extra: bool = False,
        mix_share: float = 1.0,
        max_features: float = 1.0,
        max_depth: int | None = None,
        min_samples_leaf: int = 1,
        random_state: int | None = 0,
    ) -> None:
        self.n_estimators = n_estimators
        self.extra = extra
        self.mix_share = mix_share
        self.max_features = max_features
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.random_state = random_state

    def unused_parameters(self) -> set[str]:
        return set() if self.extra else {"mix_share"}

    def _fit_form(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> TreeEnsemble:
        require_number("n_estimators", self.n_estimators, 1, 10_000, whole=True)
        require_number("max_depth", 1 if self.max_depth is None else self.max_depth, 1, whole=True)
        for name, share in (("mix_share", self.mix_share), ("max_features", self.max_features)):
            require_number(name, share, 0.01, 1)
        require_number("min_samples_leaf", self.min_samples_leaf, 1, whole=True)
        rng, mixes = np.random.default_rng(self.random_state), groups.max() + 1
        if self.extra:
            draws = draws_without_repeats(mixes, self.mix_share, self.n_estimators, rng)
        else:
            samples = rng.integers(mixes, size=(self.n_estimators, mixes), dtype=np.int32)
            draws = np.array([np.bincount(sample, minlength=mixes) for sample in samples], np.uint8)
        growth = Growth(
            cuts=RANDOM if self.extra else BEST,
            features=max(1, int(self.max_features * X.shape[1])),
            max_depth=self.max_depth or len(y),
            least_rows=max(self.min_samples_leaf, round(len(y) / _MOST_LEAVES / 1.5)),
        )
        trees, self.out_of_bag_ = grow_trees(X, y, groups, draws, growth, rng)
        return ensemble_of(trees, 1 / self.n_estimators)
