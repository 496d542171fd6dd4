"""One model on one split: tuned, fitted and scored. It is the task that a comparison hands to its workers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from pavelab.fitting.dataset import Dataset
from pavelab.fitting.predictor import FeatureChoice
from pavelab.fitting.training import predict_held_out, train
from pavelab.models.folds import Split, folds_by_mix
from pavelab.validation.scores import headline_scores, pearson, rmse
from pavelab.validation.search import Search, candidates, written_settings
from pavelab.validation.splits import Parts, Scheme

#: A model that is not in the registry: (dataset, target's position, training rows) to a function of a coded matrix.
Fitter = Callable[[Dataset, int, np.ndarray], Callable[[np.ndarray], np.ndarray]]

INNER_FOLDS = 5


class ModelRun(NamedTuple):
    target: int
    model: str
    run: int


@dataclass(frozen=True)
class Protocol:
    """Every model on every split. `units` numbers what each row is held out with: its mix or its source.

    With `detailed`, every run keeps its held-out predictions, and scores its training and validation parts too.
    """

    data: Dataset
    units: np.ndarray
    models: dict[str, str | Fitter]
    scheme: Scheme
    search: Search | None
    trials: int
    features: FeatureChoice | None
    prior: bool
    seed: int
    run_counts: tuple[int, ...]
    detailed: bool = False

    def __len__(self) -> int:
        return sum(self.run_counts) * len(self.models)

    def task(self, number: int) -> ModelRun:
        """The models take turns, so that the first tasks show how long all will take."""
        run, model = divmod(number, len(self.models))
        target = 0
        while run >= self.run_counts[target]:
            run, target = run - self.run_counts[target], target + 1
        return ModelRun(target, list(self.models)[model], run)

    def parts(self, target: int, run: int) -> Parts:
        if (parts := self._latest_parts.get((target, run))) is None:
            rows = self.data.measured_rows(target)
            parts = Parts(*(rows[part] for part in self.scheme.split(self.units[rows], self.seed, run)))
            self._latest_parts.clear()
            self._latest_parts[target, run] = parts
        return parts

    @cached_property
    def _latest_parts(self) -> dict[tuple[int, int], Parts]:
        """Each model in turn asks for the same."""
        return {}

    def __call__(self, number: int) -> dict[str, Any]:
        """The task's scores and chosen settings and, in the first round, its predictions."""
        target, name, run = self.task(number)
        parts, model, y = self.parts(target, run), self.models[name], self.data.Y[:, target]
        settings: dict[str, Any] = {}
        predict: Callable[[np.ndarray], np.ndarray]
        if isinstance(model, str):
            seed = int(np.random.SeedSequence([self.seed, run, 1]).generate_state(1)[0] >> 1)
            settings = self._tune(model, target, parts, seed)
            predictor, _ = train(self.data, target, parts.training, model, seed, self.features, self.prior, **settings)
            predict = predictor.predict
        else:
            predict = model(self.data, target, parts.training)
        in_first_round = run < self.scheme.folds
        answers = {
            part: predict_held_out(predict, self.data, target, parts.training, rows)
            for part, rows in parts._asdict().items()
            if len(rows) and (run == 0 or self.detailed or part != "training")
        }
        predicted = {part: values for part, (values, _) in answers.items()}
        result: dict[str, Any] = {"training_rows": len(parts.training), "test_rows": len(parts.test)}
        result |= headline_scores(y[parts.test], predicted["test"])
        result |= {"r": pearson(y[parts.test], predicted["test"]), "undefined_rows": answers["test"][1]}
        result["baseline_rmse"] = rmse(y[parts.test], y[parts.training].mean())
        if len(parts.validation):
            result["validation_rmse"] = rmse(y[parts.validation], predicted["validation"])
        for part in [part for part in predicted if part != "test"] if self.detailed else ():
            pair = y[getattr(parts, part)], predicted[part]
            result |= {
                f"{part}_{score}": value for score, value in (headline_scores(*pair) | {"r": pearson(*pair)}).items()
            }
        if in_first_round or self.detailed:
            kept = (part for part in predicted if in_first_round or part != "training")
            result["predicted"] = {part: predicted[part].tolist() for part in kept}
        return result | {"settings": written_settings(settings)}

    def _tune(self, spec: str, target: int, parts: Parts, seed: int) -> dict[str, Any]:
        """The settings with the least error on the validation part, or else on folds of the training part."""
        options = candidates(spec, self.search, self.trials, seed) if self.search or "[" in spec else [{}]
        units = self.units[parts.training]
        if len(options) == 1 or (np.ptp(units) == 0 and not len(parts.validation)):
            return options[0]
        inner: Sequence[Split] = [(parts.training, parts.validation)]
        if not len(parts.validation):
            folds = folds_by_mix(units, INNER_FOLDS, np.random.default_rng(seed))
            inner = [(parts.training[rest], parts.training[held_out]) for rest, held_out in folds]

        def squared_error(settings: dict[str, Any]) -> float:
            total = 0.0
            for rest, held_out in inner:
                predictor = train(self.data, target, rest, spec, seed, self.features, self.prior, **settings)[0]
                predicted = predict_held_out(predictor.predict, self.data, target, rest, held_out)[0]
                total += np.sum((predicted - self.data.Y[held_out, target]) ** 2)
            return total

        return min(options, key=squared_error)
