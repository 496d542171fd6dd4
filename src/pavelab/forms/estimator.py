"""A user's own fitted estimator, standing where a form would. It predicts, but cannot be saved or exported."""

from collections.abc import Sequence
from typing import Any, Literal, NoReturn

import numpy as np
from pydantic import field_validator

from pavelab.errors import PavelabError
from pavelab.forms.base import Form


class Estimator(Form):
    kind: Literal["estimator"] = "estimator"
    fitted: Any

    @field_validator("fitted")
    @classmethod
    def _predicts(cls, fitted: Any) -> Any:
        if not hasattr(fitted, "predict"):
            raise ValueError("an estimator cannot come from a file")
        return fitted

    def predict(self, X: np.ndarray) -> np.ndarray:
        return np.asarray(self.fitted.predict(X), dtype=float).ravel() if len(X) else np.empty(0)

    def describe(self, names: Sequence[str], target: str) -> str:
        return f"{target}: {self.fitted!r}, on {', '.join(names)}"

    def refuse(self) -> NoReturn:
        raise PavelabError(
            f"This {type(self.fitted).__name__} has no form of plain data, so the model cannot be saved or exported. "
            "What can be is pavelab's own models, a tree or forest on its own, and a linear or log-linear model, "
            "on its own or after scaling or PCA. To keep this one, pickle the model."
        )
