"""Looking at data before any model: plain functions on DataFrames and arrays."""

from pavelab.analysis.association import correlations, cosine_amplitude, variance_inflation
from pavelab.analysis.components import Components, principal_components
from pavelab.analysis.distribution import histograms, iqr_outliers, rows_per_input
from pavelab.analysis.preparation import dosage_by_binder, impute, min_max_scale, type_by_content
from pavelab.analysis.selection import Selection, forward_selection

__all__ = [
    "Components",
    "Selection",
    "correlations",
    "cosine_amplitude",
    "dosage_by_binder",
    "forward_selection",
    "histograms",
    "impute",
    "iqr_outliers",
    "min_max_scale",
    "principal_components",
    "rows_per_input",
    "type_by_content",
    "variance_inflation",
]
