"""Levenberg-Marquardt and gradient descent on a network, each yielding its state at the start and after every epoch.

Both lower squared error + the sum of decay * weight^2. They re-estimate the decays from the `Evidence` as they go
(MacKay, 1992; Foresee and Hagan, 1997); given none, the decay is 0.
"""

from collections.abc import Iterator
from itertools import count

import numpy as np

from pavelab.models.backpropagation import Network, Pass
from pavelab.models.gram import Gram

FIRST_DECAY, LEAST_DECAY, LARGEST_DECAY = 0.1, 1e-8, 1e4
#: The evidence means little until the weights have settled: it would shrink a young network to the mean. So the decays
#: wait this many epochs, are reviewed this often, and move by at most this factor at a time.
SETTLING_EPOCHS, EPOCHS_PER_REVIEW, DECAY_STEP = 5, 3, 3.0
#: Each input counts as having this many more weights of the usual size, so that none is shut off on slight evidence.
POOLED_WEIGHTS = 0.3
#: The decays take this many epochs to find their level. After that, epochs that each lower the cost by less than the
#: noise variance only fit the noise, and end the training.
LEVELLING_EPOCHS = 32
#: Rough training ends sooner, from this epoch, when epochs gain less than this share of the cost. But a network that
#: still leaves this share of the variance may be on a plateau, and goes on.
SOONEST_END, LEAST_GAIN, UNEXPLAINED = 14, 0.02, 0.25
#: A decay keeps the first steps short, so with one the damping starts lower.
FIRST_DAMPING, FIRST_DAMPING_WITH_DECAY = 200.0, 50.0
LEAST_DAMPING, LARGEST_DAMPING = 1e-10, 1e10
#: A young network's first epochs are slow. After them, with no decay, a gain below this share ends the training.
FEWEST_EPOCHS, TOLERANCE = 15, 1e-5
#: Gradient descent has no other use for the Jacobian, so it renews the decays only this often.
EPOCHS_PER_DECAY = 50


class Evidence:
    """Bayesian regularisation with a decay for each input (automatic relevance determination).

    An input that acts sharply, as age does, can then have large weights while the others stay smooth. `sources` says
    which weights share a decay, and `dependence` is the factor on the noise variance for rows that are not independent.
    """

    def __init__(self, sources: np.ndarray, dependence: float) -> None:
        self.sources, self.dependence = sources, dependence
        self.decay, self.noise = np.full(len(sources), FIRST_DECAY), 0.0

    def review(self, curvature: Gram, at: Pass) -> None:
        """Move each decay towards the variance of the noise over that of its weights."""
        effective = np.bincount(self.sources, curvature.determined(self.decay)) + 1e-12
        squares = np.bincount(self.sources, at.weights**2) + 1e-12
        self.noise = self.dependence * at.squared_error / max(len(at.errors) - effective.sum(), 1.0)
        variances = (squares + POOLED_WEIGHTS * squares.sum() / effective.sum()) / (effective + POOLED_WEIGHTS)
        wanted = self.noise / variances[self.sources]
        self.decay = wanted.clip(self.decay / DECAY_STEP, self.decay * DECAY_STEP).clip(LEAST_DECAY, LARGEST_DECAY)


def levenberg_marquardt(
    network: Network, weights: np.ndarray, evidence: Evidence | None, rough: bool = False
) -> Iterator[Pass]:
    """Damped Gauss-Newton steps, with Nielsen's rule for the damping. It ends when the steps no longer help."""
    at = network.run(weights)
    yield at
    damping, gains = FIRST_DAMPING_WITH_DECAY if evidence else FIRST_DAMPING, []
    for epoch in count():
        jacobian = network.jacobian(at)
        curvature = Gram(jacobian)
        if evidence and epoch >= SETTLING_EPOCHS and (epoch - SETTLING_EPOCHS) % EPOCHS_PER_REVIEW == 0:
            evidence.review(curvature, at)
        decay = evidence.decay if evidence else 0.0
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
        gains.append(gain)
        lately = sum(gains[-EPOCHS_PER_REVIEW:]) / EPOCHS_PER_REVIEW
        fits_well = at.squared_error < UNEXPLAINED * len(at.errors)
        if rough and epoch >= SOONEST_END and fits_well and lately < LEAST_GAIN * cost:
            return
        if evidence and epoch > LEVELLING_EPOCHS and lately < evidence.noise:
            return
        if not evidence and epoch > FEWEST_EPOCHS and gain < TOLERANCE * cost:
            return


def gradient_descent(
    network: Network, weights: np.ndarray, evidence: Evidence | None, learning_rate: float, momentum: float
) -> Iterator[Pass]:
    """Full-batch steps with momentum. A step that raises the cost is taken back, so no rate makes it diverge."""
    at = network.run(weights)
    yield at
    velocity = np.zeros_like(weights)
    while True:
        decay = evidence.decay if evidence else 0.0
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
            evidence.review(Gram(network.jacobian(at)), at)
