"""ANFIS, as in the Marshall paper, and tuned by a genetic algorithm or a particle swarm, as in the SMA paper."""

from functools import partial
from typing import get_args

import numpy as np

from pavelab.errors import PavelabError
from pavelab.forms.sugeno import Membership, SugenoSystem
from pavelab.models.base import FormRegressor
from pavelab.models.clustering import subtractive_clustering
from pavelab.models.fuzzy_premises import Premises
from pavelab.models.fuzzy_training import (
    INTERCEPT_FREEDOM,
    Objective,
    PopulationMaker,
    Tuned,
    hybrid,
    search_everything,
    search_premises,
)
from pavelab.models.parameters import require_choice, require_number
from pavelab.models.scaling import Standardised
from pavelab.models.swarm import GeneticAlgorithm, ParticleSwarm

MOST_CLUSTERS = 20
MOST_RULES = 1000


class ANFISRegressor(FormRegressor):
    """A first-order Sugeno fuzzy system. It scales its own inputs, and its rules print in the user's units.

    Parameters
    ----------
    optimizer : "hybrid", "ga" or "pso"
        Least squares with gradient steps, a genetic algorithm, or a particle swarm.
    rules : int, "auto" or "grid"
        That many rules by subtractive clustering (fewer if there are fewer distinct rows); as many as Chiu's
        criterion accepts, up to 20; or one for each combination of `sets_per_input` sets, for few inputs.
    membership : "gaussian", "bell" or "triangular"
    radius : float
        A cluster's radius as a share of each column's range. The sets' first widths are in proportion to it.
    sets_per_input : int
        For a grid.
    epochs : int
        Epochs, or generations of a search.
    learning_rate : float
        For "hybrid": the first step, in standard deviations of an input.
    population : int
        Individuals or particles.
    consequents : "solved" or "evolved"
        For "ga" and "pso": whether the rules' equations come from least squares, or are searched with the sets.
    inertia : float
        For "pso".
    crossover_rate, mutation_rate : float
        For "ga": the children and the mutants of each generation, as shares of the population.

    Attributes
    ----------
    history_ : ndarray
        The cost at the start and after each epoch: the training RMSE with the penalties added, in the target's unit.

    References
    ----------
    Jang (1993), "ANFIS: adaptive-network-based fuzzy inference system".
    Chiu (1994), "Fuzzy model identification based on cluster estimation".

    Examples
    --------
    >>> x = np.linspace(-2, 2, 40)[:, None]
    >>> ANFISRegressor(rules=3).fit(x, x[:, 0] ** 2).predict([[1.0]]).round(1)
    array([1.])
    """

    def __init__(
        self,
        optimizer: str = "hybrid",
        rules: int | str = 6,
        membership: Membership = "gaussian",
        radius: float = 0.5,
        sets_per_input: int = 2,
        epochs: int = 50,
        learning_rate: float = 0.2,
        population: int = 25,
        consequents: str = "solved",
        inertia: float = 0.4,
        crossover_rate: float = 0.4,
        mutation_rate: float = 0.7,
        random_state: int | None = 0,
    ) -> None:
        self.optimizer = optimizer
        self.rules = rules
        self.membership = membership
        self.radius = radius
        self.sets_per_input = sets_per_input
        self.epochs = epochs
        self.learning_rate = learning_rate
        self.population = population
        self.consequents = consequents
        self.inertia = inertia
        self.crossover_rate = crossover_rate
        self.mutation_rate = mutation_rate
        self.random_state = random_state

    def unused_parameters(self) -> set[str]:
        used = {
            "sets_per_input": self.rules == "grid",
            "radius": self.rules != "grid",
            "learning_rate": self.optimizer == "hybrid",
            "inertia": self.optimizer == "pso",
            **dict.fromkeys(("population", "consequents"), self.optimizer != "hybrid"),
            **dict.fromkeys(("crossover_rate", "mutation_rate"), self.optimizer == "ga"),
        }
        return {name for name, is_used in used.items() if not is_used}

    def _fit_form(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> SugenoSystem:
        self._check_parameters()
        rng = np.random.default_rng(self.random_state)
        data = Standardised(X, y)
        objective = Objective(self._first_premises(data, rng), data.X, data.y, groups, rng)
        tuned = self._tune(objective, rng)
        self.history_ = np.sqrt(np.array(tuned.costs) / len(y)) * data.y_spread
        return _in_raw_units(objective, tuned, data)

    def _check_parameters(self) -> None:
        require_choice("optimizer", self.optimizer, ("hybrid", "ga", "pso"))
        require_choice("membership", self.membership, get_args(Membership))
        require_choice("consequents", self.consequents, ("solved", "evolved"))
        if self.rules not in ("auto", "grid"):
            require_number("Unless auto or grid, rules", self.rules, 1, MOST_RULES, whole=True)
        require_number("epochs", self.epochs, 1, whole=True)
        require_number("sets_per_input", self.sets_per_input, 2, whole=True)
        require_number("population", self.population, 2, whole=True)
        require_number("radius", self.radius, 0.01, 10)
        require_number("learning_rate", self.learning_rate, 0, 10)
        for name in ("inertia", "crossover_rate", "mutation_rate"):
            require_number(name, getattr(self, name), 0, 1)
        if self.optimizer == "ga" and self.crossover_rate == self.mutation_rate == 0:
            raise PavelabError("With crossover_rate and mutation_rate both 0, nothing can evolve. Raise one of them.")
        if self.optimizer == "hybrid" and self.consequents == "evolved":
            raise PavelabError("consequents=evolved needs a population. Use it with anfis-ga or anfis-pso.")

    def _first_premises(self, data: Standardised, rng: np.random.Generator) -> Premises:
        inputs = len(data.columns)
        if self.rules == "grid":
            if int(self.sets_per_input) ** inputs > MOST_RULES:
                raise PavelabError(
                    f"A grid of {self.sets_per_input} sets on each of {inputs} inputs has more than "
                    f"{MOST_RULES:,} rules. Use fewer inputs, or rules from clusters, such as rules=6."
                )
            return Premises.from_grid(self.membership, data.X, self.sets_per_input)
        exactly = self.rules != "auto"
        most = int(self.rules) if exactly else MOST_CLUSTERS
        rows = subtractive_clustering(np.column_stack([data.X, data.y]), self.radius, most, rng, exactly=exactly)
        # Each input adds to the distance from a centre; without wider sets, every row would belong to one rule alone.
        return Premises.from_clusters(self.membership, data.X, data.X[rows], 2 * self.radius * inputs**0.25)

    def _tune(self, objective: Objective, rng: np.random.Generator) -> Tuned:
        if self.optimizer == "hybrid":
            return hybrid(objective, self.epochs, self.learning_rate)
        make: PopulationMaker
        if self.optimizer == "pso":
            make = partial(ParticleSwarm, size=self.population, rng=rng, inertia=self.inertia)
        else:
            make = partial(
                GeneticAlgorithm,
                size=self.population,
                rng=rng,
                crossover_rate=self.crossover_rate,
                mutation_rate=self.mutation_rate,
            )
        search = search_premises if self.consequents == "solved" else search_everything
        return search(objective, self.epochs, make)


def _in_raw_units(objective: Objective, tuned: Tuned, data: Standardised) -> SugenoSystem:
    premises = objective.premises
    centres, widths, shapes = (part[premises.sets_of_rule] for part in premises.sets(tuned.moves))
    equations = objective.equations(tuned.coefficients)
    slopes, intercepts = data.to_raw_target(
        *data.on_raw_inputs(equations[:, :-1], INTERCEPT_FREEDOM * equations[:, -1])
    )
    return SugenoSystem(
        membership=premises.membership,
        premise_columns=data.columns.astype(np.int32),
        centres=centres * data.spread + data.centre,
        widths=widths * data.spread,
        shapes=shapes * data.spread if premises.membership == "triangular" else shapes,
        slopes=slopes,
        intercepts=intercepts,
    )
