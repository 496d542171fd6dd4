"""Whether models tested on the same splits really differ."""

import math
from collections.abc import Mapping
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy import stats


class Difference(NamedTuple):
    """A mean difference, its 95 % confidence interval, and the two-sided p of there being none."""

    mean: float
    lower: float
    upper: float
    p: float


def corrected_t_test(differences: np.ndarray, test_to_training: float) -> Difference:
    """Nadeau and Bengio's (2003) resampled t test, given the ratio of test rows to training rows.

    Splits of one table share most of their rows, so a plain test finds any difference significant in the end.
    """
    runs, mean = len(differences), float(differences.mean())
    if runs < 2 or not math.isfinite(mean):
        return Difference(mean, math.nan, math.nan, math.nan)
    error = math.sqrt((1 / runs + test_to_training) * differences.var(ddof=1))
    if error == 0:
        return Difference(mean, mean, mean, float(mean == 0))
    half_width = float(stats.t.ppf(0.975, runs - 1)) * error
    return Difference(mean, mean - half_width, mean + half_width, float(2 * stats.t.sf(abs(mean) / error, runs - 1)))


def holm(p_values: np.ndarray) -> np.ndarray:
    """Holm's adjustment for making several tests at once."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)


def mean_ranks(errors: Mapping[str, np.ndarray]) -> dict[str, float]:
    """Each model's rank within a run, averaged over the runs. The least error has rank 1."""
    return dict(zip(errors, stats.rankdata(list(errors.values()), axis=0).mean(axis=1).tolist(), strict=True))


def friedman(errors: Mapping[str, np.ndarray]) -> tuple[float, float] | None:
    """χ² and p of Friedman's test, which takes three models and two runs, and some difference among them."""
    table = np.array(list(errors.values()))
    if len(table) < 3 or table.shape[1] < 2 or np.all(table == table[0]):
        return None
    result = stats.friedmanchisquare(*table)
    return float(result.statistic), float(result.pvalue)


class PairTest(NamedTuple):
    """`difference` is the first model's error less the second's. Both p values have Holm's adjustment."""

    first: str
    second: str
    first_wins: float
    difference: Difference
    wilcoxon_p: float
    corrected_p: float


def pair_tests(errors: Mapping[str, np.ndarray], test_to_training: float) -> list[PairTest]:
    """Every pair of models, in the order given."""
    pairs = list(combinations(errors, 2))
    with np.errstate(invalid="ignore"):  # both may have failed, with an infinite error
        gaps = [np.where(errors[a] == errors[b], 0, errors[a] - errors[b]) for a, b in pairs]
        corrected = [corrected_t_test(gap, test_to_training) for gap in gaps]
    wilcoxon = holm(np.array([stats.wilcoxon(gap).pvalue if gap.any() else 1.0 for gap in gaps]))
    adjusted = holm(np.array([difference.p for difference in corrected]))
    return [
        PairTest(first, second, float(np.mean(gaps[i] < 0)), corrected[i], float(wilcoxon[i]), float(adjusted[i]))
        for i, (first, second) in enumerate(pairs)
    ]


def running_mean(values: np.ndarray) -> np.ndarray:
    """The SMA paper's convergence indicator, Eq. 4."""
    return np.cumsum(values) / np.arange(1, len(values) + 1)
