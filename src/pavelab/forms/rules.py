"""Ordered rules that each end in a linear equation."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, Self

import numpy as np
from pydantic import model_validator

from pavelab.forms.base import Form
from pavelab.forms.expression import quoted
from pavelab.forms.polynomial import signed

Labels = Sequence[str] | None


class Condition(NamedTuple):
    """A test of x, the value in `column`.

    - If x is missing, it holds when `missing` is true.
    - Otherwise, if `categories` is not None, it holds when x is one of those codes (never, if there are none).
    - Otherwise it holds when above < x <= up_to, in double precision. A bound of None is open; both may be.
    """

    column: int
    above: float | None = None
    up_to: float | None = None
    categories: tuple[int, ...] | None = None
    missing: bool = False

    def holds(self, x: np.ndarray) -> np.ndarray:
        if self.categories is not None:
            holds = np.isin(x, self.categories)
        else:
            holds = x <= (np.inf if self.up_to is None else self.up_to)
            if self.above is not None:
                holds &= x > self.above
        return holds | np.isnan(x) if self.missing else holds

    def within(self, other: "Condition") -> "Condition":
        """The one condition that holds where both do. Both test the same column."""
        if self.categories is None or other.categories is None:
            categories = other.categories if self.categories is None else self.categories
        else:
            categories = tuple(code for code in self.categories if code in other.categories)
        above = max((bound for bound in (self.above, other.above) if bound is not None), default=None)
        up_to = min((bound for bound in (self.up_to, other.up_to) if bound is not None), default=None)
        return Condition(self.column, above, up_to, categories, self.missing and other.missing)

    def text(self, name: str, labels: Labels) -> str:
        if self.categories == () and self.missing:
            return f"missing({name})"
        if self.categories is not None:
            test = _membership(name, self.categories, labels)
        elif self.up_to is not None:
            test = ("" if self.above is None else f"{self.above!r} < ") + f"{name} <= {self.up_to!r}"
        else:
            test = f"not missing({name})" if self.above is None else f"{name} > {self.above!r}"
        return f"({test} or missing({name}))" if self.missing else test


class Effect(NamedTuple):
    """coefficient × x, for x in `column`. With `categories`: `coefficient` if x is one of those codes, otherwise 0."""

    column: int
    coefficient: float
    categories: tuple[int, ...] | None = None

    def text(self, name: str, labels: Labels) -> str:
        factor = name if self.categories is None else f"({_membership(name, self.categories, labels)})"
        return f"{signed(self.coefficient)} * {factor}"


class Rule(NamedTuple):
    """Where all `conditions` hold: `intercept` + the sum of the `effects`. `rows` counts its training rows."""

    conditions: tuple[Condition, ...]
    intercept: float
    effects: tuple[Effect, ...] = ()
    rows: int = 0


class Rules(Form):
    """A model tree, a rule list or a multiway tree, with any smoothing already folded into the equations.

    The inputs are numbers, or categories as codes from 0. NaN is a missing value or an unknown category. To predict:

    1. Replace each missing value by `fills[column]` (for a category, a code), unless that is None.
    2. Take the first rule whose conditions all hold. The last rule takes every row that is left: it is the "else",
       and its conditions, if it has any, only say which rows those are.
    3. Evaluate that rule's equation. Every column with an effect has a fill, so the result is never missing.

    A rule has at most one condition on each column, and each rule but the last has at least one condition.
    """

    kind: Literal["rules"] = "rules"
    fills: tuple[float | None, ...]
    rules: tuple[Rule, ...]

    @model_validator(mode="after")
    def _rules_are_complete(self) -> Self:
        if not self.rules or not all(rule.conditions for rule in self.rules[:-1]):
            raise ValueError("there must be a rule, and each but the last needs a condition")
        if not all(0 <= column < len(self.fills) for column in self.inputs):
            raise ValueError("a rule reads a column that does not exist")
        if any(self.fills[effect.column] is None for rule in self.rules for effect in rule.effects):
            raise ValueError("an equation reads a column that has no fill")
        return self

    @property
    def inputs(self) -> list[int]:
        """The columns that the rules read."""
        tested = {condition.column for rule in self.rules for condition in rule.conditions}
        return sorted(tested | {effect.column for rule in self.rules for effect in rule.effects})

    def predict(self, X: np.ndarray) -> np.ndarray:
        columns = np.array(X.T, dtype=float, order="C")
        for x, fill in zip(columns, self.fills, strict=True):
            if fill is not None:
                x[np.isnan(x)] = fill
        predicted = np.empty(len(X))
        waiting = np.ones(len(X), dtype=bool)
        for position, rule in enumerate(self.rules, 1):
            taken = waiting.copy()
            for condition in rule.conditions if position < len(self.rules) else ():
                taken &= condition.holds(columns[condition.column])
            waiting ^= taken
            rows = np.flatnonzero(taken)
            value = np.full(len(rows), rule.intercept)
            for effect in rule.effects:
                x = columns[effect.column].take(rows)
                value += effect.coefficient * (x if effect.categories is None else np.isin(x, effect.categories))
            predicted[rows] = value
        return predicted

    def describe(self, names: Sequence[str], target: str, categories: Mapping[int, Sequence[str]] | None = None) -> str:
        """The rules in Python's notation. `categories` gives, for a column, the name of each code."""
        labels = categories or {}

        def texts(parts: Sequence[Condition | Effect]) -> list[str]:
            return [part.text(quoted(names[part.column]), labels.get(part.column)) for part in parts]

        lines = []
        for position, rule in enumerate(self.rules, 1):
            equation = " ".join([f"{target} = {rule.intercept!r}", *texts(rule.effects)])
            test, count = " and ".join(texts(rule.conditions)), f"{rule.rows} row{'' if rule.rows == 1 else 's'}"
            if len(self.rules) == 1:
                lines.append(equation)
            elif position < len(self.rules):
                lines += [f"{'if' if position == 1 else 'elif'} {test}:  # {count}", f"    {equation}"]
            else:
                lines += [f"else:  # {count}{f', where {test}' if test else ''}", f"    {equation}"]
        filled = [
            f"{quoted(names[column])} = {labels[column][int(fill)] if column in labels else fill!r}"
            for column in self.inputs
            if (fill := self.fills[column]) is not None
        ]
        return "\n".join([*lines, f"# A missing input counts as: {', '.join(filled)}"] if filled else lines)


def narrowed(conditions: tuple[Condition, ...], further: Condition) -> tuple[Condition, ...]:
    """`conditions` and one more, still with one condition for each column."""
    if all(condition.column != further.column for condition in conditions):
        return (*conditions, further)
    return tuple(known.within(further) if known.column == further.column else known for known in conditions)


def _membership(name: str, codes: Sequence[int], labels: Labels) -> str:
    members = [code if labels is None else labels[code] for code in codes]
    return f"{name} == {members[0]!r}" if len(members) == 1 else f"{name} in {members!r}"
