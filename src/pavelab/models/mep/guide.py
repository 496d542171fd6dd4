"""Guide rows: Gaussian processes' predictions for untested mixes, which keep an equation calm among the tested ones.

A search tries millions of terms, so on a small table some fit the rows by chance and stray between them. Such a term
misses the guide rows.
"""

from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from pavelab.models.base import centre_and_spread
from pavelab.models.gp import GPRegressor

#: A row borrows its move from one of about this many nearest mixes. Further out the process itself is only guessing.
_NEIGHBOURS = 25
#: Where inputs are tied to each other many moves are refused, so this many are made for each one that is wanted.
_TRIES = 10
#: New mixes often lie somewhat outside the tested ones: up to this many times the greatest squared distance.
_SLACK = 2


class Guide(NamedTuple):
    X: np.ndarray
    y: np.ndarray
    smoothed: np.ndarray  #: the measured results without their noise
    misses: np.ndarray  #: the errors on the measured rows, each mix in turn left out


def guide_rows(X: np.ndarray, y: np.ndarray, groups: np.ndarray, count: int, rng: np.random.Generator) -> Guide:
    """At most that many rows. There must be two mixes at least.

    One process sees the inputs and one their ranks, which suits ages that double and binders of like viscosity. Their
    shares are those that best predict a mix left out.
    """
    rows, seed = np.vstack([X, _untested(X, groups, count, rng)]), int(rng.integers(2**31))
    ranks = np.column_stack([np.unique(column, return_inverse=True)[1] for column in rows.T]).astype(float)
    power = 2 if y.min() > 0 else 1  # a positive result scatters more where it is large, and its root less so
    predictions, errors = [], []
    for inputs in (rows, ranks):
        process = GPRegressor(random_state=seed).fit(inputs[: len(y)], y ** (1 / power), groups)
        predictions.append(process.form_.predict(inputs) ** power)
        errors.append(process.held_out(y ** (1 / power)) ** power - y)
    first, second = np.array(errors)[:, ~np.isnan(errors[0])]
    share = np.clip(first @ (first - second) / (np.sum((first - second) ** 2) + 1e-300), 0, 1)
    shares = np.array([1 - share, share])
    smoothed, untested = np.split(shares @ predictions, [len(y)])
    return Guide(rows[len(y) :], untested, smoothed, shares @ [first, second])


def _untested(X: np.ndarray, groups: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Tested rows, each moved as a neighbour differs from a mix near it, so that linear relations still hold.

    Every input is then rounded to a value that was tested, and so is never half a category.
    """
    centre, spread = centre_and_spread(X)
    Z, sizes = (X - centre) / spread, np.unique(groups, return_counts=True)[1]
    near = min(round(_NEIGHBOURS * sizes.mean()), len(X) - sizes.max())
    starts = np.resize(rng.permutation(len(X)), _TRIES * count)
    heads = _nearest(Z, groups, starts, rng.integers(near, size=len(starts)))
    # Most new mixes are a short move from a tested one, and a few a long one.
    tails = _nearest(Z, groups, heads, (near ** rng.random(len(starts)) ** 2).astype(int) - 1)
    moved = X[starts] + X[heads] - X[tails]
    for column, tested in zip(moved.T, map(np.unique, X.T), strict=True):
        column[:] = tested[np.searchsorted((tested[1:] + tested[:-1]) / 2, column)]
    return moved[_keep_relations((moved - centre) / spread, Z)][:count]


def _nearest(Z: np.ndarray, groups: np.ndarray, rows: np.ndarray, places: np.ndarray) -> np.ndarray:
    """For each of those rows, the row of another mix that has that place in order of distance from it."""
    distinct, turn = np.unique(rows, return_inverse=True)
    distances = cdist(Z[distinct], Z)
    distances[groups[distinct, None] == groups] = np.inf
    return distances.argsort(axis=1, kind="stable")[turn, places]


def _keep_relations(new: np.ndarray, tested: np.ndarray) -> np.ndarray:
    """Which standardised rows have a Mahalanobis distance not far beyond the tested ones'.

    The others cannot be made: they have two binders at once, or voids that do not follow from their densities.
    """
    precision = np.linalg.inv(tested.T @ tested / len(tested) + 1e-6 * np.eye(tested.shape[1]))
    return np.vecdot(new @ precision, new) <= _SLACK * np.vecdot(tested @ precision, tested).max()
