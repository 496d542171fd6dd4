"""Splits that keep each mix whole. Every split in the package comes from here."""

import numpy as np

Split = tuple[np.ndarray, np.ndarray]


def folds_by_mix(groups: np.ndarray, folds: int, rng: np.random.Generator) -> list[Split]:
    """(training rows, held-out rows) for each fold. There are fewer folds if there are fewer mixes."""
    mixes, mix_of_row = np.unique(groups, return_inverse=True)
    folds = min(folds, len(mixes))
    fold_of_row = (rng.permutation(len(mixes)) % folds)[mix_of_row]
    return [(np.flatnonzero(fold_of_row != fold), np.flatnonzero(fold_of_row == fold)) for fold in range(folds)]


def hold_out_mixes(groups: np.ndarray, share: float, rng: np.random.Generator) -> Split:
    """(training rows, held-out rows), holding out that share of the mixes: at least one, and never all."""
    mixes, mix_of_row = np.unique(groups, return_inverse=True)
    count = min(max(1, round(share * len(mixes))), len(mixes) - 1)
    held_out = (rng.permutation(len(mixes)) < count)[mix_of_row]
    return np.flatnonzero(~held_out), np.flatnonzero(held_out)


def sample_of_mixes(groups: np.ndarray, most_rows: int, rng: np.random.Generator) -> np.ndarray:
    """At most that many rows, taken a whole mix at a time but for the last."""
    if len(groups) <= most_rows:
        return np.arange(len(groups))
    return np.sort(np.argsort(rng.permutation(groups.max() + 1)[groups], kind="stable")[:most_rows])
