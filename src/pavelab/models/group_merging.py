"""CHAID's statistics: F tests of means, the merging of groups that do not differ, and Bonferroni's multiplier."""

import math
from collections.abc import Sequence
from functools import cache
from itertools import combinations, pairwise
from typing import NamedTuple

from scipy import special

#: Among more categories than this, trying every pair takes too long, so only neighbours by mean are tried.
_MANY_CATEGORIES = 30


class Group(NamedTuple):
    """The rows at some `levels` of an input: how many, their mean result, and its sum of squares about that mean."""

    levels: tuple[int, ...]
    rows: int
    mean: float
    squares: float

    def joined(self, other: "Group") -> "Group":
        rows, gap = self.rows + other.rows, other.mean - self.mean
        squares = self.squares + other.squares + gap**2 * self.rows * other.rows / rows
        return Group(self.levels + other.levels, rows, self.mean + gap * other.rows / rows, squares)


def log_p_value(groups: Sequence[Group]) -> float:
    """ln p in the one-way F test that the groups have one mean. The results are on a scale of about 1."""
    rows = sum(group.rows for group in groups)
    mean = sum(group.rows * group.mean for group in groups) / rows
    between = sum(group.rows * (group.mean - mean) ** 2 for group in groups)
    within = sum(group.squares for group in groups) + 1e-20
    if rows == len(groups):
        return 0.0
    a, b, x = (rows - len(groups)) / 2, (len(groups) - 1) / 2, within / (within + between)
    p = special.betainc(a, b, x)
    if p > 1e-300:
        return math.log(p)
    # Strong inputs must still be ranked where p underflows: the series of the incomplete beta function, as geometric.
    tail = 1 - x * (a + b) / (a + 1)
    return a * math.log(x) + b * math.log1p(-x) - math.log(a * tail) - special.betaln(a, b)


def merge_alike(groups: list[Group], ordered: bool, floating: int | None, alpha: float, min_rows: int) -> list[Group]:
    """Merge the most alike pair until all pairs differ at `alpha` and all groups have `min_rows`.

    Of `ordered` groups only neighbours merge, except that the level `floating`, which comes last, may join any.
    """
    groups = list(groups)
    likeness = cache(log_p_value)
    while len(groups) > 1:
        last = len(groups) - 1
        if not ordered and len(groups) > _MANY_CATEGORIES:
            pairs = [
                (min(pair), max(pair)) for pair in pairwise(sorted(range(len(groups)), key=lambda n: groups[n].mean))
            ]
        elif not ordered:
            pairs = list(combinations(range(len(groups)), 2))
        elif groups[last].levels == (floating,):
            pairs = [*pairwise(range(last)), *((other, last) for other in range(last))]
        else:
            pairs = list(pairwise(range(len(groups))))
        tested = [(likeness((groups[i], groups[j])), i, j) for i, j in pairs]
        log_p, i, j = max(tested)
        if math.exp(log_p) <= alpha:
            small = [(log_p, i, j) for log_p, i, j in tested if min(groups[i].rows, groups[j].rows) < min_rows]
            if not small:
                break
            _, i, j = max(small)
        groups[i] = groups[i].joined(groups.pop(j))
    return groups


@cache
def groupings(levels: int, groups: int, ordered: bool, floating: bool) -> int:
    """In how many ways `levels` can be merged into `groups`, of which there are at least two."""
    if not ordered:
        return int(special.stirling2(levels, groups, exact=True))
    if floating:
        return math.comb(levels - 2, groups - 2) + groups * math.comb(levels - 2, groups - 1)
    return math.comb(levels - 1, groups - 1)
