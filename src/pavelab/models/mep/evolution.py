"""Multi Expression Programming (Oltean and Dumitrescu): a population of linear chromosomes, bred in a compiled loop."""

from typing import NamedTuple

import numpy as np

from pavelab.models.compiled import compiled
from pavelab.models.mep.genes import TERMINAL, Task, Workspace, fitness, random_terminal

_TERMINAL_SHARE = 0.35


class Breeding(NamedTuple):
    operators: np.ndarray
    population: int
    genes: int
    generations: int
    tournament: int
    crossover_probability: float
    uniform_crossover: bool
    mutation_probability: float


def evolve(terminals: np.ndarray, task: Task, breeding: Breeding, rng: np.random.Generator) -> list[np.ndarray]:
    """The genes that no shorter gene matches in error, fittest first. Each is the last of the genes returned for it.

    `terminals` has a row of values for each input and constant.
    """
    work = Workspace.empty(terminals, breeding.genes, task.max_size)
    pool = np.full((breeding.population + 2, breeding.genes, 3), TERMINAL, dtype=np.int32)
    _breed(pool, np.empty(breeding.population), task.padded(), breeding, work, rng)
    errors = work.best["error"]
    sizes = 1 + np.flatnonzero(errors[1:] < errors[:-1])
    sizes = sizes[np.argsort(np.log(errors[sizes]) + task.parsimony * sizes, kind="stable")]
    return [work.best_chromosomes[size, : work.best["gene"][size] + 1] for size in sizes]


@compiled
def _breed(
    pool: np.ndarray, scores: np.ndarray, task: Task, breeding: Breeding, work: Workspace, rng: np.random.Generator
) -> None:
    """Steady state: two parents give two offspring, and the better one replaces the worst chromosome if it is no worse.

    The last two places in `pool` are for the offspring. The first generation is made there too, by mutating all.
    """
    population, worst = breeding.population, 0
    for birth in range(population + breeding.generations * (population // 2)):
        founding = birth < population
        if not founding:
            mother, father = _winner(scores, breeding.tournament, rng), _winner(scores, breeding.tournament, rng)
            cut = breeding.genes
            if rng.random() < breeding.crossover_probability:
                cut = int(rng.random() * breeding.genes)
            uniform = breeding.uniform_crossover and cut < breeding.genes
            for gene in range(breeding.genes):
                swap = int(rng.random() < 0.5 if uniform else gene > cut)
                for part in range(3):
                    pool[population + swap, gene, part] = pool[mother, gene, part]
                    pool[population + 1 - swap, gene, part] = pool[father, gene, part]

        best_child, best_score = population, np.inf
        for child in range(population, population + (1 if founding else 2)):
            chromosome, probability = pool[child], 1.0 if founding else breeding.mutation_probability
            _mutate(chromosome, probability, breeding.operators, task.inputs, len(task.box), rng)
            score = fitness(chromosome, task, work, rng, np.inf if founding else scores[worst])
            if score < best_score:
                best_child, best_score = child, score

        if founding or best_score <= scores[worst]:
            worst = birth if founding else worst
            scores[worst] = best_score
            for gene in range(breeding.genes):
                for part in range(3):
                    pool[worst, gene, part] = pool[best_child, gene, part]
            for member in range(min(birth + 1, population)):
                worst = member if scores[member] > scores[worst] else worst


@compiled
def _winner(scores: np.ndarray, tournament: int, rng: np.random.Generator) -> int:
    winner = int(rng.random() * len(scores))
    for _ in range(tournament - 1):
        rival = int(rng.random() * len(scores))
        winner = rival if scores[rival] < scores[winner] else winner
    return winner


@compiled
def _mutate(
    chromosome: np.ndarray,
    probability: float,
    operators: np.ndarray,
    inputs: int,
    terminals: int,
    rng: np.random.Generator,
) -> None:
    """Draw each gene's symbol and each of its two pointers afresh, each with that probability."""
    place, spacing = -1, -1 / np.log1p(-probability)
    while probability > 0:
        place += 1 + int(min(-np.log(1 - rng.random()) * spacing, 1e9))  # the gaps between mutations are geometric
        gene, part = place // 3, place % 3
        if gene >= len(chromosome):
            return
        if part == 0:
            was_terminal = chromosome[gene, 0] == TERMINAL
            is_terminal = gene == 0 or rng.random() < _TERMINAL_SHARE
            chromosome[gene, 0] = TERMINAL if is_terminal else operators[int(rng.random() * len(operators))]
            if is_terminal == was_terminal:
                continue
            part = 1  # which now means something else
        if part == 1 and chromosome[gene, 0] == TERMINAL:
            chromosome[gene, 1] = random_terminal(rng.random(), inputs, terminals)
        else:
            chromosome[gene, part] = int(rng.random() * gene)
