"""Learners that train on standardised data, and give their results back in the user's units."""

import numpy as np

from pavelab.models.base import centre_and_spread


class Standardised:
    """`X` and `y` with mean 0 and spread 1. `X` holds only the `columns` that vary: the others teach nothing."""

    def __init__(self, X: np.ndarray, y: np.ndarray) -> None:
        centre, spread = centre_and_spread(X)
        self.inputs = X.shape[1]
        self.columns = np.flatnonzero(spread == X.std(axis=0))  # a constant column was given a stand-in spread
        self.centre, self.spread = centre[self.columns], spread[self.columns]
        self.y_centre, self.y_spread = map(float, centre_and_spread(y))
        self.X = (X[:, self.columns] - self.centre) / self.spread
        self.y = (y - self.y_centre) / self.y_spread

    def on_raw_inputs(self, slopes: np.ndarray, intercepts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Linear functions of `X`, one a row of `slopes`, rewritten for all the inputs as they were given."""
        raw = np.zeros((len(slopes), self.inputs))
        raw[:, self.columns] = slopes / self.spread
        return raw, intercepts - raw[:, self.columns] @ self.centre

    def to_raw_target(self, slopes: np.ndarray, intercepts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Linear functions that give `y`, rewritten to give the target as it was given."""
        return slopes * self.y_spread, intercepts * self.y_spread + self.y_centre


def row_dependence(groups: np.ndarray) -> float:
    """How many rows carry one independent observation: between 1 and a whole mix, so the geometric mean of those."""
    return float(np.sqrt(len(groups) / len(np.unique(groups))))
