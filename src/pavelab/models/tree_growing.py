"""Growing regression trees by least squares, with the cuts of CART, of extra trees or of XGBoost.

A whole ensemble grows in one compiled call, from columns that are sorted once. On a lab's table, scikit-learn's sorting
at every node and its set-up for every tree take ten times as long.
"""

from typing import NamedTuple

import numpy as np

from pavelab.models.compiled import compiled
from pavelab.models.tree_nodes import Nodes

BEST, RANDOM, BINNED = range(3)
BINS, _LEAST_GAIN = 256, 1e-6  # as in XGBoost
_FEATURE, _THRESHOLD, _LEFT, _RIGHT, _VALUE, _COVER, _LEAST, _MOST = range(8)
# Python never calls these, so they need no wrappers. Inlined, they count no references to their arrays.
_inner = compiled(no_cpython_wrapper=True, no_cfunc_wrapper=True, forceinline=True)


class Growth(NamedTuple):
    """Each node tries `features` inputs. A leaf has `least_rows` at least, each counted as often as it is drawn.

    `cuts` is BEST, RANDOM or, for inputs that are the numbers of their bins, BINNED. With a `step` the trees are
    boosted: each learns what those before it leave, and takes that share of it. A leaf then counts `penalty` more
    rows, of zero.
    """

    cuts: int
    features: int
    max_depth: int
    least_rows: int
    step: float = 0.0
    penalty: float = 1.0


def draws_without_repeats(mixes: int, share: float, trees: int, rng: np.random.Generator) -> np.ndarray:
    """The `draws` of trees that each take that share of the mixes, once."""
    return rng.permuted(np.tile(np.arange(mixes) < share * mixes, (trees, 1)), axis=1)


def grow_trees(
    X: np.ndarray,
    y: np.ndarray,
    groups: np.ndarray,
    draws: np.ndarray,
    growth: Growth,
    rng: np.random.Generator,
    signs: np.ndarray | None = None,
) -> tuple[Nodes, np.ndarray]:
    """A tree for each row of `draws`, which says how often it takes each mix; and the out-of-bag predictions.

    Inputs count in single precision, so that no cut parts two values that differ by rounding error. With the best
    cuts, no tree falls along an input whose sign is 1, or rises along one whose sign is -1.
    """
    columns = np.array(X.T, np.float32, order="C")
    order = np.argsort(columns, axis=1, kind="stable") if growth.cuts == BEST else np.arange(len(y))[None]
    # Made here, as each kind of array that Numba makes adds to the first run's wait.
    rows, spans = np.empty((len(order) + 1, len(y)), np.uint32), np.empty((2 * len(y), 3), np.int64)
    inputs, nodes, sums = np.arange(len(columns)), np.empty((2 * len(y), 8)), np.zeros((4, len(y)))
    # Copies, so that Numba always meets the same types, and compiles once.
    arrays = columns, order.astype(np.uint32), np.array(y), groups.astype(np.uint32), draws.astype(np.uint8)
    signs = np.zeros(len(columns)) if signs is None else np.array(signs, float)
    settings = *map(int, growth[:-2]), float(growth.step), float(growth.penalty)
    trees = _grow_all(*arrays, signs, *settings, rng, rows, spans, inputs, nodes, sums, np.zeros((BINS, 2)))
    grown = Nodes(np.array([len(tree) for tree in trees]), *np.concatenate(trees).T[:_LEAST])
    return grown, sums[2] / np.where(sums[3] > 0, sums[3], np.nan)


@compiled
def _grow_all(
    columns: np.ndarray,
    order: np.ndarray,
    y: np.ndarray,
    groups: np.ndarray,
    draws: np.ndarray,
    signs: np.ndarray,
    cuts: int,
    features: int,
    max_depth: int,
    least: int,
    step: float,
    penalty: float,
    rng: np.random.Generator,
    rows: np.ndarray,
    spans: np.ndarray,
    inputs: np.ndarray,
    nodes: np.ndarray,
    sums: np.ndarray,
    histogram: np.ndarray,
) -> list[np.ndarray]:
    """Each line of `rows` has the drawn rows, by one column's values within each node; the last line is spare.

    `spans` has each node's start and end there, and its depth. `sums` has each row's weight and pull, and the total
    and number of its out-of-bag predictions.
    """
    spare, weights, pulls = rows[len(order)], sums[0], sums[1]
    trees = []
    for draw in draws:
        for row in range(len(y)):
            weights[row] = draw[groups[row]]
        for line in range(len(order)):
            drawn = 0
            for row in order[line]:
                rows[line, drawn] = row
                drawn += weights[row] > 0
        spans[0, 0], spans[0, 1], spans[0, 2], node, count = 0, drawn, 0, 0, 1
        nodes[0, _LEAST], nodes[0, _MOST] = -np.inf, np.inf
        while node < count:
            start, end, depth = spans[node, 0], spans[node, 1], spans[node, 2]
            cover, mean, varies = _centre(rows[0, start:end], y, weights, pulls)
            shrink = step * cover / (cover + penalty) if step else 1.0
            value = min(max(shrink * mean, nodes[node, _LEAST]), nodes[node, _MOST])
            best, feature, threshold, tried = -1.0, -1, 0.0, 0
            can_split, any_varies = varies and depth < max_depth and cover >= 2 * least, False
            while can_split and tried < len(inputs) and (tried < features or not any_varies):
                pick = tried + int(rng.random() * (len(inputs) - tried))
                column, inputs[pick] = inputs[pick], inputs[tried]
                inputs[tried], tried = column, tried + 1
                own = rows[column if cuts == BEST else 0, start:end]
                if cuts == RANDOM:
                    gain, cut = _random_cut(columns[column], own, weights, pulls, cover, least, rng.random())
                elif cuts == BINNED:
                    gain, cut = _binned_cut(columns[column], own, y, mean * cover, least, penalty, histogram)
                else:
                    gain, cut = _best_cut(columns[column], own, weights, pulls, cover, least, signs[column])
                any_varies |= not np.isnan(cut)
                if gain > best or (cuts == BINNED and gain == best and column < feature):
                    best, feature, threshold = gain, column, cut
            nodes[node, _FEATURE], nodes[node, _THRESHOLD] = feature, threshold
            nodes[node, _LEFT], nodes[node, _RIGHT], nodes[node, _VALUE], nodes[node, _COVER] = -1, -1, value, cover
            if feature >= 0:
                for line in range(len(order) if depth + 1 < max_depth else 1):  # a leaf needs no order
                    middle = start + _part(rows[line, start:end], columns[feature], threshold, spare)
                spans[count, 0], spans[count, 1], spans[count, 2] = start, middle, depth + 1
                spans[count + 1, 0], spans[count + 1, 1], spans[count + 1, 2] = middle, end, depth + 1
                if signs[feature]:  # no leaf on either side may pass the middle of the two
                    means = _centre(rows[0, start:middle], y, weights, pulls)[1]
                    means += _centre(rows[0, middle:end], y, weights, pulls)[1]
                    value = min(max(shrink * means / 2, nodes[node, _LEAST]), nodes[node, _MOST])
                for child, side in ((count, -signs[feature]), (count + 1, signs[feature])):
                    nodes[child, _LEAST] = value if side > 0 else nodes[node, _LEAST]
                    nodes[child, _MOST] = value if side < 0 else nodes[node, _MOST]
                nodes[node, _LEFT], nodes[node, _RIGHT], count = count, count + 1, count + 2
            node += 1
        trees.append(nodes[:count].copy())
        for row in range(len(y)):
            if step:
                y[row] -= _leaf_value(nodes, columns, row)
            elif weights[row] == 0:
                sums[2, row] += _leaf_value(nodes, columns, row)
                sums[3, row] += 1
    return trees


@_inner
def _centre(rows: np.ndarray, y: np.ndarray, weights: np.ndarray, pulls: np.ndarray) -> tuple[float, float, bool]:
    """The rows' weight, their mean, and whether they differ. Their `pulls` become their weighted deviations."""
    cover, shift, first, varies = 0.0, 0.0, y[rows[0]], False
    for row in rows:
        cover += weights[row]
        shift += weights[row] * (y[row] - first)
        varies |= y[row] != first
    mean = first + shift / cover
    for row in rows:
        pulls[row] = weights[row] * (y[row] - mean)
    return cover, mean, varies


@_inner
def _best_cut(
    x: np.ndarray, rows: np.ndarray, weights: np.ndarray, pulls: np.ndarray, cover: float, least: int, sign: float
) -> tuple[float, float]:
    """The gain, or -1 if no cut leaves enough rows; and the cut, or NaN if `x` does not vary."""
    best, cut, left, pull = -1.0, 0.0 if x[rows[0]] < x[rows[-1]] else np.nan, 0.0, 0.0
    for place in range(len(rows) - 1):
        row = rows[place]
        left += weights[row]
        pull += pulls[row]
        below, above, gain = x[row], x[rows[place + 1]], pull * pull / (left * (cover - left))
        if (gain > best) & (below < above) & (left >= least) & (cover - left >= least) & (sign * pull <= 0):
            best, cut = gain, (np.float64(below) + np.float64(above)) / 2
    return best, cut


@_inner
def _binned_cut(
    x: np.ndarray, rows: np.ndarray, y: np.ndarray, total: float, least: int, penalty: float, histogram: np.ndarray
) -> tuple[float, float]:
    """XGBoost's gain for rows that are each drawn once, or -1 if nothing gains; and the last bin that goes left.

    The gain has single precision, so that two inputs that part the rows alike tie. `histogram` is left empty.
    """
    low, high = BINS, 0
    for row in rows:
        place = int(np.uint8(x[row]))  # unsigned, or each look-up would test for a negative index
        histogram[place, 0] += 1
        histogram[place, 1] += y[row]
        low, high = min(low, place), max(high, place)
    whole = total * total / (len(rows) + penalty)
    best, cut, count, left = whole + _LEAST_GAIN, -1, 0.0, 0.0
    for place in range(low, high + 1):
        count, left = count + histogram[place, 0], left + histogram[place, 1]
        histogram[place, 0] = histogram[place, 1] = 0
        before, after = count + penalty, len(rows) - count + penalty
        parts = (left * left * after + (total - left) ** 2 * before) / (before * after)
        if (parts > best) & (count >= least) & (len(rows) - count >= least):
            best, cut = parts, place
    return float(np.float32(best - whole)) if cut >= 0 else -1.0, float(cut)


@_inner
def _random_cut(
    x: np.ndarray, rows: np.ndarray, weights: np.ndarray, pulls: np.ndarray, cover: float, least: int, share: float
) -> tuple[float, float]:
    """As `_best_cut`, for the cut at that share of the range."""
    low = high = x[rows[0]]
    for row in rows:
        low, high = min(low, x[row]), max(high, x[row])
    if low == high:
        return -1.0, np.nan
    cut, left, pull = low + share * (np.float64(high) - low), 0.0, 0.0
    for row in rows:
        goes_left = x[row] <= cut
        left += goes_left * weights[row]
        pull += goes_left * pulls[row]
    return pull * pull / (left * (cover - left)) if least <= left <= cover - least else -1.0, cut


@_inner
def _part(rows: np.ndarray, x: np.ndarray, cut: float, spare: np.ndarray) -> int:
    """Move the rows at or below the cut to the front, keep each side in its order, and count them."""
    left = right = 0
    for row in rows:
        rows[left] = spare[right] = row
        goes_left = x[row] <= cut
        left += goes_left
        right += not goes_left
    for place in range(right):
        rows[left + place] = spare[place]
    return left


@_inner
def _leaf_value(nodes: np.ndarray, columns: np.ndarray, row: int) -> float:
    node = 0
    while nodes[node, _LEFT] >= 0:
        node = int(nodes[node, _LEFT]) + (columns[int(nodes[node, _FEATURE]), row] > nodes[node, _THRESHOLD])
    return nodes[node, _VALUE]
