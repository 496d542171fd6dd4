"""A first-order Sugeno fuzzy system."""

from collections.abc import Sequence
from typing import Literal, Self

import numpy as np
from pydantic import model_validator

from pavelab.forms.base import Floats, Form, Integers, in_batches
from pavelab.forms.expression import quoted
from pavelab.forms.network import linear_sum

Membership = Literal["gaussian", "bell", "triangular"]

#: The least membership in a triangle. With 0, a row outside every triangle would have no prediction.
TRIANGLE_FLOOR = 1e-3

_DEFINITIONS = {
    "gaussian": "gaussian(x, c, s) = exp(-0.5 * ((x - c) / s)^2)",
    "bell": "bell(x, c, a, b) = 1 / (1 + abs((x - c) / a)^(2 * b))",
    "triangular": f"triangular(x, c, left, right) = max({TRIANGLE_FLOOR}, 1 - max((c - x) / left, (x - c) / right))",
}


def log_memberships(membership: Membership, offsets: np.ndarray, widths: np.ndarray, shapes: np.ndarray) -> np.ndarray:
    """ln(membership) at `offsets` = x - centre. The arguments broadcast; `SugenoSystem` gives the formulas."""
    scaled = offsets / widths
    if membership == "gaussian":
        return -0.5 * scaled**2
    if membership == "bell":
        with np.errstate(divide="ignore"):
            power = 2 * shapes * np.log(np.abs(scaled))
        return -np.maximum(power, 0) - np.log1p(np.exp(-np.abs(power)))  # -ln(1 + e^power), which cannot overflow
    return np.log(np.maximum(TRIANGLE_FLOOR, 1 - np.maximum(-scaled, offsets / shapes)))


def shares(log_strengths: np.ndarray, axis: int) -> np.ndarray:
    """Firing strengths scaled to sum to 1 over the rules on `axis`, also where all of them would underflow."""
    strengths = log_strengths - log_strengths.max(axis=axis, keepdims=True)
    np.exp(strengths, out=strengths)
    strengths *= 1 / strengths.sum(axis=axis, keepdims=True)
    return strengths


class SugenoSystem(Form):
    """Linear equations, one a rule, averaged by how strongly each rule fires. All is in the inputs' own units.

    For rule r and condition k, let x = X[premise_columns[k]], c = centres[r, k], w = widths[r, k] and
    s = shapes[r, k]. The membership m[r, k] is::

        gaussian    exp(-0.5 * ((x - c) / w)^2)                                  s is not used
        bell        1 / (1 + abs((x - c) / w)^(2 * s))
        triangular  max(TRIANGLE_FLOOR, 1 - max((c - x) / w, (x - c) / s))       the feet are at c - w and c + s

    and the prediction is::

        L[r] = sum over k of ln(m[r, k])                                         0 if there is no condition
        W[r] = exp(L[r] - max(L))                                                never all 0, however far out x is
        f[r] = intercepts[r] + sum over all inputs j of slopes[r, j] * X[j]
        y    = sum(W * f) / sum(W)
    """

    kind: Literal["sugeno"] = "sugeno"
    membership: Membership
    premise_columns: Integers  # (conditions,)
    centres: Floats  # (rules, conditions), as are widths and shapes
    widths: Floats
    shapes: Floats
    slopes: Floats  # (rules, inputs)
    intercepts: Floats  # (rules,)

    @model_validator(mode="after")
    def _check(self) -> Self:
        premises = (self.intercepts.size, self.premise_columns.size)
        if self.slopes.ndim != 2 or len(self.slopes) != self.intercepts.size or not self.intercepts.size:
            raise ValueError("each rule needs an intercept and a row of slopes")
        if any(array.shape != premises for array in (self.centres, self.widths, self.shapes)):
            raise ValueError("each rule needs a centre, a width and a shape for each condition")
        if ((self.premise_columns < 0) | (self.premise_columns >= self.slopes.shape[1])).any():
            raise ValueError("a condition names an input that does not exist")
        if not ((self.widths > 0).all() and (self.shapes > 0).all()):
            raise ValueError("widths and shapes must be positive")
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        def batch(rows: np.ndarray) -> np.ndarray:
            offsets = rows[:, None, self.premise_columns] - self.centres
            weights = shares(log_memberships(self.membership, offsets, self.widths, self.shapes).sum(axis=2), axis=1)
            return (weights * (rows @ self.slopes.T + self.intercepts)).sum(axis=1)

        return in_batches(batch, X, self.slopes.size)

    def describe(self, names: Sequence[str], target: str) -> str:
        inputs = [quoted(name) for name in names]
        lines = [
            f"{target} is the mean of the rules' equations, each weighted by the product of its memberships.",
            _DEFINITIONS[self.membership],
        ]
        for rule, (intercept, slopes) in enumerate(zip(self.intercepts, self.slopes, strict=True)):
            lines += ["", f"Rule {rule + 1}"]
            for k, column in enumerate(self.premise_columns):
                numbers = [self.centres[rule, k], self.widths[rule, k], self.shapes[rule, k]]
                written = ", ".join(repr(float(n)) for n in numbers[: 2 if self.membership == "gaussian" else 3])
                lines.append(f"  {'and' if k else 'if'} {self.membership}({inputs[column]}, {written})")
            lines.append(f"  then {target} = {linear_sum(intercept, slopes, inputs)}")
        return "\n".join(lines)
