import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.spatial.distance import cosine
from sklearn.datasets import load_iris
from sklearn.preprocessing import MinMaxScaler

from pavelab import PavelabError, analysis
from pavelab.examples import example_path


@pytest.fixture(scope="module")
def sma():
    return pd.read_csv(example_path("sma.csv")).drop(columns="Samples")


def test_correlations_match_scipy_and_skip_text_and_constants(sma):
    frame = sma.assign(text="a", constant=1.0)
    for method, peer in (("pearson", stats.pearsonr), ("spearman", stats.spearmanr)):
        matrix = analysis.correlations(frame, method)
        assert list(matrix) == list(sma)
        assert matrix.loc["MS (kN)", "MF (mm)"] == pytest.approx(peer(sma["MS (kN)"], sma["MF (mm)"])[0])


def test_variance_inflation_is_the_diagonal_of_the_inverse_correlation(sma):
    inputs = sma.iloc[:, :4]
    assert analysis.variance_inflation(inputs).to_numpy() == pytest.approx(np.diag(np.linalg.inv(inputs.corr())))
    twinned = analysis.variance_inflation(inputs.assign(rest=100 - inputs.iloc[:, 0]))
    assert np.isinf(twinned).tolist() == [True, False, False, False, True]


def test_cosine_amplitude_matches_scipy_over_the_rows_that_have_both(sma):
    inputs = sma.iloc[:, :4].copy()
    inputs.iloc[0, 1] = np.nan
    expected = 1 - cosine(inputs.iloc[1:, 1], sma["MS (kN)"][1:])
    assert analysis.cosine_amplitude(inputs, sma["MS (kN)"]).iloc[1] == pytest.approx(expected)


def test_components_of_iris_are_the_well_known_ones():
    iris = load_iris(as_frame=True).data
    standard, raw = analysis.principal_components(iris), analysis.principal_components(iris, standardise=False)
    assert standard.explained.to_numpy() == pytest.approx([0.7296, 0.2285, 0.0367, 0.0052], abs=1e-4)
    assert raw.explained["PC1"] == pytest.approx(0.9246, abs=1e-4)
    assert standard.select(0.95) == ["petal length (cm)", "sepal width (cm)"]


def test_the_first_component_gives_the_rcc_papers_five_inputs():
    first = {"CA": 0.262, "FA": -0.959, "C": 0.011, "W/B": 0, "SCM": 0.046, "W": 0.072, "B": 0.057, "CA/FA": -0.003}
    components = analysis.Components(pd.DataFrame({"PC1": first}), pd.Series({"PC1": 0.513}))
    assert set(components.select_by_first(5)) == {"CA", "FA", "SCM", "W", "B"}


def test_histograms_count_every_value(sma):
    assert (analysis.histograms(sma).groupby("column")["count"].sum() == 60).all()


def test_outliers_are_listed_by_position_and_a_rare_additive_is_none():
    frame = pd.DataFrame({"MS": [9, 10, 11, 12, 30], "Fibre": [0, 0, 0, 0, 0.3]}, index=list("abcde"))
    assert analysis.iqr_outliers(frame).values.tolist() == [[4, "MS", 30, 7, 15]]


def test_rows_per_input_as_in_the_marshall_paper():
    assert analysis.rows_per_input(239, 8) == (pytest.approx(29.9, abs=0.05), "ample")
    assert [analysis.rows_per_input(rows, 8).verdict for rows in (23, 24, 40)] == ["too few", *["acceptable"] * 2]


def test_imputation_recovers_a_related_column_and_learns_only_from_the_given_rows():
    x = np.linspace(0, 10, 60)
    whole = pd.DataFrame({"x": x, "y": 2 * x, "kind": "a"})
    holed = whole.assign(y=whole.y.mask(whole.index % 7 == 3))
    filled = analysis.impute(holed)
    assert filled.y.to_numpy() == pytest.approx(whole.y, abs=0.7)
    assert holed.y.isna().any() and (filled.kind == "a").all()
    assert analysis.impute(holed[30:], learn_from=holed[:30]).y[38] == pytest.approx(whole.y[29])


def test_scaling_matches_scikit_learn(sma):
    expected = MinMaxScaler().fit(sma[:40]).transform(sma[40:])
    assert analysis.min_max_scale(sma[40:], sma[:40]).to_numpy() == pytest.approx(expected)


def test_content_of_an_unstated_type_stays_unknown():
    crossed = analysis.type_by_content(pd.Series(["PE", None, None]), pd.Series([4, 5, 0], name="Dose"))
    np.testing.assert_array_equal(crossed["Dose × PE"], [4, np.nan, 0])


def test_dosage_by_binder():
    # 1,000 g of mix at 5 % binder: 1 % of 950 g of aggregate is 9.5 g, beside 50 g of binder.
    assert analysis.dosage_by_binder(1, 5) == pytest.approx(100 * 9.5 / 50)
    with pytest.raises(PavelabError, match="above 0"):
        analysis.dosage_by_binder([1, 1], [5, 0])


def test_forward_selection_takes_the_causes_first_and_a_family_whole():
    rng = np.random.default_rng(0)
    inputs = pd.DataFrame(rng.normal(size=(150, 4)), columns=["noise", "strong", "s1", "s2"])
    inputs["kind"] = rng.choice(["PE", "PET"], 150)
    y = 3 * inputs.strong + 1.5 * inputs.s1 + 2 * (inputs.kind == "PE")
    selection = analysis.forward_selection(inputs, y, families={"sieves": ["s1", "s2"]}, folds=3)
    assert selection.steps.added.tolist() == ["strong", "sieves", "kind", "noise"]
    assert selection.columns[:4] == ["strong", "s1", "s2", "kind"]
    assert selection.steps.mse[2] < selection.steps.mse[0] / 2
