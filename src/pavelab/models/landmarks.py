"""Kernel models on more rows than an exact solution can take."""

from collections.abc import Callable

import numpy as np
from scipy.linalg import solve_triangular

MOST_EXACT_ROWS = 3000
_LANDMARKS = 1200


def landmark_fit(
    kernel: Callable[[np.ndarray, np.ndarray], np.ndarray],
    Z: np.ndarray,
    y: np.ndarray,
    noise: float | np.ndarray,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """Kernel ridge regression on all rows, with weights on some of them only (Nyström): (those rows, the weights)."""
    chosen = rng.permutation(len(Z))[:_LANDMARKS]
    among = kernel(Z[chosen], Z[chosen])
    factor = np.linalg.cholesky(among + 1e-8 * among.diagonal().mean() * np.eye(len(chosen)))
    precision, projected = np.eye(len(chosen)), np.zeros(len(chosen))
    deviation = np.sqrt(np.broadcast_to(noise, len(y)))
    for rows in np.array_split(np.arange(len(Z)), 1 + len(Z) // 2000):
        features = solve_triangular(factor, kernel(Z[chosen], Z[rows]), lower=True) / deviation[rows]
        precision += features @ features.T
        projected += features @ (y[rows] / deviation[rows])
    return chosen, solve_triangular(factor.T, np.linalg.solve(precision, projected))


def landmark_remarks(model: str, rows: int) -> tuple[str, ...]:
    if rows <= MOST_EXACT_ROWS:
        return ()
    return (f"With {rows} rows the {model} is approximate: it learns from all of them through {_LANDMARKS} landmarks.",)
