"""Ridge systems (A A^T + ridge I) x = b, solved on whichever side of A is smaller."""

from functools import cached_property

import numpy as np
from scipy.linalg import blas, lapack

#: One for all unknowns, or a positive one for each.
Ridge = float | np.ndarray


class Gram:
    """A A^T for a matrix A of (unknowns, rows). With more unknowns than rows, only A^T A is ever formed.

    That product is the costly part, and has A's precision. The factors are always in double precision.
    """

    def __init__(self, matrix: np.ndarray) -> None:
        self.matrix = matrix
        self.by_rows = matrix.shape[1] < matrix.shape[0]

    @cached_property
    def products(self) -> np.ndarray:
        syrk = blas.ssyrk if self.matrix.dtype == np.float32 else blas.dsyrk
        return syrk(1.0, self.matrix.T, trans=not self.by_rows, lower=True)

    @cached_property
    def least_ridge(self) -> float:
        """Any less could be lost to rounding, and leave a singular matrix."""
        return (2e-7 if self.products.dtype == np.float32 else 1e-12) * float(self.products.trace())

    def solve(self, ridge: Ridge, vector: np.ndarray) -> np.ndarray:
        """(A A^T + ridge I)^-1 vector."""
        if self.by_rows and isinstance(ridge, np.ndarray):
            root = np.sqrt(ridge)
            return Gram(self.matrix / root[:, None]).solve(1.0, vector / root) / root
        ridge = np.maximum(ridge, self.least_ridge)
        factor = self._cholesky(ridge)
        if self.by_rows:  # Woodbury's identity
            return (vector - self.matrix @ lapack.dpotrs(factor, vector @ self.matrix, lower=True)[0]) / ridge
        return lapack.dpotrs(factor, vector, lower=True)[0]

    def determined(self, ridges: np.ndarray) -> np.ndarray:
        """For each unknown, the share of it that the rows determine, and not its ridge."""
        if self.by_rows:
            scaled = Gram(self.matrix / np.sqrt(ridges)[:, None])
            whitened = scaled._inverse_factor(max(1.0, scaled.least_ridge)) @ scaled.matrix.T
            return np.vecdot(whitened.T, whitened.T)
        ridges = np.maximum(ridges, self.least_ridge)
        inverse = self._inverse_factor(ridges)
        return np.maximum(1 - ridges * np.vecdot(inverse.T, inverse.T), 0)

    def _inverse_factor(self, ridge: Ridge) -> np.ndarray:
        return lapack.dtrtri(self._cholesky(ridge), lower=True, overwrite_c=True)[0]

    def _cholesky(self, ridge: Ridge) -> np.ndarray:
        ridged = self.products.astype(float, order="F")
        ridged.flat[:: len(ridged) + 1] += ridge
        return lapack.dpotrf(ridged, lower=True, overwrite_a=True, clean=False)[0]
