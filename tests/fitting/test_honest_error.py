"""The reported error is the one that a new mix meets. The data here, but for the SMA table, are simulated."""

import numpy as np
import pandas as pd
import pytest

import pavelab
from pavelab.models.base import FormRegressor
from pavelab.reports.verdicts import verdicts


def noise(mixes, replicates, seed):
    """Replicates agree closely, but nothing in the inputs tells one mix's result from another's."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.uniform(size=(mixes, 4)), columns=["x1", "x2", "x3", "x4"]).assign(
        y=rng.normal(10, 1, mixes)
    )
    frame = frame.loc[frame.index.repeat(replicates)].reset_index(drop=True)
    return frame.assign(y=frame.y + rng.normal(0, 0.05, len(frame)))


def test_stability_of_the_sma_table_beats_the_paper(sma_model):
    assert sma_model.scores.loc["MS (kN)", "rmse"] < 0.40
    assert {"mean", "linear", "quadratic", "auto"} == set(sma_model.fits[0].leaderboard)


@pytest.mark.parametrize("model", ["auto", ["tree", "lssvm", "svr", "ridge", "lasso"]], ids=["auto", "best of five"])
def test_noise_gets_no_good_score(model):
    fitted = pavelab.fit(noise(45, 3, seed=1), "y", model=model)
    assert fitted.scores.loc["y", "r2"] < 0.1
    assert verdicts(fitted)[0].text.startswith("No model beats the mean")


def test_no_fit_sees_part_of_a_mix(monkeypatch):
    seen, fit = [], FormRegressor.fit

    def watched(self, X, y, groups=None):
        seen.append(np.unique(groups, return_counts=True)[1])
        return fit(self, X, y, groups)

    monkeypatch.setattr(FormRegressor, "fit", watched)
    pavelab.fit(noise(12, 3, seed=0), "y")
    assert len(seen) > 40
    assert all((sizes == 3).all() for sizes in seen)


def test_a_held_out_prediction_ignores_its_own_result():
    frame = noise(30, 1, seed=0)
    frame.loc[::4, "x1"] = np.nan
    before = pavelab.fit(frame, "y", model="ridge").fits[0].new_mix.predicted
    frame.loc[7, "y"] += 5
    after = pavelab.fit(frame, "y", model="ridge").fits[0].new_mix.predicted
    assert before[7] == after[7]
    assert not np.allclose(before, after)


def test_a_new_source_gets_its_own_error_and_a_wider_interval():
    rng = np.random.default_rng(0)
    lab = np.repeat(np.arange(10), 8)
    frame = pd.DataFrame({"Lab": [f"L{n}" for n in lab], "x1": rng.uniform(size=80), "x2": rng.uniform(size=10)[lab]})
    frame["y"] = 20 + frame.x1 + rng.normal(0, 2, 10)[lab] + rng.normal(0, 0.1, 80)
    model = pavelab.fit(frame, "y", model="tree:max_depth=6")
    scores = model.scores.loc["y"]
    assert scores["new source rmse"] > 2 * scores["rmse"]
    assert "new source" in verdicts(model)[0].text

    def width(new):
        answer = model.predict(new)
        return (answer["y upper"] - answer["y lower"]).iloc[0]

    mix = frame.head(1)
    assert width(mix.assign(Lab="elsewhere")) == width(mix.drop(columns="Lab")) > 2 * width(mix)


def test_the_seed_alone_decides_the_result():
    frame = noise(20, 1, seed=0)
    first, again, other = (pavelab.fit(frame, "y", model="svr", seed=seed) for seed in (1, 1, 2))
    assert first.to_bytes() == again.to_bytes()
    assert first.scores.loc["y", "rmse"] != other.scores.loc["y", "rmse"]
