"""What drives a model's predictions."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, LogNorm, Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator

from pavelab.explain import Curve, Shapley, Surface
from pavelab.explain.sweeps import spans_decades
from pavelab.fitting.variables import Variable
from pavelab.numbers import readable
from pavelab.reports.figures.lettering import letters_in, wrapped
from pavelab.reports.figures.named_values import MOST_INPUTS
from pavelab.reports.plotting import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    SKY,
    VERMILION,
    clipped,
    label_in_logs,
    new_figure,
    two_lines,
)

DEPENDENCE_NOTE = "A dot is one row, coloured by the input that best accounts for the scatter; black is a blank."
_MOST_DEPENDENCES = 6
_DECADES_APART = 100  # on an even scale, such predictions would nearly all have one colour
_PANEL = 1.1  # inches: the least width of a small panel, beside its colour bar in a journal
_LOW_TO_HIGH = LinearSegmentedColormap.from_list("low to high", [BLUE, "#C9CED4", VERMILION])


def beeswarm_figure(shap: Shapley, target: str, title: str = "Each input's push on each mix") -> Figure:
    """A dot for each explained row and input, coloured by the rank of the input's value."""
    names = list(shap.importance.index[:MOST_INPUTS])
    figure, (axes,) = new_figure(width=8.6, height=1.2 + 0.36 * len(names))
    width = float(np.ptp(shap.values.to_numpy())) or 1.0
    for place, name in enumerate(names):
        column, values = shap.values.columns.get_loc(name), shap.values[name].to_numpy()
        ranks = pd.Series(np.nan if shap.inputs[column].categories else shap.rows[:, column], range(len(values))).rank()
        shades = ((ranks - ranks.min()) / (ranks.max() - ranks.min())).to_numpy()
        colours = _LOW_TO_HIGH.with_extremes(bad=INK)(np.ma.masked_invalid(shades))
        axes.scatter(values, place + _swarm(values / width), 10, colours, linewidths=0, zorder=3)
    axes.axvline(0, color=INK, linewidth=0.8)
    axes.set_yticks(range(len(names)), [two_lines(shap.labels[name]) for name in names])
    axes.set(title=title, xlabel=f"SHAP value, {target}", ylim=(len(names) - 0.4, -0.6))
    scale = figure.colorbar(ScalarMappable(cmap=_LOW_TO_HIGH), ax=axes, ticks=[0, 1], aspect=30, label="Input's value")
    scale.set_ticklabels(["low", "high"])
    return figure


def _swarm(positions: np.ndarray) -> np.ndarray:
    """Offsets that stack dots in the same narrow bin on alternate sides."""
    place = pd.Series(positions).groupby(np.round(positions * 110)).cumcount().to_numpy()
    layers = np.ceil(place / 2) * np.where(place % 2, 1, -1)
    return layers * min(0.1, 0.4 / max(1, np.abs(layers).max()))


def waterfall_figure(shap: Shapley, row: int, target: str, title: str) -> Figure:
    """From the mean prediction to one mix's, an input at a time."""
    values = shap.values.iloc[row]
    order = np.argsort(-values.abs().to_numpy(), kind="stable")
    shown = order if len(order) <= 11 else order[:10]
    steps, labels = list(values.iloc[shown]), []
    for column in shown:
        variable = shap.inputs[column]
        value = variable.decode(shap.rows[[row], column])[0]
        text = "blank" if pd.isna(value) else value if variable.categories else readable(value)
        labels.append(f"{clipped(shap.labels[variable.name], 26)} = {clipped(text, 18)}")
    if rest := len(order) - len(shown):
        steps, labels = [*steps, values.iloc[order[len(shown) :]].sum()], [*labels, f"{rest} other inputs"]
    ends = shap.base + np.cumsum(steps)

    figure, (axes,) = new_figure(width=7.5, height=1.3 + 0.29 * len(steps))
    axes.use_sticky_edges = False
    colours = [VERMILION if step > 0 else BLUE for step in steps]
    bars = axes.barh(range(len(steps)), steps, 0.66, left=ends - steps, color=colours)
    axes.bar_label(bars, [f"{'+' if s > 0 else ''}{readable(s, 3)}" for s in steps], padding=3, fontsize="small")
    axes.vlines(ends[:-1], np.arange(len(steps) - 1), np.arange(1, len(steps)), color=GREY, linewidth=0.8, zorder=0.9)
    axes.axvline(shap.base, color=GREY, linestyle="--", linewidth=1, label=f"mean {readable(shap.base)}")
    axes.axvline(ends[-1], color=INK, linewidth=1, zorder=0.9, label=f"predicted {readable(ends[-1])}")
    axes.set_yticks(range(len(steps)), labels)
    axes.set(title=title, xlabel=target, ylim=(len(steps) - 0.4, -0.6))
    axes.margins(x=0.16)
    axes.grid(axis="y", visible=False)
    figure.legend(loc="outside lower center", ncols=2)
    return figure


def curves_figure(curves: Sequence[Curve], labels: Mapping[str, str], target: str) -> Figure:
    """Each curve with its interval, all on one scale. Where the mix is unlike any tested, the line is dotted."""
    columns = 2 if len(curves) in (2, 4) else min(3, len(curves))
    rows = math.ceil(len(curves) / columns)
    figure, panels = new_figure(rows, columns, width=8.6, height=0.4 + 2.1 * rows)
    for place, (axes, curve) in enumerate(zip(panels, curves, strict=False)):
        variable, predicted, inside = curve.variable, curve.predicted, curve.inside
        x = np.arange(len(predicted)) if variable.categories else curve.values
        if variable.categories or len(x) <= 2:
            axes.vlines(x, curve.lower, curve.upper, color=SKY, alpha=0.5, linewidth=5)
            axes.scatter(x, predicted, 22, np.where(inside, BLUE, "white"), edgecolors=BLUE, zorder=3)
            names = [clipped(v, 14) if variable.categories else readable(v) for v in curve.values]
            axes.set_xticks(x, names, **_slant(names))
            axes.margins(x=0.2)
        else:
            axes.fill_between(x, curve.lower, curve.upper, color=SKY, alpha=0.2, linewidth=0)
            axes.plot(x, predicted, color=BLUE, linestyle=":", linewidth=1.2)
            axes.plot(x, np.where(inside, predicted, np.nan), color=BLUE, linewidth=1.8)
            _scale_to(axes, "x", x)
        axes.set_xlabel(_axis_label(variable, labels))
        if place:
            axes.sharey(panels[0])
        axes.tick_params(labelleft=place % columns == 0)
    for axes in panels[len(curves) :]:
        axes.remove()
    figure.supylabel(wrapped(target, 2.0 * rows), fontsize=9)
    return figure


def _slant(names: Sequence[str]) -> dict[str, Any]:
    """Level where the names fit side by side under a small panel, else slanted, or upright if they are many."""
    if len(names) * (1 + max(map(len, names), default=0)) <= letters_in(_PANEL):
        return {}
    return {"rotation": 45 if 3 * len(names) <= letters_in(_PANEL) else 90, "ha": "right", "rotation_mode": "anchor"}


def _scale_to(axes: Any, side: str, values: np.ndarray) -> None:
    """Few enough ticks for a small panel, in logs if the input spans decades. `side` is x or y."""
    axis = getattr(axes, f"{side}axis")
    if spans_decades(values):
        axes.set(**{f"{side}scale": "log"})
        _few_decades(axis)
    else:
        axis.set_major_locator(MaxNLocator(4, steps=[1, 2, 2.5, 5, 10]))


def _few_decades(axis: Any) -> None:
    axis.set_major_locator(LogLocator(numticks=4))
    label_in_logs(axis)


def _axis_label(variable: Variable, labels: Mapping[str, str], width: int = 30) -> str:
    label = labels[variable.name]
    return two_lines(label, width) + (f" ({variable.unit})" if variable.unit and label != variable.name else "")


def dependence_figure(shap: Shapley, target: str) -> Figure:
    """For each leading input, its SHAP value against its own value."""
    names = list(shap.importance.index[:_MOST_DEPENDENCES])
    columns = 2 if len(names) in (2, 4) else min(3, len(names))
    rows = math.ceil(len(names) / columns)
    figure, panels = new_figure(rows, columns, width=8.6, height=0.2 + 2.2 * rows)
    for axes, name in zip(panels, names, strict=False):
        column = shap.values.columns.get_loc(name)
        variable, x, values = shap.inputs[column], shap.rows[:, column], shap.values[name].to_numpy()
        if (partner := _partner(shap, column)) is None:
            axes.scatter(x, values, 12, BLUE, linewidths=0, zorder=3)
        else:
            shades: dict[str, Any] = {"cmap": _LOW_TO_HIGH.with_extremes(bad=INK), "plotnonfinite": True}
            in_logs = spans_decades(shap.rows[:, partner])
            shades["norm"] = LogNorm() if in_logs else None
            dots = axes.scatter(x, values, 12, shap.rows[:, partner], linewidths=0, zorder=3, **shades)
            scale = figure.colorbar(dots, ax=axes, aspect=30, pad=0.02, ticks=MaxNLocator(4))
            if in_logs:
                _few_decades(scale.ax.yaxis)
            scale.set_label(_axis_label(shap.inputs[partner], shap.labels, 24), size="small")
            scale.ax.tick_params(labelsize="small")
        if variable.categories:
            ticks = [clipped(category, 14) for category in variable.categories]
            axes.set_xticks(range(len(ticks)), ticks, **_slant(ticks))
            axes.set_xlim(-0.5, len(ticks) - 0.5)
        else:
            _scale_to(axes, "x", x)
        axes.axhline(0, color=INK, linewidth=0.6)
        axes.set_xlabel(_axis_label(variable, shap.labels, 26))
    for axes in panels[len(names) :]:
        axes.remove()
    figure.supylabel(wrapped(f"SHAP value, {target}", 2.0 * rows), fontsize="medium")
    return figure


def _partner(shap: Shapley, column: int) -> int | None:
    """The numeric input that goes most with this one's SHAP values, among rows where this one is about the same."""
    frame = pd.DataFrame(shap.rows).assign(shap=shap.values.iloc[:, column].to_numpy())
    alike = np.ceil(frame[column].rank() / max(5, len(frame) // 10)).fillna(0)
    scatter = frame - frame.groupby(alike).transform("mean")
    strengths = scatter.corr()["shap"].abs().drop([column, "shap"]).dropna()
    strengths = strengths[[not shap.inputs[j].categories for j in strengths.index]]
    return int(strengths.idxmax()) if len(strengths) else None


def surfaces_note(surfaces: Sequence[Surface]) -> str:
    moved = ", ".join(dict.fromkeys(name for surface in surfaces for name in surface.moved))
    tied = f", but for those that must move with the pair to keep the mix possible ({moved})" if moved else ""
    return (
        f"The other inputs are those of a typical mix{tied}. Dots are tested rows, a hatched area is unlike any "
        "tested mix, and a blank one is impossible."
    )


def surfaces_figure(surfaces: Sequence[Surface], labels: Mapping[str, str], target: str) -> Figure:
    """Contours of the prediction over each pair of inputs, all on one scale."""
    figure, panels = new_figure(1, len(surfaces), width=min(8.6, 1.5 + 3.4 * len(surfaces)), height=2.7)
    heights = np.array([surface.predicted for surface in surfaces])
    low, high = np.nanmin(heights), np.nanmax(heights)
    levels, scale = MaxNLocator(10).tick_values(low, high), Normalize()
    if 0 < low < high / _DECADES_APART:
        powers = MaxNLocator(10, steps=[1, 5, 10]).tick_values(np.log10(low), np.log10(high))
        levels, scale = [10**power for power in powers], LogNorm()
    for axes, surface in zip(panels, surfaces, strict=True):
        filled = axes.contourf(surface.x, surface.y, surface.predicted, levels, cmap="viridis", norm=scale)
        outside = np.where(np.isnan(surface.predicted), np.nan, ~surface.inside)
        hatched = axes.contourf(surface.x, surface.y, outside, [0.5, 1.5], colors="none", hatches=["////"])
        hatched.set(edgecolor="white", linewidth=0, hatch_linewidth=0.4)
        dots = np.unique(surface.tested[np.all(surface.tested >= [surface.x[0], surface.y[0]], axis=1)], axis=0)
        axes.scatter(*dots.T, 6, "white", edgecolors=INK, linewidths=0.4, clip_on=False, zorder=3)
        x, y = (_axis_label(variable, labels, 26) for variable in surface.inputs)
        axes.set(xlabel=x, ylabel=y, xlim=surface.x[[0, -1]], ylim=surface.y[[0, -1]])
        for side, values in zip("xy", surface.tested.T, strict=True):
            _scale_to(axes, side, values)
        axes.grid(False)
    figure.colorbar(
        filled,
        ax=panels,
        pad=0.02,
        format="%.3g" if isinstance(scale, LogNorm) else None,
        label=wrapped(target, 2.2),
    )
    return figure


def support_figure(
    alpha: np.ndarray, measured: np.ndarray, fitted: np.ndarray, band: tuple[np.ndarray, np.ndarray], target: str
) -> Figure:
    """A support vector machine's fit within its band, and the weight of each support vector."""
    figure, (left, right) = new_figure(1, 2, width=8.6, height=3.3)
    order = np.argsort(fitted)[:: 1 + len(fitted) // 2000]
    x = np.arange(1, len(order) + 1)
    left.fill_between(x, band[0][order], band[1][order], color=SKY, alpha=0.25, linewidth=0, label="interval")
    left.plot(x, fitted[order], color=BLUE, label="fitted")
    left.scatter(x, measured[order], 8, ORANGE, linewidths=0, zorder=3, label="measured")
    left.set(title="Fit and band", xlabel="Rows, in order of prediction", ylabel=target)
    left.legend(loc="upper left")
    right.vlines(np.arange(1, len(alpha) + 1), 0, alpha, color=BLUE, linewidth=1)
    right.set(title="Support values", xlabel="Support vector", ylabel="α")
    return figure


def weights_figure(inputs: Sequence[str], layers: Sequence[np.ndarray]) -> Figure:
    """A network's weights: a panel for each layer, with a row for each unit that feeds it."""
    heights = [min(layer.shape) if layer.shape[1] == 1 else len(layer) for layer in layers]
    figure, _ = new_figure(width=8.0, height=min(12.0, 0.9 * len(layers) + 0.28 * sum(heights)))
    figure.clear()
    for position, axes in enumerate(figure.subplots(len(layers), height_ratios=[height + 1 for height in heights])):
        last = position == len(layers) - 1
        layer = layers[position].T if last else layers[position]
        largest = np.abs(layer).max() or 1
        units = np.arange(1, layer.shape[1] + 1)
        cells = axes.pcolormesh(np.arange(len(units) + 1) + 0.5, np.arange(len(layer) + 1), layer, cmap="RdBu_r")
        cells.set_clim(-largest, largest)
        names = ["output"] if last else inputs if position == 0 else [str(unit + 1) for unit in range(len(layer))]
        axes.set_yticks(np.arange(len(layer)) + 0.5, [clipped(name, 50) for name in names])
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.set(title="To the output" if last else f"Into hidden layer {position + 1}", xlabel="Hidden unit")
        axes.invert_yaxis()
        axes.grid(False)
        figure.colorbar(cells, ax=axes, aspect=2 * (heights[position] + 1))
    return figure
