"""A model as a workbook, a Python function or an equation."""
