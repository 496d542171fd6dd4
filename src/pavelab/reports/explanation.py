"""The report of why a model predicts what it does."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pavelab.explain import Explanation, Shapley, TargetExplanation
from pavelab.explain.workings import learned_form
from pavelab.fitting.model import OUTSIDE, Model
from pavelab.fitting.relations import short_names
from pavelab.fitting.variables import decode
from pavelab.forms.network import DenseNetwork
from pavelab.numbers import readable, with_unit
from pavelab.reports.document import (
    Block,
    Bullets,
    Chart,
    Code,
    Document,
    Grid,
    Heading,
    Paragraph,
    Tone,
    Verdict,
    cell_text,
)
from pavelab.reports.figures import explanation as figures
from pavelab.reports.figures.named_values import bars_figure, error_steps_figure

_MOST_CURVES = 12
_MOST_WATERFALLS = 6


def explanation_summary(explanation: Explanation) -> dict[str, Any]:
    """What `pavelab explain --json` prints."""
    targets = {}
    for name, target in explanation.targets.items():
        targets[name] = {
            "model": explanation.model.fits[target.position].learner,
            "importance": target.shap.importance.to_dict(),
            "family_importance": target.shap.family_importance.to_dict(),
            "sensitivity": target.sensitivity["share"].to_dict(),
            "permutation": target.permutation["rise"].to_dict(),
            "effects": target.effects,
            "shap": _shap_summary(target.shap) | {"cells": _cells(explanation.model, target)},
            "mixes": target.mixes and _shap_summary(target.mixes) | {"outside": explanation.outside},
            "dropped": None if target.dropped is None else target.dropped.to_dict("records"),
        }
    verdicts = [_verdict(explanation.model, target).text for target in explanation.targets.values()]
    return {"verdicts": verdicts, "relations": explanation.relations.texts, "targets": targets}


def _shap_summary(shap: Shapley) -> dict[str, Any]:
    how = {"base": shap.base, "exact": shap.exact, "method": shap.method}
    return how | {"predicted": shap.predicted, "values": shap.values.to_dict("list")}


def _cells(model: Model, target: TargetExplanation) -> list[str]:
    return [model.data.places[target.position][row] for row in target.rows]


def explanation_document(explanation: Explanation, interactions: bool = True) -> Document:
    """With `interactions`, it has the SHAP dependence and two-input plots too."""
    model, targets = explanation.model, list(explanation.targets.values())
    labels = targets[0].shap.labels
    order = (explanation.importance / explanation.importance.sum()).sum(axis=1).sort_values(ascending=False).index
    effects = explanation.effects.loc[order].rename(index=labels).rename_axis("More of").reset_index()
    blocks: list[Block] = [
        *(_verdict(model, target) for target in targets),
        Grid(
            "What raises or lowers each property",
            effects,
            "In a typical mix, within the tested range. These are the model's associations, not proven causes: "
            "inputs that varied together in the tests share or swap their credit.",
            brief=True,
        ),
    ]
    if explanation.relations.texts:
        blocks += [
            Paragraph("The inputs are tied. When one is swept, the others move with it so that these still hold:"),
            Bullets(explanation.relations.texts),
        ]
    for target in targets:
        blocks += [
            Heading(target.name),
            *_importance_blocks(model, target),
            *_mix_blocks(explanation, target),
            *_sweep_blocks(model, target),
            *(_interaction_blocks(model, target) if interactions else ()),
            *_dropping_blocks(model, target),
            *_working_blocks(model, target),
        ]
    title = f"What drives {', '.join(_label(model, target) for target in targets)}"
    return Document(title, f"From a model of {model.data.origin}", blocks)


def _label(model: Model, target: TargetExplanation) -> str:
    return short_names(model.targets)[target.position]


def _axis(model: Model, target: TargetExplanation) -> str:
    unit, label = model.targets[target.position].unit, _label(model, target)
    return f"{label} ({unit})" if unit and label != target.name else label


def _verdict(model: Model, target: TargetExplanation) -> Verdict:
    # By family: the values of tied inputs, such as two bitumens that exclude each other, are large and cancel.
    label, fit, importance = _label(model, target), model.fits[target.position], target.shap.family_importance
    if not fit.is_usable or not importance.any():
        detail = "What follows describes the model's guesses, not the material."
        return Verdict(f"The model of {label} does not beat the mean, so its reasons cannot be trusted.", "bad", detail)
    shares = 100 * importance / importance.sum()
    leading = [f"{name} ({share:.0f} %)" for name, share in shares[:3].items() if share >= 1]
    first = with_unit(importance.iloc[0], model.targets[target.position].unit, 2)
    detail = f"Shares of the mean absolute SHAP value, by family. The first moves a prediction by {first} on average."
    tone: Tone = "neutral"
    if fit.new_source and not fit.new_source.beats_mean:
        tone = "warning"
        detail += " The model does not carry to a new source, so these reasons may only tell its sources apart."
    return Verdict(f"{label} depends most on {', '.join(leading)}.", tone, detail)


def _importance_blocks(model: Model, target: TargetExplanation) -> list[Block]:
    shap, label, axis = target.shap, _label(model, target), _axis(model, target)
    unit = f" ({model.targets[target.position].unit})" if model.targets[target.position].unit else ""
    measures = pd.DataFrame(
        {
            f"Mean |SHAP|{unit}": shap.importance,
            f"Range when swept{unit}": target.sensitivity["range"],
            "Sensitivity (%)": target.sensitivity["share"],
            f"RMSE rise when shuffled{unit}": target.permutation["rise"],
            "SD of the rise": target.permutation["sd"],
        }
    ).loc[shap.importance.index]
    panels = {"By input": shap.importance.rename(shap.labels)}
    if len(shap.family_importance) < len(shap.importance):
        panels["By family"] = shap.family_importance
    tested = len(model.measured(target.position))
    which = f"all {tested} tested rows" if len(target.rows) == tested else f"{len(target.rows)} of {tested} tested rows"
    method = f"{'Exact' if shap.exact else 'Estimated'}, by {shap.method} against {shap.background} background mixes."
    others = {
        "Range sensitivity": target.sensitivity["share"].rename(shap.labels),
        "Permutation importance": target.permutation["rise"].rename(shap.labels),
    }
    cells = {"Cell": _cells(model, target)}
    return [
        Chart(
            f"{label} SHAP bars",
            partial(bars_figure, panels, [f"Mean |SHAP value|{unit}"] * len(panels)),
            f"How far each input moves a prediction, on average over {which}. {method}",
        ),
        Chart(
            f"{label} SHAP beeswarm",
            partial(figures.beeswarm_figure, shap, axis),
            "A dot is one tested row. Red on the right means that more of the input raises the prediction. "
            "Black is a category or a blank.",
        ),
        Chart(
            f"{label} sensitivity",
            partial(bars_figure, others, ["Share of all ranges (%)", f"Rise in RMSE{unit}"]),
            "Left: how far the prediction moves as one input crosses its range. "
            "Right: how much worse the model fits its own rows when one input is shuffled.",
        ),
        Grid(
            f"Importance for {label}",
            measures.rename(index=shap.labels).rename_axis("Input").reset_index(),
            "A sweep crosses the input's whole range, even where that makes a mix unlike any tested.",
            {"Sensitivity (%)": 1},
        ),
        Grid(f"SHAP {label}", _shap_frame(shap, shap.values, cells), shown_rows=0),
        Grid(f"SHAP by family {label}", _shap_frame(shap, shap.by_family, cells), shown_rows=0),
    ]


def _shap_frame(shap: Shapley, values: pd.DataFrame, first: dict[str, Any]) -> pd.DataFrame:
    ends = pd.DataFrame(first | {"Mean prediction": shap.base}), pd.DataFrame({"Prediction": shap.predicted})
    return pd.concat([ends[0], values, ends[1]], axis=1)


def _mix_blocks(explanation: Explanation, target: TargetExplanation) -> list[Block]:
    model, shap = explanation.model, target.mixes or target.shap
    label, blocks = _label(model, target), list[Block]([Heading("Mix by mix", 3)])
    if target.mixes:
        titles = {row: f"Mix {row + 1}" for row in range(min(len(shap.rows), _MOST_WATERFALLS))}
        frame = _shap_frame(shap, shap.values.rename(columns=shap.labels), {"Mix": range(1, len(shap.rows) + 1)})
        if any(explanation.outside):
            frame[OUTSIDE] = explanation.outside
        note = "The mean prediction and the inputs' pushes add up to the prediction."
        blocks.append(Grid(f"Your mixes for {label}", frame, note, brief=True, shown_rows=20))
    else:
        cells, highest, lowest = _cells(model, target), int(shap.predicted.argmax()), int(shap.predicted.argmin())
        titles = {highest: f"A high one: {cells[highest]}", lowest: f"A low one: {cells[lowest]}"}
    for row, title in titles.items():
        caption = "From the mean prediction to this mix's, the largest push first."
        if target.mixes and explanation.outside[row]:
            caption += f" This mix is outside the data: {explanation.outside[row]}."
        draw = partial(figures.waterfall_figure, shap, row, _axis(model, target), title)
        blocks.append(Chart(f"{label} waterfall {row + 1}", draw, caption))
    return blocks


def _sweep_blocks(model: Model, target: TargetExplanation) -> list[Block]:
    label, labels, names = _label(model, target), target.shap.labels, short_names(model.inputs)
    by_name = {curve.variable.name: curve for curve in target.curves if len(curve.rows) > 1}
    curves = [by_name[name] for name in target.shap.importance.index if name in by_name]
    if not curves:
        return []
    base = decode(target.base[None], model.inputs).iloc[0]
    effects = pd.DataFrame(
        {
            "Input": labels[curve.variable.name],
            "Otherwise held at": cell_text(base[curve.variable.name]),
            "Effect": target.effects[curve.variable.name],
            "Change": curve.change,
            "Moves with it": ", ".join(names[column] for column in curve.moved),
        }
        for curve in curves
    )
    points = pd.concat(
        pd.concat(
            [
                pd.DataFrame({"Swept": [curve.variable.name] * len(curve.rows)}),
                decode(curve.rows, model.inputs),
                pd.DataFrame({"Predicted": curve.predicted, "Lower": curve.lower, "Upper": curve.upper}),
                pd.DataFrame({"Level": target.level, "Inside the data": curve.inside}),
            ],
            axis=1,
        )
        for curve in curves
    )
    in_logs = model.fits[target.position].log_floor is not None
    return [
        Heading("One input at a time", 3),
        Chart(
            f"{label} curves",
            partial(figures.curves_figure, curves[:_MOST_CURVES], labels, _axis(model, target)),
            f"The band is the {100 * target.level:.0f} % interval for one test result. A dotted line or a hollow dot "
            "is a mix unlike any tested, where the band does not hold.",
        ),
        Grid(
            f"Effects for {label}",
            effects.replace("", None).dropna(axis=1, how="all"),
            "Change is the highest prediction less the lowest, where the curve is inside the data. "
            "Little: under half the RMSE. Slight: under 1.5 RMSE." + " Both are judged in logs." * in_logs,
        ),
        Grid(f"Curves {label}", points, shown_rows=0),
    ]


def _interaction_blocks(model: Model, target: TargetExplanation) -> list[Block]:
    label, axis = _label(model, target), _axis(model, target)
    dependence = partial(figures.dependence_figure, target.shap, axis)
    blocks: list[Block] = [
        Heading("Two inputs at a time", 3),
        Chart(f"{label} SHAP dependence", dependence, figures.DEPENDENCE_NOTE),
    ]
    if target.surfaces:
        draw = partial(figures.surfaces_figure, target.surfaces, target.shap.labels, axis)
        blocks.append(Chart(f"{label} two inputs", draw, figures.surfaces_note(target.surfaces)))
    return blocks


def _dropping_blocks(model: Model, target: TargetExplanation) -> list[Block]:
    if target.dropped is None:
        return []
    steps = target.dropped.assign(dropped=target.dropped["dropped"].map(target.shap.labels).fillna("nothing"))
    in_logs = "error factor" in steps
    last = ["R² in logs", "Off by a factor of"] if in_logs else ["R²"]
    frame = steps.set_axis(["Also dropped", "Inputs left", "RMSE", "MAE", *last], axis=1)
    error = last[-1] if in_logs else "RMSE"
    note = "Refitted each time, and scored on mixes not seen. The order came from all rows, which flatters a gain."
    draw = partial(
        error_steps_figure, list(steps["dropped"]), frame[error], "Error without them", "Also dropped", error
    )
    return [
        Heading("Without the weakest inputs", 3),
        Grid(f"Dropping for {_label(model, target)}", frame, note, {last[0]: 3}, brief=True),
        Chart(
            f"{_label(model, target)} dropping", draw, "While the error stays level, the dropped inputs add nothing."
        ),
    ]


def _working_blocks(model: Model, target: TargetExplanation) -> list[Block]:
    fit, label, inside = model.fits[target.position], _label(model, target), target.workings
    if (form := learned_form(fit)).kind == "blend":  # several models summed, with nothing to read in them
        return []
    blocks: list[Block] = [Heading("Inside the model", 3), Code(f"{label}: {fit.learner}", inside.text)]
    if fit.log_floor is not None:
        blocks.append(Paragraph(f"The model learned ln {label}: its weights, equations and errors here are of that."))
    if inside.equations is not None:
        note = "Each is the best found of its size. These errors chose among them, so they flatter the chosen one."
        blocks.append(Grid(f"Equations for {label}", inside.equations.rename(columns=str.capitalize), note))
    if inside.network is not None and isinstance(form, DenseNetwork):
        features = fit.predictor.features
        spread = features.matrix(model.data.X[model.data.measured_rows(target.position)]).std(axis=0)
        layers = [form.weights[0] * spread[:, None], *form.weights[1:]]
        draw = partial(figures.weights_figure, [feature.name for feature in features.columns], layers)
        caption = "The first layer's weights are for one standard deviation of each input."
        blocks.append(Chart(f"{label} network weights", draw, caption))
        note = "For inputs in their own units: the scaling is folded into the first and last layers."
        blocks.append(Grid(f"Weights for {label}", inside.network.rename(columns=str.capitalize), note, shown_rows=40))
    if inside.support is not None:
        coded = model.data.X[model.data.measured_rows(target.position)]
        fitted = fit.predictor.predict(coded)
        band, measured = fit.interval(coded, fitted, target.level, known_source=True), model.measured(target.position)
        draw = partial(figures.support_figure, inside.support, measured, fitted, band, _axis(model, target))
        caption = f"The band is the {100 * target.level:.0f} % interval, from errors on mixes not seen. "
        caption += "A row with a large α pulls hard on the fit."
        alphas = pd.DataFrame({"Support vector": np.arange(1, len(inside.support) + 1), "α": inside.support})
        blocks += [Chart(f"{label} support", draw, caption), Grid(f"Support {label}", alphas, shown_rows=0)]
    if inside.out_of_bag is not None:
        trees, errors = inside.out_of_bag["trees"], inside.out_of_bag["rmse"]
        caption = f"Each row is predicted by the trees that did not draw its mix. In all: {readable(errors.iloc[-1])}."
        draw = partial(error_steps_figure, list(trees), errors, "Out-of-bag error", "Trees", "RMSE")
        frame = inside.out_of_bag.set_axis(["Trees", "RMSE"], axis=1)
        blocks += [Chart(f"{label} out of bag", draw, caption), Grid(f"Out of bag {label}", frame, shown_rows=0)]
    return blocks
