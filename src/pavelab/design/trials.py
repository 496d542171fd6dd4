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
_LUCKY = 0.9  # the quantile of its possible results
_SHORTLIST = 10  # mixes for each trial
_ALL_BUT_THE_SAME = 0.99  # closeness to a tested mix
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

    With goals, a mix is worth its predicted gain on the best tested mix that meets the limits, times its probability of
    passing. Every third trial explores: it counts the gain that a lucky result would bring. Without goals, a mix is
    worth its probability of passing times the uncertainty about it, which grows with the distance from the tested
    mixes. Each choice lowers the worth of the mixes near it.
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
    chance = _passes(judge, possible).mean(axis=1)
    margin = pool.margins[rows].min(axis=1, initial=np.inf)
    # Where nothing may pass, the nearest misses teach most; a recipe that breaks a limit by itself comes last.
    information = widening**2 * (chance + _CURIOSITY / (1 - np.minimum(margin, 0)) ** 2)
    information /= information.max() or 1
    predicted, reached = gains(pool, brief.goals)[rows], _reached_so_far(judge, twins, listed)
    lucky = np.reshape(
        [np.quantile(goal.sign * goal.reading.of(possible), _LUCKY, axis=1) for goal in brief.goals], predicted.T.shape
    ).T

    chosen: list[int] = []
    novelty = np.where(judge.coverage.nearest_tested(coded) > _ALL_BUT_THE_SAME, 1e-6, 1.0)
    for turn in range(min(count, len(rows))):
        worth = information
        if brief.goals:
            weights = rng.dirichlet(np.ones(len(brief.goals))) if turn else np.ones(len(brief.goals))
            hoped_for = lucky if turn % 3 == 2 else predicted
            worth = _CURIOSITY * information + chance * _gain(hoped_for, reached, weights, chance, _SHORTLIST * count)
        worth = np.where(novelty > 1e-9, worth * novelty, -1)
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


def _gain(
    goals: np.ndarray, reached: np.ndarray, weights: np.ndarray, chance: np.ndarray, shortlist: int
) -> np.ndarray:
    """How far each mix is ahead in a weighted sum of the standardised goals.

    The mark is the best tested mix. That one was probably lucky, and chasing it sends trials to wherever the errors
    are widest; so the mark drops until a shortlist of the mixes that may well pass is ahead of it.
    """
    spread = np.ma.masked_invalid(goals).std(axis=0).filled(1)
    weights = weights / np.where(spread > 0, spread, 1)
    with np.errstate(invalid="ignore"):
        scores = goals @ weights
    usable = np.isfinite(scores)
    rivals = np.sort(scores[usable & (chance >= chance.max() / 2)])[-shortlist:]
    if not len(rivals):
        return np.zeros(len(goals))
    mark = min(rivals[0], (reached @ weights).max()) if len(reached) else rivals[0]
    return np.where(usable, np.maximum(scores - mark, 0), 0)
