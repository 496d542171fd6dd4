"""Rounding as a spreadsheet does it."""

import math
from decimal import ROUND_HALF_UP, Decimal


def round_half_away(value: float, decimals: int = 0) -> float:
    """Round half away from zero, on the 15 digits that a spreadsheet keeps. Python's `round` goes to the even digit.

    >>> round_half_away(522.5), round_half_away(2.675, 2), round_half_away(-0.5)
    (523.0, 2.68, -1.0)
    """
    if not math.isfinite(value):
        return value
    scaled = Decimal(f"{value:.15g}").scaleb(decimals)
    return float(scaled.to_integral_value(ROUND_HALF_UP).scaleb(-decimals))
