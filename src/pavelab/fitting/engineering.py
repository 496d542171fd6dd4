"""Features that a materials engineer would work out, chosen by what the glossary says each input is.

Every rule is free of units and looks at the training inputs only, never at the results.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from operator import add
from typing import NamedTuple

import numpy as np

from pavelab.fitting.predictor import Feature
from pavelab.fitting.variables import Variable
from pavelab.forms.expression import Term

# How much cement a unit of each binder stands in for: EN 206's k-values, and the like for those it does not list.
_CEMENT_EQUIVALENTS = {
    "cement": 1.0,
    "silica_fume": 2.0,
    "metakaolin": 1.0,
    "slag": 0.6,
    "fly_ash": 0.4,
    "other_scm": 0.4,
    "limestone_powder": 0.2,
}
# Their effect goes with their logarithm: a first day, or a first percent, does more than a tenth.
_LOGARITHMIC = (
    *("age", "cycles", "frequency", "viscosity", "water_cement", "water_binder", "modifier_dosage", "particle_size"),
    *("confining_stress", "deviator_stress", "bulk_stress", "octahedral_stress"),
)
_LONG_TAIL_SKEW = 2.5
_MOST_KNOTS = 8
_SAME_AS_RANK = 0.95


class _Derived(NamedTuple):
    name: str
    term: Term
    replaces: tuple[int, ...] = ()


class _Inputs:
    """The numeric inputs, looked up by quantity."""

    def __init__(self, variables: Sequence[Variable], X: np.ndarray) -> None:
        self.variables, self.X = variables, X
        self.numeric = [j for j, variable in enumerate(variables) if variable.categories is None]

    def of(self, *keys: str, like: int | None = None) -> list[int]:
        """The inputs that are one of these quantities, in one unit: that of input `like`, or of the first found."""
        found = [j for key in keys for j in self.numeric if self.variables[j].quantity_key == key]
        return [j for j in found if self.variables[j].unit == self.variables[found[0] if like is None else like].unit]

    def values(self, term: Term) -> np.ndarray:
        return term.expression().predict(self.X)

    def above_zero(self, term: Term) -> Term:
        """The term, kept off zero: shifted if the data reach zero, or else held at half the least tested value."""
        values = self.values(term)
        positive = values[values > 0] if (values > 0).any() else np.ones(1)
        if values.min() > 0:
            return term.apply("max", float(positive.min()) / 2)
        return term.apply("max", 0) + float(np.quantile(positive, 0.25)) / 2

    def log(self, term: Term) -> Term:
        return self.above_zero(term).apply("log")

    def log_ratio(self, top: Term, bottom: Term) -> Term:
        return (self.above_zero(top) / self.above_zero(bottom)).apply("log")


def _total(columns: Sequence[int]) -> Term:
    return reduce(add, map(Term.input, columns))


def engineered(variables: Sequence[Variable], X: np.ndarray) -> tuple[list[Feature], set[int]]:
    """The features for these inputs, whose blanks are filled, and the inputs that they make redundant."""
    inputs = _Inputs(variables, X)
    rules = (_logarithms, _either_or, _concrete, _soil, _stress_invariants)
    derived = [feature for rule in rules for feature in rule(inputs)]
    replaced = {j for feature in derived for j in feature.replaces}
    derived += list(_ranks(inputs, derived))
    features = [Feature(name=name, kind="formula", formula=term.expression()) for name, term, _ in derived]
    return features, replaced


def _logarithms(inputs: _Inputs) -> Iterator[_Derived]:
    for j in inputs.numeric:
        values, variable = inputs.X[:, j], inputs.variables[j]
        long_tail = np.mean((values - values.mean()) ** 3) > _LONG_TAIL_SKEW * values.std() ** 3
        if values.min() >= 0 and len(np.unique(values)) > 2 and (variable.quantity_key in _LOGARITHMIC or long_tail):
            yield _Derived(f"log {variable.label}", inputs.log(Term.input(j)), (j,))


def _either_or(inputs: _Inputs) -> Iterator[_Derived]:
    """Two bitumens of which every mix has just one are an amount and a type, not two amounts."""
    for key in ("bitumen_content", "fibre", "cement"):
        columns = inputs.of(key)
        present = inputs.X[:, columns] > 0
        if len(columns) > 1 and present.sum(axis=1).max() == 1:
            total, name = _total(columns), str(inputs.variables[columns[0]].quantity.name).lower()  # type: ignore[union-attr]
            yield _Derived(f"total {name}", total, tuple(columns))
            for j in columns[1:] if present.any(axis=1).all() else columns:
                yield _Derived(f"share of {inputs.variables[j].label}", Term.input(j) / total.apply("max", 1e-12))


def _concrete(inputs: _Inputs) -> Iterator[_Derived]:
    """Strength follows the ratio of water to binder (Abrams), and each addition acts as a share of the binder."""
    binders = inputs.of(*_CEMENT_EQUIVALENTS)
    if not binders or not (water := inputs.of("water", like=binders[0])):
        return
    binder = _total(binders)
    yield _Derived("log water/binder", inputs.log_ratio(_total(water), binder))
    if len(binders) > 1:
        keys = [str(inputs.variables[j].quantity_key) for j in binders]
        effective = reduce(
            add, (Term.input(j) * _CEMENT_EQUIVALENTS[key] for j, key in zip(binders, keys, strict=True))
        )
        yield _Derived("log water/effective cement", inputs.log_ratio(_total(water), effective))
        yield _Derived("total binder", binder)
        for j in binders:
            yield _Derived(f"{inputs.variables[j].label}/binder", Term.input(j) / inputs.above_zero(binder), (j,))


def _soil(inputs: _Inputs) -> Iterator[_Derived]:
    """A treated soil follows its water to stabiliser ratio (Horpibulsuk), and its moisture against the optimum."""
    for moisture in inputs.of("moisture_content")[:1]:
        if stabilisers := inputs.of("cement", "lime", "stabiliser"):
            yield _Derived("log water/stabiliser", inputs.log_ratio(Term.input(moisture), _total(stabilisers)))
        for optimum in inputs.of("optimum_moisture", like=moisture)[:1]:
            yield _Derived("moisture above optimum", Term.input(moisture) - Term.input(optimum))


def _stress_invariants(inputs: _Inputs) -> Iterator[_Derived]:
    """The modulus of an unbound material is a power of the bulk stress. The shear stress is the deviator, scaled."""
    for confining in inputs.of("confining_stress")[:1] if not inputs.of("bulk_stress") else []:
        for deviator in inputs.of("deviator_stress", like=confining)[:1]:
            yield _Derived("log bulk stress", inputs.log(Term.input(confining) * 3 + Term.input(deviator)))


def _ranks(inputs: _Inputs, derived: list[_Derived]) -> Iterator[_Derived]:
    """Where tested values bunch together, the input's rank as well as its value.

    Two binders of nearly one viscosity are still two binders, and one odd grading should not squash all the others.
    """
    # An input that lives on as its logarithm is compared with that; one that was merged with others is left alone.
    seen_as = {j: Term.input(j) for j in inputs.numeric}
    for feature in derived:
        for j in feature.replaces:
            seen_as.pop(j, None)
            if feature.term.expression().inputs == [j]:
                seen_as[j] = feature.term
    for j, term in seen_as.items():
        values = inputs.X[:, j]
        knots = np.unique(values)
        ranks = np.arange(len(knots), dtype=float)
        if len(knots) > _MOST_KNOTS:
            knots = np.unique(np.quantile(values, np.linspace(0, 1, _MOST_KNOTS)))
            ranks = np.mean(values < knots[:, None], axis=1) + np.mean(values == knots[:, None], axis=1) / 2
        if len(knots) > 2 and np.corrcoef(np.interp(values, knots, ranks), inputs.values(term))[0, 1] < _SAME_AS_RANK:
            pieces = [
                (Term.input(j).apply("max", low).apply("min", high) - low) * (rise / (high - low))
                for low, high, rise in zip(knots[:-1], knots[1:], np.diff(ranks), strict=True)
            ]
            yield _Derived(f"rank of {inputs.variables[j].label}", reduce(add, pieces))
