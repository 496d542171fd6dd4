"""Population searches that score all their members in one call."""

import math
from collections.abc import Callable

import numpy as np

#: One cost for each row of a (members, dimensions) matrix.
Cost = Callable[[np.ndarray], np.ndarray]

#: The pull towards a particle's own best and towards the swarm's.
ACCELERATION = 2.0
#: A child's gene lies between its parents', or up to this share of their distance beyond either.
BLEND_REACH = 0.7
#: The share of a mutant's genes that change, and by how many of their spreads.
MUTATED_SHARE, MUTATION_SIZE = 0.05, 2.0


class Population:
    """Members scattered round a starting point, which is one of them, so that the best is never worse than it."""

    def __init__(self, cost: Cost, start: np.ndarray, spread: np.ndarray, size: int, rng: np.random.Generator) -> None:
        self.spread, self.rng = spread, rng
        self.members = start + spread * rng.standard_normal((size, len(start)))
        self.members[0] = start
        self.score_by(cost)

    def score_by(self, cost: Cost) -> None:
        """Score the members, and all that follow, by this cost."""
        self.cost, self.costs = cost, cost(self.members)

    @property
    def best(self) -> np.ndarray:
        return self.members[self.costs.argmin()]

    def advance(self) -> None:
        """Make one generation."""
        raise NotImplementedError


class ParticleSwarm(Population):
    """Kennedy and Eberhart's swarm with an inertia weight. `members` are the particles' own best positions."""

    def __init__(
        self, cost: Cost, start: np.ndarray, spread: np.ndarray, size: int, rng: np.random.Generator, inertia: float
    ) -> None:
        super().__init__(cost, start, spread, size, rng)
        self.inertia = inertia
        self.positions = self.members.copy()
        self.velocities = np.zeros_like(self.members)

    def advance(self) -> None:
        own, social = self.rng.random((2, *self.members.shape))
        pull = own * (self.members - self.positions) + social * (self.best - self.positions)
        self.velocities = (self.inertia * self.velocities + ACCELERATION * pull).clip(-self.spread, self.spread)
        self.positions += self.velocities
        costs = self.cost(self.positions)
        better = costs < self.costs
        np.copyto(self.members, self.positions, where=better[:, None])
        np.copyto(self.costs, costs, where=better)


class GeneticAlgorithm(Population):
    """Real-coded: tournaments, blend crossover and Gaussian mutation; the best of parents and offspring survive.

    Each generation makes `crossover_rate` * size children and `mutation_rate` * size mutants.
    """

    def __init__(
        self,
        cost: Cost,
        start: np.ndarray,
        spread: np.ndarray,
        size: int,
        rng: np.random.Generator,
        crossover_rate: float,
        mutation_rate: float,
    ) -> None:
        super().__init__(cost, start, spread, size, rng)
        self.children = math.ceil(crossover_rate * size)
        self.mutants = math.ceil(mutation_rate * size)

    def advance(self) -> None:
        size, dimensions = self.members.shape
        first, second = self.rng.integers(size, size=(2, 2 * self.children + self.mutants))
        parents = self.members[np.where(self.costs[first] < self.costs[second], first, second)]
        fathers, offspring = parents[: self.children], parents[self.children :]
        children, mutants = offspring[: self.children], offspring[self.children :]
        children += self.rng.uniform(-BLEND_REACH, 1 + BLEND_REACH, children.shape) * (fathers - children)
        genes = self.rng.integers(dimensions, size=(self.mutants, math.ceil(MUTATED_SHARE * dimensions)))
        changes = MUTATION_SIZE * self.spread[genes] * self.rng.standard_normal(genes.shape)
        mutants[np.arange(self.mutants)[:, None], genes] += changes
        costs = np.concatenate([self.costs, self.cost(offspring)])
        survivors = costs.argsort(kind="stable")[:size]
        self.members, self.costs = np.concatenate([self.members, offspring])[survivors], costs[survivors]
