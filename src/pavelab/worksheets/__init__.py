"""A lab's test sheet, read as a table and worked through the formulas."""
