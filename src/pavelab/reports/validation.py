"""The report of a comparison of models on the same splits."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pavelab.fitting.comparison import Comparison
from pavelab.numbers import readable, with_unit
from pavelab.reports.commands import command_line
from pavelab.reports.data_blocks import left_out_blocks
from pavelab.reports.document import (
    Block,
    Bullets,
    Chart,
    Code,
    Document,
    Facts,
    Grid,
    Heading,
    Paragraph,
    Tone,
    Verdict,
)
from pavelab.reports.figures.scores import parity_figure
from pavelab.reports.figures.validation import runs_figure
from pavelab.reports.scores import parts_grid, score_blocks
from pavelab.validation.scores import WEAK_R2
from pavelab.validation.significance import friedman

_SIGNIFICANT = 0.05
LEAST_RUNS_TO_TEST = 5
_MOST_PARITY_PANELS = 6
_RUN_COLUMNS = {
    "model": "Model",
    "run": "Run",
    "training_rows": "Training rows",
    "test_rows": "Test rows",
    "rmse": "RMSE",
    "mae": "MAE",
    "r2": "R²",
    "r": "R",
    "validation_rmse": "Validation RMSE",
    "baseline_rmse": "RMSE of the mean",
    "settings": "Chosen settings",
}


def comparison_summary(comparison: Comparison) -> dict[str, Any]:
    """What `pavelab validate --json` prints."""
    data, protocol = comparison.data, comparison.protocol
    targets, tests = {}, {}
    for position, target in enumerate(data.targets):
        targets[target.name] = comparison.summary(position).to_dict("index")
        if protocol.run_counts[position] >= LEAST_RUNS_TO_TEST:
            overall = friedman(comparison.values(position))
            pairs = [
                pair._asdict() | {"difference": pair.difference._asdict()} for pair in comparison.pair_tests(position)
            ]
            tests[target.name] = {"friedman": overall and {"statistic": overall[0], "p": overall[1]}, "pairs": pairs}
    return {
        "verdicts": [verdict.text for verdict in _verdicts(comparison)],
        "runs": max(protocol.run_counts),
        "scheme": protocol.scheme.name,
        "held_out": comparison.hold_out,
        "seed": protocol.seed,
        "rows": len(data.X),
        "groups": data.mixes,
        "inputs": [variable.name for variable in data.inputs],
        "targets": targets,
        "tests": tests,
        **({"splits": _splits_summary(comparison)} if comparison.manuscript else {}),
        "left_out": data.left_out,
        "remarks": data.remarks,
    }


def _splits_summary(comparison: Comparison) -> dict[str, Any]:
    return {
        target.name: {unit: each.summary(position).to_dict("index") for unit, each in comparison.by_unit.items()}
        for position, target in enumerate(comparison.data.targets)
    }


def splits_grid(comparison: Comparison, position: int) -> Grid:
    """Each model's scores for each unit that was held out."""
    summaries = {unit: each.summary(position) for unit, each in comparison.by_unit.items()}
    errors = {f"RMSE by {unit}": summary["rmse_mean"] for unit, summary in summaries.items()}
    single = comparison.protocol.run_counts[position] == 1
    shares = {f"R² by {unit}": summary["r2_mean" if single else "r2_pooled"] for unit, summary in summaries.items()}
    frame = pd.DataFrame(errors | shares).loc[list(comparison.values(position))].rename_axis("Model").reset_index()
    pooled = "RMSE is the mean over the test parts, and R² sets all their errors against the variance of all results."
    note = "Each is of one test part, so the differences are partly luck." if single else pooled
    if comparison.data.mixes == len(comparison.data.X):
        note += " Each row is a mix, so the splits by row and by mix are the same."
    title = f"Splits for {comparison.data.targets[position].label}"
    return Grid(title, frame, note, dict.fromkeys(shares, 3), brief=True)


def tolerance_of(comparison: Comparison, position: int) -> float | None:
    """The user's tolerance is in the first target's unit, and says nothing of a target in another."""
    first, own = comparison.data.targets[0], comparison.data.targets[position]
    return comparison.tolerance if position == 0 or (own.unit and own.unit == first.unit) else None


def comparison_document(comparison: Comparison) -> Document:
    """The verdicts, each target's scores and tests, and how to repeat the run."""
    data = comparison.data
    blocks: list[Block] = [*_verdicts(comparison)]
    for position, target in enumerate(data.targets):
        blocks += [Heading(target.name), _summary_grid(comparison, position)]
        blocks += [splits_grid(comparison, position)] if comparison.manuscript else []
        blocks += run_blocks(comparison, position)
        blocks += _first_round_blocks(comparison, position, tolerance_of(comparison, position))
    facts = {
        "Splits": f"{scheme_text(comparison)}. Every model gets the same splits, and no run is dropped.",
        "Mixes": f"{data.grouping} Change this with `group`.",
        "Inputs": f"{', '.join(variable.name for variable in data.inputs)}. Change them with `inputs` or `ignore`.",
    }
    blocks += [Heading("What was done"), Facts("", facts, brief=True)]
    blocks += left_out_blocks(data)
    if data.remarks:
        blocks.append(Bullets(data.remarks, brief=True))
    if comparison.arguments:
        blocks.append(Code("How to repeat this run", command_line("validate", *comparison.arguments)))
    title = f"Validation of {', '.join(target.label for target in data.targets)}"
    return Document(title, f"{data.origin}: {len(data.X)} rows of {data.mixes} mixes", blocks)


def scheme_text(comparison: Comparison) -> str:
    scheme, runs = comparison.protocol.scheme, max(comparison.protocol.run_counts)
    units = "mixes" if comparison.hold_out == "mix" else "sources"
    if scheme.name == "k-fold":
        repeats = f", repeated {scheme.repeats} times" if scheme.repeats > 1 else ""
        return f"{runs // scheme.repeats} folds of the {units}{repeats}"
    splits = f"{runs} random splits" if runs > 1 else "One random split"
    text = f"{splits} with {100 * scheme.test_share:g} % of the {units} for testing"
    return text + (f" and {100 * scheme.validation_share:g} % for validation" if scheme.validation_share else "")


def _verdicts(comparison: Comparison) -> list[Verdict]:
    found = [_verdict(comparison, position) for position in range(len(comparison.data.targets))]
    if (source := comparison.data.source) and comparison.hold_out == "mix":
        text = f"These errors are for a new mix from a known {source.name}."
        found.append(Verdict(text, "warning", "For a new one they may be far larger: see `hold_out='source'`."))
    return found


def _verdict(comparison: Comparison, position: int) -> Verdict:
    target, errors = comparison.data.targets[position], comparison.values(position)
    best = next(iter(errors))
    runs, units = len(errors[best]), "mixes" if comparison.hold_out == "mix" else "sources"
    if not np.isfinite(errors[best]).all():
        return Verdict(f"No model predicts {target.label} for every row in every run.", "bad")
    figure = f"RMSE {with_unit(errors[best].mean(), target.unit, 3)} on new {units}"
    gain, pooled = comparison.against_mean(position, best), comparison.summary(position)["r2_pooled"].iloc[0]
    baseline = f"Predicting the mean gives {with_unit(errors[best].mean() - gain.mean, target.unit, 3)}."
    if gain.mean >= 0 or pooled <= 0 or (runs >= LEAST_RUNS_TO_TEST and not gain.p < 2 * _SIGNIFICANT):
        text = f"No model clearly beats the mean for {target.label}."
        return Verdict(text, "bad", f"The best, {best}, has {figure}. {baseline}")
    if runs < LEAST_RUNS_TO_TEST:
        detail = f"{baseline} Another split may rank and score them differently: use more runs before relying on it."
        return Verdict(f"{target.label}: {best} has {figure}, in {runs} split{'s' * (runs > 1)}.", "warning", detail)
    low, high = (readable(value, 3) for value in np.quantile(errors[best], [0.05, 0.95]))
    detail = f"Nine splits in ten give {low} to {high}. {baseline}"
    tone: Tone = "warning" if pooled < WEAK_R2 else "good"
    if len(errors) == 1:
        return Verdict(f"{target.label}: {best} averages {figure}.", tone, detail)
    pairs = [pair for pair in comparison.pair_tests(position) if pair.first == best]
    if tied := [pair.second for pair in pairs if pair.corrected_p >= _SIGNIFICANT]:
        detail += f" Its lead over {', '.join(tied)} is within what chance gives on a table of this size."
    else:
        detail += " Its lead holds after allowing for the overlap of the splits."
    return Verdict(f"{target.label}: {best} has the least mean error, {figure}.", tone, detail)


def _summary_grid(comparison: Comparison, position: int) -> Grid:
    target, summary = comparison.data.targets[position], comparison.summary(position)
    unit = f" ({target.unit})" if target.unit else ""
    columns = {
        "rmse_mean": f"RMSE{unit}",
        "rmse_sd": "SD of RMSE",
        "rmse_median": "Median RMSE",
        "mae_mean": f"MAE{unit}",
        "r_mean": "R",
        "r2_pooled": "R²",
        **({"mean_rank": "Mean rank"} if len(summary) > 1 else {}),
        **({"failed_runs": "Failed runs"} if summary["failed_runs"].any() else {}),
    }
    note = "Means over the runs' test parts; R² pools their errors."
    if comparison.protocol.run_counts[position] == 1:
        columns = {"rmse_mean": f"RMSE{unit}", "mae_mean": f"MAE{unit}", "r_mean": "R", "r2_mean": "R²"}
        note = "On the test part."
    if len(summary) > 1:
        note += " The best of several is a little flattered by being picked."
    frame = summary[list(columns)].rename(columns=columns).rename_axis("Model").reset_index().dropna(axis=1, how="all")
    return Grid(f"Models for {target.label}", frame, note, {"R": 3, "R²": 3, "Mean rank": 2}, brief=True)


def run_blocks(comparison: Comparison, position: int, kept: Any = slice(None)) -> list[Block]:
    """Convergence and density, the tests between models, and every run. `kept` masks the runs that are plotted."""
    target, runs = comparison.data.targets[position], comparison.runs_of(position)
    frame = runs[[column for column in _RUN_COLUMNS if column in runs]].rename(columns=_RUN_COLUMNS)
    blocks: list[Block] = []
    if comparison.protocol.run_counts[position] >= LEAST_RUNS_TO_TEST:
        unit = f" ({target.unit})" if target.unit else ""
        labels = {"rmse": f"RMSE{unit}", "mae": f"MAE{unit}", "r": "R"}
        scores = {
            label: {model: v[kept] for model, v in comparison.values(position, score).items()}
            for score, label in labels.items()
        }
        caption = f"{target.label}, on the test parts. Where a mean has levelled off, more runs will not change it."
        blocks += [
            Chart(f"{target.label} runs", partial(runs_figure, scores), caption),
            *_test_blocks(comparison, position),
        ]
    if len(tuned := frame[frame["Chosen settings"] != ""]):
        counts = tuned.groupby("Model", sort=False)["Chosen settings"].value_counts().reset_index(name="Runs")
        note = "The commonest choices. Each was made without sight of its run's test part."
        blocks.append(Grid(f"Search for {target.label}", counts.groupby("Model").head(3), note))
    else:
        frame = frame.drop(columns="Chosen settings")
    return [*blocks, Grid(f"Runs {target.label}", frame, shown_rows=0)]


def _test_blocks(comparison: Comparison, position: int) -> list[Block]:
    rows = [
        (pair.first, pair.second, 100 * pair.first_wins, *pair.difference[:3], *map(p_text, pair[-2:]))
        for pair in comparison.pair_tests(position)
    ]
    if not rows:
        return []
    columns = ["Model", "Against", "Wins (%)", "RMSE difference", "95 % from", "to", "Wilcoxon p", "Corrected p"]
    note = (
        "Go by the corrected p and its interval, which allow for splits that share rows. Friedman's and Wilcoxon's "
        "tests take the runs as independent, so with enough runs they find any difference significant."
    )
    if overall := friedman(comparison.values(position)):
        note = f"Friedman's test: χ² = {readable(overall[0])}, p {p_text(overall[1], '= ')}. {note}"
    label = comparison.data.targets[position].label
    return [Grid(f"Tests for {label}", pd.DataFrame(rows, columns=columns), note, {"Wins (%)": 0}, shown_rows=30)]


def p_text(p: float, sign: str = "") -> str:
    return "< 0.001" if p < 0.001 else "" if np.isnan(p) else f"{sign}{p:.3f}"


def split_blocks(comparison: Comparison, position: int) -> list[Block]:
    """Each model's scores and parity plot for the parts of the first split."""
    target = comparison.data.targets[position]
    models = {model: comparison.first_split(position, model) for model in comparison.values(position)}
    draw = partial(parity_figure, target.name, dict(list(models.items())[:_MOST_PARITY_PANELS]))
    return [
        parts_grid(target.label, models, "The first split alone."),
        Chart(f"{target.label} first split", draw, "The first split. The dashed line is fitted to the test part."),
    ]


def held_out_blocks(comparison: Comparison, position: int, model: str, tolerance: float | None = None) -> list[Block]:
    """All the scores of one model's first held-out predictions."""
    data, target = comparison.data, comparison.data.targets[position]
    rows, predicted = comparison.held_out(position, model)
    scheme, part = comparison.protocol.scheme, "the first split's test part"
    if scheme.folds > 1:
        part = "each row, held out" + " in the first repeat" * (scheme.repeats > 1)
    measured, basis = data.Y[rows, position], f"{model} on {part}."
    frame = pd.DataFrame({"Cell": np.array(data.places[position])[rows], "Measured": measured, model: predicted})
    return [
        *score_blocks(
            target.name, target.unit, measured, predicted, inputs=len(data.inputs), tolerance=tolerance, basis=basis
        ),
        Grid(f"Held out {target.label}", frame, shown_rows=0),
    ]


def _first_round_blocks(comparison: Comparison, position: int, tolerance: float | None) -> list[Block]:
    protocol, best = comparison.protocol, next(iter(comparison.values(position)))
    blocks: list[Block] = [Heading("A closer look", 3)]
    if protocol.scheme.name != "k-fold":
        if protocol.scheme.runs > 1:
            blocks.append(Paragraph("One split is partly luck: the means above are the better guide."))
        blocks += split_blocks(comparison, position)
    return blocks + held_out_blocks(comparison, position, best, tolerance)
