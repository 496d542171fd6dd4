"""A measured property against one variable, read only between the points that were tested."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.polynomial import Polynomial
from numpy.typing import ArrayLike, NDArray

from pavelab.errors import PavelabError

_STEPS = 4000


class CurveShape(StrEnum):
    """A least-squares parabola, or straight lines from point to point."""

    QUADRATIC = "quadratic"
    PIECEWISE = "piecewise"


@dataclass(frozen=True)
class Curve:
    """A curve through the points (x, y), with x rising. It has no value outside them."""

    x: NDArray[np.float64]
    y: NDArray[np.float64]
    parabola: Polynomial | None

    def __call__(self, x: ArrayLike) -> NDArray[np.float64]:
        at = np.asarray(x, dtype=float)
        values = np.interp(at, self.x, self.y) if self.parabola is None else self.parabola(at)
        return np.where((at >= self.x[0]) & (at <= self.x[-1]), values, np.nan)

    def grid(self) -> NDArray[np.float64]:
        """The tested range in steps far finer than a lab can batch."""
        return np.union1d(np.linspace(self.x[0], self.x[-1], _STEPS + 1), self.x)

    def peak(self) -> float | None:
        """Where the curve is highest, or None unless both it and the points fall away on either side."""
        if self.y.max() <= max(self.y[0], self.y[-1]):
            return None
        grid = self.grid()
        top = int(np.argmax(self(grid)))
        return float(grid[top]) if 0 < top < len(grid) - 1 else None

    def crossing(self, target: float, *, rising: bool) -> float | None:
        """Where the curve first rises (or falls) to the target, or None unless the points reach it too."""
        if not self.y.min() <= target <= self.y.max():
            return None
        grid = self.grid()
        beyond = (self(grid) - target) * (1 if rising else -1)
        steps = np.flatnonzero((beyond[:-1] <= 0) & (beyond[1:] >= 0) & (beyond[:-1] < beyond[1:]))
        if not steps.size:
            return None
        step = slice(steps[0], steps[0] + 2)
        return float(np.interp(0, beyond[step], grid[step]))


def fit_curve(x: ArrayLike, y: ArrayLike, shape: CurveShape = CurveShape.QUADRATIC) -> Curve:
    """A curve through the mean y at each x. Missing values are left out; under three points, a parabola is a line."""
    x, y = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
    known = np.isfinite(x) & np.isfinite(y)
    if not known.any():
        raise PavelabError("A curve needs at least one measured point.")
    levels, level_of = np.unique(x[known], return_inverse=True)
    means = np.bincount(level_of, y[known]) / np.bincount(level_of)
    curved = shape == CurveShape.QUADRATIC and len(levels) >= 3
    return Curve(levels, means, Polynomial.fit(levels, means, 2) if curved else None)


def stretches(x: NDArray[np.float64], holds: NDArray[np.bool_]) -> list[tuple[float, float]]:
    """The first and last x of each unbroken run in which `holds` is true."""
    edges = np.flatnonzero(np.diff(np.concatenate(([False], holds, [False]))))
    return [(float(x[start]), float(x[stop - 1])) for start, stop in edges.reshape(-1, 2)]
