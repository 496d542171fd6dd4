"""Fitting one learner on some rows of a dataset. Everything that is learned from data is learned here."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from pavelab.errors import PavelabError
from pavelab.fitting.dataset import Dataset
from pavelab.fitting.features import fill_values, held_near_the_data, learn_features
from pavelab.fitting.guidance import Found, find_prior, guided_features
from pavelab.fitting.lookup import Inputs
from pavelab.fitting.predictor import FeatureChoice, Features, Predictor, PriorFit
from pavelab.forms.blend import Blend, Part
from pavelab.forms.polynomial import Polynomial
from pavelab.models.guided import fit_guided
from pavelab.models.registry import make_learner, split_spec
from pavelab.models.target_scale import is_positive, judged, log_floor
from pavelab.quantities import convert, dimension
from pavelab.validation.intervals import mixes_needed

if TYPE_CHECKING:
    from pavelab.models.base import FormRegressor


def train(
    data: Dataset,
    target: int,
    rows: np.ndarray,
    spec: str,
    seed: int = 0,
    features: FeatureChoice | None = None,
    prior: bool = True,
    **parameters: Any,
) -> tuple[Predictor, "FormRegressor"]:
    """The predictor that the named learner makes of those rows, and the fitted estimator behind it.

    Only `auto` works on engineered features unless told to, so that equations and rules stay in the user's columns.
    Only `auto` starts from a prior. A result that spans decades is fitted in logs, unless the features are plain.
    """
    learner: Any = make_learner(spec, seed, **parameters)
    name, written = split_spec(spec)
    engineer = name == "auto" if features is None else features == "engineered"
    X, y, groups = data.X[rows], data.Y[rows, target], np.unique(data.groups[rows], return_inverse=True)[1]
    floor = target_log_floor(data, target, features)
    learned = learn_features(data.inputs, X, engineer=engineer, raw=learner.takes_raw_inputs)
    found = find_prior_for(data, target, rows) if name == "auto" and engineer and prior else None
    if name == "auto":
        learned = held_near_the_data(learned, X, found.reading.columns if found else ())
        learner.set_params(link="identity" if floor else learner.link)
    if learner.takes_raw_inputs:
        learner.set_params(categorical_features=[j for j, c in enumerate(learned.columns) if c.kind == "code"])

    as_ratio, started_from = name == "auto" and engineer and _is_change(data, target), None
    scaled = np.log1p(y) if as_ratio else judged(y, floor)
    if found:
        inputs = inputs_with_constants(data, rows)
        general = Features(fill=np.append(learned.fill, inputs.X[0, X.shape[1] :]), columns=learned.columns)
        learned, guide = guided_features(found, inputs, general, groups, data.targets[target], floor is not None)
        form, variance, beyond, weight, overruled = fit_guided(guide, learner, learned.matrix(X), scaled, groups)
        few = groups.max() + 1 < mixes_needed(0.9)
        in_logs = guide.link == "exp" or floor is not None
        started_from = PriorFit(
            name=found.prior.name, weight=weight, in_logs=in_logs, variance=variance if few else None, beyond=beyond
        )
        learner.remarks_ = (*getattr(learner, "remarks_", ()), *map(_overruled, sorted(overruled)))
    else:
        try:
            form = learner.fit(learned.matrix(X), scaled, groups=groups).form_
        except (TypeError, ValueError) as error:
            if not written:
                raise
            raise PavelabError(f"Cannot fit {spec}: {str(error).splitlines()[0]} Check its parameters.") from error
    if floor is not None or as_ratio:
        less_one = [Part(weight=-1, form=Polynomial.linear(1, np.zeros(len(learned.columns))))] if as_ratio else []
        form = Blend(parts=(Part(weight=1, form=form, link="exp"), *less_one))
    least, most = _possible_range(data, target, y)
    return Predictor(features=learned, form=form, floor=least, ceiling=most, prior=started_from), learner


def target_log_floor(data: Dataset, target: int, features: FeatureChoice | None) -> float | None:
    """`log_floor` of all the target's results, so that every fold is fitted and judged on one scale.

    A percentage of a whole is left as it is: its low end matters no more than the rest.
    """
    quantity = data.targets[target].quantity
    if features == "plain" or data.targets[target].control or (quantity and quantity.high is not None):
        return None
    return log_floor(data.Y[data.measured_rows(target), target])


def _is_change(data: Dataset, position: int) -> bool:
    """Whether the target is result / control - 1. A modifier multiplies a result, so its logarithm is modelled."""
    target, values = data.targets[position], data.Y[data.measured_rows(position), position]
    is_share = target.quantity_key == "effect" and target.unit is None and np.median(np.abs(values)) < 1
    return bool((target.control or is_share) and values.min() > -1 and log_floor(values) is None)


def inputs_with_constants(data: Dataset, rows: np.ndarray) -> Inputs:
    X = data.X[rows]
    constants = np.tile([constant.code for constant in data.constants], (len(X), 1))
    filled = np.column_stack([np.where(np.isnan(X), fill_values(data.inputs, X), X), constants])
    return Inputs([*data.inputs, *(constant.variable for constant in data.constants)], filled)


def find_prior_for(data: Dataset, target: int, rows: np.ndarray) -> Found | None:
    return find_prior(inputs_with_constants(data, rows), data.targets[target], data.Y[rows, target])


def _overruled(name: str) -> str:
    return f"In many of these mixes {name} clearly acts against its usual direction. The model follows the data."


def _possible_range(data: Dataset, position: int, y: np.ndarray) -> tuple[float | None, float | None]:
    """What the glossary allows. What it does not know cannot be negative if it never was.

    Nor can what is mostly at zero and never below, such as the swell of a treated soil: that is where it stops.
    """
    target = data.targets[position]
    quantity = target.quantity
    if target.control:
        return -1.0, None
    if quantity is None:
        return 0.0 if is_positive(y) else None, None
    is_unsigned = quantity.low is not None and quantity.low >= 0
    floor = 0.0 if (is_unsigned and is_positive(y)) or y.min() == 0 == np.median(y) else None
    ceiling = quantity.high
    if ceiling is not None and target.unit not in (None, quantity.unit):
        alike = dimension(target.unit) == dimension(quantity.unit)
        ceiling = float(convert(ceiling, quantity.unit, target.unit)) if alike else None
    return floor, ceiling if ceiling is not None and np.median(y) <= ceiling else None


def predict_held_out(
    predict: Callable[[np.ndarray], np.ndarray], data: Dataset, target: int, training: np.ndarray, rows: np.ndarray
) -> tuple[np.ndarray, int]:
    """Predictions as every validation scores them, and how many were undefined.

    Where an equation has no value the user gets none, and is left with the mean. So it is scored as the training mean.
    """
    predicted = predict(data.X[rows])
    undefined = ~np.isfinite(predicted)
    return np.where(undefined, data.Y[training, target].mean(), predicted), int(undefined.sum())
