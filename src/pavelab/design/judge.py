"""The probability that a mix meets every limit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import pandas as pd

from pavelab.design.brief import Brief, Requirement
from pavelab.design.readings import Mixes
from pavelab.design.uncertainty import Coverage, Errors
from pavelab.fitting.variables import encode
from pavelab.lab.specification import Check, Verdict, overall_verdict
from pavelab.tables import read

_BATCH = 500
_CERTAIN_MISS = 1e3  # standard errors: a miss in the recipe itself is worse than any predicted one


@dataclass(frozen=True)
class Judged:
    """A row for each mix. `values`, `chances` and `margins` have a column for each requirement, `goals` for each goal.

    A margin is how far the predicted value lies within its limit, in standard errors: negative for a miss.
    `widening` is the factor on the held-out errors, above 1 for a mix further from the tested ones than is usual.
    """

    inputs: np.ndarray
    predicted: np.ndarray
    inside: np.ndarray
    widening: np.ndarray
    probability: np.ndarray
    values: np.ndarray
    chances: np.ndarray
    margins: np.ndarray
    goals: np.ndarray

    def __len__(self) -> int:
        return len(self.inputs)

    def take(self, rows: np.ndarray) -> "Judged":
        return Judged(*(getattr(self, field.name)[rows] for field in fields(self)))

    @classmethod
    def joined(cls, parts: Sequence["Judged"]) -> "Judged":
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))


@dataclass(frozen=True)
class Assessment:
    """One mix. `chances` has, for each check, the probability of meeting that limit, or None if it is not tested.

    `probability` is of meeting all the tested limits at once, and None if there are none.
    """

    probability: float | None
    checks: tuple[Check, ...]
    chances: tuple[float | None, ...]
    inside: bool

    @property
    def verdict(self) -> Verdict:
        """Never a pass: only a measurement passes."""
        return overall_verdict(self.checks)


class Judge:
    """Judges mixes against a brief. Make it once; `assess` is then quick enough to follow a slider."""

    def __init__(self, brief: Brief, seed: int = 0) -> None:
        self.brief, self.model = brief, brief.model
        self.errors = Errors(self.model, brief.targets, brief.source is not None, seed)
        fits = [self.model.fits[target] for target in brief.targets]
        self._domains = list({fit.domain.landmarks.tobytes(): fit.domain for fit in fits}.values())
        self.coverage = Coverage(self.model, min(brief.targets, key=lambda t: len(self.model.data.measured_rows(t))))

    @property
    def ceiling(self) -> float:
        """The highest probability that n mixes can vouch for: the next one may be worse than all of them."""
        uncertain = any(requirement.reading.targets for requirement in self.brief.requirements)
        return self.errors.mixes / (self.errors.mixes + 1) if uncertain else 1.0

    def contains(self, coded: np.ndarray) -> np.ndarray:
        return np.all([domain.contains(coded) for domain in self._domains], axis=0)

    def assess(self, mix: Mapping[str, Any] | np.ndarray) -> Assessment:
        """One mix, by its columns' names or as a coded row. The brief's settings, and its age, override the mix's."""
        inputs, fixed = self.model.inputs, self.brief.fixed
        coded = np.empty((1, len(inputs)))
        free = [column for column in range(len(inputs)) if column not in fixed]
        if not isinstance(mix, Mapping):
            coded[0] = np.ravel(mix)
        elif free:
            coded[0, free] = encode(read(pd.DataFrame([dict(mix)])), [inputs[column] for column in free])[0]
        coded[0, list(fixed)] = list(fixed.values())
        return self.assessment(self.judge(coded), 0)

    def assessment(self, judged: Judged, row: int) -> Assessment:
        requirements, untested = self.brief.requirements, self.brief.untested
        checks = [r.limit.check(v, predicted=True) for r, v in zip(requirements, judged.values[row], strict=True)]
        return Assessment(
            probability=float(judged.probability[row]) if requirements else None,
            checks=(*checks, *untested),
            chances=(*judged.chances[row].tolist(), *[None] * len(untested)),
            inside=bool(judged.inside[row]),
        )

    def judge(self, coded: np.ndarray, listed: Mapping[str, np.ndarray] | None = None) -> Judged:
        """Rows of a coded matrix. `listed` has their values in the other columns of a list of candidates."""
        batches = (slice(start, start + _BATCH) for start in range(0, len(coded), _BATCH))
        return Judged.joined([self._batch(coded[b], {k: v[b] for k, v in (listed or {}).items()}) for b in batches])

    def _batch(self, coded: np.ndarray, listed: Mapping[str, np.ndarray]) -> Judged:
        requirements, goals = self.brief.requirements, self.brief.goals
        predicted = np.column_stack([fit.predictor.predict(coded) for fit in self.model.fits])
        likeliest = Mixes(coded, [values[:, None] for values in predicted.T], listed)
        values = np.reshape([r.reading.of(likeliest)[:, 0] for r in requirements], (len(requirements), len(coded))).T
        # A search heads for wherever the model errs in its favour, so a mix far from the tested ones gets wider errors.
        # Those may only count against it, or a poor mix would gain by being strange.
        widening = np.maximum(1, self.coverage.widening(coded))
        standings = [
            self._standing(Mixes(coded, self.errors.results(predicted, factors, self.brief.targets), listed), values)
            for factors in (np.ones(len(coded)), widening)
        ]
        probability, chances, margins = (np.minimum(*pair) for pair in zip(*standings, strict=True))
        reached = np.reshape([goal.reading.of(likeliest)[:, 0] for goal in goals], (len(goals), len(coded))).T
        return Judged(coded, predicted, self.contains(coded), widening, probability, values, chances, margins, reached)

    def _standing(self, possible: Mixes, values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The probability of meeting all the limits, that of meeting each, and the margins."""
        chances, margins = np.empty((2, *values.shape))
        all_met = np.ones((len(values), 1), dtype=bool)
        for place, requirement in enumerate(self.brief.requirements):
            results = requirement.reading.of(possible)
            met = requirement.limit.holds(results)
            all_met = all_met & met
            chances[:, place] = np.minimum(met.mean(axis=1), self.ceiling if requirement.reading.targets else 1)
            margins[:, place] = _margin(requirement, values[:, place], results)
        return np.minimum(all_met.mean(axis=1), self.ceiling), chances, margins


def _margin(requirement: Requirement, values: np.ndarray, results: np.ndarray) -> np.ndarray:
    low, high = requirement.limit.low, requirement.limit.high
    with np.errstate(all="ignore"):
        within = np.minimum(np.inf if low is None else values - low, np.inf if high is None else high - values)
        if requirement.reading.targets:
            margins = within / results[:, ::5].std(axis=1)
        else:
            miss = _CERTAIN_MISS * (within / (abs(low or 0) + abs(high or 0) or 1) - 1)
            margins = np.where(requirement.limit.holds(values), np.inf, miss)
    return np.where(np.isnan(margins), -np.inf, margins)
