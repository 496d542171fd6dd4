"""Growing and pruning one M5 model tree, compiled.

The inputs are the rows of `columns`, and row j of `order` lists the training rows sorted by input j. Each node owns
the same span of every row of `order`, so nothing is sorted twice. A node's children come after it, side by side.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pavelab.models.compiled import compiled

#: A node whose standard deviation is below this share of the root's is not split.
_PURE = 0.05
#: A standardised coefficient above this is taken as a sign of collinearity.
_LARGEST_COEFFICIENT = 1.5


class ModelTree(NamedTuple):
    """Node i sends a row to `left[i]` if columns[split[i]] <= threshold[i], and otherwise to `left[i] + 1`.

    A leaf has 0 for `left`. `models[i]` holds the slopes and, last, the intercept. Node i was fitted on the
    rows `rows[start[i]:end[i]]`.
    """

    left: memoryview
    split: memoryview
    threshold: memoryview
    start: memoryview
    end: memoryview
    models: np.ndarray
    rows: np.ndarray

    def size(self, node: int) -> int:
        return self.end[node] - self.start[node]

    def paths(self) -> Iterator[list[int]]:
        """The nodes from the root to each leaf, leftmost leaf first."""
        pending = [[0]]
        while pending:
            path = pending.pop()
            if child := self.left[path[-1]]:
                pending += [[*path, child + 1], [*path, child]]
            else:
                yield path


def model_tree(
    columns: np.ndarray, y: np.ndarray, order: np.ndarray, min_samples_split: int, pruning_factor: float | None
) -> ModelTree:
    """Grow a tree on the rows in `order`, which is rearranged, and prune it unless `pruning_factor` is None."""
    inputs, rows = order.shape
    left, split, start, end = np.zeros((4, 2 * rows), dtype=np.int64)
    threshold = np.zeros(2 * rows)
    nodes = _grow(columns, y, order, min_samples_split, left, split, threshold, start, end, np.empty((2, len(y)), int))
    models = np.zeros((nodes, inputs + 1))
    if pruning_factor is None:
        pruning_factor = -1.0
    below = np.zeros((nodes, inputs), dtype=np.bool_)
    work = np.empty((inputs + 1, rows)), np.empty((inputs + 1, inputs + 1)), np.empty((3, inputs + 1))
    _prune(columns, y, order[0], pruning_factor, left, split, start, end, models, below, np.empty((2, nodes)), *work)
    return ModelTree(left.data, split.data, threshold.data, start.data, end.data, models, order[0])


@compiled
def _grow(
    columns: np.ndarray,
    y: np.ndarray,
    order: np.ndarray,
    min_samples_split: int,
    left: np.ndarray,
    split: np.ndarray,
    threshold: np.ndarray,
    start: np.ndarray,
    end: np.ndarray,
    work: np.ndarray,
) -> int:
    """Split by the greatest reduction in standard deviation. Returns the number of nodes."""
    end[0] = order.shape[1]
    node, nodes, least_variance = -1, 1, 0.0
    while node + 1 < nodes:
        node += 1
        first, last = start[node], end[node]
        count = last - first
        if count < min_samples_split:
            continue
        # Measured from one of the node's own values, a constant target has a variance of exactly zero.
        origin, total, squares = y[order[0, first]], 0.0, 0.0
        for i in range(first, last):
            value = y[order[0, i]] - origin
            total += value
            squares += value * value
        variance = squares / count - (total / count) ** 2
        if node == 0:
            least_variance = _PURE**2 * variance
        if variance <= least_variance:
            continue

        margin = count // 5 if count >= 5 else 1  # each side keeps a fifth of the rows
        best, cut = (1 - 1e-9) * count * np.sqrt(variance), 0
        for j in range(len(order)):
            left_total, left_squares = 0.0, 0.0
            for i in range(first, last - margin):
                value = y[order[j, i]] - origin
                left_total += value
                left_squares += value * value
                taken = i + 1 - first
                if taken >= margin and columns[j, order[j, i]] < columns[j, order[j, i + 1]]:
                    rest = count - taken
                    left_variance = left_squares / taken - (left_total / taken) ** 2
                    right_variance = (squares - left_squares) / rest - ((total - left_total) / rest) ** 2
                    spread = taken * np.sqrt(abs(left_variance)) + rest * np.sqrt(abs(right_variance))
                    if spread < best:
                        best, cut, split[node] = spread * (1 - 1e-9), i + 1, j
        if cut == 0:
            continue

        j = split[node]
        below, above = columns[j, order[j, cut - 1]], columns[j, order[j, cut]]
        middle = below / 2 + above / 2
        threshold[node] = middle if middle < above else below
        for i in range(first, last):
            work[0, order[j, i]] = i < cut
        for j in range(len(order)):
            kept, moved = first, 0
            for i in range(first, last):
                row = order[j, i]
                order[j, kept] = work[1, moved] = row
                kept += work[0, row]
                moved += 1 - work[0, row]
            for i in range(moved):
                order[j, cut + i] = work[1, i]
        left[node] = nodes
        start[nodes], end[nodes], start[nodes + 1], end[nodes + 1] = first, cut, cut, last
        nodes += 2
    return nodes


@compiled(fastmath={"reassoc", "contract"})
def _prune(
    columns: np.ndarray,
    y: np.ndarray,
    rows: np.ndarray,
    pruning_factor: float,
    left: np.ndarray,
    split: np.ndarray,
    start: np.ndarray,
    end: np.ndarray,
    models: np.ndarray,
    below: np.ndarray,
    subtrees: np.ndarray,
    centred: np.ndarray,
    products: np.ndarray,
    moments: np.ndarray,
) -> None:
    """From the leaves up, fit each node on the inputs tested below it, and keep its subtree only if that is better."""
    inputs = len(columns)
    squared_error, parameters = subtrees[0], subtrees[1]
    means, norms, is_in = moments[0], moments[1], moments[2]
    for node in range(len(models) - 1, -1, -1):
        child, first, count = left[node], start[node], end[node] - start[node]
        size = 0
        for j in range(inputs + 1):  # the target comes last
            if j < inputs:
                below[node, j] = child > 0 and (j == split[node] or below[child, j] or below[child + 1, j])
                if not below[node, j]:
                    continue
            values = columns[j] if j < inputs else y
            total = 0.0
            for i in range(count):
                centred[size, i] = values[rows[first + i]]
                total += centred[size, i]
            means[size] = mean = total / count
            for i in range(count):
                centred[size, i] -= mean
            for other in range(size, -1, -1):
                total = 0.0
                for i in range(count):
                    total += centred[size, i] * centred[other, i]
                if other == size:
                    norms[size] = np.sqrt(total)
                products[size, other] = products[other, size] = total / (norms[size] * norms[other] + 1e-300)
            size += 1

        target = size - 1
        terms = _eliminate_terms(products, is_in, target, count)
        models[node, inputs], place = means[target], 0
        for j in range(inputs):
            if below[node, j]:
                if is_in[place]:
                    models[node, j] = products[place, target] * norms[target] / norms[place]
                    models[node, inputs] -= models[node, j] * means[place]
                place += 1
        unexplained = abs(products[target, target])
        squared_error[node], parameters[node] = unexplained * norms[target] ** 2, terms + 1

        if child > 0:
            error = squared_error[child] + squared_error[child + 1]
            used = parameters[child] + parameters[child + 1] + 1
            own = squared_error[node] * _optimism(count, parameters[node], pruning_factor) ** 2
            exact = unexplained < 1e-10
            if pruning_factor >= 0 and (exact or own <= error * _optimism(count, used, pruning_factor) ** 2):
                left[node] = 0
            else:
                squared_error[node], parameters[node] = error, used


@compiled
def _optimism(rows: int, parameters: float, pruning_factor: float) -> float:
    """How many times larger the error on new rows is expected to be than on the training rows."""
    return (rows + pruning_factor * parameters) / (rows - parameters) if rows > parameters else 10.0


@compiled
def _eliminate_terms(correlations: np.ndarray, is_in: np.ndarray, target: int, rows: int) -> int:
    """Regress `target` on the inputs before it, then drop the weakest term while Akaike's criterion falls.

    Leaves the standardised coefficients in column `target`, and 1 - R² on its diagonal. Returns how many terms stay.
    """
    terms = 0
    for j in range(target):
        is_in[j] = 0
        if correlations[j, j] > 1e-8:  # otherwise the inputs before it already say all that it does
            _sweep(correlations, is_in, j, target)
            terms += 1
    noise = -1.0
    while terms:
        weakest, strongest, least, most = 0, 0, np.inf, -1.0
        for j in range(target):
            strength = abs(correlations[j, target])
            if is_in[j] and strength < least:
                weakest, least = j, strength
            if is_in[j] and strength > most:
                strongest, most = j, strength
        if noise < 0 and most > _LARGEST_COEFFICIENT:
            weakest = strongest
        else:
            if noise < 0:
                noise = (abs(correlations[target, target]) + 1e-14) / (rows - terms)
            if least**2 / -correlations[weakest, weakest] >= 2 * noise:
                break
        _sweep(correlations, is_in, weakest, target)
        terms -= 1
    return terms


@compiled
def _sweep(matrix: np.ndarray, is_in: np.ndarray, pivot: int, target: int) -> None:
    """Bring input `pivot` into the regression, or take it out, without solving afresh."""
    inverse = 1 / matrix[pivot, pivot]
    for i in range(target + 1):
        if i != pivot:
            factor = matrix[pivot, i] * inverse
            for j in range(target + 1):
                matrix[i, j] -= factor * matrix[pivot, j]
    factor = -inverse if is_in[pivot] else inverse
    for i in range(target + 1):
        matrix[i, pivot] = matrix[pivot, i] = matrix[pivot, i] * factor
    matrix[pivot, pivot] = -inverse
    is_in[pivot] = 1 - is_in[pivot]
