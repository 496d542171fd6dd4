"""Names for columns and for families of them, short enough for an equation or a plot."""

import re
from collections import Counter
from collections.abc import Sequence

from pavelab.fitting.variables import Variable


def short_names(variables: Sequence[Variable]) -> list[str]:
    """Each label without its asides in brackets; the whole header where that would make two alike."""
    names = [" ".join(re.sub(r"\([^()]{6,}\)", " ", v.label).split()) or v.name for v in variables]
    names = [f"{n} mm" if v.sieve_mm and n == f"{v.sieve_mm:g}" else n for n, v in zip(names, variables, strict=True)]
    counts = Counter(names)
    return [name if counts[name] == 1 else v.name for name, v in zip(names, variables, strict=True)]


def families(variables: Sequence[Variable]) -> dict[str, list[int]]:
    """The positions of the columns by the glossary's family, such as "gradation". A column alone keeps its name."""
    kinds = ["gradation" if v.sieve_mm else v.quantity and v.quantity.family for v in variables]
    names = short_names(variables)
    found: dict[str, list[int]] = {}
    for position, kind in enumerate(kinds):
        found.setdefault(kind if kind and kinds.count(kind) > 1 else names[position], []).append(position)
    return found
