"""The default learner: a Gaussian process where the data are smooth, and trees as far as they earn their place."""

from collections.abc import Callable

import numpy as np

from pavelab.forms.blend import Blend, Link, Part, linked
from pavelab.models.base import FormRegressor
from pavelab.models.boosting import BoostingRegressor
from pavelab.models.gp import GPRegressor
from pavelab.models.linear import PolynomialRegressor
from pavelab.models.trees import ForestRegressor

_INVERSES: dict[Link, Callable[[np.ndarray], np.ndarray]] = {"square": np.sqrt, "identity": np.asarray, "exp": np.log}
_CLEARLY_LESS_ERROR = 0.9
_TREND_UNDER_BOOSTING = 0.75
_LEAST_WEIGHT = 0.02


class AutoRegressor(FormRegressor):
    """A blend of a Gaussian process, extra trees, and boosted trees over a linear trend.

    A positive target is modelled by its square root, unless itself or its logarithm predicts held-out mixes clearly
    better. The trees' weight falls as their error on held-out mixes exceeds the process's. Both errors come free with
    the fits, so there is no inner cross-validation, and an outer one measures the whole recipe.

    Attributes
    ----------
    link_ : "square", "identity" or "exp"
        What turns the process's prediction back into the target.
    tree_weight_ : float
    """

    def __init__(self, random_state: int | None = 0) -> None:
        self.random_state = random_state

    def _fit_form(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> Blend:
        seed = self.random_state
        self.link_, process = self._process(X, y, groups)
        self.remarks_ = process.remarks_
        forest = ForestRegressor(60, extra=True, mix_share=0.85, max_features=0.8, random_state=seed).fit(X, y, groups)
        by_process = linked(self.link_, process.held_out(_INVERSES[self.link_](y)))
        inputs_per_mix = X.shape[1] / (groups.max() + 1)
        self.tree_weight_ = weight = _tree_weight(y, by_process, forest.out_of_bag_, inputs_per_mix)
        if weight < _LEAST_WEIGHT:
            return Blend(parts=(Part(weight=1, form=process.form_, link=self.link_),))

        trend = PolynomialRegressor(penalty="ridge", alpha=0.02 + 8 * inputs_per_mix**2).fit(X, y, groups).form_
        rounds = int(np.clip(len(y) // 4, 100, 400))
        boosted = BoostingRegressor(rounds, learning_rate=0.14, random_state=seed)
        boosted.fit(X, y - _TREND_UNDER_BOOSTING * trend.predict(X), groups)
        return Blend(
            parts=(
                Part(weight=1 - weight, form=process.form_, link=self.link_),
                Part(weight=weight / 2, form=forest.form_),
                Part(weight=weight / 2, form=boosted.form_),
                Part(weight=weight / 2 * _TREND_UNDER_BOOSTING, form=trend),
            )
        )

    def _process(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> tuple[Link, GPRegressor]:
        link: Link = "square" if y.min() >= 0 else "identity"
        process = GPRegressor(random_state=self.random_state).fit(X, _INVERSES[link](y), groups)
        if link == "identity":
            return link, process

        def error(other: Link) -> float:
            squared = np.nanmean((y - linked(other, process.held_out(_INVERSES[other](y)))) ** 2)
            return float(squared * (_CLEARLY_LESS_ERROR if other == "square" else 1))

        best = min((other for other in _INVERSES if other != "exp" or y.min() > 0), key=error)
        if best != link:
            process.set_params(start=process.settings_).fit(X, _INVERSES[best](y), groups)
        return best, process


def _tree_weight(y: np.ndarray, by_process: np.ndarray, by_trees: np.ndarray, inputs_per_mix: float) -> float:
    """Nearly half at equal held-out errors, and a tenth where the trees' is double.

    The process tuned a length scale for each input on these same mixes, so its error is first raised as in Akaike's
    final prediction error.
    """
    both = np.isfinite(by_process + by_trees)
    process, trees = (float(np.sum((y - held_out)[both] ** 2)) for held_out in (by_process, by_trees))
    for_trees = 0.8 * (process * (1 + 2 * inputs_per_mix)) ** 1.5
    return for_trees / (for_trees + trees**1.5) if process else 0.0
