"""An equation's terms as arrays, and compiled loops for their values, bounds and derivatives."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pavelab.forms.expression import Term
from pavelab.models.compiled import compiled
from pavelab.models.mep.intervals import ADD, CODES, COS, DIV, EXP, LOG, MUL, POW, SIN, SQRT, SUB, operator_range

_INPUT, _CONSTANT = -1, -2


class Program(NamedTuple):
    """The steps of several terms, one term after another. Within a term, each step serves one later step."""

    steps: np.ndarray  #: (operator, a, b) for each. An input's column is `a`, and an operator on one operand has b = a
    ends: np.ndarray  #: the last step of each term
    constants: np.ndarray  #: the steps that are constants

    @classmethod
    def of(cls, terms: Sequence[Term]) -> "Program":
        steps: list[int] = []
        ends: list[int] = []
        constants: list[int] = []
        for term in terms:
            first = len(steps) // 3
            for place, (op, a, b, _) in enumerate(term.steps, first):
                if op == "input":
                    steps += _INPUT, a, 0
                elif op == "constant":
                    steps += _CONSTANT, len(constants), 0
                    constants.append(place)
                else:
                    steps += CODES[op], first + a, first + (b if CODES[op] < SQRT else a)
            ends.append(place)
        return cls(np.array(steps, np.int64).reshape(-1, 3), np.array(ends, np.int64), np.array(constants, np.int64))

    def values(self, constants: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """A row of values for each step. The inputs are the rows of `columns`."""
        values = np.empty((len(self.steps), columns.shape[1]))
        run(self.steps, constants, np.ascontiguousarray(columns), values)
        return values

    def ranges(self, constants: np.ndarray, box: np.ndarray) -> np.ndarray:
        """Bounds on each term for inputs in `box`, a (low, high) for each. All are infinite if one may have a pole."""
        ranges = np.empty((len(self.steps), 2))
        if not bound(self.steps, constants, box, ranges):
            ranges[:] = -np.inf, np.inf
        return ranges[self.ends]


@compiled
def run(steps: np.ndarray, constants: np.ndarray, columns: np.ndarray, values: np.ndarray) -> None:
    rows = values.shape[1]
    for step in range(len(steps)):
        op, a, b = steps[step, 0], steps[step, 1], steps[step, 2]
        if op < 0:
            for i in range(rows):
                values[step, i] = columns[a, i] if op == _INPUT else constants[a]
        elif op <= DIV:  # apart, so that the compiler turns it into vector instructions
            for i in range(rows):
                x, y = values[a, i], values[b, i]
                values[step, i] = x + y if op == ADD else x - y if op == SUB else x * y if op == MUL else x / y
        else:
            for i in range(rows):
                values[step, i] = _function(op, values[a, i], values[b, i])


@compiled
def _function(op: int, x: float, y: float) -> float:
    if op == SQRT:
        return np.sqrt(x)
    if op == EXP:
        return np.exp(x)
    if op == LOG:
        return np.log(x)
    if op == POW:
        return x**y
    return np.sin(x) if op == SIN else np.cos(x) if op == COS else np.tan(x)


@compiled
def bound(steps: np.ndarray, constants: np.ndarray, box: np.ndarray, ranges: np.ndarray) -> bool:
    for step in range(len(steps)):
        op, a, b = steps[step, 0], steps[step, 1], steps[step, 2]
        if op == _INPUT:
            low, high = box[a, 0], box[a, 1]
        elif op == _CONSTANT:
            low = high = constants[a]
        else:
            low, high = operator_range(op, ranges[a, 0], ranges[a, 1], ranges[b, 0], ranges[b, 1])
        if not high - low < np.inf:
            return False
        ranges[step, 0], ranges[step, 1] = low, high
    return True


@compiled
def differentiate(steps: np.ndarray, values: np.ndarray, slopes: np.ndarray) -> None:
    """The chain rule, back from the `slopes` of each term's last step."""
    for step in range(len(steps) - 1, 0, -1):
        op, a, b = steps[step, 0], steps[step, 1], steps[step, 2]
        if op < 0:
            continue
        x, y, result, slope, of_x, of_y = values[a], values[b], values[step], slopes[step], slopes[a], slopes[b]
        if op <= DIV:  # apart, as in `run`
            for i in range(len(x)):
                of_x[i] = slope[i] * (1.0 if op <= SUB else y[i] if op == MUL else 1 / y[i])
            for i in range(len(x)):
                of_y[i] = slope[i] * (
                    1.0 if op == ADD else -1.0 if op == SUB else x[i] if op == MUL else -result[i] / y[i]
                )
        else:
            for i in range(len(x)):
                by_x, by_y = _partials(op, x[i], y[i], result[i])
                of_y[i] = slope[i] * by_y
                of_x[i] = slope[i] * by_x


@compiled
def _partials(op: int, x: float, y: float, result: float) -> tuple[float, float]:
    if op == POW:
        return y * result / x, result * np.log(x)
    if op <= LOG:
        return 0.5 / result if op == SQRT else result if op == EXP else 1 / x, 0.0
    return np.cos(x) if op == SIN else -np.sin(x) if op == COS else 1 + result * result, 0.0
