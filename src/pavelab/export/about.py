"""What every export says about its model: what it is, how wrong it is and where it holds."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pavelab.fitting.model import Model
from pavelab.fitting.predictor import Features
from pavelab.fitting.target_fit import SCORE_PREFIXES, TargetFit, few_mixes_note
from pavelab.fitting.variables import Variable
from pavelab.models.registry import LEARNERS
from pavelab.numbers import readable, with_unit
from pavelab.validation.domain import SLACK, Domain

LEVEL = 0.9
_UNSEEN = {unit: f"{unit}{ending} it had not seen" for unit, ending in (("mix", "es"), ("series", ""), ("source", "s"))}
_UNSEEN["later"] = "results later than those it had seen"
NO_VALUE = "the model has no value for this mix"


class Tested(NamedTuple):
    """What the rows of every target cover of one input."""

    variable: Variable
    low: float
    high: float
    codes: tuple[int, ...]
    may_be_blank: bool

    @property
    def text(self) -> str:
        if self.variable.categories is None:
            return f"{readable(self.low)} to {readable(self.high)}"
        return ", ".join(self.variable.categories[code] for code in self.codes)

    @property
    def limits(self) -> tuple[float, float]:
        """The range with the domain's allowance for rounding."""
        slack = SLACK * max(abs(self.low), abs(self.high))
        return self.low - slack, self.high + slack


def domains(model: Model) -> list[Domain]:
    """Targets that were measured on the same rows share one."""
    return list({fit.domain.landmarks.tobytes(): fit.domain for fit in model.fits}.values())


def tested_inputs(model: Model) -> list[Tested]:
    every = domains(model)
    low = np.fmax.reduce([domain.low for domain in every])
    high = np.fmin.reduce([domain.high for domain in every])
    levels = set.intersection(*({(j, code) for j, code in domain.levels.tolist()} for domain in every))
    return [
        Tested(
            variable,
            float(low[j]),
            float(high[j]),
            tuple(sorted(code for column, code in levels if column == j)),
            variable.blank_is_zero or all(domain.ever_blank[j] for domain in every),
        )
        for j, variable in enumerate(model.inputs)
    ]


def level_given(model: Model) -> str:
    """The level of the exported intervals, as "90 %". With few mixes it is lower."""
    levels = dict.fromkeys(fit.level_given(LEVEL) for fit in model.fits)
    return " or ".join(f"{100 * (LEVEL if math.isnan(level) else level):g} %" for level in levels)


def features_of(model: Model, fit: TargetFit) -> Features:
    """An export takes the inputs alone, so what was constant in the data stays so."""
    return fit.predictor.features.of_inputs(len(model.inputs))


def headline(model: Model, original: Model | None) -> str:
    labels = [(target.control.measured if target.control else target).label for target in model.targets]
    return f"{'Stand-in model' if original else 'Model'} of {', '.join(labels)}"


def provenance(model: Model) -> str:
    return f"Fitted by pavelab to {len(model.data.X)} rows of {model.data.mixes} mixes ({model.data.origin})."


def learner_title(fit: TargetFit) -> str:
    learner = LEARNERS.get(fit.learner)
    return learner.title if learner else fit.learner


def cautions(model: Model, original: Model | None) -> Iterator[str]:
    """What must be read before a prediction is used. `original` is the model that this one stands in for."""
    if original:
        errors = "; ".join(
            f"{target.label} {with_unit(own, target.unit, 3)} against {with_unit(other, target.unit, 3)}"
            for target, own, other in zip(model.targets, model.scores["rmse"], original.scores["rmse"], strict=True)
        )
        yield (
            "This is a stand-in, so its predictions differ from those of the fitted model. The errors and intervals "
            f"here are its own. Its RMSE against the fitted model's: {errors}."
        )
    for target, fit in zip(model.targets, model.fits, strict=True):
        if not fit.is_usable:
            yield f"The model of {target.label} does not beat the mean. Do not rely on it."
        elif fit.new_source and not fit.new_source.beats_mean:
            yield f"For a mix from a new source, the model of {target.label} does not beat the mean."
        if basis := few_mixes_note(fit, target.label, LEVEL):
            yield basis


def validated_errors(model: Model) -> Iterator[str]:
    """A sentence for each target."""
    for target, fit, scores in zip(model.targets, model.fits, model.scores.to_dict("records"), strict=True):
        figures = [
            f"RMSE {with_unit(scores[f'{prefix}rmse'], target.unit, 3)}, "
            f"MAE {with_unit(scores[f'{prefix}mae'], target.unit, 3)}, "
            f"R² {scores[f'{prefix}r2']:.2f}{' in logs' if fit.log_floor else ''} on {unseen} "
            f"(pooled over {validation.folds} folds)"
            for unit, validation in fit.validations.items()
            for prefix, unseen in [(SCORE_PREFIXES[unit], _UNSEEN[unit])]
        ]
        yield f"{target.label} ({learner_title(fit)}): {'; '.join(figures)}."


def notes(model: Model, original: Model | None) -> list[str]:
    """The sentences that head a file."""
    return [provenance(model), *cautions(model, original), *validated_errors(model)]
