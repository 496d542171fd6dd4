"""The plastic paper's data: the change that plastic makes to each property, and its steps of cleaning."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

import numpy as np
import pandas as pd

from pavelab.analysis.distribution import iqr_outliers
from pavelab.analysis.preparation import dosage_by_binder, impute, type_by_content
from pavelab.columns import read
from pavelab.errors import PavelabError
from pavelab.fitting.dataset import Dataset
from pavelab.fitting.prepare import prepare
from pavelab.fitting.variables import Variable
from pavelab.quantities import lookup
from pavelab.studies.columns import filled_columns, required_columns
from pavelab.studies.simulation import plastic_table
from pavelab.studies.study import Setting
from pavelab.tables import Table, sheet_names

PROPERTIES = ("air_voids", "stability", "flow", "its", "tsr")
_NUMBERS = ("absorption", "bitumen_content", "penetration", "particle_size")
_CATEGORIES = (
    *(f"mixing {word}" for word in ("process", "type", "technique", "method")),
    *(f"{word} replacement{mark}" for word in ("aggregate", "aggregates", "bitumen", "binder") for mark in ("", "?")),
)
_BY_AGGREGATE = re.compile(r"\bagg", re.IGNORECASE)
GRADATION, PLASTIC, MIXING = "Gradation", "Plastic type × content", "Mixing process"
ABSORPTION, BITUMEN, PENETRATION = "Aggregate absorption", "Bitumen content", "Bitumen penetration"
_PAPER_NAMES = {"absorption": ABSORPTION, "bitumen_content": BITUMEN, "penetration": PENETRATION}


def effect_datasets(setting: Setting) -> dict[str, Dataset]:
    """For each property, sample / control - 1 and the paper's inputs, from the first sheet that has both results."""
    found: dict[str, Dataset] = {}
    for table in _tables(setting):
        for key in (key for key in PROPERTIES if key not in found):
            control = next(iter(filled_columns(table, [f"control {lookup(key).name}"]).values()), None)
            if control and (sample := filled_columns(table, [key]).get(key)):
                roles = {"group": setting.group, "source": setting.source, "control": control.name}
                data = _with_plastic_by_type(_by_binder(prepare(table, sample.name, _input_names(table), **roles)))
                name = f"{lookup(key).symbol} effect"
                found[key] = data.model_copy(
                    update={"targets": (data.targets[0].model_copy(update={"label": name, "name": name}),)}
                )
        if len(found) == len(PROPERTIES):
            break
    if not found:
        raise PavelabError(
            f"{setting.file} has no result beside its control mix's. The plastic study needs a pair of columns such as "
            "'MS (kN)' and 'MS control (kN)', for air voids, stability, flow, ITS or TSR. If it has one, give `sheet`."
        )
    return {key: found[key] for key in PROPERTIES if key in found}


def _tables(setting: Setting) -> Iterator[Table]:
    sheets = sheet_names(setting.file) if setting.file and not setting.sheet else []
    if setting.file is None or len(sheets) < 2:
        yield setting.table(plastic_table(setting.seed))
        return
    for sheet in sorted(sheets, key=lambda name: "effect" not in name.lower()):
        with suppress(PavelabError):  # a workbook also has sheets of notes and lists
            yield read(setting.file, sheet, **setting.reading)


def _input_names(table: Table) -> list[str]:
    columns = [*required_columns(table, ["modifier_dosage"]).values()]
    columns += filled_columns(table, ["modifier_type", *_NUMBERS]).values()
    columns += [column for column in table.columns if column.sieve_mm and column.kind == "number"]
    columns += filled_columns(table, _CATEGORIES, "category").values()
    return list(dict.fromkeys(column.name for column in columns))


def _is_by_aggregate(variable: Variable) -> bool:
    return variable.quantity_key == "modifier_dosage" and bool(_BY_AGGREGATE.search(variable.name.replace("_", " ")))


def _by_binder(data: Dataset) -> Dataset:
    """A dosage by the aggregate's weight becomes one by the binder's, if the binder content is known."""
    columns = [*zip(data.inputs, data.X.T, strict=True), *((c.variable, c.code) for c in data.constants)]
    binder = next((values for variable, values in columns if variable.quantity_key == "bitumen_content"), None)
    dose = next((j for j, variable in enumerate(data.inputs) if _is_by_aggregate(variable)), None)
    if dose is None or binder is None:
        return data
    inputs, X = list(data.inputs), data.X.copy()
    inputs[dose], X[:, dose] = _dosage("Plastic by binder"), dosage_by_binder(X[:, dose], binder)
    return data.model_copy(update={"inputs": tuple(inputs), "X": X})


def _dosage(label: str) -> Variable:
    return Variable(name=f"{label} (%)", label=label, unit="%", quantity_key="modifier_dosage")


def dosage_remarks(datasets: Iterable[Dataset]) -> list[str]:
    if any(_is_by_aggregate(variable) for data in datasets for variable in data.inputs):
        return [
            "No column gives the bitumen content, so the plastic stays by the aggregate's weight, unlike the paper's."
        ]
    return []


def _with_plastic_by_type(data: Dataset) -> Dataset:
    """In place of the plastic's type and content, a column for each type with its content."""
    by_key = {variable.quantity_key: variable for variable in data.inputs}
    dose, kind = by_key.get("modifier_dosage"), by_key.get("modifier_type")
    if dose is None or kind is None:
        return data
    frame = data.input_frame()
    content = frame[dose.name].rename("Plastic by aggregate" if _is_by_aggregate(dose) else "Plastic")
    products = type_by_content(frame[kind.name], content)
    made = [_dosage(str(name)) for name in products]
    kept = [j for j, variable in enumerate(data.inputs) if variable not in (dose, kind)]
    inputs = (*made, *(data.inputs[j] for j in kept))
    return data.model_copy(update={"inputs": inputs, "X": np.column_stack([products.to_numpy(), data.X[:, kept]])})


def cleaned(data: Dataset, seed: int) -> tuple[Dataset, pd.DataFrame]:
    """As the paper cleans, before any split: outliers of the target go, and blanks are imputed. Also what went."""
    outliers = iqr_outliers(pd.DataFrame({"effect": data.Y[:, 0]}))
    gone = pd.DataFrame({"Cell": [data.places[0][row] for row in outliers["row"]], "Effect": outliers["value"]})
    data = data.with_rows(np.setdiff1d(np.arange(len(data.X)), outliers["row"].to_numpy(int)))
    numeric, X = [variable.categories is None for variable in data.inputs], data.X.copy()
    X[:, numeric] = impute(data.input_frame().loc[:, numeric], seed=seed)
    return data.model_copy(update={"X": X}), gone


def families(inputs: Sequence[Variable]) -> dict[str, list[str]]:
    """The inputs that the paper adds, and reports, together."""
    found = {
        GRADATION: [variable.name for variable in inputs if variable.sieve_mm],
        PLASTIC: [variable.name for variable in inputs if variable.quantity_key == "modifier_dosage"],
    }
    return {family: names for family, names in found.items() if names}


def features(inputs: Sequence[Variable]) -> dict[str, list[str]]:
    """What the paper ranks and drops: the two families, and each other input alone, by one name on every sheet."""
    found = families(inputs)
    grouped = {name for names in found.values() for name in names}
    for variable in (variable for variable in inputs if variable.name not in grouped):
        name = MIXING if "mixing" in variable.name.lower() else _PAPER_NAMES.get(variable.quantity_key or "")
        found.setdefault(name or variable.label, []).append(variable.name)
    return found
