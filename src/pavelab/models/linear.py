"""The mean, linear and polynomial regression, with or without a penalty."""

import warnings
from functools import cache
from itertools import combinations_with_replacement
from math import comb

import numpy as np
from sklearn import config_context

from pavelab.forms.polynomial import Polynomial, term_values
from pavelab.models.base import FormRegressor, centre_and_spread
from pavelab.models.folds import folds_by_mix
from pavelab.models.parameters import require_choice, require_number

_RIDGE_STRENGTHS = np.logspace(-7, 2, 28)
_MOST_TERMS = 1000


class PolynomialRegressor(FormRegressor):
    """Least squares on all terms up to a degree: 0 is the mean, 1 is linear, 2 is quadratic.

    Parameters
    ----------
    degree : int
        Past 1,000 terms the products of different inputs are left out, and only powers are kept.
    penalty : None, "ridge", "lasso" or "elastic-net"
        Acts on standardised terms.
    alpha : float or None
        The penalty's strength, against the mean squared error of a standardised target. By default it is chosen on
        held-out mixes.

    Examples
    --------
    >>> PolynomialRegressor().fit([[0], [1], [2]], [1, 3, 5]).predict([[3]]).round(9)
    array([7.])
    """

    def __init__(
        self, degree: int = 1, penalty: str | None = None, alpha: float | None = None, random_state: int | None = 0
    ) -> None:
        self.degree = degree
        self.penalty = penalty
        self.alpha = alpha
        self.random_state = random_state

    def _fit_form(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> Polynomial:
        require_choice("penalty", self.penalty, (None, "ridge", "lasso", "elastic-net"))
        require_number("degree", self.degree, 0, 5, whole=True)
        require_number("alpha", self.alpha or 0, 0)
        terms = _terms(X.shape[1], int(self.degree))
        centre = _round_centre(X) if self.degree > 1 else np.zeros(X.shape[1])
        values = term_values(X - centre, terms)
        term_mean, term_spread = centre_and_spread(values)
        y_mean, y_spread = centre_and_spread(y)
        Z, standard = (values - term_mean) / term_spread, (y - y_mean) / y_spread
        if self.penalty is None or self.alpha == 0 or not (len(terms) and groups.any()):
            slopes = np.linalg.lstsq(Z, standard, rcond=1e-8)[0]
        else:
            slopes = self._penalised(Z, standard, groups)
        slopes = slopes * y_spread / term_spread
        used = slopes != 0
        intercept = float(y_mean - slopes @ term_mean)
        return Polynomial(intercept=intercept, coefficients=slopes[used], terms=terms[used], centre=centre)

    def _penalised(self, Z: np.ndarray, y: np.ndarray, groups: np.ndarray) -> np.ndarray:
        strengths = _RIDGE_STRENGTHS if self.penalty == "ridge" else np.logspace(0, -3.5, 24)
        errors = np.zeros(len(strengths))
        folds = folds_by_mix(groups, 5, np.random.default_rng(self.random_state)) if self.alpha is None else []
        for training, held_out in folds:
            centre, mean = Z[training].mean(axis=0), y[training].mean()
            slopes = self._path(Z[training] - centre, y[training] - mean, strengths)
            errors += np.sum(((Z[held_out] - centre) @ slopes - (y[held_out] - mean)[:, None]) ** 2, axis=0)
        self.alpha_ = float(strengths[np.argmin(errors)] if self.alpha is None else self.alpha)
        return self._path(Z, y, np.array([self.alpha_]))[:, 0]

    def _path(self, Z: np.ndarray, y: np.ndarray, strengths: np.ndarray) -> np.ndarray:
        """A column of slopes for each strength, from centred data."""
        if self.penalty == "ridge":
            wide = len(Z) < Z.shape[1]  # either Gram matrix gives the answer, so take the smaller
            gram, right = (Z @ Z.T, y) if wide else (Z.T @ Z, Z.T @ y)
            variances, directions = np.linalg.eigh(gram)
            solved = directions @ ((directions.T @ right)[:, None] / (variances[:, None] + len(Z) * strengths))
            return Z.T @ solved if wide else solved
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.linear_model import enet_path

        with warnings.catch_warnings(), config_context(skip_parameter_validation=True):
            warnings.simplefilter("ignore", ConvergenceWarning)  # only at strengths too weak to be chosen
            effort = {"tol": 1e-3, "max_iter": 500} if len(strengths) > 1 else {"tol": 1e-5, "max_iter": 10_000}
            ratio = 1.0 if self.penalty == "lasso" else 0.5
            return enet_path(np.asfortranarray(Z), y, l1_ratio=ratio, alphas=strengths, check_input=False, **effort)[1]


def _round_centre(X: np.ndarray) -> np.ndarray:
    """The means, to the second figure of each spread: any point near them will do, and people read this one."""
    means, spreads = centre_and_spread(X)
    places = 1 - np.floor(np.log10(spreads)).astype(int)
    return np.array(list(map(round, means.tolist(), places.tolist())))


@cache
def _terms(inputs: int, degree: int) -> np.ndarray:
    width = max(1, degree)
    if comb(inputs + degree, degree) <= _MOST_TERMS:
        factors = [term for d in range(1, degree + 1) for term in combinations_with_replacement(range(inputs), d)]
    else:
        factors = [(column,) * d for d in range(1, degree + 1) for column in range(inputs)]
    return np.array([(*term, *[-1] * (width - len(term))) for term in factors], dtype=int).reshape(-1, width)
