"""A model in a form that runs without pavelab: a workbook, a Python function, or an equation in LaTeX or text."""

from pavelab.export.formats import export, fit_stand_in
from pavelab.export.refusal import NeedsStandIn

__all__ = ["NeedsStandIn", "export", "fit_stand_in"]
