"""One regression tree, a forest or a boosted sum of trees."""

from collections.abc import Sequence
from functools import cached_property
from typing import Literal, Self

import numpy as np
from pydantic import model_validator

from pavelab.forms.base import Floats, Form, Integers, in_batches
from pavelab.forms.expression import quoted


class TreeEnsemble(Form):
    """intercept + the sum of the `value` of the leaf that each tree reaches.

    The nodes of all trees share the arrays. A row goes to `left` if x[feature] <= threshold, in double precision, and
    otherwise to `right`. A leaf has -1 for both. `cover` counts the training rows that reached each node.
    """

    kind: Literal["trees"] = "trees"
    intercept: float
    roots: Integers
    feature: Integers
    threshold: Floats
    left: Integers
    right: Integers
    value: Floats
    cover: Integers

    @model_validator(mode="after")
    def _children_follow_parents(self) -> Self:
        splits = np.flatnonzero(self.left >= 0)
        if np.any(self.left[splits] <= splits) or np.any(self.right[splits] <= splits):
            raise ValueError("a tree has a loop")
        return self

    @cached_property
    def _steps(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Where each node leads, as [left, right] pairs in which a leaf leads to itself; its feature; is it a split."""
        is_split = self.left >= 0
        itself = np.arange(len(self.left))
        children = np.where(is_split[:, None], np.column_stack([self.left, self.right]), itself[:, None])
        return children.ravel().astype(np.intp), np.where(is_split, self.feature, 0).astype(np.intp), is_split

    def predict(self, X: np.ndarray) -> np.ndarray:
        return in_batches(self._sum_leaves, X, min(len(self.roots), 16))

    def _sum_leaves(self, X: np.ndarray) -> np.ndarray:
        # A few trees at a time for many rows, so that their nodes stay in the cache.
        total = np.full(len(X), self.intercept)
        step = max(1, 2**16 // max(1, len(X)))
        for start in range(0, len(self.roots), step):
            total += self.value[self._leaves(X, self.roots[start : start + step])].sum(axis=0)
        return total

    def _leaves(self, X: np.ndarray, roots: np.ndarray) -> np.ndarray:
        children, feature, is_split = self._steps
        cells = np.ascontiguousarray(X).ravel()
        leaves = node = np.repeat(roots.astype(np.intp), len(X))
        row_start = np.tile(np.arange(len(X)) * X.shape[1], len(roots))
        walking = np.arange(len(node))
        while len(node):
            for _ in range(4):  # dropping the finished walks after every step costs more than it saves
                node = children.take(
                    2 * node + (cells.take(row_start + feature.take(node)) > self.threshold.take(node))
                )
            leaves[walking] = node
            unfinished = np.flatnonzero(is_split.take(node))
            node, row_start, walking = node.take(unfinished), row_start.take(unfinished), walking.take(unfinished)
        return leaves.reshape(len(roots), len(X))

    def describe(self, names: Sequence[str], target: str) -> str:
        if len(self.roots) != 1:
            return f"{target}: the sum of {len(self.roots)} trees with {np.count_nonzero(self.left < 0)} leaves in all"
        lines: list[str] = []
        pending = [(int(self.roots[0]), 0, "")]
        while pending:
            node, depth, condition = pending.pop()
            if condition:
                lines.append("  " * (depth - 1) + condition)
            if self.left[node] < 0:
                lines.append("  " * depth + f"{target} = {self.intercept + float(self.value[node])!r}")
                continue
            test = f"if {quoted(names[self.feature[node]])} <= {float(self.threshold[node])!r}:"
            pending += [(int(self.right[node]), depth + 1, "else:"), (int(self.left[node]), depth + 1, test)]
        return "\n".join(lines)
