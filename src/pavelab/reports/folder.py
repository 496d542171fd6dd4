"""The files that a result leaves in its folder."""

import re
from pathlib import Path

from pavelab.reports.document import Chart, Document, Grid
from pavelab.reports.html import page
from pavelab.reports.workbook import workbook


def report_files(
    document: Document, folder: Path, name: str | None = None, figures: str | None = None
) -> dict[Path, bytes]:
    """NAME.html and NAME.xlsx (report.html and results.xlsx without a name), ready for `write_files`.

    With `figures` as svg, pdf or png, each chart is also a file under figures/.
    """
    files = {folder / f"{name or 'report'}.html": page(document).encode()}
    if grids := [block for block in document.blocks if isinstance(block, Grid)]:
        files[folder / f"{name or 'results'}.xlsx"] = workbook(grids)
    if figures:
        from pavelab.reports.plotting import render

        charts = [block for block in document.blocks if isinstance(block, Chart)]
        for number, chart in enumerate(charts, 1):
            stem = "-".join([name or "report", f"{number:02}", *re.findall(r"\w+", chart.name.lower())])[:80]
            files[folder / "figures" / f"{stem}.{figures}"] = render(chart.draw, figures)
    return files
