"""Figures that only a paper's study has."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from pavelab.reports.plotting import GREEN, VERMILION, new_figure


def poles_figure(name: str, sweeps: Mapping[str, tuple[np.ndarray, np.ndarray]], low: float, high: float) -> Figure:
    """An equation along each of some inputs, against the band of results that were ever measured."""
    figure, panels = new_figure(1, len(sweeps), width=8.6, height=3.2)
    for axes, (label, (x, y)) in zip(panels, sweeps.items(), strict=True):
        axes.axhspan(low, high, color=GREEN, alpha=0.15, linewidth=0, label="all measured results")
        axes.plot(x, y, color=VERMILION, linewidth=0.9, label="the equation")
        axes.set(xlabel=label, ylabel=name, ylim=(low - (high - low), high + (high - low)))
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure
