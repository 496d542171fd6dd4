"""M5 model trees, and rule lists made from them."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from pavelab.forms.rules import Condition, Effect, Rule, Rules, narrowed
from pavelab.models.base import FormRegressor
from pavelab.models.categories import category_columns, commonest
from pavelab.models.model_tree import ModelTree, model_tree
from pavelab.models.parameters import require_choice, require_number


class _Inputs:
    """The inputs as plain numbers, one to a row of `columns`, and the way back to the user's own.

    A missing number becomes the mean, and a missing category the commonest. The k categories of a column are ranked
    by their mean result and become k - 1 indicators, each for "this category or a higher one".
    """

    def __init__(self, X: np.ndarray, y: np.ndarray, categorical: list[int]) -> None:
        missing = np.isnan(X)
        fills = np.where(missing, 0, X).sum(axis=0) / np.maximum(len(X) - missing.sum(axis=0), 1)
        # Rounding must not move the mean off the one value of a constant column, or a split would find the gap.
        fills = np.fmin(np.fmax(fills, np.fmin.reduce(X)), np.fmax.reduce(X))
        for column in categorical:
            fills[column] = commonest(X[:, column])
        self.fills = tuple(fills.tolist())
        self.sources: list[tuple[int, tuple[int, ...] | None, tuple[int, ...] | None]] = []
        columns = []
        for column, x in enumerate(np.where(missing, fills, X).T):
            if column not in categorical:
                self.sources.append((column, None, None))
                columns.append(x)
                continue
            codes, which = np.unique(x.astype(int), return_inverse=True)
            ranked = codes[np.argsort(np.bincount(which, y) / np.bincount(which), kind="stable")].tolist()
            for rank in range(1, max(2, len(ranked))):
                self.sources.append((column, tuple(sorted(ranked[:rank])), tuple(sorted(ranked[rank:]))))
                columns.append(np.isin(x, ranked[rank:]))
        self.columns = np.array(columns, dtype=float)

    def sides(self, split: int, threshold: float) -> tuple[Condition, Condition]:
        column, lower, higher = self.sources[split]
        if lower is None:
            return Condition(column, up_to=threshold), Condition(column, above=threshold)
        return Condition(column, categories=lower), Condition(column, categories=higher)

    def rule(self, conditions: tuple[Condition, ...], model: np.ndarray, rows: int) -> Rule:
        *slopes, intercept = model.tolist()
        pairs = zip(self.sources, slopes, strict=True)
        effects = [Effect(column, slope, higher) for (column, _, higher), slope in pairs if slope]
        return Rule(conditions, intercept, tuple(effects), rows)


class _M5(FormRegressor):
    takes_raw_inputs = True

    def __init__(
        self,
        min_samples_split: int = 4,
        prune: bool = True,
        pruning_factor: float = 2.0,
        smoothing: float = 15.0,
        categorical_features: Sequence[int] | None = None,
    ) -> None:
        self.min_samples_split = min_samples_split
        self.prune = prune
        self.pruning_factor = pruning_factor
        self.smoothing = smoothing
        self.categorical_features = categorical_features

    def _fit_form(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> Rules:
        require_number("min_samples_split", self.min_samples_split, 2, whole=True)
        require_choice("prune", self.prune, (True, False))
        require_number("pruning_factor", self.pruning_factor, 0)
        require_number("smoothing", self.smoothing, 0)
        inputs = _Inputs(X, y, category_columns(X, self.categorical_features))
        return Rules(fills=inputs.fills, rules=tuple(self._rules(inputs, y, np.argsort(inputs.columns))))

    def _rules(self, inputs: _Inputs, y: np.ndarray, order: np.ndarray) -> Iterator[Rule]:
        raise NotImplementedError

    def _tree(self, inputs: _Inputs, y: np.ndarray, order: np.ndarray) -> ModelTree:
        pruning_factor = float(self.pruning_factor) if self.prune else None
        return model_tree(inputs.columns, y, order.copy(), int(self.min_samples_split), pruning_factor)

    def _rule(self, inputs: _Inputs, tree: ModelTree, path: list[int]) -> Rule:
        """The rule for the leaf at the end of `path`, with the smoothing along the path folded into its equation."""
        conditions: tuple[Condition, ...] = ()
        shares, remaining = [], 1.0
        for parent, node in pairwise(path):
            sides = inputs.sides(tree.split[parent], tree.threshold[parent])
            conditions = narrowed(conditions, sides[node - tree.left[parent]])
            shares.append(remaining * self.smoothing / (tree.size(node) + self.smoothing))
            remaining -= shares[-1]
        return inputs.rule(conditions, np.dot([*shares, remaining], tree.models[path]), tree.size(path[-1]))


class M5PRegressor(_M5):
    """A regression tree with a linear equation in each leaf (Quinlan's M5, in Wang and Witten's version).

    A node with fewer than `min_samples_split` rows is not split. With `prune`, a subtree gives way to one equation
    unless it has the lower error once each is multiplied by (n + `pruning_factor` × v) / (n - v), for n rows and v
    parameters. `smoothing` is the weight, in rows, of a node's equation against its child's; 0 turns it off.
    `categorical_features` lists the columns that hold category codes.

    >>> x = np.arange(40.0)[:, None]
    >>> M5PRegressor(smoothing=0).fit(x, abs(x[:, 0] - 19.5)).predict([[0], [30]]).round(6)
    array([19.5, 10.5])
    """

    def _rules(self, inputs: _Inputs, y: np.ndarray, order: np.ndarray) -> Iterator[Rule]:
        tree = self._tree(inputs, y, order)
        return (self._rule(inputs, tree, path) for path in tree.paths())


class M5RulesRegressor(_M5):
    """Ordered rules by separate-and-conquer (Holmes, Hall and Frank). The parameters are those of `M5PRegressor`.

    The leaf of a model tree that covers most rows becomes a rule, and a new tree is grown on the other rows.

    >>> x = np.arange(40.0)[:, None]
    >>> print(M5RulesRegressor(smoothing=0).fit(x, np.where(x[:, 0] < 10, 1.0, 5.0)).describe())
    if x0 > 9.5:  # 30 rows
        y = 5.0
    else:  # 10 rows
        y = 1.0
    # A missing input counts as: x0 = 19.5
    """

    def _rules(self, inputs: _Inputs, y: np.ndarray, order: np.ndarray) -> Iterator[Rule]:
        uncovered = np.ones(len(y), dtype=bool)
        while order.size:
            tree = self._tree(inputs, y, order)
            path = max(tree.paths(), key=lambda path: tree.size(path[-1]))
            yield self._rule(inputs, tree, path)
            uncovered[tree.rows[tree.start[path[-1]] : tree.end[path[-1]]]] = False
            order = order[uncovered[order]].reshape(len(order), -1)
