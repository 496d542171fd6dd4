"""The files of the folder paper/."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from pavelab.explain import Explanation, explain, shapley_values
from pavelab.export import export
from pavelab.fitting.comparison import Comparison
from pavelab.forms.blend import Blend, Part, is_equation
from pavelab.models.registry import GivenEstimator
from pavelab.models.wrapped import estimator_text
from pavelab.reports.commands import command_line
from pavelab.reports.document import Grid
from pavelab.reports.paper.content import Content, Plate, is_in_logs, model_labels, target_name
from pavelab.reports.paper.latex import latex_files
from pavelab.reports.paper.methods import methods
from pavelab.reports.paper.plates import comparison_plates, explanation_plates
from pavelab.reports.paper.references import bibliography
from pavelab.reports.paper.tables import data_table, predictions, target_tables
from pavelab.reports.paper.word import word_file
from pavelab.reports.plotting import journal_style, render_each
from pavelab.reports.workbook import csv_file, workbook

_MM_AN_INCH = 25.4
_GUTTER = 10  # mm between two columns


def paper_files(comparison: Comparison, folder: Path) -> dict[Path, bytes]:
    """Everything under `folder`/paper, by path."""
    manuscript, data = comparison.manuscript, comparison.data
    assert manuscript
    explanations = [_explanation(comparison, target) for target in range(len(data.targets))]
    content, style, labels = _content(comparison, explanations), manuscript.style, model_labels(comparison)

    files = {name: text.encode() for name, text in latex_files(content)}
    pictures = {}
    for name, plate in content.figures.items():
        width = (2 * style.column_width + _GUTTER if plate.wide else style.column_width) / _MM_AN_INCH
        images = render_each(
            partial(plate.draw, width), ("pdf", "svg", "png"), journal_style(style.font, style.font_size)
        )
        pictures[name] = images.pop("png")
        files |= {f"figures/{name}.{suffix}": image for suffix, image in images.items()}
    files["paper.docx"] = word_file(content, pictures)
    files["references.bib"] = bibliography(content.references).encode()
    files["tables.xlsx"] = workbook(Grid(name, grid.frame) for name, grid in content.tables.items())
    files["command.txt"] = f"{_repeating(comparison)}\n".encode()
    stems = _stems([target.label for target in data.targets])
    for target, (stem, models) in enumerate(zip(stems, manuscript.models, strict=True)):
        files[f"predictions-{stem}.csv"] = csv_file(predictions(comparison, target))
        for name, model in zip(_stems([labels[each] for each in models]), models.values(), strict=True):
            if is_equation(model.fits[0].predictor.form):
                files |= {f"equations/{stem}-{name}{suffix}": export(model, suffix) for suffix in (".tex", ".txt")}
    return {folder / "paper" / name: file for name, file in files.items()}


def _explanation(comparison: Comparison, target: int) -> Explanation:
    """Of the best model, with SHAP values on the scale that it was scored on."""
    assert comparison.manuscript
    model, seed = next(iter(comparison.manuscript.models[target].values())), comparison.protocol.seed
    explanation, (fit,) = explain(model, seed=seed), model.fits
    if not is_in_logs(comparison, target):
        return explanation
    assert isinstance(fit.predictor.form, Blend)  # the exponential of one part
    logarithm = Blend(parts=(Part(weight=1 / math.log(10), form=fit.predictor.form.parts[0].form),))
    predictor = fit.predictor.model_copy(update={"form": logarithm, "floor": None, "ceiling": None})
    in_logs = model.model_copy(update={"fits": (fit.model_copy(update={"predictor": predictor}),)})
    ((name, own),) = explanation.targets.items()
    return replace(explanation, targets={name: replace(own, shap=shapley_values(in_logs, 0, own.shap.rows, seed))})


def _repeating(comparison: Comparison) -> str:
    """The command or, as none takes a scikit-learn estimator, the call in Python."""
    assert comparison.manuscript
    if comparison.arguments:
        return command_line("validate", *comparison.arguments)
    options = {name: repr(value) for name, value in comparison.manuscript.options.items()}
    models = (
        estimator_text(m.estimator) if isinstance(m, GivenEstimator) else repr(m) for m in comparison.protocol.models
    )
    options["model"] = f"[{', '.join(models)}]"
    data = repr(str(comparison.file)) if comparison.file else "data"
    return f"pavelab.validate({data}, {', '.join(f'{name}={value}' for name, value in options.items())})"


def _content(comparison: Comparison, explanations: Sequence[Explanation]) -> Content:
    targets, labels = [target.label for target in comparison.data.targets], model_labels(comparison)
    tables, figures = {"data": data_table(comparison)}, dict[str, Plate]()
    for target, (stem, explanation) in enumerate(zip(_stems(targets), explanations, strict=True)):
        best = labels[next(iter(comparison.values(target)))]
        plates = (
            *comparison_plates(comparison, target),
            *explanation_plates(explanation, best, target_name(comparison, target)),
        )
        tables |= {f"{stem}-{name}": grid for name, grid in target_tables(comparison, target)}
        figures |= {f"{stem}-{name}": plate for name, plate in plates}
    prose = [
        [_one_stop(part) if isinstance(part, str) else part for part in each]
        for each in methods(comparison, explanations)
    ]
    tables = {name: replace(grid, title=_one_stop(grid.title)) for name, grid in tables.items()}
    figures = {name: plate._replace(caption=_one_stop(plate.caption)) for name, plate in figures.items()}
    return Content(f"Models of {', '.join(targets)}: methods", prose, tables, figures)


def _one_stop(text: str) -> str:
    """A name such as "Fine Aggr." may end a sentence."""
    return re.sub(r"(?<!\.)\.\.(?= |$)", ".", text)


def _stems(names: Sequence[str]) -> list[str]:
    """Names for files that LaTeX and every file system take. They are numbered if any would clash or be empty."""
    stems = ["-".join(re.findall(r"[a-z0-9]+", name.lower()))[:24].strip("-") for name in names]
    if all(stems) and len(set(stems)) == len(stems):
        return stems
    return [f"{number}-{stem}".strip("-") for number, stem in enumerate(stems, 1)]
