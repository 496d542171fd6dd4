"""Ridge systems (A A^T + ridge I) x = b, solved on whichever side of A is smaller."""

import numpy as np
from scipy.linalg import blas, lapack


class Gram:
    """A A^T for a matrix A of (unknowns, rows). With more unknowns than rows, only A^T A is ever formed."""

    def __init__(self, matrix: np.ndarray) -> None:
        self.matrix = matrix
        self.by_rows = matrix.shape[1] < matrix.shape[0]
        self.products = blas.dsyrk(1.0, matrix.T, trans=not self.by_rows, lower=True)
        # Any less could be lost to rounding, and leave a singular matrix.
        self.least_ridge = 1e-12 * float(self.products.trace())

    def solve(self, ridge: float, vector: np.ndarray) -> np.ndarray:
        """(A A^T + ridge I)^-1 vector."""
        ridge = max(ridge, self.least_ridge)
        factor = self._cholesky(ridge)
        if self.by_rows:  # Woodbury's identity
            return (vector - self.matrix @ lapack.dpotrs(factor, vector @ self.matrix, lower=True)[0]) / ridge
        return lapack.dpotrs(factor, vector, lower=True)[0]

    def effective_unknowns(self, ridge: float) -> float:
        """How many unknowns the rows determine, and not the ridge: the sum of eigenvalue / (eigenvalue + ridge)."""
        ridge = max(ridge, self.least_ridge)
        inverse = lapack.dtrtri(self._cholesky(ridge), lower=True, overwrite_c=True)[0].ravel(order="K")
        return max(0.0, len(self.products) - ridge * float(inverse @ inverse))

    def _cholesky(self, ridge: float) -> np.ndarray:
        ridged = self.products.copy(order="F")
        ridged.flat[:: len(ridged) + 1] += ridge
        return lapack.dpotrf(ridged, lower=True, overwrite_a=True, clean=False)[0]
