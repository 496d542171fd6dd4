"""What the text and LaTeX exports share: which models can be written out, and the sentences around an equation."""

import math
from collections.abc import Iterator

from pavelab.export import about
from pavelab.export.refusal import NeedsStandIn
from pavelab.fitting.dataset import Target
from pavelab.fitting.model import Model, TargetFit
from pavelab.fitting.predictor import Features
from pavelab.forms.blend import AnyForm, Blend
from pavelab.forms.kernel import KernelExpansion
from pavelab.forms.network import DenseNetwork
from pavelab.forms.trees import TreeEnsemble


def require_equations(model: Model) -> None:
    for target, fit in zip(model.targets, model.fits, strict=True):
        if not _is_equation(fit.predictor.form):
            raise NeedsStandIn(
                f"The model of {target.label} ({about.learner_title(fit)}) is not an equation or a set of rules, "
                "so it cannot be written as LaTeX or text."
            )


def _is_equation(form: AnyForm) -> bool:
    if isinstance(form, Blend):
        return all(_is_equation(part.form) for part in form.parts)
    if isinstance(form, TreeEnsemble):
        return len(form.roots) == 1
    return not isinstance(form, KernelExpansion | DenseNetwork)


def blank_fills(model: Model, features: Features) -> Iterator[str]:
    """The sentence on blank inputs, if the features replace any."""
    fills = zip(model.inputs, features.fill.tolist(), strict=True)
    if listed := "; ".join(f"{variable.name} as {fill!r}" for variable, fill in fills if not math.isnan(fill)):
        yield f"A blank input counts as follows: {listed}."


def afterwords(model: Model, target: Target, fit: TargetFit) -> Iterator[str]:
    """All that `predict` does besides the equation, with p for the prediction."""
    yield from blank_fills(model, fit.predictor.features)
    if fit.predictor.floor is not None:
        yield f"A prediction or a lower bound below {fit.predictor.floor:g} counts as {fit.predictor.floor:g}."
    halves = [
        f"{factor!r} × max(p, {smallest!r})^{power:g}" if power else repr(factor)
        for factor, smallest, power in about.widths(fit)
        if not math.isnan(factor)
    ]
    if halves:
        yield f"The {about.INTERVAL} of a prediction p is p ± {halves[0]}."
    if len(halves) > 1:
        yield f"For a mix from a new source it is p ± {halves[1]}, where that is wider."
    if target.control:
        yield f"{target.control.measured.name} is {target.control.control.name} × (1 + p)."
