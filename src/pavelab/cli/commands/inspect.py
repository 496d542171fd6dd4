"""pavelab inspect"""

from pavelab.cli import options
from pavelab.cli.output import deliver


def command(
    file: options.File,
    sheet: options.Sheet = None,
    header_row: options.HeaderRow = None,
    units: options.Units = None,
    decimal: options.Decimal = None,
    folder: options.Folder = None,
    as_json: options.Json = False,
) -> None:
    """Show what is understood of a sheet: its columns, units, statistics and suspect cells.

    Example: pavelab inspect examples/sma.csv
    """
    from pavelab.reports.inspection import inspection_document, inspection_summary

    table = options.read_table(file, sheet, header_row, units, decimal)
    document, summary = inspection_document(table), inspection_summary(table)
    deliver(document, summary, folder=folder, as_json=as_json, inputs=[file], name="inspection")
