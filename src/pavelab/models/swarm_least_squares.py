"""The cost of a Sugeno system's ridge regression for every member of a population, without solving for coefficients.

A member's design matrix has a line weights[r] * terms[j] for each rule r and term j, and only the weights differ
between members. So the products of terms are made once, and one matrix product gives all the normal equations.
"""

import numpy as np
from scipy.linalg import get_lapack_funcs

from pavelab.errors import PavelabError
from pavelab.models.compiled import compiled
from pavelab.models.vector_math import floored_exp

#: 2 GB of doubles.
MOST_CELLS = 250_000_000
#: Matrix products work on this many columns at a time, and are slow on any left over.
_LANES = 8


class SwarmLeastSquares:
    """min over c of |design^T c - target|^2 + ridge * |c|^2, by a Cholesky factor with the target as its last line.

    A rule's weight on a row is its share of the rules' strengths there, plus `sharing`.
    """

    def __init__(self, terms: np.ndarray, target: np.ndarray, rules: int, ridge: float, sharing: float) -> None:
        count, rows = terms.shape
        self.by_rows, self.sharing = rows < rules * count, sharing
        self.order = min(rows, rules * count)
        self.pairs = 0 if self.by_rows else rules * (rules + 1) // 2
        #: The size of the largest array that `costs` makes for one member.
        self.cells = max((self.order + 1) ** 2, rows * max(rules, self.pairs))
        if max(self.cells, 0 if self.by_rows else rows * count**2 // 2) > MOST_CELLS:
            raise PavelabError(f"{rules} rules on {rows:,} rows need too much memory for a search. Use fewer rules.")
        size = float(np.sum(terms**2))
        self.ridge = max(ridge, 1e-11 * size)  # any less could be lost to rounding
        # Single precision halves the work, and serves where the ridge dwarfs its rounding error, as on most lab data.
        self.precision: type[np.floating] = np.float32 if self.ridge > 1e-6 * size else np.float64
        self.cholesky = get_lapack_funcs("potrf", dtype=self.precision)
        self.total = float(target @ target)
        if self.by_rows:
            self.term_products, self.target = terms.T @ terms, target
            return
        left, right = np.tril_indices(count)
        self.term_products = np.zeros((rows, len(left) + -len(left) % _LANES), self.precision)
        self.term_products[:, : len(left)] = (terms[left] * terms[right]).T
        self.moments = np.ascontiguousarray((terms * target).T, self.precision)
        # Where each entry of the normal matrix stands in a member's products.
        places = _pair_numbers(rules)[:, None, :, None] * self.term_products.shape[1] + _pair_numbers(count)[:, None]
        self.places = places.reshape(self.order, self.order).astype(np.uint32)

    def costs(self, log_strengths: np.ndarray) -> np.ndarray:
        """One cost for each member of `log_strengths`, which is (members, rules, rows) and is overwritten."""
        members, _, rows = log_strengths.shape
        weights, pairs = log_strengths, np.empty((members, self.pairs, rows), self.precision)
        _to_weights(weights, self.precision(self.sharing), pairs, *np.empty((2, rows), self.precision))
        systems = np.empty((members, self.order + 1, self.order + 1), self.precision)  # only the upper half is read
        if self.by_rows:
            np.multiply(weights.mT @ weights, self.term_products, out=systems[:, :-1, :-1])
            systems[:, :-1, -1] = self.target
        else:
            products = (pairs.reshape(-1, rows) @ self.term_products).reshape(members, -1)
            _gather(products, self.places, (weights.reshape(-1, rows) @ self.moments).reshape(members, -1), systems)
        _add_ridge(systems, self.ridge)
        failed = [self.cholesky(system, True, False, True)[1] for system in systems.mT]  # lower, not cleaned, in place
        last = systems[:, :-1, -1].astype(float)
        explained = np.vecdot(last, last)
        costs = self.ridge * explained if self.by_rows else np.maximum(self.total - explained, 0)
        return np.where(failed, np.inf, costs)


@compiled(fastmath={"contract"})
def _to_weights(strengths: np.ndarray, sharing: float, pairs: np.ndarray, top: np.ndarray, total: np.ndarray) -> None:
    """Turn log strengths into weights in place, and fill `pairs`, if it has room, with each product of two."""
    members, rules, rows = strengths.shape
    for member in range(members):
        own = strengths[member]
        for i in range(rows):
            top[i] = own[0, i]
        for rule in range(1, rules):
            for i in range(rows):
                total[i] = max(top[i], own[rule, i])
            top, total = total, top  # in place, it would compile to masked stores, which are slow
        for i in range(rows):
            total[i] = 0
        for rule in range(rules):
            for i in range(rows):
                own[rule, i] = strength = floored_exp(np.float32(own[rule, i] - top[i]))
                total[i] += strength
        for i in range(rows):
            total[i] = np.float32(1) / total[i]
        pair = 0
        for rule in range(rules):
            for i in range(rows):
                own[rule, i] = own[rule, i] * total[i] + sharing
            for other in range(rule + 1 if pairs.shape[1] else 0):
                for i in range(rows):
                    pairs[member, pair, i] = own[rule, i] * own[other, i]
                pair += 1


@compiled
def _gather(products: np.ndarray, places: np.ndarray, moments: np.ndarray, systems: np.ndarray) -> None:
    order = len(places)
    for member in range(len(systems)):
        for i in range(order):
            for j in range(np.uint64(i), np.uint64(order)):
                systems[member, i, j] = products[member, places[i, j]]
            systems[member, i, order] = moments[member, i]


@compiled
def _add_ridge(systems: np.ndarray, ridge: float) -> None:
    order = systems.shape[1] - 1
    for member in range(len(systems)):
        for i in range(order):
            systems[member, i, i] += ridge
        systems[member, order, order] = 1e30  # only keeps the matrix positive definite


def _pair_numbers(count: int) -> np.ndarray:
    """[i, j] and [j, i] hold the place of that pair in `np.tril_indices`."""
    numbers = np.empty((count, count), dtype=np.intp)
    left, right = np.tril_indices(count)
    numbers[left, right] = numbers[right, left] = np.arange(len(left))
    return numbers
