"""The Gaussian process's covariance, and the search for the settings that make the data most probable."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack
from scipy.optimize import minimize

from pavelab.forms.kernel import kernel_matrix, squared_distances
from pavelab.models.folds import sample_of_mixes

_BLOCK_ROWS = 450
_MOST_ROWS = 2400


class Settings(NamedTuple):
    """The inverse length scale of each standardised input, and four variances of a standardised target."""

    scales: np.ndarray
    smooth: float
    linear: float
    mix: float
    noise: float

    @classmethod
    def from_logs(cls, logs: np.ndarray) -> "Settings":
        return cls(np.exp(logs[:-4]), *np.exp(logs[-4:]))

    def logs(self) -> np.ndarray:
        return np.log([*self.scales, *self[1:]])

    def shared_covariance(self, A: np.ndarray, B: np.ndarray) -> np.ndarray:
        """Between specimens of different mixes."""
        smooth = kernel_matrix("matern32", A * self.scales, B * self.scales)
        return self.smooth * smooth + (A * (self.linear / A.shape[1])) @ B.T


class Block:
    """Rows whose likelihood is worked out exactly."""

    def __init__(self, Z: np.ndarray, y: np.ndarray, groups: np.ndarray) -> None:
        self.Z, self.y = Z, y
        self.linear = Z @ Z.T / Z.shape[1]
        self.same_mix = np.flatnonzero(groups[:, None] == groups)

    def solve(self, settings: Settings) -> tuple[np.ndarray, np.ndarray, float, np.ndarray, np.ndarray]:
        """K⁻¹y, K⁻¹, half of log|K|, and for the gradient the smooth part of K and its factor exp(-r)."""
        scaled = self.Z * settings.scales
        smooth = squared_distances(scaled, scaled)
        decay = settings.smooth * np.exp(-np.sqrt(smooth, out=smooth))
        smooth += 1
        smooth *= decay
        K = smooth + settings.linear * self.linear
        K.ravel()[self.same_mix] += settings.mix
        K.ravel()[:: len(K) + 1] += settings.noise
        factor = lapack.dpotrf(K.T, lower=True, overwrite_a=True)[0]
        weights = lapack.dpotrs(factor, self.y, lower=True)[0]
        half_log_determinant = float(np.log(factor.diagonal()).sum())
        half = lapack.dpotri(factor, lower=True, overwrite_c=True)[0]
        inverse = np.add(half, half.T, order="C")
        inverse.ravel()[:: len(K) + 1] /= 2
        return weights, inverse, half_log_determinant, smooth, decay

    def cost(self, settings: Settings) -> tuple[float, np.ndarray]:
        """The negative log likelihood, less its constant, and its gradient by the logarithms of the settings."""
        weights, W, half_log_determinant, smooth, decay = self.solve(settings)
        W -= np.outer(weights, weights)
        by_variances = [np.vdot(W, smooth), np.vdot(W, self.linear), W.ravel()[self.same_mix].sum(), np.trace(W)]
        scaled = self.Z * settings.scales
        W *= decay
        by_scales = np.einsum("ij,ij->j", scaled, W @ scaled) - W.sum(axis=1) @ scaled**2
        gradient = np.concatenate([by_scales, np.multiply(by_variances, [1, *settings[2:]]) / 2])
        return float(self.y @ weights / 2 + half_log_determinant), gradient


def most_probable(
    Z: np.ndarray, y: np.ndarray, groups: np.ndarray, rng: np.random.Generator, start: Settings | None = None
) -> Settings:
    """The mode of the posterior. The priors keep a few dozen mixes from being fitted with a wild length scale."""
    inputs = Z.shape[1]
    usual = np.concatenate([np.full(inputs, -np.log(0.8 * np.sqrt(inputs))), [0, -2, -3.5, -3.5]])
    covariance = np.diag(np.concatenate([np.full(inputs, 0.7), [1.5, 2, 2, 2]]) ** 2)
    covariance[:inputs, :inputs] += 0.7**2  # the length scales tend to be long or short together
    precision = np.linalg.inv(covariance)
    blocks = [Block(Z[rows], y[rows], groups[rows]) for rows in _neighbourhoods(Z, groups, rng)]

    def cost(logs: np.ndarray) -> tuple[float, np.ndarray]:
        values, gradients = zip(*(block.cost(Settings.from_logs(logs)) for block in blocks), strict=True)
        pull = precision @ (logs - usual)
        return sum(values) + pull @ (logs - usual) / 2, sum(gradients) + pull

    bounds = [(-8, 4)] * inputs + [(-12, 5)] * 4
    first, options = (usual, {"maxiter": 20}) if start is None else (start.logs(), {"maxiter": 8})
    found = minimize(cost, first, jac=True, method="L-BFGS-B", bounds=bounds, options=options | {"ftol": 1e-4})
    return Settings.from_logs(found.x)


def _neighbourhoods(Z: np.ndarray, groups: np.ndarray, rng: np.random.Generator) -> list[np.ndarray]:
    """Blocks of similar mixes. Taking them as independent barely moves the settings, and the cost is cubic in size."""
    pending, blocks = [sample_of_mixes(groups, _MOST_ROWS, rng)], []
    while pending:
        rows = pending.pop()
        if len(rows) <= _BLOCK_ROWS:
            blocks.append(rows)
            continue
        centred = Z[rows] - Z[rows].mean(axis=0)
        along = centred @ np.linalg.eigh(centred.T @ centred)[1][:, -1]
        mix = np.unique(groups[rows], return_inverse=True)[1]
        pending += np.array_split(rows[np.lexsort((mix, (np.bincount(mix, along) / np.bincount(mix))[mix]))], 2)
    return blocks
