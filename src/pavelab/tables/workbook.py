"""The sheets of an xlsx, xls or ods workbook as grids."""

import datetime
import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from zipfile import ZipFile

import numpy as np
from python_calamine import CalamineWorkbook, CellError, PasswordError, SheetTypeEnum, SheetVisibleEnum

from pavelab.errors import PavelabError
from pavelab.tables import limits
from pavelab.tables.cells import UNCOMPUTED
from pavelab.tables.grid import Grid, Merge
from pavelab.tables.marks import Marks, ods_marks, xls_marks, xlsx_marks


class Workbook:
    """`names` lists the worksheets, and `visible` those that are not hidden."""

    def __init__(self, data: bytes, origin: str) -> None:
        self.origin, self._data = origin, data
        self._archive: ZipFile | None = None
        self._ods: dict[str, Marks] = {}
        with self._failures_explained():
            if data.startswith(b"PK"):
                self._archive = ZipFile(io.BytesIO(data))
                unpacked = sum(part.file_size for part in self._archive.infolist())
                limits.check_bytes(unpacked, limits.UNPACKED_BYTES, f"Unpacked, {origin}")
                if "content.xml" in self._archive.namelist():
                    self._ods = ods_marks(self._archive, origin)
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.names = [sheet.name for sheet in sheets]
        self.visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]

    def grid(self, name: str) -> Grid:
        origin = f"{self.origin}, sheet {name!r}" if len(self.names) > 1 else self.origin
        with self._failures_explained():
            if self._ods:
                marks = self._ods[name]
            else:
                marks = xlsx_marks(self._archive, name, origin) if self._archive else xls_marks(self._data, name)
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=not self._ods)
            height, width = (end + 1 for end in sheet.end or (-1, -1))
            limits.check_extent(height, width, origin)
            rows = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
            merges = marks.merges if self._ods else [Merge(*first, *last) for first, last in sheet.merged_cell_ranges]
        # A formula with no result lies outside the values if it stands in the last row or column.
        ends = np.array([(height - 1, width - 1), *marks.formulas, *marks.errors, *marks.percent]).max(axis=0)
        cells = np.full(ends + 1, None, dtype=object)
        if height:
            cells[:height, :width] = [[cell if type(cell) is float else _plain(cell) for cell in row] for row in rows]
        # Some libraries store 0 for every formula, to be replaced when Excel opens the file.
        placeholders = marks.stale and not any(cells[place] for place in marks.formulas)
        for place in marks.formulas:
            if placeholders or cells[place] is None:
                cells[place] = UNCOMPUTED
        for place in marks.errors:
            cells[place] = cells[place] if isinstance(cells[place], str) else "#ERROR!"
        percent = np.zeros(cells.shape, dtype=bool)
        for place in marks.percent:
            if isinstance(cells[place], float):
                percent[place], cells[place] = True, float(f"{100 * cells[place]:.15g}")
        return Grid(cells, origin, name, merges, percent)

    @contextmanager
    def _failures_explained(self) -> Iterator[None]:
        try:
            yield
        except (PavelabError, KeyboardInterrupt, SystemExit):
            raise
        except PasswordError:
            raise PavelabError(f"{self.origin} is protected by a password. Save a copy without one.") from None
        except BaseException as error:  # a damaged file fails in many ways, and a panic in calamine is no Exception
            raise PavelabError(
                f"{self.origin} is damaged, or is not an xlsx, xls or ods workbook ({error}). "
                "Open it in a spreadsheet program and save it as xlsx."
            ) from None


def _plain(cell: Any) -> float | str | None:
    if cell is None or isinstance(cell, str):
        return cell or None
    if isinstance(cell, CellError):
        return cell.value
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        cell = cell.date()
    return float(cell) if type(cell) is int else str(cell)
