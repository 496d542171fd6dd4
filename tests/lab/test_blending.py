"""The solver against trying every blend in whole percents, and against SciPy's."""

import numpy as np
import pytest
from scipy.optimize import Bounds, LinearConstraint, milp

from pavelab.lab.blending import BlendProblem, cheapest_blend, nearest_blend, sieves_to_blame

EVERY_BLEND = np.array([(a, b, 100 - a - b) for a in range(101) for b in range(101 - a)], dtype=float)


@pytest.mark.parametrize("seed", range(20))
def test_no_other_blend_is_nearer_or_cheaper(seed):
    random = np.random.default_rng(seed)
    passing = -np.sort(-random.uniform(0, 100, (3, 6)))
    target = random.dirichlet(np.ones(3)) @ passing + random.normal(0, 3, 6)
    most, smallest, costs = (
        np.array([100, 100, random.integers(5, 100)]),
        random.choice([0, 10]),
        random.uniform(1, 9, 3),
    )
    problem = BlendProblem(passing, target - 6, target + 6, np.zeros(3), most, smallest, whole=True)

    misses = EVERY_BLEND @ passing / 100 - target
    allowed = ((most >= EVERY_BLEND) & ((EVERY_BLEND == 0) | (smallest <= EVERY_BLEND))).all(axis=1)
    fitting = allowed & (abs(misses) <= 6).all(axis=1)
    nearest, cheapest = nearest_blend(problem, target), cheapest_blend(problem, costs)
    if fitting.any():
        assert nearest.tolist() in EVERY_BLEND[fitting].tolist()
        least = (misses[fitting] ** 2).sum(axis=1).min()
        assert np.sum((nearest @ passing / 100 - target) ** 2) <= least + 0.01  # the search calls this a tie
        assert cheapest @ costs == pytest.approx((EVERY_BLEND[fitting] @ costs).min())
    else:
        assert nearest is cheapest is None
        blamed, _ = sieves_to_blame(problem)
        assert not (allowed & (abs(misses[:, blamed]) <= 6).all(axis=1)).any()


@pytest.mark.parametrize("seed", range(20))
def test_many_stockpiles_cost_what_scipy_finds(seed):
    random = np.random.default_rng(seed)
    count, whole = 4 + seed % 4, seed % 3 > 0
    passing = 100 / (1 + np.exp((np.linspace(0, 1, 9) - random.uniform(0, 1.1, (count, 1))) * 10))
    passing[-1] = passing[0]
    middle, costs = random.dirichlet(np.ones(count)) @ passing + random.normal(0, 3, 9), random.uniform(1, 30, count)
    problem = BlendProblem(passing, middle - 5, middle + 5, np.zeros(count), np.full(count, 100), 5, whole)
    constraints = [
        LinearConstraint(np.ones(count), 100, 100),
        LinearConstraint(passing.T / 100, middle - 5, middle + 5),
    ]
    peer = milp(
        costs, constraints=constraints, integrality=2 + whole, bounds=Bounds(5, 100), options={"mip_rel_gap": 0}
    )
    shares = cheapest_blend(problem, costs)
    assert (None if shares is None else shares @ costs) == pytest.approx(peer.fun, abs=0.01)
