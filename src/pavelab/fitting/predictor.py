"""What turns a coded matrix into predictions: features, then a form."""

from functools import cached_property
from typing import Literal

import numpy as np

from pavelab.fitting.category_words import has_word
from pavelab.forms.base import Floats, Record, in_batches
from pavelab.forms.blend import AnyForm, described, with_fills
from pavelab.forms.expression import Expression, Step, merged, step_values
from pavelab.forms.polynomial import Polynomial

FeatureChoice = Literal["engineered", "plain"]
#: How the names of a prior's features begin.
PRIOR_FEATURE = "prior: "


class Feature(Record):
    """One column of what the learner sees.

    - `value`: the input, a blank replaced by its `fill`
    - `formula`: the expression, over all inputs with blanks so replaced
    - `is`: 1 if the input's category has that `code`, else 0
    - `has`: 1 if the category's name has the input's shared word number `code`, as those with `codes` do, else 0
    - `blank`: 1 if the input is blank, else 0
    - `code`: the category's code; NaN if it is blank or unseen. `levels` names the codes.
    """

    name: str
    kind: Literal["value", "formula", "is", "has", "blank", "code"]
    input: int = 0
    code: int = 0
    codes: tuple[int, ...] = ()
    formula: Expression | None = None
    levels: tuple[str, ...] = ()

    @property
    def inputs(self) -> list[int]:
        """The inputs that it is made from."""
        return self.formula.inputs if self.formula else [self.input]


class Features(Record):
    """`fill` has a value for each input: its median in the training rows, or NaN where a blank stays blank.

    A prior also reads the dataset's constants. They follow the inputs in `fill`, and a coded matrix may leave them out.
    """

    fill: Floats
    columns: tuple[Feature, ...]

    @cached_property
    def _program(self) -> tuple[list[Step], list[int]]:
        return merged([f.formula.steps if f.formula else [Step("input", f.input)] for f in self.columns])

    def matrix(self, coded: np.ndarray) -> np.ndarray:
        absent = np.full((len(coded), max(0, len(self.fill) - coded.shape[1])), np.nan)
        coded = np.hstack([coded[:, : len(self.fill)], absent])
        return in_batches(self._batch, coded, len(self.columns))

    def _batch(self, coded: np.ndarray) -> np.ndarray:
        steps, results = self._program
        worked = step_values(steps, np.asfortranarray(np.where(np.isnan(coded), self.fill, coded)))
        matrix = np.empty((len(coded), len(self.columns)))
        for position, feature in enumerate(self.columns):
            values = worked[results[position]]
            if feature.kind == "is":
                values = values == feature.code
            elif feature.kind == "has":
                values = has_word(values, feature.code, feature.codes)
            elif feature.kind == "blank":
                values = np.isnan(coded[:, feature.input])
            elif feature.kind == "code":
                values = np.where(values < 0, np.nan, values)
            matrix[:, position] = values
        return matrix

    def of_inputs(self, count: int) -> "Features":
        """The same features of the first `count` columns alone, with the constants at their tested values."""

        def fixed(step: Step) -> Step:
            return Step("constant", value=float(self.fill[step.a])) if step.op == "input" and step.a >= count else step

        columns = [
            f.model_copy(update={"formula": Expression(steps=tuple(map(fixed, f.formula.steps)))}) if f.formula else f
            for f in self.columns
        ]
        return Features(fill=self.fill[:count], columns=tuple(columns))


class PriorFit(Record):
    """The prior that a predictor started from, and the weight of its corrected law in the prediction.

    `variance` gives, from the features, that of a new mix's result about the prediction: of its natural logarithm if
    `in_logs`. It is None where the mixes are enough to show that themselves. `beyond` is the part of it that comes
    from leaving the tested ranges.
    """

    name: str
    weight: float
    in_logs: bool
    variance: Polynomial | None
    beyond: Polynomial


class Predictor(Record):
    """form(features), kept between `floor` and `ceiling` where there are any."""

    features: Features
    form: AnyForm
    floor: float | None
    ceiling: float | None = None
    prior: PriorFit | None = None

    def predict(self, coded: np.ndarray) -> np.ndarray:
        return self.possible(self.form.predict(self.features.matrix(coded)))

    def possible(self, values: np.ndarray) -> np.ndarray:
        values = values if self.floor is None else np.maximum(values, self.floor)
        return values if self.ceiling is None else np.minimum(values, self.ceiling)

    @property
    def written_form(self) -> AnyForm:
        """The form to print. A blank that the features fill never meets the rules' own fill, so theirs is shown."""
        fill = self.features.fill.tolist()
        return with_fills(self.form, [fill[c.input] if c.kind == "value" else np.nan for c in self.features.columns])

    def describe(self, target: str) -> str:
        """The model as text, in the user's units."""
        columns = self.features.columns
        categories = {j: c.levels for j, c in enumerate(columns) if c.kind == "code"}
        return described(self.written_form, [feature.name for feature in columns], target, categories)
