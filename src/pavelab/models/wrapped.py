"""Any scikit-learn regressor as a learner."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, clone, is_classifier
from sklearn.decomposition import PCA
from sklearn.ensemble import ExtraTreesRegressor, RandomForestRegressor
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler, RobustScaler, StandardScaler
from sklearn.tree import DecisionTreeRegressor

from pavelab.errors import PavelabError
from pavelab.forms.blend import AnyForm, Blend, Part
from pavelab.forms.estimator import Estimator
from pavelab.forms.polynomial import Polynomial
from pavelab.models.base import FormRegressor, centre_and_spread
from pavelab.models.tree_nodes import Nodes, ensemble_of

_LINEAR_STEPS = (MaxAbsScaler, MinMaxScaler, PCA, RobustScaler, StandardScaler)


class WrappedRegressor(FormRegressor):
    """Fits a copy of `estimator`, seeded where it has no seed. A linear model, a tree or a forest ends in a form."""

    def __init__(self, estimator: Any = None, random_state: int | None = 0) -> None:
        self.estimator = estimator
        self.random_state = random_state

    def _fit_form(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> AnyForm:
        fitted, name = clone(self.estimator), type(self.estimator).__name__
        if isinstance(fitted, BaseEstimator) and is_classifier(fitted):
            raise PavelabError(f"This {name} is a classifier, and pavelab predicts numbers. Give a regressor.")
        unset = [name for name, value in fitted.get_params().items() if value is None]
        unseeded = [name for name in unset if name.endswith("random_state")]
        fitted.set_params(**dict.fromkeys(unseeded, self.random_state))
        if isinstance(fitted, FormRegressor):
            return fitted.fit(X, y, groups).form_
        try:
            as_it_is = Estimator(fitted=fitted.fit(X, y))
            expected = as_it_is.predict(X)
        except (TypeError, ValueError) as error:
            raise PavelabError(
                f"Cannot fit this {name}: {str(error).strip().rstrip('.')}. It is given an array of numbers with no "
                "column names, in which blanks are filled and each category is a column already."
            ) from error
        # Some estimators have coefficients and yet are not linear in them, so a form has to prove itself.
        error_allowed = 1e-9 * np.abs(expected).max()
        exact = (form for form in _forms(fitted, X) if np.allclose(form.predict(X), expected, 0, error_allowed))
        return next(exact, as_it_is)


def estimator_text(estimator: Any) -> str:
    """The estimator as Python writes it, on one line."""
    return re.sub(r"\n\s*", " ", repr(estimator))


def _forms(fitted: Any, X: np.ndarray) -> Iterator[AnyForm]:
    fitted = getattr(fitted, "best_estimator_", fitted)
    *steps, last = [step for _, step in fitted.steps] if isinstance(fitted, Pipeline) else [fitted]
    if isinstance(last, DecisionTreeRegressor | RandomForestRegressor | ExtraTreesRegressor) and not steps:
        trees = getattr(last, "estimators_", [last])
        yield ensemble_of(_nodes([tree.tree_ for tree in trees]), 1 / len(trees))
    elif all(isinstance(step, _LINEAR_STEPS) and not getattr(step, "clip", False) for step in steps):
        # Where the steps send the origin, and a stride along each input.
        strides = centre_and_spread(X)[1]
        moved = np.vstack([np.zeros(len(strides)), np.diag(strides)])
        for step in steps:
            moved = np.asarray(step.transform(moved))
        if np.size(getattr(last, "coef_", ())) == moved.shape[1] and hasattr(last, "intercept_"):
            weights = np.ravel(last.coef_)
            intercept = float(np.ravel(last.intercept_)[0] + moved[0] @ weights)
            yield (linear := Polynomial.linear(intercept, (moved[1:] - moved[0]) / strides[:, None] @ weights))
            yield Blend(parts=(Part(weight=1, form=linear, link="exp"),))


def _nodes(trees: list[Any]) -> Nodes:
    fields = ("feature", "threshold", "children_left", "children_right", "value", "weighted_n_node_samples")
    joined = (np.concatenate([getattr(tree, field) for tree in trees], axis=None) for field in fields)
    return Nodes(np.array([tree.node_count for tree in trees]), *joined)
