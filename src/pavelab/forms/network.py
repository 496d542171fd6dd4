"""A dense network."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from pavelab.forms.base import Floats, Form, in_batches

Activation = Literal["tanh", "logistic"]


def activate(activation: Activation, total: np.ndarray) -> np.ndarray:
    """tanh, or the logistic function 1 / (1 + exp(-total)) written so that it cannot overflow."""
    return np.tanh(total) if activation == "tanh" else 0.5 + 0.5 * np.tanh(0.5 * total)


class DenseNetwork(Form):
    """Layers of activation(x @ weights + biases); the last is linear. Scaling is folded into the weights."""

    kind: Literal["network"] = "network"
    activation: Activation
    weights: tuple[Floats, ...]
    biases: tuple[Floats, ...]

    def predict(self, X: np.ndarray) -> np.ndarray:
        def batch(signal: np.ndarray) -> np.ndarray:
            for weights, biases in zip(self.weights[:-1], self.biases[:-1], strict=True):
                signal = activate(self.activation, signal @ weights + biases)
            return (signal @ self.weights[-1] + self.biases[-1])[:, 0]

        return in_batches(batch, X, max(len(biases) for biases in self.biases))

    def describe(self, names: Sequence[str], target: str) -> str:
        sizes = "-".join(str(size) for size in [len(names), *(len(biases) for biases in self.biases)])
        return f"{target}: a {sizes} network with {self.activation} hidden units"
