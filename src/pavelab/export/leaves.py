"""Trees as rules: each leaf with the conditions that lead to it."""

from collections.abc import Iterator

from pavelab.forms.rules import Condition, Rule, narrowed
from pavelab.forms.trees import TreeEnsemble


def leaf_rules(trees: TreeEnsemble) -> Iterator[Rule]:
    """A rule for each leaf, from left to right. The ensemble's intercept is not included."""
    feature, threshold, left, right, value, cover = (
        array.tolist() for array in (trees.feature, trees.threshold, trees.left, trees.right, trees.value, trees.cover)
    )
    pending: list[tuple[int, tuple[Condition, ...]]] = [(root, ()) for root in reversed(trees.roots.tolist())]
    while pending:
        node, conditions = pending.pop()
        if left[node] < 0:
            yield Rule(conditions, value[node], rows=cover[node])
        else:
            pending.append((right[node], narrowed(conditions, Condition(feature[node], above=threshold[node]))))
            pending.append((left[node], narrowed(conditions, Condition(feature[node], up_to=threshold[node]))))
