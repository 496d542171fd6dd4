"""CHAID: a tree with multiway splits, grown by F tests."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pavelab.forms.rules import Condition, Rule, Rules, narrowed
from pavelab.models.base import FormRegressor
from pavelab.models.categories import category_columns, commonest
from pavelab.models.group_merging import Group, groupings, log_p_value, merge_alike
from pavelab.models.parameters import require_choice, require_number


class _Split(NamedTuple):
    log_p: float
    branches: list[Condition]


class CHAIDRegressor(FormRegressor):
    """Kass's automatic interaction detector for a numeric result. Each leaf predicts the mean of its rows.

    At each node, each numeric input is cut into at most `bins` bins of about equal count. The two most alike of
    neighbouring bins, or of any categories, are merged while an F test of their means gives p > `alpha_merge`, and so
    is any group of under `min_samples_leaf` rows. Missing values float: they may join any group or stand alone. The
    input with the least p-value (with `bonferroni`, times the number of ways to form its groups) splits the node, if
    that is at most `alpha_split`. `categorical_features` lists the columns that hold category codes.

    >>> x = np.repeat([1.0, 2.0, 3.0, np.nan], 5)[:, None]
    >>> print(CHAIDRegressor().fit(x, np.repeat([10.0, 20.0, 20.0, 10.0], 5)).describe())
    if (x0 <= 1.5 or missing(x0)):  # 10 rows
        y = 10.0
    else:  # 10 rows, where x0 > 1.5
        y = 20.0
    """

    takes_raw_inputs = True

    def __init__(
        self,
        bins: int = 10,
        alpha_merge: float = 0.05,
        alpha_split: float = 0.05,
        bonferroni: bool = True,
        max_depth: int = 10,
        min_samples_leaf: int = 3,
        categorical_features: Sequence[int] | None = None,
    ) -> None:
        self.bins = bins
        self.alpha_merge = alpha_merge
        self.alpha_split = alpha_split
        self.bonferroni = bonferroni
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.categorical_features = categorical_features

    def _fit_form(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> Rules:
        require_number("bins", self.bins, 2, whole=True)
        require_number("alpha_merge", self.alpha_merge, 0, 1)
        require_number("alpha_split", self.alpha_split, 0, 1)
        require_choice("bonferroni", self.bonferroni, (True, False))
        require_number("max_depth", self.max_depth, 1, whole=True)
        require_number("min_samples_leaf", self.min_samples_leaf, 1, whole=True)
        categorical = category_columns(X, self.categorical_features)
        # An input that was never missing has no branch for it, so a typical value stands in.
        fills = tuple(
            None if np.isnan(x).any() else commonest(x) if column in categorical else float(np.median(x))
            for column, x in enumerate(X.T)
        )
        codes = {column: {int(code) for code in X[:, column] if not math.isnan(code)} for column in categorical}

        rules = []
        pending: list[tuple[np.ndarray, tuple[Condition, ...], int]] = [(np.arange(len(y)), (), 0)]
        while pending:
            rows, conditions, depth = pending.pop()
            branches = self._branches(X[rows], y[rows], categorical) if depth < self.max_depth else []
            if not branches:
                rules.append(Rule(conditions, float(y[rows].mean()), rows=len(rows)))
                continue
            column = branches[0].column
            parts = [rows[branch.holds(X[rows, column])] for branch in branches]
            branches = _leaving_no_gap(branches, parts, codes.get(column), can_be_missing=fills[column] is None)
            children = [
                (part, narrowed(conditions, branch), depth + 1) for part, branch in zip(parts, branches, strict=True)
            ]
            pending += reversed(children)
        return Rules(fills=fills, rules=tuple(rules))

    def _branches(self, X: np.ndarray, y: np.ndarray, categorical: list[int]) -> list[Condition]:
        """The most significant split of these rows, or none."""
        if len(y) < 2 * self.min_samples_leaf or np.ptp(y) <= 1e-12 * abs(y[0]):
            return []
        standardised = (y - y.mean()) / y.std()
        splits = [self._split(column, x, standardised, column in categorical) for column, x in enumerate(X.T)]
        best = min(splits, key=lambda split: split.log_p)
        return best.branches if math.exp(min(best.log_p, 0)) <= self.alpha_split else []

    def _split(self, column: int, x: np.ndarray, y: np.ndarray, is_category: bool) -> _Split:
        missing = np.isnan(x)
        known = np.sort(x[~missing])
        tops = np.unique(known if is_category else _bin_tops(known, self.bins))
        level = np.searchsorted(tops, x)  # NaN sorts last, so the missing rows get a level of their own
        counts = np.bincount(level)
        if len(counts) < 2:
            return _Split(math.inf, [])
        means = np.bincount(level, y) / counts
        squares = np.bincount(level, (y - means[level]) ** 2)
        levels = enumerate(zip(counts.tolist(), means.tolist(), squares.tolist(), strict=True))
        groups = [Group((number,), *moments) for number, moments in levels]
        floating = len(tops) if len(counts) > len(tops) else None
        groups = merge_alike(groups, not is_category, floating, self.alpha_merge, self.min_samples_leaf)
        if len(groups) < 2:
            return _Split(math.inf, [])
        log_p = log_p_value(groups)
        if self.bonferroni:
            log_p += math.log(groupings(len(counts), len(groups), not is_category, floating is not None))

        members = [[number for number in group.levels if number != floating] for group in groups]
        if is_category:
            branches = [Condition(column, categories=tuple(int(tops[n]) for n in sorted(own))) for own in members]
        else:
            cuts = [_cut_after(tops[max(own)], known) for own in members if own]
            branches = [Condition(column, above, up_to) for above, up_to in pairwise([None, *cuts])]
            branches += [Condition(column, categories=())] * (not members[-1])
        pairs = zip(branches, groups, strict=True)
        return _Split(log_p, [branch._replace(missing=floating in group.levels) for branch, group in pairs])


def _bin_tops(known: np.ndarray, bins: int) -> np.ndarray:
    """The greatest value in each bin of the sorted values. If they are few, each value has its own bin."""
    if np.count_nonzero(known[1:] != known[:-1]) < bins:
        return known
    return known[(np.arange(1, bins + 1) * len(known) - 1) // bins]


def _cut_after(top: float, known: np.ndarray) -> float | None:
    """Half-way from `top` to the next of the sorted values, if there is one."""
    if top == known[-1]:
        return None
    following = known[np.searchsorted(known, top, side="right")]
    middle = top / 2 + following / 2
    return float(middle if middle < following else top)


def _leaving_no_gap(
    branches: list[Condition], parts: list[np.ndarray], codes: set[int] | None, can_be_missing: bool
) -> list[Condition]:
    """Send what no training row at this node had, a missing value or a category, down the largest branch."""
    largest = max(range(len(parts)), key=lambda number: len(parts[number]))
    widened = branches[largest]
    if can_be_missing and not any(branch.missing for branch in branches):
        widened = widened._replace(missing=True)
    if codes is not None:
        others = {code for branch in branches if branch is not branches[largest] for code in branch.categories or ()}
        widened = widened._replace(categories=tuple(sorted(codes - others)))
    return [widened if number == largest else branch for number, branch in enumerate(branches)]
