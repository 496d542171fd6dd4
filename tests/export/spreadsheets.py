"""Using an exported workbook as a person would: type into its cells, and let LibreOffice recalculate."""

import io
import re
import subprocess
import zipfile
from xml.sax.saxutils import escape

import numpy as np
import pandas as pd
from python_calamine import CalamineWorkbook
from xlsxwriter.utility import xl_rowcol_to_cell

SHEET_FILES = {"Calculator": "xl/worksheets/sheet1.xml", "Many mixes": "xl/worksheets/sheet2.xml"}
HEADER_ROW = 3
ERROR = object()

_ALWAYS_RECALCULATE = """<?xml version="1.0" encoding="UTF-8"?>
<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Calc/Formula/Load">
<prop oor:name="OOXMLRecalcMode" oor:op="fuse"><value>0</value></prop></item></oor:items>"""


def sheet_rows(workbook, sheet):
    """The stored values, from A1."""
    book = CalamineWorkbook.from_filelike(io.BytesIO(workbook))
    return book.get_sheet_by_name(sheet, load_merged_cells=False).to_python(skip_empty_area=False)


def _cell_xml(address, style, value):
    opening = f'<c r="{address}"{style}'
    if value is ERROR:
        return f"{opening}><f>1/0</f></c>"
    if isinstance(value, str):
        return f'{opening} t="inlineStr"><is><t xml:space="preserve">{escape(value)}</t></is></c>'
    return f"{opening}/>" if pd.isna(value) else f"{opening}><v>{float(value)!r}</v></c>"


def typed_in(workbook, cells):
    """The workbook with {sheet: {address: value}} entered, to the last bit, and with no stored results."""
    entered = {SHEET_FILES[sheet]: values for sheet, values in cells.items()}
    changed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook)) as before, zipfile.ZipFile(changed, "w") as after:
        for name in before.namelist():
            xml, values = before.read(name).decode(), dict(entered.get(name, {}))

            def enter(cell, values=values):
                return _cell_xml(cell[1], cell[2], values.pop(cell[1])) if cell[1] in values else cell[0]

            if values:
                xml = re.sub(r'<c r="(\w+)"( s="\d+")(?: t="s")?(?:/>|><v>[^<]*</v></c>)', enter, xml)
                assert not values, f"these are not entry cells: {list(values)}"
            after.writestr(name, re.sub(r"</f><v>[^<]*</v>", "</f>", xml))
    return changed.getvalue()


def mix_cells(workbook, mixes):
    """The cells of the sheet for many mixes that a DataFrame fills."""
    headers = sheet_rows(workbook, "Many mixes")[HEADER_ROW]
    return {
        xl_rowcol_to_cell(HEADER_ROW + 1 + row, headers.index(name, 2)): value
        for name, values in mixes.items()
        for row, value in enumerate(values)
    }


def recalculated(workbooks, folder):
    """Each of {name: bytes} after a full recalculation, in one run of LibreOffice with a profile of its own."""
    (folder / "profile" / "user").mkdir(parents=True, exist_ok=True)
    (folder / "profile" / "user" / "registrymodifications.xcu").write_text(_ALWAYS_RECALCULATE)
    paths = {name: folder / f"{number}.xlsx" for number, name in enumerate(workbooks)}
    for name, path in paths.items():
        path.write_bytes(workbooks[name])
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", folder / "out", *paths.values()]
    subprocess.run(command, check=True, capture_output=True, timeout=600)
    return {name: (folder / "out" / path.name).read_bytes() for name, path in paths.items()}


def answers(workbook):
    """The sheet for many mixes up to its remarks, with NaN where a result is blank."""
    rows = sheet_rows(workbook, "Many mixes")
    headers = rows[HEADER_ROW]
    first, last = headers.index("", 2) + 1, headers.index("outside data")
    frame = pd.DataFrame([row[first : last + 1] for row in rows[HEADER_ROW + 1 :]], columns=headers[first : last + 1])
    for name in frame.columns[:-1]:
        frame[name] = [np.nan if value == "" else float(value) for value in frame[name]]
    return frame
