"""Prediction intervals, calibrated on the errors made on held-out mixes.

This is conformal prediction with the mix as the unit: each mix has the same weight however many rows it has, and the
next mix counts as one more whose error could be anything (Lee, Barber and Willett, "Distribution-free inference with
hierarchical data").
"""

import math

import numpy as np

from pavelab.errors import PavelabError
from pavelab.forms.base import Floats, Record

_POWERS = (0.25, 0.5, 0.75, 1.0)
_EVIDENCE_FOR_A_POWER = 2.0


def mixes_needed(level: float) -> int:
    """The fewest mixes that can vouch for an interval: 9 for 90 %, 19 for 95 %."""
    if not 0 < level < 1:
        raise PavelabError(f"The level must lie between 0 and 1, such as 0.9 for 90 %, not {level:g}.")
    return math.ceil(level / (1 - level) - 1e-9)


class Calibration(Record):
    """The half-width at a prediction p is factor(level) × max(p, smallest)^power.

    `errors` holds (measured - predicted) / scale for each held-out row, and `weights` their shares, which sum to 1.
    """

    errors: Floats
    weights: Floats
    mixes: int
    power: float
    smallest: float

    def scale(self, predicted: np.ndarray) -> np.ndarray:
        return np.maximum(predicted, self.smallest) ** self.power

    def factor(self, level: float) -> float:
        """NaN where there are too few mixes for that level."""
        if self.mixes < mixes_needed(level):
            return math.nan
        order = np.argsort(np.abs(self.errors))
        reached = np.searchsorted(np.cumsum(self.weights[order]), level * (self.mixes + 1) / self.mixes - 1e-9)
        return float(abs(self.errors[order[min(int(reached), len(order) - 1)]]))

    def half_width(self, predicted: np.ndarray, level: float = 0.9) -> np.ndarray:
        return self.factor(level) * self.scale(predicted)


def calibrate(measured: np.ndarray, held_out: np.ndarray, groups: np.ndarray) -> Calibration:
    """From each row's prediction by a model that had not seen its mix."""
    _, mix, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    weights = 1 / (len(sizes) * sizes[mix])
    errors = measured - held_out
    smallest = float(np.quantile(held_out, 0.05))
    power = 0.0
    if smallest > 0 and measured.min() >= 0 and errors.any():
        levels = np.maximum(held_out, smallest)

        def log_likelihood(power: float) -> float:  # of Laplace errors, which one wild result does not sway
            spread = weights @ (np.abs(errors) / levels**power)
            return -len(sizes) * float(np.log(spread) + power * weights @ np.log(levels))

        best = max(_POWERS, key=log_likelihood)
        power = best if log_likelihood(best) > log_likelihood(0) + _EVIDENCE_FOR_A_POWER else 0.0
        errors = errors / levels**power
    return Calibration(errors=errors, weights=weights, mixes=len(sizes), power=power, smallest=smallest)
