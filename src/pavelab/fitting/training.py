"""Fitting one learner on some rows of a dataset. Everything that is learned from data is learned here."""

from typing import TYPE_CHECKING, Any

import numpy as np

from pavelab.errors import PavelabError
from pavelab.fitting.dataset import Dataset
from pavelab.fitting.features import learn_features
from pavelab.fitting.predictor import FeatureChoice, Predictor
from pavelab.models.registry import make_learner, split_spec

if TYPE_CHECKING:
    from pavelab.models.base import FormRegressor


def train(
    data: Dataset,
    target: int,
    rows: np.ndarray,
    spec: str,
    seed: int = 0,
    features: FeatureChoice | None = None,
    **parameters: Any,
) -> tuple[Predictor, "FormRegressor"]:
    """The predictor that the named learner makes of those rows, and the fitted estimator behind it.

    Only `auto` works on engineered features unless told to, so that equations and rules stay in the user's columns.
    """
    learner = make_learner(spec, seed, **parameters)
    name, written = split_spec(spec)
    engineer = name == "auto" if features is None else features == "engineered"
    X, y = data.X[rows], data.Y[rows, target]
    learned = learn_features(data.inputs, X, engineer=engineer, raw=learner.takes_raw_inputs)
    if learner.takes_raw_inputs:
        learner.set_params(categorical_features=[j for j, c in enumerate(learned.columns) if c.kind == "code"])
    try:
        learner.fit(learned.matrix(X), y, groups=data.groups[rows])
    except (TypeError, ValueError) as error:
        if not written:
            raise
        raise PavelabError(f"Cannot fit {spec}: {str(error).splitlines()[0]} Check its parameters.") from error
    return Predictor(features=learned, form=learner.form_, floor=_floor(data, target, y)), learner


def _floor(data: Dataset, position: int, y: np.ndarray) -> float | None:
    """Zero, for what the glossary says cannot be negative and for what it does not know and never was."""
    target = data.targets[position]
    if target.control:
        return -1.0
    if target.quantity is None:
        return 0.0 if y.min() >= 0 else None
    return 0.0 if target.quantity.low is not None and target.quantity.low >= 0 else None


def predict_held_out(
    predictor: Predictor, data: Dataset, target: int, training: np.ndarray, rows: np.ndarray
) -> np.ndarray:
    """Predictions to be scored. Where an equation has no value beyond its data, it is scored as the training mean."""
    predicted = predictor.predict(data.X[rows])
    return np.where(np.isfinite(predicted), predicted, data.Y[training, target].mean())
