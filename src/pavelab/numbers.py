"""Numbers as people read them."""

import math


def readable(value: float, digits: int = 4) -> str:
    """A number to `digits` significant figures, with no exponent at the sizes that labs use.

    >>> readable(12345.678), readable(0.0123456), readable(7.0), readable(float("nan"))
    ('12346', '0.01235', '7', '')
    """
    if math.isnan(value):
        return ""
    if math.isinf(value):
        return "∞" if value > 0 else "-∞"
    if 10 ** (digits - 1) <= abs(value) < 1e12:
        return f"{value:.0f}"
    return f"{value + 0.0:.{digits}g}"


def with_unit(value: float, unit: str | None, digits: int = 4) -> str:
    """`readable`, followed by the unit if there is one."""
    return f"{readable(value, digits)} {unit}" if unit else readable(value, digits)
