"""The files that a result leaves in its folder."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from pavelab.files import PathLike, write_results
from pavelab.reports.document import Chart, Document, Grid
from pavelab.reports.html import page
from pavelab.reports.workbook import workbook

if TYPE_CHECKING:
    from pavelab.validation.parallel import Workers

# The reports that are written beside a model by default, and would mislead beside another.
_MADE_FROM_A_MODEL = ("design", "explain")


def report_files(
    document: Document,
    folder: Path,
    name: str | None = None,
    figures: str | None = None,
    workers: "Workers | None" = None,
) -> dict[Path, bytes]:
    """NAME.html and NAME.xlsx (report.html and results.xlsx without a name), ready for `write_files`.

    With `figures` as svg, pdf or png, each chart is also a file under figures/. Any `workers` on this machine share
    the drawing.
    """
    blocks = list(document.blocks)
    grids = [block for block in blocks if isinstance(block, Grid)]
    charts = {place: block for place, block in enumerate(blocks) if isinstance(block, Chart)}
    steps: list[Callable[[], Any]] = [partial(workbook, grids)]
    steps += [partial(_images, chart, figures) for chart in charts.values()]
    book, *drawn = replace(workers, scheduler=None).side_by_side(steps) if workers else [step() for step in steps]

    files = {folder / f"{name or 'results'}.xlsx": book} if grids else {}
    for number, ((place, chart), images) in enumerate(zip(charts.items(), drawn, strict=True), 1):
        blocks[place] = replace(chart, svg=images["svg"])
        if figures:
            stem = "-".join([name or "report", f"{number:02}", *re.findall(r"\w+", chart.name.lower())])[:80]
            files[folder / "figures" / f"{stem}.{figures}"] = images[figures]
    return {folder / f"{name or 'report'}.html": page(replace(document, blocks=blocks)).encode(), **files}


def _images(chart: Chart, other_format: str | None) -> dict[str, bytes]:
    from pavelab.reports.plotting import render_each

    return render_each(chart.draw, ["svg"] if other_format in (None, "svg") else ["svg", other_format])


class Saved(NamedTuple):
    """`earlier` is where the results that were replaced went, if there were any."""

    files: list[Path]
    earlier: Path | None


def save_report(
    document: Document,
    folder: Path,
    name: str | None = None,
    figures: str | None = None,
    other_files: Mapping[Path, bytes] | None = None,
    inputs: Iterable[PathLike | None] = (),
    workers: "Workers | None" = None,
) -> Saved:
    """Write `report_files` and any others. What they replace is kept, together with what was made from it."""
    files = {**(other_files or {}), **report_files(document, folder, name, figures, workers)}
    has_model = any(path.suffix == ".pavelab" for path in files)
    outdated = [
        path
        for stem in (name or "report", *(_MADE_FROM_A_MODEL if has_model else ()))
        for pattern in (f"{stem}.html", f"{stem}.xlsx", f"figures/{stem}-[0-9][0-9]*")
        for path in folder.glob(pattern)
    ]
    outdated += folder.glob("paper/**/[!.]*") if name == "validate" else []
    return Saved(list(files), write_results(files, inputs, keep_in=folder, outdated=outdated))
