"""Write a table in any of the forms that labs use, read it, and get the table back. And fuzz the reader."""

import csv
import io
from contextlib import suppress

import numpy as np
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from pavelab.errors import PavelabError
from pavelab.reports.inspection import inspection_document, inspection_summary
from pavelab.tables import read, read_text, stack_ages

COLUMNS = [("Bitumen", "%"), ("Stability", "kN"), ("Größe", "mm"), ("σ3", "kPa"), ("Reading", "MPa")]
TRAITS = ["title", "details", "band", "unit row", "prose", "offset", "gap", "average", "again", "footnote", "blocks"]


@st.composite
def sheets(draw):
    """The rows of a sheet with some of the traits, and the labels and values that it holds."""
    traits = draw(st.sets(st.sampled_from(TRAITS)))
    columns = draw(st.permutations(COLUMNS))[: draw(st.integers(2, 5))]
    random = np.random.default_rng(draw(st.integers(0, 999)))
    values = random.uniform(-50, 5000, (2 * draw(st.integers(2, 6)), len(columns))).round(2)
    values[1:][random.random(values[1:].shape) < 0.1] = np.nan
    labels = [f"Mélange {row // 2}" for row in range(len(values))]
    header = [["Mix", *(f"{name} ({unit})" for name, unit in columns)]]
    if "unit row" in traits:
        header = [["Mix", *(name for name, _ in columns)], ["", *(unit for _, unit in columns)]]
    body = [
        [
            "" if "blocks" in traits and row % 2 else labels[row],
            *("NS" if np.isnan(v) else v for v in values[row].tolist()),
        ]
        for row in range(len(values))
    ]
    extras = {
        "title": [["Results, as tested; 2026"], []],
        "details": [["Project:", "Ring road"], ["Gsb:", 2.65]],
        "band": [["", "INPUT", "OUTPUT"]],
        "prose": [["What it is called", *(f"What was found in test {name}" for name, _ in columns)]],
        "gap": [[]],
        "again": header,
        "average": [["Average", *np.nanmean(values, axis=0).round(2).tolist()]],
        "footnote": [[], ["Note: NS is not stated"]],
    }

    def part(*names):
        return [row for name in names if name in traits for row in extras[name]]

    rows = part("title", "details", "band") + header + part("prose") + body[:2] + part("gap", "again") + body[2:]
    rows += part("average", "footnote")
    if "offset" in traits:
        rows = [[], *(["", "", *row] for row in rows)]
    return rows, columns, labels, values


def assert_holds(table, columns, labels, values):
    assert [(column.label, column.unit) for column in table.columns] == [("Mix", None), *columns]
    assert table.frame["Mix"].tolist() == labels
    np.testing.assert_array_equal(np.column_stack([table.numbers(name) for name, _ in columns]), values)


@settings(max_examples=60)
@given(
    sheets(),
    st.sampled_from(",;\t"),
    st.sampled_from([("", "."), (",", "."), ("", ","), (".", ","), ("\u00a0", ",")]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from("-−"),
)
def test_any_text_form_reads_back(tmp_path_factory, sheet, separator, marks, encoding, minus):
    signs = str.maketrans({",": marks[0], ".": marks[1], "-": minus})
    text = io.StringIO()
    rows = [[f"{cell:,.2f}".translate(signs) if isinstance(cell, float) else cell for cell in row] for row in sheet[0]]
    csv.writer(text, delimiter=separator).writerows(rows)
    path = tmp_path_factory.getbasetemp() / "form.csv"
    path.write_bytes(text.getvalue().encode(encoding))
    assert_holds(read(path), *sheet[1:])


def as_xlsx(rows):
    with xlsxwriter.Workbook(data := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    return data.getvalue()


@settings(max_examples=25)
@given(sheets())
def test_any_workbook_form_reads_back(tmp_path_factory, sheet):
    path = tmp_path_factory.getbasetemp() / "form.xlsx"
    path.write_bytes(as_xlsx(sheet[0]))
    assert_holds(read(path), *sheet[1:])


TEXTS = "|||1|2|4.5|1,234|0,5|7 d|28 d|NS|x|Mix|Pb|kN|%|Average|Max|<1|#REF!|1e308|5%|Note: a|〃|Column A|Section|No."
CELLS = st.sampled_from([*TEXTS.split("|"), "Strength (MPa)", "(1)", "-0", "٣"]) | st.text(max_size=4)


@settings(max_examples=200)
@given(st.lists(st.lists(CELLS, max_size=5), max_size=7), st.sampled_from(",;\t"))
@pytest.mark.filterwarnings("error")
def test_any_text_gives_a_table_or_a_message(rows, separator):
    with suppress(PavelabError):
        table = read_text("\n".join(separator.join(row) for row in rows))
        for result in filter(None, (table, stack_ages(table, "Strength"))):
            assert list(result.frame) == list(result.original()) == [column.name for column in result.columns]
            assert inspection_summary(result)["rows"] == len(result.frame)
            assert inspection_document(result).blocks
            for column in result.columns:
                with suppress(PavelabError):
                    assert len(result.categories(column.name)) == len(result.frame)
                    assert not np.isinf(result.numbers(column.name)).any()


@settings(max_examples=40)
@given(st.binary(min_size=1, max_size=30), st.floats(0, 1), st.booleans())
def test_damaged_bytes_give_a_table_or_a_message(tmp_path_factory, noise, place, is_workbook):
    data = as_xlsx([["Pb", "MS"], [4.5, 9]]) if is_workbook else b"Pb,MS\n4.5,9\n"
    start = int(place * len(data))
    path = tmp_path_factory.getbasetemp() / "damaged"
    path.write_bytes(data[:start] + noise + data[start + len(noise) :])
    with suppress(PavelabError):
        assert len(read(path).frame)
