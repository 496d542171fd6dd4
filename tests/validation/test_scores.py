import numpy as np
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.linear_model import LinearRegression

from pavelab.validation.external import external_validation
from pavelab.validation.scores import (
    aic,
    aicc,
    all_scores,
    log_error_band,
    mad_uncertainty,
    objective_function,
    relative_errors,
    share_within,
)

RNG = np.random.default_rng(0)
MEASURED = RNG.normal(30, 6, 80)
PREDICTED = 0.85 * MEASURED + RNG.normal(5, 2, 80)


def test_scores_agree_with_scikit_learn_and_scipy():
    scores, line = all_scores(MEASURED, PREDICTED), stats.linregress(MEASURED, PREDICTED)
    error = metrics.root_mean_squared_error(MEASURED, PREDICTED)
    expected = {
        "r": line.rvalue,
        "r_squared": line.rvalue**2,
        "slope": line.slope,
        "intercept": line.intercept,
        "r2": metrics.r2_score(MEASURED, PREDICTED),
        "nse": metrics.r2_score(MEASURED, PREDICTED),
        "mae": metrics.mean_absolute_error(MEASURED, PREDICTED),
        "mse": metrics.mean_squared_error(MEASURED, PREDICTED),
        "rmse": error,
        "rsd": error / MEASURED.std(),
    }
    assert {name: scores[name] for name in expected} == pytest.approx(expected)


def test_an_example_worked_by_hand():
    measured, predicted = np.array([2.0, 4, 6, 8]), np.array([3.0, 3, 7, 7])
    scores = all_scores(measured, predicted, parameters=1)
    assert (scores["rse"], scores["e"], scores["rrmse"]) == pytest.approx((4 / 20, 1 - 4 / 8, 1 / 5))
    assert scores["pi"] == pytest.approx(0.2 / (1 + 16 / 320**0.5))
    assert (scores["aic"], scores["aicc"]) == pytest.approx((2, 4))
    assert relative_errors(measured, predicted) == pytest.approx([50, -25, 100 / 6, -12.5])
    assert mad_uncertainty(predicted) == pytest.approx((5, 2, 40))


def test_the_objective_function_on_the_marshall_papers_table_7():
    # The paper prints 0.044 for every model; its own Eq. 21 and indices give these.
    assert objective_function(0.010, 239, 0.011, 52) == pytest.approx(0.0104, abs=5e-5)
    assert objective_function(0.022, 239, 0.021, 52) == pytest.approx(0.0216, abs=5e-5)


def test_a_score_with_no_meaning_is_nan():
    flat = all_scores(MEASURED, np.full(80, 0.1))
    assert np.isnan([flat["r"], flat["pi"], aicc(1.0, 4, 3), relative_errors(np.zeros(1), np.ones(1))[0]]).all()
    assert aic(0.0, 5, 1) == -np.inf
    assert not external_validation(MEASURED, np.full(80, 0.1))["Rm"].met


def test_an_error_on_the_tolerance_is_within_it():
    assert share_within(np.array([1.1, 1.1]), np.array([0.8, 0.7]), 0.3) == 0.5


def test_the_log_error_band_holds_95_percent_of_biased_results():
    rng = np.random.default_rng(1)
    predicted = rng.uniform(5, 60, 20_000)
    measured = predicted * rng.lognormal(0.2, 0.15, len(predicted))
    band = log_error_band(measured, predicted)
    inside = (measured > band.lower * predicted) & (measured < band.upper * predicted)
    assert inside.mean() == pytest.approx(0.95, abs=0.005)
    assert band.mean < 0
    assert log_error_band(measured, predicted - 10) is None


def test_external_validation_is_regression_through_the_origin():
    criteria = external_validation(MEASURED, PREDICTED)
    for slope, fit, x, y in (("k", "R0²", PREDICTED, MEASURED), ("k′", "R0′²", MEASURED, PREDICTED)):
        line = LinearRegression(fit_intercept=False).fit(x[:, None], y)
        assert (criteria[slope].value, criteria[fit].value) == pytest.approx((line.coef_[0], line.score(x[:, None], y)))
    assert all(criterion.met is not False for criterion in criteria.values())


def test_noise_fails_external_validation():
    """The papers' own form of R0² is near 1 for any unbiased prediction."""
    criteria = external_validation(MEASURED, np.random.default_rng(2).permutation(MEASURED))
    assert criteria["R0²"].value < 0
    assert [symbol for symbol, criterion in criteria.items() if criterion.met] == ["k", "k′"]
