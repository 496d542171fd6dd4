"""The cost of a ridge regression for every member of a population, without solving for any member's coefficients.

A member's design matrix has a line weights[r] * terms[j] for each rule r and term j, and only the weights differ
between members. So the products of terms are made once, and one matrix product gives all the normal equations.
"""

import numpy as np

from pavelab.errors import PavelabError

#: 2 GB of doubles.
MOST_CELLS = 250_000_000


class SwarmLeastSquares:
    """min over c of |design^T c - target|^2 + ridge * |c|^2, by a Cholesky factor with the target as its last line."""

    def __init__(self, terms: np.ndarray, target: np.ndarray, rules: int, ridge: float) -> None:
        count, rows = terms.shape
        self.by_rows = rows < rules * count
        self.order = min(rows, rules * count)
        #: The size of the largest array that `costs` makes for one member.
        self.cells = max((self.order + 1) ** 2, rows * (rules if self.by_rows else rules * (rules + 1) // 2))
        if max(self.cells, 0 if self.by_rows else rows * count**2 // 2) > MOST_CELLS:
            raise PavelabError(f"{rules} rules on {rows:,} rows need too much memory for a search. Use fewer rules.")
        size = float(np.sum(terms**2))
        self.ridge = max(ridge, 1e-11 * size)  # any less could be lost to rounding
        # Single precision halves the work, and serves where the ridge dwarfs its rounding error, as on most lab data.
        self.precision = np.float32 if self.ridge > 1e-6 * size else np.float64
        self.total = float(target @ target)
        if self.by_rows:
            self.term_products, self.target = terms.T @ terms, target
            return
        left, right = np.triu_indices(count)
        self.term_products = np.ascontiguousarray((terms[left] * terms[right]).T, self.precision)
        self.moments = np.ascontiguousarray((terms * target).T, self.precision)
        # Where each entry of the bordered matrix stands in the sums that `_normal_equations` makes.
        places = _pair_numbers(rules)[:, None, :, None] * len(left) + _pair_numbers(count)[:, None]
        self.places = np.empty((self.order + 1, self.order + 1), dtype=np.intp)
        self.places[:-1, :-1] = places.reshape(self.order, self.order)
        self.places[-1] = self.places[:, -1] = places.max() + 1 + np.arange(self.order + 1)

    def costs(self, weights: np.ndarray) -> np.ndarray:
        """One cost for each member of `weights`, which is (members, rules, rows)."""
        system = self._row_equations(weights) if self.by_rows else self._normal_equations(weights)
        system.reshape(len(weights), -1)[:, :: self.order + 2] += self.ridge
        system[:, -1, -1] = 1e300  # only keeps the matrix positive definite
        last = np.linalg.cholesky(system.mT)[:, -1, :-1]  # it is symmetric, and LAPACK reads down the columns
        explained = np.vecdot(last, last)
        return self.ridge * explained if self.by_rows else np.maximum(self.total - explained, 0)

    def _row_equations(self, weights: np.ndarray) -> np.ndarray:
        """design^T design, bordered by the target."""
        weights = weights.astype(float)
        system = np.zeros((len(weights), self.order + 1, self.order + 1))
        np.multiply(weights.mT @ weights, self.term_products, out=system[:, :-1, :-1])
        system[:, -1, :-1] = system[:, :-1, -1] = self.target
        return system

    def _normal_equations(self, weights: np.ndarray) -> np.ndarray:
        """design design^T, bordered by design target."""
        members, rules, rows = weights.shape
        pairs = np.empty((members, rules * (rules + 1) // 2, rows), self.precision)
        start = 0
        for rule in range(rules):
            np.multiply(weights[:, rule, None], weights[:, rule:], out=pairs[:, start : start + rules - rule])
            start += rules - rule
        products = (pairs.reshape(-1, rows) @ self.term_products).reshape(members, -1)
        moments = (weights.reshape(-1, rows) @ self.moments).reshape(members, -1)
        return np.concatenate([products, moments, np.zeros((members, 1))], axis=1).take(self.places, axis=1)


def _pair_numbers(count: int) -> np.ndarray:
    """[i, j] and [j, i] hold the place of that pair in `np.triu_indices`."""
    numbers = np.empty((count, count), dtype=np.intp)
    left, right = np.triu_indices(count)
    numbers[left, right] = numbers[right, left] = np.arange(len(left))
    return numbers
