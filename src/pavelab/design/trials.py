"""Choosing the next batch of lab trials."""

from collections.abc import Mapping

import numpy as np
from scipy.spatial import KDTree

from pavelab.design.judge import Judge, Judged
from pavelab.design.ranking import gains
from pavelab.design.readings import Mixes

_MOST_CONSIDERED = 2500
# The worth of the most informative trial, in standard deviations of the goal, even with no gain in sight.
_CURIOSITY = 0.01
_SAME_MIX = 1e-4  # standard deviations


def choose_trials(
    judge: Judge,
    pool: Judged,
    order: np.ndarray,
    count: int,
    rng: np.random.Generator,
    listed: Mapping[str, np.ndarray] | None = None,
    done: np.ndarray | None = None,
) -> np.ndarray:
    """Rows of the pool to test next, the most promising first. None is a tested mix, nor `done`, nor a repeat.

    With goals, a mix is worth its expected improvement on the best tested mix that meets the limits, counting only
    results that pass. Without, it is worth its probability of passing times the uncertainty about it. The errors grow
    with the distance from the tested mixes, and each choice lowers the worth of the mixes near it.
    """
    brief, listed = judge.brief, listed or {}
    twins = _tested_twins(judge, pool.inputs)
    rows = order[(twins[order] < 0) & (True if done is None else ~done[order])]
    if len(rows) > _MOST_CONSIDERED:
        half = _MOST_CONSIDERED // 2
        rows = np.r_[rows[:half], rng.permutation(rows[half:])[:half]]
    if not len(rows):
        return rows
    coded = pool.inputs[rows]
    widening = judge.coverage.widening(coded)
    results = judge.errors.results(pool.predicted[rows], widening, brief.targets)
    possible = Mixes(coded, results, {name: values[rows] for name, values in listed.items()})
    passes = _passes(judge, possible)
    margin = pool.margins[rows].min(axis=1, initial=np.inf)
    # Where nothing may pass, the nearest misses teach most; a recipe that breaks a limit by itself comes last.
    hope = passes.mean(axis=1) + _CURIOSITY / (1 - np.minimum(margin, 0)) ** 2
    information = widening**2 * hope
    drawn = [goal.sign * goal.reading.of(possible) for goal in brief.goals]
    reached = _reached_so_far(judge, twins, listed)
    predicted = gains(pool, brief.goals)[rows]

    chosen: list[int] = []
    novelty = np.ones(len(rows))
    for turn in range(min(count, len(rows))):
        worth = information / (information.max() or 1)
        if brief.goals:
            if turn == 0 or len(drawn) > 1:  # with several goals, each trial weighs them afresh
                weights = rng.dirichlet(np.ones(len(drawn))) if turn else np.ones(len(drawn))
                improvement = _expected_improvement(drawn, predicted, reached, weights, passes)
            worth = _CURIOSITY * worth + improvement
        worth = np.where(novelty > 1e-9, np.nan_to_num(worth) * novelty, -1)
        if worth.max() < 0:
            break
        chosen.append(int(worth.argmax()))
        novelty = np.minimum(novelty, 1 - judge.coverage.closeness(coded, chosen[-1]) ** 2)
    return rows[chosen]


def _passes(judge: Judge, mixes: Mixes) -> np.ndarray:
    passes = np.ones((len(mixes.inputs), 1), dtype=bool)
    for requirement in judge.brief.requirements:
        passes = passes & requirement.limit.holds(requirement.reading.of(mixes))
    return passes


def _tested_twins(judge: Judge, coded: np.ndarray) -> np.ndarray:
    """For each row, the row of the model's data that is the same mix and has the results that matter, or -1."""
    data = judge.model.data
    tested = np.flatnonzero(~np.isnan(data.Y[:, judge.brief.targets]).any(axis=1))
    spread = np.ma.masked_invalid(data.X).std(axis=0).filled(1)
    known, new = (np.nan_to_num(rows / np.where(spread > 0, spread, 1), nan=-1e6) for rows in (data.X[tested], coded))
    return np.r_[tested, -1][KDTree(known).query(new, distance_upper_bound=_SAME_MIX)[1]]


def _reached_so_far(judge: Judge, twins: np.ndarray, listed: Mapping[str, np.ndarray]) -> np.ndarray:
    """The signed goals, as measured, of the tested mixes that have the settings and met the limits."""
    data, brief = judge.model.data, judge.brief
    others = {name: np.full(len(data.X), np.nan) for name in listed}
    for name, values in listed.items():
        others[name][twins[twins >= 0]] = values[twins >= 0]
    tested = Mixes(data.X, [values[:, None] for values in data.Y.T], others)
    suits = np.isclose(data.X[:, list(brief.fixed)], list(brief.fixed.values())).all(axis=1)
    values = np.reshape([goal.sign * goal.reading.of(tested)[:, 0] for goal in brief.goals], (-1, len(data.X))).T
    return values[suits & _passes(judge, tested)[:, 0] & np.isfinite(values).all(axis=1)]


def _expected_improvement(
    drawn: list[np.ndarray], predicted: np.ndarray, reached: np.ndarray, weights: np.ndarray, passes: np.ndarray
) -> np.ndarray:
    """Of a weighted sum of the standardised goals. Until a tested mix passes, all above the poorest is a gain."""
    usable = np.ma.masked_invalid(predicted)
    spread = usable.std(axis=0).filled(1)
    weights = weights / np.where(spread > 0, spread, 1)
    best = (reached @ weights).max() if len(reached) else usable.min(axis=0).filled(0) @ weights
    with np.errstate(invalid="ignore"):
        gain = sum(weight * values for weight, values in zip(weights, drawn, strict=True)) - best
    return np.mean(np.where(np.isfinite(gain) & passes, np.maximum(gain, 0), 0), axis=1)
