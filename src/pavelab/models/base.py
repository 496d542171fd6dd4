"""What all learners share."""

from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data

from pavelab.forms.blend import AnyForm
from pavelab.models.threads import one_blas_thread


class FormRegressor(RegressorMixin, BaseEstimator):
    """A scikit-learn regressor whose fit ends in a form, `form_`, which does all the predicting.

    A learner records its parameters in `__init__` and implements `_fit_form`.
    """

    #: Whether the learner takes NaN, and categories as codes (listed in its parameter `categorical_features`).
    takes_raw_inputs: ClassVar[bool] = False

    def _fit_form(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> AnyForm:
        """Learn from unscaled floats. `groups` numbers each row's mix from 0; no inner split may divide one."""
        raise NotImplementedError

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Fit. `groups` names the mix of each row; without it, each row is its own mix."""
        inputs: Any = X
        target: Any = y
        if _are_plain(inputs, target, groups) and not hasattr(self, "feature_names_in_"):
            self.n_features_in_ = inputs.shape[1]
        else:
            inputs, target = validate_data(self, X, y, y_numeric=True, **self._input_rules())
            check_consistent_length(inputs, groups)
        mixes = np.arange(len(target)) if groups is None else np.unique(np.asarray(groups), return_inverse=True)[1]
        with one_blas_thread():
            self.form_ = self._fit_form(inputs, target.astype(float), mixes)
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        return self.form_.predict(validate_data(self, X, reset=False, **self._input_rules()))

    def describe(self, target: str = "y") -> str:
        """The fitted model as text, in the units of its inputs."""
        check_is_fitted(self)
        names = getattr(self, "feature_names_in_", [f"x{column}" for column in range(self.n_features_in_)])
        return self.form_.describe(list(names), target)

    def unused_parameters(self) -> set[str]:
        """The parameters that have no effect, given the others."""
        return set()

    def _input_rules(self) -> dict[str, Any]:
        return {"dtype": np.float64, "ensure_all_finite": "allow-nan" if self.takes_raw_inputs else True}

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self.takes_raw_inputs
        return tags


def _are_plain(X: Any, y: Any, groups: Any) -> bool:
    """Whether scikit-learn's checks would pass these as they are. On a lab's table they take longer than many a fit."""
    if not all(type(array) is np.ndarray for array in (X, y, groups)) or not X.dtype == y.dtype == np.float64:
        return False
    fits = X.ndim == 2 and X.size > 0 and y.shape == groups.shape == X.shape[:1]
    return fits and bool(np.isfinite(X).all() and np.isfinite(y).all())


def centre_and_spread(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Mean and standard deviation down the rows. What is constant, to rounding error, gets a spread of 1."""
    centre, spread = values.mean(axis=0), values.std(axis=0)
    return centre, np.where(spread > 1e-12 * np.abs(centre), spread, 1.0)
