"""Figures printed in the SMA paper."""

import numpy as np
import pytest

from pavelab.numbers import round_half_up
from pavelab.studies.equations import sma_coefficients, sma_linear
from pavelab.studies.reproduce import reproduce
from pavelab.validation.parallel import Workers

TABLE_4 = [
    [71.17, 76.1, 73.82, 2.05, 74.2],
    [0, 7.0, 4.17, 3.00, 6.00],
    [0, 7.5, 2.17, 3.12, 0],
    [0, 0.5, 0.25, 0.18, 0.25],
    [6.4, 11.32, 7.99, 1.02, 7.85],
    [2.55, 4.65, 3.21, 0.44, 3.20],
    [1.38, 3.45, 2.54, 0.44, 2.65],
]
TABLE_7 = {
    "MS": [-0.13, -0.32, -0.13, 1.22, 18.80, 0.82],
    "MF": [0.01, 0.45, 0.47, -0.97, -0.28, 0.76],
    "MQ": [-0.05, -0.41, -0.38, 0.97, 8.38, 0.73],
}


@pytest.fixture(scope="module")
def study():
    return reproduce("sma", runs=10, workers=Workers(1))


def printed(frame):
    return frame.iloc[:, 1:].map(round_half_up, decimals=2).to_numpy().tolist()


def test_tables_4_and_7_match_to_the_printed_digits(study):
    assert printed(study.tables["table_4"]) == TABLE_4
    assert printed(study.tables["table_7"]) == list(TABLE_7.values())


@pytest.mark.parametrize("target", TABLE_7)
def test_equation_5(target):
    assert np.round(sma_coefficients(target), 2).tolist() == TABLE_7[target][:5]


def test_equation_5_is_unbiased_where_the_printed_digits_are_not():
    means = (73.8233, 4.1733, 2.1667, 0.25)
    assert sma_linear("MS", *means) == pytest.approx(7.99, abs=0.01)
    assert np.dot(TABLE_7["MS"][:5], [*means, 1]) == pytest.approx(7.89, abs=0.01)


def test_figure_10_plots_equation_5_with_its_printed_r(study):
    chart = next(block for block in study.blocks if getattr(block, "name", "") == "MS Eq. 5")
    fitted, held_out = (np.asarray(axes.collections[0].get_offsets()) for axes in chart.draw().axes)
    assert len(fitted) == len(held_out) == 60
    assert np.corrcoef(held_out.T)[0, 1] < np.corrcoef(fitted.T)[0, 1] == pytest.approx(0.82, abs=0.005)


def test_the_papers_protocol_reaches_its_errors_and_a_new_series_is_harder(study):
    results = study.frame().set_index(["target", "figure", "model"]).sort_index()
    errors = results.loc["MS", "RMSE (kN)"]
    assert len(errors) == 3
    assert (errors["paper_protocol"] <= 1.1 * errors["paper"]).all()
    assert (errors["sound"] > errors["paper_protocol"]).all()
    assert 0.3 < results.loc[("MS", "RMSE (kN), 10 folds", "SVM"), "paper_protocol"] < errors["sound"]["SVM"]
    assert results.loc[("MF", "Runs kept (%)", ""), "paper_protocol"] == 90
    assert "binder series held out in 12 folds" in study.sound
