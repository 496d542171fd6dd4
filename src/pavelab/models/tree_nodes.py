"""Trees as their growers give them, and as the one form that they all end in."""

from typing import NamedTuple

import numpy as np

from pavelab.forms.trees import TreeEnsemble


class Nodes(NamedTuple):
    """Trees of these `sizes`, one after another, each of which numbers its nodes from 0. A leaf leads to -1.

    They round inputs to single precision, and go left at or below `threshold`.
    """

    sizes: np.ndarray
    feature: np.ndarray
    threshold: np.ndarray
    left: np.ndarray
    right: np.ndarray
    value: np.ndarray
    cover: np.ndarray


def ensemble_of(trees: Nodes, weight: float, intercept: float = 0.0) -> TreeEnsemble:
    sizes, feature, threshold, left, right, value, cover = trees
    roots = (np.cumsum(sizes) - sizes).astype(np.int32)
    is_split, splits, cuts = left >= 0, np.flatnonzero(left >= 0), np.zeros(len(left))
    cuts[splits] = _last_double_going_left(threshold[splits])
    shift = np.repeat(roots, sizes) * is_split
    return TreeEnsemble(
        intercept=intercept,
        roots=roots,
        feature=(feature.astype(np.int32) + 1) * is_split - 1,
        threshold=cuts,
        left=left.astype(np.int32) + shift,
        right=right.astype(np.int32) + shift,
        value=weight * value * ~is_split,
        cover=cover.round().astype(np.int32),
    )


def _last_double_going_left(threshold: np.ndarray) -> np.ndarray:
    """The largest x with float32(x) <= threshold, so that doubles take the branches that training took."""
    near = threshold.astype(np.float32)
    other = np.nextafter(near, np.where(near > threshold, np.float32(-np.inf), np.float32(np.inf)))
    midway = (near.astype(float) + other) / 2
    return np.nextafter(midway, -np.inf, out=midway, where=midway.astype(np.float32) > threshold)
