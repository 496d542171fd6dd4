"""Rules with linear leaves."""

from typing import Literal

from pavelab.forms.base import Form


class Rules(Form):
    kind: Literal["rules"] = "rules"
