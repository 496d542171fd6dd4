"""A sheet of concrete strengths: gain with age, and the verdict at the specified age."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pavelab.lab import concrete
from pavelab.lab.specification import Check, Limit, Verdict, overall_verdict
from pavelab.tables import Column
from pavelab.worksheets.limits import Subject, find_subject
from pavelab.worksheets.sheet import Array, Mask, Sheet, records

_STRENGTH_RANGE_MPA = (0.05, 300.0)
_STRENGTH_UNITS = "--strength-unit MPa or psi"
_LEVEL = 0.9


@dataclass(frozen=True, eq=False)
class MixStrength:
    """One mix, in MPa. `results` has age and strength; `by_age` has age, specimens, mean and sd.

    `strength` is at the specified age: the mean if it was `measured` there, else read from the curve, else None.
    `band` is where 90 % of single specimens of that age should fall. `flexural` is measured, if it was.
    """

    name: str
    results: pd.DataFrame
    by_age: pd.DataFrame
    curve: concrete.AgeCurve | None
    strength: float | None
    measured: bool
    band: tuple[float, float] | None
    flexural: float | None
    checks: tuple[Check, ...]

    @property
    def verdict(self) -> Verdict:
        return overall_verdict(self.checks)

    @property
    def flexural_estimate(self) -> list[float] | None:
        """The usual range of RCC's flexural strength at this compressive strength."""
        strength = self.strength
        return [concrete.flexural_strength(strength, c) for c in concrete.RCC_FLEXURAL_FACTORS] if strength else None

    @property
    def modulus_estimate(self) -> list[float] | None:
        """The usual range of RCC's elastic modulus at this compressive strength."""
        strength = self.strength
        return [concrete.elastic_modulus(strength, c) for c in concrete.RCC_MODULUS_FACTORS] if strength else None

    def summary(self) -> dict[str, Any]:
        """The mix as plain data."""
        return {
            "mix": self.name or None,
            "strength_mpa": self.strength,
            "measured": self.measured,
            "band_mpa": self.band,
            "f28": self.curve and self.curve.f28,
            "s": self.curve and self.curve.s,
            "flexural_mpa": self.flexural,
            "flexural_estimate_mpa": self.flexural_estimate,
            "modulus_estimate_mpa": self.modulus_estimate,
            "by_age": records(self.by_age),
            "verdict": self.verdict.value,
            "checks": [check.summary() for check in self.checks],
        }


def work_strengths(
    sheet: Sheet, column: Column, age: float, limits: Sequence[Limit], unit: str | None, mix: str | None
) -> tuple[MixStrength, ...]:
    """Each mix's strengths, judged at `age` (days). `unit` is for a header with none; `mix` names the mixes' column."""
    strength = sheet.measured(column, "MPa", _STRENGTH_RANGE_MPA, unit, _STRENGTH_UNITS)
    age_column = sheet.need("age", "Age (days)")
    ages = sheet.filled_down(sheet.numbers(age_column, "day", (0.01, 40_000)), age_column).round(6)
    flexural = sheet.numbers(None)
    if flexural_column := sheet.find("flexural_strength"):
        flexural = sheet.measured(flexural_column, "MPa", (0.05, 50), unit, _STRENGTH_UNITS)
    subjects = [find_subject(limit, sheet, {"compressive_strength", "flexural_strength"}) for limit in limits]
    sheet.remark(np.isnan(strength) & np.isnan(flexural), column, "there is no strength, so the row is left out.")
    return tuple(
        _mix(sheet, name, rows, age, ages, strength, flexural, subjects) for name, rows in _mixes(sheet, mix).items()
    )


def _mixes(sheet: Sheet, mix: str | None) -> dict[str, Mask]:
    """Rows by the mix's name or, where the sheet has none, by what went into the batch."""
    if named := [sheet.table.column(mix)] if mix else sheet.find_all("mix_id"):
        groups = sheet.groups(named)
        if mix or len(groups) < sheet.used.sum():  # a name on every row is the specimen's
            return groups
    recipe = [c.name for c in sheet.table.columns if c.quantity and c.quantity.stage == "batching"]
    unknown = [c.name for c in sheet.table.columns if not c.quantity and sheet.table.frame[c.name].nunique() > 1]
    if unknown:
        sheet.notes.append(f"{', '.join(map(repr, unknown))} is not used. If it tells mixes apart, name it with --mix.")
    numbers = sheet.table.frame.groupby(recipe, sort=False, dropna=False).ngroup().to_numpy() if recipe else 0
    if not np.any(numbers):
        return {"": sheet.used}
    sheet.notes.append(f"Rows with the same {', '.join(recipe)} are taken as one mix.")
    return {f"Mix {number + 1}": (numbers == number) & sheet.used for number in pd.unique(numbers[sheet.used])}


def _mix(
    sheet: Sheet,
    name: str,
    rows: Mask,
    age: float,
    ages: Array,
    strengths: Array,
    flexurals: Array,
    subjects: Sequence[Subject],
) -> MixStrength:
    tested, at_age = rows & np.isfinite(strengths), rows & (ages == age)
    results = pd.DataFrame({"age": ages[tested], "strength": strengths[tested]})
    by_age = results.groupby("age")["strength"].agg(specimens="count", mean="mean", sd="std").reset_index()
    curve = concrete.fit_age_curve(results["age"], results["strength"]) if len(by_age) > 1 else None
    strength, flexural = _mean(strengths[at_age]), _mean(flexurals[at_age])
    measured = strength is not None
    band = tuple(map(float, curve.band(age, _LEVEL))) if curve else (math.nan, math.nan)
    if strength is None and curve:
        strength = float(curve(age))
    beyond = curve and not curve.ages.min() <= age <= curve.ages.max()
    from_curve = f"Not tested at {age:g} days: " + ("beyond the ages tested." if beyond else "read from the curve.")
    checks = []
    for subject in subjects:
        predicted, note = False, ""
        if subject.key == "compressive_strength":
            value, predicted, note = strength, not measured, "" if measured or not curve else from_curve
        elif subject.key == "flexural_strength" and flexural is None and strength:
            value, predicted, note = concrete.flexural_strength(strength), True, "Estimated from compressive strength."
        elif subject.key == "flexural_strength":
            value = flexural
        else:
            # A hardened property counts only at the specified age; slump and the like are the batch's.
            column = subject.column
            ageless = bool(column and sheet.table.frame[column.name][rows].nunique() == 1 and not _gains(column))
            value = _mean(sheet.numbers(column)[rows if ageless else at_age])
        value = None if value is None else subject.in_limit_unit(value)
        checks.append(subject.limit.check(value, predicted=predicted, note=note))
    known_band = (band[0], band[1]) if math.isfinite(band[0]) else None
    return MixStrength(name, results, by_age, curve, strength, measured, known_band, flexural, tuple(checks))


def _gains(column: Column) -> bool:
    quantity = column.quantity
    return quantity is None or (quantity.stage == "result" and quantity.family != "workability")


def _mean(values: Array) -> float | None:
    return float(np.nanmean(values)) if np.isfinite(values).any() else None
