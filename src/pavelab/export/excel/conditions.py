"""Which of many rules or leaves a mix meets, as one formula of the same length however many there are.

A mix gets a score on each of a few scales, such as how many of an input's thresholds it is above. A table lists the
least scores that each rule asks for. Nested IFs would pass Excel's limits, and be copied into every row.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pavelab.export.excel.formula import Formula, call, chain, literal
from pavelab.export.excel.working import Working
from pavelab.forms.rules import Condition


class Signal(NamedTuple):
    """A feature of the mix. Where `missing` holds, `value` is a number that means nothing."""

    name: str
    value: Formula
    missing: Formula | None = None
    levels: tuple[str, ...] = ()


class _Scale(NamedTuple):
    title: str
    score: Formula
    least: list[int]  # for each condition on the feature


def unmet(working: Working, title: str, rules: Sequence[Sequence[Condition]], signals: Sequence[Signal]) -> Formula:
    """A column with a count for each rule, which is 0 if the mix meets all its conditions. Some rule must have one."""
    by_column: dict[int, list[tuple[int, Condition]]] = {}
    for row, conditions in enumerate(rules):
        for condition in conditions:
            by_column.setdefault(condition.column, []).append((row, condition))
    scales, columns = [], []
    for column, listed in sorted(by_column.items()):
        rows, conditions = zip(*listed, strict=True)
        for scale in _scales(working, signals[column], conditions):
            scales.append(scale)
            columns.append(np.zeros(len(rules), dtype=np.int32))
            columns[-1][list(rows)] = scale.least
    titles = [scale.title for scale in scales]
    scores = working.side_by_side(titles, [scale.score for scale in scales])
    least = working.table(f"{title}: the least scores that each asks of a mix", np.column_stack(columns), titles)
    return working.row_sums((least.whole > scores) * 1)


def _scales(working: Working, signal: Signal, conditions: Sequence[Condition]) -> list[_Scale]:
    """A missing value gets full scores on all scales but the last, which asks that it be given."""
    scales = _thresholds(working, signal, conditions) + _categories(working, signal, conditions)
    if signal.missing is None:
        return scales or [_Scale(f"{signal.name}: given", literal(1), [1] * len(conditions))]
    given = _Scale(f"{signal.name}: given", call("IF", signal.missing, 0, 1), [int(not c.missing) for c in conditions])
    return [*(s._replace(score=call("IF", signal.missing, max(s.least), s.score)) for s in scales), given]


def _thresholds(working: Working, signal: Signal, conditions: Sequence[Condition]) -> list[_Scale]:
    bounds = [(c.above, c.up_to) if c.categories is None else (None, None) for c in conditions]
    thresholds = sorted({bound for pair in bounds for bound in pair if bound is not None})
    if not thresholds:
        return []
    table = working.table(f"Thresholds of {signal.name}", _in_two_parts(np.array(thresholds)), ["base", "plus"])
    title = f"{signal.name}: thresholds"
    passed = working.step(f"{title} passed", call("SUM", (signal.value - table.column(0) > table.column(1)) * 1))
    position = {threshold: count for count, threshold in enumerate(thresholds)}
    return [
        _Scale(f"{title} passed", passed, [0 if above is None else position[above] + 1 for above, _ in bounds]),
        _Scale(
            f"{title} not passed",
            len(thresholds) - passed,
            [0 if up_to is None else len(thresholds) - position[up_to] for _, up_to in bounds],
        ),
    ]


def _in_two_parts(thresholds: np.ndarray) -> np.ndarray:
    """A base and a rest for which x - base > rest exactly when x > threshold.

    Spreadsheets take numbers that agree to 15 digits as equal, and round their difference to zero. Near a threshold,
    x - base is exact and far from zero, and there the 17th digit of x has become the 12th.
    """
    base = np.array([float(f"{value:.7g}") for value in thresholds - 1e-5 * np.abs(thresholds)])
    half_step = np.where(thresholds == 0, 0, np.nextafter(thresholds, np.inf) - thresholds) / 2
    return np.column_stack([base, thresholds - base + half_step])


def _categories(working: Working, signal: Signal, conditions: Sequence[Condition]) -> list[_Scale]:
    if all(condition.categories is None for condition in conditions):
        return []
    codes = sorted({code for condition in conditions for code in condition.categories or ()})
    others = [
        _Scale(
            f"{signal.name}: not {signal.levels[code] if signal.levels else code}",
            signal.value.differs(code) * 1,
            [int(c.categories is not None and code not in c.categories) for c in conditions],
        )
        for code in codes
    ]
    listed = is_one_of(working, signal, codes)
    return [*others, _Scale(f"{signal.name}: listed", listed, [int(c.categories is not None) for c in conditions])]


def is_one_of(working: Working, signal: Signal, codes: Sequence[int]) -> Formula:
    """1 or 0."""
    if len(codes) <= 8:
        return chain("+", [literal(0), *(signal.value.equals(code) for code in codes)])
    table = working.table(f"Some codes of {signal.name}", np.array(codes, dtype=float)[:, None])
    return call("SUM", table.whole.equals(signal.value) * 1)
