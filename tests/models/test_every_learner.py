"""One suite over every registered learner. The data are simulated unless a test asks for the real ones."""

import warnings
from functools import cache

import numpy as np
import pandas as pd
import pytest
from pydantic import TypeAdapter
from sklearn.utils.estimator_checks import check_estimator
from threadpoolctl import threadpool_info, threadpool_limits

import pavelab
from pavelab.fitting.prepare import prepare
from pavelab.fitting.training import train
from pavelab.forms.blend import AnyForm
from pavelab.models.folds import hold_out_mixes
from pavelab.models.registry import LEARNERS, make_learner
from pavelab.validation.scores import rmse

FORMS = TypeAdapter(AnyForm)
NONLINEAR = [name for name in LEARNERS if name not in ("mean", "linear", "ridge", "lasso", "elastic-net")]
# scikit-learn's checks fit some seventy times; they test the interface, which smaller settings do not change.
QUICK = {
    "random-forest": {"n_estimators": 10},
    "extra-trees": {"n_estimators": 10},
    "xgboost": {"n_estimators": 30},
    "mep": {"rounds": 5, "generations": 5},
    "anfis-ga": {"epochs": 10},
    "anfis-pso": {"epochs": 10},
}
every_learner = pytest.mark.parametrize("name", LEARNERS)


def lab_like(rows, inputs=3, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.uniform(1, 2, (rows, inputs)) * 10.0 ** (np.arange(inputs) % 4)
    return X, 20 * X[:, 0] ** 2 + X[:, 1] + rng.normal(0, 0.5, rows)


@pytest.mark.parametrize("name", [name for name in LEARNERS if name != "mean"])
def test_scikit_learn_conventions(name):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        results = check_estimator(make_learner(name, **QUICK.get(name, {})), on_fail=None)
    assert {result["check_name"]: result["exception"] for result in results if result["status"] == "failed"} == {}


@every_learner
def test_a_fit_takes_one_blas_thread_and_gives_the_others_back(name, monkeypatch):
    def threads(*_):
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    learner = make_learner(name)
    monkeypatch.setattr(learner, "_fit_form", threads)
    with threadpool_limits(2, "blas"):
        before = threads()
        assert learner.fit(*lab_like(20)).form_ <= {1}
        assert threads() == before


@every_learner
def test_same_seed_same_result_also_after_saving(name):
    X, y = lab_like(40)
    first, second = (make_learner(name, seed=3).fit(X, y, groups=np.arange(40) // 2) for _ in range(2))
    arrays = {}
    loaded = FORMS.validate_json(second.form_.model_dump_json(context=arrays), context=arrays)
    new = lab_like(20, seed=1)[0]
    np.testing.assert_array_equal(first.predict(new), loaded.predict(new))
    assert first.describe("MS").count("MS")


@every_learner
@pytest.mark.parametrize(
    "kind", ["constant and collinear columns", "10 rows", "more inputs than rows", "constant target"]
)
def test_awkward_data(name, kind):
    X, y = lab_like(*{"10 rows": (10, 3), "more inputs than rows": (12, 20)}.get(kind, (30, 3)))
    if kind == "constant and collinear columns":
        X = np.column_stack([X, np.full(30, 0.1), 100 - X[:, 0], X[:, 1]])
    if kind == "constant target":
        y = np.full(30, 7.5)
    predicted = make_learner(name).fit(X, y).predict(X)
    assert rmse(y, predicted) <= 1.001 * y.std() + 1e-6


@every_learner
def test_blanks_and_categories(name):
    X, y = lab_like(60)
    frame = pd.DataFrame(X, columns=["x1", "x2", "x3"]).assign(Type=["PET", "PP", None] * 20)
    frame["y"] = y + 30 * (frame.Type == "PP")
    frame.loc[::7, "x2"] = np.nan
    data = prepare(pavelab.read(frame), "y")
    predictor, _ = train(data, 0, np.arange(60), name)
    assert rmse(data.Y[:, 0], predictor.predict(data.X)) < (1.001 if name == "mean" else 0.6) * frame.y.std()
    assert np.isfinite(predictor.predict(np.array([[np.nan, np.nan, np.nan, -1]]))).all()


@cache
def held_out_error(path, copies):
    """A function of the learner's name. Three copies give over 2,000 training rows; a mix's copies stay together."""
    frame = pd.concat([pavelab.read(path).frame] * copies, ignore_index=True)
    data = prepare(pavelab.read(frame), frame.columns[-1])
    training, test = hold_out_mixes(data.groups, 0.25, np.random.default_rng(0))
    return lambda name: rmse(data.Y[test, 0], train(data, 0, training, name)[0].predict(data.X[test]))


@pytest.mark.parametrize("name", NONLINEAR)
@pytest.mark.parametrize(
    ("file", "copies"), [("rcc-strength-413.xlsx", 1), ("concrete-yeh.xls", 1), ("concrete-yeh.xls", 3)]
)
def test_beats_linear_on_real_concrete(real_data, name, file, copies):
    error = held_out_error(real_data / file, copies)
    assert error(name) < error("linear")


@pytest.mark.parametrize(
    ("spec", "message"),
    [("forest", "no model 'forest'"), ("svr:size=3", "no parameter 'size'"), ("svr:C=", "Cannot read the parameters")],
)
def test_a_wrong_name_lists_the_right_ones(spec, message):
    with pytest.raises(pavelab.PavelabError, match=message):
        make_learner(spec)
