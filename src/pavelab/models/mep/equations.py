"""An equation as a weighted sum of terms, and the fitting of its constants."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pavelab.forms.expression import Expression, Step, Term
from pavelab.models.mep.descent import Problem, descend, error_of
from pavelab.models.mep.programs import Program
from pavelab.models.mep.terms import joined, takes_factor, times

#: At this many points between the rows, an equation may pass the results' range by this share of it.
_BETWEEN, _SWING = 128, 0.25


@dataclass(frozen=True)
class Equation:
    """weights[0] + the sum of weights[1:] × terms. Without linear scaling there are no weights, and there is one term.

    `error` is the MAE or the RMSE on the rows that it was fitted to, each mix in turn left out if they have mixes.
    """

    terms: tuple[Term, ...]
    weights: tuple[float, ...]
    error: float

    @cached_property
    def size(self) -> int:
        """How many numbers, inputs and operators it has."""
        return size_of_sum(self.terms) if self.weights else len(self.terms[0].steps)

    def whole(self) -> Term:
        if not self.weights:
            return self.terms[0]
        total = Term.of(self.weights[0])
        for weight, term in zip(self.weights[1:], self.terms, strict=True):
            total = joined(total, "sub" if weight < 0 else "add", times(abs(weight), term))
        return total


def size_of_sum(terms: Sequence[Term]) -> int:
    return 1 + sum(len(term.steps) + (1 if takes_factor(term) else 3) for term in terms)


def constants(terms: Sequence[Term]) -> np.ndarray:
    return np.array([step.value for term in terms for step in term.steps if step.op == "constant"], dtype=float)


def with_constants(terms: Sequence[Term], values: Sequence[float]) -> tuple[Term, ...]:
    supply = iter(values)
    return tuple(
        Term(tuple(Step("constant", 0, 0, next(supply)) if step.op == "constant" else step for step in term.steps))
        for term in terms
    )


class Tangent(NamedTuple):
    """An equation on the rows, to first order."""

    values: np.ndarray  #: a row for each step of its terms
    slopes: np.ndarray  #: the equation's derivative by each of those
    basis: np.ndarray  #: orthonormal rows that span what refitting its weights and constants could add
    residuals: np.ndarray  #: clear of the basis


class Rows(Problem):
    """Rows to fit equations to. Given `mixes`, an equation's `error` is taken with each mix in turn left out."""

    def guarded(self, rng: np.random.Generator) -> "Rows":
        """These rows, refusing any equation that swings far past their results on the way from one to another."""
        first, second = (self.columns.take(rng.integers(len(self.y), size=_BETWEEN), axis=1) for _ in range(2))
        margin = _SWING * np.ptp(self.y) + 1e-9 * abs(self.y[0])
        between = first + rng.uniform(0.2, 0.8, _BETWEEN) * (second - first)
        return self._replace(between=between, limits=(self.y.min() - margin, self.y.max() + margin))

    def only(self, rows: np.ndarray) -> "Rows":
        mixes = np.unique(self.mixes[rows], return_inverse=True)[1] if len(self.mixes) else self.mixes
        return self._replace(columns=self.columns.take(rows, axis=1), y=self.y[rows], mixes=mixes)

    def with_rows(self, X: np.ndarray, y: np.ndarray) -> "Rows":
        """These rows too, each a mix of its own."""
        mixes = np.r_[self.mixes, self.mixes.max() + 1 + np.arange(len(y))] if len(self.mixes) else self.mixes
        columns = np.ascontiguousarray(np.hstack([self.columns, X.T]))
        return self._replace(columns=columns, y=np.r_[self.y, y], mixes=mixes)

    def error(self, residuals: np.ndarray) -> float:
        return error_of(residuals, self.absolute_error)

    def fitted(self, terms: tuple[Term, ...], iterations: int = 0) -> Equation:
        """The terms with their best weights, after that many Levenberg-Marquardt steps on the constants in them."""
        values = constants(terms)
        error, work = descend(self, Program.of(terms), values, iterations)
        if error == math.inf:
            return Equation(terms, (), math.inf)
        weights = tuple(work.weights.tolist()) if self.scaling else ()
        return Equation(with_constants(terms, values.tolist()) if iterations else terms, weights, error)

    def tangent(self, terms: tuple[Term, ...]) -> Tangent | None:
        """None if the terms are refused."""
        error, work = descend(self, Program.of(terms), constants(terms), 0)
        return None if error == math.inf else Tangent(work.values, work.slopes, work.lines[:-1], work.lines[-1])

    def finished(self, equation: Equation) -> Expression:
        """The equation with its constants cut to the fewest digits that move no prediction by 1 % of its error."""
        whole = equation.whole()
        program, exact = Program.of([whole]), constants([whole])
        predicted = program.values(exact, self.columns)[-1]
        tolerance = equation.error / 100 + 1e-8 * self.y.std() + 1e-14 * abs(self.y[0])
        for digits in range(3, 17):
            short = np.array([float(f"{value:.{digits}g}") for value in exact])
            is_finite = self.allow_poles or np.isfinite(program.ranges(short, self.box)).all()
            if is_finite and np.abs(program.values(short, self.columns)[-1] - predicted).max() <= tolerance:
                return with_constants([whole], short.tolist())[0].expression()
        return whole.expression()
