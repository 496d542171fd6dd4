"""The tables that both the Marshall and the RCC paper print."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal

from pavelab.analysis.association import correlations
from pavelab.fitting.comparison import Comparison
from pavelab.fitting.dataset import Dataset
from pavelab.reports.data_blocks import statistics_frame
from pavelab.reports.document import Grid
from pavelab.tables import Table
from pavelab.validation.external import external_validation


def data_grids(table: Table, data: Dataset, method: Literal["pearson", "spearman"], note: str = "") -> list[Grid]:
    """The statistics of the inputs and targets, and their correlations, under which `note` stands."""
    frame = data.frame()
    statistics = statistics_frame(table).filter(list(frame.columns), axis=0).rename_axis("Column").reset_index()
    matrix = correlations(frame, method).rename_axis("Column").reset_index()
    return [
        Grid("Statistics", statistics),
        Grid(f"{method.capitalize()} correlations", matrix, note, dict.fromkeys(matrix.columns, 2)),
    ]


def validity_rows(
    position: int, models: Sequence[str], comparisons: Mapping[str, Comparison]
) -> Iterator[dict[str, Any]]:
    """The criteria of external validation, on the held-out rows of each model under each protocol."""
    for model in models:
        for protocol, comparison in comparisons.items():
            tested, predicted = comparison.held_out(position, model)
            criteria = external_validation(comparison.data.Y[tested, position], predicted)
            yield (
                {"Model": model, "Protocol": protocol}
                | {symbol: criteria[symbol].value for symbol in ("k", "k′", "m", "n", "Rm")}
                | {"Not met": ", ".join(symbol for symbol, criterion in criteria.items() if criterion.met is False)}
            )
