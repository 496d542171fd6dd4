"""Multi Expression Programming: equations found by evolution."""

from pavelab.models.mep.regressor import MEPRegressor

__all__ = ["MEPRegressor"]
