"""Features that a materials engineer would work out."""

from collections.abc import Sequence

import numpy as np

from pavelab.fitting.predictor import Feature
from pavelab.fitting.variables import Variable


def engineered(inputs: Sequence[Variable], X: np.ndarray) -> tuple[list[Feature], set[int]]:
    return [], set()
