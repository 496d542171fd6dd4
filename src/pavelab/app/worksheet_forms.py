"""Each worksheet's options as fields of a form, and the calls that its command makes with them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from pavelab.app.reading import DECIMAL_MARKS
from pavelab.errors import PavelabError
from pavelab.lab.curves import CurveShape
from pavelab.lab.modulus_fit import Method
from pavelab.lab.optimum import Rule
from pavelab.reports.blend import blend_document
from pavelab.reports.document import Document
from pavelab.reports.marshall import marshall_document
from pavelab.reports.modulus import modulus_document
from pavelab.reports.tsr import tsr_document
from pavelab.tables import Table
from pavelab.tables.grid import text_of
from pavelab.worksheets.blend import BlendOptions, work_blend
from pavelab.worksheets.marshall import MarshallOptions, work_marshall
from pavelab.worksheets.modulus import ModulusOptions, work_modulus
from pavelab.worksheets.tsr import TsrOptions, work_tsr


@dataclass(frozen=True)
class Field:
    """`name` is the command's option. The choice "" leaves the option out. A field that is `more` is folded away."""

    name: str
    label: str
    choices: Mapping[str, str] | None = None
    text: bool = False
    more: bool = False


@dataclass(frozen=True)
class WorksheetForm:
    """`document` takes the table and the command's options. `options` makes those from the fields that are filled."""

    fields: tuple[Field, ...]
    document: Callable[[Table, dict[str, Any]], Document]
    spec: Literal["needed", "optional", "none"]
    options: Callable[[dict[str, Any]], dict[str, Any]] = dict


def option_words(options: Mapping[str, Any]) -> list[Any]:
    """The options as they are typed after the command."""
    words: list[Any] = []
    for name, value in options.items():
        option = f"--{name.replace('_', '-')}"
        if name == "whole":
            words.append("--whole" if value else "--fractions")
        elif name == "details":
            words += [word for label, text in value.items() for word in ("--detail", f"{label}={text}")]
        elif isinstance(value, list):
            words += [word for item in value for word in (option, item)]
        else:
            values = value if isinstance(value, tuple) else [value]
            words += [option, *(text_of(item) if isinstance(item, float) else item for item in values)]
    return words


def _named(blank: str, *names: str) -> dict[str, str]:
    return {"": blank} | {name: name for name in names}


_DETAILS = ("Project", "Binder grade", "Mixing temperature", "Compaction temperature")
_HEADER = "As in the header"
_NMAS = Field("nmas", "Nominal size (mm)")
_DECIMAL = Field("decimal", "Decimal mark", DECIMAL_MARKS, more=True)


def _marshall_options(filled: dict[str, Any]) -> dict[str, Any]:
    if "gb" not in filled:
        raise PavelabError("Enter Gb, the binder's specific gravity.")
    details = {label: filled.pop(label) for label in _DETAILS if label in filled}
    return filled | {"details": details}


def _marshall(table: Table, options: dict[str, Any]) -> Document:
    rule, curve = options.pop("rule", None), CurveShape(options.pop("curve", CurveShape.QUADRATIC))
    return marshall_document(work_marshall(table, MarshallOptions(rule=rule and Rule(rule), curve=curve, **options)))


def _blend_options(filled: dict[str, Any]) -> dict[str, Any]:
    return filled | {"whole": filled.get("whole") != "fractions"}


def _tsr_options(filled: dict[str, Any]) -> dict[str, Any]:
    least = filled.pop("least_tsr", None)
    return filled if least is None else filled | {"require": [f"TSR >= {least:g} %"]}


def _modulus_options(filled: dict[str, Any]) -> dict[str, Any]:
    stresses = tuple(filled.pop(name) for name in ("confining", "deviator") if name in filled)
    if len(stresses) == 1:
        raise PavelabError("A design stress needs both the confining and the deviator stress.")
    return filled | {"design_stress": stresses} if stresses else filled


def _modulus(table: Table, options: dict[str, Any]) -> Document:
    method = Method(options.pop("method", Method.LOG_LINEAR))
    return modulus_document(work_modulus(table, ModulusOptions(method=method, **options)))


FORMS = {
    "marshall": WorksheetForm(
        (
            Field("gsb", "Gsb, aggregate"),
            Field("gb", "Gb, binder"),
            _NMAS,
            Field("binder", "Check at binder (%)"),
            Field("gmm", "Gmm, if not in the grid", more=True),
            Field("gmm_at", "Gmm's binder (%)", more=True),
            Field("gse", "Gse, in place of Gmm", more=True),
            Field("binder_basis", "Binder is a % of", _named(_HEADER, "mix", "aggregate"), more=True),
            Field("stability", "Stability is", _named(_HEADER, "measured", "corrected"), more=True),
            Field("stability_unit", "Stability unit", _named(_HEADER, "kN", "N", "kgf", "lbf"), more=True),
            Field("flow_unit", "Flow unit", _named(_HEADER, "mm", "0.25 mm", "0.01 in"), more=True),
            Field("ring_constant", "Ring: load a division", more=True),
            Field("rule", "Optimum by", _named("The specification", *map(str, Rule)), more=True),
            Field("curve", "Curves", _named("quadratic", "piecewise"), more=True),
            Field("p200", "Passing 0.075 mm (%)", more=True),
            Field("tsr", "TSR (%)", more=True),
            Field("gca", "SMA: Gca", more=True),
            Field("rodded_density", "SMA: rodded (kg/m³)", more=True),
            Field("coarse", "SMA: coarse (%)", more=True),
            Field("draindown", "SMA: draindown (%)", more=True),
            _DECIMAL,
            *(Field(label, label, text=True, more=True) for label in _DETAILS),
        ),
        _marshall,
        "needed",
        _marshall_options,
    ),
    "blend": WorksheetForm(
        (
            _NMAS,
            Field("objective", "Aim for", {"": "The target grading", "cost": "The least cost"}),
            Field("smallest_share", "Smallest share (%)"),
            Field("whole", "Shares in", {"": "Whole percents", "fractions": "Fractions"}, more=True),
            Field(
                "gradings", "Figures are", _named(_HEADER, "passing", "retained-mass", "retained-percent"), more=True
            ),
            _DECIMAL,
        ),
        lambda table, options: blend_document(work_blend(table, BlendOptions(**options))),
        "needed",
        _blend_options,
    ),
    "tsr": WorksheetForm(
        (
            Field("least_tsr", "Least TSR (%)"),
            Field("gmm", "Gmm, if not in the grid"),
            Field("diameter", "Diameter (mm)"),
            Field("level", "Confidence, as 0.9", more=True),
            _DECIMAL,
        ),
        lambda table, options: tsr_document(work_tsr(table, TsrOptions(**options))),
        "optional",
        _tsr_options,
    ),
    "modulus": WorksheetForm(
        (
            Field("confining", "Design σ3 (kPa)"),
            Field("deviator", "Design σd (kPa)"),
            Field("method", "Fit", _named("log-linear", "nonlinear")),
            Field("stress_unit", "Stress unit", _named(_HEADER, "kPa", "MPa", "psi"), more=True),
            Field("modulus_unit", "Modulus unit", _named(_HEADER, "MPa", "kPa", "psi", "ksi"), more=True),
            Field("specimen", "Specimen column", text=True, more=True),
            _DECIMAL,
        ),
        _modulus,
        "none",
        _modulus_options,
    ),
}
