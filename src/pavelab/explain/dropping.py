"""Refitting without the weakest inputs."""

from collections.abc import Callable, Sequence

import pandas as pd

from pavelab.fitting.fit import fit_dataset
from pavelab.fitting.model import Model
from pavelab.fitting.variables import position_of
from pavelab.validation.metrics import headline_scores


def drop_weakest(
    model: Model, weakest_first: Sequence[str], target: int = 0, progress: Callable[[float, str], None] | None = None
) -> pd.DataFrame:
    """The held-out `rmse`, `mae` and `r2` as those inputs go one after another: `dropped` names the latest to go.

    The first row is the model as it is. Each refit uses its recipe, its mixes and its folds. One input always stays.
    """
    data, measured = model.data, model.measured(target)
    kept = list(range(len(data.inputs)))
    scores = headline_scores(measured, model.fits[target].new_mix.predicted)
    steps: list[dict[str, object]] = [{"dropped": None, "inputs": len(kept), **scores}]
    going = weakest_first[: len(kept) - 1]
    for count, name in enumerate(going):
        kept.remove(position_of(name, data.inputs))
        fewer = {
            "inputs": tuple(data.inputs[column] for column in kept),
            "X": data.X[:, kept],
            "targets": (data.targets[target],),
            "Y": data.Y[:, [target]],
            "places": (data.places[target],),
            "source": None,
            "sources": None,
        }

        def report(done: float, _: str, count: int = count, name: str = name) -> None:
            if progress:
                progress((count + done) / len(going), f"refitting without {name}")

        refitted = fit_dataset(data.model_copy(update=fewer), model.recipe, report).fits[0]
        steps.append({"dropped": name, "inputs": len(kept), **headline_scores(measured, refitted.new_mix.predicted)})
    return pd.DataFrame(steps)
