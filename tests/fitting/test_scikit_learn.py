"""Any scikit-learn regressor as the model, and a model in scikit-learn's tools."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestRegressor
from sklearn.exceptions import NotFittedError
from sklearn.inspection import partial_dependence, permutation_importance
from sklearn.linear_model import LinearRegression, LogisticRegression, PoissonRegressor, Ridge
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

import pavelab
from pavelab.validation.parallel import Workers

SMA = pd.read_csv(pavelab.example_path("sma.csv"))


@pytest.fixture(scope="module")
def linear():
    return pavelab.fit(SMA, "MS", model="linear")


def test_it_gets_the_same_folds_and_intervals(linear):
    own = pavelab.fit(SMA, "MS", model=LinearRegression())
    pd.testing.assert_frame_equal(own.predict(SMA), linear.predict(SMA))
    summary = pavelab.validate(SMA, "MS", model=[LinearRegression(), "linear"], runs=3, workers=Workers(1)).summary()
    assert summary.loc["sklearn:LinearRegression", "rmse_mean"] == pytest.approx(summary.loc["linear", "rmse_mean"])


def test_a_forest_is_saved_as_plain_data(tmp_path):
    model = pavelab.fit(SMA, "MS", model=RandomForestRegressor(3))
    model.save(tmp_path / "forest.pavelab")
    loaded = pavelab.load(tmp_path / "forest.pavelab")
    pd.testing.assert_frame_equal(loaded.predict(SMA), model.predict(SMA))
    assert loaded.to_dict()["targets"]["MS (kN)"]["model"] == "sklearn:RandomForestRegressor"


@pytest.mark.parametrize(
    "estimator",
    [make_pipeline(StandardScaler(), KNeighborsRegressor()), make_pipeline(MinMaxScaler(clip=True), Ridge())],
)
def test_one_with_no_form_predicts_and_says_why_it_is_not_saved(estimator, tmp_path):
    model = pickle.loads(pickle.dumps(pavelab.fit(SMA, "MS", model=estimator)))
    assert model.predict(SMA).notna().all(axis=None) and model.tables
    for write in (model.save, lambda path: pavelab.export(model, path.with_suffix(".py"))):
        with pytest.raises(pavelab.PavelabError, match="has no form"):
            write(tmp_path / "model.pavelab")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("last", [Ridge(), PoissonRegressor()])
def test_a_scaled_linear_model_is_saved_as_its_equation(last, tmp_path):
    estimator = make_pipeline(StandardScaler(), last)
    pavelab.fit(SMA, "MS", model=estimator).save(tmp_path / "model.pavelab")
    loaded = pavelab.load(tmp_path / "model.pavelab")
    X = loaded.data.input_frame()
    expected = estimator.fit(X, SMA["MS (kN)"]).predict(X)
    assert loaded.as_estimator().predict(X) == pytest.approx(expected, abs=0.02 * loaded.scores["rmse"].item())


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (LinearRegression, "such as Ridge"),
        (make_pipeline(StandardScaler(), LogisticRegression()), "is a classifier"),
        (make_pipeline(make_column_transformer((StandardScaler(), ["Pb"])), Ridge()), "no column names"),
    ],
)
def test_what_cannot_be_fitted_is_refused(model, message):
    with pytest.raises(pavelab.PavelabError, match=message):
        pavelab.fit(SMA, "MS", model=model)


def test_cross_validation_refits_on_each_training_part(linear):
    estimator, X, y = linear.as_estimator(), linear.data.input_frame(), SMA["MS (kN)"]
    before, folds = estimator.predict(X), {"cv": GroupKFold(3), "groups": linear.data.groups}
    assert cross_val_predict(estimator, X, y, **folds) == pytest.approx(
        cross_val_predict(LinearRegression(), X, y, **folds)
    )
    with pytest.raises(NotFittedError):
        clone(estimator).predict(X)
    assert estimator.fit(X, 2 * y).predict(X) == pytest.approx(2 * before, rel=0.01)
    assert np.array_equal(linear.as_estimator().predict(X), before)


def test_a_model_works_with_the_inspection_tools(linear):
    estimator, X, y = linear.as_estimator(), linear.data.input_frame(), SMA["MS (kN)"]
    peer = LinearRegression().fit(X, y)
    for tool in (
        lambda each: permutation_importance(each, X, y, n_repeats=1, random_state=0).importances_mean,
        lambda each: partial_dependence(each, X, ["Cellulose Fibers (%)"]).average,
    ):
        assert tool(estimator) == pytest.approx(tool(peer), rel=0.01)  # an equation's coefficients are rounded
