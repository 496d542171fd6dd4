"""Engineering formulas and specifications, as plain functions and data."""
