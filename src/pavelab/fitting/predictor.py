"""What turns a coded matrix into predictions: features, then a form."""

from typing import Literal

import numpy as np

from pavelab.forms.base import Floats, Record
from pavelab.forms.blend import AnyForm
from pavelab.forms.expression import Expression
from pavelab.forms.rules import Rules

FeatureChoice = Literal["engineered", "plain"]


class Feature(Record):
    """One column of what the learner sees.

    - `value`: the input, a blank replaced by its `fill`
    - `formula`: the expression, over all inputs with blanks so replaced
    - `is`: 1 if the input's category has that `code`, else 0
    - `blank`: 1 if the input is blank, else 0
    - `code`: the category's code; NaN if it is blank or unseen. `levels` names the codes.
    """

    name: str
    kind: Literal["value", "formula", "is", "blank", "code"]
    input: int = 0
    code: int = 0
    formula: Expression | None = None
    levels: tuple[str, ...] = ()


class Features(Record):
    """`fill` has a value for each input: its median in the training rows, or NaN where a blank stays blank."""

    fill: Floats
    columns: tuple[Feature, ...]

    def matrix(self, coded: np.ndarray) -> np.ndarray:
        filled = np.asfortranarray(np.where(np.isnan(coded), self.fill, coded))
        matrix = np.empty((len(coded), len(self.columns)))
        for position, feature in enumerate(self.columns):
            values = filled[:, feature.input]
            if feature.formula is not None:
                values = feature.formula.predict(filled)
            elif feature.kind == "is":
                values = values == feature.code
            elif feature.kind == "blank":
                values = np.isnan(coded[:, feature.input])
            elif feature.kind == "code":
                values = np.where(values < 0, np.nan, values)
            matrix[:, position] = values
        return matrix


class Predictor(Record):
    """form(features), and never below `floor` if there is one."""

    features: Features
    form: AnyForm
    floor: float | None

    def predict(self, coded: np.ndarray) -> np.ndarray:
        return self.possible(self.form.predict(self.features.matrix(coded)))

    def possible(self, values: np.ndarray) -> np.ndarray:
        return values if self.floor is None else np.maximum(values, self.floor)

    def describe(self, target: str) -> str:
        """The model as text, in the user's units."""
        columns = self.features.columns
        names = [feature.name for feature in columns]
        if isinstance(self.form, Rules):
            return self.form.describe(names, target, {j: c.levels for j, c in enumerate(columns) if c.kind == "code"})
        return self.form.describe(names, target)
