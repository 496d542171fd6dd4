"""Checks a learner's numeric parameters."""

import math
from numbers import Integral, Real
from typing import Any

from pavelab.errors import PavelabError


def require_number(parameter: str, value: Any, low: float, high: float = math.inf, *, whole: bool = False) -> None:
    is_number = isinstance(value, Integral if whole else Real) and not isinstance(value, bool)
    if not (is_number and math.isfinite(value) and low <= value <= high):
        span = f"of {low:g} or more" if high == math.inf else f"from {low:g} to {high:g}"
        raise PavelabError(f"{parameter} is a {'whole ' if whole else ''}number {span}, not {value!r}.")
