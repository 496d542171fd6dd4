"""The default learner's boosted trees, which draw whole mixes and can keep to each input's direction.

They are the forests' trees, grown one after another.
"""

import numpy as np

from pavelab.forms.trees import TreeEnsemble
from pavelab.models.tree_growing import BEST, Growth, draws_without_repeats, grow_trees
from pavelab.models.tree_nodes import ensemble_of

# These were set on the tasks of benchmarks/accuracy.py, where the error is flat around each.
_MIXES_A_TREE, _FEATURES_A_CUT, _DEPTH, _LEAST_ROWS = 0.7, 0.5, 4, 2
_STEP_A_ROW, _ROWS = 0.035, (400, 1600)  # the steps' sum grows with the rows, between these numbers of them
_LEAST_TREES, _MOST_STEP = 200, 0.14  # with fewer or larger steps, predictions vary more with the seed


def boosted_trees(
    X: np.ndarray, y: np.ndarray, groups: np.ndarray, signs: np.ndarray, seed: int | None
) -> TreeEnsemble:
    """Gradient boosting by least squares (Friedman, 2001). `signs` has 1, -1 or 0 for each column of X."""
    rng, mixes, total = np.random.default_rng(seed), groups.max() + 1, _STEP_A_ROW * float(np.clip(len(y), *_ROWS))
    count = max(_LEAST_TREES, round(total / _MOST_STEP))
    draws = draws_without_repeats(mixes, _MIXES_A_TREE, count, rng)
    growth = Growth(BEST, max(1, int(_FEATURES_A_CUT * X.shape[1])), _DEPTH, _LEAST_ROWS, total / count)
    trees, _ = grow_trees(X, y - y.mean(), groups, draws, growth, rng, signs)
    return ensemble_of(trees, 1, float(y.mean()))
