"""The RCC paper: a random forest against three model trees, on inputs chosen by principal components."""

import numpy as np
import pandas as pd

from pavelab.analysis.association import varying_numbers
from pavelab.analysis.components import principal_components
from pavelab.fitting.comparison import Comparison
from pavelab.fitting.dataset import Dataset
from pavelab.fitting.prepare import prepare
from pavelab.fitting.training import train
from pavelab.reports.document import Block, Code, Grid, Heading
from pavelab.reports.validation import held_out_blocks, split_blocks
from pavelab.studies.columns import required_columns, unit_remarks
from pavelab.studies.grids import data_grids, validity_rows
from pavelab.studies.simulation import rcc_table
from pavelab.studies.study import (
    Finding,
    Setting,
    Study,
    explanation_blocks,
    held_out_scores,
    mean_scores,
    results_of,
    sound_text,
    splits_text,
)
from pavelab.validation.scores import log_error_band, mad_uncertainty
from pavelab.validation.search import with_settings
from pavelab.validation.splits import scheme

FOREST = "Random forest"
MODELS = {
    FOREST: "random-forest:n_estimators=100",
    "M5 rules": "m5rules:pruning_factor=4",
    "M5P": "m5p:pruning_factor=4",
    "CHAID": "chaid",
}
_RUNS = 20
_CHOSEN_INPUTS = 5
# Tables 3 to 5, on the test part: R, NSE, and the column headed RMSE, which holds the MSE.
_PAPER = {
    "compressive_strength": (
        (0.965, 0.931, 17.911),
        (0.828, 0.680, 83.507),
        (0.889, 0.774, 58.878),
        (0.897, 0.801, 51.842),
    ),
    "tensile_strength": ((0.984, 0.955, 0.070), (0.850, 0.706, 0.471), (0.882, 0.776, 0.358), (0.912, 0.817, 0.293)),
    "flexural_strength": ((0.970, 0.939, 0.197), (0.853, 0.673, 1.068), (0.843, 0.683, 1.033), (0.846, 0.651, 1.138)),
}


def run(setting: Setting) -> Study:
    setting = setting.on_every_core()
    table = setting.table(rcc_table(setting.seed))
    columns = required_columns(table, list(_PAPER))
    data = prepare(table, [c.name for c in columns.values()], group=setting.group, source=setting.source)
    chosen, components = _by_components(data)
    splits = scheme(runs=setting.runs or _RUNS, test_share=0.25)
    protocol = setting.during(0, 0.5, "random splits").by_row(chosen, _models(chosen), splits)
    sound = setting.during(0.5, 0.75, "by mix").soundly(data, _models(data), folds=4)  # 75 % to learn from
    fits = [(chosen.with_target(position), _models(chosen)[FOREST]) for position in range(len(columns))]
    explanations = setting.during(0.75, 1, "explaining").explained(fits)

    results: list[Finding] = []
    blocks: list[Block] = [*components, Heading("The data"), *data_grids(table, chosen, "pearson")]
    for position, (key, target) in enumerate(zip(columns, data.targets, strict=True)):
        for name, (r, nse, mse) in zip(MODELS, _PAPER[key], strict=True):
            ours, honest = mean_scores(protocol, position, name), held_out_scores(sound, position, name)
            results += results_of(target, name, {"r": r, "r2": nse, "rmse": mse**0.5}, ours, honest, "MPa")
        blocks += [Heading(target.name), *split_blocks(protocol, position)]
        blocks += [_validity_grid(protocol, sound, position), _tree_rules(protocol, position)]
        blocks += [Heading("The forest under sound validation", 3), *held_out_blocks(sound, position, FOREST)]
        blocks += explanation_blocks(explanations[position])
    return Study(
        name="rcc",
        origin=table.origin,
        data=setting.data,
        runs=splits.runs,
        protocol=f"{splits_text(splits.runs, '75/25')}, from {', '.join(v.name for v in chosen.inputs)}.",
        sound=f"{sound_text(sound)}, from all inputs.",
        results=results,
        blocks=blocks,
        remarks=[
            "The paper's columns headed RMSE hold the MSE, as its NSE shows. Their roots are given here.",
            *unit_remarks(data.targets, ["MPa"] * len(columns)),
            *data.remarks,
        ],
    )


def _models(data: Dataset) -> dict[str, str]:
    """Each split of the forest sees a random log2(inputs) + 1 of them: the default of Weka, which the paper ran."""
    inputs = len(data.inputs)
    share = min(1.0, round(inputs.bit_length() / inputs + 0.001, 3))  # the learner rounds the count down
    return MODELS | {FOREST: with_settings(MODELS[FOREST], {"max_features": share})}


def _by_components(data: Dataset) -> tuple[Dataset, list[Block]]:
    """The paper's choice: the five proportions that load most on the first unstandardised component, and the age."""
    ages = [variable.name for variable in data.inputs if variable.quantity_key == "age"]
    proportions = varying_numbers(data.input_frame().drop(columns=ages))
    if proportions.empty:
        return data, []
    components = principal_components(proportions, standardise=False)
    shares = {"Share of the variance": components.explained, "Cumulative": components.explained.cumsum()}
    frame = pd.concat([components.loadings, pd.DataFrame(shares).T]).iloc[:, :10].rename_axis("Input").reset_index()
    note = "Unstandardised, as in the paper, so the columns with the largest numbers lead. It ignores the target."
    if proportions.shape[1] <= _CHOSEN_INPUTS:
        note += f" It keeps {_CHOSEN_INPUTS} proportions, so here it removes none."
    grid = Grid("Principal components", frame, note, dict.fromkeys(frame.columns, 3))
    return data.with_inputs([*components.select_by_first(_CHOSEN_INPUTS), *ages]), [Heading("Choice of inputs"), grid]


def _validity_grid(protocol: Comparison, sound: Comparison, position: int) -> Grid:
    """The paper's Table 6, on the test part, and its Table 7, on all the data."""
    rows = []
    for model in MODELS:
        tested, held_out = sound.held_out(position, model)
        every_row = {
            "paper's": tuple(np.hstack(list(protocol.first_split(position, model).values()))),
            "sound": (sound.data.Y[tested, position], held_out),
        }
        for row in validity_rows(position, [model], {"paper's": protocol, "sound": sound}):
            measured, predicted = every_row[row["Protocol"]]
            band = log_error_band(measured, predicted)
            errors = {"Mean log error": band and band.mean, "Its SD": band and band.sd}
            rows.append(row | errors | {"MAD (%)": mad_uncertainty(predicted).percent})
    frame, label = pd.DataFrame(rows), sound.data.targets[position].label
    note = (
        "The paper's protocol has the criteria on the first split's test part, and the log error and MAD on its "
        "training rows too. Sound validation holds out every row. A prediction of zero has no log error."
    )
    return Grid(f"Validity for {label}", frame, note, dict.fromkeys(frame.columns, 3) | {"MAD (%)": 1})


def _tree_rules(protocol: Comparison, position: int) -> Code:
    """The paper's Fig. 3 and Tables A1 to A3: the conditions of each leaf, and its linear model."""
    target, rows = protocol.data.targets[position], protocol.protocol.parts(position, 0).training
    predictor = train(protocol.data, position, rows, MODELS["M5P"])[0]
    return Code(f"M5P for {target.label}, from the first split's training part", predictor.describe(target.name))
