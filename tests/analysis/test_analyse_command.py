import numpy as np
import pandas as pd
import pytest

import pavelab
from pavelab.reports.analysis import analyse


@pytest.fixture(scope="module")
def mixes():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"Pb (%)": rng.uniform(4, 6, 40).round(1), "Dose (%)": rng.uniform(0.2, 1, 40).round(2)})
    frame["Ps (%)"], frame["Plastic type"] = 100 - frame["Pb (%)"], rng.choice(["PE", "PET"], 40)
    frame["Size (mm)"] = np.where(np.arange(40) == 3, np.nan, rng.uniform(1, 5, 40))
    return frame.assign(**{"MS (kN)": np.where(np.arange(40) == 8, 40, 5 + frame["Pb (%)"])})


def test_the_command_names_identities_and_the_cells_of_outliers(run_cli, tmp_path, mixes, monkeypatch):
    monkeypatch.setattr("pavelab.reports.plotting.render", lambda draw: b"")  # the example in the docs draws them
    mixes.to_csv(tmp_path / "mixes.csv", index=False)
    answer = run_cli("analyse", "mixes.csv", "-t", "ms", "-o", "out", "--json").json
    assert answer["relations"] == ["Ps = 100 − Pb"] and answer["pearson"]["Pb (%)"]["Ps (%)"] == pytest.approx(-1)
    assert [(found["cell"], found["column"]) for found in answer["outliers"]] == [("F10", "MS (kN)")]
    assert len(answer["forward_selection"]["MS (kN)"]["steps"]) == 5
    scaled = pd.read_excel(tmp_path / "out" / "analysis.xlsx", "Scaled", engine="openpyxl")["Size (mm)"]
    assert (scaled.min(), scaled.max(), scaled.count()) == (0, 1, 40)


def test_the_plastic_papers_features_need_no_target(mixes):
    result = analyse(pavelab.read(mixes), by_binder={"dose": "pb"}, by_type={"dose": "plastic type"})
    by_binder = mixes["Dose (%)"] * mixes["Ps (%)"] / mixes["Pb (%)"]
    crossed = result.prepared["Dose by binder weight (%) × PE"]
    np.testing.assert_allclose(crossed, by_binder.where(mixes["Plastic type"] == "PE", 0))
    assert list(result.results) == ["MS"] and "Plastic type" not in result.prepared
