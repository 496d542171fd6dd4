import numpy as np
import pandas as pd
import pytest
from pydantic import ValidationError

from pavelab.errors import PavelabError
from pavelab.forms.rules import Condition, Effect, Rule, Rules
from pavelab.models import CHAIDRegressor, M5PRegressor, M5RulesRegressor
from pavelab.models.model_tree import model_tree

BOTH = pytest.mark.parametrize("learner", [M5PRegressor, M5RulesRegressor])
BINDERS = ["60/70", "None", "PMB 'A'", "rubber"]


def mixes(rows, seed):
    """Simulated: two numbers and a binder type, a tenth of each missing."""
    rng = np.random.default_rng(seed)
    X = np.column_stack([rng.uniform(4, 7, rows), rng.uniform(2200, 2500, rows), rng.integers(4, size=rows)])
    y = 3 * abs(X[:, 0] - 5.5) + X[:, 1] / 100 + np.array([0, 4, 1, 4])[X[:, 2].astype(int)] + rng.normal(0, 0.2, rows)
    X[rng.random(X.shape) < 0.1] = np.nan
    return X, y


def by_the_text(text, row):
    """Run printed rules as Python on one row of `mixes`."""
    values = {"pb": row[0], "density": row[1], "binder": None if np.isnan(row[2]) else BINDERS[int(row[2])]}
    names = {"missing": pd.isna}
    _, _, fills = text.partition("# A missing input counts as: ")
    names |= values | {name: fill for name, fill in eval(f"dict({fills})").items() if pd.isna(values[name])}
    exec(text, names)
    return names["y"]


@pytest.mark.parametrize("learner", [M5PRegressor, M5RulesRegressor, CHAIDRegressor])
def test_printed_rules_reproduce_predict_also_on_their_thresholds(learner):
    form = learner(categorical_features=[2]).fit(*mixes(300, 0)).form_
    new = mixes(150, 1)[0]
    cuts = [(test.column, test.up_to) for rule in form.rules for test in rule.conditions if test.up_to is not None]
    for row, (column, cut) in zip(new, cuts, strict=False):
        row[column] = cut
    text = form.describe(["pb", "density", "binder"], "y", {2: BINDERS})
    assert cuts and "binder" in text
    assert [by_the_text(text, row) for row in new] == pytest.approx(form.predict(new), rel=1e-14)


@BOTH
def test_recovers_a_piecewise_linear_function(learner):
    def truth(X):
        return np.where(X[:, 0] <= 300, 5 + 0.01 * X[:, 0] + 2 * X[:, 1], 60 - 0.02 * X[:, 0] - 3 * X[:, 1])

    rng = np.random.default_rng(0)
    X = np.column_stack([rng.choice(np.arange(100, 520, 20), 600), rng.uniform(0, 5, 600), rng.normal(size=600)])
    model = learner(smoothing=0).fit(X[:400], truth(X[:400]))
    assert len(model.form_.rules) == 2
    assert model.form_.inputs == [0, 1]
    assert model.predict(X[400:]) == pytest.approx(truth(X[400:]))


def test_the_root_splits_where_the_standard_deviation_falls_most():
    rng = np.random.default_rng(1)
    X = rng.integers(12, size=(80, 3)).astype(float)
    y = np.sin(X[:, 1] / 2) + rng.normal(0, 0.5, 80)
    spreads = {
        (column, cut + 0.5): low.sum() * y[low].std() + (~low).sum() * y[~low].std()
        for column in range(3)
        for cut in range(11)
        if 16 <= (low := X[:, column] <= cut).sum() <= 64
    }
    tree = model_tree(X.T.copy(), y, np.argsort(X.T), 4, None)
    assert (tree.split[0], tree.threshold[0]) == min(spreads, key=spreads.get)


def test_each_node_holds_the_least_squares_fit_of_the_terms_that_it_keeps():
    rng = np.random.default_rng(2)
    X = rng.normal(1000, 50, (200, 5))
    y = X[:, 0] - X[:, 1] * X[:, 2] / 900 + rng.normal(0, 20, 200)
    tree = model_tree(X.T.copy(), y, np.argsort(X.T), 4, None)
    assert 3 <= np.count_nonzero(tree.models[0, :-1]) < 5
    for node, model in enumerate(tree.models):
        rows, kept = tree.rows[tree.start[node] : tree.end[node]], np.flatnonzero(model)
        design = np.column_stack([X[rows], np.ones(len(rows))])[:, kept]
        assert model[kept] == pytest.approx(np.linalg.lstsq(design, y[rows])[0], rel=1e-6)


def test_smoothing_follows_quinlans_formula():
    x = np.arange(40.0)[:, None]
    y = np.where(x[:, 0] < 25, 0.0, 10.0)
    root = np.polyval(np.polyfit(x[:, 0], y, 1), [3, 30])
    expected = [(25 * 0 + 15 * root[0]) / (25 + 15), (15 * 10 + 15 * root[1]) / (15 + 15)]
    assert M5PRegressor().fit(x, y).predict([[3], [30]]) == pytest.approx(expected)


def test_harder_pruning_leaves_fewer_rules():
    X, y = mixes(400, 0)
    settings = [{"prune": False}, {"pruning_factor": 0}, {"pruning_factor": 20}]
    counts = [len(M5PRegressor(**setting).fit(X, y).form_.rules) for setting in settings]
    assert counts[0] > counts[1] > counts[2]


def test_rules_cover_each_row_once():
    rules = M5RulesRegressor(categorical_features=[2]).fit(*mixes(300, 0)).form_.rules
    assert sum(rule.rows for rule in rules) == 300
    assert rules[-1].conditions == ()


@BOTH
def test_categories_have_no_order_and_an_unknown_one_counts_as_the_commonest(learner):
    codes = np.repeat([0.0, 1, 2, 3], [10, 10, 30, 10])[:, None]
    model = learner(categorical_features=[0], smoothing=0).fit(codes, np.repeat([9.0, 1, 5, 1], [10, 10, 30, 10]))
    assert model.predict([[0], [1], [2], [3], [np.nan]]) == pytest.approx([9, 1, 5, 1, 5])


@pytest.mark.parametrize("learner", [M5PRegressor, M5RulesRegressor, CHAIDRegressor])
@pytest.mark.parametrize("rows", [1, 2, 5, 40])
def test_empty_constant_and_collinear_columns(learner, rows):
    x = np.arange(rows) / 7
    gaps = np.where(np.arange(rows) % 3 == 1, np.nan, 0.1)
    X = np.column_stack([x * np.nan, x * np.nan, 0 * x, gaps, x, 3 * x])
    model = learner(categorical_features=[0, 2]).fit(X, x**2)
    assert np.isfinite(model.predict(X)).all()
    assert not set(model.form_.inputs) & {0, 1, 2}
    assert learner().fit(X, np.full(rows, 0.1)).predict(X) == pytest.approx(np.full(rows, 0.1))


@pytest.mark.parametrize(
    "bad",
    [{"smoothing": -1}, {"prune": "no"}, {"min_samples_split": 2.5}, {"categorical_features": "binder"}],
    ids=str,
)
def test_a_bad_parameter_is_named(bad):
    with pytest.raises(PavelabError, match=next(iter(bad))):
        M5PRegressor(**bad).fit(*mixes(20, 0))


def test_a_column_of_measurements_is_refused_as_categories():
    with pytest.raises(PavelabError, match="must hold codes"):
        M5PRegressor(categorical_features=[0]).fit(*mixes(20, 0))


@pytest.mark.parametrize(
    "rules",
    [(), (Rule((), 1.0), Rule((), 2.0)), (Rule((Condition(3),), 1.0),), (Rule((), 1.0, (Effect(0, 2.0),)),)],
)
def test_damaged_rules_do_not_load(rules):
    with pytest.raises(ValidationError):
        Rules(fills=(None,), rules=rules)


@pytest.mark.parametrize(
    ("learner", "weka"),
    [(M5PRegressor, [0.5752, 1.1411, 6.4800, 6.8352]), (M5RulesRegressor, [0.5600, 1.1366, 6.8706, 7.8304])],
)
def test_as_accurate_as_weka_3_9_7(real_data, learner, weka):
    errors = []
    for task in ["sma-stability", "marshall-stability", "rcc-strength", "concrete-yeh"]:
        rows = pd.read_csv(real_data.parent / "accuracy" / "tasks" / f"{task}.csv").to_numpy()
        X, fold, y = rows[:, :-3], rows[:, -2], rows[:, -1]
        misses = [learner().fit(X[fold != k], y[fold != k]).predict(X[fold == k]) - y[fold == k] for k in range(5)]
        errors.append(np.sqrt(np.mean(np.concatenate(misses) ** 2)))
    assert np.exp(np.log(np.divide(errors, weka)).mean()) <= 1.03
