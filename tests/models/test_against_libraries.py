"""Our forms against the libraries that compute the same thing."""

import numpy as np
import pytest
import xgboost
from scipy.optimize import approx_fprime
from sklearn.ensemble import ExtraTreesRegressor, RandomForestRegressor
from sklearn.gaussian_process import GaussianProcessRegressor, kernels
from sklearn.linear_model import Lasso, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor

from pavelab.forms.kernel import kernel_matrix
from pavelab.models import (
    BoostingRegressor,
    ForestRegressor,
    GPRegressor,
    LSSVMRegressor,
    PolynomialRegressor,
    SVRRegressor,
    TreeRegressor,
)
from pavelab.models.directed_boosting import boosted_trees
from pavelab.models.gp_evidence import Block, Settings
from pavelab.models.lssvm import held_out_errors
from pavelab.models.tree_growing import BEST, Growth, grow_trees
from pavelab.models.wrapped import WrappedRegressor
from pavelab.validation.scores import rmse

rng = np.random.default_rng(0)
X, NEW = rng.uniform(0, 10, (60, 3)).round(3), rng.uniform(0, 10, (200, 3))
RAW = np.sin(X[:, 0] / 2) * 3 + X[:, 1] + rng.normal(0, 0.3, 60)
y = (RAW - RAW.mean()) / RAW.std()
GROUPS = rng.integers(0, 25, 60)


def on_the_thresholds(form):
    """Rows that sit on each split, and one step of a double to either side."""
    splits = np.flatnonzero(form.left >= 0)[:300]
    rows = np.tile(X[np.arange(len(splits)) % len(X)], (3, 1))
    cuts = form.threshold[splits]
    rows[np.arange(len(rows)), np.tile(form.feature[splits], 3)] = [
        *cuts,
        *np.nextafter(cuts, 99),
        *np.nextafter(cuts, -99),
    ]
    return np.vstack([rows, NEW])


@pytest.mark.parametrize("least", [1, 2, 5])
def test_a_tree_parts_the_rows_as_scikit_learn_does(least):
    ours = TreeRegressor(max_depth=8, min_samples_leaf=least).fit(X.round(), y)
    theirs = DecisionTreeRegressor(max_depth=8, min_samples_leaf=least).fit(X.round(), y)
    np.testing.assert_allclose(ours.predict(X.round()), theirs.predict(X.round()), atol=1e-12)


def test_a_tree_takes_the_branches_of_scikit_learn():
    theirs = DecisionTreeRegressor(max_depth=3, min_samples_leaf=6)  # in smaller nodes, two inputs can tie
    for ours in (TreeRegressor(max_depth=3, min_samples_leaf=6), WrappedRegressor(theirs)):
        rows = on_the_thresholds(ours.fit(X, y).form_)
        np.testing.assert_allclose(ours.predict(rows), theirs.fit(X, y).predict(rows), atol=1e-12)


def test_a_row_drawn_twice_counts_as_two():
    draws = np.random.default_rng(0).integers(0, 4, (1, 25))
    tree, out_of_bag = grow_trees(X, y, GROUPS, draws, Growth(BEST, 3, 2, 7), np.random.default_rng(0))
    rows, missed = np.repeat(np.arange(60), draws[0, GROUPS]), draws[0, GROUPS] == 0
    theirs = DecisionTreeRegressor(max_depth=2, min_samples_leaf=7).fit(X[rows], y[rows])
    np.testing.assert_allclose(out_of_bag, np.where(missed, theirs.predict(X), np.nan), atol=1e-12)
    assert sorted(tree.cover) == sorted(theirs.tree_.n_node_samples)


def test_the_default_boosting_agrees_with_xgboost():
    settings = {"max_depth": 4, "min_child_weight": 2, "subsample": 0.7, "colsample_bynode": 0.34, "n_jobs": 1}
    theirs = xgboost.XGBRegressor(n_estimators=200, learning_rate=0.07, **settings).fit(X, y)
    assert rmse(boosted_trees(X, y, np.arange(60), np.zeros(3), 0).predict(NEW), theirs.predict(NEW)) < 0.15


def test_boosting_keeps_to_the_directions_that_it_is_given():
    form = boosted_trees(X, y, GROUPS, np.array([-1, 1, 0]), 0)
    changes = [form.predict(NEW + 0.7 * along) - form.predict(NEW) for along in np.eye(3)]
    assert changes[0].max() <= 1e-12 < changes[2].max()
    assert changes[1].min() >= -1e-12 > changes[2].min()
    assert changes[1].mean() > 0.5 * 0.7 / RAW.std()  # the true slope is 1, and trees are flat past the last row


@pytest.mark.parametrize("inputs", [X, X.round()], ids=["distinct", "repeated"])
@pytest.mark.parametrize(
    "changed",
    [
        {},
        {"reg_lambda": 0},
        {"reg_lambda": 7.5, "min_child_weight": 0},
        {"max_depth": 0, "min_child_weight": 3.5},
        {"max_depth": None, "learning_rate": None, "min_child_weight": None},
    ],
)
def test_boosting_takes_the_branches_of_xgboost(inputs, changed):
    settings = {"n_estimators": 20, "learning_rate": 0.3, "max_depth": 4, "min_child_weight": 2, "subsample": 1}
    ours = BoostingRegressor(colsample_bynode=1, **settings | changed).fit(inputs, y)
    theirs = xgboost.XGBRegressor(base_score=0, n_jobs=1, **settings | changed).fit(inputs, y)
    rows = np.vstack([inputs, np.random.default_rng(1).permuted(np.tile(inputs, (10, 1)), axis=0)])
    np.testing.assert_allclose(ours.predict(rows), theirs.predict(rows), atol=1e-5)


def test_boosting_takes_an_untested_age_for_the_nearer_one():
    ages = np.resize([3.0, 7.0, 28.0, 90.0], 40)[:, None]
    model = BoostingRegressor().fit(ages, np.log(ages[:, 0]))
    assert model.predict([[4], [6.9], [8], [27], [85]]).tolist() == model.predict([[3], [7], [7], [28], [90]]).tolist()


def test_boosting_samples_rows_and_inputs_as_xgboost_does():
    settings = {"n_estimators": 50, "learning_rate": 0.06, "max_depth": 4, "min_child_weight": 2, "subsample": 0.5}
    rows = np.random.default_rng(1).permuted(np.tile(X, (3, 1)), axis=0)  # new mixes of tested values

    def averaged(regressor, **more):
        fits = (regressor(**settings | more, random_state=seed).fit(X, y) for seed in range(30))
        return np.mean([fit.predict(rows) for fit in fits], axis=0)

    theirs = averaged(xgboost.XGBRegressor, colsample_bynode=0.5, base_score=0, n_jobs=1)
    assert rmse(averaged(BoostingRegressor, colsample_bynode=0.5), theirs) < 0.03
    for unsampled in ({"colsample_bynode": 1}, {"subsample": 1}):
        assert rmse(averaged(BoostingRegressor, **unsampled), theirs) > 0.05


@pytest.mark.parametrize("settings", [{}, {"max_features": 0.34, "min_samples_leaf": 2}])
@pytest.mark.parametrize(("extra", "peer"), [(True, ExtraTreesRegressor), (False, RandomForestRegressor)])
def test_a_forest_agrees_with_scikit_learn(extra, peer, settings):
    ours, theirs = ForestRegressor(2000, extra=extra, **settings), peer(200, random_state=0, **settings)
    # scikit-learn's bootstrap counts a leaf's distinct rows, where ours counts each draw.
    close = 0.1 if settings and not extra else 0.05
    assert rmse(ours.fit(X, y).predict(NEW), theirs.fit(X, y).predict(NEW)) < close


def test_out_of_bag_error_keeps_mixes_whole():
    copies = np.repeat(np.arange(60), 4)
    noise = np.random.default_rng(1).normal(size=60)[copies]
    assert rmse(noise, ForestRegressor(50).fit(X[copies], noise, groups=copies).out_of_bag_) > 0.9 * noise.std()


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (SVRRegressor(), SVR(C=3)),
        (SVRRegressor("cubic"), SVR(kernel="poly", C=3, coef0=1)),
        (PolynomialRegressor(penalty="ridge", alpha=0.1), Ridge(alpha=6)),
        (PolynomialRegressor(penalty="lasso", alpha=0.1), Lasso(alpha=0.1)),
    ],
)
def test_standardised_learners(ours, theirs):
    expected = make_pipeline(StandardScaler(), theirs).fit(X, y).predict(NEW)
    np.testing.assert_allclose(ours.fit(X, y).predict(NEW), expected, atol=0.01)


def test_a_ridge_of_no_strength_is_least_squares_though_inputs_repeat():
    ours = PolynomialRegressor(penalty="ridge", alpha=0).fit(np.c_[X, X, np.ones(60)], y)
    expected = Ridge(alpha=1e-9).fit(X, y).predict(NEW)
    np.testing.assert_allclose(ours.predict(np.c_[NEW, NEW, np.ones(200)]), expected, atol=1e-6)


def test_gaussian_process_agrees_with_scikit_learn():
    ours = GPRegressor().fit(X, y)
    found = ours.settings_
    kernel = found.smooth * kernels.Matern(np.sqrt(3) / found.scales, nu=1.5) + found.linear / 3 * kernels.DotProduct(0)
    theirs = GaussianProcessRegressor(kernel, alpha=found.mix + found.noise, optimizer=None)
    mean, deviation = make_pipeline(StandardScaler(), theirs).fit(X, y).predict(NEW, return_std=True)
    predicted, spread = ours.predict(NEW, return_std=True)
    np.testing.assert_allclose(predicted, mean, atol=1e-7)
    np.testing.assert_allclose(spread**2, deviation**2 + found.mix, atol=1e-7)


def test_gaussian_process_gradient():
    block, logs = Block((X - 5) / 3, y, GROUPS), np.linspace(0, -3, 7)
    numerical = approx_fprime(logs, lambda at: block.cost(Settings.from_logs(at))[0], 1e-6)
    np.testing.assert_allclose(block.cost(Settings.from_logs(logs))[1], numerical, rtol=1e-3, atol=1e-3)


def test_lssvm_closed_form_equals_refitting_without_each_mix():
    K = kernel_matrix("rbf", X / 5, X / 5)
    errors = held_out_errors(K, y, GROUPS, np.array([30.0]))[0]
    for mix in np.unique(GROUPS):
        kept = mix != GROUPS
        ones = np.ones((kept.sum(), 1))
        system = np.block([[np.zeros((1, 1)), ones.T], [ones, K[kept][:, kept] + np.eye(kept.sum()) / 30]])
        bias, *alpha = np.linalg.solve(system, [0, *y[kept]])
        np.testing.assert_allclose(errors[~kept], y[~kept] - bias - K[~kept][:, kept] @ alpha, atol=1e-8)


@pytest.mark.parametrize("learner", [GPRegressor, LSSVMRegressor])
def test_kernel_models_approximate_on_large_data_and_say_so(learner):
    many = np.random.default_rng(0).uniform(0, 10, (3100, 3))
    fitted = learner().fit(many, np.sin(many[:, 0]) + np.random.default_rng(1).normal(0, 0.1, 3100))
    assert rmse(np.sin(NEW[:, 0]), fitted.predict(NEW)) < 0.05
    assert "approximate" in fitted.remarks_[0]
