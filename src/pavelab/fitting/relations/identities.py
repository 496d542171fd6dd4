"""Identities that show in the rows themselves: sums, shares, ratios and products."""

import math
from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np

from pavelab.fitting.relations.kinds import Balance, Derived
from pavelab.numbers import readable

_MOST_TERMS = 12
_LEAST_ROWS = 6
_SHARE_THAT_AGREES = 0.95  # a few typing errors do not hide an identity


class Amount(NamedTuple):
    """A column, or the sum of several."""

    name: str
    columns: tuple[int, ...]

    def of(self, rows: np.ndarray) -> np.ndarray:
        return rows[:, self.columns].sum(axis=1)


def resolution(values: np.ndarray) -> float:
    """The last decimal place that most of a column's values use."""
    values = values[np.isfinite(values) & (values != 0)]
    for places in range(6):
        if np.sum(np.isclose(values, np.round(values, places), rtol=1e-9, atol=0)) >= 0.9 * len(values):
            return 10.0**-places
    return 1e-6 * float(np.abs(values).max())


def agrees(values: np.ndarray, worked_out: np.ndarray, tolerance: np.ndarray | float, spread_share: float) -> bool:
    """Whether a column is what was worked out, within the tolerance and within that share of its own spread."""
    known = np.isfinite(values) & np.isfinite(worked_out)
    telling = known & ((values != 0) | (np.abs(worked_out) > 1e-9))
    if telling.sum() < 3:
        return False
    close = np.abs(values - worked_out) <= np.minimum(tolerance, spread_share * values[known].std())
    return bool(close[telling].mean() >= _SHARE_THAT_AGREES)


def linear_identity(
    X: np.ndarray, column: int, others: Sequence[int], names: Sequence[str], prefer_total: bool
) -> Derived | Balance | None:
    """The column as a constant plus multiples of a few others, exact but for rounding. Shares give a Balance."""
    known = X[~np.isnan(X[:, column])]
    others = [other for other in others if np.isnan(known[:, other]).mean() < 0.2]
    rows = known[~np.isnan(known[:, others]).any(axis=1)]
    if len(rows) < 4 or not others or np.ptp(rows[:, column]) == 0:
        return None
    steps = np.array([resolution(values) if j in (column, *others) else 0 for j, values in enumerate(rows.T)])

    def holds(terms: list[int], factors: np.ndarray) -> bool:
        rounding = steps[column] + 0.5 * np.abs(factors[1:]) @ steps[terms] + 1e-4 * rows[:, column].std()
        return agrees(rows[:, column], factors[0] + rows[:, terms] @ factors[1:], rounding, 0.05)

    terms = _most_telling(rows, column, others)
    if not terms or not holds(terms, _trimmed_fit(rows, column, terms)):
        return None
    for term in terms[::-1]:
        fewer = [other for other in terms if other != term]
        if fewer and holds(fewer, _trimmed_fit(rows, column, fewer)):
            terms = fewer
    # With hardly more different rows than terms, anything fits. Three levels on one line, met again and again, will do.
    needed = 3 if len(terms) == 1 and len(rows) >= 2 * _LEAST_ROWS else 2 * len(terms) + 2
    if len(np.unique(rows[:, terms], axis=0)) < needed:
        return None
    terms.sort()
    factors = _trimmed_fit(rows, column, terms)
    for places in range(4):
        slopes = np.round(factors[1:], places)
        constant = np.round(np.median(rows[:, column] - rows[:, terms] @ slopes), places)
        if slopes.all() and holds(terms, np.r_[constant, slopes]):
            factors = np.r_[constant, slopes]
            break
    return _linear_relation(column, terms, factors, names, prefer_total)


def _most_telling(rows: np.ndarray, column: int, others: list[int]) -> list[int]:
    """The others in the order in which they explain what is left of the column."""
    centred = rows - rows.mean(axis=0)
    left, rest = centred[:, column], centred[:, others]
    sizes, terms = np.linalg.norm(rest, axis=0), []
    for _ in range(min(_MOST_TERMS, len(others), (len(rows) - 2) // 2)):
        lengths = np.linalg.norm(rest, axis=0)
        usable = lengths > 1e-6 * sizes
        if not usable.any():
            break
        # Among columns that explain equally, the last is the least likely to be derived itself.
        gains = np.abs(left @ rest) / np.where(usable, lengths, np.inf) * (1 + 1e-4 * np.arange(len(others)))
        best = int(np.argmax(np.where(usable, gains, -1)))
        direction = rest[:, best] / lengths[best]
        left, rest = left - direction * (direction @ left), rest - np.outer(direction, direction @ rest)
        terms.append(others[best])
    return terms


def _trimmed_fit(rows: np.ndarray, column: int, terms: list[int]) -> np.ndarray:
    """Least squares, then again without the worst rows. The constant comes first."""
    design, values = np.column_stack([np.ones(len(rows)), rows[:, terms]]), rows[:, column]
    misses = np.abs(values - design @ np.linalg.lstsq(design, values)[0])
    kept = misses <= max(np.quantile(misses, _SHARE_THAT_AGREES, method="higher"), 1e-3 * values.std())
    return np.linalg.lstsq(design[kept], values[kept])[0]


def _linear_relation(
    column: int, terms: list[int], factors: np.ndarray, names: Sequence[str], prefer_total: bool
) -> Derived | Balance:
    constant, slopes = float(factors[0]), factors[1:]
    if len(terms) > 1 and np.all(slopes < 0) and constant > 0:
        weights = dict(sorted({column: 1.0, **dict(zip(terms, -slopes, strict=True))}.items()))
        members, shares = tuple(weights), np.array(list(weights.values()))
        text = f"{_sum_text(0, shares, [names[j] for j in members])} = {readable(constant)}"
        return Balance(text, members, lambda rows: rows[:, members] @ shares, constant, constant, members)
    if prefer_total and len(terms) > 1 and np.sum(slopes > 0) == 1:
        total = int(np.argmax(slopes))  # a part was found as the total less the other parts: turn it round
        scale, parts = slopes[total], -slopes
        parts[total] = 1
        column, terms = terms[total], [column if term == terms[total] else term for term in terms]
        order = np.argsort(terms)
        constant, slopes, terms = -constant / scale, parts[order] / scale, sorted(terms)
    text = f"{names[column]} = {_sum_text(constant, slopes, [names[j] for j in terms])}"
    return Derived(text, column, tuple(terms), lambda rows, _: constant + rows[:, terms] @ slopes, tuple(terms))


def _sum_text(constant: float, slopes: np.ndarray, names: Sequence[str]) -> str:
    text = readable(constant) if constant else ""
    for slope, name in zip(slopes, names, strict=True):
        text += f" {'−' if slope < 0 else '+'} {_times(abs(slope))}{name}"
    return text.removeprefix(" + ").strip()


def _times(factor: float) -> str:
    return "" if readable(factor) == "1" else f"{readable(factor)} × "


def ratio_identity(X: np.ndarray, column: int, amounts: Sequence[Amount], name: str, product: bool) -> Derived | None:
    """The column as a multiple of one amount over another or, with `product`, of one times another."""
    values, step = X[:, column], resolution(X[:, column])
    table = np.array([amount.of(X) for amount in amounts])
    combine = np.multiply if product else np.divide
    best: tuple[float, Amount, Amount, float] | None = None
    with np.errstate(all="ignore"):
        for first, second in permutations(range(len(amounts)), 2):
            combined = combine(table[first], table[second])
            usable = np.isfinite(combined) & (combined != 0) & (np.abs(values) > 0)
            if usable.sum() < _LEAST_ROWS or (product and first > second):
                continue
            fitted = float(np.median(values[usable] / combined[usable]))
            for factor in (10.0 ** round(math.log10(abs(fitted) or 1)), fitted):
                if agrees(values, factor * combined, 0.6 * step + 0.01 * np.abs(values), 0.15):
                    pairs = np.unique(table[[first, second]][:, usable], axis=1)
                    miss = float(np.mean(np.abs(values - factor * combined)[usable]))
                    if pairs.shape[1] >= _LEAST_ROWS and (best is None or miss < 0.9 * best[0]):
                        best = (miss, amounts[first], amounts[second], factor)
                    break
    if best is None:
        return None
    _, top, bottom, factor = best
    return Derived(
        f"{name} = {_times(factor)}{top.name} {'×' if product else '/'} {bottom.name}",
        column,
        (*top.columns, *bottom.columns),
        lambda rows, _: factor * combine(top.of(rows), bottom.of(rows)),
        top.columns,
    )
