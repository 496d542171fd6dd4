"""A dense network."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from pavelab.forms.base import Floats, Form, in_batches


class DenseNetwork(Form):
    """Layers of activation(x @ weights + biases); the last is linear. Scaling is folded into the weights."""

    kind: Literal["network"] = "network"
    activation: Literal["tanh", "logistic"]
    weights: tuple[Floats, ...]
    biases: tuple[Floats, ...]

    def predict(self, X: np.ndarray) -> np.ndarray:
        def batch(signal: np.ndarray) -> np.ndarray:
            for weights, biases in zip(self.weights[:-1], self.biases[:-1], strict=True):
                total = signal @ weights + biases
                signal = np.tanh(total) if self.activation == "tanh" else 0.5 + 0.5 * np.tanh(0.5 * total)
            return (signal @ self.weights[-1] + self.biases[-1])[:, 0]

        return in_batches(batch, X, max(len(biases) for biases in self.biases))

    def describe(self, names: Sequence[str], target: str) -> str:
        sizes = "-".join(str(size) for size in [len(names), *(len(biases) for biases in self.biases)])
        return f"{target}: a {sizes} network with {self.activation} hidden units"
