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
    """Whether the predictions beat the baseline's by more than luck, over the mixes, one-sided at 5 %.

    One wild prediction blinds the t test, and a handful of mixes the signed-rank test, so either will do.
    """
    from scipy.stats import ttest_1samp, wilcoxon

    # The held-out mean is slightly worse than the true one, so beating it is not enough by itself.
    if not r2(measured, predicted) > 0.02:
        return False
    gains = (measured - baseline) ** 2 - (measured - predicted) ** 2
    by_mix = np.bincount(np.unique(groups, return_inverse=True)[1], gains)
    if by_mix.std() <= 1e-9 * abs(by_mix.mean()):
        return bool(by_mix.mean() > 0)
    return bool(
        ttest_1samp(by_mix, 0, alternative="greater").pvalue < 0.05
        or wilcoxon(by_mix, alternative="greater", method="asymptotic").pvalue < 0.05
    )
