"""`pavelab.fit`: validate the candidates on held-out mixes, then fit the chosen one on every row."""

from collections.abc import Mapping, Sequence
from typing import Any

from pavelab.fitting.dataset import Dataset
from pavelab.fitting.model import Model, Recipe
from pavelab.fitting.options import FitOptions
from pavelab.fitting.prepare import Names, prepare
from pavelab.fitting.rounding import rounded_fit
from pavelab.fitting.validating import HeldOut, TargetValidator
from pavelab.models.registry import expanded, learner_names, make_learner
from pavelab.models.threads import one_blas_thread
from pavelab.options import takes
from pavelab.progress import Progress, part_of
from pavelab.reading import Source


@takes(FitOptions)
def fit(
    data: "Source | Sequence[Source]",
    target: Names,
    inputs: Names | None = None,
    group: str | None = None,
    *,
    progress: Progress | None = None,
    **given: Any,
) -> Model:
    """Fit a model for each target, and measure its error on mixes that it has not seen. Writes no file.

    The model is auto unless others are named, and the best of several is kept.

    Parameters
    ----------
    data : path, DataFrame or Table, or a list of them
        The results, a specimen a row. Several are appended.
    {options}
    progress : callable, optional
        Called with the share done and what is being done. An exception from it stops the fit.

    Returns
    -------
    Model
        With `scores`, `predict(new)`, `tables`, `figures`, `to_dict()` and `save(path)`. Errors and predictions are in
        each target's own unit.

    Examples
    --------
    >>> from pavelab.examples import example_path
    >>> list(fit(example_path("sma.csv"), "MS", model="linear").scores.columns[:3])
    ['rmse', 'mae', 'r2']
    """
    options = FitOptions.of(target=target, inputs=inputs, group=group, **given)
    table = options.read(data)
    recipe = Recipe(
        file=str(table.path) if table.path else None,
        more_files=tuple(str(path or "FILE") for _, path, _ in table.appended[1:]),
        reading=table.options,
        targets=tuple(options.target),
        inputs=tuple(options.inputs),
        ignore=tuple(options.ignore),
        controls=tuple(options.control),
        group=options.group,
        source=options.source,
        models=tuple(learner_names(options.model or ["auto"])),
        features=options.features,
        prior=options.prior,
        seed=options.seed,
    )
    return fit_dataset(prepare(table, **options.roles()), recipe, progress)


def fit_dataset(
    data: Dataset, recipe: Recipe, progress: Progress | None = None, done: Mapping[str, HeldOut] | None = None
) -> Model:
    """Fit `recipe.models` to a dataset whose roles are settled, such as that of an earlier model.

    `done` has, by a target's name, a validation of these very rows that need not be run again.
    """
    candidates = expanded(recipe.models)
    for spec in candidates:
        make_learner(spec)  # a misspelt name is refused before any work

    fits = []
    with one_blas_thread():
        for position, target in enumerate(data.targets):
            report = part_of(progress, position / len(data.targets), (position + 1) / len(data.targets), target.name)
            validator = TargetValidator(data, position, candidates, recipe.features, recipe.prior, recipe.seed)
            if done and target.name in done:
                validator.adopt(done[target.name])
            fits.append(rounded_fit(validator.fit(report), data.X[validator.rows], validator.y))
    return Model(recipe=recipe, data=data, fits=tuple(fits))
