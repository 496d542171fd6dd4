"""A dense network."""

from collections.abc import Sequence
from typing import Literal, Self

import numpy as np
from pydantic import model_validator

from pavelab.forms.base import Floats, Form, in_batches
from pavelab.forms.expression import quoted
from pavelab.forms.polynomial import signed

Activation = Literal["tanh", "logistic"]

#: A larger network is described by its shape alone.
MOST_PRINTED_WEIGHTS = 1000


def activate(activation: Activation, total: np.ndarray) -> np.ndarray:
    """tanh, or the logistic function 1 / (1 + exp(-total)) written so that it cannot overflow."""
    return np.tanh(total) if activation == "tanh" else 0.5 + 0.5 * np.tanh(0.5 * total)


def linear_sum(intercept: float, slopes: np.ndarray, names: Sequence[str]) -> str:
    """'1.5 + 2.0 * a - 0.25 * b' at full precision, without the terms whose slope is 0."""
    terms = (f"{signed(slope)} * {name}" for slope, name in zip(slopes, names, strict=True) if slope)
    return " ".join([repr(float(intercept)), *terms])


class DenseNetwork(Form):
    """Layers of activation(x @ weights + biases); the last is linear. Scaling is folded into the weights."""

    kind: Literal["network"] = "network"
    activation: Activation
    weights: tuple[Floats, ...]
    biases: tuple[Floats, ...]

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.weights or any(weights.ndim != 2 for weights in self.weights):
            raise ValueError("each layer needs a matrix of weights")
        leaving = [(weights.shape[1],) for weights in self.weights]
        entering_next = [*((len(weights),) for weights in self.weights[1:]), (1,)]
        if not leaving == entering_next == [biases.shape for biases in self.biases]:
            raise ValueError("the layers do not fit together")
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        def batch(signal: np.ndarray) -> np.ndarray:
            for weights, biases in zip(self.weights[:-1], self.biases[:-1], strict=True):
                signal = activate(self.activation, signal @ weights + biases)
            return (signal @ self.weights[-1] + self.biases[-1])[:, 0]

        return in_batches(batch, X, max(len(biases) for biases in self.biases))

    def describe(self, names: Sequence[str], target: str) -> str:
        sizes = "-".join(str(size) for size in [len(names), *(len(biases) for biases in self.biases)])
        lines = [f"{target}: a {sizes} network with {self.activation} hidden units"]
        if sum(weights.size for weights in self.weights) > MOST_PRINTED_WEIGHTS:
            return lines[0]
        if self.activation == "logistic":
            lines.append("logistic(x) = 1 / (1 + exp(-x))")
        entering = [quoted(name) for name in names]
        letter = "h"
        while any(name.startswith(letter) and name[len(letter) :][:1].isdigit() for name in names):
            letter += "h"  # no unit may share a name with an input
        for layer, (weights, biases) in enumerate(zip(self.weights[:-1], self.biases[:-1], strict=True), 1):
            units = [f"{letter}{layer}_{unit + 1}" for unit in range(len(biases))]
            for unit, slopes, bias in zip(units, weights.T, biases, strict=True):
                lines.append(f"{unit} = {self.activation}({linear_sum(bias, slopes, entering)})")
            entering = units
        return "\n".join([*lines, f"{target} = {linear_sum(self.biases[-1][0], self.weights[-1][:, 0], entering)}"])
