"""A manuscript's tables. Each has every model, the best first."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from pavelab.fitting.comparison import Comparison
from pavelab.numbers import with_unit
from pavelab.reports.document import Grid
from pavelab.reports.paper.content import is_in_logs, model_labels, settings_of, target_name
from pavelab.reports.scores import usual_tolerance
from pavelab.reports.validation import LEAST_RUNS_TO_TEST, p_text, splits_grid, tolerance_of
from pavelab.validation.external import external_validation
from pavelab.validation.scores import all_scores, log_error_band, share_within
from pavelab.validation.search import candidates

_SCORES = {"rmse": "RMSE", "mae": "MAE", "r": "R", "r2": "R²"}
_MORE_SCORES = {"rrmse": "RRMSE", "rse": "RSE", "rsd": "RSD", "e": "E", "pi": "PI", "slope": "Slope"}
_CRITERIA = (
    "k and k′ are the slopes through the origin of measured on predicted and of predicted on measured, and R0² and "
    "R0′² are the R² of those lines. With r² for the square of R, m = (r² − R0²)/r², n = (r² − R0′²)/r², and Rm is "
    "r² times one less the square root of |r² − R0²|."
)


def data_table(comparison: Comparison) -> Grid:
    assert comparison.manuscript
    numbers = comparison.manuscript.data.frame().select_dtypes("number")
    headers = {"count": "Rows", "mean": "Mean", "std": "SD", "min": "Minimum", "median": "Median", "max": "Maximum"}
    frame = numbers.agg([*headers, "skew"]).T.rename(columns=headers | {"skew": "Skewness"})
    frame = frame.astype({"Rows": int}).rename_axis("Variable").reset_index()
    return Grid(
        "Statistics of the numeric inputs and the results.", frame, decimals={"Skewness": 2}, shown_rows=len(frame)
    )


def target_tables(comparison: Comparison, target: int) -> Iterator[tuple[str, Grid]]:
    """Each table of one target, with a word for its file's name."""
    labels = model_labels(comparison)
    makers = {"settings": _settings, "scores": _scores, "splits": _splits, "external-validation": _external}
    makers |= {"error-bands": _bands, "more-scores": _more_scores}
    if len(labels) > 1 and comparison.protocol.run_counts[target] >= LEAST_RUNS_TO_TEST:
        makers["tests"] = _tests
    for name, make in makers.items():
        grid = make(comparison, target)
        grid.frame["Model"] = grid.frame["Model"].map(labels)
        yield name, grid


def predictions(comparison: Comparison, target: int) -> pd.DataFrame:
    """A row for each run and predicted row, and a column for each model. Training parts are of the first round."""
    data, labels, pieces = comparison.data, model_labels(comparison), []
    first, places = next(iter(labels)), np.array(data.places[target])
    mixes = np.array(data.mix_names)[data.groups] if data.mix_names else data.groups + 1
    for run in range(comparison.protocol.run_counts[target]):
        parts = comparison.protocol.parts(target, run)._asdict()
        for part in comparison.predictions[target, first, run]:
            rows = parts[part]
            piece = {"Run": np.full(len(rows), run + 1), "Part": np.full(len(rows), part), "Cell": places[rows]}
            piece |= {"Mix": mixes[rows], f"Measured {target_name(comparison, target)}": data.Y[rows, target]}
            pieces.append(piece | {label: comparison.predictions[target, m, run][part] for m, label in labels.items()})
    return pd.DataFrame({name: np.concatenate([piece[name] for piece in pieces]) for name in pieces[0]})


def _places(comparison: Comparison, target: int) -> int:
    """The decimals that give the best model's RMSE three figures."""
    error = next(iter(comparison.values(target).values())).mean()
    return int(np.clip(2 - math.floor(math.log10(error or 1)), 0, 8))


def _settings(comparison: Comparison, target: int) -> Grid:
    protocol, rows = comparison.protocol, []
    for model in comparison.values(target):
        searched = candidates(model, protocol.search and "grid", protocol.trials, protocol.seed)
        texts = []
        for name, value in settings_of(comparison, target, model).items():
            if name in searched[0]:
                tried = ", ".join(dict.fromkeys(str(each[name]) for each in searched))
                texts.append(f"{name} = {value} (of {tried})")
            elif value is not None:
                texts.append(f"{name} = {value}")
        rows.append((model, "; ".join(texts) or "All are set from the training part."))
    note = "A searched setting shows its commonest choice. Settings that are not listed are unused or set by the model."
    title = f"Settings of the models of {target_name(comparison, target)}."
    return Grid(title, pd.DataFrame(rows, columns=["Model", "Settings"]), note)


def _scores(comparison: Comparison, target: int) -> Grid:
    runs, places, rows = comparison.runs_of(target), _places(comparison, target), []
    several = comparison.protocol.run_counts[target] > 1
    prefixes = {"training": "training_", "validation": "validation_", "test": ""}
    for model in comparison.values(target):
        own = runs[runs["model"] == model]
        for part, prefix in prefixes.items():
            if f"{prefix}rmse" in own:
                row = {"Model": model, "Part": part}
                for score, symbol in _SCORES.items():
                    row[symbol] = own[prefix + score].mean()
                    row |= {f"SD of {symbol}": own[prefix + score].std()} if several and score in ("rmse", "r2") else {}
                rows.append(row)
    frame = pd.DataFrame(rows)
    decimals = {name: places if name.endswith("E") else 3 for name in frame.columns}
    note = "Means and standard deviations (SD) over the splits. Each split's R² is against the variance of its own "
    note = f"{note}part, so their mean differs from the pooled R² of the other tables." if several else ""
    return Grid(f"Training and test scores for {target_name(comparison, target)}.", frame, note, decimals)


def _splits(comparison: Comparison, target: int) -> Grid:
    grid = splits_grid(comparison, target)
    decimals = {name: _places(comparison, target) for name in grid.frame.columns} | dict(grid.decimals)
    return Grid(
        f"Test scores for {target_name(comparison, target)}, by what a split keeps whole.",
        grid.frame,
        grid.note,
        decimals,
    )


def _external(comparison: Comparison, target: int) -> Grid:
    rows = []
    for model in comparison.values(target):
        criteria = external_validation(*comparison.all_held_out(target, model))
        failed = ", ".join(symbol for symbol, criterion in criteria.items() if criterion.met is False)
        rows.append(
            {"Model": model, **{symbol: c.value for symbol, c in criteria.items()}, "Not met": failed or "none"}
        )
    note = "; ".join(f"{symbol}: {c.condition}" for symbol, c in criteria.items() if c.met is not None)
    title = f"External validation for {target_name(comparison, target)}, on all test predictions."
    return Grid(title, pd.DataFrame(rows), f"{_CRITERIA} Conditions. {note}.", dict.fromkeys(criteria, 3))


def _bands(comparison: Comparison, target: int) -> Grid:
    variable, rows = comparison.data.targets[target], []
    tolerance = tolerance_of(comparison, target) or usual_tolerance(
        comparison.data.Y[comparison.data.measured_rows(target), target]
    )
    unit = "points" if variable.unit == "%" else variable.unit
    shares = [f"±{with_unit(tolerance, unit)}", "±10 %", "±20 %"]
    for model in comparison.values(target):
        measured, predicted = comparison.all_held_out(target, model)
        errors, within = predicted - measured, [share_within(measured, predicted, tolerance)]
        if is_in_logs(comparison, target):  # a percentage is of the result itself
            measured, predicted = 10**measured, 10**predicted
        within += [share_within(measured, predicted, limit * np.abs(measured)) for limit in (0.1, 0.2)]
        band = log_error_band(measured, predicted)
        factors = (band.lower, band.upper) if band else (math.nan, math.nan)
        rows.append((model, errors.mean(), *np.quantile(errors, [0.025, 0.975]), *100 * np.array(within), *factors))
    in_unit, as_factors = ["Mean error", "2.5 %", "97.5 %"], ["Band from", "to"]
    frame = pd.DataFrame(rows, columns=["Model", *in_unit, *shares, *as_factors]).dropna(axis=1, how="all")
    decimals = dict.fromkeys(in_unit, _places(comparison, target)) | dict.fromkeys(shares, 1)
    note = "An error is predicted less measured. After its mean and percentiles come the percentages of predictions "
    note += "within each limit."
    if "to" in frame:
        note += " The 95 % log-error band gives the result as a multiple of the prediction."
        note += " A model that predicted zero or less has none." * bool(frame["to"].isna().any())
    title = f"Error bands for {target_name(comparison, target)}, on all test predictions."
    return Grid(title, frame, note, decimals | dict.fromkeys(as_factors, 3))


def _more_scores(comparison: Comparison, target: int) -> Grid:
    scores = {model: all_scores(*comparison.all_held_out(target, model)) for model in comparison.values(target)}
    frame = pd.DataFrame(scores).T[list(_MORE_SCORES)].rename(columns=_MORE_SCORES).rename_axis("Model").reset_index()
    note = (
        "RRMSE and RSD are the RMSE over the results' mean and standard deviation. RSE is 1 − R², with R² "
        "against the variance of the results tested, each counted as often as it was. PI is RRMSE/(1 + R), "
        "and E is 1 less the MAE over the results' mean absolute deviation. The slope is of predicted on measured."
    )
    title = f"Further scores for {target_name(comparison, target)}, on all test predictions."
    return Grid(title, frame, note, dict.fromkeys(_MORE_SCORES.values(), 3))


def _tests(comparison: Comparison, target: int) -> Grid:
    best, places = next(iter(comparison.values(target))), _places(comparison, target)
    rows = [
        (pair.second, -pair.difference.mean, -pair.difference.upper, -pair.difference.lower, p_text(pair.corrected_p))
        for pair in comparison.pair_tests(target)
        if pair.first == best
    ]
    columns = ["Excess RMSE", "95 % from", "to"]
    title = f"Each model against {model_labels(comparison)[best]} for {target_name(comparison, target)}."
    note = "By the corrected resampled t test. The p values have Holm's adjustment; the intervals do not."
    return Grid(title, pd.DataFrame(rows, columns=["Model", *columns, "p"]), note, dict.fromkeys(columns, places))
