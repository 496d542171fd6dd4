"""The methods section, from what was run."""

import platform
from collections.abc import Iterator, Mapping, Sequence
from importlib.metadata import version
from typing import Any

import numpy as np

from pavelab.explain import Explanation
from pavelab.fitting.comparison import Comparison
from pavelab.fitting.protocol import INNER_FOLDS
from pavelab.fitting.remarks import BLANK_IS_NONE
from pavelab.fitting.training import find_prior_for
from pavelab.forms.blend import is_equation
from pavelab.models.ann import AUTO_HIDDEN, COMMITTEE, is_committee
from pavelab.models.registry import GivenEstimator, learner_title, split_spec
from pavelab.models.wrapped import estimator_text
from pavelab.reports.paper.content import Prose, is_in_logs, model_labels, settings_of
from pavelab.reports.paper.references import cited_for
from pavelab.reports.validation import LEAST_RUNS_TO_TEST, scheme_text

_LIBRARIES = {"numpy": "NumPy", "scipy": "SciPy", "pandas": "pandas", "numba": "Numba", "matplotlib": "Matplotlib"}
_SHAP_SOURCES = {"Kernel SHAP": "lundberg2017", "TreeSHAP": "lundberg2020"}


def methods(comparison: Comparison, explanations: Sequence[Explanation]) -> list[Prose]:
    """Paragraphs on the data, the models, the validation, the explanations and the software."""
    paragraphs = (_data, _models, _validation, _scores)
    return [
        *(list(paragraph(comparison)) for paragraph in paragraphs),
        list(_explanations(comparison, explanations)),
        list(_software(comparison)),
    ]


def _listed(items: Sequence[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def _data(comparison: Comparison) -> Iterator[str]:
    data = comparison.data
    sizes = [f"{len(data.X)} rows of {data.mixes} mixes"]
    sizes += [f"in {len(np.unique(data.series))} series"] if data.series is not None else []
    sizes += [f"from {len(np.unique(data.sources))} sources"] if data.sources is not None else []
    results = [target.name for target in data.targets]
    yield f"The data have {' '.join(sizes)}. {data.grouping} "
    yield f"{_listed(results)} {'were' if len(results) > 1 else 'was'} predicted from "
    inputs = [
        f"the {v.sieve_mm:g} mm sieve" if v.sieve_mm and not any(map(str.isalpha, v.name)) else v.name
        for v in data.inputs
    ]
    yield f"{_listed(inputs)}. "
    for position, target in enumerate(data.targets):
        if (count := len(data.measured_rows(position))) < len(data.X):
            yield f"{target.label} was measured in {count} rows. "
        if target.control:
            yield f"{target.name} is {target.control.measured.name} over {target.control.control.name}, less one. "
    yield from (
        f"{remark} ".replace(" is read ", " was read ", 1) for remark in data.remarks if BLANK_IS_NONE in remark
    )
    blank = np.isnan(data.X).any(axis=0)
    if filled := [name for name, v, gaps in zip(inputs, data.inputs, blank, strict=True) if gaps and not v.categories]:
        yield f"Blanks in {_listed(filled)} were filled with the median of the training part and marked in a column of "
        yield "their own, unless the model handles blanks itself. "
    if any(variable.categories for variable in data.inputs):
        yield "Each category became an indicator, unless the model handles categories itself. "


def _models(comparison: Comparison) -> Iterator[str | tuple[str, ...]]:
    protocol, data, labels = comparison.protocol, comparison.data, model_labels(comparison)
    names = {model: split_spec(model)[0] for model in labels}
    yield "These models were compared: " if len(labels) > 1 else "One model was tested: "
    for number, (model, label) in enumerate(labels.items(), 1):
        title = learner_title(model)
        if isinstance(model, GivenEstimator):
            title, label = f"{label}, the scikit-learn estimator {estimator_text(model.estimator)}", ""
        yield label if title.lower() == label.lower() else title if label in title else f"{title} ({label})"
        yield cited_for(names[model], settings_of(comparison, 0, model))
        yield "; " if number < len(labels) else ". "
    for model, label in labels.items():
        yield from _departures(names[model], label, settings_of(comparison, 0, model))
    blend = [label for model, label in labels.items() if names[model] == "auto"] if protocol.features != "plain" else []
    if engineered := list(labels.values()) if protocol.features == "engineered" else blend:
        yield f"{_listed(engineered)} also used any usual ratios and logarithms that the inputs allow. "
    for position, target in enumerate(data.targets):
        if blend and protocol.prior and (found := find_prior_for(data, position, data.measured_rows(position))):
            yield f"For {target.label}, {_listed(blend)} started from pavelab's {found.prior.name} prior, "
            yield "whose coefficients were corrected on the training part. "
        if is_in_logs(comparison, position):
            yield f"{target.label} spans decades, so the models were fitted and scored on its base-10 logarithm. "
    searched = comparison.runs.loc[comparison.runs["settings"] != "", "model"].unique()
    if len(searched):
        how = f"a random search of up to {protocol.trials} settings" if protocol.search == "random" else "a grid search"
        on = (
            "the validation part"
            if protocol.scheme.validation_share
            else f"up to {INNER_FOLDS} folds of the training part"
        )
        yield f"{_listed([labels[model] for model in searched])} {'were' if len(searched) > 1 else 'was'} tuned inside "
        yield f"each split by {how}, on {on}. "
    yield "No setting was chosen on a test part."


def _validation(comparison: Comparison) -> Iterator[str]:
    unit, data = comparison.hold_out, comparison.data
    yield f"Every model was validated on the same {scheme_text(comparison).removeprefix('One ')}. "
    if unit == "mix" and data.mixes == len(data.X):
        yield "Each row counted as a mix of its own, so these are also splits by row. "
    else:
        yield f"All rows of a {unit} stayed on one side of each split. "
    yield "Scaling and every other step that learns from data used the training part alone, and no run was dropped. "
    if failed := int(np.count_nonzero(comparison.runs["undefined_rows"])):
        yield f"In {failed} fits an equation was undefined for some test rows, which were given the training mean. "
    if others := [name for name, each in comparison.by_unit.items() if each is not comparison]:
        yield f"The whole procedure was repeated with splits {_listed([f'by {name}' for name in others])}. "
    if "row" in others:
        yield "A split by row, as in much published work, lets rows of one mix fall on both sides. "
    if "series" in others:
        yield "A series is one blend at several doses. "


def _departures(learner: str, label: str, settings: Mapping[str, Any]) -> Iterator[str | tuple[str, ...]]:
    """Where what was run is not simply the method that is cited."""
    if learner == "xgboost":
        yield f"{label} was run in pavelab's own implementation of the algorithm. "
    elif learner == "ann" and is_committee(settings["hidden"], settings["training"], settings["regularization"]):
        yield f"{label} was the mean of {len(COMMITTEE)} networks of {AUTO_HIDDEN[0]} hidden units. "
    elif learner == "mep":
        if settings["linear_scaling"]:
            refined = ", which a local search refined and whose constants were fitted" * settings["fit_constants"]
            yield f"The equation of {label} was a weighted sum of evolved terms{refined}. "
        if settings["guide_rows"] or (settings["guide_rows"] is None and settings["linear_scaling"]):
            yield f"Where the table's size allowed and no short equation did better, {label} was fitted to what "
            yield "Gaussian processes of the training part"
            yield cited_for("gp", {})
            yield " predicted for its rows and for untested mixes near them. "


def _scores(comparison: Comparison) -> Iterator[str | tuple[str, ...]]:
    yield "The scores are the root mean square error (RMSE), the mean absolute error (MAE), Pearson's R, and R², "
    yield "which is one less the squared errors over the squared deviations of the results from their mean. "
    if max(comparison.protocol.run_counts) > 1:
        yield "R² is given both as the mean over the splits and pooled over them, and each table says which. "
    yield "The external validation criteria"
    yield ("golbraikh2002", "roy2008")
    yield ", the error bands and the Taylor diagram"
    yield ("taylor2001",)
    yield " use the test predictions of all splits together. "
    if len(comparison.protocol.models) > 1 and min(comparison.protocol.run_counts) >= LEAST_RUNS_TO_TEST:
        yield "Differences in RMSE were tested by the corrected resampled t test"
        yield ("nadeau2003",)
        yield ", with Holm's adjustment"
        yield ("holm1979",)
        yield " over all pairs of models."


def _explanations(comparison: Comparison, explanations: Sequence[Explanation]) -> Iterator[str | tuple[str, ...]]:
    assert comparison.manuscript
    labels = model_labels(comparison)
    for position, explanation in enumerate(explanations):
        (explained,), best = explanation.targets.values(), next(iter(comparison.values(position)))
        shap = explained.shap
        yield f"For {comparison.data.targets[position].label}, {labels[best]} had the least mean test RMSE and was "
        yield f"fitted again to all rows. Its SHAP values for {len(shap.rows)} rows were "
        yield f"{'computed exactly' if shap.exact else 'estimated'} by {shap.method}"
        yield tuple(key for method, key in _SHAP_SOURCES.items() if method in shap.method)
        yield f", against {shap.background} background rows. "
        if is_in_logs(comparison, position):
            yield "They are of the base-10 logarithm, while any two-input plot shows the result itself. "
        if not explanation.model.fits[0].is_usable:
            yield "It does not clearly beat the mean, so they describe the model and not the material. "
    fits = [model.fits[0] for models in comparison.manuscript.models for model in models.values()]
    if folds := sorted({fit.new_mix.folds for fit in fits if is_equation(fit.predictor.form)}):
        yield "Equations were fitted to all rows. The scores and intervals beside them come from a separate "
        yield f"cross-validation on {' or '.join(map(str, folds))} folds of the mixes, with its predictions pooled, so "
        yield "they differ from those of the tables. Their constants were rounded as far as moves no prediction "
        yield "by more than 2 % of the RMSE."


def _software(comparison: Comparison) -> Iterator[str | tuple[str, ...]]:
    libraries = [f"{title} {version(name)}" for name, title in _LIBRARIES.items()]
    yield f"The work was done with pavelab {version('pavelab')} on Python {platform.python_version()}, "
    yield f"with scikit-learn {version('scikit-learn')}"
    yield ("pedregosa2011",)
    yield f", {_listed(libraries)}. The random seed was {comparison.protocol.seed}."
