"""Files into checked tables that remember their cells."""

from pavelab.tables.reader import read, read_text, sheet_names
from pavelab.tables.table import Column, Note, Table

__all__ = ["Column", "Note", "Table", "read", "read_text", "sheet_names"]
