"""The Marshall paper: a network, ANFIS and Multi Expression Programming on a mix's volumetrics."""

from collections.abc import Iterator
from functools import partial
from math import nan

import numpy as np
import pandas as pd

from pavelab.analysis.distribution import rows_per_input
from pavelab.fitting.comparison import Comparison
from pavelab.fitting.dataset import Dataset
from pavelab.fitting.prepare import prepare
from pavelab.numbers import readable
from pavelab.quantities import convert, lookup
from pavelab.reports.document import Block, Chart, Grid, Heading, Paragraph, Verdict
from pavelab.reports.figures.studies import poles_figure
from pavelab.reports.validation import held_out_blocks, split_blocks
from pavelab.studies.columns import required_columns
from pavelab.studies.equations import marshall_flow, marshall_stability
from pavelab.studies.grids import data_grids, validity_rows
from pavelab.studies.marshall_searches import network_grid, objective_grid, search_models
from pavelab.studies.simulation import MARSHALL_STATISTICS, marshall_table
from pavelab.studies.study import (
    Finding,
    Setting,
    Study,
    explanation_blocks,
    failure_remarks,
    held_out_scores,
    mean_scores,
    results_of,
    sound_text,
    splits_text,
)
from pavelab.tables import Column, Table
from pavelab.validation.scores import all_scores, share_within
from pavelab.validation.splits import scheme

MEP, OUR_MEP = "MEP", "MEP, our defaults"
MODELS = {
    "ANN": "ann:hidden=10,regularization=early_stopping,epochs=35",
    "ANFIS": "anfis:rules=6,membership=triangular,epochs=50",
    MEP: "mep:operators=paper,error=mae,population=100,genes=500,generations=1000,mutation_probability=0.01,rounds=1,"
    "max_size=500,linear_scaling=False,fit_constants=False,allow_poles=True,held_out_share=0",
    OUR_MEP: "mep",
    "MLR": "linear",
}
_INPUTS = ("aggregate_content", "bitumen_content", "gmb", "gmm", "gsb", "air_voids", "vfa", "vma")
# For each target: the paper's unit, its tolerance in it, and Table 7's R, NSE and RMSE on the test part.
_UNITS = {"stability": ("kgf", 40), "flow": ("0.25 mm", 0.5)}
_PAPER = {
    "stability": {"ANN": (0.950, 0.900, 36.33), "ANFIS": (0.966, 0.922, 32.22), MEP: (0.968, 0.936, 29.01)},
    "flow": {"ANN": (0.973, 0.946, 0.44), "ANFIS": (0.980, 0.960, 0.38), MEP: (0.982, 0.964, 0.36)},
}
# Section 4.1: the percentage of all rows, those for training included, within that tolerance.
_PAPER_WITHIN = {
    "stability": {"ANN": 87.76, "ANFIS": 90.09, MEP: 90.38},
    "flow": {"ANN": 84.84, "ANFIS": 88.05, MEP: 91.84},
}
_MEANS = {"ps": 95.94, "gsb": 2.660, "va": 5.50, "vfa": 62.81, "vma": 14.79}


def run(setting: Setting) -> Study:
    setting = setting.on_every_core()
    table = setting.table(marshall_table(setting.seed))
    columns, inputs = required_columns(table, list(_PAPER)), required_columns(table, [*_INPUTS, "density"])
    density = inputs.pop("density", None)
    named = [column.name for column in [*inputs.values(), *([density] if density and "gmb" not in inputs else [])]]
    data = prepare(table, [c.name for c in columns.values()], named, group=setting.group, source=setting.source)
    splits = scheme("three-way", runs=setting.runs)
    protocol = setting.during(0, 0.15, "random splits").by_row(data, MODELS, splits)
    networks, settings = search_models(MODELS["ANN"], MODELS[MEP])
    searched = setting.during(0.15, 0.2, "searching").by_row(data, networks | settings, scheme("three-way"))
    tried = dict.fromkeys(settings, searched) | {MEP: protocol}
    sound = setting.during(0.2, 0.8, "by mix").soundly(data, MODELS, folds=5)
    fits = [(data.with_target(position), MODELS[OUR_MEP]) for position in range(len(columns))]
    explanations = setting.during(0.8, 1, "explaining").explained(fits, sound)

    results: list[Finding] = []
    blocks = _data_blocks(table, data, len(protocol.protocol.parts(0, 0).training))
    for position, (key, target) in enumerate(zip(columns, data.targets, strict=True)):
        unit, tolerance = _UNITS[key]
        for name in MODELS:
            r, nse, rmse = _PAPER[key].get(name, (nan, nan, nan))
            paper = {"r": r, "r2": nse, "rmse": rmse if target.unit else nan}
            ours, honest = mean_scores(protocol, position, name), held_out_scores(sound, position, name)
            results += results_of(target, name, paper, ours, honest, target.unit and unit)
        within = float(convert(tolerance, unit, target.unit)) if target.unit else None
        if within:
            results += _shares_within(protocol, sound, position, _PAPER_WITHIN[key], within)
        blocks += [Heading(target.name), *split_blocks(protocol, position), _validity_grid(protocol, sound, position)]
        blocks += [network_grid(searched, position, networks), objective_grid(position, tried)]
        blocks += [Heading("MEP under sound validation", 3), *held_out_blocks(sound, position, MEP, within)]
        blocks += [Heading(f"{OUR_MEP}, on all rows", 3), *explanation_blocks(explanations[position])]

    remarks = [
        f"{t.name} has no unit, so the paper's RMSE is not shown. See `units`." for t in data.targets if not t.unit
    ]
    if absent := [lookup(key).symbol for key in _INPUTS if key not in inputs]:
        stand_in = f" {density.name} stands in for Gmb." if density and "gmb" not in inputs else ""
        remarks.append(f"The file lacks the paper's {', '.join(absent)}.{stand_in} `pavelab fit` uses all its columns.")
    return Study(
        name="marshall",
        origin=table.origin,
        data=setting.data,
        runs=splits.runs,
        protocol=f"{splits_text(splits.runs, '70/15/15')}, on the test part, from {', '.join(named)}.",
        sound=f"{sound_text(sound)}.",
        results=results,
        blocks=[*blocks, *_equation_blocks(table, inputs, columns)],
        remarks=[*remarks, *failure_remarks(sound), *data.remarks],
    )


def _shares_within(
    protocol: Comparison, sound: Comparison, position: int, printed: dict[str, float], tolerance: float
) -> Iterator[Finding]:
    target = protocol.data.targets[position]
    figure = f"% within ±{readable(tolerance, 3)} ({target.unit})"
    for name in (name for name in MODELS if name in printed):
        measured, fitted = np.hstack(list(protocol.first_split(position, name).values()))
        rows, held_out = sound.held_out(position, name)
        honest = share_within(sound.data.Y[rows, position], held_out, tolerance)
        yield Finding(
            target.label, name, figure, printed[name], 100 * share_within(measured, fitted, tolerance), 100 * honest
        )


def _validity_grid(protocol: Comparison, sound: Comparison, position: int) -> Grid:
    """The paper's Table 8, which it gives for MEP alone."""
    frame = pd.DataFrame(validity_rows(position, list(MODELS), {"paper's": protocol, "sound": sound}))
    note = "On the first split's test part, and on all rows as sound validation holds them out."
    return Grid(f"Validity for {sound.data.targets[position].label}", frame, note, dict.fromkeys(frame.columns, 3))


def _data_blocks(table: Table, data: Dataset, training_rows: int) -> list[Block]:
    """The paper's Tables 1 to 3, and its check of rows against inputs."""
    check = rows_per_input(training_rows, len(data.inputs))
    note = "The volumetrics are tied by identities: the paper's eight inputs have four degrees of freedom."
    return [
        Heading("The data"),
        *data_grids(table, data, "spearman", note),
        Paragraph(f"There are {check.ratio:.1f} training rows for each input: {check.verdict}."),
    ]


def _equation_blocks(table: Table, inputs: dict[str, Column], targets: dict[str, Column]) -> list[Block]:
    """Eqs. 22 and 23: their poles and, if the table has their inputs, their scores on it."""
    gsb, va = np.linspace(*MARSHALL_STATISTICS["Gsb"][2:], 2500), np.linspace(2.2, 9.85, 2500)
    sweeps = {
        "Gsb": (gsb, np.asarray(marshall_stability(**_MEANS | {"gsb": gsb}))),
        "Va (%)": (va, np.asarray(marshall_stability(**_MEANS | {"va": va}))),
    }
    near_pole = ", ".join(f"{marshall_stability(**_MEANS | {'gsb': g}):.0f}" for g in (2.652, 2.653, 2.654))
    jump = abs(marshall_flow(**_MEANS, gmb=2.363) - marshall_flow(**_MEANS | {"gsb": _MEANS["gsb"] + 1e-6}, gmb=2.363))
    draw = partial(poles_figure, "MS (kg)", sweeps, *MARSHALL_STATISTICS["MS (kg)"][2:])
    blocks: list[Block] = [
        Heading("The published equations"),
        Verdict(
            "Do not design with the paper's Eqs. 22 and 23.",
            "warning",
            f"Eq. 22 has poles inside the range of its own data: a Gsb of 2.652, 2.653 and 2.654 gives {near_pole} kg. "
            f"In Eq. 23, adding 0.000001 to Gsb moves the flow by {jump:.2f} units.",
        ),
        Chart("Eq. 22 poles", draw, "Eq. 22 over the paper's range of one input, with the others at its means."),
    ]
    keys = {"ps": "aggregate_content", "gsb": "gsb", "va": "air_voids", "vfa": "vfa", "vma": "vma", "gmb": "gmb"}
    given = {symbol: table.numbers(inputs[key].name) for symbol, key in keys.items() if key in inputs}
    if "bitumen_content" in inputs:
        given.setdefault("ps", 100 - table.numbers(inputs["bitumen_content"].name))
    if given.keys() != keys.keys():
        return blocks
    with np.errstate(all="ignore"):
        values = {"flow": marshall_flow(**given), "stability": marshall_stability(**{s: given[s] for s in _MEANS})}
    rows = []
    for key, column in targets.items():
        measured, predicted = table.numbers(column.name), np.asarray(convert(values[key], _UNITS[key][0], column.unit))
        if column.unit and (both := np.isfinite(measured * predicted)).any():
            scores = all_scores(measured[both], predicted[both])
            rows.append((column.name, both.sum(), scores["r"], scores["r2"], scores["rmse"]))
    frame = pd.DataFrame(rows, columns=["Target", "Rows", "R", "R²", "RMSE"])
    return (
        [*blocks, Grid("Eqs. 22 and 23 on these rows", frame, "As printed, with nothing refitted.")] if rows else blocks
    )
