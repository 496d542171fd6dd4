"""The mixes that may be proposed: tested ones, and changes to them that are physically possible."""

from dataclasses import dataclass

import numpy as np

from pavelab.design.brief import Brief
from pavelab.errors import PavelabError
from pavelab.fitting.features import learn_features
from pavelab.fitting.predictor import Features
from pavelab.fitting.relations import Relations, is_condition
from pavelab.fitting.relations.identities import resolution
from pavelab.fitting.variables import Variable
from pavelab.quantities import convert

# A lab can choose among materials, but cannot dial their properties.
_MATERIAL_PROPERTIES = {
    "penetration", "softening_point", "viscosity", "ductility", "binder_grade", "absorption", "water_absorption",
    "gsb", "gsa", "gse", "gb", "gmm", "pba", "material_source", "particle_size", "blows",
}  # fmt: skip
_CODES = [list(range(first, first + count)) for first in (0, 1) for count in range(2, 7)]
_MOST_ANCHORS = 2000


@dataclass(frozen=True)
class Space:
    """Each proposal descends from one of the `anchors`, which are tested mixes, and keeps to its `low` and `high`.

    Those are the ranges tested with the anchor's categories and materials, cut by the user's bounds.
    Its `ratios`, such as water to binder, stay within their `tested_ratios` too: each amount may be in range while
    their proportion is not.
    """

    relations: Relations
    anchors: np.ndarray
    low: np.ndarray
    high: np.ndarray
    held: frozenset[int]
    least_dose: np.ndarray
    steps: np.ndarray
    ratios: Features
    tested_ratios: np.ndarray

    def vary(
        self, rows: np.ndarray, anchors: np.ndarray, size: np.ndarray | float, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        """The rows with random changes of about `size` standard deviations, and their anchors, where possible."""
        changes = rng.normal(size=rows.shape) * (rng.random(rows.shape) < 0.6) * self.relations.spread
        changed = rows + changes * np.reshape(size, (-1, 1))
        # Between none of an ingredient and the least ever used, nothing is known.
        scant = (changed < self.least_dose) & (self.least_dose > 0)
        changed = np.where(scant, np.where(changed < self.least_dose / 2, 0, self.least_dose), changed)
        changed = np.clip(changed, self.low[anchors], self.high[anchors])
        changed, possible = self.relations.obey(changed, self.anchors[anchors], self.held, self.steps)
        ratios, (least, most) = self.ratios.matrix(changed), self.tested_ratios
        possible = possible & ((ratios >= least - 1e-9) & (ratios <= most + 1e-9)).all(axis=1)
        return changed[possible], anchors[possible]


def make_space(brief: Brief, relations: Relations, rng: np.random.Generator) -> Space:
    model, fixed = brief.model, brief.fixed
    X = model.data.X[~np.isnan(model.data.Y[:, brief.targets]).all(axis=1)]
    seen = [np.unique(values[~np.isnan(values)]) for values in X.T]
    lowest, highest = (np.array([values[end] if len(values) else np.nan for values in seen]) for end in (0, -1))
    for column, value in fixed.items():
        if not lowest[column] - 1e-9 * abs(value) <= value <= highest[column] + 1e-9 * abs(value):
            raise PavelabError(
                f"{model.inputs[column].name} was tested from {lowest[column]:g} to {highest[column]:g}, so the model "
                f"cannot design for {value:g}. Set a value in that range, or test such mixes and fit again."
            )
    kept = {j for j, variable in enumerate(model.inputs) if _comes_as_it_is(variable, seen[j])} - relations.computed

    masked = np.where(np.isin(np.arange(X.shape[1]), [j for j in fixed if is_condition(model.inputs[j])]), 0, X)
    anchors = X[rng.permutation(np.unique(np.nan_to_num(masked, nan=np.inf), axis=0, return_index=True)[1])]
    low, high = np.tile(lowest, (len(anchors), 1)), np.tile(highest, (len(anchors), 1))
    kinds: list[tuple[np.ndarray, np.ndarray]]
    kinds = [(X[:, j], anchors[:, j]) for j, variable in enumerate(model.inputs) if variable.categories]
    kinds += [(X[:, j] > 0, anchors[:, j] > 0) for group in relations.exclusive if group.needed for j in group.columns]
    for of_rows, of_anchors in kinds:
        for kind in np.unique(of_anchors[~np.isnan(of_anchors)]):
            alike, these = X[of_rows == kind], of_anchors == kind
            low[these] = np.maximum(low[these], np.fmin.reduce(alike))
            high[these] = np.minimum(high[these], np.fmax.reduce(alike))
    # A blank is filled, unless mixes of that kind never have a value.
    usual = np.array([_usual(values) for values in X.T])
    anchors = np.where(np.isnan(anchors), np.clip(usual, low, high), anchors)
    as_they_are = [j for j in kept if not (j in fixed and not model.inputs[j].categories)]
    low[:, as_they_are] = high[:, as_they_are] = anchors[:, as_they_are]

    for column, (least, most) in (_bounds(brief) | {j: (value, value) for j, value in fixed.items()}).items():
        fits = (low[:, column] <= most) & (high[:, column] >= least)
        if fits.any():
            anchors, low, high = anchors[fits], low[fits], high[fits]
            low[:, column], high[:, column] = np.maximum(low[:, column], least), np.minimum(high[:, column], most)
        elif column in fixed:
            low[:, column] = high[:, column] = least
    least_dose = [values[1] if len(values) > 1 and values[0] == 0 else 0 for values in seen]
    features = learn_features(model.inputs, X, engineer=True, raw=False)
    of_several = tuple(feature for feature in features.columns if feature.formula and len(feature.formula.inputs) > 1)
    ratios = Features(fill=features.fill, columns=of_several)
    return Space(
        relations,
        anchors[:_MOST_ANCHORS],
        low[:_MOST_ANCHORS],
        high[:_MOST_ANCHORS],
        frozenset(kept | fixed.keys()),
        np.array(least_dose),
        np.array([_step(values) for values in seen]),
        ratios,
        np.quantile(ratios.matrix(X), [0, 1], axis=0),
    )


def _usual(values: np.ndarray) -> float:
    """A middle value that did occur."""
    known = values[~np.isnan(values)]
    return float(np.quantile(known, 0.5, method="lower")) if len(known) else np.nan


def _comes_as_it_is(variable: Variable, seen: np.ndarray) -> bool:
    """Whether only tested values make sense: a category, a code, a test condition or a material's property."""
    is_code = variable.quantity is None and variable.unit is None and seen.tolist() in _CODES
    return (
        bool(variable.categories) or is_code or is_condition(variable) or variable.quantity_key in _MATERIAL_PROPERTIES
    )


def _bounds(brief: Brief) -> dict[int, tuple[float, float]]:
    """The limits on single inputs, in the inputs' own units."""
    bounds: dict[int, tuple[float, float]] = {}
    for requirement in brief.requirements:
        limit, reading = requirement.limit, requirement.reading
        if reading.column is not None:
            ends = np.array([-np.inf if limit.low is None else limit.low, np.inf if limit.high is None else limit.high])
            least, most = convert(ends, reading.unit, brief.model.inputs[reading.column].unit)
            before = bounds.get(reading.column, (least, most))
            bounds[reading.column] = max(least, before[0]), min(most, before[1])
    return {column: ends for column, ends in bounds.items() if ends[0] <= ends[1]}


def _step(seen: np.ndarray) -> float:
    """A power of ten that a lab can weigh to, and that leaves at least fifty steps across the range."""
    if len(seen) < 2:
        return 1e-9
    seen = seen[1:] if seen[0] == 0 and len(seen) > 2 else seen
    step = min(1.0, 10.0 ** np.floor(np.log10(np.ptp(seen) / 50)))
    return min(step, resolution(seen)) if len(seen) <= 6 else step
