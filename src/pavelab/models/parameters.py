"""Checks a learner's parameters."""

import math
from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any

from pavelab.errors import PavelabError


def require_number(parameter: str, value: Any, low: float, high: float = math.inf, *, whole: bool = False) -> None:
    is_number = isinstance(value, Integral if whole else Real) and not isinstance(value, bool)
    if not (is_number and math.isfinite(value) and low <= value <= high):
        span = f"of {low:g} or more" if high == math.inf else f"from {low:g} to {high:g}"
        raise PavelabError(f"{parameter} is a {'whole ' if whole else ''}number {span}, not {value!r}.")


def require_choice(parameter: str, value: object, choices: Sequence[object]) -> None:
    if value not in choices:
        raise PavelabError(f"{parameter} is one of {', '.join(map(str, choices))}, not {value!r}.")
