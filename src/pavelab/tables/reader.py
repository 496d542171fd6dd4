"""The one reader that every command and the app use."""

import io
from collections.abc import Mapping
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from pavelab.errors import PavelabError
from pavelab.quantities import canonical_unit, match_name, parse_header
from pavelab.tables.grid import text_of
from pavelab.tables.table import Column, Table


def read(
    source: "str | PathLike[str] | pd.DataFrame | Table",
    sheet: str | None = None,
    *,
    header_row: int | None = None,
    units: Mapping[str, str] | None = None,
    decimal: str | None = None,
) -> Table:
    """Read a CSV, TSV, xlsx, xls or ods file, or a DataFrame."""
    if isinstance(source, Table):
        return source
    if isinstance(source, pd.DataFrame):
        return _build(source, "the DataFrame", None, None, None, units)
    path, top = Path(source), (header_row or 1) - 1
    if not path.is_file():
        raise PavelabError(f"There is no file {path}.")
    if not (names := sheet_names(path)):
        frame = pd.read_csv(path, header=top, decimal=decimal or ".")
    else:
        sheet = sheet or names[0]
        frame = pd.read_excel(path, sheet, header=top, engine="calamine")
    return _build(frame.rename(columns=text_of), path.name, path, sheet, top, units)


def read_text(text: str, origin: str = "pasted cells") -> Table:
    """Read cells pasted from a spreadsheet."""
    return _build(pd.read_csv(io.StringIO(text), sep="\t" if "\t" in text else ","), origin, None, None, 0, None)


def sheet_names(path: "str | PathLike[str]") -> list[str]:
    """The sheets of a workbook; none for a text file."""
    if Path(path).suffix.lower() not in (".xlsx", ".xls", ".ods"):
        return []
    return [str(name) for name in pd.ExcelFile(path, engine="calamine").sheet_names]


def _build(frame, origin, path, sheet, top, units):
    columns, data, written, places = [], {}, {}, {}
    given = {match_name(name, [str(c) for c in frame]): canonical_unit(unit) for name, unit in (units or {}).items()}
    for place, (name, cells) in enumerate(frame.reset_index(drop=True).items()):
        name, header = str(name), parse_header(str(name))
        numbers = pd.to_numeric(cells, errors="coerce").astype(float)
        numeric = numbers.count() >= cells.replace(["NS", "N/a"], None).count()
        data[name] = numbers if numeric else pd.Series([text_of(cell) for cell in cells], dtype=object)
        written[name] = cells.to_numpy()
        if top is not None:
            places[name] = np.column_stack([np.arange(len(cells)) + top + 1, np.full(len(cells), place)])
        kind = "number" if numeric else "category"
        columns.append(
            Column(
                name, header.label, given.get(name, header.unit), kind, header.quantity, header.sieve_mm, header.control
            )
        )
    return Table(pd.DataFrame(data), tuple(columns), (), origin, path, sheet, written, places)
