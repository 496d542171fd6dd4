"""Stockpile shares that put a blend inside a grading band. Shares and passing are in %."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import Bounds, LinearConstraint, milp

from pavelab.errors import PavelabError

Array = NDArray[np.float64]

_CLOSE_ENOUGH = 1e-5  # in squared percentage points
_MOST_ROUNDS = 60
_INFEASIBLE = 2


@dataclass(frozen=True)
class BlendProblem:
    """`passing` has a row for each stockpile and a column for each sieve.

    `low` and `high` are the band, NaN on a sieve that it leaves free. `least` and `most` bound each stockpile's share.
    A stockpile gets either nothing or at least `smallest_share`. With `whole`, each free share is a whole number.
    """

    passing: Array
    low: Array
    high: Array
    least: Array
    most: Array
    smallest_share: float = 0.0
    whole: bool = False

    def on_sieves(self, sieves: list[int]) -> "BlendProblem":
        """The same problem with the band kept on these sieves only."""
        kept = np.isin(np.arange(len(self.low)), sieves)
        return replace(self, low=np.where(kept, self.low, np.nan), high=np.where(kept, self.high, np.nan))


def cheapest_blend(problem: BlendProblem, costs: Array) -> Array | None:
    """The shares of least cost inside the band, or None if no blend fits."""
    solution = _solve(problem, np.asarray(costs, dtype=float) / (np.abs(costs).max() or 1), [])
    return None if solution is None else _shares(problem, solution)


def nearest_blend(problem: BlendProblem, target: Array) -> Array | None:
    """The shares inside the band with the least sum of squares from a target (NaN: any), or None if no blend fits."""
    return _least_squares(problem, target, target)


def nearest_miss(problem: BlendProblem) -> Array:
    """The shares that stray least outside the band, by the sum of squares."""
    shares = _least_squares(problem.on_sieves([]), problem.low, problem.high)
    if shares is None:
        raise PavelabError("No shares add up to 100 % within the locks, caps and smallest share given. Loosen one.")
    return shares


def sieves_to_blame(problem: BlendProblem) -> tuple[list[int], bool]:
    """Why no blend fits: the sieves' positions, and whether each one is out of reach by itself.

    If none is, they are a set that cannot be met together, but can once any one of them is let go.
    """

    def fits(sieves: list[int]) -> bool:
        return cheapest_blend(problem.on_sieves(sieves), np.zeros(len(problem.passing))) is not None

    conflict = np.flatnonzero(np.isfinite(problem.low)).tolist()
    if alone := [sieve for sieve in conflict if not fits([sieve])]:
        return alone, True
    for sieve in list(conflict):
        if not fits(others := [other for other in conflict if other != sieve]):
            conflict = others
    return conflict, False


def _least_squares(problem: BlendProblem, low: Array, high: Array) -> Array | None:
    """Minimise the squared distance from [low, high].

    The solver that handles whole numbers is linear. So each sieve's square is a variable held above the parabola's
    tangents, and tangents are added at the last solution until they describe it exactly (Kelley's cutting planes).
    """
    aimed = np.isfinite(low)
    passing, low, high = problem.passing[:, aimed].T / 100, low[aimed], high[aimed]
    sieves, stockpiles = passing.shape

    def tangents(miss: Array) -> LinearConstraint:
        edge = np.where(miss > 0, high, low)
        return LinearConstraint(np.hstack([-2 * miss[:, None] * passing, np.eye(sieves)]), -miss * (miss + 2 * edge))

    cuts = [tangents(np.full(sieves, sign * miss)) for sign in (-1, 1) for miss in (0.5, 1, 2, 3, 5, 8, 13, 21)]
    objective = np.concatenate([np.zeros(stockpiles), np.ones(sieves)])
    shares = None
    for _ in range(_MOST_ROUNDS):
        solution = _solve(problem, objective, cuts)
        if solution is None:
            break
        shares = _shares(problem, solution)
        blend = passing @ solution[:stockpiles]
        miss = blend - np.clip(blend, low, high)
        if miss @ miss - solution[stockpiles : stockpiles + sieves].sum() <= _CLOSE_ENOUGH * (1 + miss @ miss):
            break
        cuts.append(tangents(miss))
    return shares


def _solve(problem: BlendProblem, objective: Array, cuts: list[LinearConstraint]) -> Array | None:
    """The variables are the shares, then any others that the objective has."""
    stockpiles = len(problem.passing)
    others = len(objective) - stockpiles
    banded = np.isfinite(problem.low)
    rows = np.vstack([np.ones(stockpiles), problem.passing[:, banded].T / 100])
    band = LinearConstraint(
        np.pad(rows, ((0, 0), (0, others))), np.r_[100, problem.low[banded]], np.r_[100, problem.high[banded]]
    )
    free = problem.least < problem.most
    whole = free & problem.whole
    least = np.where(free, np.maximum(problem.least, problem.smallest_share), problem.least)
    least, most = np.where(whole, np.ceil(least), least), np.where(whole, np.floor(problem.most), problem.most)
    may_be_left_out = free & (problem.least == 0) & (problem.smallest_share > 0)
    left_out = may_be_left_out & (least > most)
    result = milp(
        objective,
        constraints=[band, *cuts],
        integrality=np.pad(whole + 2 * (may_be_left_out & ~left_out), (0, others)),
        bounds=Bounds(
            np.pad(np.where(left_out, 0, least), (0, others)),
            np.pad(np.where(left_out, 0, most), (0, others), constant_values=np.inf),
        ),
        options={"presolve": False, "mip_rel_gap": 1e-7},
    )
    if result.status == _INFEASIBLE:
        return None
    if not result.success:
        raise PavelabError(
            f"The search for a blend failed: {result.message} Check the gradings and the shares' bounds."
        )
    return result.x


def _shares(problem: BlendProblem, solution: Array) -> Array:
    shares = solution[: len(problem.passing)]
    return np.where((problem.least < problem.most) & problem.whole, shares.round(), shares.round(9)) + 0.0
