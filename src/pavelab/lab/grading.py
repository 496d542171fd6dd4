"""Sieve analysis. Sieves are in mm and run from the coarsest to the finest; passing is in %."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pavelab.lab.values import Values

FULLER_EXPONENT = 0.45


def percent_passing(retained: ArrayLike, pan: float) -> NDArray[np.float64]:
    """Percent passing from the mass on each sieve and in the pan, which includes any mass washed out.

    >>> percent_passing([0, 250, 500], pan=250).tolist()
    [100.0, 75.0, 25.0]
    """
    coarser = np.cumsum(np.asarray(retained, dtype=float))
    return 100 * (1 - coarser / (coarser[-1] + pan))


def combined_passing(shares: ArrayLike, passing: ArrayLike) -> NDArray[np.float64]:
    """A blend's grading, from its stockpiles' shares (in any one unit) and gradings (one row each)."""
    return np.average(np.asarray(passing, dtype=float), axis=0, weights=np.asarray(shares, dtype=float))


def nominal_and_maximum_size(sieves: ArrayLike, passing: ArrayLike) -> tuple[float | None, float | None]:
    """The nominal maximum size, one sieve above the first to retain over 10 %, and the maximum size, one above that.

    A size is None where the sieves do not reach it.
    """
    sizes = np.asarray(sieves, dtype=float)
    first = int(np.count_nonzero(np.asarray(passing) >= 90 - 1e-9))
    nominal, maximum = (float(sizes[at]) if at >= 0 and first < len(sizes) else None for at in (first - 1, first - 2))
    return nominal, maximum


def maximum_density_line(sieve: Values, maximum_size: float) -> Values:
    """Percent passing a sieve in the densest grading of that maximum size. A mix that hugs it is short of VMA."""
    return 100 * (sieve / maximum_size) ** FULLER_EXPONENT


def find_sieve(sieve: float, sieves: Sequence[float]) -> int | None:
    """The position of a sieve among others, taking its inch and metric sizes (12.7 and 12.5 mm) as one."""
    return next((at for at, size in enumerate(sieves) if math.isclose(size, sieve, rel_tol=0.025)), None)
