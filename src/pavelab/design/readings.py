"""What a limit or a goal can be about: a column, something worked out from columns, cost, or a ratio of two."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce

import numpy as np

from pavelab.errors import PavelabError
from pavelab.fitting.model import Model
from pavelab.fitting.relations import short_names
from pavelab.fitting.relations.materials import BINDERS, VOLUMETRICS, Formula
from pavelab.fitting.variables import Variable
from pavelab.lab.stability import quotient
from pavelab.quantities import QUANTITIES, Quantity, convert, dimension, lookup, match_name, parse_header
from pavelab.quantities.words import words

FORMULAS = VOLUMETRICS | {
    "quotient": Formula(("stability", "flow"), quotient, "{0} / {1}"),
    "water_cement": Formula(("water", "cement"), np.divide, "{0} / {1}"),
    "water_binder": Formula(("water", "total_binder"), np.divide, "{0} / {1}"),
}
_BY_KEY = {quantity.key: quantity for quantity in QUANTITIES}
_FILLER_WORDS = frozenset(words("content ratio marshall"))


class UnavailableError(PavelabError):
    """The model cannot give a value for something that does exist."""


@dataclass(frozen=True)
class Mixes:
    """Coded `inputs`; for each target, a row of possible `results` for each mix; and a list's other columns."""

    inputs: np.ndarray
    results: Sequence[np.ndarray]
    listed: Mapping[str, np.ndarray] = field(default_factory=dict)


@dataclass(frozen=True)
class Reading:
    """`of(mixes)` has a row for each mix. It is uncertain if it uses any `targets`.

    `column` is its position if it is simply an input, and `target` if it is simply a target.
    """

    name: str
    unit: str | None
    of: Callable[[Mixes], np.ndarray]
    key: str | None = None
    targets: frozenset[int] = frozenset()
    column: int | None = None
    target: int | None = None
    sieve_mm: float | None = None

    @property
    def header(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit and self.unit not in self.name else self.name

    def in_unit(self, unit: str | None) -> "Reading":
        """A column with no unit could be in any, so only a percentage is taken on trust."""
        if unit is None or unit == self.unit:
            return self
        if self.unit is None and unit != "%":
            raise UnavailableError(
                f'{self.name} has no unit to compare with {unit}. Fit again with --unit "{self.name}=UNIT".'
            )
        try:
            convert(1.0, self.unit, unit)
        except PavelabError as error:
            raise UnavailableError(f"{self.name} is in {self.unit}, which cannot be turned into {unit}.") from error
        return replace(self, unit=unit, of=lambda mixes: convert(self.of(mixes), self.unit, unit))


def combined(name: str, unit: str | None, function: Callable[..., np.ndarray], parts: Sequence[Reading]) -> Reading:
    """A function of other readings."""

    def of(mixes: Mixes) -> np.ndarray:
        with np.errstate(all="ignore"):
            return function(*(part.of(mixes) for part in parts))

    return Reading(name, unit, of, targets=frozenset().union(*(part.targets for part in parts)))


def constant(name: str, unit: str | None, value: float, key: str | None = None) -> Reading:
    return Reading(name, unit, lambda mixes: np.full((len(mixes.inputs), 1), value), key)


def _total(*parts: np.ndarray) -> np.ndarray:
    return reduce(np.add, parts)


class Readings:
    """All that can be read off a mix, found by the name that a user or a specification gives it."""

    def __init__(self, model: Model, listed: Sequence[Variable] = ()) -> None:
        self.model = model
        self.known: dict[str, Reading] = {}
        for j, (variable, name) in enumerate(zip(model.inputs, short_names(model.inputs), strict=True)):
            self._add(variable, name, lambda mixes, j=j: mixes.inputs[:, [j]], column=j)
        for t, (variable, name) in enumerate(zip(model.targets, short_names(model.targets), strict=True)):
            self._add(variable, name, lambda mixes, t=t: mixes.results[t], targets=frozenset([t]), target=t)
        for variable, name in zip(listed, short_names(listed), strict=True):
            self._add(variable, name, lambda mixes, header=variable.name: mixes.listed[header][:, None])
        # A target that other targets fix, as MS and MF do MQ, must agree with them.
        predicted = {reading.key for reading in self.known.values() if reading.targets}
        for header, reading in self.known.items():
            if reading.targets and reading.key in FORMULAS and set(FORMULAS[reading.key].operands) <= predicted:
                try:
                    worked_out = self._by_formula(reading.key).in_unit(reading.unit)
                except UnavailableError:
                    continue
                self.known[header] = replace(worked_out, name=f"{reading.name} worked out")

    def _add(self, variable: Variable, name: str, of: Callable[..., np.ndarray], **place: object) -> None:
        reading = Reading(name, variable.unit, of, variable.quantity_key, sieve_mm=variable.sieve_mm, **place)  # type: ignore[arg-type]
        self.known[variable.name] = reading
        if variable.quantity_key == "retained":  # a band bounds what passes, which only a cumulative figure tells
            self.known[variable.name] = replace(reading, sieve_mm=None)
            if variable.sieve_mm and "cum" in variable.name.lower():
                passing = combined(f"Passing {variable.sieve_mm:g} mm", "%", lambda retained: 100 - retained, [reading])
                self.known.setdefault(passing.name, replace(passing, sieve_mm=variable.sieve_mm))

    def find(self, name: str) -> Reading:
        """In the unit that the name carries, if any. Raises UnavailableError for a quantity that the model lacks."""
        try:
            return self._single(name)
        except PavelabError as whole:
            failure = whole
        for place in (place for place, letter in enumerate(name) if letter == "/"):
            try:
                top, bottom = (self.number(self._single(part.strip())) for part in (name[:place], name[place + 1 :]))
            except PavelabError:
                continue
            unit = f"{top.unit} per {bottom.unit}" if top.unit and bottom.unit and top.unit != bottom.unit else None
            return combined(f"{top.name} / {bottom.name}", unit, np.divide, [top, bottom])
        raise failure

    def number(self, reading: Reading) -> Reading:
        """The reading, unless it is a category."""
        if reading.column is not None and self.model.inputs[reading.column].categories:
            raise PavelabError(
                f'{reading.name} is a category, not a number. Choose one with --set "{reading.name}=...".'
            )
        return reading

    def _single(self, name: str) -> Reading:
        header = parse_header(name)
        short = {reading.name: reading for reading in self.known.values()}
        for readings in (self.known, short):
            if found := match_name(name, list(readings)):
                return readings[found] if name == found else readings[found].in_unit(header.unit)
        if header.sieve_mm and not (header.quantity and header.quantity.key == "retained"):
            sieves = [r for r in self.known.values() if r.sieve_mm and np.isclose(r.sieve_mm, header.sieve_mm, 0.02)]
            if len(sieves) == 1:
                return sieves[0]
        # "Binder" is bitumen in asphalt, and cement with its additions in concrete.
        meanings = [_BY_KEY.get(name), header.quantity, parse_header(f"{name} (kg/m3)").quantity]
        left_out = match_name(name, list(self.model.data.left_out))
        reasons = []
        for quantity in dict.fromkeys(filter(None, meanings[:1] if meanings[0] else meanings)):
            try:
                return self._by_meaning(header.label, quantity, bool(left_out)).in_unit(header.unit)
            except UnavailableError as error:
                reasons.append(error)
        if reasons or left_out:
            raise reasons[0] if reasons else UnavailableError("The model does not predict it.")
        raise PavelabError(f"The model knows nothing called {name!r}. It has: {', '.join(short)}.")

    def _by_meaning(self, label: str, quantity: Quantity, another_column: bool) -> Reading:
        """Only a plain name stands for whichever column holds the quantity: "ITS wet" is not "ITS dry"."""
        asked = set(words(label)) - _FILLER_WORDS
        plain = len(asked) <= 1 or label == quantity.key or asked == set(words(quantity.name)) - _FILLER_WORDS
        if quantity.key in FORMULAS and (another_column or not self._holding(quantity.key)):
            return self._by_formula(quantity.key)
        if plain and not another_column:
            return self.by_key(quantity.key)
        alike = [reading for reading in self._holding(quantity.key) if asked <= set(words(reading.name))]
        if len(alike) != 1 or another_column:
            raise UnavailableError("The model does not predict it.")
        return alike[0]

    def _holding(self, key: str) -> list[Reading]:
        return [reading for reading in self.known.values() if reading.key == key]

    def by_key(self, key: str) -> Reading:
        """The reading of a glossary quantity."""
        holders, quantity = self._holding(key), lookup(key)
        if len(holders) == 1:
            return holders[0]
        if holders:
            columns = [reading.column for reading in holders if reading.column is not None]
            alternatives = len(columns) == len(holders) and np.all(np.sum(self.model.data.X[:, columns] > 0, 1) <= 1)
            if not alternatives:
                names = " or ".join(reading.name for reading in holders)
                raise UnavailableError(f"It could be {names}. Name the column itself.")
            return combined(quantity.name, holders[0].unit, _total, [r.in_unit(holders[0].unit) for r in holders])
        if key in FORMULAS:
            return self._by_formula(key)
        if key == "total_binder" and (parts := [part for binder in BINDERS for part in self._holding(binder)]):
            return combined(quantity.name, parts[0].unit, _total, [part.in_unit(parts[0].unit) for part in parts])
        if key == "gmb" and (densities := [r for r in self._holding("density") if dimension(r.unit) == "density"]):
            return combined("Gmb", None, lambda density: density / 1000, [densities[0].in_unit("kg/m3")])
        if key in ("cost", "co2"):
            option = "--price" if key == "cost" else "--co2"
            raise UnavailableError(f'Give a figure for each ingredient with {option} "COLUMN=VALUE".')
        for target in self.model.targets:
            if target.control and target.control.measured.quantity_key == key:
                control = target.control.control.name
                raise UnavailableError(f'The model predicts a change. Give the control with --set "{control}=...".')
        raise UnavailableError("The model does not predict it.")

    def _by_formula(self, key: str) -> Reading:
        formula, quantity, parts = FORMULAS[key], lookup(key), []
        for operand in map(lookup, formula.operands):
            try:
                parts.append(self.by_key(operand.key))
            except UnavailableError as error:
                raise UnavailableError(
                    f"The model predicts neither it nor {operand.symbol}, which it needs."
                ) from error
        if quantity.unit is None and formula.function is np.divide:  # any unit will do, if it is the same
            parts[1] = parts[1].in_unit(parts[0].unit if parts[1].unit else None)
        else:
            parts = [part.in_unit(lookup(k).unit) for part, k in zip(parts, formula.operands, strict=True)]
        return replace(combined(quantity.symbol, quantity.unit, formula.function, parts), key=key)
