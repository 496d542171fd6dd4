"""The default learner."""

import numpy as np

from pavelab.forms.blend import Blend, Part
from pavelab.models.base import FormRegressor
from pavelab.models.boosting import BoostingRegressor
from pavelab.models.gp import GPRegressor
from pavelab.models.trees import ForestRegressor


class AutoRegressor(FormRegressor):
    def __init__(self, random_state: int | None = 0) -> None:
        self.random_state = random_state

    def _fit_form(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> Blend:
        seed = self.random_state
        members = [
            (0.6, GPRegressor(random_state=seed)),
            (0.2, ForestRegressor(60, extra=True, random_state=seed)),
            (0.2, BoostingRegressor(100, 0.15, random_state=seed)),
        ]
        return Blend(
            parts=tuple(Part(weight=weight, form=member.fit(X, y, groups).form_) for weight, member in members)
        )
