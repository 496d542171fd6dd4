"""The plastic paper: thirteen learners ranked by AICc on the effect of plastic, and SHAP values of the best."""

from dataclasses import dataclass
from functools import partial
from math import nan
from pathlib import Path

import numpy as np
import pandas as pd

from pavelab.analysis.preparation import min_max_scale
from pavelab.analysis.selection import Selection, forward_selection
from pavelab.explain import Explanation
from pavelab.fitting.comparison import Comparison
from pavelab.fitting.dataset import Dataset
from pavelab.quantities import lookup
from pavelab.reports.document import Block, Chart, Facts, Grid, Heading, Paragraph
from pavelab.reports.figures.named_values import error_steps_figure
from pavelab.reports.figures.scores import parity_figure
from pavelab.studies.plastic_data import (
    ABSORPTION,
    BITUMEN,
    GRADATION,
    MIXING,
    PENETRATION,
    PLASTIC,
    cleaned,
    dosage_remarks,
    effect_datasets,
    families,
    features,
)
from pavelab.studies.study import (
    SIMULATED,
    Finding,
    Setting,
    Study,
    explanation_blocks,
    held_out_scores,
    mean_scores,
    sound_text,
)
from pavelab.validation.scores import Pair, aicc
from pavelab.validation.search import candidates, with_settings
from pavelab.validation.splits import scheme

FOREST, EXTRA_TREES, BOOSTING = ENSEMBLES = ("Random forest", "Extra trees", "XGBoost")
_PENALTIES = {"Ridge": "ridge", "Lasso": "lasso", "Elastic net": "elastic-net"}
MODELS = {
    "Linear": "linear:degree=1",
    "Polynomial": "linear:degree=2",
    **{name: f"{learner}:degree=1,alpha=[0.003,0.03,0.3]" for name, learner in _PENALTIES.items()},
    **{f"Polynomial {name.lower()}": f"{learner}:degree=2,alpha=[0.01,0.1]" for name, learner in _PENALTIES.items()},
    "SVR": "svr:epsilon=0.1",
    "Decision tree": "tree:min_samples_leaf=2",
    FOREST: "random-forest:n_estimators=100",
    EXTRA_TREES: "extra-trees:n_estimators=100",
    BOOSTING: "xgboost:n_estimators=150",
}
_REPEATS = 10
_RANDOM_TRIALS = 4
_DROPPED = 2  # about as many as the paper drops
# Section 3: the rows left after cleaning, the model with the least AICc, and its R².
_PAPER = {
    "air_voids": (177, FOREST, 0.743),
    "stability": (242, EXTRA_TREES, 0.70),
    "flow": (198, EXTRA_TREES, 0.76),
    "its": (100, EXTRA_TREES, 0.77),
    "tsr": (106, BOOSTING, 0.80),
}
# The abstract: each input's share of the importance over all five properties, in %.
_PAPER_SHARES = {PLASTIC: 35, GRADATION: 35, ABSORPTION: 9, BITUMEN: 8, MIXING: 4, PENETRATION: 3}


@dataclass(frozen=True)
class _Cleaned:
    """`data` has the rows and inputs that the paper keeps."""

    data: Dataset
    outliers: pd.DataFrame
    selection: Selection


@dataclass(frozen=True)
class _Outcome:
    """`spec` is the tuned learner with the least AICc."""

    results: list[Finding]
    blocks: list[Block]
    ranking: pd.DataFrame
    spec: str
    protocol: Comparison
    sound: Comparison


def run(setting: Setting) -> Study:
    setting = setting.on_every_core()
    datasets, repeats = effect_datasets(setting), setting.runs or _REPEATS
    kept = setting.during(0, 0.05, "cleaning").side_by_side(_clean, [(raw, setting.seed) for raw in datasets.values()])
    ends = np.linspace(0.05, 0.9, len(datasets) + 1)
    outcomes = [
        _one_property(setting.during(ends[n], ends[n + 1], raw.targets[0].label), key, raw, kept[n], repeats)
        for n, (key, raw) in enumerate(datasets.items())
    ]
    fits = [(clean.data, outcome.spec) for clean, outcome in zip(kept, outcomes, strict=True)]
    explanations = setting.during(0.9, 1, "explaining").explained(fits)
    ranking, shap = pd.concat(outcome.ranking for outcome in outcomes), pd.concat(map(_shap_table, explanations))
    blocks: list[Block] = [_leaders_grid(ranking, shap), _shares_grid(shap)]
    for outcome, explanation in zip(outcomes, explanations, strict=True):
        dropping = _dropping_grid(setting.during(1, 1, "dropping inputs"), outcome, explanation)
        blocks += [*outcome.blocks, *explanation_blocks(explanation), dropping]
    remarks = [
        "An effect is sample/control − 1, worked out from those two columns.",
        *dosage_remarks(datasets.values()),
    ]
    if absent := [lookup(key).symbol for key in _PAPER if key not in datasets]:
        remarks.append(
            f"No readable sheet gives {', '.join(absent)} beside a control's. If one should, try it with `sheet`."
        )
    if any(data.source is None for data in datasets.values()):
        remarks.append("No column names the article or study, so only mixes are held out. Name one with `source`.")
    return Study(
        name="plastic",
        origin=SIMULATED if setting.file is None else Path(setting.file).name,
        data=setting.data,
        runs=repeats,
        protocol="Outliers of the target dropped, blanks imputed and inputs selected on all rows, then "
        f"{repeats} × 10 folds of the rows, with tuning on the first ten. R² is the mean over the folds.",
        sound=f"{sound_text(outcomes[0].sound)}. No row is dropped, and nothing is learned from held-out rows.",
        results=[result for outcome in outcomes for result in outcome.results],
        blocks=blocks,
        remarks=remarks,
        frames={"ranking": ranking, "shap": shap},
    )


def _clean(raw: Dataset, seed: int) -> _Cleaned:
    data, outliers = cleaned(raw, seed)
    selection = forward_selection(data.input_frame(), data.Y[:, 0], families=families(data.inputs), seed=seed)
    return _Cleaned(data.with_inputs(selection.columns), outliers, selection)


def _one_property(setting: Setting, key: str, raw: Dataset, clean: _Cleaned, repeats: int) -> _Outcome:
    label, (paper_rows, paper_model, paper_r2) = raw.targets[0].label, _PAPER[key]
    data, outliers, selection = clean.data, clean.outliers, clean.selection
    scaled = data.model_copy(update={"X": _scaled(data)})
    specs = _tuned(setting.during(0, 0.3, "tuning"), scaled)
    protocol = setting.during(0.3, 0.95, "ten folds").by_row(scaled, specs, scheme("k-fold", folds=10, repeats=repeats))
    ranking = _ranking(protocol)
    best = str(ranking["Model"].iloc[0])
    shown = dict.fromkeys([paper_model, best])
    # The tuned settings have seen every row, so the sound column uses each learner's own.
    sound = setting.during(0.95, 1, "held out").soundly(raw, {name: MODELS[name] for name in shown})

    results = [Finding(label, "", "Rows", paper_rows, len(data.X), len(raw.X))]
    for name in shown:
        printed, figure = paper_r2 if name == paper_model else nan, "R², least AICc" if name == best else "R²"
        ours, honest = mean_scores(protocol, 0, name)["r2"], held_out_scores(sound, 0, name)["r2"]
        results.append(Finding(label, name, figure, printed, ours, honest))
    panels = {"The paper's protocol": _pair(protocol, best), "Sound validation": _pair(sound, best)}
    note = "Means over the folds. AICc takes the inputs for the parameters, so it charges a forest no more than a line."
    blocks: list[Block] = [
        Heading(label),
        Facts("", {"From": raw.origin, "Inputs kept": ", ".join(selection.chosen), "Best model": specs[best]}),
        Grid(f"Outliers for {label}", outliers, "The paper drops these, by the interquartile rule.", shown_rows=10)
        if len(outliers)
        else Paragraph("The interquartile rule finds no outlier."),
        _selection_chart(label, selection),
        Grid(f"Ranking for {label}", ranking, note, {"AICc": 1, "Mean R²": 3, "Pooled R²": 3}),
        Chart(f"{label} held out", partial(parity_figure, label, panels), f"{best}. Each point is a held-out row."),
        Heading(f"{best} on the cleaned rows", 3),
    ]
    return _Outcome(results, blocks, ranking.assign(Target=label), specs[best], protocol, sound)


def _shap_table(explanation: Explanation) -> pd.DataFrame:
    """Largest first. The glossary's families will not do: they join the bitumen's content and its penetration."""
    ((label, target),) = explanation.targets.items()
    values = target.shap.values
    sizes = {name: values[columns].sum(axis=1).abs().mean() for name, columns in features(target.shap.inputs).items()}
    ranked = pd.Series(sizes).sort_values(ascending=False, kind="stable")
    return ranked.rename_axis("Input").reset_index(name="Mean |SHAP|").assign(Target=label)


def _shares_grid(shap: pd.DataFrame) -> Grid:
    """The abstract's overall shares. It does not say how it pools the properties: here each weighs the same."""
    sizes = shap.pivot_table("Mean |SHAP|", "Input", "Target", fill_value=0, sort=False)
    shares = 100 * sizes / sizes.sum()
    shares = shares.reindex(list(dict.fromkeys([*_PAPER_SHARES, *shares.index])), fill_value=0)
    overall = pd.DataFrame({"Paper": pd.Series(_PAPER_SHARES), "Ours": shares.mean(axis=1)}, shares.index)
    frame = overall.join(shares).rename_axis("Input").reset_index()
    note = "In % of each property's mean |SHAP|; ours is their mean. An input that is absent or not selected has 0."
    return Grid("Shares of the importance", frame, note, dict.fromkeys(frame.columns, 0))


def _dropping_grid(setting: Setting, outcome: _Outcome, explanation: Explanation) -> Grid:
    """Section 3.3: the best model again, without the inputs whose SHAP values are least."""
    (label,) = explanation.targets
    data, best = outcome.protocol.data, str(outcome.ranking["Model"].iloc[0])
    members, kept = features(data.inputs), list(_shap_table(explanation)["Input"])
    scores = {"nothing": held_out_scores(outcome.protocol, 0, best)}
    for _ in range(min(_DROPPED, len(kept) - 1)):
        weakest = kept.pop()
        fewer = data.with_inputs([name for feature in kept for name in members[feature]])
        folds = setting.by_row(fewer, {best: outcome.spec}, scheme("k-fold", folds=10, repeats=1))
        scores[weakest] = held_out_scores(folds, 0, best)
    rows = [(name, own["mse"], own["r2"]) for name, own in scores.items()]
    frame = pd.DataFrame(rows, columns=["Also dropped", "MSE", "Pooled R²"])
    return Grid(f"Without the weakest inputs for {label}", frame, f"{best}, on the first ten folds.", {"Pooled R²": 3})


def _leaders_grid(ranking: pd.DataFrame, shap: pd.DataFrame) -> Grid:
    rows = [
        (
            target,
            ", ".join(f"{model} ({value:.0f})" for model, value in models[["Model", "AICc"]].to_numpy()[:3]),
            ", ".join(shap.loc[shap["Target"] == target, "Input"].iloc[:3]),
        )
        for target, models in ranking.groupby("Target", sort=False)
    ]
    frame = pd.DataFrame(rows, columns=["Target", "Least AICc", "Largest SHAP values"])
    return Grid("Leading models and inputs", frame, "Under the paper's protocol.", brief=True)


def _scaled(data: Dataset) -> np.ndarray:
    is_category = [variable.categories is not None for variable in data.inputs]
    return np.where(is_category, data.X, min_max_scale(pd.DataFrame(data.X)))


def _tuned(setting: Setting, data: Dataset) -> dict[str, str]:
    """Each learner with the settings that do best on the very folds that will score it, as in the paper."""
    tried = {
        name: [
            with_settings(spec, settings)
            for settings in candidates(spec, "random" if name in ENSEMBLES else "grid", _RANDOM_TRIALS, setting.seed)
        ]
        for name, spec in MODELS.items()
    }
    every = {spec: spec for specs in tried.values() if len(specs) > 1 for spec in specs}
    errors = setting.by_row(data, every, scheme("k-fold", folds=10, repeats=1)).values(0)
    return {name: min(specs, key=lambda spec: np.mean(errors.get(spec, 0) ** 2)) for name, specs in tried.items()}


def _ranking(protocol: Comparison) -> pd.DataFrame:
    rows, inputs, summary = len(protocol.data.X), len(protocol.data.inputs), protocol.summary()
    ranking = pd.DataFrame(
        {
            "Model": name,
            "AICc": np.mean([aicc(error**2, rows, inputs) for error in errors]),
            "MSE": np.mean(errors**2),
            "Mean R²": summary["r2_mean"][name],
            "Pooled R²": summary["r2_pooled"][name],
        }
        for name, errors in protocol.values(0).items()
    )
    return ranking.sort_values(["AICc", "MSE"], ignore_index=True)


def _pair(comparison: Comparison, model: str) -> dict[str, Pair]:
    rows, predicted = comparison.held_out(0, model)
    return {"": (comparison.data.Y[rows, 0], predicted)}


def _selection_chart(label: str, selection: Selection) -> Chart:
    steps = selection.steps
    draw = partial(error_steps_figure, list(steps["added"]), steps["mse"], "Forward selection", "Added", "MSE")
    return Chart(f"{label} selection", draw, "Inputs join an XGBoost model by their correlation, up to the least MSE.")
