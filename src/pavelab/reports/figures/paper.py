"""Figures that compare models, for print. Each takes its width in inches last. None depends on colour alone."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from pavelab.reports.figures.lettering import legend_columns, letters_in, wrapped
from pavelab.reports.plotting import BLUE, GREY, INK, LINE_COLOURS, SKY, VERMILION, new_figure
from pavelab.validation.scores import Pair, pearson, rmse
from pavelab.validation.significance import running_mean

MODELS_IN_A_COLUMN = 6
_MARKERS = "os^DvPX"
_DASHES = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)))
_CORRELATIONS = np.array([0, 0.2, 0.4, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99])
_LINE = 0.16  # inches: a legend's line
_MOST_POINTS = 2000
_ROOMY_TAYLOR = 36  # letters across: in a narrower figure the ticks' labels would touch
_PANEL_LETTERS = 26  # the least width of a panel, for its line of scores
_LARGEST_PANEL = 2.8  # inches
_BESIDE_NAMES = 0.65  # of a figure's width: what the models' names leave for the axis


def _look(position: int) -> dict[str, Any]:
    return {"color": LINE_COLOURS[position % len(LINE_COLOURS)], "marker": _MARKERS[position % len(_MARKERS)]}


def taylor_figure(name: str, models: Mapping[str, Pair], width: float) -> Figure:
    """Each model at the spread of its predictions, and at the angle whose cosine is their correlation."""
    spread = next(iter(models.values()))[0].std()
    points = {model: (np.nan_to_num(pearson(*pair)), pair[1].std()) for model, pair in models.items()}
    reach = min(max(1.25 * spread, *(1.08 * own for _, own in points.values())), 3 * spread)
    half = min(r for r, _ in points.values()) < 0
    columns = legend_columns(["Measured", *models], width)
    height = width * (0.62 if half else 0.95) + _LINE * math.ceil((len(models) + 1) / columns)
    figure = Figure(figsize=(width, height), layout="constrained")
    axes: Any = figure.add_subplot(projection="polar")
    correlations = (
        np.r_[-_CORRELATIONS[[8, 6, 3]], -0.3, 0, 0.3, _CORRELATIONS[[3, 5, 6, 8]]] if half else _CORRELATIONS
    )
    if cramped := letters_in(width) < _ROOMY_TAYLOR:
        correlations = correlations[np.isin(np.abs(correlations), (0, 0.4, 0.6, 0.8, 0.95))]
    axes.set_thetagrids(np.degrees(np.arccos(correlations)), [f"{r:g}".replace("-", "−") for r in correlations])
    axes.set(thetamin=0, thetamax=180 if half else 90, ylim=(0, reach))
    axes.yaxis.set_major_locator(MaxNLocator(3 if half or cramped else 5))
    label, below = wrapped(f"Standard deviation of {name}", 0.8 * width), (0.5, 0.25 if half else 0)
    axes.annotate(label, below, (0, -22), "axes fraction", "offset points", ha="center", va="top")
    angle, away = np.pi / (2 if half else 4), 8 + 2.4 * rcParams["font.size"]  # points: clear of the ticks' labels
    place = {"xytext": (away * np.cos(angle), away * np.sin(angle)), "textcoords": "offset points"}
    turned: dict[str, Any] = {"rotation": np.degrees(angle) - 90, "ha": "center", "va": "center", **place}
    axes.annotate("Correlation", (angle, reach), annotation_clip=False, **turned)

    turn = np.linspace(0, np.pi, 200)
    axes.plot(turn, np.full(len(turn), spread), color=INK, linewidth=0.6, linestyle="--")
    for error in MaxNLocator(4).tick_values(0, spread)[1:]:
        arc = spread + error * np.exp(1j * turn)
        axes.plot(np.angle(arc), np.abs(arc), color=GREY, linewidth=0.7, linestyle=":")
        # Near the foot of the arc, where models seldom lie.
        if abs(at := arc[180]) < reach and at.real > spread / 8 and not half:
            axes.text(np.angle(at), abs(at), f"{error:g}", color=GREY, size="small", ha="center", va="center")
    axes.plot(0, spread, "*", color=INK, markersize=9, clip_on=False, label="Measured", zorder=4)
    for position, (model, (r, own)) in enumerate(points.items()):
        label = f"{model} (off the scale)" if own > reach else model
        style = {"linestyle": "", "markersize": 5.5, "markerfacecolor": "none", "clip_on": False} | _look(position)
        axes.plot(np.arccos(np.clip(r, -1, 1)), min(own, reach), label=label, zorder=5, **style)
    figure.legend(loc="outside lower center", ncols=columns, columnspacing=0.8, handletextpad=0.1)
    return figure


def parity_figure(name: str, models: Mapping[str, Mapping[str, Pair]], in_logs: bool, width: float) -> Figure:
    """A panel for each model, all on one scale."""
    most = max(letters_in(width) // _PANEL_LETTERS, math.ceil(len(models) / 6), 2)  # six rows fill a page
    rows = math.ceil(len(models) / most)
    columns = math.ceil(len(models) / rows)
    height = min((min(width / columns, _LARGEST_PANEL) + _LINE) * rows + 0.5, 9.5)
    figure, panels = new_figure(rows, columns, width, height)
    measured = np.concatenate([pair[0] for pair in next(iter(models.values())).values()])
    predicted = np.concatenate([pair[1] for parts in models.values() for pair in parts.values()])
    # One wild prediction must not shrink all the panels, so it is drawn on the edge.
    room = np.ptp(measured) or 1
    near = np.clip(predicted, measured.min() - room / 2, measured.max() + room / 2)
    ends = np.array([min(measured.min(), near.min()) - room / 25, max(measured.max(), near.max()) + room / 25])
    looks = {"training": ("o", "none", GREY), "validation": ("^", VERMILION, VERMILION), "test": ("s", BLUE, BLUE)}
    for number, (axes, (model, parts)) in enumerate(zip(panels, models.items(), strict=False)):
        for share, dashes in ((1, "-"), (0.9, "--"), (1.1, "--")):
            line = ends + np.log10(share) if in_logs else share * ends
            axes.plot(ends, line, dashes, color=INK, linewidth=0.7 if share == 1 else 0.4)
        for part, (x, y) in parts.items():
            (marker, face, edge), step = looks[part], 1 + len(x) // _MOST_POINTS
            style = {"marker": marker, "facecolors": face, "edgecolors": edge, "linewidths": 0.5, "clip_on": False}
            axes.scatter(x[::step], np.clip(y, *ends)[::step], 10 if len(measured) < 300 else 3, label=part, **style)
        score = f"R = {pearson(*parts['test']):.3f}, RMSE = {rmse(*parts['test']):.3g}".replace("nan", "–")
        axes.annotate(score, (0.5, 1), (0, 3), "axes fraction", "offset points", ha="center", va="bottom", size="small")
        axes.set_title(f"({chr(97 + number % 26)}) {model}", loc="center", pad=7 + rcParams["font.size"])
        axes.set(xlim=ends, ylim=ends, box_aspect=1)
        axes.locator_params(nbins=4)
    for axes in panels[len(models) :]:
        axes.remove()
    figure.supxlabel(wrapped(f"Measured {name}", 0.9 * width), size="medium")
    figure.supylabel(wrapped(f"Predicted {name}", 0.8 * height), size="medium")
    if len(parts) > 1:
        figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=3, handletextpad=0)
    return figure


def error_figure(name: str, models: Mapping[str, Pair], width: float) -> Figure:
    """A violin for each model, of the middle 99 % of its errors."""
    figure, (axes,) = new_figure(1, 1, width, 0.7 + 0.36 * len(models))
    for position, (measured, predicted) in enumerate(models.values()):
        errors = np.quantile(predicted - measured, np.linspace(0.005, 0.995, min(len(measured), _MOST_POINTS)))
        if np.ptp(errors):
            body = axes.violinplot(errors, [position], orientation="horizontal", widths=0.85, showextrema=False)
            body["bodies"][0].set(facecolor=SKY, edgecolor=BLUE, alpha=0.6, linewidth=0.5)
        low, median, high = np.quantile(predicted - measured, [0.25, 0.5, 0.75])
        axes.plot([low, high], [position] * 2, color=INK, linewidth=2.5, solid_capstyle="butt")
        axes.plot(median, position, "o", color="white", markeredgecolor=INK, markersize=3.5, markeredgewidth=0.5)
    axes.axvline(0, color=INK, linewidth=0.6, zorder=1)
    axes.locator_params(axis="x", nbins=5)
    axes.set_yticks(range(len(models)), list(models))
    axes.set(xlabel=wrapped(f"Predicted − measured {name}", _BESIDE_NAMES * width), ylim=(len(models) - 0.4, -0.6))
    return figure


def convergence_figure(name: str, models: Mapping[str, np.ndarray], width: float) -> Figure:
    columns = legend_columns(models, width)
    figure, (axes,) = new_figure(1, 1, width, 2.4 + _LINE * math.ceil(len(models) / columns))
    for position, (model, errors) in enumerate(models.items()):
        style = {"color": _look(position)["color"], "linestyle": _DASHES[position % len(_DASHES)], "linewidth": 1}
        axes.plot(np.arange(len(errors)) + 1, running_mean(errors), label=model, **style)
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    axes.set(xlabel="Splits", ylabel=wrapped(f"Mean RMSE of {name}", 1.8))
    figure.legend(loc="outside lower center", ncols=columns, columnspacing=1)
    return figure


def splits_figure(name: str, units: Mapping[str, Mapping[str, np.ndarray]], width: float) -> Figure:
    """For each model, its RMSE under each way of splitting."""
    models = list(next(iter(units.values())))
    figure, (axes,) = new_figure(1, 1, width, min(0.9 + (0.14 + 0.1 * len(units)) * len(models), 9.5))
    for position, (unit, errors) in enumerate(units.items()):
        places = np.arange(len(models)) + 0.7 * ((position + 0.5) / len(units) - 0.5)
        low, high = np.transpose([np.quantile(values, [0.05, 0.95]) for values in errors.values()])
        axes.hlines(places, low, high, color=_look(position)["color"], linewidth=0.8)
        means = [values.mean() for values in errors.values()]
        axes.plot(means, places, linestyle="", markersize=4, label=f"by {unit}", **_look(position))
    axes.set_yticks(range(len(models)), models)
    axes.set(xlabel=wrapped(f"RMSE of {name}", _BESIDE_NAMES * width), xlim=(0, None), ylim=(len(models) - 0.5, -0.5))
    figure.legend(
        loc="outside lower center",
        ncols=legend_columns([f"by {unit}" for unit in units], width),
        columnspacing=0.8,
        handletextpad=0.1,
    )
    return figure
