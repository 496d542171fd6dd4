"""How far predictions are from measurements."""

import numpy as np


def rmse(measured: np.ndarray, predicted: np.ndarray) -> float:
    return float(np.sqrt(np.mean((measured - predicted) ** 2)))


def mae(measured: np.ndarray, predicted: np.ndarray) -> float:
    return float(np.mean(np.abs(measured - predicted)))


def r2(measured: np.ndarray, predicted: np.ndarray) -> float:
    """1 - SSE/SST, the Nash-Sutcliffe efficiency. Below zero, the mean would have done better."""
    variance = float(np.var(measured))
    return 1 - rmse(measured, predicted) ** 2 / variance if variance else float("nan")


def headline_scores(measured: np.ndarray, predicted: np.ndarray) -> dict[str, float]:
    return {"rmse": rmse(measured, predicted), "mae": mae(measured, predicted), "r2": r2(measured, predicted)}


def clearly_better(measured: np.ndarray, predicted: np.ndarray, baseline: np.ndarray, groups: np.ndarray) -> bool:
    """Whether the predictions beat the baseline's by more than luck: a one-sided t test at 5 % over the mixes."""
    from scipy.special import stdtrit

    gains = (measured - baseline) ** 2 - (measured - predicted) ** 2
    by_mix = np.bincount(np.unique(groups, return_inverse=True)[1], gains)
    error = by_mix.std(ddof=1) / np.sqrt(len(by_mix))
    # The held-out mean is slightly worse than the true one, so beating it is not enough by itself.
    return bool(by_mix.mean() > stdtrit(len(by_mix) - 1, 0.95) * error) and r2(measured, predicted) > 0.02
