"""`validate --paper`, on a table with replicates, a category, blanks and awkward names."""

import io
import os
import re
import shutil
import subprocess
from itertools import combinations

import docx
import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text
from sklearn.linear_model import Ridge

import pavelab
from pavelab import PavelabError
from pavelab.models.registry import LEARNERS, make_learner
from pavelab.reports.figures.paper import parity_figure, taylor_figure
from pavelab.reports.paper.content import settings_of
from pavelab.reports.paper.folder import _content, _explanation, _repeating, paper_files
from pavelab.reports.paper.methods import methods
from pavelab.reports.paper.references import REFERENCES, cited_for
from pavelab.reports.paper.tables import predictions
from pavelab.reports.plotting import journal_style

ODD = "Fibre_1 $x$ & 50% {ş} \\bad"
MIX = "Mix 配合比"  # a script that the fonts lack is slow to embed, so only the text and one figure have it
TARGET = "Strength (MPa)"


@pytest.fixture(scope="module")
def frame():
    rng = np.random.default_rng(0)
    mixes = pd.DataFrame(
        {ODD: rng.uniform(0, 2, 20), "Pb (%)": rng.uniform(4, 7, 20), "Kind": ["A#1", "B^2 纤维"] * 10}
    )
    mixes[TARGET] = 30 + 4 * mixes[ODD] - 2 * mixes["Pb (%)"] + rng.normal(0, 2, 20)
    mixes[MIX] = [f"M{number}" for number in range(20)]
    mixes.loc[3, "Pb (%)"] = np.nan
    rows = mixes.loc[mixes.index.repeat(3)].reset_index(drop=True)
    return rows.assign(**{TARGET: rows[TARGET] + rng.normal(0, 0.2, 60)})


@pytest.fixture(scope="module")
def comparison(frame):
    models = ["ridge:alpha=[0.01,10]", "extra-trees:n_estimators=5"]
    style = {"column_width": 84, "font_size": 7}
    return pavelab.validate(frame, TARGET, group=MIX, model=models, runs=5, seed=7, paper=True, **style)


@pytest.fixture(scope="module")
def paper(comparison, tmp_path_factory):
    folder = tmp_path_factory.mktemp("out")
    for path, content in paper_files(comparison, folder).items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return folder / "paper"


def test_the_latex_compiles_with_every_citation_and_equation(paper):
    if not shutil.which("pdflatex") and "CI" not in os.environ:
        pytest.skip("LaTeX is not installed")
    latex = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "-draftmode"]
    for command in ([*latex, "paper"], ["bibtex", "paper"], [*latex, "paper"], [*latex, "equations/strength-ridge"]):
        done = subprocess.run(command, cwd=paper, capture_output=True, text=True, errors="replace", timeout=300)
        assert done.returncode == 0, done.stdout[-2000:]
    cited = set(",".join(re.findall(r"\\cite\{(.*?)\}", (paper / "methods.tex").read_text("utf-8"))).split(","))
    assert cited == set(re.findall(r"\\bibitem\{(.*?)\}", (paper / "paper.bbl").read_text()))
    assert {"geurts2006", "hoerl1970"} <= cited and "chen2016" not in cited


def test_the_scores_in_words_tables_follow_from_the_predictions(paper):
    written = pd.read_csv(paper / "predictions-strength.csv")
    tables = [[[cell.text for cell in row.cells] for row in t.rows] for t in docx.Document(paper / "paper.docx").tables]
    header, *rows = next(table for table in tables if "Part" in table[0])
    scores = pd.DataFrame(rows, columns=header).set_index(["Model", "Part"])["RMSE"].astype(float)
    tested = written[written["Part"] == "test"]
    for model in ("Ridge", "Extra trees"):
        by_run = ((tested[model] - tested[f"Measured {TARGET}"]) ** 2).groupby(tested["Run"]).mean() ** 0.5
        assert len(by_run) == 5 and scores[model, "test"] == pytest.approx(by_run.mean(), abs=0.005)
        assert scores[model, "training"] < scores[model, "test"]
    assert written[written["Run"] == 1].groupby("Mix")["Part"].nunique().max() == 1


def test_the_split_by_row_is_that_of_no_groups_and_flatters_a_forest(comparison, frame):
    splits, forest = comparison.to_dict()["splits"][TARGET], "extra-trees:n_estimators=5"
    rows = frame.drop(columns=MIX)
    by_row = pavelab.validate(rows, TARGET, model=forest, runs=5, seed=7, group="none").summary()["rmse_mean"].item()
    assert (
        splits["row"][forest]["rmse_mean"] == pytest.approx(by_row) and by_row < splits["mix"][forest]["rmse_mean"] / 2
    )


def test_the_methods_say_what_was_run(paper):
    text = " ".join(paragraph.text for paragraph in docx.Document(paper / "paper.docx").paragraphs)
    for words in ("60 rows of 20 mixes", ODD, MIX, "Ridge was tuned", "5 random splits", "seed was 7", np.__version__):
        assert words in text
    assert "alpha = 0.01 (of 0.01, 10)" in (paper / "tables/strength-settings.tex").read_text("utf-8")


def test_figures_have_the_journals_widths_and_font_size(paper):
    for name, millimetres in (
        ("taylor", 84),
        ("measured-predicted", 178),
        ("two-inputs", 84),
        ("shap-dependence", 178),
    ):
        svg = (paper / f"figures/strength-{name}.svg").read_text("utf-8")
        assert float(re.search(r'width="([\d.]+)pt"', svg)[1]) == pytest.approx(millimetres / 25.4 * 72)
        assert max(map(float, re.findall(r"([\d.]+)px", svg))) == 7


def test_distance_in_the_taylor_diagram_is_the_centred_error():
    measured, noise = np.random.default_rng(0).normal(size=(2, 50))
    for predicted in (3 + 0.7 * measured + 0.4 * noise, noise - measured):
        figure = taylor_figure("y", {"model": (measured, predicted)}, 3.5)
        figure.savefig(io.BytesIO(), format="svg")
        points = {line.get_label(): line.get_xydata()[0] for line in figure.axes[0].lines}
        reference, model = (radius * np.exp(1j * angle) for angle, radius in (points["Measured"], points["model"]))
        assert abs(model - reference) == pytest.approx(np.std(predicted - measured))


@pytest.mark.parametrize(
    ("options", "message"),
    [({"paper": True, "font": "DejaVu Snas"}, "could be: DejaVu Sans"), ({"font_size": 9}, "Add it")],
)
def test_a_style_that_cannot_be_had_is_refused_before_any_fit(frame, options, message):
    with pytest.raises(PavelabError, match=message):
        pavelab.validate(frame, TARGET, **options)


def test_every_learner_but_least_squares_has_a_reference():
    cited = {name: cited_for(name, make_learner(name).get_params()) for name in LEARNERS}
    assert [name for name, keys in cited.items() if not keys] == ["mean", "linear"]
    assert {key for keys in cited.values() for key in keys} <= REFERENCES.keys()


@pytest.mark.parametrize(
    ("model", "used", "unused"),
    [("ann:epochs=2", "training", "momentum"), ("anfis:epochs=1", "learning_rate", "population")],
)
def test_the_settings_leave_out_what_had_no_effect(frame, model, used, unused):
    settings = settings_of(pavelab.validate(frame, TARGET, model=model, runs=1), 0, model)
    assert used in settings and unused not in settings


def test_one_split_has_one_r2_in_every_table(frame):
    tables = pavelab.validate(frame, TARGET, group=MIX, model="mean", scheme="holdout", paper=True).tables
    assert tables["Splits for Strength"]["R² by mix"].item() == tables["Models for Strength"]["R²"].item() < 0


@pytest.fixture(scope="module")
def soil():
    """Numbered specimens, a result that spans decades, a second in another unit, and the user's own estimator."""
    rng = np.random.default_rng(0)
    mixes = pd.DataFrame(
        {"Mix ID": [f"M_{n}" for n in range(12)], "Kind": ["Quarry fines 2", "Crushed brick", "River sand"] * 4}
    )
    mixes["Cement (%)"], mixes["Fine Aggr."] = rng.uniform(1, 9, (2, 12))
    rows = mixes.loc[mixes.index.repeat(3)].reset_index(drop=True).assign(**{"Specimen #": [1, 2, 3] * 12})
    rows.loc[:2, "Fine Aggr."] = np.nan
    rows["Permeability (m/s)"] = 10 ** (-5 - 0.5 * rows["Cement (%)"] + rng.normal(0, 0.01, 36))
    rows["UCS (kPa)"] = 300 + 90 * rows["Cement (%)"] + rng.normal(0, 9, 36)
    targets, model = ["Permeability (m/s)", "UCS (kPa)"], Ridge(alpha=0.001)
    comparison = pavelab.validate(rows, targets, model=model, runs=2, tolerance=0.2, paper=True)
    explanations = [_explanation(comparison, target) for target in (0, 1)]
    return rows, comparison, explanations, _content(comparison, explanations)


def test_the_methods_say_nothing_that_was_not_so(soil):
    text = "".join(part for prose in soil[3].methods for part in prose if isinstance(part, str))
    for words in (
        "one run of replicates in Specimen #",
        "Blanks in Fine Aggr. were",
        "Ridge(alpha=0.001)",
        "on 10 folds",
    ):
        assert words in text
    assert not any(words in text for words in ("same Specimen", "ingredient", ".."))


def test_shap_is_on_the_scale_that_was_scored(soil):
    rows, _, explanations, content = soil
    values = explanations[0].targets["Permeability (m/s)"].shap.values["Cement (%)"]
    assert np.polyfit(rows["Cement (%)"], values, 1)[0] == pytest.approx(-0.5, abs=0.01)
    assert "log10" in content.figures["permeability-shap-summary"].caption


def test_tables_keep_the_users_names_and_units(soil):
    rows, comparison, _, content = soil
    assert set(predictions(comparison, 0)["Mix"]) == set(rows["Mix ID"])
    first, second = ("".join(content.tables[f"{stem}-error-bands"].frame) for stem in ("permeability", "ucs"))
    assert "±0.2 log10" in first and "±0.2" not in second


def test_a_run_with_an_estimator_is_repeated_in_python(soil):
    rows, comparison, *_ = soil
    call = _repeating(comparison).replace(", paper=True", "")
    again = eval(call, {"pavelab": pavelab, "Ridge": Ridge, "data": rows})
    assert not comparison.arguments and again.summary()["rmse_mean"].item() == comparison.summary()["rmse_mean"].item()


def test_large_text_runs_over_nothing(soil):
    pair = tuple(np.random.default_rng(0).normal(np.arange(30), 2, (2, 30)))
    name, models = "log10 Permeability of the specimen (m/s)", ["Linear", "M5 rules", "MEP", "SVR"]
    with mpl.rc_context(journal_style("DejaVu Serif", 10)):
        taylor = taylor_figure(name, dict.fromkeys(models, pair), 3.3)
        parity = parity_figure(name, {model: {"training": pair, "test": pair} for model in models}, True, 7)
        dependence = soil[3].figures["ucs-shap-dependence"].draw(7)
        for figure in (taylor, parity, dependence):
            figure.draw_without_rendering()
    (title,) = (text for text in taylor.axes[0].texts if text.get_text() == "Correlation")
    middle = Text.get_window_extent(title).get_points().mean(axis=0)
    for tick in taylor.axes[0].get_xticklabels():
        assert not tick.get_window_extent().padded(5 * taylor.dpi / 72).contains(*middle)
    assert not any(axes.texts[0].get_window_extent().overlaps(axes.bbox) for axes in parity.axes)
    assert all(parity.bbox.contains(*corner) for text in parity.texts for corner in text.get_window_extent().corners())
    for axes in dependence.axes:
        level = [text.get_window_extent() for text in axes.get_xticklabels() if not text.get_rotation()]
        assert not any(first.overlaps(second) for first, second in combinations(level, 2))


@pytest.mark.parametrize(
    ("spec", "said", "plain"),
    [
        ("ann", "mean of 3 networks of 10", "ann:hidden=10"),
        ("mep:rounds=1", "Gaussian processes of the training part", "mep:rounds=1,guide_rows=0"),
        ("mep:rounds=1", "weighted sum of evolved terms, which", "mep:linear_scaling=False"),
    ],
)
def test_the_methods_say_how_a_learner_departs_from_its_source(frame, spec, said, plain):
    for model in (spec, plain):
        comparison = pavelab.validate(frame, TARGET, group=MIX, model=model, runs=1, paper=True)
        assert (said in str(methods(comparison, []))) == (model == spec)


def test_the_methods_say_whose_xgboost_was_run(frame, paper):
    boosted = pavelab.validate(frame, TARGET, group=MIX, model="xgboost:n_estimators=5", runs=1, paper=True)
    assert "own implementation" in str(methods(boosted, []))
    assert "own implementation" not in (paper / "methods.tex").read_text("utf-8")
