"""An equation, as a list of steps that each use earlier ones."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from pydantic import model_validator

from pavelab.forms.base import Form

_TIGHTEST = 4


class Operator(NamedTuple):
    arity: int
    function: Callable[..., np.ndarray]
    text: str
    binding: int = _TIGHTEST


# None is guarded: what is printed is what is computed.
OPERATORS = {
    "add": Operator(2, np.add, "{} + {}", 1),
    "sub": Operator(2, np.subtract, "{} - {}", 1),
    "mul": Operator(2, np.multiply, "{} * {}", 2),
    "div": Operator(2, np.divide, "{} / {}", 2),
    "pow": Operator(2, np.power, "{} ** {}", 3),
    "max": Operator(2, np.maximum, "max({}, {})"),
    "min": Operator(2, np.minimum, "min({}, {})"),
    "sqrt": Operator(1, np.sqrt, "sqrt({})"),
    "exp": Operator(1, np.exp, "exp({})"),
    "log": Operator(1, np.log, "log({})"),
    "sin": Operator(1, np.sin, "sin({})"),
    "cos": Operator(1, np.cos, "cos({})"),
    "tan": Operator(1, np.tan, "tan({})"),
    "abs": Operator(1, np.abs, "abs({})"),
}


class Step(NamedTuple):
    """`input` reads column `a`; `constant` is `value`; an operator works on the earlier steps `a` and `b`."""

    op: str
    a: int = 0
    b: int = 0
    value: float = 0.0

    @property
    def operands(self) -> tuple[int, ...]:
        return (self.a, self.b)[: OPERATORS[self.op].arity] if self.op in OPERATORS else ()


class Expression(Form):
    """The last step is the result."""

    kind: Literal["expression"] = "expression"
    steps: tuple[Step, ...]

    @model_validator(mode="after")
    def _steps_look_back(self) -> Self:
        if not self.steps:
            raise ValueError("an expression needs a step")
        for position, step in enumerate(self.steps):
            if step.op not in (*OPERATORS, "input", "constant"):
                raise ValueError(f"unknown operator {step.op!r}")
            if not all(0 <= operand < position for operand in step.operands):
                raise ValueError("a step uses one that does not come before it")
        return self

    @property
    def inputs(self) -> list[int]:
        """The columns that the expression reads."""
        return sorted({step.a for step in self.steps if step.op == "input"})

    def predict(self, X: np.ndarray) -> np.ndarray:
        return np.array(np.broadcast_to(step_values(self.steps, X)[-1], len(X)), dtype=float)

    def text(self, names: Sequence[str]) -> str:
        """The right-hand side, in Python's notation."""
        parts: list[tuple[str, int]] = []
        for step in tidied(self.steps):
            if step.op == "input":
                parts.append((names[step.a], _TIGHTEST))
            elif step.op == "constant":
                parts.append((repr(step.value), 2 if math.copysign(1, step.value) < 0 else _TIGHTEST))
            else:
                _, _, text, binding = OPERATORS[step.op]
                # Brackets stay wherever they fix the order of the work, even of a sum: rounding depends on it.
                least = (0, 0) if binding == _TIGHTEST else (binding + (step.op == "pow"), binding + 1)
                operands = zip((parts[operand] for operand in step.operands), least, strict=False)
                shown = [part if holds >= needed else f"({part})" for (part, holds), needed in operands]
                if binding < _TIGHTEST and shown[1].startswith("-"):
                    shown[1] = f"({shown[1]})"
                parts.append((text.format(*shown), binding))
        return parts[-1][0]

    def describe(self, names: Sequence[str], target: str) -> str:
        return f"{target} = {self.text([quoted(name) for name in names])}"


def step_values(steps: Sequence[Step], X: np.ndarray) -> list[Any]:
    """What each step gives: a column, or one number for all rows."""
    values: list[Any] = []
    with np.errstate(all="ignore"):
        for op, a, b, value in steps:
            if op in OPERATORS:
                arity, function, *_ = OPERATORS[op]
                values.append(function(values[a], values[b]) if arity == 2 else function(values[a]))
            else:
                values.append(X[:, a] if op == "input" else value)
    return values


def merged(programs: Sequence[Sequence[Step]]) -> tuple[list[Step], list[int]]:
    """One list of steps in which what several programs share is worked once, and the place of each one's result."""
    places: dict[Step, int] = {}
    results = []
    for steps in programs:
        moved: list[int] = []
        for step in steps:
            if step.op in OPERATORS:
                step = Step(step.op, moved[step.a], moved[step.b] if OPERATORS[step.op].arity == 2 else 0)
            moved.append(places.setdefault(step, len(places)))
        results.append(moved[-1])
    return list(places), results


def tidied(steps: Sequence[Step]) -> tuple[Step, ...]:
    """The expression as a person writes it: x - 2 * y for x + -2 * y, x - 2 for -2 + x, and x ** 2 for x * x.

    Only changes that leave every digit of the result are made.
    """
    terms: list[Term] = []
    unsigned: list[Term | None] = []  # of each step that begins with a minus sign: the rest
    for step in steps:
        operands = [terms[operand] for operand in step.operands]
        term = operands[0].apply(step.op, *operands[1:]) if operands else Term((step,))
        rest = Term.of(-step.value) if step.op == "constant" and step.value < 0 else None
        if step.op in ("add", "sub"):
            swaps = step.op == "add" and unsigned[step.a] and steps[step.b].op == "input"
            left, right = (step.b, step.a) if swaps else (step.a, step.b)
            if unsigned[right]:
                term = terms[left].apply("sub" if step.op == "add" else "add", unsigned[right])
        elif step.op == "mul" and operands[0] == operands[1]:
            term = operands[0] ** Term((Step("constant", value=2),))
        elif step.op in ("mul", "div") and (leading := unsigned[step.a]):
            rest = leading.apply(step.op, operands[1])
        terms.append(term)
        unsigned.append(rest)
    return terms[-1].steps


def quoted(name: str) -> str:
    """A column's name as it stands in an equation: in brackets unless it is one word."""
    return name if name.isidentifier() else f"[{name}]"


@dataclass(frozen=True)
class Term:
    """Writes an expression with ordinary arithmetic.

    >>> (Term.input(0) / (Term.input(1) + 2)).apply("log").expression().text(["water", "cement"])
    'log(water / (cement + 2.0))'
    """

    steps: tuple[Step, ...]

    @classmethod
    def input(cls, column: int) -> "Term":
        return cls((Step("input", column),))

    @classmethod
    def of(cls, value: "Term | float") -> "Term":
        return value if isinstance(value, Term) else cls((Step("constant", value=float(value)),))

    def apply(self, op: str, other: "Term | float | None" = None) -> "Term":
        """A step that both sides have is worked once."""
        if other is None:
            return Term((*self.steps, Step(op, len(self.steps) - 1)))
        right = Term.of(other).steps
        if len(right) == 1:  # nothing to share
            return Term((*self.steps, *right, Step(op, len(self.steps) - 1, len(self.steps))))
        steps, results = merged([self.steps, right])
        return Term((*steps, Step(op, results[0], results[1])))

    def __array_ufunc__(self, function: np.ufunc, method: str, *operands: "Term | float") -> "Term":
        """Lets a formula that is written for NumPy write an expression."""
        if function is np.log10:
            return self.apply("log") / math.log(10)
        op = next(name for name, operator in OPERATORS.items() if operator.function is function)
        return Term.of(operands[0]).apply(op, *operands[1:])

    def __add__(self, other: "Term | float") -> "Term":
        return self.apply("add", other)

    def __radd__(self, other: float) -> "Term":
        return Term.of(other).apply("add", self)

    def __sub__(self, other: "Term | float") -> "Term":
        return self.apply("sub", other)

    def __rsub__(self, other: float) -> "Term":
        return Term.of(other).apply("sub", self)

    def __mul__(self, other: "Term | float") -> "Term":
        return self.apply("mul", other)

    def __rmul__(self, other: float) -> "Term":
        return Term.of(other).apply("mul", self)

    def __truediv__(self, other: "Term | float") -> "Term":
        return self.apply("div", other)

    def __rtruediv__(self, other: float) -> "Term":
        return Term.of(other).apply("div", self)

    def __pow__(self, other: "Term | float") -> "Term":
        return self.apply("pow", other)

    def __rpow__(self, other: float) -> "Term":
        return Term.of(other).apply("pow", self)

    def expression(self) -> Expression:
        return Expression.model_construct(steps=self.steps)  # a term's steps can only look back
