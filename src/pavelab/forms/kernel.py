"""A weighted sum of a kernel between a mix and the mixes that the model kept: SVR, LSSVM and Gaussian processes."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from pavelab.forms.base import Floats, Form, in_batches

Kernel = Literal["rbf", "matern32", "polynomial"]


def squared_distances(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """|a - b|² between all rows of two matrices of roughly centred values, as one matrix product."""
    left, right = np.ones((len(A), A.shape[1] + 2)), np.ones((len(B), A.shape[1] + 2))
    left[:, 2:], left[:, 0] = -2 * A, np.einsum("ij,ij->i", A, A)
    right[:, 2:], right[:, 1] = B, np.einsum("ij,ij->i", B, B)
    squares = left @ right.T
    return np.maximum(squares, 0, out=squares)


def kernel_matrix(kernel: Kernel, A: np.ndarray, B: np.ndarray, degree: int = 3) -> np.ndarray:
    """With r = |a - b|: rbf is exp(-r²), matern32 is (1 + r) exp(-r), and polynomial is (1 + a·b)^degree."""
    if kernel == "polynomial":
        return (1 + A @ B.T) ** degree
    values = squared_distances(A, B)
    if kernel == "rbf":
        return np.exp(np.negative(values, out=values), out=values)
    decay = np.negative(np.sqrt(values, out=values))
    np.exp(decay, out=decay)
    values += 1
    return np.multiply(values, decay, out=values)


class KernelExpansion(Form):
    """intercept + Σ weight × kernel(z, support row), where z = (x - centre) × scale. `support` holds z values."""

    kind: Literal["kernel"] = "kernel"
    kernel: Kernel
    degree: int = 3
    centre: Floats
    scale: Floats
    support: Floats
    weights: Floats
    intercept: float

    def predict(self, X: np.ndarray) -> np.ndarray:
        def batch(rows: np.ndarray) -> np.ndarray:
            return self.intercept + kernel_matrix(self.kernel, rows, self.support, self.degree) @ self.weights

        return in_batches(batch, (X - self.centre) * self.scale, len(self.support))

    def describe(self, names: Sequence[str], target: str) -> str:
        kernel = {"rbf": "Gaussian", "matern32": "Matérn 3/2", "polynomial": f"degree-{self.degree} polynomial"}
        return f"{target}: a {kernel[self.kernel]} kernel over {len(self.support)} of the rows it was fitted on"
