"""Rounds of search, each of which evolves one term of an equation and then reworks the terms by grafts."""

import math
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from pavelab.forms.expression import Term
from pavelab.models.mep.equations import Equation, Rows, size_of_sum
from pavelab.models.mep.evolution import Breeding, evolve
from pavelab.models.mep.genes import Task
from pavelab.models.mep.grafts import Grafter, cut_back, shortened
from pavelab.models.mep.intervals import OPERATOR_NAMES
from pavelab.models.mep.terms import LONGEST_TERM, Scaled, summands, written_out
from pavelab.models.scaling import row_dependence

#: More rounds than this seldom improve one equation, so further rounds start again from nothing.
ROUNDS_PER_CLIMB = 50
#: A law is found in a few rounds or missed for good behind terms that mimic it, so its search often starts afresh.
_ROUNDS_PER_LAW = 7
#: Genes are ranked on at most this many rows, drawn afresh each round, and grafts on twice as many.
_SAMPLE = 1024
#: The smallest term takes this much room in a sum: + 2.5 * x.
_SHORTEST_TERM = 4
_CONSTANTS = 16
#: How many of a round's best genes, or of the best grafts, have their constants fitted, and in how many steps.
_FINALISTS, _ITERATIONS = 3, 6
#: How often in a round the equation is cut back and grown again by grafts.
_REGROWTHS = 3
#: A smaller fall in the cost is no progress.
_LEAST_GAIN = 1e-3
#: The search may move on from an equation whose cost is this much above the best, which frees it from dead ends.
_TOLERANCE = 0.03
_WORTH_REFITTING = 0.05
#: The size limit rises through this share of the rounds, so that short equations get a search of their own.
_RISING_SHARE = 0.4
#: However many rows there are, a term must cut the error by 0.4 % to be worth reading.
_LEAST_PARSIMONY = 0.002


class Plan(NamedTuple):
    breeding: Breeding
    max_size: int
    fit_constants: bool


def information_charge(groups: np.ndarray) -> float:
    """The Bayesian information criterion's charge for each unit of size, with a parameter for each shortest term.

    Rows of one mix are worth more than one observation and fewer than their number.
    """
    observations = len(groups) / row_dependence(groups)
    return math.log(observations + 1) / observations / _SHORTEST_TERM


class Search:
    """Looks for the equation of least cost, 2 ln(error) + parsimony × size, and keeps the best of each size."""

    def __init__(self, rows: Rows, parsimony: float, plan: Plan, rng: np.random.Generator) -> None:
        self.rows, self.plan, self.rng = rows, plan, rng
        self.found: dict[int, Equation] = {}
        self.iterations = _ITERATIONS if plan.fit_constants else 0
        self.parsimony = max(parsimony, _LEAST_PARSIMONY)
        self.exact = 1e-7 * rows.y.std() + 1e-150
        self.varying = np.flatnonzero(np.ptp(rows.columns, axis=1) > 1e-12 * np.abs(rows.columns[:, 0]))
        self.grafter = None
        if rows.scaling and plan.fit_constants:  # a graft's constant is only a first guess
            sample = rows.only(np.sort(rng.permutation(len(rows.y))[: 2 * _SAMPLE]))
            self.grafter = Grafter(sample, self.varying, [OPERATOR_NAMES[code] for code in plan.breeding.operators])

    def add(self, known: Sequence[Equation]) -> float:
        """Fit equations from another search to these rows. Returns the least cost among them."""
        return min(self.cost(self._pruned(self._tried(each.terms, 2 * self.iterations))) for each in known)

    def run(self, rounds: int, rounds_per_climb: int = ROUNDS_PER_CLIMB) -> list[Equation]:
        """The equations that no shorter one matches in error, shortest first."""
        mean = self._tried(() if self.rows.scaling else (Term.of(self.rows.y.mean()),))
        if len(self.varying) and mean.error > 1e-12 * abs(self.rows.y[0]):
            climbs = math.ceil(rounds / rounds_per_climb)
            for climb in range(climbs):
                self._climb(mean, (rounds + climb) // climbs)
            if self.rows.scaling:
                self._simplify(min(self.found.values(), key=self.cost))
        front: list[Equation] = []
        for _, equation in sorted(self.found.items()):
            if not front or max(equation.error, self.exact) < front[-1].error * (1 - 1e-6):
                front.append(equation)
        return front

    def run_for_a_law(self, rounds: int) -> list[Equation]:
        """Like `run`, but first by evolution alone, whose rounds cost less. Grafts are quick to mimic a law."""
        grafter, self.grafter = self.grafter, None
        self.run(_REGROWTHS * rounds, _ROUNDS_PER_LAW)
        self.grafter = grafter
        return self.run(rounds, _ROUNDS_PER_LAW)

    def _climb(self, start: Equation, rounds: int) -> None:
        best, current, stuck = start, start, False
        for number in range(1, rounds + 1):
            kept: tuple[Term, ...] = ()
            limit = self.plan.max_size
            if self.rows.scaling:
                limit = min(limit, round(8 + limit * number / (_RISING_SHARE * rounds)))
                kept = self._kept(current, limit, stuck)
            offspring = [kept + (summands(t) if self.rows.scaling else (t,)) for t in self._new_terms(kept, limit)]
            # A term that stands alone may be the whole law, and rank low only for want of the right constants.
            finalists = [self._tried(terms, self.iterations) for terms in offspring[: _FINALISTS if kept else None]]
            challenger = self._grown(self._pruned(min(finalists, key=self.cost, default=current)), limit)
            stuck = self.cost(challenger) > self.cost(current) - _LEAST_GAIN
            for regrowth in range(1 + _REGROWTHS if self.grafter else 1):
                if regrowth:
                    challenger = self._grown(self._tried(cut_back(current.terms, self.rng), self.iterations), limit)
                if self.cost(challenger) < self.cost(best) + _TOLERANCE:
                    current = challenger
                best = min(best, current, key=self.cost)

    def cost(self, equation: Equation) -> float:
        if equation.error == math.inf or equation.size > self.plan.max_size:
            return math.inf
        return 2 * math.log(max(equation.error, self.exact)) + self.parsimony * equation.size

    def _tried(self, terms: tuple[Term, ...], iterations: int = 0) -> Equation:
        equation = self.rows.fitted(terms, iterations)
        if self.cost(equation) < math.inf and equation.error <= self.found.get(equation.size, equation).error:
            self.found[equation.size] = equation
        return equation

    def _kept(self, equation: Equation, limit: int, stuck: bool) -> tuple[Term, ...]:
        """The terms that stay for the next round: all while there is room and progress, else all but a few."""
        terms = list(equation.terms)
        full = equation.size + _SHORTEST_TERM + 2 > limit
        drop = full or (stuck and self.rng.random() < 0.8)
        while drop and terms:
            terms.pop(self.rng.integers(len(terms)))
            drop = self.rng.random() < 0.4
        return tuple(terms)

    def _grown(self, equation: Equation, limit: int) -> Equation:
        """The equation with one graft after another, as long as they pay for their room."""
        while self.grafter and self.exact < equation.error < math.inf:
            grafted = islice(self.grafter.grafted(equation.terms, limit - equation.size, self.parsimony), _FINALISTS)
            best = min((self._tried(terms, self.iterations) for terms in grafted), key=self.cost, default=equation)
            if self.cost(best) >= self.cost(equation) - _LEAST_GAIN:
                break
            equation = best
        return self._pruned(equation)

    def _pruned(self, equation: Equation) -> Equation:
        """The equation without the terms that no longer pay for their room."""
        while len(terms := equation.terms) > 1:
            shorter = min((self._tried(terms[:n] + terms[n + 1 :]) for n in range(len(terms))), key=self.cost)
            if self.cost(shorter) < self.cost(equation) + _WORTH_REFITTING:
                shorter = self._tried(shorter.terms, self.iterations)
            if self.cost(shorter) >= self.cost(equation):
                break
            equation = shorter
        return equation

    def _simplify(self, equation: Equation) -> None:
        """Try the equation without each part of each term. Fitted constants often leave a part with nothing to do."""
        while True:
            edits = [self._tried(terms, self.iterations) for terms in shortened(equation.terms)]
            best = self._pruned(min(edits, key=self.cost, default=equation))
            if self.cost(best) >= self.cost(equation) - _LEAST_GAIN:
                return
            equation = best

    def _new_terms(self, kept: tuple[Term, ...], limit: int) -> list[Term]:
        """Evolve terms to stand beside those kept, fittest first."""
        rows, rng, varying = self.rows, self.rng, self.varying
        sample = rng.permutation(len(rows.y))[:_SAMPLE]
        columns, target = rows.columns[:, sample], rows.y[sample]
        factors, basis, room = np.ones(len(varying)), np.empty((0, len(sample))), limit
        if rows.scaling:
            # Inputs of about 1 can be added to each other. The scatter lets a sum try other proportions each round.
            factors = np.exp(rng.normal(0, 0.3, len(varying))) / np.abs(rows.columns[varying]).mean(axis=1)
            # A new term is scored on what refitting the others cannot add, so very nearly as if all were refitted.
            tangent = rows.only(sample)._replace(allow_poles=True).tangent(kept)
            if tangent is None:
                return []
            basis = tangent.basis[1:][tangent.basis[1:].any(axis=1)]
            target = tangent.residuals / (tangent.residuals.std() + 1e-300)
            room = min(limit - size_of_sum(kept) - 3, LONGEST_TERM)
        if room < 1:
            return []
        numbers = np.exp(rng.normal(0, 1.2, _CONSTANTS))
        task = Task(
            inputs=len(varying),
            box=np.vstack([rows.box[varying] * factors[:, None], np.outer(numbers, [1, 1])]),
            target=target.astype(np.float32),
            basis=np.ascontiguousarray(basis, dtype=np.float32),
            scaling=rows.scaling,
            absolute_error=rows.absolute_error,
            allow_poles=rows.allow_poles,
            max_size=room,
            parsimony=self.parsimony if rows.scaling else 0.0,  # plain MEP is ranked by error alone
        )
        values = np.vstack([columns[varying] * factors[:, None], np.outer(numbers, np.ones(len(sample)))])
        terminals: list[Scaled] = [*zip(factors, map(Term.input, varying.tolist()), strict=True)]
        terminals += [(number, None) for number in numbers]
        return [written_out(genes, terminals, rows.scaling) for genes in evolve(values, task, self.plan.breeding, rng)]
