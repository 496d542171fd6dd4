"""Saying in words how a mix lies outside the data."""

from collections.abc import Sequence

import numpy as np

from pavelab.fitting.variables import Variable, matching_columns
from pavelab.numbers import readable
from pavelab.tables import Table
from pavelab.validation.domain import Domain

UNLIKE_ANY = "a combination unlike any tested"


def outside_remarks(
    table: Table, coded: np.ndarray, inputs: Sequence[Variable], domains: Sequence[Domain]
) -> list[str]:
    """For each row, what is beyond the data of any of the targets; empty where nothing is."""
    found: dict[int, dict[int, str]] = {}
    columns = matching_columns(table, inputs)
    # Targets that were measured on the same rows have the same domain.
    for domain in {domain.landmarks.tobytes(): domain for domain in domains}.values():
        beyond, blank = domain.out_of_range(coded), domain.newly_blank(coded)
        for j, variable in enumerate(inputs):
            rows = np.flatnonzero(beyond[:, j]).tolist()
            if variable.categories is None:
                tested = f"(tested {readable(domain.low[j])} to {readable(domain.high[j])})"
                texts = [f"{variable.name} is {readable(value, 6)} {tested}" for value in coded[rows, j].tolist()]
            else:
                given = table.categories(str(columns[j]))[rows] if rows else np.empty(0)
                texts = [f"{variable.name} is {text} (never tested)" for text in given]
            gaps = np.flatnonzero(blank[:, j]).tolist()
            for row, text in zip([*rows, *gaps], [*texts, *[f"{variable.name} is blank"] * len(gaps)], strict=True):
                found.setdefault(row, {})[j] = text
        in_range = np.flatnonzero(~(beyond | blank).any(axis=1))
        for row in in_range[domain.strangeness(coded[in_range]) > 1].tolist():
            found.setdefault(row, {-1: UNLIKE_ANY})
    return ["; ".join(found[row].values()) if row in found else "" for row in range(len(coded))]
