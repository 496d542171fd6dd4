"""The search's loops over rows, in single precision: a gene's values, and the sums that its error is made from.

A row of `values` may be padded with copies of its first value, and a target or basis with zeros.
"""

import numpy as np

from pavelab.models.compiled import compiled
from pavelab.models.mep.intervals import ADD, COS, DIV, EXP, LOG, MUL, POW, SQRT, SUB, TAN
from pavelab.models.vector_math import exp, log, power, sin

f32 = np.float32
# Inlined, as a call costs about as much as a short sum.
_summing = compiled(fastmath={"reassoc", "contract"}, forceinline=True)


@compiled(fastmath={"contract"})
def compute(op: int, values: np.ndarray, a: int, b: int, out: int, count: int) -> None:
    """Fill in the first `count` of `values[out]` from `values[a]` and `values[b]`."""
    # A loop for each operator, so that the compiler turns it into vector instructions.
    if op <= SUB:
        sign = f32(1 if op == ADD else -1)
        for i in range(count):
            values[out, i] = values[a, i] + sign * values[b, i]
    elif op == MUL:
        for i in range(count):
            values[out, i] = values[a, i] * values[b, i]
    elif op == DIV:
        for i in range(count):
            values[out, i] = values[a, i] / values[b, i]
    elif op == SQRT:
        for i in range(count):
            values[out, i] = np.sqrt(values[a, i])
    elif op == EXP:
        for i in range(count):
            values[out, i] = exp(values[a, i])
    elif op == LOG:
        for i in range(count):
            values[out, i] = log(values[a, i])
    elif op == POW:
        for i in range(count):
            values[out, i] = power(values[a, i], values[b, i])
    elif op == TAN:
        for i in range(count):
            values[out, i] = sin(values[a, i], 0) / sin(values[a, i], 1)
    else:
        quarters = 1.0 if op == COS else 0.0
        for i in range(count):
            values[out, i] = sin(values[a, i], quarters)


@_summing
def misses(values: np.ndarray, row: int, slope: float, target: np.ndarray, count: int, absolute: bool) -> np.float32:
    """The sum of the first `count` absolute or squared differences between `target` and `slope` times a row."""
    total = f32(0)
    for i in range(count):
        miss = abs(target[i] - f32(slope) * values[row, i])
        total += miss if absolute else miss * miss
    return total


@_summing
def moments(values: np.ndarray, row: int, target: np.ndarray, rows: int) -> tuple[np.float32, ...]:
    """A row's mean, its sum of squares about that, and its product with the centred `target`."""
    origin = values[row, 0]  # near enough to the mean for one pass to do
    total = squares = product = f32(0)
    for i in range(len(target)):
        value = values[row, i] - origin
        total += value
        squares += value * value
        product += value * target[i]
    shift = total / f32(rows)
    return origin + shift, squares - shift * total, product


@_summing
def spanned(values: np.ndarray, row: int, mean: float, basis: np.ndarray) -> np.float32:
    """The part of a row's sum of squares that the orthonormal `basis` accounts for."""
    squares, last = f32(0), len(basis) - 1
    for k in range(0, len(basis), 3):  # three sums at once take little longer than one
        second, third = min(k + 1, last), min(k + 2, last)
        a = b = c = f32(0)
        for i in range(basis.shape[1]):
            value = values[row, i] - f32(mean)
            a += value * basis[k, i]
            b += value * basis[second, i]
            c += value * basis[third, i]
        squares += a * a + f32(k < second) * b * b + f32(second < third) * c * c
    return squares


@compiled(fastmath={"reassoc", "contract"})
def project_out(values: np.ndarray, row: int, mean: float, basis: np.ndarray, out: int) -> None:
    """Fill `values[out]` with what is left of a row once its mean and `basis` are taken out."""
    for i in range(values.shape[1]):
        values[out, i] = values[row, i] - f32(mean)
    for k in range(len(basis)):
        shared = f32(0)
        for i in range(basis.shape[1]):
            shared += values[out, i] * basis[k, i]
        for i in range(basis.shape[1]):
            values[out, i] -= shared * basis[k, i]
