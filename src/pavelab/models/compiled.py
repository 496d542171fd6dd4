"""Numba for the inner loops that NumPy cannot batch."""

from collections.abc import Callable
from typing import Any

import numba


def compiled(function: Callable[..., Any] | None = None, /, **options: Any) -> Any:
    """`numba.njit`, cached where there is a folder to write to. Use it bare, or with njit's options."""
    if function is None:
        return lambda decorated: compiled(decorated, **options)
    options = {"nogil": True, "error_model": "numpy", **options}
    try:
        return numba.njit(function, cache=True, **options)
    except RuntimeError:  # a read-only install and no writable home
        return numba.njit(function, **options)
