"""The estimator: searches, tabulates and chooses."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from pavelab.errors import PavelabError
from pavelab.forms.expression import Expression
from pavelab.models.base import FormRegressor
from pavelab.models.folds import hold_out_mixes
from pavelab.models.mep.equations import Equation, Rows
from pavelab.models.mep.evolution import Breeding
from pavelab.models.mep.guide import guide_rows
from pavelab.models.mep.intervals import CODES, widened_box
from pavelab.models.mep.search import ROUNDS_PER_CLIMB, Plan, Search, information_charge
from pavelab.models.parameters import require_choice, require_number

OPERATOR_SETS = {
    "smooth": ("add", "sub", "mul", "div", "sqrt", "exp", "log"),
    "arithmetic": ("add", "sub", "mul", "div"),
    "paper": ("add", "sub", "mul", "div", "sqrt", "pow", "exp", "sin", "cos", "tan"),
}
_WHOLE_NUMBERS = {
    "max_size": (5, 500),
    "rounds": (1, math.inf),
    "population": (2, 10_000),
    "genes": (1, 5_000),
    "generations": (0, 1e9),
    "tournament": (1, 10_000),
    "guide_rows": (0, 10_000),
    "random_state": (0, math.inf),
}
#: With fewer mixes than this, too few could be held out to tell equations apart.
_FEWEST_MIXES = 8
#: Plain MEP has no weights to fit again without a mix, so it holds this share of the mixes out of the search instead.
_PLAIN_SHARE = 0.2
#: More rows support more terms, and each term takes some rounds to find.
_ROUNDS_PER_ROOT_ROW = 1.5
#: An error with mixes left out already charges for each weight. The full criterion on top of it stops equations short.
_LEFT_OUT_PARSIMONY = 0.35
#: Fewer guide rows leave gaps, and more spend the equation's room on copying the process. On a much longer table they
#: have little say, and the processes would take longer than the search.
_GUIDE_ROWS, _MOST_GUIDED = 600, 2000


class MEPRegressor(FormRegressor):
    """An explicit equation, found by Multi Expression Programming.

    Each of the `rounds` (by default up to 50, by the number of rows) evolves a `population` of chromosomes of `genes`
    genes for `generations`, to add or replace one term of a sum of at most `max_size` numbers, inputs and operators.
    `operators` is "smooth", "arithmetic", "paper" or a list of names, and `error` "mse" or "mae". With
    `fit_constants`, Levenberg-Marquardt fits the constants inside the terms, and inputs are grafted into them. Without
    `linear_scaling` the equation is one gene, exactly as it evolved. Unless `allow_poles`, interval arithmetic proves
    each equation finite over the inputs' ranges and somewhat beyond.

    Gaussian processes smooth the results, and predict up to `guide_rows` untested mixes (by default 600, with linear
    scaling and at most 2,000 rows) that join the search. Both are dropped if a short equation proves better.

    Equations are judged with each mix in turn left out of their weights, and the one with the best balance of error
    and size is chosen. `held_out_share` of the mixes (by default none, or 0.2 without `linear_scaling`) stay out of
    the search, and rule out the equations that predict them worse than the best does. `equations_` lists them all from
    short to accurate: `size`, `held-out rmse`, `chosen` and the `expression`, its constants refitted on all rows.

    >>> X = np.random.default_rng(0).uniform(100, 400, (60, 2))
    >>> MEPRegressor().fit(X, 25 * X[:, 0] / X[:, 1] - 10).describe()
    'y = -10.0 + 25.0 * (x0 / x1)'
    """

    def __init__(
        self,
        operators: str | Sequence[str] = "smooth",
        error: str = "mse",
        max_size: int = 60,
        rounds: int | None = None,
        population: int = 50,
        genes: int = 24,
        generations: int = 40,
        tournament: int = 2,
        crossover: str = "uniform",
        crossover_probability: float = 0.9,
        mutation_probability: float = 0.06,
        linear_scaling: bool = True,
        fit_constants: bool = True,
        allow_poles: bool = False,
        held_out_share: float | None = None,
        random_state: int | None = 0,
        guide_rows: int | None = None,
    ) -> None:
        self.operators = operators
        self.error = error
        self.max_size = max_size
        self.rounds = rounds
        self.population = population
        self.genes = genes
        self.generations = generations
        self.tournament = tournament
        self.crossover = crossover
        self.crossover_probability = crossover_probability
        self.mutation_probability = mutation_probability
        self.linear_scaling = linear_scaling
        self.fit_constants = fit_constants
        self.allow_poles = allow_poles
        self.held_out_share = held_out_share
        self.random_state = random_state
        self.guide_rows = guide_rows

    def _fit_form(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> Expression:
        plan, rng = self._plan(), np.random.default_rng(self.random_state)
        columns, scaling = np.ascontiguousarray(X.T), bool(self.linear_scaling)
        mixes = groups if groups.max() + 1 >= _FEWEST_MIXES else groups[:0]
        rows = Rows(columns, y, widened_box(X), scaling, self.error == "mae", bool(self.allow_poles), mixes)
        rows = rows.guarded(rng) if scaling else rows
        share = (0 if scaling else _PLAIN_SHARE) if self.held_out_share is None else self.held_out_share
        training, held_out = np.arange(len(y)), np.arange(0)
        if share and len(mixes):
            training, held_out = hold_out_mixes(groups, share, rng)
        # A few rows cannot support a long equation, however well it fits them.
        plan = plan._replace(max_size=min(plan.max_size, len(training) + 2))
        rounds = self.rounds or (min(round(_ROUNDS_PER_ROOT_ROW * len(y) ** 0.5), ROUNDS_PER_CLIMB) if scaling else 1)

        with np.errstate(all="ignore"):  # candidates may overflow; those that do are dropped
            search, front, fitting = self._search(rows, training, groups[training], rounds, plan, rng)
            pairs = [(found, fitting.fitted(found.terms, 2 * search.iterations)) for found in front]
            found, refitted = zip(*[pair for pair in pairs if pair[1].error < math.inf], strict=True)
            squares = np.array([each.whole().expression().predict(X[held_out]) - y[held_out] for each in found]) ** 2
            squares[np.isnan(squares)] = math.inf
            plausible = _as_good_as_the_best(squares, groups[held_out])
            chosen = np.argmin(np.where(plausible, [search.cost(equation) for equation in refitted], math.inf))
            errors = np.sqrt(squares.sum(axis=1) / len(held_out))
            if not len(held_out) and scaling and len(mixes):
                judge = rows._replace(absolute_error=False, allow_poles=True)
                errors = np.array([judge.fitted(each.terms).error for each in refitted])
            self.equations_ = pd.DataFrame(
                {
                    "size": [equation.size for equation in refitted],
                    "held-out rmse": errors,
                    "chosen": np.arange(len(refitted)) == chosen,
                    "expression": [fitting.finished(equation) for equation in refitted],
                }
            )
        return self.equations_["expression"][chosen]

    def _search(
        self, rows: Rows, training: np.ndarray, groups: np.ndarray, rounds: int, plan: Plan, rng: np.random.Generator
    ) -> tuple[Search, list[Equation], Rows]:
        """A search of the `training` rows, what it found, and all the rows with any guide rows that it kept to."""
        measured, charge = rows.only(training), information_charge(groups)
        left_out = rows.scaling and len(rows.mixes) > 0
        parsimony = charge * (_LEFT_OUT_PARSIMONY if left_out else 1)
        count = self.guide_rows
        if count is None:
            count = _GUIDE_ROWS if left_out and len(training) <= _MOST_GUIDED else 0
        if not count or np.ptp(groups) == 0:
            search = Search(measured, parsimony, plan, rng)
            return search, search.run(rounds), rows

        guide = guide_rows(measured.columns.T, measured.y, groups, int(count), rng)
        search = Search(measured._replace(y=guide.smoothed).with_rows(guide.X, guide.y), parsimony, plan, rng)
        front = search.run(rounds)
        # An equation that beats the process even after paying in full for its size is a law, which guide rows blur.
        unguided = Search(measured, charge, plan, rng)
        if unguided.add(front) < 2 * np.log(measured.error(guide.misses)):
            return unguided, unguided.run_for_a_law(rounds), rows
        y = rows.y.copy()
        y[training] = guide.smoothed
        return search, front, rows._replace(y=y).with_rows(guide.X, guide.y)

    def _plan(self) -> Plan:
        """The parameters, checked."""
        require_choice("error", self.error, ("mse", "mae"))
        require_choice("crossover", self.crossover, ("uniform", "one_point"))
        for name in ("linear_scaling", "fit_constants", "allow_poles"):
            require_choice(name, getattr(self, name), (True, False))
        for name in ("crossover_probability", "mutation_probability"):
            require_number(name, getattr(self, name), 0, 1)
        if self.held_out_share is not None:
            require_number("held_out_share", self.held_out_share, 0, 0.9)
        for name, (low, high) in _WHOLE_NUMBERS.items():
            if name not in ("rounds", "guide_rows", "random_state") or getattr(self, name) is not None:
                require_number(name, getattr(self, name), low, high, whole=True)
        breeding = Breeding(
            _operator_codes(self.operators),
            int(self.population),
            int(self.genes),
            int(self.generations),
            int(self.tournament),
            float(self.crossover_probability),
            self.crossover == "uniform",
            float(self.mutation_probability),
        )
        return Plan(breeding, int(self.max_size), bool(self.fit_constants))


def _as_good_as_the_best(squares: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Which equations, each a row of held-out squared errors, are within one standard error of the best, mix by mix.

    One wild miss inflates its own standard error, so an equation must also be within a tenth of the least RMSE.
    """
    if not len(groups):
        return np.ones(len(squares), dtype=bool)
    by_mix = np.array([np.bincount(np.unique(groups, return_inverse=True)[1], row) for row in squares])
    best = by_mix[by_mix.sum(axis=1).argmin()]
    standard_error = (by_mix - best).std(axis=1) * math.sqrt(len(best))
    return (by_mix - best).sum(axis=1) <= np.minimum(standard_error, (1.1**2 - 1) * best.sum())


def _operator_codes(operators: str | Sequence[str]) -> np.ndarray:
    names = OPERATOR_SETS.get(operators, operators.split()) if isinstance(operators, str) else operators
    if not (isinstance(names, list | tuple) and names and all(str(name) in CODES for name in names)):
        raise PavelabError(
            f"operators is {', '.join(OPERATOR_SETS)} or a list such as 'add mul log', not {operators!r}. "
            f"The operators are: {', '.join(CODES)}."
        )
    return np.array([CODES[name] for name in names])
