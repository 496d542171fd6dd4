"""Scoring every gene of a chromosome, compiled.

A gene is (operator, a, b), where a and b are earlier genes, or (TERMINAL, which input or constant, unused). Only the
genes that are not in `Memory` are scored, and one that is too long or may have a pole is replaced before any row is
touched. The rows are in single precision, which is enough to rank candidates; what is kept is fitted again in double.
"""

from typing import NamedTuple

import numpy as np

from pavelab.models.compiled import compiled
from pavelab.models.mep.gene_rows import compute, misses, moments, project_out, spanned
from pavelab.models.mep.intervals import DIV, MUL, POW, SQRT, operator_range
from pavelab.models.mep.memory import LANES, Memory, empty_rows, hash_of, place_of

TERMINAL = -1
#: How many standard deviations from its mean a term may reach inside the box. More means a spike between the rows.
REACH = 25.0
_INPUT_SHARE = 0.85
# Numba counts references to arrays, at some cost, around calls to functions that branch. So the loops over genes are
# written out, and call only what is inlined, simple or seldom needed.
_inlined = compiled(forceinline=True)
_GENE = np.dtype([("hash", "u8"), ("place", "u4"), ("new", "u4"), ("pending", "u4")], align=True)


class Task(NamedTuple):
    """What a gene is scored on. Its fitness is 2 ln(error) + `parsimony` × size, and lower is better.

    The first `inputs` terminals are inputs, the others constants, and `box` holds the range of each. With `scaling`,
    a gene's error is that of the best fit of `target` by a constant, the rows of `basis` and the gene. Those rows are
    orthonormal and centred; `target` is already clear of them, and has a mean square of 1.
    """

    inputs: int
    box: np.ndarray
    target: np.ndarray
    basis: np.ndarray
    scaling: bool
    absolute_error: bool
    allow_poles: bool
    max_size: int
    parsimony: float

    def padded(self) -> "Task":
        """The same task, quicker to score: zeros fill its rows out to the length of those in `Memory`."""
        rows = len(self.target)
        padded = empty_rows(1 + len(self.basis), rows)
        padded[0, :rows], padded[1:, :rows], padded[:, rows:] = self.target, self.basis, 0
        return self._replace(target=padded[0], basis=padded[1:])


class Workspace(NamedTuple):
    """The arrays that scoring works in, and what it keeps from one chromosome to the next."""

    rows: int
    memory: Memory
    genes: np.ndarray  #: for the chromosome in hand: each gene's hash and place, a list of the new ones, and a stack
    best: np.ndarray  #: for each size, the least squared error so far at that size or less, and which gene had it
    best_chromosomes: np.ndarray

    @classmethod
    def empty(cls, terminals: np.ndarray, genes: int, max_size: int) -> "Workspace":
        best = np.zeros(max_size + 1, [("error", "f8"), ("gene", "i8")])
        best["error"] = np.inf
        chromosomes = np.zeros((max_size + 1, genes, 3), dtype=np.int32)
        return cls(terminals.shape[1], Memory.empty(terminals, genes), np.zeros(genes, _GENE), best, chromosomes)


@compiled
def random_terminal(draw: float, inputs: int, terminals: int) -> int:
    """An input or, less often, a constant, from a uniform `draw`."""
    if draw < _INPUT_SHARE:
        return int(draw / _INPUT_SHARE * inputs)
    return min(inputs + int((draw - _INPUT_SHARE) / (1 - _INPUT_SHARE) * (terminals - inputs)), terminals - 1)


@compiled
def fitness(
    chromosome: np.ndarray, task: Task, work: Workspace, rng: np.random.Generator, bar: float = np.inf
) -> float:
    """The fitness of the chromosome's best gene. Genes that are not allowed become terminals.

    A fitness above `bar` may come out lower than it is, though still above. So the bar must never rise between calls.
    """
    new = _look_up(chromosome, task, work.memory, work.genes, rng)
    if task.scaling:
        _score_scaled(chromosome, new, task, work)
    else:
        _score_plain(chromosome, new, task, work, np.exp(bar))
    least = np.inf
    for gene in range(len(chromosome)):
        cost = work.memory.records[work.genes[gene].place].cost
        least = cost if cost < least else least
    return np.log(least)


@_inlined
def _look_up(chromosome: np.ndarray, task: Task, memory: Memory, genes: np.ndarray, rng: np.random.Generator) -> int:
    """Find or make each gene's place in memory, and list the genes that are new there. Returns how many those are."""
    hashes, records, terminals = memory.hashes, memory.records, len(task.box)
    now, new = records[genes[0].place].met + 1, 0
    for gene in range(len(chromosome)):
        op, place, is_new = chromosome[gene, 0], np.uint32(chromosome[gene, 1]), False
        if op != TERMINAL:
            a, b = genes[place], genes[np.uint32(chromosome[gene, 1 + (op < SQRT)])]
            key = hash_of(op, a.hash, b.hash)
            place = place_of(key, hashes, records, terminals, now)
            is_new = hashes[place] != key
            if is_new:
                constants = task.inputs <= a.place < terminals, task.inputs <= b.place < terminals
                first, second, own = records[a.place], records[b.place], records[place]
                length, low, high = _size(op, first.length, second.length, *constants, task.scaling), 0.0, 0.0
                if not task.allow_poles:
                    low, high = operator_range(op, first.low, first.high, second.low, second.high)
                if length <= task.max_size and high - low < 1e18 and not (constants[0] and constants[1]):
                    hashes[place], own.low, own.high, own.length, own.filled = key, low, high, length, 0
                else:
                    op, place = TERMINAL, np.uint32(random_terminal(rng.random(), task.inputs, terminals))
                    chromosome[gene, 0], chromosome[gene, 1] = op, place
        if op == TERMINAL:
            key, is_new = hashes[place], records[place].met == 0
            records[place].low, records[place].high = task.box[place, 0], task.box[place, 1]
        genes[gene].hash, genes[gene].place, genes[new].new, records[place].met = key, place, gene, now
        new += is_new
    return new


@_inlined
def _score_plain(chromosome: np.ndarray, new: int, task: Task, work: Workspace, bar: float) -> None:
    """Most new genes miss by so much on their first rows that, were the rest exact, they would still be of no use."""
    records, values = work.memory.records, work.memory.values
    for position in range(new):
        gene = work.genes[position].new
        place = work.genes[gene].place
        for count in (LANES, values.shape[1]):
            _fill(chromosome, gene, count, records, values, work.genes)
            error = misses(values, place, 1.0, task.target, min(count, work.rows), task.absolute_error)
            error = (error * (1 / work.rows) + 1e-30) ** (2 if task.absolute_error else 1)
            if not error <= max(bar, work.best[records[place].length].error):
                break
        if _noted(records[place], error, task.parsimony, work.best):
            _keep(chromosome, gene, records[place].length, error, work)


@_inlined
def _score_scaled(chromosome: np.ndarray, new: int, task: Task, work: Workspace) -> None:
    """A gene's error is infinite if it is flat, has a spike, or adds nothing to the basis."""
    records, values, rows = work.memory.records, work.memory.values, work.rows
    for position in range(new):
        gene = work.genes[position].new
        place = work.genes[gene].place
        own, error = records[place], np.inf
        _fill(chromosome, gene, values.shape[1], records, values, work.genes)
        mean, squares, covariance = moments(values, place, task.target, rows)
        varies = squares > 1e-8 * rows * mean * mean  # by more than rounding error
        if varies and (task.allow_poles or max(own.high - mean, mean - own.low) ** 2 * rows <= REACH**2 * squares):
            novel = squares - spanned(values, place, mean, task.basis)
            if novel > 1e-4 * squares and task.absolute_error:
                project_out(values, place, mean, task.basis, len(records))
                error = (misses(values, len(records), covariance / novel, task.target, rows, True) / rows + 1e-4) ** 2
            elif novel > 1e-4 * squares:
                error = max(1 - float(covariance / novel * covariance) * (1 / rows), 1e-5)
        if _noted(own, error, task.parsimony, work.best):
            _keep(chromosome, gene, own.length, error, work)


@_inlined
def _noted(own: np.record, error: float, parsimony: float, best: np.ndarray) -> bool:
    """Note an expression's cost. True if none as short has done as well."""
    own.cost = error * np.exp(parsimony * own.length) if parsimony else error
    return error < best[own.length].error


@_inlined
def _fill(
    chromosome: np.ndarray, gene: int, count: int, records: np.ndarray, values: np.ndarray, genes: np.ndarray
) -> None:
    """Compute the gene's first `count` values, after those of its operands that are not yet known."""
    genes[0].pending, depth = gene, 0 if records[genes[gene].place].filled < count else -1
    while depth >= 0:
        top = genes[depth].pending
        op, a = chromosome[top, 0], np.uint32(chromosome[top, 1])
        b = np.uint32(chromosome[top, 1 + (op < SQRT)])
        first, second, out = genes[a].place, genes[b].place, genes[top].place
        has_a, has_b = records[first].filled >= count, records[second].filled >= count
        if has_a & has_b:
            compute(op, values, first, second, out, count)
            records[out].filled = count
            depth -= 1
        else:
            depth += 1
            genes[depth].pending = b if has_a else a


@compiled
def _keep(chromosome: np.ndarray, gene: int, length: int, error: float, work: Workspace) -> None:
    work.best[length].gene = gene
    for size in range(length, len(work.best)):
        work.best[size].error = min(work.best[size].error, error)
    for earlier in range(gene + 1):
        for part in range(3):
            work.best_chromosomes[length, earlier, part] = chromosome[earlier, part]


@compiled
def _size(op: int, a: int, b: int, constant_a: bool, constant_b: bool, scaling: bool) -> int:
    """About how many numbers, inputs and operators a gene has when `terms.written_out` has gathered its factors."""
    size = 1 + a + (b if op < SQRT else 0)
    if not scaling or op == SQRT:
        return size
    if MUL <= op <= DIV:
        return size - 2 * (constant_b or (constant_a and op == MUL))
    if op == POW:
        return size + 4 * (not constant_b) - 2 * constant_a
    return size + 2 * (not constant_a and not constant_b)
