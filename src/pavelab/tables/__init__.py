"""Files into checked tables that remember their cells."""

from pavelab.tables.columns import category_key
from pavelab.tables.reader import read, read_text, sheet_names
from pavelab.tables.stacking import stack_ages, stack_replicates
from pavelab.tables.table import Column, Note, Table

__all__ = [
    "Column",
    "Note",
    "Table",
    "category_key",
    "read",
    "read_text",
    "sheet_names",
    "stack_ages",
    "stack_replicates",
]
