"""A weighted sum of other forms, and the list of all forms."""

from collections.abc import Mapping, Sequence
from itertools import count
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from pavelab.forms.base import Form, Record
from pavelab.forms.estimator import Estimator
from pavelab.forms.expression import Expression
from pavelab.forms.kernel import KernelExpansion
from pavelab.forms.network import DenseNetwork
from pavelab.forms.polynomial import Polynomial
from pavelab.forms.rules import Rules
from pavelab.forms.sugeno import SugenoSystem
from pavelab.forms.trees import TreeEnsemble

Link = Literal["identity", "square", "exp"]
#: For a column, the name of each code.
Categories = Mapping[int, Sequence[str]] | None
_LINKS = {"identity": "{}", "square": "max({}, 0)²", "exp": "exp({})"}


def linked(link: Link, values: np.ndarray) -> np.ndarray:
    if link == "exp":
        with np.errstate(over="ignore"):
            return np.exp(values)
    return np.maximum(values, 0) ** 2 if link == "square" else values


class Part(Record):
    """weight × link(form(the listed columns)). `square` is max(v, 0)², for a form fitted to the target's root."""

    weight: float
    form: "AnyForm"
    columns: tuple[int, ...] | None = None
    link: Link = "identity"

    def predict(self, X: np.ndarray) -> np.ndarray:
        values = self.form.predict(X if self.columns is None else X[:, self.columns])
        return self.weight * linked(self.link, values)

    def describe(self, names: Sequence[str], target: str, categories: Categories = None) -> str:
        """Its form alone, with neither weight nor link."""
        columns, labels = range(len(names)) if self.columns is None else self.columns, categories or {}
        own = {place: labels[j] for place, j in enumerate(columns) if j in labels}
        return described(self.form, [names[j] for j in columns], target, own)


class Blend(Form):
    """The sum of its parts."""

    kind: Literal["blend"] = "blend"
    parts: tuple[Part, ...] = Field(min_length=1)

    def predict(self, X: np.ndarray) -> np.ndarray:
        return np.sum([part.predict(X) for part in self.parts], axis=0)

    def describe(self, names: Sequence[str], target: str, categories: Categories = None) -> str:
        first, *others = self.parts
        if not others and first.weight == 1:
            if first.link == "identity":
                return first.describe(names, target, categories)
            # p is the prediction in what an export says of intervals.
            inner = next(name for n in count() if (name := f"u{n or ''}") not in (*names, target))
            return f"{target} = {_LINKS[first.link].format(inner)}, where\n{first.describe(names, inner, categories)}"
        lines = [f"{target} is the sum of:"]
        for number, part in enumerate(self.parts, 1):
            lines.append(f"  {part.weight!r} × {_LINKS[part.link].format(f'p{number}')}, where")
            lines += [f"    {line}" for line in part.describe(names, f"p{number}", categories).splitlines()]
        return "\n".join(lines)


AnyForm = Annotated[
    Blend | DenseNetwork | Estimator | Expression | KernelExpansion | Polynomial | Rules | SugenoSystem | TreeEnsemble,
    Field(discriminator="kind"),
]


def described(form: AnyForm, names: Sequence[str], target: str, categories: Categories) -> str:
    """Any form as text. Rules, wherever they stand, name their categories."""
    return form.describe(names, target, categories) if isinstance(form, Blend | Rules) else form.describe(names, target)


def with_fills(form: AnyForm, fills: Sequence[float]) -> AnyForm:
    """The form whose rules take these fills, but for NaN, in place of their own."""
    if isinstance(form, Rules):
        pairs = zip(form.fills, fills, strict=True)
        return form.model_copy(update={"fills": tuple(own if own is None or np.isnan(f) else f for own, f in pairs)})
    if isinstance(form, Blend):
        inner = [with_fills(p.form, fills if p.columns is None else [fills[j] for j in p.columns]) for p in form.parts]
        parts = (part.model_copy(update={"form": own}) for part, own in zip(form.parts, inner, strict=True))
        return form.model_copy(update={"parts": tuple(parts)})
    return form


def is_equation(form: AnyForm) -> bool:
    """Whether a person could work it by hand: an equation, a set of rules or one tree."""
    if isinstance(form, Blend):
        return all(is_equation(part.form) for part in form.parts)
    if isinstance(form, TreeEnsemble):
        return len(form.roots) == 1
    return isinstance(form, Expression | Polynomial | Rules | SugenoSystem)
