"""What the user asks of a mix, with every name settled against the model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pavelab.design.readings import Reading, Readings, UnavailableError, combined, constant
from pavelab.errors import PavelabError
from pavelab.files import PathLike
from pavelab.fitting.model import Model
from pavelab.fitting.prepare import Names, as_list
from pavelab.fitting.settings import coded_setting
from pavelab.fitting.variables import Variable
from pavelab.lab.specification import Check, Limit, Specification, Verdict, load_specification, parse_requirement
from pavelab.quantities import convert, lookup, match_name, parse_header

_GRAVITIES = ("gsb", "gse", "gb", "gmm")


@dataclass(frozen=True)
class Requirement:
    """A limit, and the reading that it bounds, in the limit's unit."""

    limit: Limit
    reading: Reading

    def __str__(self) -> str:
        return " ".join(filter(None, (self.reading.name, self.limit.bounds_text, self.reading.unit)))


@dataclass(frozen=True)
class Goal:
    """`sign` is 1 to maximise and -1 to minimise."""

    reading: Reading
    sign: int


@dataclass(frozen=True)
class Brief:
    """`untested` holds the limits that the model cannot judge, and `fixed` the codes of the inputs that were set.

    `source` is the model's source that the mixes come from, if one was named. `constants` holds what else was set.
    """

    model: Model
    specification: Specification | None
    requirements: tuple[Requirement, ...]
    untested: tuple[Check, ...]
    goals: tuple[Goal, ...]
    fixed: dict[int, float]
    source: str | None
    constants: dict[str, Any]
    remarks: tuple[str, ...]

    @property
    def readings(self) -> list[Reading]:
        return [*(requirement.reading for requirement in self.requirements), *(goal.reading for goal in self.goals)]

    @property
    def targets(self) -> list[int]:
        """The targets that a limit or a goal rests on; with none, all."""
        used = {target for reading in self.readings for target in reading.targets}
        return sorted(used) or list(range(len(self.model.fits)))


def make_brief(
    model: Model,
    spec: PathLike | Specification | None = None,
    require: str | Sequence[str | Limit] | None = None,
    *,
    settings: Mapping[str, Any] | None = None,
    maximize: Names | None = None,
    minimize: Names | None = None,
    prices: Mapping[str, Any] | None = None,
    co2: Mapping[str, Any] | None = None,
    nmas: float | None = None,
    listed: Sequence[Variable] = (),
) -> Brief:
    """The arguments are those of `design`. `listed` holds the other numeric columns of a list of candidates."""
    readings, remarks = Readings(model, listed), list[str]()
    fixed, source, constants = _settle(model, readings, settings or {})
    for name, key, factors in (("Cost", "cost", prices), ("CO2", "co2", co2)):
        if factors:
            total = _weighted_total(name, key, factors, readings, remarks)
            readings.known = {header: r for header, r in readings.known.items() if r.key != key} | {name: total}

    specification = None if spec is None else load_specification(spec)
    requirements, untested = [], list[Check]()
    limits, asked = list[Limit](), [require] if isinstance(require, str) else require or ()
    if specification:
        limits, untested = _specification_limits(specification, readings, nmas)
        fixed = _age(specification, model, fixed, remarks) | fixed
    own = [parse_requirement(text) if isinstance(text, str) else text for text in asked]
    for limit in (*limits, *own):
        try:
            requirements.append(Requirement(limit, readings.number(readings.find(limit.subject)).in_unit(limit.unit)))
        except PavelabError as error:
            if limit in own and not isinstance(error, UnavailableError):
                raise
            reason = str(error) if isinstance(error, UnavailableError) else "The model does not predict it."
            untested.append(limit.check(None, note=reason))

    goals = []
    for sign, names in ((1, maximize), (-1, minimize)):
        for name in as_list(names):
            try:
                goals.append(Goal(readings.number(readings.find(name)), sign))
            except UnavailableError as error:
                raise PavelabError(f"Cannot take {name!r} as a goal. {error}") from error
    if len({goal.reading.name for goal in goals}) < len(goals):
        raise PavelabError("A goal is given twice. Maximise it or minimise it, once.")
    return Brief(
        model,
        specification,
        tuple(requirements),
        tuple(untested),
        tuple(goals),
        fixed,
        source,
        constants,
        tuple(remarks),
    )


def _number(name: str, value: Any, variable: Variable | None = None) -> float:
    number = coded_setting(name, value, [variable or Variable(name=name, label=name)])[1]
    if not np.isfinite(number):
        raise PavelabError(f"{name} needs a number, not {value!r}.")
    return number


def _settle(
    model: Model, readings: Readings, settings: Mapping[str, Any]
) -> tuple[dict[int, float], str | None, dict[str, Any]]:
    """Each setting as an input's value, the source, a control's result, or a specific gravity for the volumetrics."""
    fixed, source, constants, sources = dict[int, float](), None, {}, model.data.source
    for name, value in settings.items():
        header, is_input = parse_header(name), match_name(name, [variable.name for variable in model.inputs])
        key = header.quantity and header.quantity.key
        controlled = [t for t in model.targets if t.control and match_name(name, [t.control.control.name])]
        if not is_input and sources and match_name(name, [sources.name]):
            code = coded_setting(name, value, [sources])[1]
            source, constants[sources.name] = sources.categories[int(code)] if code >= 0 else None, value  # type: ignore[index]
        elif not is_input and controlled:
            for target in controlled:
                assert target.control
                measured, control = target.control.measured, _number(name, value, target.control.control)
                if control <= 0:
                    raise PavelabError(f"{name}: a control mix's result must be above zero.")
                whole = combined(
                    measured.label,
                    measured.unit,
                    lambda change, c=control: c * (1 + change),
                    [readings.known[target.name]],
                )
                readings.known[measured.name] = replace(whole, key=measured.quantity_key)
                constants[target.control.control.name] = control
        elif key in _GRAVITIES and not any(reading.key == key for reading in readings.known.values()):
            constants[name] = _number(name, value)
            if not 0.5 < constants[name] <= (lookup(key).high or np.inf):
                raise PavelabError(f"{name} cannot be {value}: a specific gravity is a ratio to water, such as 2.65.")
            readings.known[name] = constant(name, None, constants[name], key)
        else:
            column = _input_column(name, readings)
            variable = model.inputs[column]
            spelt = variable.name if is_input == name or not header.unit else f"{variable.label} ({header.unit})"
            code = coded_setting(name if is_input else spelt, value, [variable])[1]
            if np.isnan(code) or (variable.categories and code < 0):
                known = ", ".join(variable.categories or ["a number"])
                raise PavelabError(f"Cannot set {variable.name} to {value!r}. It takes: {known}.")
            if fixed.setdefault(column, code) != code:
                raise PavelabError(f"--set gives {variable.name} twice. Keep one.")
    return fixed, source, constants


def _input_column(name: str, readings: Readings) -> int:
    inputs = ", ".join(reading.name for reading in readings.known.values() if reading.column is not None)
    try:
        column = readings.find(name).column
    except PavelabError:
        column = None
    if column is None:
        raise PavelabError(f"{name!r} is not one of the model's inputs: {inputs}. To bound a result, use --require.")
    return column


def _weighted_total(name: str, key: str, factors: Mapping[str, Any], readings: Readings, remarks: list[str]) -> Reading:
    """Σ factor × amount. A name with a unit, "Cement (t/m3)", gives its factor for that unit."""
    parts = [readings.number(readings.find(ingredient)) for ingredient in factors]
    weights = [
        _number("The figure for " + part.name, value) for part, value in zip(parts, factors.values(), strict=True)
    ]
    units, named = {part.unit for part in parts} - {None}, {part.name for part in parts}
    others = [
        r.name for r in readings.known.values() if r.column is not None and r.unit in units and r.name not in named
    ]
    if others and all(part.column is not None for part in parts):
        remarks.append(f"{name} counts nothing for {', '.join(others)}.")
    total = combined(name, None, lambda *amounts: np.stack(np.broadcast_arrays(*amounts), axis=-1) @ weights, parts)
    return replace(total, key=key)


def _specification_limits(
    specification: Specification, readings: Readings, nmas: float | None
) -> tuple[list[Limit], list[Check]]:
    limits, untested = (list(part) for part in specification.resolve(nmas))
    if not specification.bands:
        return limits, untested  # type: ignore[return-value]
    if not any(reading.sieve_mm for reading in readings.known.values()):
        untested.append(Check("Grading", None, None, Verdict.NOT_TESTED, "No input is a percent passing."))
    elif len(specification.bands) > 1 and nmas is None and specification.nmas is None:
        untested.append(Check("Grading", None, None, Verdict.NOT_TESTED, "Its band depends on the size: give --nmas."))
    else:
        limits += specification.band(nmas).limits().values()
    return limits, untested  # type: ignore[return-value]


def _age(specification: Specification, model: Model, fixed: dict[int, float], remarks: list[str]) -> dict[int, float]:
    """The specification's age for the model's age input."""
    if specification.age is None:
        return {}
    holds = f"The specification's limits hold at {specification.age:g} days"
    ages = {j: convert(specification.age, "day", v.unit) for j, v in enumerate(model.inputs) if v.quantity_key == "age"}
    if len(ages) != 1:
        remarks.append(f"{holds}, and the model has no single age input. Check that its results are at that age.")
        return {}
    if any(not np.isclose(fixed.get(j, age), age) for j, age in ages.items()):
        remarks.append(f"{holds}, but they are judged here at the age that you set.")
    return ages
