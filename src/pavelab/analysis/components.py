"""Principal components, and choosing inputs by them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA

from pavelab.analysis.association import varying_numbers
from pavelab.errors import PavelabError


@dataclass(frozen=True)
class Components:
    """`loadings` has a row for each input and a unit vector for each component; `explained` is each one's share."""

    loadings: pd.DataFrame
    explained: pd.Series

    def needed(self, share: float = 0.95) -> int:
        """How many components hold that share of the variance."""
        return min(int(np.searchsorted(self.explained.cumsum(), share - 1e-12)) + 1, len(self.explained))

    def select(self, share: float = 0.95) -> list[str]:
        """One input for each component needed: the one that loads most on it and is not yet taken.

        This is method B4 of Jolliffe (1972). Like any choice by components, it knows nothing of the target.
        """
        chosen: list[str] = []
        for component in self.loadings.columns[: self.needed(share)]:
            chosen.append(self.loadings[component].drop(chosen).abs().idxmax())
        return chosen

    def select_by_first(self, count: int) -> list[str]:
        """The inputs that load most on the first component, which is the RCC paper's rule."""
        return list(self.loadings.iloc[:, 0].abs().nlargest(count).index)


def principal_components(inputs: pd.DataFrame, standardise: bool = True) -> Components:
    """The components of the numeric inputs that vary. A blank counts as its column's mean.

    Without `standardise`, as in the RCC paper, the columns with the largest numbers decide everything.
    """
    numbers = varying_numbers(inputs)
    if numbers.empty:
        raise PavelabError("Principal components need a numeric column that varies.")
    centred = (numbers - numbers.mean()).fillna(0)
    fitted = PCA(svd_solver="full").fit(centred.to_numpy() / (centred.std().to_numpy() if standardise else 1))
    names = [f"PC{number}" for number in range(1, fitted.n_components_ + 1)]
    return Components(
        pd.DataFrame(fitted.components_.T, index=numbers.columns, columns=names),
        pd.Series(fitted.explained_variance_ratio_, index=names),
    )
