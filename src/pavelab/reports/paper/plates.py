"""A manuscript's figures, each with its caption."""

from collections.abc import Callable, Iterator
from functools import partial
from textwrap import fill

from matplotlib.figure import Figure

from pavelab.explain import Explanation
from pavelab.fitting.comparison import Comparison
from pavelab.reports.figures import explanation as explaining
from pavelab.reports.figures import paper as figures
from pavelab.reports.figures.named_values import bars_figure
from pavelab.reports.paper.content import Plate, is_in_logs, model_labels, target_name
from pavelab.reports.validation import LEAST_RUNS_TO_TEST


def comparison_plates(comparison: Comparison, target: int) -> Iterator[tuple[str, Plate]]:
    """Each figure of one target, with a word for its file's name."""
    name, labels, errors = target_name(comparison, target), model_labels(comparison), comparison.values(target)
    pooled = {labels[model]: comparison.all_held_out(target, model) for model in errors}
    many = len(pooled) > figures.MODELS_IN_A_COLUMN

    caption = (
        f"Taylor diagram for {name}, on all test predictions. The dotted arcs about the measured point give the "
        "centred RMSE."
    )
    yield "taylor", Plate(partial(figures.taylor_figure, name, pooled), caption)

    parts, which = {labels[model]: comparison.first_split(target, model) for model in errors}, "in the first split"
    if comparison.protocol.scheme.name == "k-fold":
        held_out = {labels[model]: comparison.held_out(target, model) for model in errors}
        parts = {label: {"test": (comparison.data.Y[rows, target], p)} for label, (rows, p) in held_out.items()}
        which = "with each row held out once"
    caption = f"Measured and predicted {name}, {which}. The solid line is equality, and the dashed lines are ±10 %."
    caption += " R and RMSE are of the test rows."
    parity = partial(figures.parity_figure, name, parts, is_in_logs(comparison, target))
    yield "measured-predicted", Plate(parity, caption, len(parts) > 1)

    caption = f"Errors in {name}, on all test predictions. Each bar spans the middle half, and the dot is the median."
    yield "errors", Plate(partial(figures.error_figure, name, pooled), caption)

    if comparison.protocol.run_counts[target] >= LEAST_RUNS_TO_TEST:
        runs = {labels[model]: values for model, values in errors.items()}
        caption = f"The mean test RMSE of {name} as splits are added."
        yield "convergence", Plate(partial(figures.convergence_figure, name, runs), caption, many)

    if len(found := comparison.by_unit) > 1:
        by_unit = {unit: {labels[m]: each.values(target)[m] for m in errors} for unit, each in found.items()}
        caption = f"Test RMSE of {name} by what a split keeps whole: the mean, and the range of nine splits in ten."
        yield "splits", Plate(partial(figures.splits_figure, name, by_unit), caption)


def explanation_plates(explanation: Explanation, model: str, name: str) -> Iterator[tuple[str, Plate]]:
    """`name` is what the SHAP values are of: the target, or its logarithm."""
    ((target, explained),) = explanation.targets.items()
    shap, of = explained.shap, f"of {name} by {model}"
    bars = partial(bars_figure, {"": shap.importance.rename(shap.labels)}, [fill(f"Mean |SHAP|, {name}", 24)])
    yield "shap-importance", Plate(partial(_at_width, bars), f"How far each input moves the prediction {of}.")
    swarm = partial(explaining.beeswarm_figure, shap, name, title="")
    yield (
        "shap-summary",
        Plate(
            partial(_at_width, swarm), f"SHAP values {of}. A dot is one row; black is a category or a blank.", wide=True
        ),
    )
    dependence = partial(explaining.dependence_figure, shap, name)
    caption = f"SHAP dependence {of}, for the leading inputs. {explaining.DEPENDENCE_NOTE}"
    yield "shap-dependence", Plate(partial(_at_width, dependence), caption, wide=True)
    if explained.surfaces:
        surfaces = partial(explaining.surfaces_figure, explained.surfaces, shap.labels, target)
        caption = f"Predictions of {target} by {model} over pairs of inputs. "
        caption += explaining.surfaces_note(explained.surfaces)
        yield "two-inputs", Plate(partial(_at_width, surfaces), caption, wide=len(explained.surfaces) > 1)


def _at_width(draw: Callable[[], Figure], width: float) -> Figure:
    """A report's figure at another width. Its height stays, as that follows the number of inputs."""
    figure = draw()
    figure.set_figwidth(width)
    return figure
