"""Relations that the glossary knows of: asphalt's volumetrics, concrete's cubic metre and the order of sieves."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import permutations
from typing import NamedTuple

import numpy as np

from pavelab.fitting.relations.identities import Amount, agrees, resolution
from pavelab.fitting.relations.kinds import Balance, Derived, Ordered
from pavelab.fitting.variables import Variable
from pavelab.lab import volumetrics
from pavelab.lab.concrete import absolute_volume
from pavelab.quantities import convert, dimension


class Formula(NamedTuple):
    """`text` has a place for each of `operands`, which are glossary keys. Values are in their usual units."""

    operands: tuple[str, ...]
    function: Callable[..., np.ndarray]
    text: str


VOLUMETRICS = {
    "gmm": Formula(("gse", "bitumen_content", "gb"), volumetrics.gmm, "100 / ((100 − {1}) / {0} + {1} / {2})"),
    "pba": Formula(("gse", "gsb", "gb"), volumetrics.pba, "100 × {2} × ({0} − {1}) / ({0} × {1})"),
    "pbe": Formula(("bitumen_content", "pba"), volumetrics.pbe, "{0} − {1} × (100 − {0}) / 100"),
    "air_voids": Formula(("gmb", "gmm"), volumetrics.va, "100 × (1 − {0} / {1})"),
    "vma": Formula(("gmb", "bitumen_content", "gsb"), volumetrics.vma, "100 − {0} × (100 − {1}) / {2}"),
    "vfa": Formula(("vma", "air_voids"), volumetrics.vfa, "100 × ({0} − {1}) / {0}"),
}

SCMS = ("fly_ash", "slag", "silica_fume", "metakaolin", "limestone_powder", "other_scm")
BINDERS = ("cement", *SCMS)
AGGREGATES = ("coarse_aggregate", "fine_aggregate", "recycled_aggregate")

# Usual specific gravities. They weigh only the change from a tested mix, so a few percent of error hardly shows.
_GRAVITIES = {
    "cement": 3.15, "fly_ash": 2.3, "slag": 2.9, "silica_fume": 2.2, "metakaolin": 2.5, "limestone_powder": 2.7,
    "other_scm": 2.4, "total_binder": 3.0, "water": 1.0, "superplasticizer": 1.1, "admixture": 1.1, "activator": 1.4,
    "coarse_aggregate": 2.65, "fine_aggregate": 2.65, "recycled_aggregate": 2.4, "total_aggregate": 2.65,
    "filler": 2.7, None: 2.4,
}  # fmt: skip
_USUAL_GB, _USUAL_GMB = 1.03, 2.35


def columns_of(inputs: Sequence[Variable], *keys: str) -> tuple[int, ...]:
    return tuple(j for j, variable in enumerate(inputs) if variable.quantity_key in keys and not variable.categories)


def is_condition(variable: Variable) -> bool:
    """Whether it says how a mix is tested, as age does, and not what the mix is."""
    return variable.quantity is not None and variable.quantity.stage == "condition"


def family_sums(inputs: Sequence[Variable], names: Sequence[str]) -> list[Amount]:
    """The totals that a ratio may use though no column holds them, as w/b does the binder."""
    families = {columns_of(inputs, *keys) for keys in (BINDERS, SCMS, AGGREGATES, ("bitumen_content",))}
    return [Amount(f"({' + '.join(names[j] for j in family)})", family) for family in sorted(families) if family[1:]]


def volumetric_relations(inputs: Sequence[Variable], X: np.ndarray, names: Sequence[str]) -> Iterator[Derived]:
    """The identities that the rows bear out; and Gmm and Pbe, which follow the binder content in any case."""
    single = {v.quantity_key: j for j, v in enumerate(inputs) if columns_of(inputs, v.quantity_key or "") == (j,)}
    scales, texts = dict.fromkeys(single, 1.0), {key: names[j] for key, j in single.items()}
    if "density" in single and "gmb" not in single:
        single["gmb"] = single["density"]
        scales["gmb"] = 1e-3 if np.nanmedian(X[:, single["density"]]) > 100 else 1.0
        texts["gmb"] = texts["density"] + (" / 1000" if scales["gmb"] != 1 else "")
    for key, formula in VOLUMETRICS.items():
        if key not in single:
            continue
        column = single[key]
        if set(formula.operands) <= single.keys():
            operands = tuple(single[operand] for operand in formula.operands)
            work_out = _scaled(formula.function, operands, [scales[operand] for operand in formula.operands])
            with np.errstate(all="ignore"):
                tolerance = resolution(X[:, column]) + 0.03 * np.abs(X[:, column])
                found = agrees(X[:, column], work_out(X, X), tolerance, 0.5)
            if found:
                text = f"{names[column]} = {formula.text.format(*(texts[operand] for operand in formula.operands))}"
                compacted = key in ("air_voids", "vma", "vfa") and "gmb" in single
                yield Derived(text, column, operands, work_out, (single["gmb"],) if compacted else operands)
                continue
        pb = single.get("bitumen_content")
        if key in ("gmm", "pbe") and pb is not None and 1 < np.nanmedian(X[:, pb]) < 15:
            yield _follows_binder(key, column, pb, X, names)


def _scaled(function: Callable[..., np.ndarray], operands: tuple[int, ...], scales: list[float]) -> Callable:
    return lambda rows, _: function(*(rows[:, operands] * scales).T)


def _follows_binder(key: str, column: int, pb: int, X: np.ndarray, names: Sequence[str]) -> Derived:
    typical = np.nanmedian(X[:, column])

    def gmm(rows: np.ndarray, original: np.ndarray) -> np.ndarray:
        scale = 1000 if typical > 100 else 1
        gse = volumetrics.gse(original[:, column] / scale, original[:, pb], _USUAL_GB)
        return scale * volumetrics.gmm(gse, rows[:, pb], _USUAL_GB)

    def pbe(rows: np.ndarray, original: np.ndarray) -> np.ndarray:
        scale = _USUAL_GMB / _USUAL_GB if typical > np.nanmedian(X[:, pb]) else 1  # more than Pb: it is by volume
        absorbed = 100 * (original[:, pb] - original[:, column] / scale) / (100 - original[:, pb])
        return scale * volumetrics.pbe(rows[:, pb], absorbed)

    text = f"{names[column]} follows {names[pb]}, for the same aggregate"
    return Derived(text, column, (pb,), gmm if key == "gmm" else pbe, follows=True)


def dosages(inputs: Sequence[Variable], X: np.ndarray, names: Sequence[str]) -> Iterator[Derived]:
    """An admixture given both by mass and for a weight of binder. The factor is each mix's own, as products differ."""
    binder = Amount("binder", columns_of(inputs, "total_binder")[:1] or columns_of(inputs, *BINDERS))
    admixtures = columns_of(inputs, "superplasticizer", "admixture") if binder.columns else ()
    for column, mass in permutations(admixtures, 2):
        if dimension(inputs[mass].unit) != "density" or dimension(inputs[column].unit) in ("density", None):
            continue
        with np.errstate(all="ignore"):
            shares = X[:, mass] / binder.of(X)
            usual = float(np.ma.median(np.ma.masked_invalid(X[:, column] / shares)))
        if agrees(X[:, column], usual * shares, 0.2 * X[:, column], 1):
            text = f"{names[column]} is in proportion to {names[mass]} / binder"
            yield Derived(text, column, (mass, *binder.columns), partial(_dosage, column, mass, binder, usual), (mass,))


def _dosage(column: int, mass: int, binder: Amount, usual: float, rows: np.ndarray, original: np.ndarray) -> np.ndarray:
    own = original[:, column] * binder.of(original) / original[:, mass]
    return np.where(np.isfinite(own), own, usual) * rows[:, mass] / binder.of(rows)


def cubic_metre(inputs: Sequence[Variable], X: np.ndarray, computed: set[int]) -> Balance | None:
    """Batch masses that come to about a cubic metre in the tested mixes must do so in any mix."""
    parts = {"total_binder": BINDERS, "total_aggregate": AGGREGATES}
    litres = np.zeros(len(inputs))
    for j, variable in enumerate(inputs):
        key = variable.quantity_key
        is_mass = dimension(variable.unit) == "density" or (variable.unit is None and key is not None)
        repeats = columns_of(inputs, *parts[key]) if key in parts else key is None and j in computed
        if key in _GRAVITIES and is_mass and not repeats and not variable.categories:
            litres[j] = convert(1.0, variable.unit, "kg/m3") * absolute_volume(1000.0, _GRAVITIES[key])
    masses = np.flatnonzero(litres)
    wetted = {"water_cement": ("cement",), "water_binder": (*BINDERS, "total_binder")}
    ratios = [] if columns_of(inputs, "water") else [key for key in wetted if columns_of(inputs, key)]

    def volume(rows: np.ndarray) -> np.ndarray:
        total = rows[:, masses] @ litres[masses]
        for key in ratios[:1]:
            binders = [j for j in columns_of(inputs, *wetted[key]) if litres[j]]
            total = total + rows[:, columns_of(inputs, key)[0]] * rows[:, binders].sum(axis=1)
        return total

    aggregates = tuple(j for j in columns_of(inputs, *AGGREGATES, "total_aggregate") if litres[j])
    volumes = volume(X)
    if not aggregates or np.isnan(volumes).all():
        return None
    low, middle, high = np.nanquantile(volumes, [0.25, 0.5, 0.75])
    if not 850 < middle < 1150:
        return None
    text = "The ingredients fill 1 m³ as the tested mixes do, and the aggregates make up any change"
    return Balance(text, tuple(masses.tolist()), volume, low - 1e-6, high + 1e-6, aggregates)


def sieve_orders(inputs: Sequence[Variable], X: np.ndarray, names: Sequence[str]) -> Iterator[Ordered]:
    """Percent passing rises with the sieve, and cumulative percent retained falls, where the rows say so."""
    for retained in (False, True):
        sizes = {
            j: v.sieve_mm
            for j, v in enumerate(inputs)
            if v.sieve_mm and not v.categories and (v.quantity_key == "retained") == retained
        }
        columns = tuple(sorted(sizes, key=sizes.__getitem__, reverse=retained))
        if len(set(sizes.values())) == len(sizes) > 1 and (np.diff(X[:, columns]) < 0).any(axis=1).mean() < 0.1:
            yield Ordered(" ≤ ".join(names[j] for j in columns), columns)
