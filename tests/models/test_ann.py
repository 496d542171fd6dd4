import numpy as np
import pytest
from pydantic import ValidationError
from scipy.optimize import approx_fprime, least_squares
from sklearn.neural_network import MLPRegressor

from pavelab.errors import PavelabError
from pavelab.forms.network import DenseNetwork
from pavelab.models import ANNRegressor, ann
from pavelab.models.backpropagation import Network
from pavelab.models.gram import Gram
from pavelab.models.registry import make_learner

RAW_SCALE, RAW_CENTRE = np.array([300, 0.02, 5]), np.array([2400, 2.65, 10])


def rmse(predicted, measured):
    return np.sqrt(np.mean((predicted - measured) ** 2))


def teacher(rows, seed=0, noise=0.0):
    """Simulated: a 3-2-1 network, on inputs of very different sizes."""
    rng = np.random.default_rng(seed)
    Z = rng.uniform(-2, 2, (rows, 3))
    y = 40 + np.tanh(Z @ [[1.2, -0.4], [-0.7, 1.1], [0.3, 0.8]] + [0.5, -0.3]) @ [9, -6]
    return Z * RAW_SCALE + RAW_CENTRE, y + rng.normal(0, noise, rows)


@pytest.mark.parametrize("activation", ["tanh", "logistic"])
@pytest.mark.parametrize("hidden", [(4,), (3, 2), (2, 3, 2)])
def test_jacobian_and_gradient_match_finite_differences(hidden, activation):
    rng = np.random.default_rng(0)
    network = Network(hidden, activation, rng.normal(size=(9, 3)), rng.normal(size=9))
    weights = rng.normal(size=network.size)
    at = network.run(weights)
    assert pytest.approx(approx_fprime(weights, lambda w: network.run(w).errors), abs=1e-6) == network.jacobian(at).T
    slope = approx_fprime(weights, lambda w: network.run(w).squared_error / 2)
    assert network.gradient(at) == pytest.approx(slope, abs=1e-5)


@pytest.mark.parametrize("shape", [(5, 12), (12, 5)])
def test_ridge_systems_are_solved_from_either_side(shape):
    rng = np.random.default_rng(0)
    matrix, vector = rng.normal(size=shape), rng.normal(size=shape[0])
    products = matrix @ matrix.T
    assert Gram(matrix).solve(0.3, vector) == pytest.approx(np.linalg.solve(products + 0.3 * np.eye(shape[0]), vector))
    ridges = rng.uniform(0.1, 3, shape[0])
    inverse = np.linalg.inv(products + np.diag(ridges))
    assert Gram(matrix).solve(ridges, vector) == pytest.approx(inverse @ vector)
    assert Gram(matrix).determined(ridges) == pytest.approx(np.diag(inverse @ products))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("activation", ["tanh", "logistic"])
def test_the_form_predicts_as_scikit_learn_does_with_the_same_weights(activation):
    X = np.random.default_rng(0).normal(size=(20, 3))
    peer = MLPRegressor(hidden_layer_sizes=(4, 3), activation=activation, max_iter=3, random_state=0).fit(X, X[:, 0])
    form = DenseNetwork(activation=activation, weights=peer.coefs_, biases=peer.intercepts_)
    assert form.predict(X) == pytest.approx(peer.predict(X), abs=1e-12)


@pytest.mark.parametrize(
    ("settings", "error"),
    [
        ("hidden=auto", 0.01),
        ("hidden=10", 0.01),
        ("hidden=(4,3)", 0.02),
        ("hidden=3,activation=logistic", 0.01),
        ("hidden=3,regularization=None", 0.01),
        ("regularization=early_stopping", 0.02),
        ("training=gd", 0.2),
        ("training=gd,activation=logistic,regularization=None", 0.4),
        ("training=gd,learning_rate=1000,regularization=early_stopping", 0.3),
    ],
)
def test_recovers_a_network_from_raw_inputs(settings, error):
    new, truth = teacher(200, seed=1)
    assert truth.std() > 8
    assert rmse(make_learner(f"ann:{settings}").fit(*teacher(250)).predict(new), truth) < error


def test_levenberg_marquardt_ends_where_minpack_does():
    X, y = teacher(150, noise=0.5)
    fitted = ANNRegressor(hidden=2, regularization=None).fit(X, y)
    network = Network((2,), "tanh", (X - RAW_CENTRE) / RAW_SCALE, y)
    truth = [1.2, -0.7, 0.3, 0.5, -0.4, 1.1, 0.8, -0.3, 9, -6, 40]
    least = least_squares(lambda weights: network.run(weights).errors, truth, method="lm")
    assert rmse(fitted.predict(X), y) == pytest.approx(rmse(least.fun, 0), rel=1e-4)
    assert fitted.history_[-1] == pytest.approx(rmse(fitted.predict(X), y))
    assert (np.diff(fitted.history_) < 0).all()


@pytest.mark.parametrize("regularization", ["bayesian", "early_stopping"])
def test_regularisation_stops_a_large_network_from_fitting_noise(regularization):
    new, truth = teacher(300, seed=1)
    free, held = (ANNRegressor(20, regularization=r).fit(*teacher(80, noise=2)) for r in (None, regularization))
    assert rmse(held.predict(new), truth) < 0.6 * rmse(free.predict(new), truth)


def test_inputs_that_do_not_matter_are_shrunk_away():
    rng = np.random.default_rng(0)
    X = rng.uniform(-1, 1, (300, 8))
    y = np.sin(4 * X[:, 0])
    fitted = ANNRegressor().fit(X[:100], y[:100] + rng.normal(0, 0.1, 100))
    assert rmse(fitted.predict(X[100:]), y[100:]) < 0.25  # one decay for all inputs leaves 0.35


def test_the_default_is_the_mean_of_three_networks_and_a_given_size_is_one():
    (X, y), (new, truth) = teacher(60, noise=2), teacher(300, seed=1)
    fitted = ANNRegressor().fit(X, y)
    assert fitted.hidden_ == (30,)
    assert fitted.history_[[0, -1]] == pytest.approx([y.std(), rmse(fitted.predict(X), y)], rel=1e-4)
    assert rmse(fitted.predict(new), truth) < 2
    for settings in ("hidden=10", "training=gd", "regularization=None", "regularization=early_stopping"):
        assert make_learner(f"ann:epochs=2,{settings}").fit(X, y).hidden_ == (10,)


@pytest.mark.parametrize("activation", ["tanh", "logistic"])
def test_the_logarithm_of_a_long_tailed_input_is_learned_in_a_few_epochs(activation):
    rng = np.random.default_rng(0)
    X = np.column_stack([np.exp(rng.uniform(0, np.log(365), 400)), rng.uniform(size=400)])
    y = np.log(X[:, 0]) + X[:, 1]
    fitted = ANNRegressor(activation=activation, epochs=6).fit(X[:200], y[:200])
    assert rmse(fitted.predict(X[200:]), y[200:]) < 0.12 * y.std()


def test_training_does_not_end_on_an_early_plateau():
    X = np.random.default_rng(0).uniform(size=(250, 1))
    y = np.sin(18 * X[:, 0])
    assert all(ANNRegressor(random_state=seed).fit(X, y).history_[-1] < 0.1 for seed in range(4))


def test_early_stopping_holds_out_whole_mixes_and_keeps_the_best_epoch(monkeypatch):
    X, y = teacher(120, noise=2)
    groups, trained_on = np.arange(120) // 4, []
    standardise = ann.Standardised
    monkeypatch.setattr(ann, "Standardised", lambda X, y: trained_on.append(y) or standardise(X, y))
    fitted = ANNRegressor(regularization="early_stopping").fit(X, y, groups)
    held_out = ~np.isin(y, trained_on[0])
    assert held_out.sum() == 16
    assert not set(groups[held_out]) & set(groups[~held_out])
    assert rmse(fitted.predict(X[held_out]), y[held_out]) == pytest.approx(fitted.held_out_history_.min())
    assert fitted.held_out_history_.argmin() == len(fitted.history_) - 1 - 6


def test_the_search_finds_that_one_unit_is_too_few():
    fitted = make_learner("ann:hidden=search,candidates=(1,3,(3,2)),epochs=30").fit(*teacher(90, noise=0.2))
    assert list(fitted.search_) == [(1,), (3,), (3, 2)]
    assert fitted.search_[fitted.hidden_] == min(fitted.search_.values()) < fitted.search_[(1,)] / 3
    assert tuple(len(biases) for biases in fitted.form_.biases) == (*fitted.hidden_, 1)


def test_the_search_is_not_fooled_by_replicates():
    rng = np.random.default_rng(0)
    groups = np.arange(120) // 4
    X, noise = rng.normal(size=(30, 3))[groups], rng.normal(size=30)[groups]
    search = ANNRegressor("search", candidates=(1, 10), regularization=None, epochs=30)
    by_row, by_mix = (min(search.fit(X, noise, mixes).search_.values()) for mixes in (None, groups))
    assert by_row < 0.8 * noise.std() < by_mix


@pytest.mark.parametrize("settings", ["", "activation=logistic", "hidden=(8,4),activation=logistic", "training=gd"])
def test_a_pure_interaction_is_not_shrunk_away(settings):
    rng = np.random.default_rng(0)
    X = rng.uniform(-1.7, 1.7, (300, 4))
    y = X[:, 0] * X[:, 1]
    fitted = make_learner(f"ann:{settings}").fit(X[:100], y[:100] + rng.normal(0, 0.1, 100))
    assert rmse(fitted.predict(X[100:]), y[100:]) < 0.3 * y.std()


@pytest.mark.parametrize("activation", ["tanh", "logistic"])
def test_the_printed_network_reproduces_predict(activation):
    X, y = teacher(40)
    form = ANNRegressor((3, 2), activation, epochs=20).fit(X, y).form_
    names = ["Gmb", "h1_1", "Pb"]
    equations = form.describe(names, "MS").partition("\n")[2].replace("logistic(x) =", "logistic = lambda x:")
    values = {"tanh": np.tanh, "exp": np.exp, **dict(zip(names, X.T, strict=True))}
    exec(equations, values)
    assert values["MS"] == pytest.approx(form.predict(X), rel=1e-10)


def test_layers_that_do_not_fit_together_are_refused():
    with pytest.raises(ValidationError, match="do not fit"):
        DenseNetwork(activation="tanh", weights=(np.ones((2, 3)), np.ones((4, 1))), biases=(np.ones(3), np.ones(1)))


def test_an_input_that_never_varied_has_no_effect():
    X, y = teacher(40)
    fitted = ANNRegressor(regularization=None, epochs=5).fit(np.column_stack([X, np.full(40, 0.1)]), y)
    assert not fitted.form_.weights[0][3].any()


@pytest.mark.parametrize(
    "settings", ["", "training=gd", "regularization=None", "regularization=early_stopping", "hidden=search"]
)
@pytest.mark.parametrize(("rows", "inputs"), [(1, 2), (2, 1), (3, 30)])
def test_tiny_tables_and_constant_targets(settings, rows, inputs):
    X = np.random.default_rng(0).normal(size=(rows, inputs))
    learner = make_learner(f"ann:epochs=60,{settings}")
    for groups in (None, np.zeros(rows)):
        assert learner.fit(X, np.full(rows, 7.1), groups).predict(X + 1) == pytest.approx(7.1)
        assert np.abs(learner.fit(X, np.arange(rows), groups).predict(X + 1)).max() < 20


@pytest.mark.parametrize(
    "setting",
    [
        *("hidden=0", "hidden=()", "hidden=(4,0)", "hidden=2.5", "hidden=many", "hidden=True", "hidden=10000000"),
        *("activation=relu", "training=adam", "training=[]", "regularization=l2", "epochs=0", "epochs=ten"),
        *("held_out_share=15", "learning_rate=0", "momentum=1", "candidates=(),hidden=search"),
        *("candidates=5,hidden=search", "candidates=(2,-1),hidden=search"),
    ],
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(PavelabError, match=setting.split("=")[0]):
        make_learner(f"ann:{setting}").fit(*teacher(20))
