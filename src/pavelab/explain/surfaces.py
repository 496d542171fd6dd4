"""Two inputs at a time across their tested ranges, in a mix that stays physically possible."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice

import numpy as np

from pavelab.explain.sweeps import spans_decades
from pavelab.fitting.model import Model
from pavelab.fitting.relations import Relations
from pavelab.fitting.variables import Variable

_POINTS = 25
_MOST_SURFACES = 3
_LEADING_INPUTS = 5
_LEAST_VALUES = 3  # an input that was tested at two values has no shape between them
_LEAST_POSSIBLE = 0.25  # of the grid: two inputs that nearly fix each other have no surface


@dataclass(frozen=True)
class Surface:
    """`predicted` and `inside` have a row for each of `y` and a column for each of `x`. An impossible mix is NaN.

    `tested` has the two inputs of each tested row. `moved` names the other inputs that had to move with them.
    """

    inputs: tuple[Variable, Variable]
    x: np.ndarray
    y: np.ndarray
    predicted: np.ndarray
    inside: np.ndarray
    tested: np.ndarray
    moved: tuple[str, ...]


def two_input_surfaces(
    model: Model,
    target: int,
    ranked: Sequence[str],
    base: np.ndarray,
    relations: Relations,
    fixed: Collection[int] = (),
) -> list[Surface]:
    """For up to three pairs of the first `ranked` inputs, with the others as in the coded mix `base`."""
    fit, tested = model.fits[target], model.data.X[model.data.measured_rows(target)]
    # Of ingredients that exclude each other, only the one in the typical mix can vary.
    absent = {j for group in relations.exclusive for j in group.columns if not base[j] > 0}
    values = {}
    for j in map([variable.name for variable in model.inputs].index, ranked):
        is_rival = any(j in group.columns for group in relations.exclusive)
        seen = np.unique(tested[tested[:, j] > (0 if is_rival else -np.inf), j])
        if not (model.inputs[j].categories or j in absent) and len(seen) >= _LEAST_VALUES:
            values[j] = (np.geomspace if spans_decades(tested[:, j]) else np.linspace)(seen[0], seen[-1], _POINTS)

    def surfaces() -> Iterator[Surface]:
        for a, b in sorted(combinations(list(values)[:_LEADING_INPUTS], 2), key=lambda p: list(values).index(p[1])):
            original = np.tile(base, (_POINTS**2, 1))
            rows = original.copy()
            rows[:, a], rows[:, b] = (grid.ravel() for grid in np.meshgrid(values[a], values[b]))
            obeying, possible = relations.obey(rows, original, {a, b, *(set(fixed) - relations.computed)})
            obeying = np.where(np.isinf(obeying), np.nan, obeying)
            predicted = fit.predictor.predict(obeying)
            possible &= np.isclose(obeying[:, [a, b]], rows[:, [a, b]]).all(axis=1) & np.isfinite(predicted)
            if possible.mean() >= _LEAST_POSSIBLE and np.ptp(predicted[possible]) > 0:
                grids = np.where(possible, predicted, np.nan), fit.domain.contains(obeying)
                heights, inside = (grid.reshape(_POINTS, _POINTS) for grid in grids)
                moving = np.any(np.abs(obeying - rows)[possible] > 1e-6 * relations.spread, axis=0)
                moved = tuple(model.inputs[j].name for j in np.flatnonzero(moving) if j not in (a, b))
                pair = model.inputs[a], model.inputs[b]
                yield Surface(pair, values[a], values[b], heights, inside, tested[:, [a, b]], moved)

    return list(islice(surfaces(), _MOST_SURFACES))
