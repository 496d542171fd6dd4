"""Levenberg-Marquardt on an equation's constants, with its weights solved for at every step. Compiled."""

from typing import NamedTuple

import numpy as np

from pavelab.models.compiled import compiled
from pavelab.models.mep.genes import REACH
from pavelab.models.mep.programs import Program, bound, differentiate, run

#: Least squares is weighted afresh this often on its way to the least absolute error.
_REWEIGHTINGS = 5
#: A term that is this many times the results' range is nearly all cancelled, and its constants need every digit.
_BULK = 100


class Problem(NamedTuple):
    """Each input is a row of `columns`, and `box` holds the range that it may take.

    Without `scaling` an equation is one term, with no weights. `mixes` numbers each row's mix from 0, or is empty.
    `between` holds points between the rows, laid out as `columns`, where the equation must stay within `limits`.
    """

    columns: np.ndarray
    y: np.ndarray
    box: np.ndarray
    scaling: bool
    absolute_error: bool
    allow_poles: bool
    mixes: np.ndarray
    between: np.ndarray = np.empty((0, 0))
    limits: tuple[float, float] = (-np.inf, np.inf)


class Workspace(NamedTuple):
    """An equation worked out on the rows."""

    values: np.ndarray  #: a row for each step
    slopes: np.ndarray  #: the equation's derivative by each of those values
    lines: np.ndarray  #: the intercept, the terms, the derivatives by the constants, and the target
    triangle: np.ndarray  #: see `least_squares`
    spreads: np.ndarray
    weights: np.ndarray
    residuals: np.ndarray
    root: np.ndarray  #: the square roots of the rows' weights


@compiled
def descend(problem: Problem, program: Program, constants: np.ndarray, iterations: int) -> tuple[float, Workspace]:
    """Take that many steps, changing `constants` in place. The error is infinite if the equation is refused.

    In the workspace, all but the last of `lines` are then an orthonormal basis of what refitting could add.
    """
    rows, count = len(problem.y), len(program.ends) + len(constants) + 2
    work = Workspace(
        np.empty((len(program.steps), rows)),
        np.empty((len(program.steps), rows)),
        np.empty((count, rows)),
        np.zeros((count, count)),
        np.empty(count),
        np.ones(len(program.ends) + 1),
        np.empty(rows),
        np.ones(rows),
    )
    error, damping, moved = _evaluate(problem, program, constants, work), 1e-3, True
    if error == np.inf:
        return error, work
    trial, normal, units = constants.copy(), np.empty((len(constants), len(constants) + 1)), np.empty(len(constants))
    for _ in range(iterations if len(constants) and error > 0 else 0):
        if moved:
            _linearise(problem, program, work)
            _normal_equations(work, normal, units)
        step = _damped_step(normal, damping)
        for k in range(len(trial)):
            trial[k] = constants[k] + step[k] / units[k]
        before, after = error, _evaluate(problem, program, trial, work)
        moved = after < before
        damping = max(damping / 10, 1e-10) if moved else max(damping * 10, 0.1)
        if moved:
            error = after
            for k in range(len(trial)):
                constants[k] = trial[k]
            if after >= (1 - 1e-4) * before:
                break
    if not moved:
        _evaluate(problem, program, constants, work)
    work.root[:] = 1
    _linearise(problem, program, work)
    return _left_out_error(problem, work) if problem.scaling and len(problem.mixes) else error, work


@compiled(fastmath={"reassoc", "contract"})
def error_of(residuals: np.ndarray, absolute: bool) -> float:
    """The MAE or the RMSE, which is infinite if a residual is not a number."""
    total = 0.0
    for i in range(len(residuals)):
        total += abs(residuals[i]) if absolute else residuals[i] * residuals[i]
    error = total / len(residuals) if absolute else np.sqrt(total / len(residuals))
    return error if error < np.inf else np.inf


@compiled
def _evaluate(problem: Problem, program: Program, constants: np.ndarray, work: Workspace) -> float:
    """Fill in the values, the best weights and their residuals."""
    ends, ranges = program.ends, np.empty((len(program.steps), 2))
    if not (problem.allow_poles or bound(program.steps, constants, problem.box, ranges)):
        return np.inf
    run(program.steps, constants, problem.columns, work.values)
    lines, triangle, root, error = work.lines[: len(ends) + 2], work.triangle, work.root, np.inf
    is_guarded = problem.scaling and not problem.allow_poles
    root[:] = 1
    for turn in range(1 + _REWEIGHTINGS if problem.absolute_error else 1):
        _regress(problem, program, work, lines)
        for n in range(len(ends) if is_guarded and turn == 0 else 0):
            mean, deviation = triangle[0, n + 1] * triangle[0, 0], work.spreads[n + 1] * triangle[0, 0]
            if not max(ranges[ends[n], 1] - mean, mean - ranges[ends[n], 0]) <= REACH * deviation:
                return np.inf
        for i in range(len(root)):
            work.residuals[i] = lines[-1, i] / root[i]
        error = error_of(work.residuals, problem.absolute_error)
        # Least squares with these weights, repeated, tends to the least absolute error.
        for i in range(len(root) if problem.absolute_error else 0):
            root[i] = np.sqrt((error + 1e-300) / (abs(work.residuals[i]) + error / 100 + 1e-300))
    for j in range(len(ends) if problem.scaling else -1, -1, -1):
        rest = triangle[j, len(ends) + 1]
        for k in range(j + 1, len(ends) + 1):
            rest -= triangle[j, k] * work.weights[k]
        work.weights[j] = rest * triangle[j, j]
    return np.inf if is_guarded and _strays(problem, program, constants, work.weights) else error


@compiled
def _strays(problem: Problem, program: Program, constants: np.ndarray, weights: np.ndarray) -> bool:
    """Whether terms cancel each other: everywhere, or on the rows alone, with a huge swing in a gap between them."""
    values = np.empty((len(program.steps), problem.between.shape[1]))
    run(program.steps, constants, problem.between, values)
    low, high = problem.limits
    for i in range(values.shape[1]):
        total = weights[0]
        for n, end in enumerate(program.ends):
            term = weights[n + 1] * values[end, i]
            if abs(term) > _BULK * (high - low) and program.steps[end, 0] >= 0:  # a bare input may be a date
                return True
            total += term
        if not low <= total <= high:
            return True
    return False


@compiled
def _linearise(problem: Problem, program: Program, work: Workspace) -> None:
    """Regress the target on the terms and on the derivatives by their constants."""
    first = len(program.ends) + 1
    for n in range(len(program.ends)):
        work.slopes[program.ends[n]] = work.weights[n + 1]
    differentiate(program.steps, work.values, work.slopes)
    for k in range(len(program.constants)):
        slopes, line = work.slopes[program.constants[k]], work.lines[first + k]
        for i in range(len(line)):  # not finite, as for sqrt(c * x) at x = 0, where no c changes it
            line[i] = slopes[i] * work.root[i] if abs(slopes[i]) < np.inf else 0.0
    _regress(problem, program, work, work.lines)


@compiled
def _regress(problem: Problem, program: Program, work: Workspace, lines: np.ndarray) -> None:
    root, y, scaling = work.root, problem.y, problem.scaling
    for i in range(len(y)):
        lines[0, i] = root[i] if scaling else 0.0
        lines[-1, i] = root[i] * (y[i] if scaling else y[i] - work.values[-1, i])
    for n in range(len(program.ends)):
        term, line = work.values[program.ends[n]], lines[n + 1]
        for i in range(len(y)):
            line[i] = root[i] * term[i] if scaling else 0.0
    least_squares(lines, work.triangle, work.spreads)


@compiled(fastmath={"reassoc", "contract"})
def least_squares(lines: np.ndarray, triangle: np.ndarray, spreads: np.ndarray) -> None:
    """Modified Gram-Schmidt: the last of `lines` becomes the residuals on the others, which become orthonormal.

    A line that those before it already span becomes 0. `triangle` is the R of QR with its diagonal inverted, and
    `spreads` gets each line's norm once clear of the first, which is the intercept's.
    """
    last, rows = len(lines) - 1, lines.shape[1]
    for j in range(last + 1):
        line, squares = lines[j], 0.0
        for k in range(j):
            earlier, shared = lines[k], 0.0
            for i in range(rows):
                shared += line[i] * earlier[i]
            for i in range(rows):
                line[i] -= shared * earlier[i]
            triangle[k, j] = shared
            squares += shared * shared if k else 0.0
        own = 0.0
        for i in range(rows):
            own += line[i] * line[i]
        spreads[j] = np.sqrt(squares + own)
        is_new = own > (1e-13 * squares + 1e-26 * triangle[0, j] ** 2 if j else 0.0)
        triangle[j, j] = inverse = 1 / np.sqrt(own) if is_new else 0.0
        for i in range(rows if j < last else 0):
            line[i] *= inverse


@compiled
def _normal_equations(work: Workspace, normal: np.ndarray, units: np.ndarray) -> None:
    """Gauss-Newton's matrix with its vector beside it, in `units` that give the matrix a diagonal of 1.

    The weights follow the constants, so only what they cannot absorb counts.
    """
    count, triangle = len(units), work.triangle
    first = len(triangle) - count - 1
    for j in range(first, first + count):
        triangle[j, j] = 1 / triangle[j, j] if triangle[j, j] else 0.0
    for j in range(count):
        for k in range(count + 1):
            normal[j, k] = 0.0
            for line in range(first, first + min(j, k) + 1):
                normal[j, k] += triangle[line, first + j] * triangle[line, first + k]
        whole = work.spreads[first + j] ** 2 + triangle[0, first + j] ** 2
        units[j] = np.sqrt(normal[j, j]) if normal[j, j] > 1e-12 * whole + 1e-300 else np.inf
    for j in range(count):
        for k in range(count + 1):
            normal[j, k] /= units[j] * (units[k] if k < count else 1.0)


@compiled
def _damped_step(normal: np.ndarray, damping: float) -> np.ndarray:
    """Gauss-Jordan elimination, which needs no pivoting on a positive definite matrix."""
    count, system = len(normal), normal.copy()
    for j in range(count):
        system[j, j] += damping
    for j in range(count):
        for other in range(count):
            factor = system[other, j] / system[j, j] if other != j else 0.0
            for k in range(j, count + 1):
                system[other, k] -= factor * system[j, k]
    step = np.empty(count)
    for j in range(count):
        step[j] = system[j, count] / system[j, j]
    return step


@compiled
def _left_out_error(problem: Problem, work: Workspace) -> float:
    """The error on each mix in turn left out, so that a term which serves one mix gains nothing.

    A mix's mean residual grows by 1 / (1 - its leverage). That is exact for replicates under linear least squares.
    """
    mixes, basis = problem.mixes, work.lines[:-1]
    counts, misses, sums = np.zeros(len(mixes)), np.zeros(len(mixes)), np.zeros((len(mixes), len(basis)))
    for i in range(len(mixes)):
        counts[mixes[i]] += 1
        misses[mixes[i]] += work.residuals[i]
        for j in range(len(basis)):
            sums[mixes[i], j] += basis[j, i]
    for mix in range(len(mixes)):
        squares = 0.0
        for j in range(len(basis) if counts[mix] else 0):
            squares += sums[mix, j] * sums[mix, j]
        leverage = min(squares / counts[mix], 1 - 1e-6)
        misses[mix] *= leverage / (1 - leverage) / counts[mix]
    grown = np.empty(len(mixes))
    for i in range(len(mixes)):
        grown[i] = work.residuals[i] + misses[mixes[i]]
    return error_of(grown, problem.absolute_error)
