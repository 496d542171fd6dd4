"""A fitted model behind scikit-learn's interface, for its inspection and validation tools."""

from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d

from pavelab.columns import read
from pavelab.columns.partitions import alike
from pavelab.errors import PavelabError
from pavelab.fitting.prepare import LEAST_MIXES
from pavelab.fitting.training import train
from pavelab.fitting.variables import encode

if TYPE_CHECKING:
    from pavelab.fitting.model import Model


class ModelEstimator(RegressorMixin, BaseEstimator):
    """Predicts one target from the user's own columns: a DataFrame, or an array of them in the order of the inputs.

    `model` gives the columns, the learner and its settings. Only `predictor_` predicts, and a clone has none until it
    is fitted, so cross-validation never sees what the model learned from the test rows.
    """

    def __init__(self, model: "Model", target: int = 0) -> None:
        self.model = model
        self.target = target

    @property
    def feature_names_in_(self) -> np.ndarray:
        return np.array([variable.name for variable in self.model.inputs], dtype=object)

    @property
    def n_features_in_(self) -> int:
        return len(self.model.inputs)

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Train the model's learner afresh on these rows alone. `model` itself does not change.

        `groups` names each row's mix, for learners that tune themselves. By default rows of one recipe are one mix.
        """
        check_consistent_length(X, y, groups)
        model, coded = self.model, self._coded(X)
        for variable, codes in zip(model.inputs, coded.T, strict=True):
            if variable.categories and np.any(codes < 0):
                raise PavelabError(f"{variable.name!r} has a category that the model lacks. Use `pavelab.fit`.")
        mixes = self._mixes(coded) if groups is None else np.unique(groups, return_inverse=True)[1]
        results = column_or_1d(y, dtype=float)[:, None]
        data = model.data.with_target(self.target).model_copy(update={"X": coded, "Y": results, "groups": mixes})
        choices = model.recipe.seed, model.recipe.features, model.recipe.prior
        self.predictor_ = train(data, 0, data.measured_rows(0), model.fits[self.target].learner, *choices)[0]
        return self

    def predict(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return self.predictor_.predict(self._coded(X))

    def _coded(self, X: Any) -> np.ndarray:
        frame = X if isinstance(X, pd.DataFrame) else pd.DataFrame(X, columns=self.feature_names_in_).infer_objects()
        return encode(read(frame), self.model.inputs)

    def _mixes(self, coded: np.ndarray) -> np.ndarray:
        codes = [np.unique(values, return_inverse=True)[1] for values in coded.T]
        recipe = [each for each, variable in zip(codes, self.model.inputs, strict=True) if variable.role == "recipe"]
        mixes = alike(recipe, len(coded))
        return mixes if len(np.unique(mixes)) >= LEAST_MIXES else alike(codes, len(coded))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags
