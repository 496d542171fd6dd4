"""Validating learners at every level that a table has, and fitting the best of them on every row."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from joblib import Parallel, cpu_count, delayed

from pavelab.fitting.dataset import Dataset
from pavelab.fitting.features import learn_features
from pavelab.fitting.materials import new_materials
from pavelab.fitting.predictor import FeatureChoice, Predictor
from pavelab.fitting.target_fit import Material, TargetFit, Unit, Validation
from pavelab.fitting.training import find_prior_for, predict_held_out, target_log_floor, train
from pavelab.models.folds import Split, folds_by_mix
from pavelab.models.registry import split_spec
from pavelab.models.target_scale import judged
from pavelab.progress import Progress
from pavelab.validation.distance import learn_distance
from pavelab.validation.domain import learn_domain
from pavelab.validation.drift import batches_of, drift_to_come, drifts, forward_folds
from pavelab.validation.intervals import calibrate
from pavelab.validation.scores import clearly_better, headline_scores, rmse

BASELINES = ("mean", "linear", "quadratic")
_NO_PRIOR = "with no prior"
# Past this a prior no longer moves the error by more than the choice of folds does, and comparing doubles the time.
_MOST_MIXES_TO_COMPARE = 50
_BASELINE_COST = 0.05  # against a candidate's, for the progress bar
_CLEARLY_LESS_ERROR = 0.7  # of the chosen learner's RMSE: enough to be worth fitting again
_DOUBT_OF_DRIFT = 1.15  # its rate is itself uncertain: without this, 87 % of simulated later results were covered
_DOING = {"mix": "new mixes", "series": "new series", "source": "new sources", "later": "later results"}


class _Job(NamedTuple):
    """One learner on one split. With no `unit` it is the final fit."""

    spec: str
    unit: Unit | None
    split: Split


class HeldOut(NamedTuple):
    """A learner's predictions of every row from `folds`. Rows are numbered among those that have a result."""

    spec: str
    unit: Unit
    folds: list[Split]
    predicted: np.ndarray
    undefined: int


def _fold_counts(rows: int) -> tuple[int, int]:
    """For mixes, and for series. Small data need many folds, or what each fit misses inflates its error."""
    return (10, 5) if rows <= 120 else (5, 3) if rows <= 5000 else (3, 2)


def _can_hold_out(series: np.ndarray, groups: np.ndarray) -> bool:
    """Without a series that holds most of the mixes, the model would be another one, and its errors say nothing."""
    sizes = np.unique(series[np.unique(groups, return_index=True)[1]], return_counts=True)[1]
    return len(sizes) > 2 and 1 < sizes.max() <= sizes.sum() / 2


class TargetValidator:
    """The work for one target. Rows are numbered among those that have a result."""

    def __init__(
        self,
        data: Dataset,
        target: int,
        candidates: Sequence[str],
        features: FeatureChoice | None,
        prior: bool,
        seed: int,
    ) -> None:
        self.data, self.target, self.candidates = data, target, candidates
        self.features, self.prior, self.seed = features, prior, seed
        self.rows = rows = data.measured_rows(target)
        self.y, self.groups = data.Y[rows, target], data.groups[rows]
        self.log_floor = target_log_floor(data, target, features)
        self.nearness = learn_features(data.inputs, data.X[rows], engineer=True, raw=False)

        rng, (for_mixes, for_series) = np.random.default_rng(seed), _fold_counts(len(rows))
        self.units: dict[Unit, np.ndarray] = {"mix": self.groups}
        self.folds: dict[Unit, list[Split]] = {"mix": folds_by_mix(self.groups, for_mixes, rng)}
        if data.sources is not None:
            self.units["source"] = data.sources[rows]
            self.folds["source"] = folds_by_mix(data.sources[rows], min(10, 2 * for_mixes), rng)
        if data.series is not None and _can_hold_out(data.series[rows], self.groups):
            self.units["series"] = data.series[rows]
            self.folds["series"] = folds_by_mix(data.series[rows], for_series, rng)
        self.held_out: dict[Unit, dict[str, np.ndarray]] = {}
        self.undefined: dict[tuple[Unit, str], int] = {}
        self.final: tuple[Predictor, Any] | None = None

    def adopt(self, done: HeldOut) -> None:
        """Take over a validation that was run before, with its folds, and so spare its fits."""
        self.folds[done.unit], self.undefined[done.unit, done.spec] = done.folds, done.undefined
        self.held_out[done.unit] = {done.spec: done.predicted}

    def fit(self, progress: Progress) -> TargetFit:
        everything = (np.arange(len(self.rows)), np.arange(0))
        # With one candidate there is nothing to wait for, so its final fit runs beside the folds.
        jobs = [_Job(self.candidates[0], None, everything)] if len(self.candidates) == 1 else []
        self._run([*jobs, *(job for unit in self.folds for job in self._jobs(unit))], progress)
        best = self._least_error("mix", everything[0], self.candidates)
        dates = None if self.data.dates is None else self.data.dates[self.rows]
        if dates is not None and drifts(self._errors(self.held_out["mix"][best]), self.groups, dates):
            self.folds["later"] = [fold for fold in forward_folds(dates) if len(set(self.groups[fold[0]])) > 1]
            self._run(list(self._jobs("later")), lambda _, doing: progress(1, doing))
        predictor, learner = self.final or self._train(best, everything[0])

        validations = {unit: self._validation(unit) for unit in self.held_out}
        by_mix, inputs = self.held_out["mix"], self.data.inputs
        without = by_mix.pop(_NO_PRIOR, None)
        return TargetFit(
            learner=best,
            predictor=predictor,
            domain=learn_domain(self.data.X[self.rows], np.array([bool(v.categories) for v in inputs]), self.groups),
            new_mix=validations["mix"],
            new_series=validations.get("series"),
            new_source=validations.get("source"),
            later=validations.get("later"),
            leaderboard={spec: headline_scores(self.y, by, self.log_floor) for spec, by in by_mix.items()},
            remarks=tuple(getattr(learner, "remarks_", ())),
            log_floor=self.log_floor,
            nearness=self.nearness,
            lowers_level=True,
            better=self._better_baseline(best),
            without_prior=self._rmse(without) if without is not None and predictor.prior else None,
            materials=tuple(self._materials(best, validations["mix"].predicted)),
        )

    def _jobs(self, unit: Unit) -> Iterator[_Job]:
        specs = [*self.candidates, *(BASELINES if unit == "mix" else ["mean"])]
        if unit == "mix" and self._compares_prior():
            specs.append(_NO_PRIOR)
        untested = [spec for spec in dict.fromkeys(specs) if spec not in self.held_out.get(unit, ())]
        return (_Job(spec, unit, split) for spec in untested for split in self.folds[unit])

    def _compares_prior(self) -> bool:
        is_wanted = self.prior and self.features != "plain" and "auto" in [split_spec(c)[0] for c in self.candidates]
        is_cheap = len(np.unique(self.groups)) <= _MOST_MIXES_TO_COMPARE
        return is_wanted and is_cheap and find_prior_for(self.data, self.target, self.rows) is not None

    def _train(self, spec: str, rows: np.ndarray) -> tuple[Predictor, Any]:
        # A baseline works on the user's own columns, on the scale that the candidates are judged on.
        features = self.features if spec in self.candidates or self.features == "plain" else None
        spec, prior = ("auto", False) if spec == _NO_PRIOR else (spec, self.prior)
        return train(self.data, self.target, self.rows[rows], spec, self.seed, features, prior)

    def _predict(self, spec: str, split: Split) -> tuple[np.ndarray, int]:
        predict = self._train(spec, split[0])[0].predict
        return predict_held_out(predict, self.data, self.target, *(self.rows[part] for part in split))

    def _run(self, jobs: list[_Job], progress: Progress) -> None:
        """In threads, which start at once and share the data. The heavy loops release the interpreter's lock."""

        def run(job: _Job) -> Any:
            return self._predict(job.spec, job.split) if job.unit else self._train(job.spec, job.split[0])

        costs = np.cumsum([_BASELINE_COST if job.spec in BASELINES else 1 for job in jobs])
        progress(0, f"fitting {self.candidates[0]}")
        results = Parallel(min(cpu_count(), 8), backend="threading", return_as="generator")(map(delayed(run), jobs))
        for (spec, unit, split), cost, result in zip(jobs, costs, results, strict=True):
            progress(cost / costs[-1], f"testing {spec} on {_DOING[unit or 'mix']}")
            if unit is None:
                self.final = result
            else:
                self.held_out.setdefault(unit, {}).setdefault(spec, np.full(len(self.y), np.nan))[split[1]] = result[0]
                self.undefined[unit, spec] = self.undefined.get((unit, spec), 0) + result[1]

    def _errors(self, predicted: np.ndarray) -> np.ndarray:
        return judged(self.y, self.log_floor) - judged(predicted, self.log_floor)

    def _rmse(self, predicted: np.ndarray, rows: np.ndarray | slice = slice(None)) -> float:
        return rmse(self._errors(predicted)[rows], 0)

    def _least_error(self, unit: Unit, rows: np.ndarray, specs: Sequence[str]) -> str:
        return min(specs, key=lambda spec: np.nansum(self._errors(self.held_out[unit][spec])[rows] ** 2))

    def _validation(self, unit: Unit) -> Validation:
        """Each fold is predicted by the learner that was best on the other folds, so that choosing earns no credit."""
        predicted, folds, used = np.full(len(self.y), np.nan), self.folds[unit], set()
        for others, own in folds:
            spec = self._least_error(unit, others, self.candidates)
            predicted[own] = self.held_out[unit][spec][own]
            used.add(spec)
        y, scored, mean = (judged(v, self.log_floor) for v in (self.y, predicted, self.held_out[unit]["mean"]))
        groups, tested, in_logs = self.groups, ~np.isnan(predicted), self.log_floor is not None
        distance, distances = None, None
        if unit == "later":
            assert self.data.dates is not None
            dates = self.data.dates[self.rows]
            groups, to_come = batches_of(groups, dates), drift_to_come(y - scored, dates, folds)
            widened = scored + _DOUBT_OF_DRIFT * (y + to_come - scored)
            calibration = calibrate(widened[tested], scored[tested], groups[tested], in_logs=in_logs)
        else:
            if unit != "source":
                near = self.nearness.matrix(self.data.X[self.rows])
                found = learn_distance(near, folds, self.units[unit] if unit == "series" else None)
                distance, distances = found or (None, None)
            units = None if unit == "mix" else len(np.unique(self.units[unit]))
            calibration = calibrate(y, scored, groups, distances, units, in_logs)
        return Validation(
            folds=len(folds),
            predicted=predicted,
            calibration=calibration,
            beats_mean=clearly_better(y[tested], scored[tested], mean[tested], groups[tested]),
            distance=distance if calibration.widening else None,
            distances=distances,
            undefined=max(self.undefined[unit, spec] for spec in used),
        )

    def _better_baseline(self, best: str) -> str | None:
        by_mix, baseline = self.held_out["mix"], self._least_error("mix", np.arange(len(self.y)), BASELINES[1:])
        y, by_baseline, mean = (judged(v, self.log_floor) for v in (self.y, by_mix[baseline], by_mix["mean"]))
        is_clear = self._rmse(by_mix[baseline]) < _CLEARLY_LESS_ERROR * self._rmse(by_mix[best])
        return baseline if is_clear and clearly_better(y, by_baseline, mean, self.groups) else None

    def _materials(self, best: str, predicted: np.ndarray) -> Iterator[Material]:
        for column, name, own in new_materials(self.data, self.rows):
            alone = np.full(len(self.y), np.nan)
            for rest, rows in folds_by_mix(self.groups[own], 5, np.random.default_rng(self.seed)):
                alone[own[rows]] = self._predict(best, (own[rest], own[rows]))[0]
            errors = {"with_others": self._rmse(predicted, own), "alone": self._rmse(alone, own)}
            yield Material(column=column, name=name, mixes=len(np.unique(self.groups[own])), **errors)
