from itertools import permutations

import numpy as np
import pandas as pd
import pytest

import pavelab
from pavelab.examples import example_path
from pavelab.explain import explain, range_sensitivity, shapley_values, sweep_inputs
from pavelab.explain.sweeps import typical_mix
from pavelab.explain.workings import workings
from pavelab.fitting.relations import find_relations
from pavelab.fitting.variables import Variable
from pavelab.reports.document import Chart
from pavelab.reports.explanation import explanation_document
from pavelab.reports.figures.explanation import curves_figure, dependence_figure, surfaces_figure, surfaces_note
from pavelab.reports.plotting import render

SMA = example_path("sma.csv")


@pytest.fixture(scope="module")
def simulated():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"Passing 0.075 mm": rng.uniform(2, 10, 100), "Passing 4.75 mm": rng.uniform(30, 60, 100)})
    frame = frame.assign(**{"Pb (%)": rng.uniform(4, 7, 100), "Idle": rng.normal(size=100)})
    frame["Plastic $x$"] = rng.choice(["PE", "PET", "None"], 100)
    straight = 20 - 0.5 * frame.iloc[:, 0] + 0.1 * frame.iloc[:, 1] + 2 * (frame["Plastic $x$"] == "PET")
    return frame.assign(MS=straight - 2 * (frame["Pb (%)"] - 5.5) ** 2 + rng.normal(0, 0.3, 100), Straight=straight)


@pytest.fixture(scope="module")
def explanation(simulated):
    model = pavelab.fit(simulated.drop(columns="Straight"), "MS", model="quadratic")
    return explain(model, settings={"pb": 6}, drop=2, rows=30)


def test_shap_of_a_straight_line_is_slope_times_distance_from_the_mean(simulated):
    model = pavelab.fit(simulated, "Straight", list(simulated.columns[:5]), model="linear")
    shap = shapley_values(model, 0, model.data.X[:8])
    expected = (simulated.iloc[:, :2] - simulated.iloc[:, :2].mean()) * [-0.5, 0.1]
    np.testing.assert_allclose(shap.values.iloc[:, :2], expected[:8], atol=1e-6)
    np.testing.assert_allclose(shap.by_family["gradation"], expected[:8].sum(axis=1), atol=1e-6)


def test_shap_of_the_default_model_is_shapleys_mean_over_orders(sma_model):
    X, predict = sma_model.data.X, sma_model.fits[0].predictor.predict
    expected = np.zeros(4)
    for order in permutations(range(4)):
        worths = [predict(np.where(np.isin(range(4), order[:size]), X[7], X)).mean() for size in range(5)]
        expected[list(order)] += np.diff(worths) / 24
    shap = shapley_values(sma_model, 0, X[[7]])
    assert shap.exact and list(shap.values) == [variable.name for variable in sma_model.inputs]
    np.testing.assert_allclose(shap.values.iloc[0], expected, atol=1e-8)


def test_effects_are_told_in_words(explanation):
    effects = explanation.effects["MS"]
    assert effects.iloc[:2].tolist() == ["lowers", "raises"]
    assert effects["Idle"] == "little effect" or "slightly" in effects["Idle"]
    assert effects["Pb (%)"].startswith("peaks near 5.") and effects["Plastic $x$"].startswith("highest with PET")


def test_every_measure_ranks_the_idle_input_last_and_only_it_can_go(explanation):
    target = explanation.targets["MS"]
    assert target.shap.importance.idxmin() == target.permutation["rise"].idxmin() == "Idle"
    assert target.dropped["dropped"][1] == "Idle"
    assert target.dropped["rmse"][1] < 1.1 * target.dropped["rmse"][0] < target.dropped["rmse"][2]


def test_a_set_value_holds_in_the_curves_and_in_the_explained_mix(explanation):
    target = explanation.targets["MS"]
    assert target.mixes.rows[0, 2] == 6 and (target.curves[0].rows[:, 2] == 6).all()


def test_range_sensitivity_of_a_straight_line(simulated):
    model = pavelab.fit(simulated, "Straight", list(simulated.columns[:5]), model="linear")
    ranges = np.r_[np.ptp(simulated.iloc[:, :2], axis=0) * [0.5, 0.1], 0, 0, 2]
    np.testing.assert_allclose(range_sensitivity(sweep_inputs(model))["share"], 100 * ranges / ranges.sum(), atol=1e-4)


def test_sweeps_keep_one_binder_in_the_mix(sma_model):
    for curve in sweep_inputs(sma_model):
        assert len(curve.rows) > 2 and ((curve.rows[:, 1:3] > 0).sum(axis=1) == 1).all()
        assert (curve.lower < curve.predicted).all() and (curve.predicted < curve.upper).all()


def test_curves_start_from_a_tested_mix_where_the_mean_is_none():
    rng = np.random.default_rng(2)
    frame = pd.DataFrame(rng.normal(np.repeat([[10], [20]], 30, axis=0), 0.5, (60, 3)), columns=["a", "b", "c"])
    model = pavelab.fit(frame.assign(y=frame.a + rng.normal(0, 3, 60)), "y", model="linear")
    assert all(curve.inside.any() for curve in sweep_inputs(model))


def test_the_listed_network_weights_give_the_prediction():
    model = pavelab.fit(SMA, "MS", model="ann")
    signals = {"bias": 1.0} | model.data.frame().iloc[0].to_dict()
    for unit, incoming in workings(model).network.groupby("to", sort=False):
        total = incoming["weight"] @ incoming["from"].map(signals)
        signals[unit] = total if unit == "output" else np.tanh(total)
    assert signals["output"] == pytest.approx(model.fits[0].predictor.predict(model.data.X[:1])[0])


def test_an_lssvms_support_values_sum_to_zero_and_a_forests_error_falls():
    assert workings(pavelab.fit(SMA, "MS", model="lssvm")).support.sum() == pytest.approx(0, abs=1e-6)
    errors = workings(pavelab.fit(SMA, "MS", model="random-forest:n_estimators=32")).out_of_bag
    assert errors["trees"].iloc[-1] == 32 and errors["rmse"].iloc[-1] < errors["rmse"].iloc[0]


def test_the_chosen_equation_in_the_table_is_the_model():
    inside = workings(pavelab.fit(SMA, "MS", model="mep:rounds=2"))
    assert inside.text.endswith(inside.equations.query("chosen")["equation"].item())


def test_figures_keep_a_users_text(explanation):
    charts = {block.name: block for block in explanation_document(explanation).blocks if isinstance(block, Chart)}
    assert b"Plastic $x$" in render(charts["MS SHAP beeswarm"].draw)


def test_the_command(run_cli, tmp_path, monkeypatch):
    monkeypatch.setattr("pavelab.reports.plotting.render", lambda draw: b"")  # the example in the docs draws them
    pavelab.fit(SMA, "MS", model="lssvm").save(tmp_path / "ms.pavelab")
    answer = run_cli("explain", "ms.pavelab", example_path("new-mixes.csv"), "--rows", 12, "--json").json
    mixes = answer["targets"]["MS (kN)"]["mixes"]
    np.testing.assert_allclose(mixes["base"] + pd.DataFrame(mixes["values"]).sum(axis=1), mixes["predicted"])
    assert 'alt="MS support"' in (tmp_path / "explain.html").read_text() and (tmp_path / "explain.xlsx").exists()
    refused = run_cli("explain", "ms.pavelab", "--set", "Bitumen 60/70=6", "--set", "Bitumen PMB I=6")
    assert refused.exit_code == 2 and "Exactly one of" in refused.stderr


def test_results_that_span_decades_are_explained_in_logs():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.uniform(0, 1, (80, 3)), columns=["A", "B", "Idle"])
    frame["Life"] = 10 ** (2 + 4 * frame["A"] - 1.5 * frame["B"] + rng.normal(0, 0.15, 80))
    model = pavelab.fit(frame, "Life", model="svr")
    explanation = explain(model, rows=2, drop=1)
    assert explanation.effects["Life"].tolist()[:2] == ["raises", "lowers"]
    assert explanation.tables["Dropping for Life"]["R² in logs"][0] == pytest.approx(model.scores["r2"].item())
    assert "Support Life" in explanation.tables
    forest = pavelab.fit(frame, "Life", model="random-forest:n_estimators=32")
    by_folds = np.log(forest.fits[0].leaderboard[forest.fits[0].learner]["error factor"])
    assert workings(forest).out_of_bag["rmse"].iloc[-1] == pytest.approx(by_folds, rel=0.3)


def test_an_input_that_spans_decades_is_swept_and_drawn_in_logs():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"Rate": 10 ** rng.uniform(-3, 5, 80), "B": rng.uniform(0, 1, 80)})
    frame["Loss"] = 20 - np.log10(frame["Rate"] / 10) ** 2 + 5 * frame["B"]
    explained = explain(pavelab.fit(frame, "Loss", model="extra-trees:n_estimators=20"), rows=30).targets["Loss"]
    assert 1 < explained.base[0] < 100 and 1 < float(explained.effects["Rate"].removeprefix("peaks near ")) < 100
    shap = explained.shap
    for figure in (
        curves_figure(explained.curves, shap.labels, "Loss"),
        dependence_figure(shap, "Loss"),
        surfaces_figure(explained.surfaces, shap.labels, "Loss"),
    ):
        assert figure.axes[0].get_xscale() == "log" and figure.axes[0].get_yscale() == "linear"


@pytest.mark.parametrize(
    ("ages", "usual"), [([7, 28, 90] * 4, 28), ([7, 7, 7, 28, 90], 7), ([1, 1, *range(2, 41)], 20)]
)
def test_the_typical_test_condition_is_the_commonest_or_else_the_middle_one(ages, usual):
    inputs, rows = [Variable(name="Age", label="Age", unit="day", quantity_key="age")], np.array([ages], float).T
    assert typical_mix(inputs, rows, find_relations(inputs, rows)) == [usual]


def test_the_two_input_note_names_the_inputs_that_move_too():
    rng = np.random.default_rng(0)
    shares = 100 * rng.dirichlet([6, 6, 6], 30)
    mixes = pd.DataFrame(shares, columns=["Sand (%)", "Gravel (%)", "Filler (%)"])
    model = pavelab.fit(mixes.assign(y=shares @ [1, 2, 4] + rng.normal(0, 1, 30)), "y", model="ridge")
    first = pavelab.explain(model, rows=5).targets["y"].surfaces[0]
    (third,) = set(mixes) - {variable.name for variable in first.inputs}
    assert f"keep the mix possible ({third})" in surfaces_note([first])
