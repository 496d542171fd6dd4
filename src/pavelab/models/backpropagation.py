"""A dense network in training: its weights as one vector, its output, and their derivatives."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pavelab.forms.network import Activation, activate


class Pass(NamedTuple):
    """The network run over the rows with these weights."""

    weights: np.ndarray
    layers: list[np.ndarray]  # the same weights, as `Network.layers` has them
    signals: list[np.ndarray]  # what enters each layer, (units + 1, rows); the last unit is the bias's 1
    errors: np.ndarray  # output minus target
    squared_error: float

    def cost(self, decay: float | np.ndarray) -> float:
        return self.squared_error + float((decay * self.weights) @ self.weights)


class Network:
    """An architecture bound to scaled rows. Arrays hold a row of data in each column, so inner loops are long.

    It works in the precision of `X`.
    """

    def __init__(self, hidden: Sequence[int], activation: Activation, X: np.ndarray, y: np.ndarray) -> None:
        self.activation = activation
        self.inputs = np.vstack([X.T, np.ones(len(X), X.dtype)])
        self.target = y.astype(X.dtype)
        self.shapes = [(units, entering + 1) for entering, units in pairwise([X.shape[1], *hidden, 1])]
        self.spans = list(pairwise(np.cumsum([0, *(units * entering for units, entering in self.shapes)]).tolist()))
        self.size = self.spans[-1][1]

    def layers(self, weights: np.ndarray) -> list[np.ndarray]:
        """Views of `weights`, each (units, entering + 1) with the biases last."""
        return [weights[start:end].reshape(shape) for (start, end), shape in zip(self.spans, self.shapes, strict=True)]

    def sources(self) -> np.ndarray:
        """A number for each weight, shared by those from one input, by the first biases, and by each later layer."""
        (units, entering), *later = self.shapes
        layers = [np.full(shape[0] * shape[1], entering + depth) for depth, shape in enumerate(later)]
        return np.concatenate([np.tile(np.arange(entering), units), *layers])

    def initial_weights(self, rng: np.random.Generator, bent: bool = False) -> np.ndarray:
        """Each unit starts nearly linear, unless `bent`. The output layer starts at 0, which predicts the mean."""
        size = 0.8 if bent else 0.4
        size *= 1 if self.activation == "tanh" else 4  # the logistic function is a quarter as steep
        hidden = [rng.normal(0, size * entering**-0.5, units * entering) for units, entering in self.shapes[:-1]]
        return np.concatenate([*hidden, np.zeros(self.shapes[-1][1])])

    def run(self, weights: np.ndarray) -> Pass:
        *hidden, last = layers = self.layers(weights.astype(self.target.dtype, copy=False))
        signals = [self.inputs]
        for layer in hidden:
            signal = np.ones((len(layer) + 1, len(self.target)), layer.dtype)
            signal[:-1] = activate(self.activation, layer @ signals[-1])
            signals.append(signal)
        errors = last[0] @ signals[-1] - self.target
        return Pass(weights, layers, signals, errors, float(errors @ errors))

    def jacobian(self, at: Pass) -> np.ndarray:
        """The derivative of each row's output by each weight, (weights, rows)."""
        jacobian = np.empty((self.size, len(self.target)), self.target.dtype)
        for (start, end), shape, delta, signal in zip(
            self.spans, self.shapes, self._deltas(at), at.signals, strict=True
        ):
            np.multiply(delta[:, None], signal, out=jacobian[start:end].reshape(*shape, -1))
        return jacobian

    def gradient(self, at: Pass) -> np.ndarray:
        """The derivative of half the squared error by each weight."""
        pairs = zip(self._deltas(at), at.signals, strict=True)
        return np.concatenate([((delta * at.errors) @ signal.T).ravel() for delta, signal in pairs])

    def _deltas(self, at: Pass) -> list[np.ndarray]:
        """For each layer, the derivative of the output by its units' weighted sums."""
        deltas = [self.inputs[-1:]]
        for layer, signal in zip(at.layers[:0:-1], at.signals[:0:-1], strict=True):
            level = signal[:-1]
            slope = 1 - level * level if self.activation == "tanh" else level * (1 - level)
            deltas.append(slope * np.dot(layer[:, :-1].T, deltas[-1]))
        return deltas[::-1]
