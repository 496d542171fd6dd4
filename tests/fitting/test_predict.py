import numpy as np
import pandas as pd
import pytest

import pavelab
from pavelab.examples import example_path
from pavelab.reports.verdicts import verdicts

MIX = {"Coarse Aggregate (%)": 74.2, "Bitumen 60/70 (%)": 6.2, "Bitumen PMB I (%)": 0, "Cellulose Fibers (%)": 0.25}


@pytest.fixture(scope="module")
def loads():
    """Simulated: a result that falls towards zero with the load, and a modifier that may be 'None'."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"Xq (kN)": rng.uniform(1, 9, 40), "Modifier": ["None", "PET"] * 20})
    frame["ITS (MPa)"] = 10 - frame["Xq (kN)"] + 3 * (frame.Modifier == "PET") + rng.normal(0, 0.2, 40)
    return pavelab.fit(frame, "ITS", model="linear")


def test_columns_and_index(sma_model):
    answer = sma_model.predict(pd.DataFrame([MIX], index=["trial"]))
    parts = [f"{target} {part}" for target in ("MS (kN)", "MF (mm)") for part in ("predicted", "lower", "upper")]
    assert list(answer.columns) == [*parts, "outside data"]
    mix = answer.loc["trial"]
    assert 7 < mix["MS (kN) lower"] < mix["MS (kN) predicted"] < mix["MS (kN) upper"] < 9
    assert mix["outside data"] == ""


def test_columns_match_in_any_order_case_and_without_units(sma_model):
    plain = {name.replace(" (%)", "").upper(): value for name, value in reversed(MIX.items())}
    pd.testing.assert_frame_equal(sma_model.predict(pd.DataFrame([plain])), sma_model.predict(MIX))


def test_a_missing_column_is_named(sma_model):
    with pytest.raises(pavelab.PavelabError, match="Cellulose Fibers"):
        sma_model.predict(pd.DataFrame([MIX]).iloc[:, :3])


def test_a_different_unit_is_converted(loads):
    in_kn = loads.predict({"Xq (kN)": 4.903325, "Modifier": "PET"})
    for new in ({"Xq (kgf)": 500, "Modifier": "pet "}, pd.DataFrame({"Xq (kgf)": [500], "Modifier": ["PET"]})):
        pd.testing.assert_frame_equal(loads.predict(new), in_kn)
    with pytest.raises(pavelab.PavelabError, match="mm"):
        loads.predict({"Xq (mm)": 5, "Modifier": "PET"})


@pytest.mark.parametrize(
    ("change", "remark"),
    [
        ({"Cellulose Fibers (%)": 0.8}, "Cellulose Fibers (%) is 0.8 (tested 0 to 0.5)"),
        ({"Coarse Aggregate (%)": np.nan}, "Coarse Aggregate (%) is blank"),
        ({"Bitumen PMB I (%)": 6}, "a combination unlike any tested"),
        ({"Bitumen 60/70 (%)": 3}, "a combination unlike any tested"),
        (
            {"Bitumen 60/70 (%)": 0, "Bitumen PMB I (%)": 6.5, "Coarse Aggregate (%)": 76.1},
            "a combination unlike any tested",
        ),
        ({"Coarse Aggregate (%)": 75, "Cellulose Fibers (%)": 0.1}, ""),
    ],
)
def test_outside_data(sma_model, change, remark):
    assert sma_model.predict(pd.DataFrame([MIX | change]))["outside data"][0] == remark


def test_tested_mixes_are_inside(sma_model):
    assert set(sma_model.predict(example_path("sma.csv"))["outside data"]) == {""}


def test_an_unseen_category_is_named(loads):
    assert loads.predict({"Xq": 5, "Modifier": "None"})["outside data"][0] == ""
    assert loads.predict({"Xq": 5, "Modifier": "rubber"})["outside data"][0] == "Modifier is rubber (never tested)"


@pytest.mark.parametrize(("stops_at", "goes_below"), [(0, False), (-0.3, True)])
def test_a_swell_that_mostly_stops_at_zero_is_not_predicted_below_it(stops_at, goes_below):
    lime = np.linspace(0, 8, 30)
    sheet = pd.DataFrame({"Lime (%)": lime, "Swell (%)": np.maximum(3 - lime, stops_at)})
    predicted = pavelab.fit(sheet, "Swell (%)", model="linear").predict(pd.DataFrame({"Lime (%)": [7.9]}))
    assert (predicted.iloc[0, :3].min() < 0) == goes_below


def test_a_strength_is_never_negative(loads):
    answer = loads.predict({"Xq": 30, "Modifier": "None"})
    assert answer["ITS (MPa) predicted"][0] == answer["ITS (MPa) lower"][0] == 0 <= answer["ITS (MPa) upper"][0]


def test_too_few_mixes_give_the_highest_level_that_they_allow():
    model = pavelab.fit(pd.read_csv(example_path("sma.csv")).iloc[::8], "MS", model="ridge")
    answer = model.predict(MIX)
    assert answer["MS (kN) interval level"].item() == 0.88
    assert answer["MS (kN) upper"].item() == model.predict(MIX, level=0.88)["MS (kN) upper"].item()
    assert "too few mixes" in verdicts(model)[0].detail
    assert "MS (kN) interval level" not in model.predict(MIX, level=0.8)


def test_change_from_a_control_comes_back_in_the_unit():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"Plastic (%)": rng.uniform(0, 10, 30), "MS control (kN)": rng.uniform(8, 14, 30)})
    frame["MS (kN)"] = frame["MS control (kN)"] * (1 + 0.02 * frame["Plastic (%)"])
    model = pavelab.fit(frame, "MS", control="MS control", model="linear")
    answer = model.predict({"Plastic": 5, "MS control": 10})
    assert answer["MS (kN) change from control predicted"][0] == pytest.approx(0.1)
    assert answer["MS (kN) predicted"][0] == pytest.approx(11)
    assert "MS (kN) predicted" not in model.predict({"Plastic": 5})
