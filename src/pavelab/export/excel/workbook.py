"""The workbook: a calculator, a sheet for many mixes, the calculator's working and the model's numbers."""

import io

import numpy as np
from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from pavelab.export import about
from pavelab.export.excel.calculation import Calculation
from pavelab.export.excel.calculator import CALCULATOR_SHEET, Calculator
from pavelab.export.excel.cells import Looks, write_value
from pavelab.export.excel.mixes import MIXES_SHEET, WORKING_SHEET, write_mixes, write_working
from pavelab.export.excel.working import FIRST_CONSTANT_ROW, MODEL_SHEET, TABLE_COLUMN, Working
from pavelab.fitting.model import Model


def workbook_file(model: Model, original: Model | None, rows: int = 100) -> bytes:
    """`original` is the model that this one stands in for, and `rows` the room on the sheet for many mixes."""
    calculation = Calculation(model)
    data = io.BytesIO()
    with Workbook(data, {"in_memory": True}) as book:
        book.set_properties({"title": about.headline(model, original), "comments": "Exported by pavelab"})
        looks = Looks(book)
        one, many, working, numbers = map(
            book.add_worksheet, (CALCULATOR_SHEET, MIXES_SHEET, WORKING_SHEET, MODEL_SHEET)
        )
        calculator = Calculator(one, looks, calculation, model, original)
        write_mixes(many, looks, calculation, model, original, rows)
        write_working(working, looks, calculation, model, calculator.entries)
        _write_model(numbers, looks, calculation.working)
    return data.getvalue()


def _write_model(sheet: Worksheet, looks: Looks, working: Working) -> None:
    write_value(sheet, 0, 0, "The model's numbers", looks("title"))
    write_value(sheet, 1, 0, "The formulas read these. Changing one changes the predictions.", looks("note"))
    for row, (title, value) in enumerate(working.constants, FIRST_CONSTANT_ROW):
        write_value(sheet, row, 0, title)
        write_value(sheet, row, 1, value)
    for block in working.blocks:
        write_value(sheet, block.row - 2, TABLE_COLUMN - 1, block.title, looks("subheader", text_wrap=False))
        for column, header in enumerate(block.headers, TABLE_COLUMN):
            write_value(sheet, block.row - 1, column, header, looks("subheader"))
        for row, label in enumerate(block.labels, block.row):
            write_value(sheet, row, TABLE_COLUMN - 1, label)
        rows, columns = np.nonzero(block.values if block.values.dtype.kind == "i" else np.ones(block.values.shape))
        places = zip((block.row + rows).tolist(), (TABLE_COLUMN + columns).tolist(), strict=True)
        for (row, column), value in zip(places, block.values[rows, columns].tolist(), strict=True):
            write_value(sheet, row, column, value)
    widest = max(block.values.shape[1] for block in working.blocks)
    for first, last, width in [(0, 0, 52), (1, 1, 24), (2, 2, 3), (3, 3, 60), (4, TABLE_COLUMN + widest, 18)]:
        sheet.set_column(first, last, width)
    sheet.set_row(0, 32)
    sheet.print_area(0, 0, FIRST_CONSTANT_ROW + len(working.constants), 1)  # the tables may run to hundreds of pages
    sheet.protect(options={"format_columns": True, "format_rows": True})
