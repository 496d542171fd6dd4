"""What the search remembers and skips must not change a chromosome's fitness."""

import numpy as np
import pytest

from pavelab.models.mep import memory
from pavelab.models.mep.genes import TERMINAL, Task, Workspace, fitness
from pavelab.models.mep.intervals import ADD, DIV, MUL, SUB

INPUTS, GENES = 4, 12
FUNCTIONS = {ADD: np.add, SUB: np.subtract, MUL: np.multiply, DIV: np.divide}


def problem(rows, scaling, absolute_error, basis_rows=0):
    rng = np.random.default_rng(rows)
    X = rng.uniform(1, 2, (INPUTS, rows))
    target = 2 * X[0] * X[1] + X[2] + rng.normal(0, 0.1, rows)
    directions = np.linalg.qr(np.column_stack([np.ones(rows), rng.normal(size=(rows, basis_rows))]))[0].T
    if scaling:
        target -= directions @ target @ directions
        target /= target.std()
    box, basis = np.tile([1.0, 2.0], (INPUTS, 1)), np.float32(directions[1:])
    return X, Task(INPUTS, box, np.float32(target), basis, scaling, absolute_error, True, 99, 0.0)


def lineage(length):
    """Chromosomes that each differ from the last in one gene."""
    rng = np.random.default_rng(0)
    chromosome = np.array([(TERMINAL, gene % INPUTS, 0) for gene in range(GENES)], np.int32)
    for gene in rng.integers(INPUTS, GENES, length):
        chromosome[gene] = rng.choice([ADD, MUL, DIV] if gene < GENES - 1 else [SUB]), *rng.integers(gene, size=2)
        yield chromosome


def plain_fitness(chromosome, X, task):
    values, errors = [], []
    for op, a, b in chromosome:
        values.append(X[a] if op == TERMINAL else FUNCTIONS[op](values[a], values[b]))
    for fitted in values:
        if task.scaling:
            design = np.column_stack([np.ones(len(fitted)), *task.basis, fitted])
            fitted = design @ np.linalg.lstsq(design, task.target)[0]
        miss = np.abs(task.target - fitted)
        errors.append(miss.mean() ** 2 if task.absolute_error else np.mean(miss**2))
    return np.log(min(errors))


@pytest.mark.parametrize("absolute_error", [False, True])
@pytest.mark.parametrize(
    ("rows", "scaling", "basis_rows"),
    [(9, False, 0), (75, False, 0), (20, True, 0), (64, True, 1), (75, True, 3), (75, True, 5)],
)
def test_fitness_is_that_of_plain_arithmetic_even_if_little_is_remembered(
    monkeypatch, rows, scaling, basis_rows, absolute_error
):
    monkeypatch.setattr(memory, "_PLACES", 0)
    X, task = problem(rows, scaling, absolute_error, basis_rows)
    work, rng = Workspace.empty(X, GENES, task.max_size), np.random.default_rng(0)
    for chromosome in lineage(150):
        found = fitness(chromosome, task.padded(), work, rng, np.inf)
        assert found == pytest.approx(plain_fitness(chromosome, X, task), abs=3e-3)


@pytest.mark.parametrize("absolute_error", [False, True])
def test_a_bar_changes_no_fitness_below_it_and_none_of_the_best_genes(absolute_error):
    X, task = problem(100, False, absolute_error)
    task, rng, bar = task.padded(), np.random.default_rng(0), 1.5
    whole, screened = (Workspace.empty(X, GENES, task.max_size) for _ in range(2))
    exact, found = np.transpose(
        [(fitness(each, task, whole, rng, np.inf), fitness(each, task, screened, rng, bar)) for each in lineage(500)]
    )
    below = exact <= bar
    assert 0.1 < below.mean() < 0.9
    np.testing.assert_array_equal(found[below], exact[below])
    assert (found[~below] > bar).all()
    assert (found[~below] < exact[~below]).any()  # so some genes were given up early
    np.testing.assert_array_equal(screened.best_chromosomes, whole.best_chromosomes)
