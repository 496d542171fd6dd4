"""The SMA paper: a cubic SVM against two hybrid ANFIS models, over 1,000 random splits."""

from functools import partial
from math import nan
from typing import Any

import numpy as np
import pandas as pd

from pavelab.columns import read
from pavelab.examples import example_path
from pavelab.fitting.comparison import Comparison
from pavelab.fitting.dataset import Dataset
from pavelab.fitting.predictor import Predictor
from pavelab.fitting.prepare import LEAST_MIXES, prepare
from pavelab.fitting.training import train
from pavelab.reports.document import Block, Chart, Grid, Heading
from pavelab.reports.figures.scores import parity_figure
from pavelab.reports.validation import run_blocks, split_blocks
from pavelab.studies.columns import required_columns
from pavelab.studies.study import (
    Finding,
    Setting,
    Study,
    held_out_scores,
    mean_scores,
    results_of,
    sound_text,
    splits_text,
)
from pavelab.tables.statistics import describe
from pavelab.validation.scores import all_scores, pearson
from pavelab.validation.splits import scheme

SVM, LINEAR = "SVM", "Eq. 5"
MODELS = {
    SVM: "svr:kernel=cubic,C=1,gamma=1",
    "PSOANFIS": "anfis-pso:population=25,inertia=0.01,consequents=evolved",
    "GAANFIS": "anfis-ga:population=25,crossover_rate=0.4,mutation_rate=0.7,consequents=evolved",
}
_UNITS = {"stability": "kN", "flow": "mm", "quotient": "kN/mm"}
# Tables 6 and 7, and section 4.3.
_PAPER = {
    "stability": {
        SVM: {"rmse": 0.4004, "mae": 0.2741, "r": 0.9246},
        "PSOANFIS": {"rmse": 0.5485, "mae": 0.3782, "r": 0.8655},
        "GAANFIS": {"rmse": 0.5769, "mae": 0.4206, "r": 0.8463},
    },
    "flow": {SVM: {"rmse": nan, "r": 0.9429}},
    "quotient": {SVM: {"rmse": nan, "r": 0.9085}},
}
_PAPER_LINEAR_R = {"stability": 0.82, "flow": 0.76, "quotient": 0.73}
_PAPER_SHARE_KEPT = {"stability": 77.4, "flow": 90.0, "quotient": 90.0}


def run(setting: Setting) -> Study:
    table = read(setting.file or example_path("sma.csv"), setting.sheet, **setting.reading)
    columns = required_columns(table, list(_UNITS))
    data = prepare(table, [c.name for c in columns.values()], group=setting.group, source=setting.source)
    grouped = data if setting.group else _by_series(data)
    splits = scheme(runs=setting.runs)
    results: list[Finding] = []
    blocks: list[Block] = []
    held_out, linear = {}, []
    for position, (key, target) in enumerate(zip(columns, data.targets, strict=True)):
        models = {name: MODELS[name] for name in _PAPER[key]}
        step = setting.during(*{"stability": (0, 0.9), "flow": (0.9, 0.95), "quotient": (0.95, 1)}[key], target.label)
        protocol = step.during(0, 0.98, "random splits").by_row(data.with_target(position), models, splits)
        sound = step.during(0.98, 1, "by series").soundly(
            grouped.with_target(position), {**models, LINEAR: "linear"}, 12
        )
        kept = trimmed(protocol)
        held_out[key] = _every_row(sound, SVM)
        for name, paper in _PAPER[key].items():
            ours, honest = mean_scores(protocol, 0, name, kept), held_out_scores(sound, 0, name)
            results += results_of(target, name, paper, ours, honest, _UNITS[key])
        results += _ten_folds(step.during(1, 1, "ten folds"), data.with_target(position), sound)
        if key == "quotient" and len(held_out) == len(_UNITS):
            results += _derived_quotient(data, position, held_out["stability"] / held_out["flow"])
        equation = train(data, position, data.measured_rows(position), "linear")[0]
        linear.append(_coefficients(data, position, equation))
        honest_r = held_out_scores(sound, 0, LINEAR)["r"]
        results.append(Finding(target.label, LINEAR, "R", _PAPER_LINEAR_R[key], linear[-1]["R"], honest_r))
        results.append(Finding(target.label, "", "Runs kept (%)", _PAPER_SHARE_KEPT[key], 100 * kept.mean(), 100))
        blocks += [Heading(target.name), _trimming_grid(protocol, kept), *run_blocks(protocol, 0, kept)]
        blocks += [*split_blocks(protocol, 0), _equation_chart(sound, equation)]

    used = [variable.name for variable in (*data.inputs, *data.targets)]
    headers = {"min": "Minimum", "max": "Maximum", "mean": "Mean", "sd": "SD", "median": "Median"}
    statistics = describe(table).filter(used, axis=0)[list(headers)].rename(columns=headers)
    tables = {"table_4": statistics.rename_axis("Column").reset_index(), "table_7": pd.DataFrame(linear)}
    published = [
        Grid(title, frame, decimals=dict.fromkeys(frame.columns, 2), brief=True)
        for title, frame in zip(("Table 4: statistics", "Table 7: Eq. 5"), tables.values(), strict=True)
    ]
    return Study(
        name="sma",
        origin=table.origin,
        data="published" if setting.file is None else "user",
        runs=splits.runs,
        protocol=f"{splits_text(splits.runs, '70/30')}, less each split in which some model's "
        "RMSE is above its 90th percentile. Eq. 5 is scored on the rows it was fitted to.",
        sound=f"{sound_text(sound, 'mixes' if grouped is data else 'binder series')}, and no run dropped.",
        results=results,
        blocks=[Heading("The data, and the linear equation"), *published, *blocks],
        remarks=data.remarks,
        frames=tables,
    )


def trimmed(comparison: Comparison) -> np.ndarray:
    """The runs that the paper keeps: those in which no model's RMSE is above its own 90th percentile.

    Of a handful of runs that may be none, and then all are kept.
    """
    errors = np.array(list(comparison.values(0).values()))
    kept = np.all(errors <= np.quantile(errors, 0.9, axis=1, keepdims=True), axis=0)
    return kept if kept.any() else ~kept


def _by_series(data: Dataset) -> Dataset:
    """With each series in the place of a mix. With too few, the mixes stand."""
    enough = data.series is not None and len(np.unique(data.series)) >= LEAST_MIXES
    return data.model_copy(update={"groups": data.series}) if enough else data


def _ten_folds(setting: Setting, data: Dataset, sound: Comparison) -> list[Finding]:
    """Section 3.7 validates the SVM in 10 folds, and prints no score of that."""
    folds = setting.by_row(data, {SVM: MODELS[SVM]}, scheme("k-fold", folds=10, repeats=1))
    blank, scores = dict.fromkeys(("rmse", "mae", "r"), nan), held_out_scores(folds, 0, SVM)
    found = results_of(data.targets[0], SVM, blank, scores, held_out_scores(sound, 0, SVM))
    return [finding._replace(figure=f"{finding.figure}, 10 folds") for finding in found]


def _every_row(comparison: Comparison, model: str) -> np.ndarray:
    rows, predicted = comparison.held_out(0, model)
    return pd.Series(predicted, rows).reindex(range(len(comparison.data.X))).to_numpy()


def _derived_quotient(data: Dataset, position: int, predicted: np.ndarray) -> list[Finding]:
    """MQ is MS/MF, so it needs no model of its own. That holds where the columns' units agree."""
    stability, flow, quotient = data.Y.T
    rows = np.isfinite(predicted * quotient)
    if rows.sum() < LEAST_MIXES or not np.allclose((stability / flow)[rows], quotient[rows], rtol=0.02):
        return []
    blank, scores = dict.fromkeys(("rmse", "r"), nan), all_scores(quotient[rows], predicted[rows])
    return results_of(data.targets[position], "SVM's MS/MF", blank, blank, scores)


def _coefficients(data: Dataset, position: int, predictor: Predictor) -> dict[str, Any]:
    """The slope of each input, the constant and R."""
    rows = data.measured_rows(position)
    names = [feature.name for feature in predictor.features.columns]
    constant = predictor.form.predict(np.zeros((1, len(names))))[0]
    slopes = dict(zip(names, predictor.form.predict(np.eye(len(names))) - constant, strict=True))
    r = pearson(data.Y[rows, position], predictor.predict(data.X[rows]))
    return {"Target": data.targets[position].label, **slopes, "Constant": constant, "R": r}


def _equation_chart(sound: Comparison, equation: Predictor) -> Chart:
    """The paper's Fig. 10, beside the same equation on rows that it has not seen."""
    data, (rows, held_out) = sound.data, sound.held_out(0, LINEAR)
    target, measured = data.targets[0], data.Y[rows, 0]
    panels = {
        "Fitted to all rows": {"": (measured, equation.predict(data.X[rows]))},
        "Sound validation": {"": (measured, held_out)},
    }
    caption = "Eq. 5 on the rows that it was fitted to, as in the paper, and on rows held out."
    return Chart(f"{target.label} Eq. 5", partial(parity_figure, target.name, panels), caption)


def _trimming_grid(comparison: Comparison, kept: np.ndarray) -> Grid:
    """The paper's Table 6, with and without its trimming."""
    scores = {label: comparison.values(0, score) for label, score in (("R", "r"), ("RMSE", "rmse"), ("MAE", "mae"))}
    rows = [
        {"Model": model, "Runs": f"{which} ({chosen.sum()})"}
        | {
            f"{name} {label}": pd.Series(values[model][chosen]).agg(statistic)
            for label, values in scores.items()
            for name, statistic in (("Mean", "mean"), ("SD of", "std"))
        }
        for model in scores["R"]
        for which, chosen in (("trimmed", kept), ("all", np.ones_like(kept)))
    ]
    note = "Dropping the worst runs lowers the mean error and its spread. The plots show the trimmed runs."
    return Grid(f"Trimming for {comparison.data.targets[0].label}", pd.DataFrame(rows), note)
