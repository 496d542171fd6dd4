"""The scale that a result lives on: whether it is never negative, and whether it spans decades."""

import numpy as np

# A reading under a twentieth of the usual size below zero is a zero error, and no sign of a signed quantity.
_SLIGHTLY = 0.05
_FEW = 0.05
_DECADES = 2.0  # between the 5th and the 95th percentile


def is_positive(values: np.ndarray) -> bool:
    """Whether no value is below zero, but for a few that are so only slightly."""
    below = values < 0
    if not below.any():
        return True
    slight = -values.min() <= _SLIGHTLY * np.abs(values).mean()
    return bool(slight and below.sum() <= max(1, _FEW * len(values)))


def log_floor(values: np.ndarray) -> float | None:
    """For results that span decades, the value that zero counts as: half the least above it. Otherwise None."""
    positive = values[values > 0]
    if not is_positive(values) or len(values) - len(positive) > max(1, _FEW * len(values)):
        return None
    if not len(positive) or positive.max() < 10**_DECADES * positive.min():
        return None
    low, high = np.quantile(np.log10(positive), [0.05, 0.95])
    return float(positive.min()) / 2 if high - low >= _DECADES else None


def judged(values: np.ndarray, floor: float | None) -> np.ndarray:
    """Values on the scale that they are judged on: their natural logarithms if there is a `log_floor`."""
    return values if floor is None else np.log(np.maximum(values, floor))
