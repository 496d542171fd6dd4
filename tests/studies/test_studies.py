"""The four studies whose data are not public, on small tables and with small learners."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from pavelab import PavelabError, read
from pavelab.fitting import validating
from pavelab.fitting.prepare import prepare
from pavelab.models.registry import make_learner
from pavelab.reports.document import Chart, Code, Grid, Verdict
from pavelab.reports.plotting import render
from pavelab.studies import marshall, marshall_searches, modulus, plastic, rcc, simulation, study
from pavelab.studies.plastic_data import dosage_remarks, effect_datasets, features
from pavelab.studies.reproduce import reproduce, study_document, study_summary
from pavelab.validation.parallel import Workers

SMALL_FOREST = "random-forest:n_estimators=4"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.setattr(study, "_EXPLAINED_ROWS", 3)

    def run(name, frame=None, **options):
        if frame is not None:
            frame.to_csv(tmp_path / "mine.csv", index=False)
        return reproduce(name, None if frame is None else tmp_path / "mine.csv", runs=1, workers=Workers(1), **options)

    return run


def figures(result, figure):
    frame = result.frame()
    return frame[frame["figure"] == figure].set_index("model")


@pytest.mark.parametrize("source", [None, "Project"])
def test_explaining_takes_over_the_sound_validation(monkeypatch, source):
    frame = simulation.marshall_table(0)[["Pb (%)", "Gmb", "MS (kg)", *([source] if source else [])]]
    frame.loc[::7, "MS (kg)"] = np.nan
    data = prepare(read(frame.assign(Flow=frame["Gmb"] ** 2)), ["Flow", "MS (kg)"], ["Pb (%)"], source=source)
    setting, fits = study.Setting(workers=Workers(1)), [(data.with_target(1), "svr")]
    sound = setting.soundly(data, {"SVR": "svr"}, folds=4)
    trained, train = [], validating.train
    monkeypatch.setattr(validating, "train", lambda *given: trained.append(given[3]) or train(*given))
    monkeypatch.setattr(study, "explain", lambda model, **_: model)

    afresh = setting.explained(fits)[0].fits[0]
    fits_afresh = trained.count("svr")
    adopted = setting.explained(fits, sound)[0].fits[0]
    unit = "source" if source else "mix"
    assert trained.count("svr") - fits_afresh == fits_afresh - afresh.validations[unit].folds
    assert adopted.validations[unit].folds == 4
    np.testing.assert_array_equal(adopted.validations[unit].predicted, sound.held_out(1, "SVR")[1])
    np.testing.assert_array_equal(adopted.predictor.predict(data.X), afresh.predictor.predict(data.X))


def test_the_papers_settings_name_real_parameters():
    for module in (marshall, modulus, plastic, rcc):
        assert all(make_learner(spec) is not None for spec in module.MODELS.values())


def test_the_simulated_marshall_table_has_the_published_statistics_and_obeys_the_identities():
    frame = simulation.marshall_table(0)
    assert frame.equals(simulation.marshall_table(0)) and not frame.equals(simulation.marshall_table(1))
    published = {"MS (kg)": 1358, "Va (%)": 5.50, "VMA (%)": 14.79, "VFA (%)": 62.81}
    assert frame[list(published)].mean().to_dict() == pytest.approx(published, rel=0.02)
    assert frame["MF (0.25 mm)"].corr(frame["Pb (%)"]) == pytest.approx(0.90, abs=0.05)


def test_modulus_without_a_file_is_called_simulated_wherever_it_shows(run, monkeypatch):
    monkeypatch.setitem(modulus.MODELS, "ANN", "ann:hidden=2,epochs=10")
    monkeypatch.setattr(modulus, "_HIDDEN_UNITS", (2,))
    result = run("modulus")
    document = study_document(result)
    grids, charts = ([block for block in document.blocks if isinstance(block, kind)] for kind in (Grid, Chart))
    assert study_summary(result)["simulated"] and "simulated" in document.title
    assert all(grid.title.startswith("Simulated") for grid in grids)
    assert all(chart.caption.startswith("Simulated") for chart in charts)
    assert b"Simulated data" in render(next(chart for chart in charts if "network weights" in chart.name).draw)
    assert "80 % interval" in charts[-1].caption  # eight blends cannot vouch for 90 %
    assert list(figures(result, "RMSE (MPa)").index) == ["Eq. 2", "ANN", "LSSVM", "LSSVM, polynomial"]
    assert figures(result, "R²")["paper_protocol"][modulus.POLYNOMIAL] > 0.6
    assert "Eq. 2 gives no Mr for 16 of the rows held out" in result.remarks[-1]  # A needs the blend with no masonry
    assert figures(result, "RMSE, kernel trial (MPa)")["paper"].tolist() == [42.473, 42.475]
    assert figures(result, "Training RMSE (MPa)")["paper"].dropna().tolist() == [45.72, 33.43, 41.47]
    parts = result.tables["Simulated: Statistics by part"].set_index("Column").loc[modulus.RCM]
    assert parts["Rows"].tolist() == [96, 32]
    assert np.average(parts["Mean"], weights=parts["Rows"]) == pytest.approx(345 / 8)
    fitted = result.tables["coefficients"].set_index("Coefficient")
    assert fitted["Ours"][["k1", "k2"]].tolist() == pytest.approx([1850, 0.54], rel=0.1)


def test_rcc_takes_any_one_strength_and_converts_the_papers_error_to_its_unit(run, monkeypatch):
    monkeypatch.setitem(rcc.MODELS, rcc.FOREST, SMALL_FOREST)
    frame = simulation.rcc_table(0).iloc[:60, 3:8].drop(columns="Compressive strength (MPa)")
    frame["Tensile strength (kPa)"] = 1000 * frame.pop("Tensile strength (MPa)")
    result = run("rcc", frame)
    errors = figures(result, "RMSE (kPa)")
    assert errors["paper"][rcc.FOREST] == pytest.approx(265, abs=0.5)
    assert errors[["paper_protocol", "sound"]].stack().between(100, 2000).all()
    assert not study_summary(result)["simulated"]
    strength = frame["Tensile strength (kPa)"]
    matrix = result.tables["Pearson correlations"].set_index("Column")
    assert matrix.loc["Age (day)", strength.name] == pytest.approx(frame["Age (day)"].corr(strength))
    assert len(result.tables["Statistics"]) == frame.shape[1]
    rules = next(block for block in result.blocks if isinstance(block, Code) and block.title.startswith("M5P"))
    assert "Age (day)" in rules.text and f"{strength.name} =" in rules.text


def test_the_rcc_log_error_counts_the_training_rows_only_under_the_papers_protocol(monkeypatch):
    monkeypatch.setattr(rcc, "MODELS", {"M5P": "m5p"})
    measured = np.arange(1.0, 9)
    data = SimpleNamespace(Y=measured[:, None], targets=[SimpleNamespace(label="CS")])
    split = {"training": (measured[:4], measured[:4]), "test": (measured[4:], 10 * measured[4:])}
    comparison = SimpleNamespace(
        data=data, first_split=lambda *_: split, held_out=lambda *_: (np.arange(4, 8), split["test"][1])
    )
    frame = rcc._validity_grid(comparison, comparison, 0).frame
    assert frame["Mean log error"].tolist() == pytest.approx([0.5, 1])
    assert frame["k"].tolist() == pytest.approx([0.1, 0.1])


def test_the_rcc_forest_tries_as_many_inputs_at_a_split_as_weka_does():
    for inputs, tried in ((1, 1), (3, 2), (6, 3), (11, 4)):
        spec = rcc._models(SimpleNamespace(inputs=range(inputs)))[rcc.FOREST]
        assert int(make_learner(spec).max_features * inputs) == tried


def test_a_target_that_could_be_either_of_two_columns_is_refused(run):
    frame = pd.DataFrame(
        {"Pb (%)": [4, 5, 6, 7], "Measured stability (kN)": [8, 9, 9, 8], "Corrected stability (kN)": [6, 7, 8, 7]}
    )
    with pytest.raises(PavelabError, match=r"one of 'Measured stability \(kN\)' and 'Corr"):
        run("marshall", frame)


def test_marshall_runs_on_some_of_its_inputs_and_warns_of_the_poles(run, monkeypatch):
    small = "mep:rounds=1,population=20,genes=10,generations=10"
    monkeypatch.setattr(
        marshall, "MODELS", {"ANN": marshall.MODELS["ANN"], marshall.MEP: small, marshall.OUR_MEP: "linear"}
    )
    monkeypatch.setattr(marshall_searches, "NETWORK_SIZES", ((2,), (3, 3)))
    monkeypatch.setattr(marshall_searches, "MEP_CHANGES", ({"generations": 0, "linear_scaling": False},))
    result = run("marshall", simulation.marshall_table(0)[["Pb (%)", "Va (%)", "MF (0.25 mm)"]].iloc[::5])
    assert "lacks the paper's Ps, Gmb, Gmm, Gsb, VFA, VMA" in result.remarks[0]
    assert figures(result, "R")["sound"][marshall.MEP] > 0.8
    for title, least in (("Network sizes for MF", "Validation RMSE"), ("MEP settings for MF", "Objective")):
        searched = result.tables[title]
        assert searched[least].nunique() == 2 and searched[least][searched["Chosen"]].item() == searched[least].min()
    validity = result.tables["Validity for MF"].set_index(["Model", "Protocol"])
    assert len(validity) == 6 and validity["k"].between(0.9, 1.1).all()
    assert validity["Rm"][marshall.MEP, "sound"] != validity["Rm"][marshall.MEP, "paper's"]
    assert "1389, 3028, 1287" in next(block for block in result.blocks if isinstance(block, Verdict)).detail


def test_plastic_drops_outliers_only_under_the_papers_protocol(run, monkeypatch):
    models = {"Linear": "linear", "Ridge": "ridge:alpha=[0.01,100]", plastic.FOREST: SMALL_FOREST}
    monkeypatch.setattr(plastic, "MODELS", models)
    monkeypatch.setattr(plastic, "ENSEMBLES", ())
    monkeypatch.setattr("pavelab.validation.search.SPACES", {})
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"Article": np.arange(40) // 8, "Plastic type": ["PE", "PET"] * 20, "Va control (%)": 4.0})
    frame["Plastic content (%)"] = rng.uniform(1, 10, 40)
    frame["Va (%)"] = 4 + frame["Plastic content (%)"] * np.tile([-0.1, 0.1], 20) + rng.normal(0, 0.02, 40)
    frame.loc[7, "Va (%)"] = 12
    result = run("plastic", frame)
    assert figures(result, "Rows").iloc[0, -3:].tolist() == [177, 39, 40]
    best = figures(result, "R², least AICc").iloc[0]
    assert best.name in ("Linear", "Ridge") and best["sound"] < 0.6 < 0.9 < best["paper_protocol"]
    assert result.tables["ranking"]["AICc"].is_monotonic_increasing
    assert next(
        b for b in result.blocks if getattr(b, "title", "") == "Outliers for Va effect"
    ).frame.to_numpy().tolist() == [["E9", 2.0]]


@pytest.mark.parametrize("header", ["Plastic content (% by weight of aggregate)", "Plastic dosage by agg. weight (%)"])
@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"Pb (%)": [4, 5] * 3}, [24, 38, 72, 76, 120, 114]),
        ({"Pb (%)": [4, 5] * 3, "Plastic type": ["PE", "PET"] * 3}, [24, 38, 72, 76, 120, 114]),
        ({"Pb (%)": 5}, [19, 38, 57, 76, 95, 114]),
        ({"Plastic type": ["PE", "PET"] * 3}, [1, 2, 3, 4, 5, 6]),
    ],
)
def test_a_dosage_by_aggregate_is_converted_or_else_remarked_on(tmp_path, header, columns, expected):
    results = {"MS (kN)": [9, 11, 12, 14, 13, 8], "MS control (kN)": 10}
    pd.DataFrame({header: range(1, 7), **columns, **results}).to_csv(tmp_path / "mine.csv", index=False)
    data = effect_datasets(study.Setting(file=tmp_path / "mine.csv"))["stability"]
    assert data.input_frame()[features(data.inputs)[plastic.PLASTIC]].sum(axis=1).tolist() == pytest.approx(expected)
    assert bool(dosage_remarks([data])) == ("Pb (%)" not in columns)


def test_plastic_ranks_the_bitumens_content_and_penetration_apart():
    inputs = effect_datasets(study.Setting())["flow"].inputs
    values = pd.DataFrame(0.0, range(2), [variable.name for variable in inputs])
    values["Bitumen content (%)"], values["Penetration"] = [3, -3], [-2, 2]
    values["Passing 2.36 mm (%)"], values["Passing 9.5 mm (%)"] = [5, -5], [-4, 4]
    target = SimpleNamespace(shap=SimpleNamespace(values=values, inputs=inputs))
    table = plastic._shap_table(SimpleNamespace(targets={"MF": target}))
    assert table.iloc[:3, :2].to_numpy().tolist() == [
        ["Bitumen content", 3],
        ["Bitumen penetration", 2],
        ["Gradation", 1],
    ]
    assert set(plastic._PAPER_SHARES) < set(table["Input"])


def test_each_property_weighs_the_same_in_the_overall_shares():
    rows = [("Gradation", 3, "MS"), ("Size", 1, "MS"), ("Gradation", 0.01, "MF")]
    shares = plastic._shares_grid(pd.DataFrame(rows, columns=["Input", "Mean |SHAP|", "Target"])).frame.set_index(
        "Input"
    )
    assert shares["Ours"][shares["Ours"] > 0].to_dict() == {"Gradation": 87.5, "Size": 12.5}
    assert shares["Paper"].dropna().tolist() == [35, 35, 9, 8, 4, 3]


def test_the_plastic_workbook_gives_five_effects_of_one_sign(real_data):
    datasets = effect_datasets(study.Setting(file=real_data / "plastic-asphalt-vargas.xlsx"))
    assert [len(data.X) for data in datasets.values()] == [185, 263, 201, 103, 106]
    assert datasets["stability"].Y[0, 0] == pytest.approx(15.0822 / 12.954 - 1)  # its own column has the other sign
    assert {"Mixing Process", "Bitumen replacement?"} <= {variable.name for variable in datasets["flow"].inputs}
    assert "Aggregates replacement ?" in datasets["stability"].input_frame()
    assert {data.source.name for data in datasets.values()} == {"Article ID"}


@pytest.mark.parametrize(
    ("name", "message"),
    [("sma", "none of the columns 'Marshall stability'"), ("rcc", "Compressive strength"), ("plastic", "control")],
)
def test_a_file_without_the_papers_targets_is_refused(run, name, message):
    with pytest.raises(PavelabError, match=message):
        run(name, pd.DataFrame({"Pb (%)": [4, 5, 6, 7], "Cost": [1, 3, 2, 5]}))
