"""`pavelab.validate`: compare models on a table, from its file to the result."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from pavelab.fitting.comparison import Comparison, compare
from pavelab.fitting.dataset import Dataset
from pavelab.fitting.options import ValidateOptions
from pavelab.fitting.predictor import FeatureChoice
from pavelab.fitting.prepare import Names, prepare
from pavelab.fitting.training import target_log_floor
from pavelab.models.registry import GivenEstimator, learner_names
from pavelab.options import takes, typed
from pavelab.progress import Progress
from pavelab.reading import Source
from pavelab.validation.parallel import Workers
from pavelab.validation.splits import scheme

_SPLITTING = ("runs", "test_share", "validation_share", "folds", "repeats")


@takes(ValidateOptions)
def validate(
    data: Source, target: Names, *, workers: Workers | None = None, progress: Progress | None = None, **given: Any
) -> Comparison:
    """Compare models on the same splits, which never divide a mix. Writes no file.

    The models are auto and linear unless others are named. A list, as in "svr:C=[1,10,100]", is searched inside
    each split. `model` may also hold scikit-learn regressors.

    Parameters
    ----------
    data : path, DataFrame or Table
        The results, a specimen a row.
    {options}
    workers : pavelab.validation.parallel.Workers, optional
        Where the fits run, and the checkpoint. By default a process a core. The numbers depend on `seed` alone.
    progress : callable, optional
        Called with the share done and what is being done.

    Returns
    -------
    Comparison
        With `summary()`, `runs`, `tables`, `figures`, `to_dict()` and `save(folder)`. Errors are in the target's unit,
        or in log10 of it where the results span decades.

    Examples
    --------
    >>> from pavelab.examples import example_path
    >>> list(validate(example_path("sma.csv"), "MS", model=["mean", "linear"], runs=3).summary().index)
    ['linear', 'mean']
    """
    options = ValidateOptions.of(target=target, **given)
    options = replace(options, model=learner_names(options.model))
    splits = scheme(options.scheme, **{name: getattr(options, name) for name in _SPLITTING})
    table = options.read(data)
    prepared = prepare(table, **options.roles())
    scored = _as_judged(prepared, options.features)
    choices = {name: getattr(options, name) for name in ("search", "trials", "features", "prior", "seed")}
    run: Callable[..., Comparison] = partial(compare, models=options.model, scheme=splits, workers=workers, **choices)
    if options.paper:
        from pavelab.fitting.manuscript import Style, with_manuscript

        style = Style(options.column_width, options.font, options.font_size)
        asked = {field.name: value for field, value in options.changed()}
        comparison = with_manuscript(run, prepared, scored, splits, options.hold_out, style, asked, progress)
    else:
        comparison = run(scored, hold_out=options.hold_out, progress=progress)
    arguments: tuple[str, ...] = (typed(table), *ValidateOptions.of(**vars(options) | splits.settings).arguments())
    if any(isinstance(model, GivenEstimator) for model in options.model):
        arguments = ()  # no command can repeat this run
    return replace(comparison, file=table.path, arguments=arguments, tolerance=options.tolerance)


def _as_judged(data: Dataset, features: FeatureChoice | None) -> Dataset:
    """With each target that spans decades as its logarithm, so that every score and figure is of that."""
    Y, targets = data.Y.copy(), list(data.targets)
    for position, target in enumerate(data.targets):
        if floor := target_log_floor(data, position, features):
            Y[:, position] = np.log10(np.maximum(Y[:, position], floor))
            targets[position] = target.model_copy(update={"unit": f"log10 {target.unit or ''}".strip()})
    return data.model_copy(update={"Y": Y, "targets": tuple(targets)})
