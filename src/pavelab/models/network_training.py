"""Levenberg-Marquardt and gradient descent on a network, each yielding its state at the start and after every epoch.

Both lower squared error + decay * |weights|^2. They re-estimate the decay from the `Evidence` as they go (MacKay,
1992; Foresee and Hagan, 1997); given none, the decay is 0.
"""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from pavelab.models.backpropagation import Network, Pass
from pavelab.models.gram import Gram

FIRST_DECAY, LEAST_DECAY, LARGEST_DECAY = 0.1, 1e-8, 1e4
#: The evidence means little until the weights have settled: it would shrink a young network to the mean. So the decay
#: waits this many epochs, and then moves by at most this factor at a time.
SETTLING_EPOCHS, DECAY_STEP = 15, 1.5
FIRST_DAMPING, LEAST_DAMPING, LARGEST_DAMPING = 200.0, 1e-10, 1e10
#: An epoch that lowers the cost by less than this share, while the decay is at rest, ends the training.
TOLERANCE = 1e-5
#: Gradient descent has no other use for the Jacobian, so it renews the decay only this often.
EPOCHS_PER_DECAY = 50


class Evidence(NamedTuple):
    """Bayesian regularisation."""

    #: The factor on the noise variance, for rows that are not independent.
    dependence: float

    def decay(self, curvature: Gram, at: Pass, former: float) -> float:
        """The variance of the noise over that of the weights."""
        effective = curvature.effective_unknowns(former)
        noise = self.dependence * at.squared_error / max(len(at.errors) - effective, 1.0)
        wanted = noise * effective / max(float(at.weights @ at.weights), 1e-12)
        return min(max(wanted, former / DECAY_STEP, LEAST_DECAY), former * DECAY_STEP, LARGEST_DECAY)


def levenberg_marquardt(network: Network, weights: np.ndarray, evidence: Evidence | None) -> Iterator[Pass]:
    """Damped Gauss-Newton steps, with Nielsen's rule for the damping. It ends when no step helps."""
    at = network.run(weights)
    yield at
    decay, damping = FIRST_DECAY if evidence else 0.0, FIRST_DAMPING
    for epoch in count():
        jacobian = network.jacobian(at)
        curvature, former_decay = Gram(jacobian), decay
        if evidence and epoch >= SETTLING_EPOCHS:
            decay = evidence.decay(curvature, at, decay)
        gradient = jacobian @ at.errors + decay * at.weights
        cost, growth = at.cost(decay), 2.0
        while True:
            step = curvature.solve(decay + damping, gradient)
            trial = network.run(at.weights - step)
            gain = cost - trial.cost(decay)
            if gain > 0:
                break
            damping, growth = damping * growth, growth * 2
            if damping > LARGEST_DAMPING:
                return
        promised = max(float(step @ (gradient + damping * step)), gain)
        damping = max(damping * max(1 / 3, 1 - (2 * gain / promised - 1) ** 3), LEAST_DAMPING)
        at = trial
        yield at
        if epoch > SETTLING_EPOCHS and gain < TOLERANCE * cost and abs(decay - former_decay) <= 0.01 * decay:
            return


def gradient_descent(
    network: Network, weights: np.ndarray, evidence: Evidence | None, learning_rate: float, momentum: float
) -> Iterator[Pass]:
    """Full-batch steps with momentum. A step that raises the cost is taken back, so no rate makes it diverge."""
    at = network.run(weights)
    yield at
    decay, velocity = FIRST_DECAY if evidence else 0.0, np.zeros_like(weights)
    while True:
        for _ in range(EPOCHS_PER_DECAY):
            gradient = (network.gradient(at) + decay * at.weights) / len(at.errors)
            velocity = momentum * velocity - learning_rate * gradient
            trial = network.run(at.weights + velocity)
            if trial.cost(decay) < at.cost(decay):
                at, learning_rate = trial, learning_rate * 1.05
            else:
                velocity, learning_rate = np.zeros_like(weights), learning_rate * 0.5
            yield at
        if evidence:
            decay = evidence.decay(Gram(network.jacobian(at)), at, decay)
