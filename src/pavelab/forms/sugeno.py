"""A first-order Sugeno fuzzy system."""

from typing import Literal

from pavelab.forms.base import Form


class SugenoSystem(Form):
    kind: Literal["sugeno"] = "sugeno"
