"""Errors on held-out mixes, in closed form, for models that are linear in the results."""

from collections.abc import Callable

import numpy as np


def leave_mix_out_errors(
    weights: np.ndarray, groups: np.ndarray, inverse_blocks: Callable[[np.ndarray], np.ndarray]
) -> np.ndarray:
    """Each row's error had its whole mix been left out: C[mix, mix]⁻¹ weights[mix], where weights = C y.

    `inverse_blocks` gives C[mix, mix] for each row of a matrix that lists the rows of mixes of one size.
    """
    order = np.argsort(groups, kind="stable")
    _, starts, sizes = np.unique(groups[order], return_index=True, return_counts=True)
    errors = np.empty(len(weights))
    for size in np.unique(sizes):
        mixes = order[starts[sizes == size, None] + np.arange(size)]
        errors[mixes] = np.linalg.solve(inverse_blocks(mixes), weights[mixes][:, :, None])[:, :, 0]
    return errors
