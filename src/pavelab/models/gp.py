"""A Gaussian process with a length scale for each input and a random effect for each mix."""

import numpy as np
from scipy.linalg import lapack
from scipy.optimize import minimize

from pavelab.forms.blend import Blend, Part
from pavelab.forms.kernel import KernelExpansion, squared_distances
from pavelab.forms.polynomial import Polynomial
from pavelab.models.base import FormRegressor, centre_and_spread


class GPRegressor(FormRegressor):
    def __init__(self, random_state: int | None = 0) -> None:
        self.random_state = random_state

    def _fit_form(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> Blend:
        centre, spread = centre_and_spread(X)
        mean, y_spread = centre_and_spread(y)
        Z, t = (X - centre) / spread, (y - mean) / y_spread
        n, d = Z.shape
        linear, same = Z @ Z.T / d, (groups[:, None] == groups).astype(float)
        prior = np.r_[np.full(d, -np.log(0.8 * np.sqrt(d))), 0, -2, -3.5, -3.5]
        width = np.r_[np.ones(d), 1.5, 2, 2, 2]

        def cost(theta: np.ndarray) -> tuple[float, np.ndarray]:
            z, (s, lin, g, e) = Z * np.exp(theta[:d]), np.exp(theta[d:])
            r = np.sqrt(squared_distances(z, z))
            decay = s * np.exp(-r)
            smooth = (1 + r) * decay
            factor = lapack.dpotrf(smooth + lin * linear + g * same + e * np.eye(n), lower=1)[0]
            self._alpha = alpha = lapack.dpotrs(factor, t, lower=1)[0]
            inverse = lapack.dpotri(factor, lower=1)[0]
            W = inverse + np.tril(inverse, -1).T - np.outer(alpha, alpha)
            M = W * decay
            lengths = np.einsum("ij,ij->j", z, M @ z) - M.sum(axis=1) @ z**2
            rest = [np.vdot(W, smooth), lin * np.vdot(W, linear), g * np.vdot(W, same), e * np.trace(W)]
            pull = (theta - prior) / width
            value = 0.5 * t @ alpha + np.log(factor.diagonal()).sum() + 0.5 * pull @ pull
            return value, np.r_[lengths, 0.5 * np.array(rest)] + pull / width

        theta = minimize(
            cost, prior, jac=True, method="L-BFGS-B", bounds=[(-9, 5)] * (d + 4), options={"maxiter": 20}
        ).x
        cost(theta)
        scale, (s, lin) = np.exp(theta[:d]), np.exp(theta[d : d + 2])
        alpha = self._alpha * y_spread
        slopes = lin * (Z.T @ alpha) / d / spread
        kernel = KernelExpansion(
            kernel="matern32", centre=centre, scale=scale / spread, support=Z * scale, weights=s * alpha, intercept=0
        )
        return Blend(
            parts=(
                Part(weight=1, form=kernel),
                Part(weight=1, form=Polynomial.linear(float(mean - slopes @ centre), slopes)),
            )
        )
